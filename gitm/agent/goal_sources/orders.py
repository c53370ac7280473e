"""The goal source of an open session: a queue that any thread may add to."""

from collections import deque

from gitm.agent.assignment import Assignment, GoalSource, Script
from gitm.interface.player import Player
from gitm.objectives.scoring import at_start
from gitm.world.primitives import Wait

IDLE_TICKS = 5  # between two looks at an empty queue


class Orders(GoalSource):
    """Gives the submitted assignments in turn. With none left it ends, or if it `stays_open`, waits for more."""

    def __init__(self, player: Player) -> None:
        self._player, self._queue = player, deque[Assignment]()
        self.stays_open = False

    def submit(self, assignment: Assignment) -> None:
        self._queue.append(assignment)

    def cancel(self) -> None:
        """Drop the assignment under way, once its primitive has ended, and all that wait."""
        for assignment in tuple(self._queue):
            assignment.is_cancelled = True

    def has_work(self) -> bool:
        return bool(self._queue)

    def assignments(self) -> Script[None]:
        while self.has_work() or self.stays_open:
            if not self._queue:
                yield from self._without_assignments()
                continue
            try:
                if not (assignment := self._queue[0]).is_cancelled:
                    assignment.objectives = at_start(self._player.facts, assignment.objectives, self._player.status)
                    yield assignment
            finally:
                self._queue.popleft()

    def _without_assignments(self) -> Script[None]:
        yield from self._player.do(Wait(IDLE_TICKS))

"""The doors, gates and trapdoors that the agent has to shut again."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from gitm.game.palette import Position

TRIES = 5  # to shut one
RETRY_TICKS = 40


class ToggledDoors:
    """Holds each door that the agent opened, until it is shut again. A door goes by its lower half."""

    def __init__(self) -> None:
        self.opened: dict[Position, int] = {}  # with the tick from which to try shutting each
        self._failures = Counter[Position]()
        self._routes = 0

    @property
    def is_travelling(self) -> bool:
        """Whether a route is being followed, which sees to the doors within reach itself."""
        return self._routes > 0

    @contextmanager
    def travelling(self) -> Iterator[None]:
        self._routes += 1
        try:
            yield
        finally:
            self._routes -= 1

    def note_opening(self, at: Position) -> None:
        self.opened[at] = 0

    def note_failure(self, at: Position, tick: int) -> None:
        """Put off the next try to shut a door, or give it up."""
        self._failures[at] += 1
        self.opened[at] = tick + RETRY_TICKS
        if self._failures[at] >= TRIES:
            self.forget(at)

    def forget(self, at: Position) -> None:
        self.opened.pop(at, None)
        self._failures.pop(at, None)

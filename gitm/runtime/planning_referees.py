"""The referees of tasks that name no goal to the agent: those with hidden checks, and open-ended play."""

from collections.abc import Mapping

from gitm.agent.state import Stop
from gitm.records.events import Event
from gitm.records.wording import plural
from gitm.runtime.referee import Referee
from gitm.runtime.session import Session
from gitm.tasks.checks.check import Evidence
from gitm.tasks.task import Task

CUT_SHORT = ("error", "interrupted")


class ChecksReferee(Referee):
    """Scores the world as the agent leaves it, by the task's checks. Only a check that is lost ends it early."""

    def __init__(self, session: Session, task: Task, first_held: Mapping[str, float]) -> None:
        self._first_held, self._start = first_held, session.prepared.body.status()
        super().__init__(session, task, first_held)
        self._is_lost = False

    def __call__(self, event: Event) -> None:
        """What the model takes the words to mean changes nothing here."""
        self._is_lost = self._is_lost or any(check.is_lost(self._evidence({})) for check in self._task.checks)

    def is_met(self) -> bool:
        return not self.has_died() and self._fault() is None

    def is_over(self) -> bool:
        return self._is_lost or self.has_died()

    def explained(self, stop: Stop) -> Stop:
        if stop.status in CUT_SHORT or not (fault := self._fault()):
            return stop
        if stop.status == "unscored" or self._is_lost:
            return Stop("gave_up", f"Failed the check on {fault}.")
        return Stop(stop.status, f"{stop.reason} Failed the check on {fault}.")

    def _fault(self) -> str | None:
        assert self._prepared.placed
        evidence = self._evidence(self._prepared.placed())
        lost_first = sorted(self._task.checks, key=lambda check: not check.is_lost(evidence))
        return next(filter(None, (check.fault(evidence) for check in lost_first)), None)

    def _evidence(self, placed: Mapping[tuple[int, int, int], str]) -> Evidence:
        facts, block_at = self._resources.facts, self._prepared.block_at
        assert block_at
        now = self._prepared.body.status()
        return Evidence(facts, self._start, now, self._first_held, placed, lambda at: facts.blocks[block_at(at)])


class OpenEndedReferee(Referee):
    """Has no pass mark. It gives a point for each kind of item that was ever held, except those of the start."""

    def __call__(self, event: Event) -> None:
        """The model's own goals are not scored."""

    def points(self) -> int:
        items = self._resources.facts.items
        return sum(item not in self._opening and not items[item].token for item in self._ever_held)

    def explained(self, stop: Stop) -> Stop:
        if stop.status in CUT_SHORT:
            return stop
        return Stop("unscored", f"Obtained {plural(self.points(), 'distinct item')}. {stop.reason}")

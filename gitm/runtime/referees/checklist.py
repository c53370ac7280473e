"""A task's checks, as they stand during one episode."""

from collections.abc import Mapping

from gitm.agent.state import Stop
from gitm.game.palette import Position
from gitm.runtime.session import Session
from gitm.tasks.checks.check import Evidence
from gitm.tasks.task import Task

CUT_SHORT = ("error", "interrupted")


class Checklist:
    """Applies the checks to the world's own record. With none, it never finds a fault."""

    def __init__(self, session: Session, task: Task, first_held: Mapping[str, float]) -> None:
        self._facts, self._prepared, self._checks = session.resources.facts, session.prepared, task.checks
        self._first_held, self._start = first_held, session.prepared.body.status()
        self.is_lost = False  # a check can no longer be met

    def update(self) -> None:
        if self._checks and not self.is_lost:
            self.is_lost = any(check.is_lost(self._evidence({})) for check in self._checks)

    def fault(self) -> str | None:
        if not self._checks:
            return None
        assert self._prepared.placed
        evidence = self._evidence(self._prepared.placed())
        lost_first = sorted(self._checks, key=lambda check: not check.is_lost(evidence))
        return next(filter(None, (check.fault(evidence) for check in lost_first)), None)

    def explained(self, stop: Stop) -> Stop:
        """Add the check that failed to the reason why play stopped."""
        if stop.status in CUT_SHORT or not (fault := self.fault()):
            return stop
        if stop.status == "unscored" or self.is_lost:
            return Stop("gave_up", f"Failed the check on {fault}.")
        return Stop(stop.status, f"{stop.reason} Failed the check on {fault}.")

    def _evidence(self, placed: Mapping[Position, str]) -> Evidence:
        facts, block_at = self._facts, self._prepared.block_at
        assert block_at
        now = self._prepared.body.status()
        return Evidence(facts, self._start, now, self._first_held, placed, lambda at: facts.blocks[block_at(at)])

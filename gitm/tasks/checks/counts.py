"""Checks on how much is held, done or placed."""

from typing import Literal

from gitm.objectives.kinds import kind_of
from gitm.records.plans import Objective
from gitm.tasks.checks.check import Check, Evidence


class CountCheck(Check):
    """From `least` to `most` of an item are held at the end; or with a `deed`, that was done so often."""

    check: Literal["count"]
    name: str
    deed: str | None = None
    least: int = 1
    most: int | None = None

    def fault(self, evidence: Evidence) -> str | None:
        what, count = f"{self.deed or 'hold'} {self.name}", self._count(evidence)
        if count < self.least:
            return f"{what}: {count}, where at least {self.least} was asked"
        if self.most is not None and count > self.most:
            return f"{what}: {count}, where at most {self.most} was allowed"
        return None

    def is_lost(self, evidence: Evidence) -> bool:
        return self.deed is not None and self.most is not None and self._count(evidence) > self.most

    def _count(self, evidence: Evidence) -> int:
        return kind_of(Objective(name=self.name, deed=self.deed)).progress(evidence.facts, self.name, evidence.now)


class PlacedCheck(Check):
    """At least so many such blocks, set down by the agent, stand at the end."""

    check: Literal["placed"]
    name: str
    least: int = 1

    def fault(self, evidence: Evidence) -> str | None:
        count = sum(name in evidence.facts.members(self.name) for name in evidence.placed.values())
        return f"place {self.name}: {count}, where at least {self.least} was asked" if count < self.least else None

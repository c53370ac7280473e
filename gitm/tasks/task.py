"""A task: what to obtain, and what with."""

from collections.abc import Mapping

from gitm.game.facts import GameFacts
from gitm.records.plans import Record, Want


class Task(Record):
    id: str
    wants: tuple[Want, ...]
    inventory: dict[str, int] = {}
    milestones: tuple[str, ...] = ()  # the items whose times an evaluation reports

    def is_met(self, facts: GameFacts, inventory: Mapping[str, int]) -> bool:
        """Judged from the world's own inventory. An item counts toward one want only."""
        left = dict(inventory)
        for want in sorted(self.wants, key=lambda want: len(facts.members(want.name))):
            missing = want.count
            for item in facts.members(want.name):
                used = min(missing, left.get(item, 0))
                left[item], missing = left.get(item, 0) - used, missing - used
            if missing:
                return False
        return True

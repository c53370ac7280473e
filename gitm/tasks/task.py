"""A task: what to obtain, and what with."""

from collections import Counter
from collections.abc import Mapping

from gitm.game import crafting
from gitm.game.facts import GameFacts
from gitm.records.plans import Record, Want


class Task(Record):
    id: str
    wants: tuple[Want, ...]  # none when the id is a free request, for the model to interpret
    inventory: dict[str, int] = {}
    milestones: tuple[str, ...] = ()  # the items whose times an evaluation reports
    paper: float | None = None  # the paper's success, in per cent

    def is_met(self, facts: GameFacts, inventory: Mapping[str, int]) -> bool:
        """Judged from the world's own inventory. An item counts toward one want only."""
        left = Counter(inventory)
        wants = sorted(self.wants, key=lambda want: len(facts.members(want.name)))
        taken = (crafting.take(left, facts.members(want.name), want.count).total() == want.count for want in wants)
        return bool(wants) and all(taken)

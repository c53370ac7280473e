"""The milestones on the way to a goal, by the rules' own tree, whoever plays."""

from collections.abc import Collection, Sequence

from gitm.decomposer.objectives import goal_tree
from gitm.game.dimensions.feats import FEATS
from gitm.objectives.kinds import kind_of
from gitm.objectives.scoring import are_met
from gitm.records.plans import Objective, State
from gitm.runtime.resources import Resources
from gitm.world.body import Status

ALIKE = ("log", "planks", "any_cobblestone", "any_coal")  # the tree names one, and an agent takes what there is


class Stages:
    """Measures how far an agent has come: the items on the way, and then the objectives."""

    def __init__(
        self, resources: Resources, objectives: Sequence[Objective], start: State, named: Sequence[str] = ()
    ) -> None:
        self._facts = facts = resources.facts
        steps = goal_tree(facts, resources.informed_decomposer(), objectives, start).steps
        self._objectives, self.length = objectives, len(steps)
        wanted = (objective.name for objective in objectives if kind_of(objective).ends_in_items)
        known = {item for name in wanted for item in facts.members(name)} | {*start.inventory}
        groups = {item: group for group in ALIKE for item in facts.groups.get(group, ())}
        targets = (goal.target for goal in steps if goal.is_item)
        items = named or dict.fromkeys(groups.get(target, target) for target in targets)
        kinds = (facts.members(name) for name in items if name not in FEATS)
        self.on_the_way = [kind for kind in kinds if known.isdisjoint(kind) and not facts.items[kind[0]].token]

    def __len__(self) -> int:
        return len(self.on_the_way) + len(self._objectives)

    def done(self, ever_held: Collection[str], now: Status) -> int:
        """Count the stages that are done."""
        passed = sum(any(item in ever_held for item in kind) for kind in self.on_the_way)
        return passed + sum(are_met(self._facts, [objective], now) for objective in self._objectives)

"""Stands in for the Decomposer under `--no-decomposition`."""

from collections import Counter
from collections.abc import Sequence

from gitm.decomposer.goal_tree import GoalTree, Node
from gitm.game import crafting
from gitm.game.facts import GameFacts
from gitm.knowledge.base import KnowledgeBase
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.kind import Prerequisites
from gitm.records.plans import OBTAIN, Goal, Objective, State


class Undecomposed:
    """Makes one goal of each objective, with no prerequisites."""

    def __init__(self, facts: GameFacts, knowledge: KnowledgeBase | None) -> None:
        self._facts, self._knowledge = facts, knowledge

    def decompose(self, objectives: Sequence[Objective], state: State, *, gather: bool = True) -> GoalTree:
        stock, nodes = Counter(state.inventory), []
        for objective in sorted(objectives, key=lambda objective: len(self._facts.members(objective.name))):
            items = self._facts.members(objective.name)
            if short := objective.count - crafting.take(stock, items, objective.count).total():
                group = objective.name if objective.name in self._facts.groups else None
                goal = Goal(object=items[0], count=short, method=OBTAIN, any_of=group)
                info = self._knowledge.on_item(goal.target).text if self._knowledge else ""
                nodes.append(Node(goal.model_copy(update={"info": info})))
        return GoalTree(nodes)

    def prerequisites(self, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        """Only what the objective itself names."""
        kind, goal = kind_of(objective), goal.model_copy(update={"info": ""})
        return (
            Prerequisites([], goal) if kind.takes_knowledge else kind.prerequisites(self._facts, objective, goal, state)
        )

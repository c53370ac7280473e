"""Counts what lies in the agent's chests, so that it takes things from there before it gathers them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from gitm.decomposer import prices
from gitm.decomposer.acquisition.recipes import SMELT_SECONDS
from gitm.decomposer.goal_tree import Decomposer, GoalTree, Node, post_order
from gitm.game import crafting, digging
from gitm.game.facts import GameFacts
from gitm.objectives.kinds.kind import Prerequisites
from gitm.records.plans import TAKE, Goal, Objective, State

MADE_BY = ("craft", "smelt")
SHORT_TRIP = 40  # seconds there and back, which are always worth it
SECONDS_EACH = 2  # to gather an item, once its source is found
MOST_ROUNDS = 4


class ChestDecomposer:
    """Puts steps that take things from the chests before another decomposer's tree, which counts them as held."""

    def __init__(self, facts: GameFacts, decomposer: Decomposer) -> None:
        self._facts, self._decomposer = facts, decomposer

    def decompose(self, objectives: Sequence[Objective], state: State, *, gather: bool = True) -> GoalTree:
        alone = self._decomposer.decompose(objectives, state, gather=gather)
        if not state.stored or not needs_supplies(alone):
            return alone
        taken, tree = self._with_chests(objectives, state, gather)
        if not (taken and tree.feasible):
            return alone if alone.feasible or tree.feasible else tree
        trip = _trip_seconds(state)
        if alone.feasible and trip > max(SHORT_TRIP, self._seconds(alone, state) - self._seconds(tree, state)):
            return alone
        takes = [
            Node(Goal(object=item, count=count, method=TAKE, info=f"Your chests hold {item}."), keeps=(item,))
            for item, count in taken.items()
        ]
        return GoalTree([*takes, *tree.roots], first_batch=tree.first_batch and tree.first_batch + len(takes))

    def prerequisites(self, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        return self._decomposer.prerequisites(objective, goal, state)

    def _with_chests(
        self, objectives: Sequence[Objective], state: State, gather: bool
    ) -> tuple[Counter[str], GoalTree]:
        """Return what to take, and the tree from there on.

        A tree that may use all that is stored shows what is of use. It does not show what it only provides for, such
        as spare wood, so later rounds add whatever would still be got although it is stored.
        """
        facts, stored = self._facts, Counter(state.stored)
        tree = self._decomposer.decompose(objectives, self._holding(state, stored), gather=gather)
        if not tree.feasible:
            return Counter(), tree
        taken = self._drawn_on(tree, objectives, state)
        tree = self._decomposer.decompose(objectives, self._holding(state, taken), gather=gather)
        for _ in range(MOST_ROUNDS):
            left = stored - taken
            found = (crafting.take(left, facts.members(goal.target), goal.count) for goal in reversed(tree.steps))
            if not (more := next(filter(None, found), None)):
                break
            taken += more
            tree = self._decomposer.decompose(objectives, self._holding(state, taken), gather=gather)
        return taken, tree

    def _drawn_on(self, tree: GoalTree, objectives: Sequence[Objective], state: State) -> Counter[str]:
        """Follow the steps through the inventory, and count what has to come from the chests."""
        facts, stock, stored, taken = self._facts, Counter(state.inventory), Counter(state.stored), Counter[str]()
        worn = digging.worn_pickaxes(facts, state.uses)

        def draw(items: Sequence[str], count: int) -> None:
            taken.update(crafting.take(stored, items, count - crafting.take(stock, items, count).total()))

        for step in post_order(tree.roots):
            goal = step.goal
            for item, count in (Counter(goal.material) + Counter(goal.fuel)).items():
                draw([item], count)
            for tool in dict.fromkeys(filter(None, (goal.tool, *step.keeps))):
                serving = step.tools if tool in step.tools else (tool,)
                is_at_hand = any(stock[one] and (one not in worn or taken[one]) for one in serving)
                if not (is_at_hand or tool in state.stations):
                    taken.update(got := crafting.take(stored, [tool], 1))
                    stock.update(got)
            stock[goal.object] += goal.count
        for objective in sorted(objectives, key=lambda objective: len(facts.members(objective.name))):
            draw(facts.members(objective.name), objective.count)
        return taken

    def _holding(self, state: State, more: Mapping[str, int]) -> State:
        """Return the state with those items held too. A stored tool is taken to be new."""
        tools = {item: self._facts.items[item].durability * count for item, count in more.items()}
        uses = Counter(state.uses) + Counter({item: n for item, n in tools.items() if self._facts.items[item].tool})
        inventory = Counter(state.inventory) + Counter(more)
        return state.model_copy(update={"inventory": dict(inventory), "uses": dict(uses)})

    def _seconds(self, tree: GoalTree, state: State) -> float:
        """Estimate the time that a tree's searching, gathering and smelting take."""
        facts, seconds = self._facts, 0.0
        for goal in tree.steps:
            if goal.method in MADE_BY:
                seconds += goal.count * SMELT_SECONDS * (goal.method == "smelt")
                continue
            seconds += goal.count * SECONDS_EACH
            names = goal.source or (*facts.blocks_for(goal.target), *facts.mobs_for(goal.target))
            if (source := facts.easiest_source(names)) and state.nearby.keys().isdisjoint(names):
                pace = prices.TUNNEL_A_BLOCK if source.underground else prices.WALK_A_BLOCK
                seconds += math.ceil(goal.count / source.vein) * source.search * pace
                seconds += prices.OUT_OF_SIGHT + facts.trek(source) * prices.WALK_A_BLOCK
        return seconds


def needs_supplies(tree: GoalTree) -> bool:
    """Return whether a tree has no route, or takes an item that is not made from what is held."""
    return not tree.feasible or any(goal.is_item and goal.method not in MADE_BY for goal in tree.steps)


def without_deposits(facts: GameFacts, objectives: Sequence[Objective], state: State) -> State:
    """Hide from the chests' contents whatever is to be put into them, so that it is not taken out for that."""
    if not state.stored:
        return state
    leaves = (leaf for objective in objectives for leaf in objective.leaves)
    deposits = {item for leaf in leaves if leaf.deed == "store" for item in facts.members(leaf.name)}
    return state.model_copy(update={"stored": {item: n for item, n in state.stored.items() if item not in deposits}})


def _trip_seconds(state: State) -> float:
    (x, y, z), chest = state.position, state.places.get("chest", state.position)
    return 2 * (math.dist((x, z), chest[::2]) * prices.WALK_A_BLOCK + abs(y - chest[1]) * prices.CLIMB_A_BLOCK)

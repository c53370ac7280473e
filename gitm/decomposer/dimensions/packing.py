"""Fits the kits of a journey into its plan: what to keep, and when to get what could wait."""

from collections.abc import Callable, Iterable, Sequence

from gitm.decomposer.batches import state_after
from gitm.decomposer.dimensions.kits import (
    FOR_THE_WAY,
    archery_material_nearby,
    archery_materials,
    blocks_for,
    kit_for,
)
from gitm.decomposer.dimensions.step_order import destination
from gitm.decomposer.goal_tree import GoalTree, Node, post_order
from gitm.game import digging
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, Dimension
from gitm.records.plans import Goal, Objective, State

Visits = dict[Dimension, list[str]]  # in the order of travel, each with the names of the kits for it


class KitPacker:
    """Adds the steps for kits to a plan that starts from one state."""

    def __init__(
        self, facts: GameFacts, state: State, decompose: Callable[[Sequence[Objective], State], GoalTree]
    ) -> None:
        self._facts, self._state, self._decompose = facts, state, decompose

    def kept(self, goals: Sequence[Goal], visits: Visits) -> tuple[str, ...]:
        """The items of the kits for here and ahead, which must not be tossed. Food is there to be eaten."""
        facts, here = self._facts, self._state.dimension
        names = [name for names in visits.values() for name in names]
        names += [here, *(name for goal in goals for name in goal.source[:1])] if here != OVERWORLD else []
        items = all_members(facts, (item for name in names for item in facts.kits.get(name, ())))
        sifted = (block for goal in goals for block in digging.sifted_for(facts, goal.object))
        items += (*archery_materials(facts, items), *sifted)
        return tuple(item for item in items if not (facts.items[item].food or item in all_members(facts, FOR_THE_WAY)))

    def add_the_rest(self, roots: Sequence[Node], visits: Visits) -> None:
        """Add what could wait once nothing else is left to do, and a later dimension's kit just before its portal."""
        facts, state, steps = self._facts, self._state, post_order(roots)
        first, *later = visits
        if destination(goal := steps[0].goal):
            steps[0].children = list(
                self._decompose(most_of_each([*kit_for(facts, visits[first], state)]), state).roots
            )
            if not (steps[0].children or (goal.source and state.nearby.keys().isdisjoint(goal.source))):
                steps[0].children = list(self._decompose(blocks_for(facts, visits[first], state), state).roots)
        portals = [(portal, to) for portal in steps if (to := destination(portal.goal)) and to in later]
        for portal, to in portals:
            portal.children += self._later_kit(post_order(roots), portal, visits[to])

    def _later_kit(self, steps: Sequence[Node], portal: Node, names: Sequence[str]) -> Sequence[Node]:
        """Plan the kit for a later portal. What it takes from blocks or mobs that are close by now is got at once."""
        facts, state, before = self._facts, self._state, steps[: steps.index(portal)]

        def plan() -> GoalTree:
            then = state_after(facts, before, state)
            return self._decompose(list(kit_for(facts, names, then)), then)

        kit = plan()
        if not (more := archery_material_nearby(facts, kit.steps, state)):
            return kit.roots
        steps[0].children[:0] = now = self._decompose([more], state).roots
        before = [*post_order(now), *before]
        return plan().roots


def all_members(facts: GameFacts, names: Iterable[str]) -> tuple[str, ...]:
    """Return the items that the names of items and groups stand for, each once."""
    return tuple(dict.fromkeys(item for name in names for item in facts.members(name)))


def most_of_each(needs: Sequence[Objective]) -> list[Objective]:
    """Return one need for each item, with the highest count that is asked of it."""
    most: dict[str, int] = {}
    for need in needs:
        most[need.name] = max(need.count, most.get(need.name, 0))
    return [Objective(name=name, count=count) for name, count in most.items() if count]

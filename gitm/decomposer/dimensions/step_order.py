"""Orders the steps of a plan by the dimension that each lies in, and puts the portals between them."""

import math
from collections.abc import Callable, Sequence
from typing import cast

from gitm.decomposer.dimensions.kits import (
    can_wait_to_cook,
    is_food,
)
from gitm.decomposer.goal_tree import GoalTree, Node, post_order
from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, BlockSource, Dimension
from gitm.objectives.kinds.enter import EnterKind
from gitm.records.plans import Goal, State

ANYWHERE = ("craft", "smelt")  # the methods that take no particular dimension


class StepOrder:
    """Orders steps for an agent in one state. `entry_goal` gives the goal of entering a dimension."""

    def __init__(self, facts: GameFacts, state: State, entry_goal: Callable[[Dimension], Goal | None]) -> None:
        self._facts, self._state, self._entry_goal = facts, state, entry_goal

    def arrange(self, tree: GoalTree, end: Node | None, keeps: tuple[str, ...]) -> list[Node]:
        """Do all that can be done in one dimension, go on to the first in which more can, and so on."""
        here, left, order = self._state.dimension, self._by_urgency(post_order(tree.roots)), list[Node]()
        parents = {child: node for node in (*left, *filter(None, [end])) for child in node.children}

        def travel(to: Dimension, purpose: Node | None) -> None:
            nonlocal here
            for stop in dict.fromkeys((OVERWORLD, to) if here != OVERWORLD else (to,)) if to != here else ():
                goal = self._entry_goal(stop)
                assert goal
                portal = Node(goal, keeps=keeps)
                parents.update({node: portal for node in order if parents.get(node) not in order})
                order.append(portal)
                here = stop
            if purpose and order and destination(order[-1].goal):
                parents[order[-1]] = purpose

        while left:
            to = next((to for to in (here, *self._facts.dimensions) if self._ready(left, to)), here)
            ready = self._ready(left, to)
            travel(to, next((node for node in ready if node.goal.method not in ANYWHERE), None))
            order += ready
            left = [node for node in left if node not in ready]
        if end:
            travel(destination(end.goal) or end.goal.dimension or self._state.dimension, end)
            order += [] if destination(end.goal) else [end]
        return _as_forest(order, parents)

    def _by_urgency(self, steps: list[Node]) -> list[Node]:
        """Put food first, then what lies by the nearest landmark that was seen, and then what lies in a structure.

        Meat is cooked once all of it is hunted, and if it can wait, in the mine. What comes out at night is first while
        that lasts, and by day last.
        """
        facts, here = self._facts, self._state.dimension

        def source_of(goal: Goal) -> BlockSource | None:
            return facts.easiest_source(goal.source, goal.dimension or here)

        def is_in_a_structure(goal: Goal) -> bool:
            return bool((source := source_of(goal)) and source.structure)

        def takes_the_night(goal: Goal) -> bool:
            return bool((source := source_of(goal)) and source.night)

        def cooks(goal: Goal) -> bool:
            return goal.method == "smelt" and is_food(facts, goal.object)

        def way_to(goal: Goal) -> float:
            source = source_of(goal) if (goal.dimension or here) == here else None
            areas = [area for area in source.areas if area in facts.floors] if source else []
            names = [*areas, *(facts.floors[area] for area in areas)]
            return min((self._state.remembered.get(name, math.inf) for name in names), default=math.inf)

        nearest = min((way_to(node.goal) for node in steps), default=math.inf)
        steps = _moved_up(steps, is_in_a_structure)
        steps = _moved_up(steps, lambda goal: way_to(goal) == nearest < math.inf)
        steps = _moved_up(steps, lambda goal: is_food(facts, goal.object))
        meals = [node for node in steps if is_food(facts, node.goal.object)]
        end = steps.index(meals[-1]) + 1 if meals else 0
        smelts = (number for number, node in enumerate(steps) if node.goal.method == "smelt" and not cooks(node.goal))
        end = max(end, next(smelts, 0)) if can_wait_to_cook(self._state) else end
        steps[:end] = _put_off(steps[:end], cooks)
        return (_put_off if timing.until_night(self._state.time_of_day) else _moved_up)(steps, takes_the_night)

    def _ready(self, steps: Sequence[Node], dimension: Dimension) -> list[Node]:
        """The steps that can be done in a dimension without anything from a step that has to wait."""
        ready, waiting, missing = list[Node](), set[Node](), set[str]()
        for node in steps:
            goal = node.goal
            is_here = goal.method in ANYWHERE or (goal.dimension or self._state.dimension) == dimension
            if is_here and missing.isdisjoint(_used(node)) and waiting.isdisjoint(node.children):
                ready.append(node)
            else:
                waiting.add(node)
                missing.add(goal.object)
        return ready


def destination(goal: Goal) -> Dimension | None:
    """Return the dimension that a goal enters, if it is such a goal."""
    return cast(Dimension, goal.object) if goal.deed == EnterKind.name else None


def _used(step: Node) -> tuple[str | None, ...]:
    return *step.goal.material, *step.goal.fuel, step.goal.tool, *step.keeps


def _moved_up(steps: Sequence[Node], is_urgent: Callable[[Goal], bool]) -> list[Node]:
    """Return the steps with the urgent ones at the front, after all that they need."""
    first: list[Node] = []
    for node in reversed(steps):
        if is_urgent(node.goal) or any(node in later.children or node.goal.object in _used(later) for later in first):
            first.insert(0, node)
    return first + [node for node in steps if node not in first]


def _put_off(steps: Sequence[Node], can_wait: Callable[[Goal], bool]) -> list[Node]:
    """Return the steps with those that can wait at the end, before all that need them."""
    last: list[Node] = []
    for node in steps:
        if can_wait(node.goal) or any(one in node.children or one.goal.object in _used(node) for one in last):
            last.append(node)
    return [node for node in steps if node not in last] + last


def _as_forest(order: Sequence[Node], parents: dict[Node, Node]) -> list[Node]:
    """Nest the steps so that their post-order is this order. A step takes in all since its first prerequisite."""
    roots: list[Node] = []
    for node in order:
        first = next((number for number, root in enumerate(roots) if parents.get(root) is node), len(roots))
        node.children, roots = roots[first:], [*roots[:first], node]
    return roots

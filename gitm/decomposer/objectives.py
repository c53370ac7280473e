"""Decomposes objectives of every kind. A `Decomposer` by itself knows only items to hold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from gitm.decomposer.chests import ChestDecomposer, without_deposits
from gitm.decomposer.dimensions.itinerary import Itinerary
from gitm.decomposer.goal_tree import Decomposer, GoalTree, Node, post_order
from gitm.game.facts import GameFacts
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.kind import Prerequisites
from gitm.records.plans import OBTAIN, Goal, Objective, State


def goal_tree(
    facts: GameFacts, decomposer: Decomposer, objectives: Sequence[Objective], state: State, *, gather: bool = True
) -> GoalTree:
    """The tree for what is left to do, in the order asked for, and each goal after its prerequisites."""
    if state.stored and not isinstance(decomposer, ChestDecomposer):
        decomposer, state = ChestDecomposer(facts, decomposer), without_deposits(facts, objectives, state)
    if all(objective.is_item for objective in objectives):
        return Itinerary(facts, decomposer, state, gather=gather).tree(objectives, None)
    if any(objective.options for objective in objectives):

        def effort(option: Sequence[Objective]) -> tuple[bool, int]:
            tree = goal_tree(facts, decomposer, option, state, gather=gather)
            return not tree.feasible, len(tree.steps)

        chosen = [one for each in objectives for one in min(each.options, key=effort, default=(each,))]
        return goal_tree(facts, decomposer, chosen, state, gather=gather)
    roots: list[Node] = []
    first_batch = None
    for part in _pooled(_parts(facts, decomposer, objectives, state)):
        if part.narrowed:
            part = part.narrowed(lambda items: goal_tree(facts, decomposer, items, state, gather=gather).feasible)
        needs, goal, reason, _ = part
        if reason and not needs:
            return GoalTree(reason=reason)
        tree = Itinerary(facts, decomposer, state, gather=gather).tree(needs, goal)
        if tree.reason:
            return tree
        if first_batch is None and tree.first_batch:
            first_batch = len(post_order(roots)) + tree.first_batch
        roots += tree.roots
    return GoalTree(roots, first_batch=first_batch)


def _pooled(parts: Iterable[Prerequisites]) -> Iterator[Prerequisites]:
    """The parts, with the needs of several deliveries in a row moved to the first, so that they take one trip."""
    for deed, group in groupby(parts, lambda part: part.goal and kind_of(part.goal).gathers_first and part.goal.deed):
        first, *others = group
        later = (need for other in others for need in other.needs if need not in first.needs) if deed else ()
        yield first._replace(needs=[*first.needs, *later]) if deed else first
        yield from (other._replace(needs=[]) if deed else other for other in others)


def _parts(
    facts: GameFacts, decomposer: Decomposer, objectives: Sequence[Objective], state: State
) -> Iterator[Prerequisites]:
    """Each goal with its prerequisites. Items are decomposed together, as far as the next goal of another kind."""
    items, is_new = list[Objective](), False
    for objective in objectives:
        kind = kind_of(objective)
        if objective.is_item:
            items, is_new = [*items, objective], True
        elif (left := objective.count - kind.progress(facts, objective.name, state)) > 0:
            goal = Goal(object=objective.name, count=left, method=OBTAIN, deed=kind.name, info=kind.hint)
            own = decomposer.prerequisites(objective, goal, state)
            if is_new:
                yield Prerequisites(items, own.goal if objective.is_free else None)
            if not (is_new and objective.is_free):  # the items beside a free task are its prerequisites
                yield own
            is_new = False
    if is_new:
        yield Prerequisites(items, None)

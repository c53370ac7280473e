"""Errands that keep the agent alive and able to get about: a pickaxe, a weapon, food, and gear.

Unlike the other goal sources, this one is asked before every plan, and its errands come before the assignment.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from gitm.agent.assignment import Assignment
from gitm.agent.components import AgentComponents
from gitm.agent.goal_sources import gear
from gitm.agent.goal_sources.comeback import comeback
from gitm.agent.goal_sources.outlook import DAY_SECONDS, LONGEST_SEARCH, Outlook, changes_dimension
from gitm.agent.goal_sources.provisions import needed_pickaxe, provisions
from gitm.agent.goal_sources.trek_kit import trek_kit
from gitm.decomposer.chests import ChestDecomposer, without_deposits
from gitm.decomposer.goal_tree import GoalTree
from gitm.decomposer.objectives import goal_tree
from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.memory.working import WorkingMemory
from gitm.objectives.kinds import kind_of
from gitm.records.errors import NoAnswerError
from gitm.records.plans import State
from gitm.world.scheduler import Routine, think

POSTPONED_FOR = 2400  # ticks, for an errand that came to nothing
NO_DELAY = 6  # seconds that gear may always take
OVERRUN = 120  # seconds of the night that gear may take, so that what was begun is finished
SHORT_OVERRUN = 30  # and that it may be planned to take, beyond the essentials
GEAR_SHARE = 0.2  # of a job's time that gear may take


def next_errand(
    facts: GameFacts,
    components: AgentComponents,
    assignment: Assignment,
    tree: GoalTree,
    observe: Callable[[], State],
    tick: int,
) -> Routine[GoalTree | None]:
    """The goals of the most pressing errand. One that comes to nothing is put off, and never ends the assignment."""
    if not (tree.steps and components.runs_errands and assignment.allows_errands):
        return None
    memory = assignment.state
    decomposer = ChestDecomposer(facts, assignment.decomposer or components.corrected or components.decomposer)
    whole = without_deposits(facts, assignment.objectives, observe())
    for objectives, state in _errands(facts, components, assignment, tree, whole, tick):
        if tick < memory.postponed.get(objectives[0].name, 0):
            continue
        is_in_vain = False
        with suppress(NoAnswerError):
            is_a_trip = not objectives[0].is_item
            plan = partial(goal_tree, facts, decomposer) if is_a_trip else decomposer.decompose
            errand = yield from think(partial(plan, objectives, state))
            if not is_a_trip and any(goal.dimension for goal in errand.steps):  # no supply is worth a journey
                errand = GoalTree()
            if errand.steps and (pickaxe := list(needed_pickaxe(facts, whole, errand))):
                errand = yield from think(partial(decomposer.decompose, pickaxe, whole))
            working = memory.errands.get(errand.steps[0].key, WorkingMemory()) if errand.steps else None
            is_in_vain = bool(working and objectives[0].name in gear.FULL_KIT and _has_searched_in_vain(working))
            if working and not (working.hopeless() or is_in_vain):
                return errand
            if state.lost_in and errand.feasible and not errand.steps:  # that much of the way back is done
                continue
        memory.errands.clear()
        memory.postponed[objectives[0].name] = tick + (timing.DAY if is_in_vain else POSTPONED_FOR)
    return None


def _has_searched_in_vain(working: WorkingMemory) -> bool:
    return working.fruitless > 0 and working.ticks >= LONGEST_SEARCH * timing.TICKS_PER_SECOND


def _errands(
    facts: GameFacts, components: AgentComponents, assignment: Assignment, tree: GoalTree, state: State, tick: int
) -> Iterator[tuple[gear.Errand, State]]:
    """Each errand that is called for, the most pressing first, with the state that it is to be decomposed from."""
    goal, memory = tree.steps[0], assignment.state
    failures = memory.goals.get(goal.key, WorkingMemory()).fruitless
    outlook = Outlook.of(facts, state, tree, elapsed := memory.seconds_taken(tick))
    # No errand leads away from a fight, unless its mob was looked for close by and comes out only at night.
    is_put_off = outlook.waits and outlook.daylight and failures and state.nearby.keys().isdisjoint(goal.source)
    is_free = not (state.peaceful or (kind_of(goal).is_fight and not is_put_off))
    reserved = tree.uses() + Counter(assignment.kept(facts))
    needs = chain(
        needed_pickaxe(facts, state, tree, failures),
        provisions(facts, state, tree, outlook, reserved) if is_free else (),
    )
    has_sky = facts.dimensions[state.dimension].has_sky
    allows_gear = assignment.allows_gear and components.has_calls_to_spare
    if allows_gear and has_sky:
        needs = chain(needs, trek_kit(facts, state, tree.steps[0], failures))
    elif allows_gear and not (state.peaceful or state.threats):
        needs = chain(needs, gear.spare_shield(facts, gear.spare_state(facts, state, Counter(assignment.kept(facts)))))
        needs = chain(needs, gear.golden_boots(facts, state, tree) if is_free and outlook.long else ())
    yield from (((objective,), state) for objective in needs)
    yield from ((errand, state) for errand in comeback(facts, state, tree))
    if not (is_free and allows_gear and has_sky and state.strength == 1):
        return
    yield from gear.miners_shield(facts, state, tree, reserved)
    if outlook.long:
        spare = gear.spare_state(facts, state, reserved)
        left = math.inf if assignment.deadline is None else (assignment.deadline - tick) / timing.TICKS_PER_SECOND
        overrun = _overrun(facts, state, outlook, is_under_way=memory.is_on_errand)
        kit, seconds = _worth_making(outlook, elapsed if failures else 0, left, overrun)
        kit = tuple(item for item in (gear.ESSENTIALS if components.model else kit) if item not in reserved)
        yield from ((errand, spare) for errand in gear.quick_gear(facts, spare))
        if changes_dimension(tree):
            return
        yield from ((errand, spare) for errand in gear.iron_gear(facts, spare, kit, seconds))
        if outlook.waits or outlook.daylight <= LONGEST_SEARCH:
            yield from ((errand, spare) for errand in gear.blocks(facts, spare))


def _overrun(facts: GameFacts, state: State, outlook: Outlook, *, is_under_way: bool) -> float:
    """Return the seconds of a night's hunt that gear may still take: for the essentials, or to finish what is begun."""
    if outlook.daylight:
        return OVERRUN if outlook.daylight < LONGEST_SEARCH and gear.lacks_essentials(facts, state) else SHORT_OVERRUN
    gone = (state.time_of_day - timing.NIGHT.start) / timing.TICKS_PER_SECOND
    if not is_under_way:
        return NO_DELAY
    return OVERRUN if gear.lacks_essentials(facts, state) else max(NO_DELAY, OVERRUN - gone)


def _worth_making(outlook: Outlook, elapsed: float, left: float, overrun: float) -> tuple[tuple[str, ...], float]:
    """Return the iron gear to make, and the seconds that it may take, given those that the job has had and has left.

    The wait for a night is free, if the night comes in time. Otherwise gear gets a share of a search that drags on.
    """
    if outlook.waits and left > outlook.daylight:
        return gear.FULL_KIT, outlook.daylight + min(overrun, max(NO_DELAY, (left - outlook.daylight) * GEAR_SHARE))
    if elapsed >= DAY_SECONDS:
        return gear.FOR_THE_DEEP if outlook.deep else gear.ESSENTIALS, min(elapsed, left) * GEAR_SHARE
    return gear.FULL_KIT, NO_DELAY

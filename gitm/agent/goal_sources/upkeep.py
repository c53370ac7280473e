"""Errands that keep the agent alive and able to get about: a pickaxe, a weapon, and food.

Unlike the other goal sources, this one is asked before every plan, and its errands come before the assignment.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain

from gitm.agent.assignment import Assignment
from gitm.agent.components import AgentComponents
from gitm.decomposer.goal_tree import GoalTree
from gitm.game import digging, timing
from gitm.game.facts import GameFacts
from gitm.interface.skills.tool_choice import can_tunnel, pickaxe_to_make
from gitm.interface.supplies import spare_food
from gitm.memory.working import WorkingMemory
from gitm.objectives.kinds import kind_of
from gitm.records.errors import NoAnswerError
from gitm.records.plans import Objective, State
from gitm.world.scheduler import Routine, think

POSTPONED_FOR = 2400  # ticks, for an errand that came to nothing
WEAPON = "stone_sword"
A_NIGHTS_BLOWS = 200  # a sword that breaks in the dark ends the hunt
EVENING = 120  # seconds before the night
PROVISIONS, FOR_LONG = 2, 10  # pieces of food
A_BATCH, A_COAL = 4, 8  # pieces to cook
IN_PASSING = 20  # blocks
WOUNDED, BADLY_WOUNDED, FAMISHED = 15, 9, 4


@dataclass(frozen=True)
class Outlook:
    """What the goals ahead will demand of the body."""

    long: bool  # the goals take a trek or a night, or have taken long already
    deep: bool
    waits: bool  # the next goal, for the night
    daylight: float  # seconds of it that are left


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
    state, memory = observe(), assignment.state
    decomposer = assignment.decomposer or components.corrected or components.decomposer
    failures = memory.goals.get(tree.steps[0].key, WorkingMemory()).fruitless
    for objective in chain(_pickaxe(facts, state, tree, failures), provisions(facts, state, tree)):
        if tick < memory.postponed.get(objective.name, 0):
            continue
        with suppress(NoAnswerError):
            errand = yield from think(partial(decomposer.decompose, [objective], state))
            if errand.steps and (pickaxe := list(_pickaxe(facts, state, errand))):
                errand = yield from think(partial(decomposer.decompose, pickaxe, state))
            if errand.steps and not memory.errands.get(errand.steps[0].key, WorkingMemory()).hopeless():
                return errand
        memory.errands.clear()
        memory.postponed[objective.name] = tick + POSTPONED_FOR
    return None


def provisions(facts: GameFacts, state: State, tree: GoalTree) -> Iterator[Objective]:
    """The weapon and the food that the state and the goals ahead call for, the most pressing first."""
    if state.peaceful or kind_of(tree.steps[0]).is_fight:
        return
    lasting = kind_of(tree.steps[0]).is_long
    sources = [source for goal in tree.steps if (source := facts.easiest_source(goal.source))]
    outlook = Outlook(
        long=lasting or state.food < timing.FULL_FOOD or any(source.night or facts.trek(source) for source in sources),
        deep=any(source.y is not None for source in sources),
        waits=lasting or bool(tree.steps[0].source and sources and sources[0].night),
        daylight=timing.until_night(state.time_of_day),
    )
    if outlook.long or outlook.deep:
        yield from _weapon(facts, state, outlook, at_work=tree.steps[0].method == "craft")
    yield from _food(facts, state, outlook, spare_food(facts, state.inventory, tree.uses()))


def _pickaxe(facts: GameFacts, state: State, tree: GoalTree, failures: int = 0) -> Iterator[Objective]:
    """Ask for a pickaxe to climb out with, or to dig down to a cave mob that was not found close by.

    The Decomposer plans only the pickaxes for the blocks that lie underground.
    """
    goal, pickaxe = tree.steps[0], None
    if not (source := facts.easiest_source(goal.source)):
        return
    if state.underground and not source.underground and not can_tunnel(facts, state.uses):
        pickaxe = pickaxe_to_make(facts, state.inventory)
    elif source.underground and goal.object in facts.mobs and goal.object not in state.nearby and failures > 1:
        pickaxe = None if digging.tunnelling_uses(facts, state.uses) else "stone_pickaxe"
    if pickaxe:
        yield Objective(name=pickaxe, count=state.inventory.get(pickaxe, 0) + 1)


def _weapon(facts: GameFacts, state: State, outlook: Outlook, *, at_work: bool) -> Iterator[Objective]:
    held = state.inventory
    blows = sum(left for item, left in state.uses.items() if facts.items[item].damage >= facts.items[WEAPON].damage)
    if state.strength > 1 or blows >= (A_NIGHTS_BLOWS if outlook.waits and outlook.daylight else 1):
        return
    has_stone = sum(held.get(item, 0) for item in facts.groups["any_cobblestone"]) >= 2
    has_wood = any(item in held for item in ("stick", *facts.groups["planks"], *facts.groups["log"]))
    if (has_stone and has_wood and not at_work) or outlook.daylight <= EVENING or outlook.waits:
        yield Objective(name=WEAPON, count=held.get(WEAPON, 0) + 1)


def _food(facts: GameFacts, state: State, outlook: Outlook, meals: Mapping[str, int]) -> Iterator[Objective]:
    held, food, meat = state.inventory, sum(meals.values()), facts.groups["meat"]
    animals = (state.nearby[name].distance for name in facts.mobs_for("meat") if name in state.nearby)
    within = IN_PASSING * (2 if outlook.long and not food else 1)
    in_passing = not state.underground and min(animals, default=math.inf) <= within
    ailing = state.food <= FAMISHED or state.health <= (BADLY_WOUNDED if state.underground else WOUNDED)
    idle = outlook.waits and outlook.daylight > EVENING
    short = food < (FOR_LONG if outlook.long else PROVISIONS * outlook.deep)
    if (ailing and not food and state.food < timing.WELL_FED) or (short and (in_passing or idle)):
        yield Objective(name="meat", count=sum(held.get(item, 0) for item in meat) + 1)
    raw = max(meat, key=lambda item: meals.get(item, 0))
    handy = held.get("coal") and ("furnace" in held or "furnace" in state.stations)
    worth = outlook.daylight and state.strength == 1 and meals.get(raw, 0) >= A_BATCH
    if outlook.long and meals.get(raw, 0) > 1 and (handy or idle or worth) and raw in facts.smelting_of:
        cooked = facts.smelting_of[raw].result
        yield Objective(name=cooked, count=held.get(cooked, 0) + min(meals[raw], A_COAL))

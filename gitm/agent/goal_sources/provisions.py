"""When upkeep asks for a pickaxe, a weapon and food."""

import math
from collections.abc import Iterator, Mapping

from gitm.agent.goal_sources.outlook import EVENING, LONGEST_SEARCH, Outlook, changes_dimension, source_of
from gitm.decomposer.dimensions.kits import is_food
from gitm.decomposer.goal_tree import GoalTree
from gitm.game import digging, timing
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD
from gitm.interface.skills.tool_choice import can_tunnel, pickaxe_to_make
from gitm.interface.supplies import is_armed, spare_food
from gitm.objectives.kinds.enter import EnterKind, is_open
from gitm.records.plans import Goal, Objective, State

WEAPON, QUICK_WEAPON = "stone_sword", "wooden_sword"
BLOWS_FOR_A_NIGHT, BLOWS_FOR_A_FIGHT = 120, 30  # a sword that breaks in the dark ends the hunt
FOOD_FOR_A_MINE, FOOD_FOR_A_LONG_JOB = 2, 12  # pieces
MEAT_BATCH = 4  # pieces that are worth a hunt or a furnace
COOKED_PER_COAL = 8  # pieces
IN_PASSING = 20  # blocks within which an animal is hunted on the way
WOUNDED, BADLY_WOUNDED = 15, 9  # health
FAMISHED = 4  # food
CHEST_NEAR = 64  # blocks, within which food is fetched from a chest rather than hunted
SPARE_PICKAXE_USES = 150  # kept without a sky: one that wears out on a tower or in a fight is too late to replace


def provisions(
    facts: GameFacts, state: State, tree: GoalTree, outlook: Outlook, reserved: Mapping[str, int]
) -> Iterator[Objective]:
    """The weapon and the food that the state and the goals ahead call for, the most pressing first.

    Food that is `reserved` for the assignment is neither counted nor cooked.
    """
    yield from _weapon(facts, state, outlook, tree.steps[0])
    meals = spare_food(facts, state.inventory, reserved)
    cooks = any(goal.method == "smelt" and is_food(facts, goal.object) for goal in tree.steps)
    is_packed = changes_dimension(tree) and (cooks or sum(meals.values()) >= MEAT_BATCH)
    if is_packed and state.food > FAMISHED:
        return
    is_barren = state.dimension != OVERWORLD and state.nearby.keys().isdisjoint(facts.mobs_for("meat"))
    for need in _food(facts, state, outlook, meals):
        if not (need.name == "meat" and is_barren and is_open(facts, OVERWORLD, state)):
            yield need
        elif state.food <= FAMISHED or state.health <= BADLY_WOUNDED:
            yield Objective(name=OVERWORLD, deed=EnterKind.name)


def needed_pickaxe(facts: GameFacts, state: State, tree: GoalTree, failures: int = 0) -> Iterator[Objective]:
    """Ask for a pickaxe to climb out with, or to dig down to a cave mob that was not found close by.

    The Decomposer plans only the pickaxes for the blocks that lie underground.
    """
    goal, pickaxe = tree.steps[0], None
    if (
        not facts.dimensions[state.dimension].has_sky
        and digging.tunnelling_uses(facts, state.uses) < SPARE_PICKAXE_USES
    ):
        pickaxe = pickaxe_to_make(facts, state.inventory)
        if pickaxe != "stone_pickaxe" and can_tunnel(facts, state.uses):
            return
    elif not (source := source_of(facts, state, goal)):
        return
    elif state.underground and not source.underground and not can_tunnel(facts, state.uses):
        pickaxe = pickaxe_to_make(facts, state.inventory)
    elif source.underground and goal.object in facts.mobs and goal.object not in state.nearby and failures > 1:
        pickaxe = None if digging.tunnelling_uses(facts, state.uses) else "stone_pickaxe"
    if pickaxe:
        yield Objective(name=pickaxe, count=state.inventory.get(pickaxe, 0) + 1)


def _weapon(facts: GameFacts, state: State, outlook: Outlook, goal: Goal) -> Iterator[Objective]:
    """Ask for a sword before dark or a descent. Caught unarmed by the night, it makes the quickest."""
    held = state.inventory
    weapons = [row for item in state.uses if (row := facts.items[item]).damage >= facts.items[WEAPON].damage]
    blows = sum(state.uses[row.name] for row in weapons if row.tool == "sword" or not outlook.long)  # an axe is slow
    enough = BLOWS_FOR_A_NIGHT if outlook.waits and outlook.daylight else BLOWS_FOR_A_FIGHT if outlook.long else 1
    if state.strength > 1 or blows >= enough:
        return
    has_stone = sum(held.get(item, 0) for item in facts.groups["any_cobblestone"]) >= 2
    has_wood = any(item in held for item in ("stick", *facts.groups["planks"], *facts.groups["log"]))
    finds_wood = has_wood or any(log in state.nearby for log in facts.groups["log"])
    is_exposed = not (outlook.daylight or state.underground or has_stone)
    if is_exposed and finds_wood and goal.source and not is_armed(facts, state.uses):
        yield Objective(name=QUICK_WEAPON, count=held.get(QUICK_WEAPON, 0) + 1)
    is_handy = (has_stone and has_wood and goal.method != "craft") or (outlook.long and finds_wood and not outlook.deep)
    goes_down = has_wood and (source := facts.easiest_source(goal.source)) is not None and source.y is not None
    is_due = outlook.daylight <= EVENING or outlook.waits or outlook.works_late or goes_down
    if (outlook.long or outlook.deep or outlook.works_late or state.food < timing.FULL_FOOD) and (is_handy or is_due):
        yield Objective(name=WEAPON, count=held.get(WEAPON, 0) + 1)


def _food(facts: GameFacts, state: State, outlook: Outlook, meals: Mapping[str, int]) -> Iterator[Objective]:
    held, food, meat = state.inventory, sum(meals.values()), facts.groups["meat"]
    animals = (state.nearby[name].distance for name in facts.mobs_for("meat") if name in state.nearby)
    is_long = outlook.long or state.food < timing.WELL_FED  # then it has been about for a good while
    within = IN_PASSING * (2 if is_long and not food else 1)
    in_passing = not (state.underground or state.threats) and min(animals, default=math.inf) <= within
    goes_on_below = state.underground and outlook.deep  # solid rock is safer than the climb and the night
    is_wounded = state.health <= (BADLY_WOUNDED if state.underground else WOUNDED)
    ailing = state.food <= FAMISHED or (is_wounded and not goes_on_below)
    idle = outlook.waits and outlook.daylight > EVENING and not state.underground
    short = food <= FOOD_FOR_A_LONG_JOB - MEAT_BATCH if is_long else food < FOOD_FOR_A_MINE * outlook.deep
    has_time = in_passing or (idle and outlook.daylight > LONGEST_SEARCH + EVENING)
    if (ailing and not food and state.food < timing.WELL_FED) or (short and has_time):
        yield from stored_food(facts, state)
        pieces = MEAT_BATCH if outlook.long and not ailing else 1
        yield Objective(name="meat", count=sum(held.get(item, 0) for item in meat) + pieces)
    raw = max(meat, key=lambda item: meals.get(item, 0))
    handy = held.get("coal") and ("furnace" in held or "furnace" in state.stations)
    worth = outlook.daylight and state.strength == 1 and meals.get(raw, 0) >= MEAT_BATCH
    if is_long and meals.get(raw, 0) > 1 and (handy or idle or worth) and raw in facts.smelting_of:
        cooked = facts.smelting_of[raw].result
        yield Objective(name=cooked, count=held.get(cooked, 0) + min(meals[raw], COOKED_PER_COAL))


def stored_food(facts: GameFacts, state: State) -> Iterator[Objective]:
    """Ask for a few of the most filling food in the chests, if they are near. Golden food is too dear."""
    meals = (item for item in spare_food(facts, state.stored, {}) if "golden" not in item)
    meal = max(
        (item for item in meals if not facts.items[item].sickens), key=lambda item: facts.items[item].food, default=None
    )
    if meal and state.remembered.get("chest", 0) <= CHEST_NEAR:
        yield Objective(name=meal, count=state.inventory.get(meal, 0) + min(MEAT_BATCH, state.stored[meal]))

"""What the agent sees to beside its goal, so as to stay alive: a weapon, and food."""

from collections.abc import Iterator

from gitm.agent.goal_tree import GoalTree
from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.interface import diet
from gitm.records.plans import State, Want

WEAPON = "stone_sword"
EVENING = 1200  # ticks before the night
PROVISIONS, FOR_LONG = 2, 10  # pieces of food
A_COAL = 8
IN_PASSING = 20  # blocks
WOUNDED, BADLY_WOUNDED, FAMISHED = 15, 9, 4


def errands(facts: GameFacts, state: State, tree: GoalTree) -> Iterator[Want]:
    """The most pressing first."""
    if state.peaceful:
        return
    held = state.inventory
    sources = [source for goal in tree.steps if (source := facts.easiest_source(goal.source))]
    long = state.food < timing.FULL_FOOD or any(source.night or facts.trek(source) for source in sources)
    dark_ahead = long or any(source.y is not None for source in sources)
    meals = diet.meals(facts, held, tree.uses())
    food = sum(meals.values())
    animals = (state.nearby[name].distance for name in facts.mobs_for("meat") if name in state.nearby)
    in_passing = not state.underground and min(animals, default=IN_PASSING + 1) <= IN_PASSING
    hungry = not food and state.food < timing.WELL_FED
    ailing = state.food <= FAMISHED or state.health <= (BADLY_WOUNDED if state.underground else WOUNDED)
    if (hungry and ailing) or (in_passing and dark_ahead and food < (FOR_LONG if long else PROVISIONS)):
        yield Want(name="meat", count=sum(held.get(item, 0) for item in facts.groups["meat"]) + 1)
    raw = max(facts.groups["meat"], key=lambda item: meals.get(item, 0))
    if long and meals.get(raw, 0) > 1 and held.get("coal") and ("furnace" in held or "furnace" in state.stations):
        cooked = facts.smelting_of[raw].result
        yield Want(name=cooked, count=held.get(cooked, 0) + min(meals[raw], A_COAL))
    armed = state.strength > 1 or any(facts.items[item].damage >= facts.items[WEAPON].damage for item in held)
    has_stone = sum(held.get(item, 0) for item in facts.groups["any_cobblestone"]) >= 2
    has_wood = any(item in held for item in ("stick", *facts.groups["planks"], *facts.groups["log"]))
    nightfall = state.time_of_day + EVENING >= timing.NIGHT.start
    at_ease = has_stone and has_wood and tree.steps[0].method != "craft"
    waits = bool(tree.steps[0].source and sources[0].night)
    if not armed and dark_ahead and (at_ease or nightfall or waits):
        yield Want(name=WEAPON, count=held.get(WEAPON, 0) + 1)

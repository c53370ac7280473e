"""What to take along to another dimension, and to the mobs there."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from gitm.game import digging, timing
from gitm.game.dimensions.end_portal import FRAME
from gitm.game.dimensions.portals import END_PORTAL
from gitm.game.facts import GameFacts
from gitm.interface.supplies import is_armed
from gitm.objectives.kinds.kind import count_held
from gitm.records.plans import Goal, Objective, State

BLOCKS = "any_cobblestone"  # in a kit, it stands for any blocks to build with
AMMUNITION = "arrow"  # of a kit, none of which may be shot on the way
ARCHERY = ("bow", AMMUNITION)
BLOCK_DETOUR, MOB_DETOUR = 12, 32  # how far it goes out of its way for one, in blocks
FOR_THE_WAY = ("bed", "boat")  # worth no search for wood; a trek uses them only if no goal has reserved them
LONG_TREK = 800  # blocks to a known stronghold, under which they do not pay
DEEP = 48  # the height below which a mine is a long climb from the surface
HALF, WORTH_A_CLIMB, WHILE_AT_WORK = 1 / 2, 1 / 3, 1 / 8  # the shares of a kit item under which it is topped up
DUG_SHARE = 3 / 4  # of the blocks, up to which they are dug on purpose
COOKING_BATCH = 4  # pieces that are worth setting up a furnace for
HUNGRY = 10  # food, at which raw meat is cooked at once


def kit_for(facts: GameFacts, names: Iterable[str], state: State, *, is_leaving: bool = True) -> Iterator[Objective]:
    """Yield what to hold for these dimensions and mobs, but for the blocks."""
    is_there = any(
        math.dist(state.places[name], state.position) < LONG_TREK
        for name in (FRAME, END_PORTAL)
        if name in state.places
    )
    left_out = (BLOCKS, *(FOR_THE_WAY if is_there or state.nearby.keys().isdisjoint(facts.groups["log"]) else ()))
    kit = (pair for name in names for pair in facts.kits.get(name, {}).items() if pair[0] not in left_out)
    return to_top_up(facts, kit, state, is_leaving=is_leaving)


def to_top_up(
    facts: GameFacts, kit: Iterable[tuple[str, int]], state: State, *, is_leaving: bool = True
) -> Iterator[Objective]:
    """Yield what to hold of a kit's items.

    An item is topped up only when under half of it is left, or each meal would send the agent back for one more.
    Deep down, it takes a greater lack to be worth the climb. There and by night, most can wait until it `is_leaving`.
    """
    is_deep = _is_deep(state)
    can_wait = not is_leaving and (is_deep or not timing.until_night(state.time_of_day))
    makes_do = is_deep and FRAME in state.nearby  # and spends its supplies on the gear
    share = WHILE_AT_WORK if can_wait or makes_do else WORTH_A_CLIMB if is_deep else HALF
    for item, count in kit:
        held, worth = count_held(facts, item, state.inventory), _worth_held(facts, item, state)
        is_a_supply = item != AMMUNITION and not _is_gear(facts, item)
        enough = count * (share if is_a_supply else HALF)
        if is_food(facts, item):
            yield _food(facts, item, count, enough, state, is_leaving=is_leaving)
        elif makes_do and is_a_supply:
            continue
        elif worth < enough:
            yield Objective(name=item, count=held + round(count - worth))
        elif held:
            yield Objective(name=item, count=min(held, count))


def blocks_for(facts: GameFacts, names: Collection[str], state: State) -> list[Objective]:
    """Return the blocks to dig for those kits, if too few have come of the digging so far.

    Those for the mobs behind a stronghold can wait, since the way down to it gives many.
    """
    is_far = state.empty_frames is None and any(facts.passages[to].structure for to in facts.passages if to in names)
    names = [name for name in names if name in facts.dimensions or not is_far]
    count = max((facts.kits.get(name, {}).get(BLOCKS, 0) for name in names), default=0)
    held = sum(state.inventory.get(item, 0) for item in facts.scaffolds)
    more = Objective(
        name=BLOCKS, count=count_held(facts, BLOCKS, state.inventory) + max(1, round(count * DUG_SHARE) - held)
    )
    return [more] if 2 * held < count else []


def archery_materials(facts: GameFacts, items: Collection[str]) -> list[str]:
    """Return what has to be searched for to make those of the items that are for shooting."""
    parts = (part.options[0] for item in ARCHERY if item in items for part in facts.recipes_for[item][0].ingredients)
    return [
        item for part in parts if part not in facts.recipes_for for item in (part, *digging.sifted_for(facts, part))
    ]


def archery_material_nearby(facts: GameFacts, steps: Iterable[Goal], state: State) -> Objective | None:
    """Return what to hold for a later bow or arrows, if it lies or walks so close by that it saves a search.

    Gravel is taken as it is, and sifted when the flint is due.
    """
    if state.health < timing.FULL_HEALTH or not is_armed(facts, state.uses):
        return None
    held, wanted = state.inventory, archery_materials(facts, ARCHERY)
    for goal in (goal for goal in steps if goal.object in wanted):
        for name in (name for name in goal.source if name in state.nearby):
            distance = state.nearby[name].distance
            if name in facts.mobs and distance <= MOB_DETOUR and state.threats.keys() <= {name}:
                return Objective(name=goal.object, count=held.get(goal.object, 0) + goal.count)
            is_short = name in digging.sifted_for(facts, goal.object) and held.get(name, 0) < goal.count
            if is_short and distance <= BLOCK_DETOUR and not state.threats:
                return Objective(name=name, count=goal.count + 2)
    return None


def is_food(facts: GameFacts, name: str) -> bool:
    return bool(facts.items[facts.typical(name)].food)


def can_wait_to_cook(state: State) -> bool:
    """Whether to leave meat raw until the way down to a mine has given the stone for several furnaces."""
    return not _is_deep(state) and state.food > HUNGRY and state.health >= timing.FULL_HEALTH


def _is_deep(state: State) -> bool:
    return state.underground and state.position[1] < DEEP


def _food(facts: GameFacts, name: str, count: int, enough: float, state: State, *, is_leaving: bool) -> Objective:
    """The food to hold. A piece counts by how filling it is beside the best, and what is still raw as if cooked."""
    filling = {item: facts.items[item].food + facts.items[item].saturation for item in facts.members(name)}
    pieces: Counter[str] = Counter()
    for item, held in state.inventory.items():
        if (cooked := facts.smelting_of[item].result if item in facts.smelting_of else item) in filling:
            pieces[cooked] += held
    worth = sum(filling[item] * held for item, held in pieces.items()) / max(filling.values())
    if ready := count_held(facts, name, state.inventory):  # more would take another hunt, and fuel to cook it
        enough = min(enough, count * WORTH_A_CLIMB)
    if worth < enough:
        return Objective(name=name, count=pieces.total() + round(count - worth))
    is_a_batch = pieces.total() - ready >= (COOKING_BATCH if ready else 1)
    cooks = is_a_batch and (is_leaving or ready < enough or "furnace" in state.stations)
    return Objective(name=name, count=pieces.total() if cooks else ready)


def _is_gear(facts: GameFacts, name: str) -> bool:
    return name in facts.items and bool(facts.items[name].tool or facts.items[name].armour)


def _worth_held(facts: GameFacts, name: str, state: State) -> float:
    """How many of an item the inventory is worth. Better gear counts too, and a tool by its uses left."""
    if not _is_gear(facts, name):
        return count_held(facts, name, state.inventory)
    row = facts.items[name]
    serving = [item for item in state.inventory if serves_as(facts, item, name)]
    if row.armour:
        return len(serving)
    return sum(state.uses.get(item, facts.items[item].durability) for item in serving) / row.durability


def serves_as(facts: GameFacts, item: str, wanted: str) -> bool:
    """Whether a tool or a piece of armour is of the same kind as another, and at least as good."""
    one, other = facts.items[item], facts.items[wanted]
    if other.armour:
        return one.worn_as == other.worn_as and one.armour >= other.armour
    return one.tool == other.tool and one.damage >= other.damage and one.durability >= other.durability

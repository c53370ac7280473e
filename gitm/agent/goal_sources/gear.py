"""What to carry into danger: a shield, a better sword, armour, a bow, water, torches, and blocks for a shelter."""

from collections.abc import Iterable, Iterator, Mapping

from gitm.decomposer.dimensions.kits import serves_as
from gitm.decomposer.goal_tree import GoalTree
from gitm.game import digging, timing
from gitm.game.facts import GameFacts
from gitm.records.plans import Objective, State

Errand = tuple[Objective, ...]

ESSENTIALS = ("shield", "iron_sword")
FOR_THE_DEEP = (*ESSENTIALS, "bucket")
FULL_KIT = (*ESSENTIALS, "iron_chestplate", "iron_leggings", "bucket", "iron_helmet", "iron_boots")  # the best first
GOLD, GOLD_WITHIN = ("gold_nugget", "gold_ingot"), 12  # items, and blocks to their ore
WORN_OUT = 40  # uses, with which a sword will not last a night

IRON_TRIP_SECONDS, PICKAXE_SECONDS, ORE_SECONDS = 110, 40, 18  # the first is the way down and up again
DEEP_IRON_TRIP_SECONDS = 400  # likewise, from below the heights at which iron is common
TREE_SECONDS, TREE_FROM_BELOW_SECONDS, CRAFT_SECONDS = 20, 120, 2

FEW_BLOCKS, ENOUGH_BLOCKS = 16, 32  # a shelter takes ten
FEW_TORCHES, FEW_ARROWS = 4, 4
WATER_NEAR, WOOD_NEAR = 12, 16  # blocks
MUCH_IRON, WORTH_A_SHIELD = 5, 3  # ingots that a job takes in all, and ores that it has still to find
LOGS_FOR_A_SHIELD = 2  # with the fuel for its ingot
FEW_PLANKS = 16  # to spare; with fewer, a shield would leave too little for the pickaxes that wear out


def spare_state(facts: GameFacts, state: State, reserved: Mapping[str, int]) -> State:
    """Return the state with nothing stored, and without the materials that the goals will use up."""

    def left(item: str, count: int) -> int:
        return count if facts.items[item].durability or item in facts.stations else count - reserved.get(item, 0)

    inventory = {item: spare for item, count in state.inventory.items() if (spare := left(item, count)) > 0}
    return state.model_copy(update={"inventory": inventory, "stored": {}})


def iron_gear(facts: GameFacts, state: State, kit: Iterable[str], seconds: float) -> Iterator[Errand]:
    """Ask for the first items of a kit that are lacking, as many as can be made in that time, in one trip."""
    chosen: list[str] = []
    for item in kit:
        if _lacks(facts, state, item):
            if _seconds_to_make(facts, state, [*chosen, item]) > seconds:
                break
            chosen.append(item)
    if chosen:
        yield tuple(_more(state, item, 1) for item in chosen)


def miners_shield(
    facts: GameFacts, state: State, tree: GoalTree, reserved: Mapping[str, int]
) -> Iterator[tuple[Errand, State]]:
    """On a job that takes much iron, ask for wood before the descent, and for a shield from the first ore.

    Each errand comes with the state to decompose it from, in which the iron is not reserved.
    """
    ore = facts.blocks["iron_ore"].drops[0].item
    to_mine = sum(goal.count for goal in tree.steps if goal.object == ore)
    is_worth_it = reserved.get("iron_ingot", 0) >= MUCH_IRON and to_mine >= WORTH_A_SHIELD
    if not is_worth_it or "shield" in reserved or not _lacks(facts, state, "shield"):
        return
    spare = spare_state(facts, state, {**reserved, ore: 0, "iron_ingot": 0})
    logs, planks = facts.groups["log"], _planks(facts, spare)
    if planks > _amount(facts, "shield", "oak_planks") and _count(spare, (ore, "iron_ingot")):
        yield (_more(spare, "shield", 1),), spare
    is_by_trees = any(state.nearby[log].distance <= WOOD_NEAR for log in logs if log in state.nearby)
    has_own_wood = not any(goal.object in ("log", *logs) for goal in tree.steps[: tree.first_batch])
    if planks < FEW_PLANKS and has_own_wood and is_by_trees and not state.underground:
        yield (Objective(name="log", count=_count(spare, logs) + LOGS_FOR_A_SHIELD),), spare


def spare_shield(facts: GameFacts, state: State) -> Iterator[Objective]:
    """Ask for another shield if at most one is left, and what is held will make one."""
    is_short = state.inventory.get("shield", 0) < 2  # the state does not tell a shield's wear
    wood = _amount(facts, "shield", "oak_planks") + _amount(facts, "crafting_table", "oak_planks")
    if is_short and state.inventory.get("iron_ingot") and _planks(facts, state) >= wood:
        yield _more(state, "shield", 1)


def golden_boots(facts: GameFacts, state: State, tree: GoalTree) -> Iterator[Objective]:
    """Before a hunt among piglins, ask for the cheapest piece that keeps them calm, if their gold is close by."""
    if not (ore := state.nearby.get("nether_gold_ore")) or "piglin" in state.nearby:  # whom the digging would anger
        return
    pieces, has_begun = facts.mobs["piglin"].tolerates, not state.inventory.keys().isdisjoint(GOLD)
    is_handy = (has_begun or ore.distance <= GOLD_WITHIN) and digging.tunnelling_uses(facts, state.uses)
    hunts = any(name in facts.mobs for goal in tree.steps for name in goal.source)
    if is_handy and hunts and state.inventory.keys().isdisjoint(pieces) and tree.uses().keys().isdisjoint(GOLD):
        yield _more(state, pieces[0], 1)


def blocks(facts: GameFacts, state: State) -> Iterator[Errand]:
    """Ask for blocks to wall itself in with, if it has few and some are at hand."""
    if (held := _count(state, facts.scaffolds)) >= FEW_BLOCKS:
        return
    if state.underground and digging.tunnelling_uses(facts, state.uses):
        rock = "cobbled_deepslate" if state.position[1] < 0 else "cobblestone"
        yield (_more(state, rock, ENOUGH_BLOCKS - held),)
    elif any(block in state.nearby for block in facts.blocks_for("dirt")):
        yield (_more(state, "dirt", ENOUGH_BLOCKS - held),)


def quick_gear(facts: GameFacts, state: State) -> Iterator[Errand]:
    """Ask for what takes only a moment, as its makings are at hand: water, torches and a bow."""
    held = state.inventory
    water = state.nearby.get("water")
    if "bucket" in held and "water_bucket" not in held and water and water.distance <= WATER_NEAR:
        yield (_more(state, "water_bucket", 1),)
    sticks = held.get("stick", 0) + 2 * _planks(facts, state)
    if held.get("torch", 0) < FEW_TORCHES and _count(state, ("coal", "charcoal")) and sticks:
        yield (_more(state, "torch", FEW_TORCHES),)
    has_makings = held.get("string", 0) >= _amount(facts, "bow", "string") and sticks >= _amount(facts, "bow", "stick")
    if has_makings and held.get("arrow", 0) >= FEW_ARROWS and _lacks(facts, state, "bow"):
        yield (_more(state, "bow", 1),)


def lacks_essentials(facts: GameFacts, state: State) -> bool:
    return any(_lacks(facts, state, item) for item in ESSENTIALS)


def _lacks(facts: GameFacts, state: State, name: str) -> bool:
    """Return whether neither the item nor a better one of its kind is held."""
    wanted = facts.items[name]
    if not (wanted.tool or wanted.armour):
        return not any(name in (item, facts.items[item].leaves) for item in state.inventory)
    alike = [item for item in state.inventory if serves_as(facts, item, name)]
    return sum(state.uses.get(item, 0) for item in alike) < WORN_OUT if wanted.tool else not alike


def _seconds_to_make(facts: GameFacts, state: State, items: list[str]) -> float:
    to_smelt = max(0, sum(_amount(facts, item, "iron_ingot") for item in items) - _count(state, ["iron_ingot"]))
    ore = facts.blocks["iron_ore"].drops[0].item  # before 1.17, the block itself
    to_mine = max(0, to_smelt - _count(state, [ore]))
    seconds = CRAFT_SECONDS * len(items) + to_smelt * timing.SMELT / timing.TICKS_PER_SECOND + to_mine * ORE_SECONDS
    if to_mine:
        is_in_sight = any(block in state.nearby for block in facts.blocks_for(ore))
        is_too_deep = state.position[1] < 0 and not is_in_sight
        seconds += DEEP_IRON_TRIP_SECONDS if is_too_deep else IRON_TRIP_SECONDS / (2 if state.underground else 1)
        seconds += PICKAXE_SECONDS * set(facts.blocks["iron_ore"].harvest).isdisjoint(state.uses)
    if sum(_amount(facts, item, "oak_planks") for item in items) > _planks(facts, state):
        seconds += TREE_FROM_BELOW_SECONDS if state.underground else TREE_SECONDS
    return seconds


def _amount(facts: GameFacts, item: str, ingredient: str) -> int:
    return sum(part.count for part in facts.recipes_for[item][0].ingredients if ingredient in part.options)


def _planks(facts: GameFacts, state: State) -> int:
    return _count(state, facts.groups["planks"]) + 4 * _count(state, facts.groups["log"])


def _count(state: State, items: Iterable[str]) -> int:
    return sum(state.inventory.get(item, 0) for item in items)


def _more(state: State, item: str, count: int) -> Objective:
    return Objective(name=item, count=state.inventory.get(item, 0) + count)

"""What a primitive requires of the blocks and the inventory, in any world."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping

from gitm.game import block_states, crafting, digging, fixtures, timing
from gitm.game.block_states import Properties
from gitm.game.dimensions.end_portal import EYE, FRAME
from gitm.game.dimensions.portals import LIGHTER, frame_around
from gitm.game.facts import GameFacts
from gitm.game.palette import FACES, HEIGHT, MIN_Y, Position, shifted
from gitm.game.rows import Block, Item, Recipe
from gitm.world.body import EnchantedItems

BlockAt = Callable[[Position], Block]

SOILS = ("grass_block", "dirt", "coarse_dirt", "podzol", "mycelium", "farmland")
FURNACES = ("furnace", "smoker")
CHESTS = ("chest", "trapped_chest", "barrel")
POURED = {"water_bucket": "water", "lava_bucket": "lava"}


class RefusedError(Exception):
    """A primitive is not allowed. The message says why."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise RefusedError(reason)


def require_held(held: Mapping[str, int], items: Mapping[str, int]) -> None:
    for item, count in items.items():
        require(0 < count <= held.get(item, 0), f"too few {item} are held")


def is_on_ladder(block: BlockAt, at: Position) -> bool:
    """Return whether a body can hold on in this cell: it is a ladder, or an open trapdoor over one."""
    here = block(at)
    is_hatch = here.shape == "open" and here.name.endswith("_trapdoor")
    return (block(shifted(at, 0, -1, 0)) if is_hatch else here).is_climbable


def check_move(block: BlockAt, start: Position, to: Position, *, sprint: bool = False) -> float:
    """Return the ticks that a legal move takes."""
    dx, dy, dz = to[0] - start[0], to[1] - start[1], to[2] - start[2]
    require(max(abs(dx), abs(dy), abs(dz)) == 1, "that is not a neighbouring cell")
    here, there, ahead, climbs = block(start), block(to), block(shifted(to, 0, 1, 0)), False
    if not dx and not dz:
        climbs = is_on_ladder(block, max(start, to))
        require(climbs or block(max(start, to)).shape in ("water", "lava"), "there is nothing to swim in")
    elif dy:
        require(dy == 1 and not (dx and dz), "only a straight jump changes height")
        require((floor := block(shifted(to, 0, -1, 0))).shape == "solid", "there is nothing to jump onto")
        require(not floor.is_tall, f"the {floor.name} is too high to jump onto")
        require(block(shifted(start, 0, 2, 0)).shape != "solid", "there is no room to jump")
    elif dx and dz:
        require(
            not (here.swings or there.swings or ahead.swings or block(shifted(start, 0, 1, 0)).swings), "it is blocked"
        )
        for x, y, z in (shifted(start, dx, 0, 0), shifted(start, 0, 0, dz)):
            low, high = block((x, y, z)), block((x, y + 1, z))
            require(low.shape != "solid" and high.shape != "solid" and not (low.swings or high.swings), "it is blocked")
    require(there.shape != "solid" and ahead.shape != "solid", "it is blocked")
    if climbs:
        return timing.CLIMB_UP if dy > 0 else timing.CLIMB_DOWN
    medium = here.shape, there.shape
    on_land, in_water = (timing.SPRINT, timing.SPRINT_SWIM) if sprint else (timing.WALK, timing.SWIM)
    if "slows" in block(shifted(start, 0, -1, 0)).traits:
        on_land *= timing.ON_SOUL_SAND
    pace = timing.WADE_IN_LAVA if "lava" in medium else in_water if "water" in medium else on_land
    return max(pace, timing.JUMP) if dy else pace * math.hypot(dx, dz)


def can_sprint(block: BlockAt, start: Position, to: Position, food: int) -> bool:
    """Return whether a body can make this move at a sprint: it is fed, and goes over land or along deep water."""
    is_sideways = start[0] != to[0] or start[2] != to[2]
    if food <= timing.TOO_HUNGRY_TO_SPRINT or not is_sideways:
        return False
    if (medium := block(start).shape) == "water" and start[1] == to[1]:
        return all(block(at).shape == "water" for at in (to, shifted(start, 0, -1, 0), shifted(to, 0, -1, 0)))
    return medium == block(to).shape == "open"


def can_hit_critically(block: BlockAt, feet: Position) -> bool:
    """Return whether a body can jump and fall back: it has ground and headroom, and is in no liquid, on no ladder."""
    floor, here, above = (block(shifted(feet, 0, dy, 0)) for dy in (-1, 0, 2))
    return floor.shape == "solid" and here.shape == above.shape == "open" and not here.is_climbable


def check_dig(block: BlockAt, feet: Position, at: Position, tool: Item | None, boost: float = 1) -> int:
    """Return the ticks that a legal dig takes."""
    if (dug := block(at)).hardness is None:
        raise RefusedError(f"{dug.name} cannot be broken")
    submerged = block(shifted(feet, 0, 1, 0)).shape == "water"
    afloat = block(shifted(feet, 0, -1, 0)).shape != "solid"  # or on a ladder
    return digging.dig_ticks(dug, tool, boost, submerged=submerged, afloat=afloat)


def check_place(
    facts: GameFacts,
    block: BlockAt,
    item: str,
    at: Position,
    bodies: Iterable[Position],
    properties: Properties | None = None,
) -> Block:
    """Return the block that a legal placement makes."""
    if (placed := facts.placed(item)) is None:
        raise RefusedError(f"{item} is not a block")
    placed = facts.blocks[block_states.placed_name(facts, placed.name, properties or {})]
    wanted = block_states.chosen(placed.name, properties or {})
    for key, value in wanted.items():
        require(value in block_states.choices(placed.name)[key], f"{placed.name} cannot have {key}={value}")
    if wanted.get("type") == "double" and block(at).name == placed.name:
        return placed
    require(MIN_Y <= at[1] < MIN_Y + HEIGHT and "replaceable" in block(at).traits, "it is occupied")
    require(any(block(shifted(at, *face)).shape == "solid" for face in FACES), "there is nothing to place it against")
    require(fixtures.is_held(block, placed.name, at, wanted), f"there is nothing to hold the {item}")
    filled = list(block_states.cells_of(placed.name, at, wanted))
    other_part = "upper half" if fixtures.is_door(item) else "head"
    require("replaceable" in block(filled[-1]).traits, f"there is no room for its {other_part}")
    require(placed.shape == "open" or not _is_occupied(filled, bodies), "a body is in the way")
    soil = block(shifted(at, 0, -1, 0)).name
    require(item not in facts.crop_of or soil == "farmland", "a crop needs farmland")
    require(item not in facts.groups["sapling"] or soil in SOILS, "a sapling needs soil")
    return placed


def count_to_place(block: Block, properties: Properties, old: Block, old_properties: Properties) -> int:
    """Return how many items a legal placement takes."""
    if block_states.chosen(block.name, properties).get("type") != "double":
        return 1
    require(old.name != block.name or old_properties.get("type") != "double", "it is occupied")
    return 1 if old.name == block.name else 2


def check_toggle(block: BlockAt, at: Position, properties: Properties, bodies: Iterable[Position]) -> list[Position]:
    """Return the cells that open or shut."""
    target = block(at)
    require(target.swings, "there is no door, gate or trapdoor there")
    require(target.opens_by_hand, f"an {target.name} does not open by hand")
    other = block_states.other_part(target.name, at, properties)
    cells = [at, other] if other and block(other).name == target.name else [at]
    require(target.shape == "solid" or not _is_occupied(cells, bodies), "a body is in the way")
    return cells


def check_whisper(name: str) -> None:
    """Refuse what a command would not read as one player's name. Bedrock players' names start with a dot."""
    require(re.fullmatch(r"\.?\w{1,16}", name, re.ASCII), "that is no player's name")


def _is_occupied(cells: Collection[Position], bodies: Iterable[Position]) -> bool:
    return any(feet in cells or shifted(feet, 0, 1, 0) in cells for feet in bodies)


def check_pillar(facts: GameFacts, block: BlockAt, item: str, feet: Position, others: Iterable[Position]) -> None:
    placed = check_place(facts, block, item, feet, others)
    require(placed.shape == "solid" and not fixtures.holders(item), f"{item} cannot be stood on")
    require(not placed.is_tall, f"the {item} is too high to jump onto")
    require(block(shifted(feet, 0, -1, 0)).shape == "solid", "there is no ground to jump from")
    require(block(shifted(feet, 0, 2, 0)).shape != "solid", "there is no room to jump")


def check_recipe(facts: GameFacts, recipe: Recipe, using: Mapping[str, int]) -> None:
    require(recipe in facts.recipes_for.get(recipe.result, ()) and recipe.station != "furnace", "no such recipe")
    require(crafting.fill(recipe, using) == using, "those items do not make the recipe")


def check_use(facts: GameFacts, block: BlockAt, item: str, at: Position) -> None:
    name = block(at).name
    if item in POURED:
        require("replaceable" in block(at).traits, "it is occupied")
        require(any(block(shifted(at, *face)).shape == "solid" for face in FACES), "there is nothing to pour it onto")
    elif item == LIGHTER:
        require(name.endswith("air"), "it is occupied")
        require(block(shifted(at, 0, -1, 0)).shape == "solid" or frame_around(block, at), "there is nothing to burn on")
    elif item == EYE:
        require(name == FRAME, f"{item} does nothing to {name}")
    elif item == "bone_meal":
        require(name in facts.crop_of or name in facts.groups["sapling"], f"bone_meal does nothing to {name}")
    else:
        require(usage := facts.usage(item, name), f"{item} does nothing to {name}")
        covered = usage and usage.becomes == "farmland" and block(shifted(at, 0, 1, 0)).name != "air"
        require(not covered, "something lies on it")


def check_eat(facts: GameFacts, item: str, food: int) -> None:
    require(facts.items[item].food, f"{item} is no food")
    require(food < timing.FULL_FOOD or item.endswith("golden_apple"), "the body is not hungry")


def check_fish(block: BlockAt, feet: Position, at: Position) -> None:
    require(block(at).shape == "water" and block(shifted(at, 0, 1, 0)).shape == "open", "there is no open water there")
    require(math.dist(feet, at) <= timing.CAST, "it is out of reach")


def check_sleep(facts: GameFacts, block: BlockAt, at: Position, time_of_day: int) -> None:
    require(block(at).name in facts.groups["bed"], "there is no bed there")
    require(time_of_day in timing.SUNLESS, "a bed can be used only at night")


def check_enchant(
    facts: GameFacts, block: BlockAt, at: Position, item: str, held: Mapping[str, int], enchanted: EnchantedItems
) -> None:
    require(block(at).name == "enchanting_table", "there is no enchanting_table there")
    require(facts.items[item].enchantability, f"{item} takes no enchantment")
    plain = held.get(item, 0) - sum(name == item for name, _ in enchanted)
    require(plain > 0, f"no plain {item} is held")

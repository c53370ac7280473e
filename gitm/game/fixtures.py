"""Blocks that hang on others: doors, torches, ladders, carpets and the like."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache

from gitm.game.block_states import DIRECTIONS, OPPOSITE, Orientation, Properties, orientation
from gitm.game.facts import GameFacts
from gitm.game.palette import SIDES, Position, shifted
from gitm.game.rows import Block

DOWN = ((0, -1, 0),)
HUNG = {"*_door": DOWN, "*_carpet": DOWN, "*_pressure_plate": DOWN, "*torch": DOWN + SIDES, "ladder": SIDES}
THIN = ("_door", "_trapdoor", "ladder", "_pane", "iron_bars", "_fence", "_fence_gate", "_wall")
POSTS = ("_pane", "iron_bars", "_fence", "_wall")  # thin, but a torch stands on top


def is_door(name: str) -> bool:
    return name == "door" or name.endswith("_door")


@cache
def holders(name: str) -> tuple[Position, ...]:
    """Return the directions in which a supporting block may lie; none if the block needs no support."""
    return next((ways for glob, ways in HUNG.items() if fnmatchcase(name, glob)), ())


def is_full(block: Block) -> bool:
    return block.shape == "solid" and not block.name.endswith(THIN)


def holder(name: str, properties: Properties) -> Position | None:
    """Return the direction of the one block that this hangs on, if its properties tell."""
    kind, face = orientation(name), properties.get("face")
    if properties.get("hanging") == "true" or (kind is Orientation.SWITCH and face == "ceiling"):
        return DIRECTIONS["up"]
    if kind is Orientation.SWITCH and face == "floor":
        return DIRECTIONS["down"]
    hangs = kind in (Orientation.WALL, Orientation.SWITCH) and not name.endswith(("_rod", "shulker_box"))
    return DIRECTIONS[OPPOSITE[properties["facing"]]] if hangs and "facing" in properties else None


def is_held(block: Callable[[Position], Block], name: str, at: Position, properties: Properties | None = None) -> bool:
    """Return whether such a block would stay there. A door is asked about by its lower half."""
    if properties and (way := holder(name, properties)):
        support = block(shifted(at, *way))
        return support.shape == "solid" if name.endswith(("lantern", "_sign", "_banner")) else is_full(support)
    if not (ways := holders(name)):
        return True
    below = block(shifted(at, 0, -1, 0))
    if name.endswith("_carpet"):
        return not below.name.endswith("air")
    on_post = name.endswith("torch") and below.name.endswith(POSTS)
    return on_post or any(is_full(block(shifted(at, *way))) for way in ways)


def plain(name: str) -> str:
    """Return one name for a block however it hangs, and for every kind of air."""
    if name.endswith("_air"):
        return "air"
    return name.replace("wall_", "") if name.startswith("wall_") or "_wall_" in name else name


def pieces(facts: GameFacts, blocks: Mapping[Position, str]) -> dict[Position, str]:
    """Return the item to set down in each cell, from the bottom up. A door's upper half takes none."""
    items: dict[Position, str] = {}
    for at in sorted(blocks, key=lambda at: (at[1], at)):
        name = plain(blocks[at])
        if name != "air" and not (is_door(name) and items.get(shifted(at, 0, -1, 0)) == name):
            items[at] = facts.crop_of[name].seed if name in facts.crop_of else name
    return items

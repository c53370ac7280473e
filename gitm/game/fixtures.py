"""Blocks that hang on others: doors, torches, ladders, carpets and the like. Which way a block faces is not kept."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache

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


def is_held(block: Callable[[Position], Block], name: str, at: Position) -> bool:
    """Return whether such a block would stay there. A door is asked about by its lower half."""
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

"""Where a boat can be launched and rowed, in any world."""

import math

from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.game.palette import Position
from gitm.world.mechanics.legality import BlockAt, require

AROUND = tuple((dx, up, dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1) for up in (0, 1))


def has_room(block: BlockAt, at: Position) -> bool:
    """Return whether a boat floats in this cell. It is wider than a block, and so needs the cells around it too."""
    x, y, z = at
    if block(at).shape != "water" or block((x, y + 1, z)).shape != "open":
        return False
    for dx, up, dz in AROUND:  # noqa: SIM110 - a generator would double the cost of rowing
        if block((x + dx, y + up, z + dz)).shape == "solid":
            return False
    return True


def check_board(facts: GameFacts, block: BlockAt, item: str, feet: Position, at: Position, boat: str | None) -> None:
    require(not boat, "the body is in a boat already")
    require(item in facts.groups["boat"], f"{item} is no boat")
    require(math.dist(feet, at) <= timing.ATTACK_REACH, "it is out of reach")
    require(feet[::2] != at[::2], "a body is in the way")
    require(has_room(block, at), "there is no open water there")


def check_row(block: BlockAt, start: Position, to: Position) -> float:
    """Return the ticks that a legal move in a boat takes at full speed."""
    require(max(abs(to[0] - start[0]), abs(to[2] - start[2])) == 1, "that is not a neighbouring cell")
    require(to[1] == start[1] and has_room(block, to), "the boat cannot go there")
    return timing.ROW * math.dist(start, to)

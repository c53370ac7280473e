"""What every reader returns, and the limits that they share."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import Position, shifted

LARGEST_FILE = 5_000_000  # bytes
MOST_CELLS = 500_000  # with the air
LONGEST_STATE = 400  # characters
_STATE = re.compile(r"([^\[\]]+?)\s*(?:\[([^\[\]]*)\])?")


class FormatError(Exception):
    """A file breaks its format or a limit. The message is a clause that says how."""


class BlockState(NamedTuple):
    """A block's id as a file gives it, with properties such as `facing`."""

    name: str
    properties: Mapping[str, str]

    @classmethod
    def parse(cls, text: str) -> "BlockState":
        """Read text such as `minecraft:oak_stairs[facing=east,half=top]`."""
        if len(text) > LONGEST_STATE or not (match := _STATE.fullmatch(" ".join(text.lower().split()))):
            raise FormatError(f"{text[:60]!r} is no block")
        pairs = (pair.partition("=") for pair in (match[2] or "").replace(" ", "").split(",") if pair)
        return cls(match[1].removeprefix("minecraft:").replace(" ", "_"), {key: value for key, _, value in pairs})


Cells = dict[Position, BlockState]  # y = 0 is the first layer above the ground; a cell that is absent is left alone


def checked_volume(size: Sequence[int]) -> int:
    """Return the number of cells in a box, if it is within the limit."""
    if min(size) <= 0:
        raise FormatError("it is empty")
    if (volume := math.prod(size)) > MOST_CELLS:
        raise FormatError(f"it spans {volume:,} cells, and the limit is {MOST_CELLS:,}")
    return volume


def from_indices(
    indices: NDArray[np.int64], palette: Mapping[int, BlockState], size: Position, corner: Position = (0, 0, 0)
) -> Cells:
    """Return the cells of a box whose palette indices run along x, then z, then y."""
    width, height, length = size
    if len(indices) != width * height * length:
        raise FormatError(f"it has {len(indices):,} blocks for a box of {width} by {height} by {length}")
    if not palette.keys() >= set(np.unique(indices).tolist()):
        raise FormatError("a block is not in its palette")
    places = (shifted(corner, x, y, z) for y in range(height) for z in range(length) for x in range(width))
    return {at: palette[index] for at, index in zip(places, indices.tolist(), strict=True)}


def grounded(cells: Cells) -> Cells:
    """Return the cells moved so that the lowest block rests on the ground."""
    low = min((y for (_, y, _), state in cells.items() if not is_empty(state.name)), default=0)
    return {(x, y - low, z): state for (x, y, z), state in cells.items() if y >= low}


def is_empty(name: str) -> bool:
    return name in ("air", "structure_void") or name.endswith("_air")

"""Reads Litematica's schematics (`.litematic`), with all their regions."""

from typing import Any

import numpy as np

from gitm.game.palette import Position
from gitm.interface.building.files import nbt
from gitm.interface.building.files.cells import Cells, FormatError, checked_volume, from_indices, grounded, is_empty


def read(content: bytes) -> Cells:
    regions, cells = list(nbt.parse(content)["Regions"].values()), Cells()
    checked_volume([sum(checked_volume([abs(n) for n in _vector(region["Size"])]) for region in regions)])
    for region in regions:
        cells |= {at: state for at, state in _region(region).items() if at not in cells or not is_empty(state.name)}
    checked_volume([max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True)])
    return grounded(cells)


def _region(region: Any) -> Cells:
    """Return a region's cells. A negative size runs back from its position, and an index may straddle two longs."""
    position, size = _vector(region["Position"]), _vector(region["Size"])
    x, y, z = (start + min(0, span + 1) for start, span in zip(position, size, strict=True))
    width, height, length = map(abs, size)
    palette = dict(enumerate(map(nbt.block_state, region["BlockStatePalette"])))
    bits, count = max(2, (len(palette) - 1).bit_length()), width * height * length
    data = np.asarray(region["BlockStates"]).astype("<i8").view(np.uint8)
    if 8 * len(data) < count * bits:
        raise FormatError("its block data is cut short")
    digits = np.unpackbits(data, count=count * bits, bitorder="little").reshape(count, bits)
    return from_indices(digits @ (1 << np.arange(bits)), palette, (width, height, length), (x, y, z))


def _vector(tag: Any) -> Position:
    return int(tag["x"]), int(tag["y"]), int(tag["z"])

"""Reads Sponge schematics (`.schem`) of versions 1 to 3, as WorldEdit saves them."""

import numpy as np
from numpy.typing import NDArray

from gitm.interface.building.files import nbt
from gitm.interface.building.files.cells import BlockState, Cells, FormatError, checked_volume, from_indices, grounded

LONGEST_VARINT = 5  # bytes


def read(content: bytes) -> Cells:
    root = nbt.parse(content)
    root = root.get("Schematic", root)
    if "Materials" in root:
        raise FormatError("it is in MCEdit's older format; load it in WorldEdit and save it again")
    if (version := int(root["Version"])) not in (1, 2, 3):
        raise FormatError(f"it is of version {version}, and gitm reads 1 to 3")
    width, height, length = (int(root[side]) & 0xFFFF for side in ("Width", "Height", "Length"))
    checked_volume(size := (width, height, length))
    blocks = root["Blocks"] if version == 3 else root
    palette = {int(index): BlockState.parse(text) for text, index in blocks["Palette"].items()}
    data = np.asarray(blocks["Data" if version == 3 else "BlockData"]).astype(np.uint8)
    return grounded(from_indices(_varints(data), palette, size))


def _varints(data: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Decode numbers of seven bits to a byte, the lowest first, where the top bit says that more follow."""
    ends = np.flatnonzero(data < 0x80)
    lengths = np.diff(ends, prepend=-1)
    if lengths.max() > LONGEST_VARINT or ends[-1] != len(data) - 1:
        raise FormatError("its block data is damaged")
    numbers = np.zeros(len(ends), dtype=np.int64)
    for back in range(lengths.max()):
        longer = lengths > back
        numbers[longer] = numbers[longer] << 7 | data[ends[longer] - back] & 0x7F
    return numbers

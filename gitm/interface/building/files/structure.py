"""Reads the files that a structure block saves (`.nbt`)."""

from gitm.interface.building.files import nbt
from gitm.interface.building.files.cells import BlockState, Cells, FormatError, checked_volume, grounded


def read(content: bytes) -> Cells:
    root, cells = nbt.parse(content), Cells()
    checked_volume(size := [int(side) for side in root["size"]])
    palette = [nbt.block_state(tag) for tag in (root["palettes"][0] if "palettes" in root else root["palette"])]
    for block in root["blocks"]:
        x, y, z = at = [int(n) for n in block["pos"]]
        if not all(0 <= n < side for n, side in zip(at, size, strict=True)):
            raise FormatError(f"the block at {x}, {y}, {z} lies outside its size")
        if not 0 <= int(block["state"]) < len(palette):
            raise FormatError("a block is not in its palette")
        if (state := palette[int(block["state"])]).name == "jigsaw":  # a marker, which names what takes its place
            state = BlockState.parse(str(block.get("nbt", {}).get("final_state", "air")))
        cells[x, y, z] = state
    return grounded(cells)

"""Reads Mindcraft's blueprints: JSON with `blocks`[y][z][x], and the `offset` of the first layer from the ground."""

import json
import re
from functools import cache
from typing import Any

from gitm.interface.building.files.cells import BlockState, Cells, FormatError, checked_volume

FARTHEST_OFFSET = 64
# Mindcraft's names for a block of any wood, where gitm has another name or no such group.
GENERIC = {
    "slab": "wooden_slab",
    "button": "wooden_button",
    "trapdoor": "wooden_trapdoor",
    "stairs": "oak_stairs",
    "pressure_plate": "oak_pressure_plate",
}
_LAYERS = re.compile(rb'"blocks"\s*:\s*\[\s*\[\s*\[')


def read(content: bytes) -> Cells:
    try:
        document = json.loads(content, object_pairs_hook=_mapping)
    except ValueError as error:
        raise FormatError(f"it is not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise FormatError("it must be an object with `blocks`")
    layers, offset = _list(document["blocks"], "blocks"), document.get("offset") or 0
    if isinstance(offset, bool) or offset not in range(-FARTHEST_OFFSET, FARTHEST_OFFSET + 1):
        raise FormatError(f"`offset` must be a whole number from -{FARTHEST_OFFSET} to {FARTHEST_OFFSET}")
    rows = {
        (y, z): _list(row, f"blocks[{y}][{z}]")
        for y, layer in enumerate(layers)
        for z, row in enumerate(_list(layer, f"blocks[{y}]"))
    }
    checked_volume([max(map(len, rows.values()), default=0), len(layers), max(map(len, layers), default=0)])
    cells, parse = Cells(), cache(_block_state)
    for (y, z), row in rows.items():
        for x, text in enumerate(row):
            if not isinstance(text, str | None):
                raise FormatError(f"`blocks[{y}][{z}][{x}]` must be a block's name")
            if text and text.strip():
                cells[x, y + int(offset), z] = parse(text)
    return cells


def is_blueprint(content: bytes) -> bool:
    """Return whether JSON has the `blocks` of a blueprint, which no file of tasks has. It need not be valid JSON."""
    try:
        return isinstance(json.loads(content, object_pairs_hook=_mapping)["blocks"], list)
    except (ValueError, FormatError):
        return bool(_LAYERS.search(content))
    except (LookupError, TypeError, RecursionError):
        return False


def _block_state(text: str) -> BlockState:
    name, properties = BlockState.parse(text)
    return BlockState(GENERIC.get(name, name), properties)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if (key := key.strip().lower()) in mapping:
            raise FormatError(f"{key[:40]!r} is set twice")
        mapping[key] = value
    return mapping


def _list(value: object, field: str) -> list[Any]:
    if not isinstance(value, list):
        raise FormatError(f"`{field}` must be a list")
    return value

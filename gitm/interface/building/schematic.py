"""A blueprint file's cells in the terms of the game's facts: what to place where, and what counts as right."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from gitm.game import block_states, fixtures
from gitm.game.block_states import COMPASS, Properties, ahead
from gitm.game.facts import GameFacts
from gitm.game.palette import SIDES, Position, shifted
from gitm.game.rows import Block
from gitm.interface.building.files.cells import BlockState, Cells, is_empty

WIDEST, TALLEST = 40, 64  # blocks; from anywhere in its yard, the whole of such a building is within range
HEADROOM = 2  # layers in which air is cleared even with nothing built above it
MOST_WATER = 4  # sources, each of which takes a bucket
SOILS = ("dirt", "grass_block")  # each turns into the other by itself
HOE = "hoe"
_MARKERS = ("structure_void", "structure_block", "barrier", "light")

Method = Literal["place", "till", "sow", "pour"]


class Piece(NamedTuple):
    """One block of a building."""

    material: str  # an item, or a group of which any member will do
    blocks: tuple[str, ...]  # that count as right
    properties: Properties = {}  # to place it with
    method: Method = "place"

    @property
    def amount(self) -> int:
        """The number of items that it takes."""
        return 2 if self.properties.get("type") == "double" else 1

    @property
    def orientation(self) -> Properties:
        """The properties that it must have. Old servers choose a door's hinge themselves."""
        return {key: value for key, value in self.properties.items() if key != "hinge"}


class Schematic:
    """A building's pieces from the bottom up, with x and z from its north-west corner and y from the ground."""

    def __init__(self, facts: GameFacts, name: str, cells: Cells) -> None:
        self.name, self._facts = name, facts
        self._cells = cells = _trimmed({at: state for at, state in cells.items() if state.name not in _MARKERS})
        self.pieces: dict[Position, Piece] = {}
        self.second_parts: set[Position] = set()  # the upper halves of doors and plants, and the heads of beds
        self.left_out = Counter[str]()  # blocks that the agent cannot place, by name
        for at in sorted(cells, key=lambda at: (at[1], at)):
            if not is_empty(cells[at].name) and at not in self.second_parts:
                self._add(at, cells[at])
        if len(water := [at for at, piece in self.pieces.items() if piece.method == "pour"]) > MOST_WATER:
            self.left_out["water"] += len(water)
            self.pieces = {at: piece for at, piece in self.pieces.items() if piece.method != "pour"}
        tops = {at[::2]: at[1] for at in self.pieces}
        empty = (at for at, state in cells.items() if is_empty(state.name) and at not in self.second_parts)
        self.air = [at for at in empty if at[1] < max(HEADROOM, tops.get(at[::2], 0))]

    @cached_property
    def layers(self) -> range:
        """The heights from the lowest cell, or else the first above the ground, to the highest."""
        heights = [y for _, y, _ in self._cells]
        return range(min(0, *heights), max(heights) + 1) if heights else range(0)

    @cached_property
    def size(self) -> Position:
        width, length = (max((at[axis] + 1 for at in self._cells), default=0) for axis in (0, 2))
        return width, len(self.layers), length

    @cached_property
    def floor(self) -> dict[tuple[int, int], int]:
        """The lowest cell of each column that reaches the ground. What lies under it has to be solid."""
        return {(x, z): y for x, y, z in sorted(self._cells, key=lambda at: -at[1]) if y <= 0}

    def why_too_large(self) -> str | None:
        width, height, length = self.size
        if max(width, length) <= WIDEST and height <= TALLEST:
            return None
        return (
            f"It is {width} by {length} blocks and {height} high; gitm builds up to {WIDEST} by {WIDEST} by {TALLEST}."
        )

    def materials(self, pieces: Iterable[Position] | None = None) -> tuple[dict[str, int], ...]:
        """Count what those pieces take, or all of them, for each layer."""
        layers = {y: Counter[str]() for y in self.layers}
        for at in self.pieces if pieces is None else pieces:
            piece = self.pieces[at]
            layers[at[1]][piece.material] += piece.amount
            if piece.method == "till":
                layers[at[1]][HOE] = 1
        return tuple(map(dict, layers.values()))

    def _add(self, at: Position, state: BlockState) -> None:
        facts, (name, properties) = self._facts, state
        if name not in facts.blocks and name not in facts.groups:
            name = facts.renamed.get(name) or facts.stand_ins.get(name, name)
        if properties.get("half") == "upper" or properties.get("part") == "head":
            self.second_parts.add(at)
        elif piece := self._piece(at, name, properties):
            self.pieces[at] = piece
            self.second_parts |= block_states.cells_of(piece.blocks[0], at, piece.properties).keys() - {at}
        elif name != "air":
            self.left_out[name] += 1

    def _piece(self, at: Position, name: str, properties: Properties) -> Piece | None:
        facts = self._facts
        if name in SOILS:
            return Piece("dirt", SOILS)
        if name == "farmland":
            return Piece("dirt", (name,), method="till")
        if name == "water":
            holds = all(self._is_wall(shifted(at, *side)) for side in SIDES) and properties.get("level", "0") == "0"
            return Piece("water_bucket", (name,), method="pour") if holds else None
        if crop := next((crop for crop in facts.crops if name in (crop.block, crop.young)), None):
            return Piece(crop.seed, (crop.young, crop.block), method="sow")
        material = fixtures.plain(name)
        items = [item for item in facts.members(material) if item in facts.items]
        blocks = [block.name for item in items if (block := self._placed(item))]
        if not blocks or len(blocks) < len(items):  # as of "food", of which little can be placed
            return None
        if "facing" not in properties:
            properties = {**properties, **self._facing(at, blocks[0])}
        hung = [block_states.placed_name(facts, block, {"facing": "north"}) for block in blocks]
        choices = block_states.choices(hung[0] if "facing" in properties else blocks[0])
        chosen = {key: value for key, value in properties.items() if value in choices.get(key, ())}
        if not blocks[0].endswith("_trapdoor"):  # doors and gates are left shut
            chosen.pop("open", None)
        return Piece(material, tuple(dict.fromkeys(blocks + hung)), chosen)

    def _placed(self, item: str) -> Block | None:
        block = self._facts.placed(item)
        return block if block and block.name != "air" else None

    def _facing(self, at: Position, block: str) -> Mapping[str, str]:
        """Choose the direction of a door, gate or bed whose file gives none."""
        if block.endswith(("_door", "_fence_gate")):
            return {"facing": "north" if self._is_wall(ahead(at, "east")) else "east"}
        if not block.endswith("_bed"):
            return {}
        free = [way for way in COMPASS if ahead(at, way) not in self.pieces.keys() | self.second_parts]
        names = {way: self._cells.get(ahead(at, way), BlockState("air", {})).name for way in free}
        ways = [way for way in free if names[way] == self._cells[at].name] or [w for w in free if is_empty(names[w])]
        return {"facing": ways[0]} if ways else {}

    def _is_wall(self, at: Position) -> bool:
        """Return whether the cell will hold a solid block, of the building or of the ground."""
        if at not in self._cells:
            return at[1] < 0
        block = self._facts.blocks.get(self._facts.members(self._cells[at].name)[0])
        return block is not None and block.shape == "solid"


def total(layers: Iterable[Mapping[str, int]]) -> Counter[str]:
    """Add up the materials of several layers."""
    return sum(map(Counter, layers), Counter[str]())


def _trimmed(cells: Cells) -> Cells:
    """Return the cells without the air that lies more than a step outside the blocks, moved to start at x = z = 0."""
    if not (built := [at for at, state in cells.items() if not is_empty(state.name)]):
        return {}
    (west, east), (_, top), (north, south) = ((min(axis), max(axis)) for axis in zip(*built, strict=True))
    kept = [
        (x, y, z) for x, y, z in cells if west - 1 <= x <= east + 1 and north - 1 <= z <= south + 1 and y <= top + 1
    ]
    west, north = min(at[0] for at in kept), min(at[2] for at in kept)
    return {shifted(at, -west, 0, -north): cells[at] for at in kept}

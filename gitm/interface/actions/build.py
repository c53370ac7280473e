"""Building from a blueprint."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from gitm.game import fixtures, names, timing
from gitm.game.palette import HEIGHT, MIN_Y, SOLID, Position, shifted
from gitm.interface.actions.spec import ActionSpec
from gitm.interface.building.blueprint import MARGIN
from gitm.interface.building.builder import Builder, reserving
from gitm.interface.building.placing import rests, stands
from gitm.interface.building.scaffolding import PATIENCE
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.interface.player import ActionError, Player
from gitm.world.scheduler import Routine
from gitm.world.volume import RANGE

SIDE = 24

Row = Annotated[list[Annotated[str, Field(max_length=80)] | None], Field(max_length=SIDE)]
Layer = Annotated[list[Row], Field(max_length=SIDE)]


class BuildAction(ActionSpec):
    """Place held blocks by a `blueprint`[y][z][x] from the corner `at`, by default on the ground beside you.
    `air` is cleared, and null is left as it is.
    """

    name = "build"
    blueprint: Annotated[list[Layer], Field(min_length=1, max_length=SIDE)]
    at: Annotated[list[int], Field(min_length=3, max_length=3)] | None = None

    @field_validator("blueprint")
    @classmethod
    def _resolve(cls, blueprint: list[Layer], info: ValidationInfo) -> list[Layer]:
        """Each name once, and no further than the first that is unknown: looking for a near miss is slow."""
        assert info.context is not None
        texts = dict.fromkeys(text for layer in blueprint for row in layer for text in row if text)
        if not (ids := {text: names.resolve(info.context, text, blocks=True) for text in texts}):
            raise ValueError("it names no block")
        return [[[ids[text] if text else None for text in row] for row in layer] for layer in blueprint]

    @property
    def longest(self) -> int:
        return super().longest + 5 * sum(len(row) for layer in self.blueprint for row in layer)

    def run(self, player: Player) -> Routine[str]:
        x, y, z = corner = self.at or _ground_beside(player)
        far = sum((a - b) ** 2 for a, b in zip(corner, player.position, strict=True)) > RANGE**2
        if far or not MIN_Y < y <= MIN_Y + HEIGHT - len(self.blueprint):
            raise ActionError(f"the corner must be inside the world, and within {RANGE} blocks")
        cells = {
            (x + dx, y + dy, z + dz): name
            for dy, layer in enumerate(self.blueprint)
            for dz, row in enumerate(layer)
            for dx, name in enumerate(row)
            if name
        }
        blocks, built = _choose_blocks(player, cells), [at for at, name in cells.items() if name != "air"]
        if built and not any(rests(player, at) for at in built):
            raise ActionError(f"the building has nothing to rest on at {built[0]}")
        if not all(stands(player, at, name) for at, name in blocks.items()):
            near = Destination.around((x, y, z), MARGIN, below=timing.SAFE_FALL, above=len(self.blueprint))
            with reserving(player, blocks.values()):
                yield from travel(player, near, PATIENCE)
            yield from (builder := Builder(player, blocks)).build()
            if wrong := builder.placer.unfinished(blocks | builder.scaffolding.remaining()):
                where = f"at {wrong[0]}, {builder.placer.why_unfinished(wrong[0])}"
                raise ActionError(f"{len(wrong)} of {len(blocks)} blocks are not as planned; the first is {where}")
        return f"built {len(built)} blocks from {x}, {y}, {z}"


class StagedBuildAction(BuildAction):
    """Place held blocks by a `blueprint` from the corner `at`, or do your share of a `stage` of the team's building."""

    needs_team = True
    blueprint: Annotated[list[Layer], Field(min_length=1, max_length=SIDE)] = []
    stage: Annotated[int, Field(ge=0)] | None = None

    def run(self, player: Player) -> Routine[str]:
        if self.blueprint:
            return (yield from super().run(player))
        if not player.workshop.build_stage or self.stage is None:
            raise ActionError("it takes a blueprint")
        placed = yield from player.workshop.build_stage(self.stage)
        return f"placed {names.counts(placed) or 'nothing'}"


def _choose_blocks(player: Player, cells: Mapping[Position, str]) -> dict[Position, str]:
    """The cells with one block for each group's name. Raises ActionError if a block cannot be placed or is not held."""
    facts, blocks, missing = player.facts, dict(cells), Counter[str]()
    spare, pieces = Counter(player.status.inventory), fixtures.pieces(facts, cells)
    for at in sorted(pieces, key=lambda at: len(facts.members(cells[at]))):  # a named wood before any wood
        if not (items := [item for item in facts.members(cells[at]) if item in facts.items and facts.placed(item)]):
            raise ActionError(f"{cells[at]} is no block that can be placed")
        blocks[at] = item = max(items, key=lambda item: (stands(player, at, item), spare[item]))
        if not stands(player, at, item):
            missing[cells[at]] += spare[item] <= 0
            spare[item] -= 1
    if missing := +missing:
        raise ActionError(f"missing {names.counts(missing)}")
    return blocks


def _ground_beside(player: Player) -> Position:
    ways, voxel_map = ((2, 0), (1, 0), (0, 2), (0, -2)), player.voxel_map
    spots = (shifted(player.position, dx, -down, dz) for dx, dz in ways for down in range(timing.SAFE_FALL + 1))
    grounded = [at for at in spots if voxel_map.has(shifted(at, 0, -1, 0), SOLID)]
    return min(grounded, key=lambda at: voxel_map.has(at, SOLID), default=player.position)

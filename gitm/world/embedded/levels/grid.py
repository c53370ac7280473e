"""The blocks of a level, which are all that fluids, light, growth and dropped items need."""

import math
from random import Random
from typing import Protocol

from gitm.game import block_states, fixtures, timing
from gitm.game.block_states import Properties
from gitm.game.dimensions.end_portal import FRAME
from gitm.game.dimensions.portals import END_PORTAL
from gitm.game.hitboxes import Vector
from gitm.game.palette import Position, shifted
from gitm.game.rows import OVERWORLD, Block, Dimension, MobType
from gitm.world.embedded.levels.inventory import Inventory
from gitm.world.embedded.levels.world_state import WorldState
from gitm.world.embedded.terrain.blocks import BlockStore, Terrain
from gitm.world.embedded.terrain.structures.lookup import HasStructures, Structures
from gitm.world.mechanics.legality import is_on_ladder
from gitm.world.volume import Mirror


class Occupant(Protocol):
    """A player, as the blocks and mobs around it deal with it."""

    username: str
    position: Position
    inventory: Inventory
    experience: int
    moved_at: int
    hurt_at: int
    gaze: Vector

    def blocks(self) -> Mirror: ...

    def block_changed(self, at: Position, block: int) -> None: ...

    def attacked(
        self, damage: float, by: MobType, source: Position, throw: int = timing.KNOCKBACK, burns: int = 0
    ) -> None: ...

    def throw_to(self, position: Position) -> None: ...

    def note_late_kill(self, mob: str) -> None: ...


class BlockGrid:
    """Holds the blocks of one dimension, and the players among them."""

    def __init__(self, world: WorldState, dimension: Dimension, terrain: Terrain) -> None:
        self.world, self.facts, self.palette, self.terrain = world, world.facts, world.palette, terrain
        self.dimension, self.type = dimension, world.facts.dimensions[dimension]
        self.blocks = BlockStore(terrain)
        self.structures = terrain.structures if isinstance(terrain, HasStructures) else Structures()
        self._properties: dict[Position, Properties] = {}  # of the blocks that were set with any
        self.bodies: list[Occupant] = []
        self.onlookers: list[Occupant] = []  # players whom mobs ignore, and around whom nothing spawns or grows
        self.changes = 0  # of blocks so far, which tells whether a check still holds

    def random(self, purpose: str) -> Random:
        """Return a new source of luck, which depends only on the seed, the dimension and its purpose."""
        where = "" if self.dimension == OVERWORLD else f" {self.dimension}"
        return Random(f"{purpose} {self.world.seed}{where}")

    @property
    def players(self) -> list[Occupant]:
        return [*self.bodies, *self.onlookers]

    def block(self, at: Position) -> Block:
        return self.palette.blocks[self.blocks[at]]

    def is_solid(self, at: Position) -> bool:
        return self.palette.blocks[self.blocks[at]].shape == "solid"

    def properties(self, at: Position) -> dict[str, str]:
        """Return a block's properties. What it was not given has the default value."""
        block = self.block(at)
        found = block_states.defaults(block.name)
        if block.swings:
            found["open"] = block_states.BOOLEAN[block.shape == "open"]
        if fixtures.is_door(block.name):
            found["half"] = "upper" if self.block(shifted(at, 0, -1, 0)).name == block.name else "lower"
        elif block.name in ("chest", "trapped_chest"):
            found["type"] = "single"
        elif block.name == FRAME:
            found["eye"] = block_states.BOOLEAN[self.structures.has_eye(at)]
        if found:
            found |= self._properties.get(at) or self.blocks.original_properties(at)
        return found

    def set_block(self, at: Position, name: str, properties: Properties | None = None) -> None:
        self.changes += 1
        self.blocks[at] = self.palette.number(name, is_open=(properties or {}).get("open") == "true")
        if properties:
            self._properties[at] = properties
        else:
            self._properties.pop(at, None)

    def change_properties(self, at: Position, **changes: str) -> None:
        """Change a block in place, as in opening a door. Nothing around it breaks or spills."""
        BlockGrid.set_block(self, at, self.block(at).name, self.properties(at) | changes)
        for body in self.players:
            body.block_changed(at, self.blocks[at])

    def footing(self, at: Position) -> Position:
        """Return the cell in which a player comes to rest. Unlike an item, it stops at a ladder or an End portal."""
        while self.block(at).shape == "open" and not self.is_solid(below := shifted(at, 0, -1, 0)):
            if is_on_ladder(self.block, at) or self.block(at).name == END_PORTAL:
                break
            at = below
        return at

    def floor_under(self, at: Position, *, through_liquid: bool) -> Position:
        """Return the cell in which something let go here comes to rest."""
        while through_liquid or self.block(at).shape == "open":
            if self.is_solid(below := shifted(at, 0, -1, 0)):
                break
            at = below
        return at

    def nearest_body(self, at: Position) -> Occupant:
        bodies = self.bodies
        return bodies[0] if len(bodies) == 1 else min(bodies, key=lambda body: math.dist(body.position, at))

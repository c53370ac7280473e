"""The embedded world, put together from its parts."""

from collections.abc import Callable, Mapping

from gitm.game.facts import GameFacts
from gitm.game.palette import LIQUID, MIN_Y, SOLID, TREE, WATER, Palette, Position, shifted
from gitm.game.timing import Preset
from gitm.records.errors import InputError
from gitm.records.teams import name_of
from gitm.world.embedded.body import EmbeddedBody
from gitm.world.embedded.entities.mob_manager import MobManager
from gitm.world.embedded.entities.spawning import MobSpawner
from gitm.world.embedded.levels.level import EmbeddedLevel
from gitm.world.embedded.terrain.blocks import Terrain
from gitm.world.teardown import dismantle


class EmbeddedWorld(EmbeddedLevel):
    """A level with mobs and players in it. Unless it is `spawns_mobs`, no mob appears by itself."""

    def __init__(
        self,
        facts: GameFacts,
        palette: Palette,
        terrain: Terrain,
        preset: Preset,
        seed: int,
        difficulty: str = "normal",
        *,
        spawns_mobs: bool = True,
    ) -> None:
        super().__init__(facts, palette, terrain, seed, difficulty)
        self.name, self.preset, self.spawns_mobs = terrain.name, preset, spawns_mobs
        self.bodies: list[EmbeddedBody] = []
        self.mobs = MobManager(self, seed)
        self.spawning = MobSpawner(self, self.mobs, seed)

    def spawn(self, inventory: Mapping[str, int], at: Position | None = None, biome: str | None = None) -> EmbeddedBody:
        at = at or self._find_land(biome)
        body = EmbeddedBody(self, self.mobs, at, inventory, name_of(len(self.bodies)), self.preset.boost)
        self.bodies.append(body)
        body.feel_surroundings()
        return body

    def think(self, work: Callable[[], None]) -> None:
        work()

    def close(self) -> None:
        """Free the memory of the world, its terrain and its bodies. None of them can be used afterwards."""
        dismantle(*self.players, self.mobs, self.spawning, self.terrain, self)

    def _find_land(self, biome: str | None) -> Position:
        """Find a place to spawn. In an ocean or a river, the surface of the water will do."""
        afloat = biome in ("ocean", "river")
        for x, z in self.terrain.spawn_columns(biome):
            flags = self.palette.flags[self.blocks.chunk((x >> 4, z >> 4))[x & 15, z & 15]]
            ground = ((flags & (SOLID | TREE) == SOLID) | (flags & (LIQUID * afloat) == WATER)).nonzero()[0]
            if len(ground):
                feet = x, int(ground[-1]) + MIN_Y + 1, z
                around = [self.block(shifted(feet, 0, dy, 0)) for dy in (-1, 0, 1)]
                if [block.shape for block in around[1:]] == ["open"] * 2 and all(
                    "hurts" not in block.traits and block.name not in ("barrier", "lily_pad") for block in around
                ):
                    return feet
        if biome:
            raise InputError(f"Found no {biome} to start in, in the {self.name} world. Give another --biome.")
        raise InputError(f"Found no dry land to start on in the {self.name}. Use a world with some land.")

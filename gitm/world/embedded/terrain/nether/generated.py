"""Puts the stages of the Nether's generation together."""

from collections.abc import Iterator

import numpy as np

from gitm.game.palette import Cells, Palette, Position
from gitm.game.rows import NETHER
from gitm.world.embedded.terrain.generator import carvers, veins
from gitm.world.embedded.terrain.generator.noise import mix
from gitm.world.embedded.terrain.generator.placement import hollows_of, is_inside, kernel_seed, spiral
from gitm.world.embedded.terrain.generator.vein_shapes import shapes_for
from gitm.world.embedded.terrain.nether import caverns, features, ground
from gitm.world.embedded.terrain.nether.caverns import RIM
from gitm.world.embedded.terrain.nether.tables import nether_tables_for
from gitm.world.embedded.terrain.structures.generated import GeneratedStructures
from gitm.world.volume import Chunk

NEAR = np.s_[RIM - 1 : RIM + 17, RIM - 1 : RIM + 17]  # a chunk with a rim of one block
TUNNEL_CEILINGS = np.full((caverns.WIDE, caverns.WIDE), caverns.TOP - 8)
MARGIN = 24  # between a start in a biome and its edge


class GeneratedNether:
    """Supplies Nether chunks made from a seed."""

    name = "generated"

    def __init__(self, palette: Palette, seed: int) -> None:
        self._tables, self._seed = nether_tables_for(palette), kernel_seed(f"{seed} nether")
        self.structures = GeneratedStructures(palette, self._seed, NETHER)

    def chunk(self, chunk: Chunk) -> Cells:
        t, seed = self._tables, self._seed
        air = int(t.basics[caverns.AIR])
        place = seed, chunk[0] * 16 - RIM, chunk[1] * 16 - RIM
        bare, biomes = caverns.shape_caverns(*place, t.basics), caverns.survey_biomes(*place, t.climates)
        ground.cover_faces(bare, *place, t.basics, ground.find_faces(bare, t.basics), biomes, t.covers)
        uncarved = bare.copy()
        carvers.carve(bare, air, hollows_of(t, seed, chunk), TUNNEL_CEILINGS)
        ground.flood_tunnels(bare, t.basics)
        rimmed, faces = bare[NEAR].copy(), ground.find_faces(bare, t.basics)
        ground.hide_specks(rimmed, mix(seed, chunk[0], 7, chunk[1]), t.basics, biomes[RIM + 8, RIM + 8], t.specks)
        veins.lay_veins(rimmed, seed, *chunk, air, t.hosts, t.veins, *shapes_for(t.vein_sizes), biomes[NEAR].copy())
        features.place_features(
            rimmed, bare, uncarved, *place, t.basics, faces, biomes, t.features, t.feature_grounds, t.feature_odds
        )
        cells = ground.close_in(rimmed, seed, chunk[0] * 16, chunk[1] * 16, t.basics)
        self.structures.stamp(cells, chunk)
        return cells

    def biome(self, position: Position) -> str:
        return self._biome(position[0], position[2])

    def spawn_columns(self, biome: str | None = None) -> Iterator[tuple[int, int]]:
        """Yield columns in a spiral from the origin: any, or else those well inside the biome."""
        if biome is None:
            yield from spiral()
        elif biome in self._tables.names:
            yield from (column for column in spiral() if is_inside(self._biome, column, biome, MARGIN))

    def _biome(self, x: int, z: int) -> str:
        return self._tables.names[caverns.biome_at(self._seed, x, z, self._tables.climates)]

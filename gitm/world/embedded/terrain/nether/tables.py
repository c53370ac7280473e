"""Turns ``knowledge_base/nether.toml`` into the arrays that the kernels read."""

import functools

import numpy as np

from gitm import paths
from gitm.game.palette import MIN_Y, Palette
from gitm.world.embedded.terrain.generator import veins
from gitm.world.embedded.terrain.generator.tables import Row, carver_row, vein_row
from gitm.world.embedded.terrain.nether import caverns, features

SIDES = {"floor": 1, "ceiling": -1}


class NetherTables:
    """Holds the arrays of the Nether's generator. A biome's number is its index in ``names``."""

    def __init__(self, palette: Palette) -> None:
        table = paths.shipped_table("knowledge_base", "nether.toml")
        self._ids = palette.ids
        self.names: list[str] = list(table["biomes"])
        self.climates = np.array(list(table["biomes"].values()), dtype=float)
        self.basics = np.array([self._ids[name] for name in caverns.BASICS], dtype=np.uint16)
        self.hosts = np.full(len(veins.HOSTS), self._ids["netherrack"], dtype=np.uint16)
        self.carvers = np.array([carver_row(_lowered(row)) for row in table["carvers"]], dtype=float)
        self.veins = np.array([vein_row(_lowered(row), self._ids, self.names) for row in table["veins"]], dtype=float)
        self.vein_sizes = tuple(int(size) for size in self.veins[:, veins.SIZE])
        self.covers = np.array([self._cover(row) for row in table["covers"]], dtype=float)
        self.specks = np.array([self._speck(row) for row in table["specks"]], dtype=float)
        rows = table["features"]
        self.features = np.array([self._feature(row) for row in rows])
        self.feature_grounds = np.array([palette.mask(row.get("on", table["rock"])) for row in rows])
        odds = [[_odds(row, biome, side) for row in rows] for biome in self.names for side in SIDES]
        self.feature_odds = np.array(odds, dtype=float)

    def _placed(self, row: Row) -> list[int]:
        """Return the columns that covers and specks share."""
        biomes = sum(1 << self.names.index(name) for name in row.get("biomes", self.names))
        return [self._ids[row["block"]], biomes, *row.get("y", (0, caverns.TOP))]

    def _cover(self, row: Row) -> list[float]:
        patches = row.get("scale", 1), row.get("share", 1)
        return [*self._placed(row), SIDES[row.get("side", "floor")], row["depth"], *patches]

    def _speck(self, row: Row) -> list[float]:
        return [*self._placed(row), row["count"], row.get("size", 1), row.get("peaked", 0)]

    def _feature(self, row: Row) -> list[int]:
        blocks = [self._ids[name] for name in (row["blocks"] * 3)[:3]]
        kind = features.SHAPES.index(row.get("shape", "patch")), SIDES[row.get("side", "floor")]
        radius = min(caverns.RIM, row.get("radius", 0))
        fill, in_sea = round(100 * row.get("fill", 0)), int(row.get("in_sea", False))
        return [*kind, *blocks, *row.get("length", (1, 1)), radius, fill, in_sea, int(row.get("in_tunnels", True))]


@functools.lru_cache(maxsize=2)
def nether_tables_for(palette: Palette) -> NetherTables:
    return NetherTables(palette)


def _lowered(row: Row) -> Row:
    """Return a row for the Overworld's kernels, which take an array to start at MIN_Y."""
    return {**row, "y": [y + MIN_Y for y in row["y"]]}


def _odds(row: Row, biome: str, side: str) -> float:
    counts = row["count"]
    return float(counts.get(biome, counts.get("any", 0))) / 256 if row.get("side", "floor") == side else 0

"""Puts the stages of generation together, from the table in ``knowledge_base/worldgen.toml``."""

import hashlib
import math
import tomllib
from collections.abc import Iterator
from typing import Any

import numpy as np

from gitm import paths
from gitm.game.palette import SEA_LEVEL, Cells, Palette, Position
from gitm.world.embedded.generator import land, plants, rock, veins
from gitm.world.volume import Chunk


class GeneratedTerrain:
    name = "generated"

    def __init__(self, palette: Palette, seed: int) -> None:
        table = tomllib.loads(paths.shipped("knowledge_base", "worldgen.toml").read_text("utf-8"))
        ids = palette.ids
        self._seed = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:7])
        self._zones: list[str] = table["zones"]
        biomes = [table["biomes"][name] for name in self._zones]
        self._ids = np.array([ids[name] for name in rock.BASICS])
        self._soils = np.array([[ids[name] for name in biome.get("soil", ("grass_block", "dirt"))] for biome in biomes])
        self._caves = np.array(table["caves"], dtype=float)
        self._veins = np.array([_vein(row, ids) for row in table["veins"]], dtype=float)
        self._hosts = np.full(len(ids), -1, dtype=np.int8)
        self._hosts[[ids[name] for name in ("stone", "granite", "diorite", "andesite")]] = veins.IN_STONE
        self._hosts[[ids["deepslate"], ids["tuff"]]] = veins.IN_DEEPSLATE
        self._trees = np.array([_tree(wood, row, ids) for wood, row in table["trees"].items()])
        self._tree_odds = np.array([[b.get("trees", {}).get(wood, 0) / 16 for wood in table["trees"]] for b in biomes])
        cover = sorted({name for biome in biomes for name in biome.get("cover", {})})
        self._cover = np.array([ids[name] for name in cover])
        self._cover_odds = np.array([[b.get("cover", {}).get(name, 0) / 256 for name in cover] for b in biomes])

    def chunk(self, chunk: Chunk) -> Cells:
        seed, x, z = self._seed, chunk[0] * 16, chunk[1] * 16
        rimmed, tops, zones = rock.shape_rock(seed, x, z, self._ids, self._soils, self._caves)
        veins.lay_veins(rimmed, seed, *chunk, self._ids, self._hosts, self._veins)
        cells = rimmed[1:17, 1:17].copy()
        plants.plant_trees(cells, seed, x, z, self._ids, self._trees, self._tree_odds)
        plants.cover_ground(cells, seed, x, z, self._ids, tops, zones, self._cover, self._cover_odds)
        return cells

    def biome(self, position: Position) -> str:
        return self._zones[land.column(self._seed, position[0], position[2])[1]]

    def spawn_columns(self) -> Iterator[tuple[int, int]]:
        """Land in a spiral from the origin, whatever grows on it."""
        for turn in range(100_000):
            x, z = round(9 * math.sqrt(turn) * math.cos(2.4 * turn)), round(9 * math.sqrt(turn) * math.sin(2.4 * turn))
            if land.column(self._seed, x, z)[0] > SEA_LEVEL and not land.is_cave_mouth(self._seed, x, z):
                yield x, z


def _vein(row: dict[str, Any], ids: dict[str, int]) -> list[float]:
    blocks = ids[row["block"]], ids.get(f"deepslate_{row['block']}", ids[row["block"]])
    return [*blocks, row["count"], row["size"], *row["y"], *(row.get(key, 0) for key in ("peaked", "shy", "patchy"))]


def _tree(wood: str, row: dict[str, Any], ids: dict[str, int]) -> list[int]:
    crown = (row["crown"] + [-1] * 8)[:8]
    return [ids[f"{wood}_log"], ids[f"{wood}_leaves"], *row["height"], row.get("width", 1), *crown]

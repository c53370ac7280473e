"""Terrain from a Java Edition save, 1.18 or later, which is only ever read."""

import random
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gitm.game.facts import GameFacts
from gitm.game.palette import HEIGHT, MIN_Y, SEA_LEVEL, Cells, Palette, Position
from gitm.records.errors import InputError
from gitm.world.embedded.anvil import Region, unpack
from gitm.world.volume import Chunk

FIRST_DATA_VERSION = 2844  # the snapshot of 1.18 that brought today's chunk layout
SPAWN_TRIES = 2000  # chunks


class SavedTerrain:
    def __init__(self, save: Path, facts: GameFacts, palette: Palette, seed: int) -> None:
        folder = _region_folder(save)
        self.name = f"saved terrain {(folder.parent if folder.name == 'region' else folder).name}"
        self._folder, self._seed = folder, seed
        self._ids = palette.ids | {old: palette.ids[new] for old, new in (facts.renamed | facts.stand_ins).items()
                                   if new in palette.ids}  # fmt: skip
        self._wall = palette.ids["barrier"]
        self.regions = {
            (int(match[1]), int(match[2])): Region(path)
            for path in sorted(folder.iterdir())
            if (match := re.fullmatch(r"r\.(-?\d+)\.(-?\d+)\.mca", path.name, re.IGNORECASE))
        }
        self._met_old = False
        self._kind, self._biomes = facts.biome_kind, lru_cache(maxsize=1024)(self._read_biomes)

    def chunk(self, chunk: Chunk) -> Cells:
        sections = self._sections(chunk)
        cells = np.full((16, 16, HEIGHT), self._ids["air"] if sections else self._wall, dtype=np.uint16)
        for bottom, section in sections.items():
            with self._region(chunk).reading(chunk):
                states = section["block_states"]
                names = [str(state["Name"]).removeprefix("minecraft:") for state in states["palette"]]
                ids = np.array([self._ids.get(name, self._wall) for name in names], dtype=np.uint16)
                blocks = ids[unpack(states, 4096, least_bits=4)].reshape(16, 16, 16)
                cells[:, :, bottom - MIN_Y : bottom - MIN_Y + 16] = blocks.transpose(2, 1, 0)
        return cells

    def biome(self, position: Position) -> str:
        x, y, z = position
        names = self._biomes((x >> 4, z >> 4)).get(y & ~15)
        return names[(y >> 2 & 3) * 16 + (z >> 2 & 3) * 4 + (x >> 2 & 3)] if names else "unknown"

    def _read_biomes(self, chunk: Chunk) -> dict[int, list[str]]:
        found = {}
        for bottom, section in self._sections(chunk).items():
            if biomes := section.get("biomes"):
                with self._region(chunk).reading(chunk):
                    names = [str(name).removeprefix("minecraft:") for name in biomes["palette"]]
                    found[bottom] = [names[index] for index in unpack(biomes, 64, least_bits=1).tolist()]
        return found

    def spawn_columns(self, biome: str | None = None) -> Iterator[tuple[int, int]]:
        luck = random.Random(f"spawn {self._seed}")
        chunks = [(rx * 32 + x, rz * 32 + z) for (rx, rz), region in self.regions.items() for x, z in region.chunks()]
        finished = False
        for chunk in luck.sample(chunks, min(len(chunks), SPAWN_TRIES)):
            if self._sections(chunk):
                finished = True
                for _ in range(16):
                    x, z = chunk[0] * 16 + luck.randrange(16), chunk[1] * 16 + luck.randrange(16)
                    if biome is None or self._kind(self.biome((x, SEA_LEVEL + 8, z))) == biome:
                        yield x, z
        if not finished and self._met_old:
            raise InputError(
                f"{self._folder} is in the format of a version before 1.18. Open a copy in Minecraft 1.18 or later "
                "and choose Edit, Optimize World."
            )
        if not finished:
            raise InputError(f"{self._folder} holds no finished chunk. Play in that world for a moment, then save it.")

    def _region(self, chunk: Chunk) -> Region:
        return self.regions[chunk[0] >> 5, chunk[1] >> 5]

    def _sections(self, chunk: Chunk) -> dict[int, Any]:
        """A finished chunk's sections by their lowest y. Any other chunk has none."""
        region = self.regions.get((chunk[0] >> 5, chunk[1] >> 5))
        if region is None or (data := region.read(chunk)) is None:
            return {}
        with region.reading(chunk):
            if data.get("DataVersion", 0) < FIRST_DATA_VERSION:
                self._met_old = True
                return {}
            if str(data["Status"]).removeprefix("minecraft:") != "full":
                return {}
            sections = {int(section["Y"]) * 16: section for section in data["sections"] if "block_states" in section}
            return {bottom: section for bottom, section in sections.items() if MIN_Y <= bottom < MIN_Y + HEIGHT}


def _region_folder(save: Path) -> Path:
    save = save.expanduser().resolve()
    if not save.is_dir():
        raise InputError(f"{save} is not a folder. Give a save's folder, or the region folder inside it.")
    for folder in (save / "region", save / "dimensions" / "minecraft" / "overworld" / "region", save):
        if any(folder.glob("*.[mM][cC][aA]")):
            return folder
        if any(folder.glob("*.mcr")):
            raise InputError(f"{folder} is in the McRegion format, from before 1.2. Only 1.18 and later can be read.")
    if (save / "db").is_dir():
        raise InputError(f"{save} is a Bedrock Edition world. Only Java Edition saves can be read.")
    raise InputError(f"{save} holds no region files (r.X.Z.mca). Give a save's folder, or the region folder inside it.")

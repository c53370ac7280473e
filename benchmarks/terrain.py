"""Measures generated terrain beside the game's: its ore, caves, plants and biomes.

python -m benchmarks.terrain                     generated terrain, and the real figures
python -m benchmarks.terrain SAVE...             the caves and plants of these saves together
python -m benchmarks.terrain --nether [SAVE...]  likewise, the Nether's blocks and how walkable it is
"""

import itertools
import random
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import nether_census
from benchmarks.census import (
    count_caves,
    count_plants,
    generated_chunks,
    generated_tiles,
    mask,
    saved_tiles,
    tiles_among,
)
from gitm.game.palette import MIN_Y, Palette
from gitm.knowledge.facts import load_facts
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain
from gitm.world.embedded.terrain.saves import SavedTerrain

KINDS = ("coal", "copper", "iron", "gold", "redstone", "lapis", "diamond", "air", "water", "lava", "gravel")
TUNNELS = (("iron", 16), ("iron", 48), ("diamond", -58), ("diamond", -20))
# Percent of the area and mean chord in blocks, in 300 seeds of Java 1.21 as the cubiomes library computes them. Each
# biome stands for its family: the mountains include meadows, groves and cherry groves, and the beach stony shores.
REAL_BIOMES = {
    "ocean": (29.94, 450),
    "forest": (12.81, 106),
    "plains": (11.34, 121),
    "river": (7.05, 35),
    "taiga": (4.76, 123),
    "savanna": (4.55, 155),
    "birch_forest": (4.28, 101),
    "jungle": (4.11, 129),
    "beach": (4.03, 40),
    "windswept_hills": (3.69, 107),
    "snowy_plains": (3.06, 164),
    "desert": (2.43, 152),
    "snowy_taiga": (2.37, 118),
    "dark_forest": (2.06, 137),
    "badlands": (1.80, 191),
    "swamp": (1.59, 154),
    "mushroom_fields": (0.12, 135),
}
# The census of three saves of 1.20.4, 1.21.4 and 26.1.2: caves in 4,176 chunks, for each band from y = -64 up.
REAL_CAVES = {
    "air": (68, 304, 391, 469, 457, 372, 273, 118),
    "water": (0.39, 6.5, 16, 10.9, 68, 36, 88, 77),
    "lava": (25, 3.2, 5.7, 0.39, 0.56, 0.48, 0.3, 0.3),
    "wall": (64, 216, 263, 297, 283, 260, 193, 95),
    "open water": (0.31, 1.1, 2.8, 2.4, 3.1, 3.6, 1.1, 3.6),
    "open lava": (5.9, 0.66, 1.1, 0.31, 0.41, 0.38, 0.23, 0.2),
    "tunnel": (10, 31, 36, 40, 38, 36, 27, 14.7),
    "shaft": (8.8, 22, 27, 31, 30, 26, 18.5, 10.3),
    "floor": (15.8, 42, 48, 56, 48, 41, 28, 12.6),
    "walk": (64, 65, 67, 70, 65, 59, 56, 39),
    "way in": (0, 0, 0, 0, 0, 0.39, 1.6, 11.3),
    "sight": (7.2, 5.5, 6.7, 6.8, 7, 5.5, 5.6, 4),
    "coal": (0, 0, 0, 0.43, 13.5, 35, 42, 25),
    "iron": (3.2, 14.2, 21, 63, 90, 86, 38, 5.2),
    "gold": (2.6, 7.3, 15.8, 14.3, 9.2, 2.2, 2.3, 1.4),
    "redstone": (18.7, 30, 18.8, 19.1, 16.8, 0, 0, 0),
    "diamond": (3.1, 7.3, 8.5, 6.8, 0.43, 0, 0, 0),
    "chunks with a cave mouth": 12.1,
    "chunks with bare stone": 24,
    "bare stone": 11.2,
    "bare coal": 0.06,
    "bare iron": 0.02,
}
PLANT_FIGURES = ("trunks", "logs", "flowers", "tall flowers", "grass")
REAL_PLANTS = {
    "taiga": (5.6, 53, 0.02, 0, 13.1),
    "forest": (5.4, 31, 0.28, 0.28, 6),
    "plains": (0.08, 0.39, 1.5, 0.02, 46),
    "jungle": (5, 43, 0.02, 0, 70),
    "savanna": (0.77, 5.8, 0.04, 0, 90),
    "windswept_hills": (0.61, 3.9, 10.4, 0, 16.3),
    "snowy_plains": (0.09, 0.63, 0.02, 0, 4.8),
    "badlands": (0.32, 1.5, 0, 0, 0.29),
    "snowy_taiga": (5.5, 38, 0.09, 0, 4.7),
    "birch_forest": (5.1, 32, 0.28, 0.26, 9.5),
    "swamp": (1.1, 8.1, 0.08, 0, 21),
    "dark_forest": (11.6, 117, 0.01, 0.07, 5.6),
}
# The Nether of the 49 saves that docs/results.md names: each biome's area in chunks, as counted for blocks and in
# tiles, and bands from y = 0.
REAL_NETHER_AREAS = (23553, 14177, 8093, 11130, 3342), (15059, 8881, 4879, 7467, 1874)
REAL_NETHER = {
    "air": (0.0193, 0.183, 2160, 2170, 2190, 2200, 1730, 179),
    "lava": (209, 1340, 3.87, 3.88, 3.5, 3.44, 2.5, 0.868),
    "netherrack": (2510, 2030, 1500, 1560, 1540, 1540, 1950, 2810),
    "nether_quartz_ore": (13.2, 18.6, 13.7, 14.3, 14, 14.2, 18, 8.66),
    "nether_gold_ore": (4.58, 6.43, 4.73, 4.92, 4.86, 4.92, 6.25, 2.96),
    "ancient_debris": (0.563, 0.653, 0.0486, 0.047, 0.047, 0.0477, 0.0589, 0.0555),
    "glowstone": (0.000232, 0.00282, 0.519, 0.474, 0.482, 0.483, 1.27, 0.24),
    "basalt": (359, 319, 192, 187, 182, 178, 217, 253),
    "blackstone": (120, 125, 33.3, 34, 34, 34.6, 34.7, 49.1),
    "magma_block": (0.00708, 107, 58.2, 0.618, 0.557, 0.574, 0.349, 0.0447),
    "gravel": (57.2, 58.1, 20.3, 0, 0, 0, 0, 0),
    "soul_sand": (32.9, 56.6, 34.4, 34.8, 35.5, 35.5, 50.7, 9.87),
    "soul_soil": (24.2, 41.8, 32.8, 35.4, 36, 34.7, 50.7, 9.42),
    "crimson_nylium": (0.000846, 0.582, 12, 13.4, 12.7, 11.7, 7.26, 0),
    "nether_wart_block": (0.000182, 0.00367, 10.1, 18.7, 19.6, 19.1, 12.8, 0.201),
    "crimson_stem": (0, 0, 2.43, 3.64, 3.73, 3.56, 2.32, 0.0204),
    "warped_nylium": (0, 0.146, 3.3, 2.94, 3.49, 2.98, 1.71, 0),
    "warped_wart_block": (0, 0, 2.69, 4.59, 4.85, 4.93, 3.39, 0.0544),
    "fire": (0, 0, 0.171, 0.204, 0.196, 0.197, 0.114, 0.00144),
}
REAL_NETHER_WALKS = {"floor": 313, "long walk": 42, "straight": 8.6, "cliff": 14.7, "harm": 2.95, "headroom": 44.1}
NETHER_SEEDS = range(1000, 2500)  # the generator was fitted on lower ones


def blocks_per_chunk(palette, worlds=40, chunks=100):
    """For each kind of block, its mean count in each band of 16 heights, from the bottom up."""
    luck = random.Random(0)
    totals = np.zeros((12, len(palette.blocks)))
    for seed in range(worlds):
        terrain = GeneratedTerrain(palette, seed)
        for _ in range(chunks):
            cells = terrain.chunk((luck.randrange(-500, 500), luck.randrange(-500, 500)))
            for band, row in enumerate(totals):
                row += np.bincount(cells[:, :, band * 16 : band * 16 + 16].ravel(), minlength=len(row))
    return {kind: totals[:, mask(palette, kind)].sum(axis=1) / (worlds * chunks) for kind in KINDS}


def tunnel_lengths(palette, worlds=30, length=200):
    """For each of TUNNELS, the median and 90th percentile of blocks until ore is in or beside a 1 by 2 tunnel."""
    runs = {tunnel: [] for tunnel in TUNNELS}
    for seed in range(worlds):
        terrain = GeneratedTerrain(palette, seed)
        strip = np.concatenate([terrain.chunk((x, 0))[:, :, :128] for x in range(length)])
        for kind, y in TUNNELS:
            ore = mask(palette, kind)[strip[:, :, y - MIN_Y - 1 : y - MIN_Y + 3]]
            for z in range(1, 15, 3):
                shown = np.flatnonzero(ore[:, z].any(axis=1) | ore[:, z - 1 : z + 2, 1:3].any(axis=(1, 2)))
                ends = np.append(shown, len(strip))
                starts = np.arange(0, len(strip) // 2, 16)
                runs[kind, y].extend(ends[np.searchsorted(ends, starts)] - starts)
    return {tunnel: tuple(np.percentile(lengths, [50, 90])) for tunnel, lengths in runs.items()}


def biome_sizes(palette, worlds=300, length=16_000, step=8):
    """For each biome, its percent of the area, and the mean length in blocks of a straight walk's stay in it."""
    samples, stays = Counter(), Counter()
    for seed in range(worlds):
        terrain = GeneratedTerrain(palette, seed)
        walk = [terrain.biome((x, 64, 0)) for x in range(0, length, step)]
        samples.update(walk)
        stays.update(biome for biome, _ in itertools.groupby(walk))
    return {biome: (100 * count / samples.total(), step * count / stays[biome]) for biome, count in samples.items()}


def print_census(caves, plants):
    """Print each figure, and after a slash the real one."""
    print("chunks", caves.pop("chunks"), sep=",")
    for name, figures in caves.items():
        pairs = zip(np.atleast_1d(figures), np.atleast_1d(REAL_CAVES[name]), strict=True)
        print(name, *(f"{figure:.3g}/{real:g}" for figure, real in pairs), sep=",")
    print("biome", "chunks", *PLANT_FIGURES, sep=",")
    for biome in filter(plants.get, REAL_PLANTS):
        pairs = zip(PLANT_FIGURES, REAL_PLANTS[biome], strict=True)
        print(biome, plants[biome]["chunks"], *(f"{plants[biome][name]:.3g}/{real:g}" for name, real in pairs), sep=",")


def measure_saves(facts, palette, folders):
    saves = [SavedTerrain(Path(folder), facts, palette, 0) for folder in folders]
    tiles = (tile for save in saves for tile in saved_tiles(save))
    chunks = ((save, chunk) for save in saves for chunk in save.chunks() if save.is_finished(chunk))
    print_census(count_caves(palette, tiles), count_plants(facts, palette, chunks))


def measure_generated(facts, palette):
    caves = count_caves(palette, generated_tiles(palette, 700))
    print_census(caves, count_plants(facts, palette, generated_chunks(palette, 3000)))
    counts = blocks_per_chunk(palette)
    print("y_from", *KINDS, sep=",")
    for band in range(12):
        print(MIN_Y + 16 * band, *(f"{counts[kind][band]:.2f}" for kind in KINDS), sep=",")
    for (kind, y), (median, ninetieth) in tunnel_lengths(palette).items():
        print(f"{kind} at y = {y}: median {median:.0f}, 90th percentile {ninetieth:.0f}")
    sizes = biome_sizes(palette)
    print("biome,percent,real_percent,chord,real_chord")
    for biome, (real_share, real_chord) in REAL_BIOMES.items():
        share, chord = sizes[biome]
        print(f"{biome},{share:.2f},{real_share:.2f},{chord:.0f},{real_chord}")


def nether_table(palette, blocks):
    """Return a figure for each of REAL_NETHER, with the biomes in the real sample's shares."""
    return np.array([nether_census.in_bands(palette, blocks, REAL_NETHER_AREAS[0], kind) for kind in REAL_NETHER])


def print_nether(palette, chunks, tiles):
    """Print each figure, and after a slash the real one. Return the table of blocks."""
    (area, blocks), (tiled, walks) = (
        nether_census.count_blocks(palette, chunks),
        nether_census.count_walks(palette, tiles),
    )
    print("biome,chunks,in tiles", *map("{},{:.0f},{:.0f}".format, nether_census.BIOMES, area, tiled), sep="\n")
    table = nether_table(palette, blocks)
    for (kind, reals), figures in zip(REAL_NETHER.items(), table, strict=True):
        pairs = zip(figures, reals, strict=True)
        print(kind, *(f"{float(f'{figure:.3g}'):g}/{real:g}" for figure, real in pairs), sep=",")
    for name, figure in nether_census.walk_figures(walks, REAL_NETHER_AREAS[1]).items():
        print(f"{name},{figure:.3g}/{REAL_NETHER_WALKS[name]:g}")
    return table


def print_nether_misses(ours):
    """Print the cells that are not within 20%. A cell counts unless both sides have nothing in it."""
    real = np.array(list(REAL_NETHER.values()))
    counted, missed = (real > 0) | (ours > 0), abs(ours - real) > 0.2 * real
    print("block,y_from,real,generated")
    for row, band in np.argwhere(missed):
        print(list(REAL_NETHER)[row], 16 * band, f"{real[row, band]:.3g}", f"{ours[row, band]:.3g}", sep=",")
    print(f"within 20%: {(counted & ~missed).sum()} of {counted.sum()}")


def measure_nether(facts, palette, folders):
    if saves := [SavedTerrain(Path(folder), facts, palette, 0, "nether") for folder in folders]:
        kept = {save: list(nether_census.untouched_chunks(save)) for save in saves}
        chunks = ((save, chunk) for save in saves for chunk in kept[save])
        print_nether(palette, chunks, ((save, corner) for save in saves for corner in tiles_among(kept[save])))
        return
    chunks = partial(nether_census.generated_chunks, palette, NETHER_SEEDS)
    print_nether_misses(print_nether(palette, chunks(each=40), chunks(each=1)))
    print("biome,percent,chord")
    for biome, (share, chord) in nether_census.biome_shares(palette, NETHER_SEEDS[:300]).items():
        print(f"{biome},{share:.1f},{chord:.0f}")


if __name__ == "__main__":
    facts = load_facts()
    if sys.argv[1:2] == ["--nether"]:
        measure_nether(facts, Palette(facts), sys.argv[2:])
    elif sys.argv[1:]:
        measure_saves(facts, Palette(facts), sys.argv[1:])
    else:
        measure_generated(facts, Palette(facts))

"""Counts the Nether's blocks and how walkable it is, in the same way for generated and for saved terrain.

Every figure is first taken for each biome, and the biomes are then weighted by their shares of the real sample.
Chunks that hold part of a fortress or a bastion are left out.
"""

import itertools
import random

import numpy as np

from benchmarks.census import SIDE, part_sizes, tile
from gitm.game.palette import HURTS, LAVA, MIN_Y, SOLID
from gitm.world.embedded.terrain.anvil import decompress
from gitm.world.embedded.terrain.nether.generated import GeneratedNether

BIOMES = ("nether_wastes", "crimson_forest", "basalt_deltas", "soul_sand_valley", "warped_forest")
BANDS, TOP = 8, 128
BUILT = ("nether_bricks", "polished_blackstone_bricks")
# What is counted under one name.
KINDS = {"air": ("air", "cave_air"), "fire": ("fire", "soul_fire"), "mushroom": ("brown_mushroom", "red_mushroom")}
KINDS |= {name: (name, f"{name}_plant") for name in ("weeping_vines", "twisting_vines")}
WALK_FIGURES = ("floor", "long walk", "straight", "cliff", "harm", "headroom")
LONG_WALK, STRAIGHT, SAFE_DROP, HEADROOM = 1000, 32, 3, 16
MOST_TICKS_NEAR = 1200  # that players may have spent near a chunk that counts


def generated_chunks(palette, seeds, each=4):
    """Yield a terrain and a chunk, for a few scattered chunks of each world."""
    for seed in seeds:
        terrain, luck = GeneratedNether(palette, seed), random.Random(seed)
        yield from ((terrain, (luck.randrange(-500, 500), luck.randrange(-500, 500))) for _ in range(each))


def untouched_chunks(save):
    """Yield a save's finished chunks that players have hardly been near. The others are not decoded."""
    for chunk in save.chunks():
        plain = decompress(*save.regions[chunk[0] >> 5, chunk[1] >> 5].read(chunk))
        ticks = int.from_bytes(plain.partition(b"InhabitedTime")[2][:8], "big")
        if b"full" in plain and ticks <= MOST_TICKS_NEAR and save.is_finished(chunk):
            yield chunk


def _biomes(terrain, chunk, side=1):
    """Return the number of each column's biome."""
    steps = range(0, 16 * side, 4)
    names = [[terrain.biome((16 * chunk[0] + x, 64, 16 * chunk[1] + z)) for z in steps] for x in steps]
    return np.array([[BIOMES.index(name) for name in row] for row in names]).repeat(4, 0).repeat(4, 1)


def count_blocks(palette, chunks):
    """Return each biome's area in chunks, and for each biome, band and block, the count in a chunk of that biome."""
    area, counts = np.zeros(len(BIOMES)), np.zeros((len(BIOMES), BANDS, len(palette.blocks)))
    built, band = palette.mask(BUILT), np.arange(TOP) // 16 * len(palette.blocks)
    for terrain, chunk in chunks:
        cells = terrain.chunk(chunk)[:, :, -MIN_Y : TOP - MIN_Y]
        if built[cells].any():
            continue
        biomes = _biomes(terrain, chunk)
        for biome in np.unique(biomes):
            columns = cells[biomes == biome]
            area[biome] += len(columns) / 256
            counts[biome] += np.bincount((columns + band).ravel(), minlength=counts[0].size).reshape(BANDS, -1)
    return area, counts / np.maximum(area, 1e-9)[:, None, None]


def in_bands(palette, counts, shares, kind):
    """Return the blocks of one kind in each band of a chunk, with the biomes in these shares."""
    return np.average(counts[:, :, palette.mask(KINDS.get(kind, (kind,)))].sum(axis=2), axis=0, weights=shares)


def _beside(cells):
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)))
    return padded[2:, 1:-1] | padded[:-2, 1:-1] | padded[1:-1, 2:] | padded[1:-1, :-2]


def _walk_sums(flags):
    """Return, for each column of a tile, each of WALK_FIGURES summed over its places to stand."""
    is_open, harms = flags & (SOLID | LAVA | HURTS) == 0, flags & (LAVA | HURTS) != 0
    fits = is_open & np.roll(is_open, -1, 2)
    floor = fits & np.roll(flags & (SOLID | HURTS) == SOLID, 1, 2)
    drops = np.logical_and.reduce([np.roll(is_open, down, 2) for down in range(-1, SAFE_DROP + 2)])
    near = harms | np.roll(harms, 1, 2)
    cliff, harm = _beside(drops), _beside(near)
    ahead = np.zeros(floor.shape, dtype=np.int8)  # how far a straight walk along x goes
    for x in reversed(range(len(floor) - 1)):
        onward = np.where(floor[x + 1], ahead[x + 1] + 1, 0)
        steps = [np.roll(onward, down, 1) * fits[x + 1] for down in range(SAFE_DROP + 1)]
        ahead[x] = np.minimum(STRAIGHT, np.max([*steps, np.roll(onward, -1, 1)], axis=0))
    ahead[-STRAIGHT:] = 0
    tall = np.logical_and.reduce([np.roll(is_open, -up, 2) for up in range(HEADROOM)])
    long_walk = part_sizes(floor, floor, 1) >= LONG_WALK
    straight = ahead * (len(floor) / (len(floor) - STRAIGHT))
    return np.array([(floor * one).sum(axis=2) for one in (1, long_walk, straight, cliff, harm, tall)])


def count_walks(palette, tiles):
    """Return each biome's area in chunks, and for each biome the sums of WALK_FIGURES in a chunk."""
    area, sums, built = np.zeros(len(BIOMES)), np.zeros((len(BIOMES), len(WALK_FIGURES))), palette.mask(BUILT)
    for terrain, corner in tiles:
        cells = tile(terrain, *corner)[:, :, -MIN_Y : TOP - MIN_Y]
        if built[cells].any():
            continue
        figures, biomes = _walk_sums(palette.flags[cells]), _biomes(terrain, corner, SIDE)
        for biome in np.unique(biomes):
            area[biome] += (biomes == biome).sum() / 256
            sums[biome] += figures[:, biomes == biome].sum(axis=1)
    return area, sums / np.maximum(area, 1e-9)[:, None]


def walk_figures(sums, shares):
    """Return the places to stand in a chunk, then the other figures for one place: per cent, or blocks if straight."""
    floor, *others = np.average(sums, axis=0, weights=shares)
    scales = (1 if name == "straight" else 100 for name in WALK_FIGURES[1:])
    return dict(zip(WALK_FIGURES, [floor, *(one / floor * next(scales) for one in others)], strict=True))


def biome_shares(palette, seeds, length=8000, step=16):
    """For each biome, its per cent of the area, and the mean length of a straight walk's stay in it."""
    samples, stays = dict.fromkeys(BIOMES, 0), dict.fromkeys(BIOMES, 0)
    for seed in seeds:
        terrain = GeneratedNether(palette, seed)
        for biome, stay in itertools.groupby(terrain.biome((x, 64, 0)) for x in range(0, length, step)):
            samples[biome] += len(list(stay))
            stays[biome] += 1
    total = sum(samples.values())
    return {biome: (100 * count / total, step * count / max(1, stays[biome])) for biome, count in samples.items()}

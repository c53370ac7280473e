"""Counts caves, ore open to the air, and plants, in the same way for generated and for saved terrain.

A tile is four by four chunks. Only tiles that are mostly land are counted, since the sea floods the caves beneath it.
Nor are those counted that hold the game's largest buildings. Mineshafts count as caves.
A cave is any space with ground somewhere above it.
"""

import random
from collections import Counter, defaultdict

import numpy as np

from gitm.game.palette import LAVA, MIN_Y, SEA_LEVEL, SOLID, TREE, WATER
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain
from gitm.world.kernel import kernel

SIDE, TILE_HEIGHT = 4, 256
BANDS = 8  # of 16 heights, from the bottom of the world to y = 63
LAND = 0.75  # the least share of a tile's columns
ORES = ("coal", "iron", "gold", "redstone", "diamond")
NOT_GROUND = ("ice", "bamboo", "cactus", "mushroom_stem", "brown_mushroom_block", "red_mushroom_block")
BUILT = ("deepslate_tiles", "tuff_bricks")  # the signs of an ancient city and of trial chambers
TREE_LINE = 160  # a height at which no cave biome lies
PLANTS = {
    "flowers": (
        *("dandelion", "poppy", "azure_bluet", "oxeye_daisy", "cornflower", "allium", "blue_orchid"),
        *("lily_of_the_valley", "red_tulip", "orange_tulip", "white_tulip", "pink_tulip"),
    ),
    "tall flowers": ("lilac", "rose_bush", "peony", "sunflower"),
    "grass": ("short_grass", "fern"),
}
SIGHT = 32
LONG_WALK, LARGE_CAVE = 200, 200  # places to stand, and cells


def mask(palette, kind):
    return palette.mask(name for name in (kind, f"{kind}_ore", f"deepslate_{kind}_ore") if name in palette.ids)


def tile(terrain, x, z):
    """Return the blocks of the tile that starts at this chunk."""
    rows = [[terrain.chunk((x + a, z + b))[:, :, :TILE_HEIGHT] for b in range(SIDE)] for a in range(SIDE)]
    return np.concatenate([np.concatenate(row, axis=1) for row in rows])


def generated_tiles(palette, count):
    """Yield tiles, each of another world. Those that start at sea are not made, as they would not be counted."""
    for seed in range(count):
        terrain, luck = GeneratedTerrain(palette, seed), random.Random(seed)
        places = iter(lambda luck=luck: (luck.randrange(-500, 500), luck.randrange(-500, 500)), None)
        yield tile(
            terrain, *next((x, z) for x, z in places if terrain.biome((16 * x + 32, 64, 16 * z + 32)) != "ocean")
        )


def saved_tiles(terrain):
    return (tile(terrain, *corner) for corner in tiles_among(filter(terrain.is_finished, terrain.chunks())))


def tiles_among(chunks):
    """Yield the first chunk of each tile that these chunks fill. The tiles do not overlap."""
    free = set(chunks)
    for x, z in sorted(free):
        if (square := {(x + a, z + b) for a in range(SIDE) for b in range(SIDE)}) <= free:
            free -= square
            yield x, z


def generated_chunks(palette, worlds):
    """Yield a terrain and a chunk, for the four corners of one tile in each world."""
    luck = random.Random(0)
    for seed in range(worlds):
        terrain, x, z = (
            GeneratedTerrain(palette, seed),
            SIDE * luck.randrange(-125, 125),
            SIDE * luck.randrange(-125, 125),
        )
        yield from ((terrain, (x + a, z + b)) for a in (0, SIDE - 1) for b in (0, SIDE - 1))


@kernel
def part_sizes(cells, marks, climb):
    """Return for each set cell how many marks its connected part holds. A step aside may go `climb` up or down."""
    sizes, queue = np.full(cells.shape, -1, dtype=np.int32), np.empty((cells.size, 3), dtype=np.int64)
    wide, _, high = cells.shape
    for start in np.ndindex(cells.shape):
        if not cells[start] or sizes[start] >= 0:
            continue
        queue[0, 0], queue[0, 1], queue[0, 2] = start
        sizes[start], done, found, marked = 0, 0, 1, 0
        while done < found:
            x, z, y = queue[done, 0], queue[done, 1], queue[done, 2]
            done, marked = done + 1, marked + marks[x, z, y]
            for i, k, reach in ((x - 1, z, climb), (x + 1, z, climb), (x, z - 1, climb), (x, z + 1, climb), (x, z, 1)):
                for j in range(max(0, y - reach), min(high, y + reach + 1)):
                    if 0 <= i < wide and 0 <= k < wide and cells[i, k, j] and sizes[i, k, j] < 0:
                        sizes[i, k, j], queue[found, 0], queue[found, 1], queue[found, 2] = 0, i, k, j
                        found += 1
        for n in range(found):
            sizes[queue[n, 0], queue[n, 1], queue[n, 2]] = marked
    return sizes


def _faces(cells):
    """Return for each cell how many of its six neighbours are set."""
    cells = cells.view(np.uint8)
    count = np.zeros_like(cells)
    for axis in range(3):
        these, those = count.swapaxes(0, axis), cells.swapaxes(0, axis)
        these[1:] += those[:-1]
        these[:-1] += those[1:]
    return count


def _bands(counts):
    return counts[:, :, : 16 * BANDS].sum(axis=(0, 1), dtype=np.int32).reshape(BANDS, 16).sum(axis=1)


def _underground(cells, ores, flags, roofed, sky, dry):
    """Yield each figure's name, its count in each band, and what it is to be divided by."""
    solid, chunks = flags & SOLID > 0, SIDE * SIDE
    water, faces = roofed & (flags & WATER > 0), _faces(dry)
    yield "air", _bands(dry), chunks
    yield "water", _bands(water), chunks
    yield "lava", _bands(flags & LAVA > 0), chunks
    yield "wall", _bands(faces * solid), chunks
    yield "open water", _bands(water & (faces > 0)), chunks
    yield "open lava", _bands((flags & LAVA > 0) & (faces > 0)), chunks
    # The percent of tunnels 32 long, and of shafts through the band, that run into a dry cave.
    tunnels = (dry[:, :, :-1] | dry[:, :, 1:]).reshape(2, 32, 64, -1).any(axis=1)
    yield "tunnel", 100 * _bands(tunnels), 2 * 64 * 16
    yield "shaft", 100 * dry[:, :, : 16 * BANDS].reshape(-1, BANDS, 16).any(axis=2).sum(axis=0), 64 * 64
    standing, empty = np.zeros_like(dry), dry | sky
    standing[:, :, 1:-1] = solid[:, :, :-2] & empty[:, :, 1:-1] & empty[:, :, 2:]
    floor = standing & dry
    yield "floor", _bands(floor), chunks
    # The percent of the floor from which one can walk to many places and back, without digging.
    yield "walk", 100 * _bands(part_sizes(floor, floor, 1) >= LONG_WALK), _bands(floor)
    # The percent of the floor that one can walk to from the surface and back, within the tile.
    yield "way in", 100 * _bands(floor & (part_sizes(standing, sky, 1) >= LONG_WALK)), _bands(floor)
    # How far the eye sees eastward from the floor.
    clear, seen = floor[:SIGHT, :, :-1].copy(), np.zeros_like(floor[:SIGHT, :, :-1], dtype=np.uint8)
    for step in range(1, SIGHT + 1):
        clear &= dry[step : SIGHT + step, :, 1:]
        seen += clear
    yield "sight", _bands(seen), _bands(floor[:SIGHT])
    # Blocks of ore that touch the air of a cave, in 100 chunks.
    shown = np.nonzero((faces > 0) & solid)
    for kind, is_ore in ores.items():
        yield kind, 100 * np.bincount(shown[2][is_ore[cells[shown]]] // 16, minlength=BANDS)[:BANDS], chunks


def _surface(cells, ores, stone, sky, dry):
    """Yield as `_underground` does, but for all heights together."""
    touched = _faces(sky) > 0

    def percent_of_chunks(found):
        return 100 * found.any(axis=2).reshape(SIDE, 16, SIDE, 16).any(axis=(1, 3)).sum(), SIDE * SIDE

    yield "chunks with a cave mouth", *percent_of_chunks(touched & (part_sizes(dry, dry, 0) >= LARGE_CAVE))
    bare = np.zeros_like(sky)
    bare[touched] = stone[cells[touched]]
    yield "chunks with bare stone", *percent_of_chunks(bare)
    yield "bare stone", bare.sum(), SIDE * SIDE
    for kind in ("coal", "iron"):
        yield f"bare {kind}", ores[kind][cells[touched]].sum(), SIDE * SIDE


def count_caves(palette, tiles):
    """Return the figures of these tiles by name, as counts for a chunk unless a comment above says otherwise."""
    is_ground = (palette.flags & (SOLID | TREE) == SOLID) & ~palette.mask(NOT_GROUND)
    is_built = palette.mask(BUILT)
    ores = {kind: mask(palette, kind) for kind in ORES}
    stone = palette.mask(("stone", "granite", "diorite", "andesite"))
    counts, divisors = defaultdict(int), defaultdict(int)
    for whole in tiles:
        tops = TILE_HEIGHT - 1 - is_ground.take(whole)[:, :, ::-1].argmax(axis=2)
        if (tops >= SEA_LEVEL - MIN_Y).mean() < LAND or is_built.take(whole).any():
            continue
        cells = np.ascontiguousarray(whole[:, :, : max(tops.max(), 16 * BANDS) + 2])
        flags, roofed = palette.flags.take(cells), np.arange(cells.shape[2]) < tops[:, :, None]
        empty = flags & (SOLID | WATER | LAVA) == 0
        for name, count, divisor in (
            *_underground(cells, ores, flags, roofed, empty & ~roofed, empty & roofed),
            *_surface(cells, ores, stone, empty & ~roofed, empty & roofed),
        ):
            counts[name] += count
            divisors[name] += divisor
    return {"chunks": divisors["air"]} | {name: counts[name] / np.maximum(1, divisors[name]) for name in counts}


def count_plants(facts, palette, places):
    """Return for each family of biomes its chunks, and the mean trunks, logs and plants of one.

    `places` are pairs of a terrain and a chunk. A chunk that lies in two families is left out.
    """
    is_log = palette.mask(name for name in palette.ids if name.endswith("_log"))
    is_soil = palette.mask(("grass_block", "dirt", "podzol", "coarse_dirt"))
    totals = defaultdict(Counter)
    for terrain, (x, z) in places:
        corners = [(16 * x + dx, TREE_LINE, 16 * z + dz) for dx in (0, 15) for dz in (0, 15)]
        if len(kinds := {facts.biome_kind(terrain.biome(corner)) for corner in corners}) > 1 or kinds & {"ocean", None}:
            continue
        cells, total = terrain.chunk((x, z))[:, :, SEA_LEVEL - MIN_Y : TILE_HEIGHT], totals[kinds.pop()]
        logs = is_log.take(cells)
        total.update(chunks=1, logs=logs.sum(), trunks=is_soil[cells[:, :, :-1][logs[:, :, 1:]]].sum())
        # The upper half of a tall plant, which only a save has, does not count.
        feet = np.bincount(cells[:, :, 1:][cells[:, :, 1:] != cells[:, :, :-1]], minlength=len(palette.blocks))
        total.update({kind: sum(feet[palette.ids[name]] for name in names) for kind, names in PLANTS.items()})
    return {
        biome: {name: count if name == "chunks" else count / total["chunks"] for name, count in total.items()}
        for biome, total in totals.items()
    }

"""Counts ore in generated terrain, and measures how far a straight tunnel runs before it shows some.

python -m benchmarks.terrain
"""

import random

import numpy as np

from gitm.game.palette import MIN_Y, Palette
from gitm.knowledge.facts import load_facts
from gitm.world.embedded.generator.generated import GeneratedTerrain

KINDS = ("coal", "copper", "iron", "gold", "redstone", "lapis", "diamond", "air", "water", "lava", "gravel")
TUNNELS = (("iron", 16), ("iron", 48), ("diamond", -58), ("diamond", -20))


def mask(palette, kind):
    return palette.mask(name for name in (kind, f"{kind}_ore", f"deepslate_{kind}_ore") if name in palette.ids)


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


if __name__ == "__main__":
    palette = Palette(load_facts())
    counts = blocks_per_chunk(palette)
    print("y_from", *KINDS, sep=",")
    for band in range(12):
        print(MIN_Y + 16 * band, *(f"{counts[kind][band]:.2f}" for kind in KINDS), sep=",")
    for (kind, y), (median, ninetieth) in tunnel_lengths(palette).items():
        print(f"{kind} at y = {y}: median {median:.0f}, 90th percentile {ninetieth:.0f}")

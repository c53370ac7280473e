"""The biomes of generated terrain, and what grows in them."""

import itertools
from collections import Counter

import numpy as np
import pytest

from benchmarks.terrain import REAL_BIOMES, biome_sizes
from gitm.game.palette import MIN_Y, SEA_LEVEL, SIDES
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain, grown_tree

NATIVES = {
    "plains": "short_grass tall_grass dandelion poppy cornflower sunflower oak_log pumpkin",
    "forest": "oak_log birch_log lilac rose_bush peony",
    "birch_forest": "birch_log",
    "dark_forest": "dark_oak_log brown_mushroom_block red_mushroom_block mushroom_stem brown_mushroom",
    "taiga": "spruce_log fern large_fern brown_mushroom sweet_berry_bush",
    "snowy_plains": "snow",
    "snowy_taiga": "snow spruce_log",
    "savanna": "acacia_log tall_grass",
    "jungle": "jungle_log vine melon",
    "desert": "sand sandstone cactus dead_bush",
    "badlands": "red_sand terracotta cactus dead_bush",
    "swamp": "oak_log vine lily_pad clay blue_orchid sugar_cane brown_mushroom red_mushroom",
    "windswept_hills": "emerald_ore",
    "river": "water clay sand sugar_cane",
    "beach": "sand sandstone",
    "ocean": "water gravel",
    "mushroom_fields": "mycelium mushroom_stem brown_mushroom_block red_mushroom_block",
}
CROPS = ("wheat", "carrots", "potatoes", "beetroots")


def chunks_in(palette, biome):
    """Chunks around spawns in the biome, world after world."""
    for seed in range(150):
        terrain = GeneratedTerrain(palette, seed)
        x, z = next(terrain.spawn_columns(biome))
        for dx, dz in itertools.product(range(-2, 3), repeat=2):
            chunk = (x >> 4) + dx, (z >> 4) + dz
            yield terrain, chunk, terrain.chunk(chunk)


def test_biomes_are_about_as_common_and_as_wide_as_real_ones(resources):
    sizes = biome_sizes(resources.palette, step=16)
    assert set(sizes) == set(REAL_BIOMES) == set(NATIVES)
    for biome, (share, chord) in REAL_BIOMES.items():
        assert sizes[biome][0] == pytest.approx(share, rel=0.25, abs=0.08), biome
        assert 0.6 * chord < sizes[biome][1] < 1.7 * chord, biome


def test_snow_does_not_border_on_hot_land(resources):
    for seed in range(20):
        terrain = GeneratedTerrain(resources.palette, seed)
        for pair in itertools.pairwise(terrain.biome((x, 64, 0)) for x in range(0, 16_000, 32)):
            assert not ({"snowy_plains", "snowy_taiga"} & set(pair) and {"desert", "savanna", "jungle"} & set(pair))


@pytest.mark.parametrize("biome", NATIVES)
def test_a_biome_has_its_plants_and_ground(resources, biome):
    missing = set(NATIVES[biome].split())
    for _, _, cells in chunks_in(resources.palette, biome):
        if not (missing := {name for name in missing if resources.palette.ids[name] not in cells}):
            break
    assert not missing


@pytest.mark.parametrize("biome", NATIVES)
def test_a_spawn_in_a_biome_is_dry_unless_the_biome_is_water(resources, biome):
    terrain = GeneratedTerrain(resources.palette, 3)
    columns = list(itertools.islice(terrain.spawn_columns(biome), 3))
    assert len(columns) == 3
    for x, z in columns:
        assert terrain.biome((x, 64, z)) == biome
        block = terrain.chunk((x >> 4, z >> 4))[x & 15, z & 15, SEA_LEVEL - MIN_Y]
        assert (block == resources.palette.ids["water"]) == (biome in ("ocean", "river"))


@pytest.mark.parametrize("biome", ["nether_wastes", "stony_peaks"])
def test_there_is_no_spawn_in_a_biome_that_is_not_generated(resources, biome):
    assert not list(GeneratedTerrain(resources.palette, 0).spawn_columns(biome))


def test_emeralds_lie_only_under_mountains(resources):
    emerald, found = resources.palette.mask(["emerald_ore", "deepslate_emerald_ore"]), Counter()
    for biome in ("windswept_hills", "plains"):
        for terrain, (cx, cz), cells in itertools.islice(chunks_in(resources.palette, biome), 200):
            found.update(terrain.biome((16 * cx + i, 0, 16 * cz + k)) for i, k, _ in np.argwhere(emerald[cells]))
    assert set(found) == {"windswept_hills"}


def test_sugar_cane_stands_beside_water(resources):
    ids, stalks = resources.palette.ids, 0
    for _, _, cells in itertools.islice(chunks_in(resources.palette, "swamp"), 200):
        for i, k, j in np.argwhere(cells[1:15, 1:15] == ids["sugar_cane"]) + np.array([1, 1, 0]):
            if cells[i, k, j - 1] != ids["sugar_cane"]:
                stalks += 1
                assert any(cells[i + dx, k + dz, j - 1] == ids["water"] for dx, _, dz in SIDES)
    assert stalks


def test_villages_are_rare_and_have_watered_fields_of_every_crop(resources):
    ids, found, plots = resources.palette.ids, Counter(), 0
    for seed in range(12):
        terrain = GeneratedTerrain(resources.palette, seed)
        for chunk in itertools.product(range(34), repeat=2):
            cells = terrain.chunk(chunk)
            if ids["farmland"] in cells:
                (level,) = set(np.nonzero(cells == ids["farmland"])[2])
                assert np.count_nonzero(cells[:, :, level] == ids["water"]) >= 7
                found.update(resources.palette.blocks[number].name for number in cells[:, :, level + 1].ravel())
                plots += 1
        if all(found[crop] + found[f"young_{crop}"] for crop in CROPS):
            break
    else:
        pytest.fail(f"only {found}")
    assert plots <= 6 * (seed + 1)
    assert 0 < sum(found[crop] for crop in CROPS) < sum(found[f"young_{crop}"] for crop in CROPS)


@pytest.mark.parametrize("wood", ["oak", "birch", "spruce", "acacia", "jungle", "dark_oak"])
def test_a_grown_tree_stands_on_its_sapling(resources, wood):
    tree = dict(grown_tree(resources.palette, wood, -(10**30)))
    assert tree[0, 0, 0] == tree[0, 3, 0] == f"{wood}_log"
    assert set(tree.values()) == {f"{wood}_log", f"{wood}_leaves"}
    assert min(y for _, y, _ in tree) == 0


@pytest.mark.parametrize("wood", ["cherry", "swamp_oak", "red_mushroom"])
def test_no_other_tree_grows_from_a_sapling(resources, wood):
    assert grown_tree(resources.palette, wood, 0) == []

"""Generated terrain against counts in terrain that the game made."""

import csv

import numpy as np
import pytest

from benchmarks.census import count_caves, count_plants, generated_chunks, generated_tiles, tile
from benchmarks.terrain import REAL_CAVES, REAL_PLANTS, blocks_per_chunk, tunnel_lengths
from gitm.game.palette import LIQUID, SOLID
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain

ORES = ("coal", "copper", "iron", "gold", "redstone", "lapis", "diamond")
REAL_TUNNELS = {
    ("iron", 16): (43, 141),
    ("iron", 48): (122, 576),
    ("diamond", -58): (90, 318),
    ("diamond", -20): (192, 1121),
}


def test_ore_in_each_band_and_the_height_of_the_land_are_within_a_fifth_of_the_real_counts(resources, outside_data):
    ours = blocks_per_chunk(resources.palette)
    rows = list(csv.DictReader((outside_data / "terrain" / "blocks-per-chunk.csv").read_text().splitlines()))
    for kind in ORES:
        # The real figures have two decimals.
        assert list(ours[kind]) == pytest.approx([float(row[kind]) for row in rows], rel=0.2, abs=0.005), kind
    # The air below y = 64 is held to the census, which counted more chunks.
    assert list(ours["air"][8:]) == pytest.approx([float(row["air"]) for row in rows[8:]], rel=0.2)


def test_caves_and_the_ore_that_they_show_are_like_the_real_ones(resources):
    ours = count_caves(resources.palette, generated_tiles(resources.palette, 200))
    for name in ("wall", "tunnel", "shaft", "walk"):
        assert list(ours[name]) == pytest.approx(REAL_CAVES[name], rel=0.25), name
    # A few great caverns hold much of the air, so a band of this sample is less sure than their sum.
    assert list(ours["air"]) == pytest.approx(REAL_CAVES["air"], rel=0.3)
    assert sum(ours["air"]) == pytest.approx(sum(REAL_CAVES["air"]), rel=0.15)
    for name in ("water", "lava", "floor", "sight", "way in", "coal", "iron", "gold", "redstone", "diamond"):
        assert sum(ours[name]) == pytest.approx(sum(REAL_CAVES[name]), rel=0.25), name
    for name in ("chunks with a cave mouth", "chunks with bare stone"):
        assert ours[name] == pytest.approx(REAL_CAVES[name], rel=0.3), name


def test_woods_are_as_thick_as_real_ones(resources):
    ours = count_plants(resources.facts, resources.palette, generated_chunks(resources.palette, 700))
    for biome in ("forest", "birch_forest", "dark_forest", "taiga", "snowy_taiga", "jungle", "savanna"):
        assert ours[biome]["trunks"] == pytest.approx(REAL_PLANTS[biome][0], rel=0.25), biome
    assert ours["plains"]["trunks"] > 0
    assert ours["forest"]["tall flowers"] > 0


def test_no_fluid_can_run_out_and_no_tree_stands_over_a_cave_mouth(resources):
    palette = resources.palette
    for seed in range(25):
        cells = tile(GeneratedTerrain(palette, seed), -2, -2)  # in which four areas of carvers meet
        flags = palette.flags.take(cells)
        fluid, solid = flags & LIQUID, flags & SOLID > 0
        for axis in (0, 1):
            kinds, held = fluid.swapaxes(0, axis), solid.swapaxes(0, axis)
            assert ((kinds[1:] == kinds[:-1]) | held[1:] | held[:-1]).all(), seed
        assert ((fluid[:, :, 1:] == 0) | (fluid[:, :, 1:] == fluid[:, :, :-1]) | solid[:, :, :-1]).all(), seed
        is_log = palette.mask(("oak_log", "birch_log", "spruce_log", "acacia_log", "jungle_log")).take(cells)
        assert solid[:, :, :-1][is_log[:, :, 1:]].all(), seed


def test_tunnels_run_about_as_far_to_ore_as_real_ones(resources):
    for tunnel, ours in tunnel_lengths(resources.palette).items():
        assert ours == pytest.approx(REAL_TUNNELS[tunnel], rel=0.2), tunnel


def test_a_chunk_depends_on_the_seed_and_on_nothing_generated_before(resources):
    first, second = GeneratedTerrain(resources.palette, 5), GeneratedTerrain(resources.palette, 5)
    second.chunk((2, -3))
    assert np.array_equal(first.chunk((3, -3)), second.chunk((3, -3)))
    assert not np.array_equal(first.chunk((3, -3)), GeneratedTerrain(resources.palette, -(10**30)).chunk((3, -3)))


def test_a_world_has_several_biomes_and_kinds_of_tree_with_water_and_lava(resources):
    terrain = GeneratedTerrain(resources.palette, 1)
    places = [(x, z) for x in range(-120, 120, 12) for z in range(-120, 120, 12)]
    found = {resources.palette.blocks[number].name for place in places for number in np.unique(terrain.chunk(place))}
    assert {"oak_log", "birch_log", "spruce_log", "acacia_log", "water", "lava", "sand"} <= found
    assert len({terrain.biome((x * 16, 64, z * 16)) for x, z in places}) >= 10

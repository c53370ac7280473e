"""The Nether's generator."""

import numpy as np
import pytest
from nbtlib import Long

from benchmarks import nether_census
from benchmarks.terrain import REAL_NETHER, REAL_NETHER_AREAS
from gitm.game.palette import MIN_Y, RING, shifted
from gitm.records.settings import Parts
from gitm.runtime.settings import make_settings
from gitm.runtime.world_factory import make_world
from gitm.world.embedded.terrain.nether.generated import GeneratedNether
from gitm.world.embedded.terrain.saves import SavedTerrain
from tests.world.embedded.terrain.test_saves import chunk, region

TOP = 127 - MIN_Y


@pytest.fixture(scope="module")
def area(resources):
    """Eight by eight chunks around the origin, from y = 0 to the roof."""
    terrain = GeneratedNether(resources.palette, 3)
    rows = [np.concatenate([terrain.chunk((x, z)) for z in range(-4, 4)], axis=1) for x in range(-4, 4)]
    return np.concatenate(rows)


def chunks_of(palette, biome, worlds):
    """Yield a chunk of the biome from each world, from y = 0 up."""
    for seed in range(worlds):
        terrain = GeneratedNether(palette, seed)
        x, z = next(terrain.spawn_columns(biome))
        yield terrain.chunk((x >> 4, z >> 4))[:, :, -MIN_Y:]


def test_a_chunk_depends_only_on_the_seed_and_its_place(resources, area):
    same, other = (GeneratedNether(resources.palette, seed).chunk((-1, 2)) for seed in (3, 4))
    assert (same == area[48:64, 96:112]).all()
    assert (same != other).any()


def test_bedrock_closes_it_in_and_lava_fills_it_up_to_31(resources, area):
    ids = resources.palette.ids
    assert (area[:, :, [-MIN_Y, TOP]] == ids["bedrock"]).all()
    assert (area[:, :, :-MIN_Y] == ids["air"]).all()
    assert (area[:, :, TOP + 1 :] == ids["air"]).all()
    assert not (area[:, :, -MIN_Y : 32 - MIN_Y] == ids["air"]).any()
    assert (area[:, :, 31 - MIN_Y] == ids["lava"]).sum() > 20 * (area[:, :, 32 - MIN_Y] == ids["lava"]).sum()


def test_chunks_meet_without_a_seam(resources, area):
    is_air = area == resources.palette.ids["air"]
    for axis, others in ((0, (1, 2)), (1, (0, 2))):
        changes = np.diff(is_air, axis=axis).sum(axis=others)
        assert changes[15::16].mean() < 1.25 * changes[7::16].mean()


def test_no_ancient_debris_touches_air(resources, area):
    ids = resources.palette.ids
    inner = np.argwhere(area[1:-1, 1:-1] == ids["ancient_debris"]) + np.array([1, 1, 0])
    assert len(inner) > 30
    for step in (*np.eye(3, dtype=int), *-np.eye(3, dtype=int)):
        assert not (area[tuple((inner + step).T)] == ids["air"]).any()


def test_glowstone_hangs_in_the_tunnels_above_the_caverns(resources):
    chunks = nether_census.generated_chunks(resources.palette, range(200))
    glowstone = resources.palette.ids["glowstone"]
    assert any((terrain.chunk(at)[:, :, 120 - MIN_Y] == glowstone).any() for terrain, at in chunks)


def test_basalt_columns_do_not_float_on_the_sea(resources):
    ids, floating, sea = resources.palette.ids, 0, 0
    for cells in chunks_of(resources.palette, "basalt_deltas", 20):
        is_sea = cells[:, :, 31] == ids["lava"]
        floating += (is_sea & (cells[:, :, 32] == ids["basalt"]) & (cells[:, :, 44] == ids["air"])).sum()
        sea += is_sea.sum()
    assert floating < 0.05 * sea  # a few are overhangs


def test_the_main_blocks_are_as_common_as_in_real_chunks(resources):
    palette = resources.palette
    _, counts = nether_census.count_blocks(palette, nether_census.generated_chunks(palette, range(400), each=2))
    for kind in ("air", "lava", "netherrack", "nether_quartz_ore", "nether_gold_ore", "gravel"):
        pairs = zip(nether_census.in_bands(palette, counts, REAL_NETHER_AREAS[0], kind), REAL_NETHER[kind], strict=True)
        assert all(ours == pytest.approx(real, rel=0.2, abs=2) for ours, real in pairs), kind
    for kind in ("glowstone", "ancient_debris", "basalt", "blackstone", "magma_block", "nether_wart_block"):
        ours = nether_census.in_bands(palette, counts, REAL_NETHER_AREAS[0], kind).sum()
        assert ours == pytest.approx(sum(REAL_NETHER[kind]), rel=0.25), kind


def test_the_bed_of_the_sea_is_covered_only_under_open_air(resources):
    ids, beds = resources.palette.ids, {True: [], False: []}
    for cells in chunks_of(resources.palette, "soul_sand_valley", 40):
        is_lava = cells == ids["lava"]
        for x, z, y in np.argwhere(~is_lava[:, :, 18:24] & is_lava[:, :, 19:25]) + np.array([0, 0, 18]):
            is_open = is_lava[x, z, y + 1 : 32].all() and cells[x, z, 32] == ids["air"]
            beds[bool(is_open)].append(cells[x, z, y] == ids["netherrack"])
    assert np.mean(beds[True]) < 0.2
    assert np.mean(beds[False]) > 0.5


def test_a_few_fungi_have_thick_stems(resources):
    stem, thick = resources.palette.ids["crimson_stem"], []
    for cells in chunks_of(resources.palette, "crimson_forest", 30):
        is_stem = cells == stem
        thick.append((is_stem[:-2, 1:-1] & is_stem[2:, 1:-1] & is_stem[1:-1, :-2] & is_stem[1:-1, 2:]).any())
    assert 0.1 < np.mean(thick) < 0.7


def test_no_fire_burns_in_the_tunnels_above_the_caverns(resources):
    chunks = nether_census.generated_chunks(resources.palette, range(300))
    fire = sum((terrain.chunk(at) == resources.palette.ids["fire"]).sum(axis=(0, 1)) for terrain, at in chunks)
    assert fire.sum() > 100
    assert not fire[116 - MIN_Y :].any()


def test_only_finished_chunks_that_players_have_hardly_been_near_are_counted(resources, tmp_path):
    stored = [chunk(InhabitedTime=Long(ticks)) for ticks in (0, 1200, 1201)] + [chunk(status="minecraft:features")]
    (tmp_path / "r.0.0.mca").write_bytes(region(*stored))
    save = SavedTerrain(tmp_path, resources.facts, resources.palette, 0)
    assert list(nether_census.untouched_chunks(save)) == [(0, 0), (1, 0)]


@pytest.mark.parametrize(("seed", "biome"), list(enumerate(nether_census.BIOMES)))
def test_a_start_is_on_safe_floor_in_its_biome(resources, seed, biome):
    body = make_world(resources, make_settings(None, Parts(), biome=biome), seed).spawn({}, biome=biome)
    assert (body.status().dimension, body.biome()) == ("nether", biome)
    assert 31 < body.position[1] < 123
    for dx, dz in [(0, 0), *RING]:
        floor = body.level.block(shifted(body.position, dx, -1, dz))
        assert floor.shape == "solid"
        assert "hurts" not in floor.traits

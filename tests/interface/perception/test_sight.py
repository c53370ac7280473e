"""The short cuts of sight and of the map give what the plain way does."""

import itertools
import math

import numpy as np
import pytest

from gitm.game.palette import (
    FELT_LIQUID,
    FELT_OPEN,
    FELT_SOLID,
    HEIGHT,
    MIN_Y,
    OPAQUE,
    SEA_LEVEL,
    TREE,
    UNKNOWN,
    WATER,
    shifted,
)
from gitm.game.rows import DimensionType
from gitm.interface.navigation import routes, steps
from gitm.interface.perception import sight
from gitm.interface.perception.rays import ray_sets
from gitm.interface.perception.voxel_map import HEIGHT_SEARCHED, VoxelMap
from gitm.world.volume import RANGE, TILE_WRAP, WRAP, Volume

KINDS = ["air", "water", "glass", "oak_leaves", "stone"]
WET_STEPS = np.empty(sight.THROUGH_WATER, dtype=np.int64)


def speckled(palette, odds):
    """A volume of blocks drawn at random, with these odds for each of KINDS."""
    volume, numbers = Volume(), np.array([palette.ids[name] for name in KINDS], dtype=np.uint16)
    volume.cells[:] = np.tile(np.random.default_rng(0).choice(numbers, (32, 32, 48), p=odds), (4, 4, 8))
    return volume


@pytest.mark.parametrize("odds", [(0.94, 0.02, 0.01, 0.02, 0.01), (0.3, 0.68, 0, 0, 0.02), (0.5, 0.1, 0.1, 0.1, 0.2)])
@pytest.mark.parametrize("eye", [(-3, 66, 125), (7, MIN_Y + 2, 0), (0, MIN_Y + HEIGHT - 3, 0)])
def test_rays_that_share_their_first_steps_see_what_each_would_alone(resources, odds, eye):
    palette, rays = resources.palette, ray_sets()[3]
    true, known, expected, outdoors = speckled(palette, odds), Volume(), Volume(), 0
    for path, length, rises in zip(rays.paths, rays.lengths, rays.rising, strict=True):
        wet = 0
        for x, y, z in (path[:length] + np.array(eye)).tolist():
            if not MIN_Y <= y < MIN_Y + HEIGHT:
                met = 0
                break
            expected.cells[x & WRAP, z & WRAP, y - MIN_Y] = true[x, y, z]
            met = palette.flags.item(true[x, y, z])
            wet += bool(met & WATER)
            if met & OPAQUE or wet == sight.THROUGH_WATER:
                break
        outdoors += bool(rises and y > SEA_LEVEL and (met & TREE or not met & (OPAQUE | WATER)))
    news, air = np.empty((100_000, 4), dtype=np.int32), palette.ids["air"]
    skyline = np.full((TILE_WRAP + 1, TILE_WRAP + 1), MIN_Y + HEIGHT)
    counts = sight._cast(true.cells, skyline, known.cells, palette.flags, eye, rays, air, news, 0, WET_STEPS, False)
    assert np.array_equal(known.cells, expected.cells)
    assert counts == (np.count_nonzero((expected.cells != UNKNOWN) & (expected.cells != air)), outdoors, 0)


def test_passing_over_the_open_sky_misses_no_block_and_no_air_near_one(scene):
    rng, palette = np.random.default_rng(0), scene.resources.palette
    for x, z, top in rng.integers((-45, -45, 64), (46, 46, 90), (40, 3)).tolist():
        scene.fill("stone", (x, top, z), (x + 2, top, z + 1))
    mirror, air = scene.spawn().blocks(), palette.ids["air"]
    mirror.fetch_around((0, 64, 0), RANGE)
    for x, z in itertools.product(range(-9, 9), range(20, 24)):
        scene.level.set_block((x, 95, z), "glass")
    looks = []
    for skyline in (mirror.skyline, np.full_like(mirror.skyline, MIN_Y + HEIGHT)):
        known, news = Volume().cells, np.empty((100_000, 4), dtype=np.int32)
        view = mirror.cells, skyline, known, palette.flags, (0, 65, 0)
        looks.append(([sight._cast(*view, rays, air, news, 0, WET_STEPS, False) for rays in ray_sets()], known))
    (counts, known), (all_counts, all_known) = looks
    assert counts == all_counts
    assert palette.ids["glass"] in known
    left_out = np.argwhere(known != all_known)
    assert len(left_out) > 50_000
    for below in range(sight.HEADROOM + 1):
        assert (mirror.cells[*(left_out - (0, 0, below)).T] == air).all()


def test_a_body_that_has_long_stood_still_sees_a_change_at_once(scene):
    eyes = sight.Sight(scene.spawn(), voxel_map := VoxelMap(scene.resources.palette), {}, DimensionType())
    news = [len(eyes.look((0, 64, 0))) for _ in range(3 * len(ray_sets()))]
    assert (news[1] > 0, news[-1], eyes.outdoors) == (True, 0, True)
    scene.level.set_block((3, 65, 0), "stone")
    assert eyes.look((0, 64, 0)).tolist() == [[3, 65, 0, voxel_map.palette.ids["stone"]]]


@pytest.mark.parametrize("feet", [(-3, 66, 125), (7, MIN_Y + 2, 0), (0, MIN_Y + HEIGHT - 3, 0)])
def test_feeling_corrects_only_what_matters_for_walking(resources, feet):
    palette, true, known = resources.palette, speckled(resources.palette, (0.3, 0.2, 0.1, 0.1, 0.3)), Volume()
    known.cells[:, :, ::2] = palette.ids["dirt"]
    expected = known.cells.copy()
    for step in itertools.product(range(-sight.FEEL, sight.FEEL + 1), repeat=3):
        x, y, z = shifted(feet, *step)
        if math.hypot(*step) <= sight.FEEL and MIN_Y <= y < MIN_Y + HEIGHT:
            felt = {"air": FELT_OPEN, "water": FELT_LIQUID}.get(palette.names[true[x, y, z]], FELT_SOLID)
            if felt != FELT_SOLID or known[x, y, z] == UNKNOWN:
                expected[x & WRAP, z & WRAP, y - MIN_Y] = felt
    sight._feel(true.cells, known.cells, sight._how_blocks_feel(palette.flags), *feet)
    assert np.array_equal(known.cells, expected)


def test_no_step_costs_less_than_the_searches_count_on(resources):
    palette, rng = resources.palette, np.random.default_rng(0)
    cells, flags = Volume().cells, steps.route_flags(palette, with_fixtures=True)
    names = ["air", "air", "air", "water", "stone", "ladder", "oak_trapdoor", "farmland"]
    cells[:16, :16, :32] = rng.choice([palette.ids[name] for name in names], (16, 16, 32))
    free, options, costs = np.zeros(len(flags)), np.empty((routes.MOST_NEIGHBOURS, 3), dtype=np.int64), []
    for at in itertools.product(range(1, 15), range(MIN_Y + 10, MIN_Y + 20), range(1, 15)):
        count = routes.neighbours(cells, flags, *at, options)
        costs += [steps.step_cost(cells, flags, free, *at, *to) for to in options[:count].tolist()]
    assert min(costs) == steps.CHEAPEST_STEP


@pytest.fixture
def voxel_map(resources):
    voxel_map = VoxelMap(resources.palette)
    voxel_map.centre_on((0, 0, 0))
    seen = speckled(resources.palette, (0.99, 0.002, 0.002, 0.002, 0.004))
    voxel_map.cells[:, :, 30:140:3] = seen.cells[:, :, 30:140:3]
    x, z, level = (voxel_map.cells > resources.palette.ids["air"]).nonzero()
    voxel_map.note_written(np.stack([x, level + MIN_Y, z, voxel_map.cells[x, z, level]], axis=1).astype(np.int32))
    return voxel_map


def test_a_chunk_that_went_out_of_range_comes_back_as_it_was(voxel_map):
    before, stone = voxel_map.column((1, -2)).copy(), voxel_map.palette.mask(["stone"])
    found = voxel_map.find(stone, (24, 0, -24), 20)
    voxel_map.centre_on((128, 0, 0))
    assert not voxel_map.column((9, -2)).any()
    voxel_map.centre_on((0, 0, 0))
    assert np.array_equal(voxel_map.column((1, -2)), before)
    assert voxel_map.find(stone, (24, 0, -24), 20) == found != []


@pytest.mark.parametrize("radius", [5, RANGE])
def test_the_map_finds_and_counts_every_block_within_the_radius(voxel_map, radius):
    wanted = voxel_map.palette.mask(["stone", "water"])
    box = voxel_map.box((-RANGE, -HEIGHT_SEARCHED, -RANGE), (RANGE + 1, HEIGHT_SEARCHED + 1, RANGE + 1))
    places = (np.argwhere(wanted[box]) - (RANGE, RANGE, HEIGHT_SEARCHED)).tolist()
    near = sorted((x * x + y * y + z * z, x, z, y) for x, z, y in places if x * x + y * y + z * z <= radius**2)
    assert near
    assert voxel_map.find(wanted, (0, 0, 0), radius) == [(x, y, z) for _, x, z, y in near[:48]]
    assert sum(count for _, count in voxel_map.count_blocks((0, 0, 0), wanted * radius).values()) == len(near)

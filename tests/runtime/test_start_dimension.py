"""Where an episode starts, and the dimensions of a save."""

import copy
import json
import re

import pytest

import gitm
from gitm.records.errors import InputError
from gitm.records.settings import Parts
from gitm.runtime.settings import make_settings
from gitm.runtime.storage.trace import read_trace
from gitm.runtime.world_factory import make_world
from gitm.tasks.task import Task
from tests import in_process
from tests.world.embedded.terrain.test_saves import chunk, region

LAYOUTS = {
    "single player": ("world", "world/DIM-1", "world/DIM1"),
    "Paper": ("world", "world_nether/DIM-1", "world_the_end/DIM1"),
    "26.1": tuple(f"world/dimensions/minecraft/{name}" for name in ("overworld", "the_nether", "the_end")),
}
MARKS = {"overworld": "dirt", "nether": "netherrack", "end": "end_stone"}


def settings(**options):
    return make_settings(None, Parts(), **options)


def write_save(path, folders):
    for folder, mark in zip(folders, MARKS.values(), strict=False):
        (regions := path / folder / "region").mkdir(parents=True)
        (regions / "r.0.0.mca").write_bytes(region(chunk(top=f"minecraft:{mark}")))


def test_a_start_in_the_nether_is_recorded(tmp_path):
    result = gitm.solve("1 netherrack", dimension="nether", time_limit=1, out=tmp_path)
    assert result.dimension == read_trace(tmp_path / "trace.jsonl").header.dimension == "nether"


def test_solve_names_the_dimension_of_the_last_position():
    done = in_process.gitm("solve", "quartz", "--dimension", "nether", "--time-limit", 1, status=1)
    assert re.search(r"The bot is at [-\d ]+ in the Nether\.", done.stdout + done.stderr)


def test_a_team_is_told_why_it_cannot_start_in_the_nether():
    with pytest.raises(InputError, match="A team starts only in the Overworld"):
        gitm.solve("quartz", dimension="nether", agents=2)


def test_plan_starts_in_the_given_dimension():
    steps = in_process.answer("plan", "quartz", "--dimension", "nether", "--inventory", "stone_pickaxe=1")["steps"]
    assert [step["object"] for step in steps] == ["quartz"]


@pytest.mark.parametrize("start", ['dimension = "nether"', 'biome = "warped_forest"'])
def test_a_tasks_plan_listing_and_stages_start_where_the_task_does(tmp_path, start):
    (file := tmp_path / "tasks.toml").write_text(
        f'format = "gitm-tasks/1"\n[defaults]\n{start}\ntime_limit = 1\ninventory = {{ stone_pickaxe = 1 }}\n'
        "[tasks.quartz]\n[tasks.diamond]\n"
    )
    [planned] = in_process.answer("plan", file, "--only", "quartz")["tasks"]
    assert [goal["object"] for goal in planned["goals"]] == ["quartz"]
    quartz, diamond = in_process.answer("eval", file, "--list")
    assert quartz["reason"] is None
    assert "not to be had in the Nether" in diamond["reason"]
    gitm.evaluate(file, only="quartz", out=tmp_path / "out")
    assert json.loads((tmp_path / "out/episodes/quartz-0.json").read_text())["stages"] == 1


def test_a_folder_of_saves_is_refused_with_one_to_give(resources, tmp_path):
    write_save(tmp_path, ["world"])
    (tmp_path / "world/level.dat").touch()
    with pytest.raises(InputError, match=r"a folder of saves.*world\.$"):
        make_world(resources, settings(world=tmp_path), 0)


def test_a_death_after_a_start_in_the_nether_ends_in_the_overworld(resources):
    body = make_world(resources, settings(dimension="nether"), 1).spawn({})
    assert body.status().dimension == "nether"
    assert 31 < body.position[1] < 123
    body.attacked(100, resources.facts.mobs["zombie"])
    assert body.status().dimension == "overworld"


@pytest.mark.parametrize(
    ("options", "of_task", "start"),
    [
        ({"biome": "warped forest"}, {"dimension": "end"}, ("nether", "warped_forest")),
        ({"dimension": "nether"}, {"biome": "forest"}, ("nether", None)),
        ({"dimension": "nether"}, {"biome": "basalt_deltas"}, ("nether", "basalt_deltas")),
        ({}, {"biome": "crimson_forest"}, ("nether", "crimson_forest")),
        ({}, {"dimension": "end"}, ("end", None)),
        ({}, {}, ("overworld", None)),
    ],
)
def test_the_users_start_counts_above_the_tasks(options, of_task, start):
    chosen = settings(**options).for_task(Task(id="a", wants=(), **of_task))
    assert (chosen.dimension, chosen.biome) == start


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dimension": "nether", "server": "localhost:1"}, "leave out --dimension"),
        ({"dimension": "nether", "biome": "forest"}, "forest is in the Overworld"),
        ({"dimension": "moon"}, "none of overworld, nether, end"),
    ],
)
def test_a_start_that_cannot_be_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        settings(**options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_dimension_of_a_save_is_found_from_any_of_its_folders(resources, tmp_path, layout):
    write_save(tmp_path, folders := LAYOUTS[layout])
    for given, start in [("world", "overworld"), *zip(folders, MARKS, strict=True), (f"{folders[1]}/region", "nether")]:
        world = make_world(resources, settings(world=tmp_path / given), 0)
        assert (world.name, world.start) == ("saved terrain world", start)
        assert {name: world.level(name).block((1, 64, 0)).name for name in MARKS} == MARKS
    assert [world.level(name).block((40, 64, 0)).name for name in MARKS] == ["barrier", "barrier", "air"]


def test_a_dimension_that_a_save_lacks_is_generated_but_is_no_start(resources, tmp_path):
    write_save(tmp_path, ["world"])
    world = make_world(resources, settings(world=tmp_path / "world"), 3, warnings=(warnings := []))
    assert world.level("nether").block((500, 0, 0)).name == "bedrock"
    assert warnings == ["The save has no Nether, so that was generated from seed 3."]
    with pytest.raises(InputError, match=r"has no Nether.*--dimension overworld"):
        make_world(resources, settings(world=tmp_path / "world", dimension="nether"), 3)


@pytest.mark.parametrize(
    ("goal", "options", "seconds"),
    [("beat the game", {}, 9000), ("beat the game", {"time_limit": 60}, 60), ("dirt", {}, 1800)],
)
def test_an_environment_has_the_time_that_solve_gives_its_goal(goal, options, seconds):
    with gitm.make_env(goal, **options) as env:
        env.reset(seed=1)
        assert env.unwrapped.result().time_limit == seconds


def test_an_environment_in_the_nether_says_so_and_is_copied_exactly():
    with gitm.make_env("8 quartz", dimension="nether", inventory={"iron_pickaxe": 1}, time_limit=15) as env:
        assert env.reset(seed=1)[0]["dimension"] == 1
        with copy.deepcopy(env) as clone:
            first, second = (
                one.step({"name": "mine", "args": {"object": "netherrack", "count": 3}}) for one in (env, clone)
            )
            assert first[-1] == second[-1]

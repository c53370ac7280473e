import copy
import gc
import json
import weakref

import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

import gitm
from tests.api.own import Scoop
from tests.world.embedded.terrain.test_saves import chunk, region

pytestmark = pytest.mark.usefixtures("home")


def act(name, **args):
    return {"name": name, "args": args}


KIT = {"iron_pickaxe": 1, "iron_sword": 1, "stone_hoe": 1, "wheat_seeds": 9, "furnace": 1, "raw_iron": 9, "coal": 4}
KIT |= {"oak_log": 4, "sand": 9, "water_bucket": 1, "bone_meal": 2}
# Monsters at night, sand in the air, and water that has only begun to flow.
SCENE = ["time set midnight", "summon zombie ~9 ~1 ~", "summon skeleton ~ ~1 ~14", "summon chicken ~-3 ~1 ~"]
SCENE += ["setblock ~2 ~25 ~2 sand", "setblock ~-5 ~4 ~5 water"]
ACTIONS = [
    act("wait", seconds=1),
    act("wait", seconds=12),
    act("mine", object="dirt", count=2),
    act("dig_down", ylevel=58),
    act("go_up"),
    act("use", object="wheat_seeds"),
    act("smelt", object="iron_ingot"),
    act("craft", object="planks"),
    act("craft", object="stick"),
    act("place", object="sand"),
    act("attack", object="chicken"),
    act("stance", mode="hide"),
    act("explore", object="sheep", strategy="around"),
]
MINE = act("mine", object="dirt")
TASKS = [
    {"task": "stone pickaxe", "condition": "combined", "pixels": (12, 16)},
    {"task": "changed-rules/stone_pickaxe", "tasks": "planning"},
    {"task": "recovery/one-after-another", "tasks": "planning"},
    {"task": "orders/no-killing", "tasks": "planning"},
]


def play(env, actions):
    """Return all that a caller and a trace get of these steps, and the result."""
    events = []
    env.unwrapped._session.listeners.append(events.append)
    steps = [env.step(action) for action in actions]
    env.unwrapped._session.listeners.pop()
    return steps, [repr(event) for event in events], env.unwrapped.result().model_dump(exclude={"wall_seconds"})


def assert_alike(one, other):
    assert one[1:] == other[1:] and data_equivalence(one[0], other[0], exact=True)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task["task"])
@settings(max_examples=2)
@given(rng=st.randoms(use_true_random=True))
def test_a_copy_goes_on_exactly_as_an_environment_that_was_never_copied(task, rng):
    seed, before, after, other = rng.randrange(100), *(rng.choices(ACTIONS, k=k) for k in (rng.randrange(5), 5, 2))
    options = {"inventory": KIT, "discrete": True, "voxels": 5, "milestone_rewards": True}
    with gitm.RunCommands(gitm.make_env(**task, **options, time_limit=150), SCENE) as env:
        env.reset(seed=seed)
        play(env, before)
        expected = play(env, after)
        env.reset(seed=seed)
        play(env, before)
        first = copy.deepcopy(env)
        second, astray = copy.deepcopy(first), copy.deepcopy(env)
        play(astray, other)
        astray.close()
        assert_alike(play(env, after), expected)
    assert_alike(play(first, after), expected)
    first.reset(seed=seed + 1)
    assert_alike(play(second, after), expected)


def test_a_furnace_burns_and_a_crop_grows_on_in_a_copy():
    with gitm.make_env("elytra", inventory=KIT, difficulty="peaceful") as env:
        env.reset(seed=0)
        assert env.step(act("use", object="wheat_seeds"))[0]["ok"]
        session = env.unwrapped._session
        session.act(gitm.Action(**act("smelt", object="iron_ingot", count=8)), session.prepared.world.tick + 300)
        clone, actions = copy.deepcopy(env), [act("farm", object="wheat"), act("dig", object="furnace")]
        assert_alike(played := play(clone, actions), play(env, actions))
    assert played[2]["inventory"]["wheat"] and "iron_ingot" in played[2]["inventory"]


def test_a_copy_draws_the_same_seeds_tasks_and_samples():
    with gitm.SetTask(gitm.make_env(actions=[Scoop]), ["dirt", "sand", "log"]) as env:
        unstarted = copy.deepcopy(env)
        assert data_equivalence(env.reset(seed=0), unstarted.reset(seed=0), exact=True)
        env.action_space.seed(0)
        clone = copy.deepcopy(env)
        assert clone.step(act("scoop"))[1] == env.step(act("scoop"))[1] == 1
        assert clone.action_space.sample() == env.action_space.sample()
        assert data_equivalence(clone.reset(), env.reset(), exact=True)


def test_a_copy_shares_the_facts_and_is_freed_without_the_garbage_collector():
    with gitm.make_env() as env:
        env.reset(seed=0)
        (clone := copy.deepcopy(env)).step(MINE)
        ours, theirs = env.unwrapped._session, clone.unwrapped._session
        assert theirs.resources is ours.resources and theirs.prepared.world.facts is ours.resources.facts
        arrays = [weakref.ref(one.cells) for one in (theirs.interface.player.voxel_map, theirs.prepared.body.blocks())]
        gc.disable()
        try:
            del clone, theirs
            assert [array() is None for array in arrays] == [True, True]
        finally:
            gc.enable()


def test_a_copy_in_a_saved_world_outlives_the_original(tmp_path):
    (folder := tmp_path / "region").mkdir()
    (folder / "r.0.0.mca").write_bytes(region(chunk(), chunk()))
    actions = [act("mine", object="stone", count=3), act("go_to", at=[30, 64, 8])]
    with gitm.make_env(world=tmp_path, inventory=KIT) as env:
        env.reset(seed=0)
        clone, expected = copy.deepcopy(env), play(env, actions)
    assert_alike(play(clone, actions), expected)


def test_a_copy_of_a_recording_environment_records_only_its_own_episodes(tmp_path):
    with gitm.RecordEpisodes(gitm.make_env("dirt"), tmp_path / "kept") as env:
        env.reset(seed=0)
        with copy.deepcopy(env) as clone:
            assert clone.step(MINE)[1] == 1
            clone.reset(seed=1)
        assert not json.loads((tmp_path / "kept/episode-0/result.json").read_text())["success"]
        env.step(act("wait", seconds=1))
    trace = (tmp_path / "kept/episode-0/trace.jsonl").read_text()
    assert "waited 1" in trace and "got 1 dirt" not in trace
    assert json.loads((tmp_path / "kept/episode-1/result.json").read_text())["seed"] == 1


@pytest.mark.real_time(5)
def test_an_episode_on_a_server_is_refused_and_goes_on(squid):
    squid.order("reset")
    with gitm.make_env("dirt", server=squid.address, discrete=True, voxels=2, pixels=(8, 8)) as env:
        env.reset()
        with pytest.raises(gitm.GitmError, match="server cannot be copied"):
            copy.deepcopy(env)
        assert env.step(act("wait", seconds=1))[0]["ok"]

"""`gitm solve` for goals that end with an owner or in a chest."""

import json

import pytest

import gitm as api
from gitm.interface.action_table import ACTIONS
from gitm.records.errors import InputError
from gitm.records.results import Result
from gitm.records.settings import ModelSettings
from gitm.runtime.settings import Settings
from gitm.runtime.solving import new_episode
from tests.command import gitm


def test_a_gift_ends_in_the_owners_inventory_and_the_summary_says_where_the_bot_is(home):
    done = gitm("solve", "give Alex 2 logs", "--owner", "alex", "--inventory", "oak_log=3", "--seed", 1, "--json")
    result = json.loads(done.stdout)
    assert (result["goal"], result["deeds"]["give oak_log"]) == ({"give log": 2}, 2)
    assert (result["owner_inventory"], result["inventory"]) == ({"oak_log": 2}, {"oak_log": 1})
    assert "The bot is at {} {} {}.".format(*result["position"]) in done.stderr
    earlier = {key: value for key, value in result.items() if key not in ("position", "owner_inventory")}
    assert Result.model_validate(earlier).position is None


def test_it_makes_one_chest_to_put_things_in_and_nobody_stands_by(home):
    result = api.solve("put a stick and 2 dirt in a chest", seed=1, inventory={"oak_log": 3, "stick": 1, "dirt": 2})
    assert (result.success, result.owner_inventory) == (True, None)
    assert [result.deeds[deed] for deed in ("craft chest", "store stick", "store dirt")] == [1, 1, 2]


@pytest.mark.parametrize(
    ("goal", "settings", "agents", "fault"),
    [
        ("gift Alex a diamond", {"owners": ("Steve",)}, 1, "hands items to an --owner"),
        ("follow me", {}, 1, "never end"),
    ],
)
def test_what_cannot_be_done_for_anyone_is_refused_before_play(resources, home, goal, settings, agents, fault):
    with pytest.raises(InputError, match=fault):
        new_episode(resources, goal, 0, Settings(time_limit=1, **settings), agents=agents)


@pytest.mark.parametrize(
    ("goal", "agents"), [("bring me a stick", 2), ("gift Alex a diamond", 1), ("hand over 2 logs to Steve", 2)]
)
def test_a_gift_with_no_owner_to_take_it_is_infeasible(home, goal, agents):
    result = api.solve(goal, seed=1, agents=agents)
    assert (result.status, result.game_seconds) == ("infeasible", 0) and "--owner NAME" in result.reason


def test_a_server_is_given_no_default_owner(resources, home):
    episode = new_episode(resources, "give me a stick", 0, Settings(time_limit=1, server="127.0.0.1:25670"))
    assert (episode.settings.owners, episode.task.wants[0].deed) == ((), "give")


def test_a_model_is_offered_an_owners_actions_only_when_the_goal_is_for_one(resources, home):
    settings = Settings(time_limit=1, owners=("Alex",), model=ModelSettings(model="baseline:idle"))
    alone, serving = (new_episode(resources, goal, 0, settings) for goal in ("a log", "bring me a log"))
    assert (alone.settings.owners, list(alone.components.actions)) == ((), list(ACTIONS))
    assert "deliver" in serving.components.actions

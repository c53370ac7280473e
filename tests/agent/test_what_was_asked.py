"""A success is of what was asked."""

import json

import pytest

from gitm.objectives.free_requests import asks_only_for_items
from gitm.objectives.grammar import FreeRequestError
from gitm.objectives.parser import read_objectives
from tests.evaluation.runs import model
from tests.in_process import answer, gitm
from tests.model_server import plan, sensible, serving

pytestmark = pytest.mark.usefixtures("home")
PLANKS_AND_DOOR = [{"item": "oak_planks", "count": 4}, {"item": "oak_door"}]


def interpreting(reply, free_plan=None):
    def script(query):
        if "Wish:" in query:
            return json.dumps(reply)
        return free_plan if 'Goal: "' in query else sensible(query)

    return serving(script)


@pytest.mark.parametrize(
    "text",
    [
        *("build a small house", "Make me a shelter!", "a little stone tower", "could you bring me something to eat"),
        *("get some wood and put it in the chest", "i want you to light this cave", "take 3 logs to me", "dig a hole"),
        *("gear up, then kill something", "go to bed", "get wood for a fire, then a hut"),
        *("gift Alex a stick", "get rid of the zombies", "a safe place for the night", "a stick for Alex", "a hole"),
        *("I could use that stick over here", "get a stick to Alex", "something to eat, then sleep", "zombies", "?"),
    ],
)
def test_a_request_for_more_than_items_is_told_by_its_words(facts, text):
    assert not asks_only_for_items(facts, text)


@pytest.mark.parametrize(
    "text",
    [
        *("something to sleep in", "gear up for mining", "a place to store my things", "materials for a house"),
        *(
            "get ready for a fight",
            "food",
            "dimond",
            "somewhere to work",
            "what i need to build a tower",
            "something to light my home",
        ),
    ],
)
def test_a_request_for_items_is_not_taken_for_a_deed(facts, text):
    assert asks_only_for_items(facts, text)


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ("build a small house", {}),
        ("a safe place for the night", {"only_items": True}),
        ("cheer the villagers up", {"only_items": False}),
    ],
)
def test_holding_the_items_is_no_success_of_a_deed_which_is_attempted_and_unscored(request_, said):
    with interpreting(said | {"goals": PLANKS_AND_DOOR}, plan(("place", {"object": "oak_planks"}))) as (url, _):
        done = gitm("solve", request_, "--inventory", "oak_log=1,oak_door=1", *model(url), "--json", status=1)
    result = json.loads(done.stdout)
    assert (result["success"], result["status"], result["score"]) == (False, "unscored", 0)
    assert result["inventory"] == {"oak_planks": 3, "oak_door": 1}
    assert f"taken to mean: obtain 4 oak_planks, obtain 1 oak_door, {request_}" in done.stderr
    assert "Unscored" in done.stderr and "cannot check" in done.stderr


def test_the_plan_of_such_a_request_ends_in_the_request_itself():
    with interpreting({"goals": PLANKS_AND_DOOR}) as (url, _):
        steps = answer("plan", "build a small house", "--inventory", "oak_log=1,oak_door=1", *model(url))["steps"]
    assert [(step["object"], step["deed"]) for step in steps] == [("oak_planks", None), ("build a small house", "free")]


@pytest.mark.parametrize("goal", ["go to a bed", "go to the chest", "build a fence", "build a cobblestone wall"])
def test_a_deed_that_names_an_item_is_not_read_as_holding_it(facts, goal):
    with pytest.raises(FreeRequestError):
        read_objectives(facts, goal)


@pytest.mark.parametrize("goal", ["get me a bed", "go get a bed", "I want to get a bed", "go to make a bed"])
def test_words_that_only_lead_up_to_getting_are_passed_over(facts, goal):
    assert list(map(str, read_objectives(facts, goal))) == ["obtain 1 bed"]


@pytest.mark.parametrize("agents", [1, 2])
@pytest.mark.parametrize("goal", ["a bed", "something to sleep in"])
def test_what_is_held_already_needs_nothing(goal, agents):
    with interpreting({"goals": [{"item": "bed"}]}) as (url, _):
        done = gitm("solve", goal, "--inventory", "red_bed=1", "--agents", agents, *model(url), "--json")
    result = json.loads(done.stdout)
    assert (result["status"], result["game_seconds"]) == ("success", 0)
    assert result["reason"].startswith("Nothing was needed")
    assert "Nothing was needed: it held 1 bed already" in done.stderr and "Obtained" not in done.stderr


def test_nothing_needed_says_how_many_are_held():
    assert "it held 5 stick already" in gitm("solve", "2 sticks", "--inventory", "stick=5").stdout


@pytest.mark.parametrize(
    ("goal", "ends"),
    [
        ("kill 3 cows", [(3, "cow")]),
        ("find 2 pigs", [(2, "pig")]),
        ("place 3 dirt", [(3, "dirt"), (3, "dirt")]),
    ],
)
def test_a_plan_draws_a_deed_as_often_as_it_was_asked_for(goal, ends):
    assert [(step["count"], step["object"]) for step in answer("plan", goal)["steps"]] == ends


def test_an_exported_plan_has_an_action_for_each_time(tmp_path):
    (path := tmp_path / "hunt.yaml").write_text("text: Kill 3 cows.")
    (task,) = answer("plan", path)["tasks"]
    assert [(goal["deed"], goal["count"]) for goal in task["goals"]] == [("kill", 3)]
    assert [action["args"]["count"] for action in task["actions"] if action["name"] == "attack"] == [1, 1, 1]

"""`gitm eval planning`, as a user runs it."""

import json

import pytest

from gitm.evaluation.evaluation import Evaluation
from gitm.llm.config import model_settings
from gitm.records.errors import InputError
from gitm.runtime.world_checks import check_world
from gitm.runtime.world_factory import WorldFactory
from gitm.tasks.task import Suite
from tests.command import answer, gitm
from tests.model_server import serving
from tests.planning.players import RULES, tasks

PILLAR = {"action_list": [{"name": "build", "args": {"blueprint": [[["bricks"]]] * 3}}], "done": True}


def test_a_run_with_a_model_is_shown_by_track_and_can_be_replayed(home, tmp_path):
    chosen = ("eval", "planning-short", "--only", "building/pillar,changed-rules/oak_boat")
    with serving(lambda text: json.dumps(PILLAR)) as (url, _):
        shown = gitm(*chosen, "--model", "openai:m", "--base-url", url, "--out", tmp_path / "run").stdout
    assert "building" in shown and "1 of 1" in shown and "stats --rank" in shown
    again = answer(*chosen, "--replay", tmp_path / "run", "--out", tmp_path / "again")
    first = json.loads((tmp_path / "run" / "result.json").read_text())
    assert all(again[key] == first[key] for key in ("by_scenario", "model_calls", "statuses"))


def test_a_tasks_budget_holds_unless_the_user_gives_one(home):
    def budget(**flags):
        settings = RULES.model_copy(update={"model": model_settings({"model": "openai:m", **flags})})
        return settings.for_task(tasks()["tech-tree/stick"]).model.max_calls

    assert (budget(), budget(max_calls=300)) == (tasks()["tech-tree/stick"].max_calls, 300)


def test_a_world_in_which_a_track_cannot_work_is_refused(resources, tmp_path):
    with pytest.raises(InputError, match=r"discovery/coal .* leave out --world"):
        WorldFactory(RULES.model_copy(update={"save": tmp_path})).check(resources, [tasks()["discovery/coal"]], 0)
    on_a_server = RULES.model_copy(update={"server": "127.0.0.1"})  # which is not joined
    check_world(on_a_server, [tasks()["tech-tree/stick"], tasks()["open-ended/hour"]])
    for id_ in ("changed-rules/coal", "recovery/new-goal", "orders/exactly", "building/hut"):
        with pytest.raises(InputError, match="leave out --server"):
            check_world(on_a_server, [tasks()[id_]])


def test_conditions_are_refused_where_there_is_no_goal_to_perturb(resources, tmp_path):
    suite = Suite(name="planning", tasks=(tasks()["building/hut"],))
    with pytest.raises(InputError, match="leave out --conditions"):
        Evaluation(resources, suite, suite.tasks, [0], ["combined"]).start(RULES, tmp_path)

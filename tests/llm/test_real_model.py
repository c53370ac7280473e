"""A real model: live where there is one, and from a recording."""

import json
import os
from pathlib import Path

import pytest

from gitm.interface import action_table
from gitm.llm.model import Model
from gitm.memory.snapshot import Snapshot
from gitm.planner.llm import LLMPlanner
from gitm.records.errors import InputError
from gitm.records.plans import Goal, Objective, Query, State
from gitm.records.settings import Parts
from gitm.runtime import world_factory
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.recording import record, replayed
from gitm.runtime.settings import Settings
from gitm.tasks.task import Task
from tests.model_server import settings
from tests.scenes import Scene

RECORDED = Path(__file__).with_name("recorded.jsonl")


@pytest.mark.skipif(not os.environ.get("GITM_TEST_MODEL_URL"), reason="GITM_TEST_MODEL_URL is not set")
def test_a_real_call_gives_a_plan_within_the_schema_and_counts_its_tokens(facts):
    model = Model(
        settings(os.environ["GITM_TEST_MODEL_URL"], model="smollm2-135M", detail="brief", max_reply_tokens=600)
    )
    goal = Goal(object="oak_log", any_of="log", count=3, method="gather", source=("oak_log",))
    plan = LLMPlanner(model, facts, action_table.ACTIONS, Parts()).plan(Query(goal=goal, state=State(), failures=1))
    assert {action_table.check(action, facts).object for action in plan.action_list} == {"log"}
    usage = model.meter.usage
    assert (usage.model_calls, usage.tokens_estimated, usage.prompt_tokens > 300) == (1, False, True)


def play(episode):
    scene = Scene(episode.resources).fill("birch_log", (60, 64, 0), (60, 69, 0))
    return EpisodeSession(episode, world_factory.PreparedWorld(scene.world, scene.spawn())).play()


@pytest.fixture(scope="module")
def recorded(resources):
    if url := os.environ.get("GITM_TEST_RECORD_URL"):
        run = Settings(
            time_limit=600, model=settings(url, model="smollm2-1.7B", detail="brief"), parts=Parts(memory=False)
        )
        task = Task(id="stone pickaxe", wants=(Objective(name="stone_pickaxe"),))
        record(
            episode := Episode(resources, task, run, 0, resources.components(run.model, run.parts, Snapshot())),
            RECORDED,
        )
        play(episode)
    return RECORDED.read_text().splitlines()


def test_a_recorded_run_of_a_real_model_replays_to_a_stone_pickaxe(resources, recorded):
    result = play(replayed(resources, RECORDED))
    answers = [json.loads(line)["answer"] for line in recorded[1:]]
    assert (result.success, result.planner, list(result.plans)) == (True, "model:smollm2-1.7B", ["model"])
    assert (result.model_calls, result.prompt_tokens) == (len(answers), sum(a["prompt_tokens"] for a in answers))


def test_a_log_replays_as_people_save_it_and_when_a_prompt_was_reworded(resources, recorded, tmp_path, caplog):
    text = "\r\n\r\n".join(recorded).replace("survival mode", "a world")
    (file := tmp_path / "log.jsonl").write_text(text, "utf-8-sig", newline="")
    assert play(replayed(resources, file)).success
    assert caplog.text.count("not as logged") == 1


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (lambda lines: [*lines[:3], lines[3][:50]], "ends after 2 exchanges"),
        (lambda lines: [lines[0], *lines[2:]], "has left its log: exchange 1"),
    ],
)
def test_a_replay_that_outruns_or_leaves_its_log_says_where(resources, recorded, tmp_path, edit, told):
    (file := tmp_path / "log.jsonl").write_text("\n".join(edit(recorded)))
    result = play(replayed(resources, file))
    assert (result.status, told in result.reason) == ("error", True)


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (lambda lines: [], "is no exchange log"),
        (lambda lines: [lines[0].replace('"format":1', '"format":2')], "from a later gitm"),
        (lambda lines: [lines[0].replace('"vanilla"', '"fast"')], "first line is damaged"),
        (lambda lines: [lines[0].replace('"name":"stone_pickaxe"', '"name":"laser"')], "first line is damaged"),
        (lambda lines: [lines[0].replace('"server":null', '"server":"a:1"')], "on a server"),
        (lambda lines: [lines[0], "[" * 9999, *lines[1:]], "Line 2 of .* is damaged"),
    ],
)
def test_a_log_that_cannot_be_replayed_is_refused_with_the_cause(resources, recorded, tmp_path, edit, told):
    (file := tmp_path / "log.jsonl").write_text("\n".join(edit(recorded)))
    with pytest.raises(InputError, match=told):
        replayed(resources, file)

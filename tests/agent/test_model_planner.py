import socket
import time

import pytest

from gitm.agent.model_planner import ModelPlanner
from gitm.interface.table import ACTIONS
from gitm.llm.chat import Chat
from gitm.memory.store import Store
from tests.model_server import Reply, plan, serving
from tests.scenes import Scene

PLANKS = plan(("craft", {"object": "oak_planks", "count": 4}))


@pytest.fixture
def ask(kit, tmp_path):
    def ask(*replies):
        """Plays "oak planks" from a log, with those replies in turn and the last one ever after."""
        scene, queue = Scene(kit), list(replies)
        scene.spawn(oak_log=1)
        with serving(lambda query: queue.pop(0) if len(queue) > 1 else queue[0]) as (url, requests):
            planner = ModelPlanner(Chat("scripted", url))
            return scene.solve("oak planks", planner=planner, memory=Store(tmp_path / "memory.db")), requests

    return ask


def last_query(requests):
    return requests[-1]["messages"][-1]["content"]


def test_the_request_has_the_fixed_sections_first_a_schema_and_no_temperature(ask):
    result, (request,) = ask(PLANKS)
    assert (result.success, result.planner, result.model_calls) == (True, "model:scripted", 1)
    assert "- dig_down(ylevel, object?)" in request["messages"][0]["content"]
    assert "Goal: 4 more oak_planks\nMaterials: 1 oak_log\nInfo: About oak_planks." in last_query([request])
    actions = request["response_format"]["json_schema"]["schema"]["properties"]["action_list"]["items"]["anyOf"]
    assert len(actions) == len(ACTIONS)
    assert "temperature" not in request


def test_the_first_success_is_the_next_runs_reference_plan(ask):
    assert "Reference plan" not in last_query(ask(PLANKS)[1])
    assert 'Reference plan: [{"name": "craft"' in last_query(ask(PLANKS)[1])


def test_a_decoy_plan_in_the_models_thinking_is_not_run(ask):
    decoy = plan(("place", {"object": "oak_log"}))
    result, requests = ask(f"<think>```json\n{decoy}\n```</think>Here {{it}} is:\n```json\n{PLANKS}\n```")
    assert (result.success, len(requests)) == (True, 1)


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (Reply(PLANKS[:30], finish="length"), "cut off"),
        (f"<think>{PLANKS}", "not a plan"),
        ("I would craft planks.", "not a plan"),
        ('{"action_list": ' + "[" * 5000 + "]" * 5000 + "}", "not a plan"),
        (plan(("saw", {})), "no action called 'saw'"),
        (plan(("craft", {"object": "__import__('os')"})), "Nothing is called"),
    ],
    ids=range(6),
)
def test_the_next_query_says_what_was_wrong_with_a_reply(ask, bad, told):
    result, requests = ask(bad, PLANKS)
    assert (result.success, len(requests)) == (True, 2)
    assert told in last_query(requests)


@pytest.mark.parametrize("reply", [plan(("craft", {"object": "chest"})), plan(("go_up", {})), "no"])
def test_a_model_that_repeats_itself_is_given_up_early_and_rules_never_step_in(ask, reply):
    result, requests = ask(reply)
    assert (result.status, len(requests), result.inventory) == ("gave_up", 3, {"oak_log": 1})


def test_a_goal_gets_thirty_queries_at_most(ask):
    result, requests = ask(*(plan(("craft", {"object": "chest", "count": n})) for n in range(1, 50)))
    assert (result.status, len(requests)) == ("gave_up", 30)


@pytest.mark.parametrize(
    ("status", "told"),
    [(401, "OPENAI_API_KEY"), (404, "no model 'scripted'"), (429, "rate limit"), (500, "failed 3 times")],
)
def test_each_http_error_has_its_own_message_and_none_enters_memory(ask, tmp_path, status, told):
    result, _ = ask(Reply("oops", status=status, headers={"Retry-After-Ms": 1}))
    assert result.status == "error"
    assert told in result.reason
    assert Store(tmp_path / "memory.db").plans() == []


def test_the_wait_that_a_server_asks_for_is_honoured(kit):
    times = []

    def script(query):
        times.append(time.monotonic())
        return Reply(status=429, headers={"Retry-After": 1}) if len(times) == 1 else "fine"

    with serving(script) as (url, _):
        assert Chat("scripted", url).ask([("user", "hello")], {"title": "any"}) == "fine"
    assert times[1] - times[0] >= 1


def test_a_closed_port_is_named_without_the_password(scene):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        scene.spawn(oak_log=1)
        result = scene.solve("oak planks", planner=ModelPlanner(Chat("m", f"http://me:secret@127.0.0.1:{port}/v1")))
    assert f"No answer from 127.0.0.1:{port}" in result.reason
    assert "secret" not in result.model_dump_json()

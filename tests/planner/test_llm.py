import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.interface.action_table import ACTIONS
from gitm.llm.exchange import estimate_tokens
from gitm.memory.store import MemoryStore
from gitm.planner.prompt import query_text
from gitm.records.plans import Feedback, Goal, Query, State, Turn
from tests.model_server import Reply, goal_of, in_turn, plan, queries, route, sensible, serving, settings
from tests.scenes import Scene

PLANKS = plan(("craft", {"object": "oak_planks", "count": 4}))


@pytest.fixture
def store(tmp_path):
    return MemoryStore(tmp_path / "memory.db")


@pytest.fixture
def ask(resources, store):
    def ask(*replies, **parts):
        """Plays "oak planks" from a log, with those plans in turn and the last one ever after."""
        scene = Scene(resources)
        scene.spawn(oak_log=1)
        with serving(in_turn(*replies)) as (url, requests):
            result = scene.solve("oak planks", model=settings(url), store=store, reuse=False, **parts)
        return result, queries(requests, "plan")

    return ask


def offered(request):
    """The arguments of each action in the request's schema."""
    fields = request["response_format"]["json_schema"]["schema"]["properties"]
    actions = [
        *fields.get("action_list", {}).get("items", {}).get("anyOf", []),
        *filter(None, [fields.get("last_action")]),
    ]
    return {one["properties"]["name"]["const"]: one["properties"]["args"]["properties"] for one in actions}


def plans_asked(requests):
    return [request for request in requests if request["response_format"]["json_schema"]["name"] == "plan"]


def test_assisted_the_first_plan_is_free_and_the_schema_is_narrowed_after_a_failure(scene):
    scene.fill("iron_ore", (2, 40, 0)).spawn(stone_pickaxe=1, oak_log=3)
    with serving(in_turn(plan(("go_up", {})), plan(("wait", {})))) as (url, requests):
        result = scene.solve("raw iron", seconds=5, model=settings(url), starter=True)
    first, second = plans_asked(requests)
    assert first["messages"][0] == second["messages"][0]
    assert (list(offered(first)), list(offered(second))) == (list(ACTIONS), ["equip", "explore", "dig_down", "mine"])
    assert offered(second)["dig_down"]["ylevel"] == {"type": "integer", "minimum": -16, "maximum": 48}
    assert ["Reference plan" in query for query in queries(requests, "plan")] == [False, True]
    assert result.assists == {"goal tree": 1, "plan": 1, "reference plan": 1}


@given(st.lists(st.text(max_size=400), max_size=40), st.integers(0, 400))
def test_working_memory_stays_within_its_tokens_and_keeps_the_latest_cause(facts, messages, budget):
    turns = [Turn(plan=None, feedback=(Feedback(action=None, ok=False, message=m, state=State()),)) for m in messages]
    turns.append(Turn(plan=None, feedback=(Feedback(action=None, ok=False, message="the cause", state=State()),)))
    query, model = (
        Query(goal=Goal(object="dirt", count=1, method="gather"), state=State()),
        settings("", history_tokens=budget),
    )
    text = query_text(facts, query.model_copy(update={"history": tuple(turns)}), model)
    assert estimate_tokens(text.removeprefix(query_text(facts, query, model)).removeprefix("\nTried:")) <= budget
    assert budget < 4 or text.endswith("the cause.")


def first_query(resources, detail):
    scene = Scene(resources)
    for number, block in enumerate(("poppy", "dandelion", "pumpkin", "melon", "sand", "clay", "gravel", "oak_log")):
        scene.fill(block, (2, 64, number - 4))
    scene.spawn(wooden_pickaxe=1)
    scene.summon("creeper", (-9, 64, 0))
    with serving(sensible) as (url, requests):
        scene.solve("stick", seconds=1, model=settings(url, detail=detail))
    return queries(requests, "plan")[0]


def test_the_query_shows_the_outlook_and_the_state_and_even_a_brief_one_shows_every_threat(resources):
    full, brief = first_query(resources, "full"), first_query(resources, "brief")
    outlook = ('Task: "obtain 1 stick"', "Later goals: 4 more planks, 4 more stick", "Time left: 1 ", "at [0, 64, 0]")
    assert [part for part in (*outlook, "wooden_pickaxe (59 uses left)") if part not in full or part in brief] == []
    for text in (full, brief):
        assert "Threats: 1 creeper (9 m)" in text and "oak_log (4 m)" in text and "(you hold 0 of 1)" in text


LOG_TO_STICKS = ("mine", {"object": "log"}), ("craft", {"object": "planks"}), ("craft", {"object": "stick"})


def test_a_plan_runs_on_past_its_goal_and_stops_once_the_task_is_done(scene, store):
    scene.fill("oak_log", (2, 64, 0)).spawn()
    with serving(in_turn(plan(*LOG_TO_STICKS, ("wait", {"seconds": 99})))) as (url, _):
        result = scene.solve("stick", model=settings(url), store=store)
    assert (result.success, result.plans, result.game_seconds < 20) == (True, {"model": 1}, True)
    assert [list(map(str, one.actions)) for one in store.plans()] == [["mine(object=log)"]]


def test_a_failure_after_the_goal_is_told_in_the_next_query(scene):
    scene.fill("oak_log", (2, 64, 0)).spawn()
    with serving(in_turn(plan(*LOG_TO_STICKS[::2]), plan(*LOG_TO_STICKS[1:]))) as (url, requests):
        assert scene.solve("stick", model=settings(url)).success
    assert "The last plan then stopped: craft(object=stick) failed" in queries(requests, "plan")[1]


def test_a_plan_that_only_looks_is_told_that_it_got_nothing_and_a_repeat_is_sampled_again(scene):
    scene.fill("oak_log", (2, 64, 0)).spawn()
    with serving(in_turn(plan(("explore", {"object": "log"})))) as (url, requests):
        scene.solve("log", model=settings(url), assist=False)
    assert queries(requests, "plan")[1].endswith("That plan got no log.")
    assert [request["temperature"] > 0 for request in plans_asked(requests)][:3] == [False, False, True]


def test_a_free_task_takes_turns_until_the_model_is_done_and_may_use_its_items_up(scene):
    scene.spawn(torch=2)
    placing = ("place", {"object": "torch"})
    turns = in_turn(plan(placing, done=False), plan(placing, done=False), plan())
    wish = '{"only_items":false,"goals":[{"item":"torch","count":2}]}'
    with serving(lambda query: wish if "Wish:" in query else turns(query)) as (url, requests):
        result = scene.solve("light this place up", model=settings(url), assist=False)
    assert (result.status, result.inventory, result.model_calls) == ("unscored", {}, 4)
    assert "Inventory: 2 torch" in queries(requests, "interpret")[0]
    assert queries(requests)[-1].count("place(object=torch)") == 2


def test_the_first_success_is_the_next_runs_reference_plan(ask):
    assert "Reference plan" not in ask(PLANKS)[1][-1]
    assert 'Reference plan: [{"name":"craft","args":{"object":"oak_planks","count":4}}]' in ask(PLANKS)[1][-1]


def test_a_decoy_plan_in_the_models_thinking_is_not_run(ask):
    decoy = plan(("place", {"object": "oak_log"}))
    result, asked = ask(f"<think>```json\n{decoy}\n```</think>Here {{it}} is:\n```json\n{PLANKS}\n```")
    assert (result.success, len(asked)) == (True, 1)


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (Reply(PLANKS[:30], cut_off=True), "cut off"),
        (f"<think>{PLANKS}", "not in the response format"),
        ("I would craft planks.", "not in the response format"),
        ('{"action_list": ' + "[" * 5000 + "]" * 5000 + "}", "not in the response format"),
        (plan(("saw", {})), "no action called 'saw'"),
        (plan(("craft", {"object": "__import__('os')"})), "Nothing is called"),
    ],
    ids=range(6),
)
def test_the_next_query_says_what_was_wrong_with_a_reply(ask, bad, told):
    result, asked = ask(bad, PLANKS)
    assert (result.success, len(asked)) == (True, 2)
    assert told in asked[-1]


@pytest.mark.parametrize("reply", [plan(("craft", {"object": "chest"})), plan(("go_up", {})), "no"])
def test_a_model_that_repeats_itself_is_given_up_early_and_rules_never_step_in(ask, reply):
    result, asked = ask(reply, starter=True)
    status = "invalid_format" if reply == "no" else "gave_up"
    assert (result.status, len(asked), result.inventory) == (status, 3, {"oak_log": 1})


def test_a_goal_gets_thirty_queries_at_most(ask):
    result, asked = ask(*(plan(("craft", {"object": "chest", "count": n})) for n in range(1, 50)))
    assert (result.status, len(asked)) == ("gave_up", 30)


@pytest.mark.parametrize("status", [401, 429, 500])
def test_an_http_error_ends_the_run_and_none_of_it_enters_memory(ask, store, status):
    result, _ = ask(Reply("oops", status=status, headers={"Retry-After-Ms": 1}))
    assert (result.status, f"answered {status}" in result.reason, store.plans()) == ("error", True, ())
    assert b"oops" not in store.path.read_bytes()


def test_the_run_works_where_there_is_no_key_no_temperature_and_no_embeddings(scene):
    scene.spawn(oak_log=1)
    with serving(sensible, refuses=["temperature"]) as (url, requests):
        assert scene.solve("stick", model=settings(url), starter=True).success
    assert {request["path"] for request in requests} == {"/v1/chat/completions"}


def test_without_feedback_the_planner_is_asked_the_same_again(ask):
    result, (first, second) = ask(plan(("craft", {"object": "chest"})), PLANKS, feedback=False, assist=False)
    assert (result.success, result.parts.feedback, second) == (True, False, first)


def test_without_decomposition_the_planner_gets_the_final_goal_alone(scene, store):
    scene.spawn(oak_log=1)
    whole = plan(("craft", {"object": "planks", "count": 2}), ("craft", {"object": "stick"}))
    with serving(lambda query: whole) as (url, requests):
        assert scene.solve("stick", model=settings(url), store=store, decomposition=False).success
    (query,) = queries(requests)
    assert (goal_of(query) == "1 more stick" and "Info:" in query, store.plans()) == (True, ())


def test_without_knowledge_nothing_is_retrieved_checked_or_narrowed(scene):
    scene.spawn(oak_log=1)
    routes = {"stick": route("craft", "dirt"), "dirt": route("mine")}
    with serving(lambda query: routes.get(query.removeprefix("Item: "), "no")) as (url, requests):
        scene.solve("stick", model=settings(url), knowledge=False)
    assert queries(requests, "decompose") == ["Item: stick", "Item: dirt"]
    assert "Inventory: 1 oak_log\nGoal: 1 more dirt" in queries(requests, "plan")[0]
    assert list(offered(requests[-1])) == list(ACTIONS)
    assert "enum" not in json.dumps(offered(requests[-1])["mine"])


def test_the_manual_shows_the_prompt_that_is_sent(scene):
    scene.spawn(stone_pickaxe=1, oak_log=3)
    with serving(in_turn(plan(("mine", {"object": "raw_iron", "count": 1})))) as (url, requests):
        scene.solve("raw iron", model=settings(url), assist=False)
    second = plans_asked(requests)[1]
    page = (Path(__file__).parents[2] / "docs/prompt.md").read_text("utf-8")
    shown = re.findall(r"```text\n(.*?)\n```", page, re.DOTALL)
    assert shown == [second["messages"][at]["content"] for at in (0, -1)]

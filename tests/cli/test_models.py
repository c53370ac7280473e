"""The commands with a model, run as users run them."""

import json

import pytest

from tests import command
from tests.in_process import answer, gitm
from tests.model_server import Reply, in_turn, plan, queries, sensible, serving

pytestmark = pytest.mark.usefixtures("home")
KEY = "sk-a-very-secret-key"


def model(url):
    return "--model", "scripted", "--base-url", url


def outcome(file):
    return json.loads(file.read_text()) | {"wall_seconds": 0}


def test_a_diamond_is_cheap_keeps_no_secret_and_replays_with_no_model(tmp_path, home):
    def script(query):
        if "more wooden_pickaxe" in query and "it takes 3 iron_ingot" not in query:
            return plan(("craft", {"object": "iron_pickaxe"}))
        return Reply(f"Your key is {KEY}. {sensible(query)}", tokens=None)

    with serving(script) as (url, requests):
        address = url.replace("//", "//me:a-long-password@")
        options = ["--no-starter", "--preset", "paper", "--out", tmp_path / "live"]
        result = command.answer("solve", "obtain diamond", *model(address), *options, OPENAI_API_KEY=KEY)
    assert (result["success"], result["planner"], result["model_calls"]) == (True, "model:scripted", len(requests))
    assert result["prompt_tokens"] < 40_000
    written = b"".join(path.read_bytes() for path in [*(tmp_path / "live").iterdir(), home / "memory.db"])
    assert (KEY.encode() in written, b"a-long-password" in written) == (False, False)
    assert len((tmp_path / "live/exchanges.jsonl").read_text().splitlines()) == 1 + len(requests)

    memory = answer("memory", "export")
    gitm("solve", "--replay", tmp_path / "live", "--out", tmp_path / "again")
    assert outcome(tmp_path / "again/result.json") == outcome(tmp_path / "live/result.json")
    assert (tmp_path / "again/trace.jsonl").read_bytes() == (tmp_path / "live/trace.jsonl").read_bytes()
    assert answer("memory", "export") == memory
    assert "is a run of 'obtain diamond'" in gitm("solve", "stick", "--replay", tmp_path / "live", status=2).stderr


def test_a_failing_model_server_is_exit_status_3_and_a_spent_budget_is_1(home):
    with serving(lambda query: Reply(status=401)) as (url, _):
        assert answer("solve", "stick", *model(url), status=3)["status"] == "error"
        assert "401" in next(home.glob("logs/*/exchanges.jsonl")).read_text()
        (home / "gitm.toml").write_text(f'model = "scripted"\nbase_url = "{url}"')
        assert answer("solve", "stick", status=1, GITM_MAX_CALLS="0")["status"] == "budget"
        assert answer("plan", "stick", "--max-calls", 0, status=1)["status"] == "budget"


def test_solve_and_plan_take_a_free_request():
    with serving(in_turn('{"goals": [{"item": "crafting table"}]}', to="Wish:")) as (url, _):
        tree = answer("plan", "somewhere to work", *model(url))
        result = answer("solve", "somewhere to work", *model(url))
    assert (tree["decomposer"], tree["model_calls"], tree["steps"][-1]["object"]) == (
        "model:scripted",
        4,
        "crafting_table",
    )
    assert (result["success"], result["goal"], result["model_calls"]) == (True, {"crafting_table": 1}, 3)
    assert answer("memory", "forget", "Somewhere to work") == {"plans": 0, "replies": 1}


def test_learn_keeps_to_its_budget_goes_on_later_and_leaves_nothing_to_ask(tmp_path):
    with serving(sensible) as (url, requests):
        options = ["learn", "wooden", "pickaxe", *model(url), "--seeds", "0-4", "--preset", "paper", "--no-starter"]
        cuts = [command.answer(*options, "--max-calls", calls, "--workers", 2, status=1) for calls in (4, 5)]
        assert ([(cut["status"], cut["model_calls"]) for cut in cuts], len(requests)) == (
            [("budget", 4), ("budget", 5)],
            9,
        )
        learned = command.answer(*options, "--workers", 2)
        assert list(learned["goals"]) == ["log", "planks", "stick", "crafting_table", "wooden_pickaxe"]
        assert {(one["successes"], one["proven_by"]) for one in learned["goals"].values()} == {(5, "model:scripted")}
        assert (learned["goals"]["log"]["episodes"], len(queries(requests, "summarise"))) == (4, 5)
        *_, last = (query for query in queries(requests, "plan") if "Goal: 1 more wooden_pickaxe" in query)
        assert "stick" in last.partition("Inventory:")[2]
        result = answer("solve", "wooden pickaxe", "--seed", 1000, *model(url))
    assert (result["success"], result["model_calls"], list(result["plans"])) == (True, 0, ["memory"])


def test_memory_is_exported_forgotten_and_imported_whole(tmp_path):
    gitm("solve", "stick")
    gitm("memory", "export", file := tmp_path / "mine.json")
    assert answer("memory", "forget", "Sticks", "log")["plans"] == 2
    assert [row["goal"].endswith("planks") for row in answer("memory", "list")] == [True]
    gitm("memory", "forget", status=2)
    gitm("memory", "forget", "--all")
    assert answer("memory", "list") == []
    for _ in range(2):
        gitm("memory", "import", file)
        assert answer("memory", "export") == json.loads(file.read_text())
    assert "by rules" in gitm("memory", "show", "diamond", "--starter").stdout


def test_the_ablation_learns_apart_prints_five_rows_beside_the_papers_and_a_row_replays(tmp_path):
    out = tmp_path / "ablation"
    with serving(sensible) as (url, requests):
        options = ["eval", "ablation", *model(url), "--seeds", "0", "--time-limit", 40, "--out", out]
        done = command.gitm(*options, "--workers", 2, "--json")
        asked = len(requests)
        assert (answer(*options), len(requests)) == (json.loads(done.stdout), asked)
    ablation = json.loads(done.stdout)
    assert (ablation["preset"], ablation["episodes"], answer("memory", "list")) == ("paper", 5, [])
    assert ablation["model_calls"] + ablation["learning"]["model_calls"] == asked
    assert [row["paper"]["diamond"] for row in ablation["rows"]] == [0, 0, 5, 35, 67.5]
    assert (
        "+ knowledge" in done.stderr
        and "(67.5)" in done.stderr
        and "not like for like" in " ".join(done.stderr.split())
    )
    results = [outcome(file) for file in sorted(out.glob("*/episodes/diamond-0.json"))]
    parts = ("decomposition", "feedback", "knowledge", "memory")
    assert [sum(result["parts"][part] for part in parts) for result in results] == [0, 1, 2, 3, 4]
    assert ["wooden_pickaxe" in result["milestones"] for result in results] == [False] * 3 + [True] * 2
    assert list(results[-1]["plan_origins"]) == ["model:scripted"]

    gitm("eval", "diamond", "--replay", out / "4-knowledge", "--seeds", "0", "--out", tmp_path / "again")
    assert outcome(tmp_path / "again/episodes/diamond-0.json") == results[3]

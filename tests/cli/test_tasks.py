"""Task files from the command line: listing, planning and generating them."""

import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from gitm.cli.app import app
from gitm.records.errors import InputError
from gitm.runtime.outlining.outline import names_tasks
from tests.command import gitm

pytestmark = pytest.mark.usefixtures("home")
SCENES = {
    "bowl": ("Craft a bowl", "give @s oak_log 4", "setblock ~2 ~ ~ crafting_table"),
    "dance": ("Dance à deux",),
    "fight": ("Fight the monsters", "summon zombie ~3 ~ ~", "summon zombie ~4 ~ ~"),
    "ore": ("Mine iron ore", "give @s diamond_pickaxe", "setblock ~2 ~ ~ iron_ore"),
    "rest": ("Sleep in a bed", "give @s red_bed", "time set midnight"),
}


def run(*args):
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "my tasks").mkdir()
    for name, (text, *commands) in SCENES.items():
        (folder / f"{name}.yaml").write_text(json.dumps({"text": text, "custom_init_commands": commands}))
    return folder


def test_the_tech_tree_is_listed_out_of_the_box():
    rows = json.loads(run("eval", "minedojo-techtree", "--list", "--json").stdout)
    reasons = Counter((row["supported"], row["reason"]) for row in rows)
    assert reasons == {(True, None): 213}


def test_the_list_says_who_scores_each_task(folder):
    rows = json.loads(run("eval", folder, "--list", "--json", "--only", "bowl,dance").stdout)
    assert [(row["id"], row["scorer"]) for row in rows] == [("bowl", "world"), ("dance", "judge")]
    assert rows[0]["goal"] == {"craft bowl": 1}


def test_plan_exports_a_line_for_each_task_and_counts_the_actions(folder):
    done = run("plan", folder)
    lines = {line["id"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert {id_: line["action_counts"] for id_, line in lines.items()} == {
        "bowl": {"craft": 2},
        "dance": {},
        "fight": {"attack": 2},
        "ore": {"dig": 1},
        "rest": {"sleep": 1},
    }
    assert [goal["object"] for goal in lines["bowl"]["goals"]] == ["oak_planks", "bowl"]
    assert (lines["dance"]["feasible"], lines["dance"]["text"]) == (False, "Dance à deux")
    assert done.stdout.isascii()
    assert "Planned 4 of 5 tasks, by rules. Actions: 2 craft, 2 attack, 1 dig, 1 sleep." in done.stderr


def test_plan_writes_the_lines_to_a_file_and_keeps_what_is_unsupported(tmp_path):
    (suite := tmp_path / "two.toml").write_text(
        'format = "gitm-tasks/1"\n[tasks]\naxe = { objectives = [{ kind = "use", name = "stone_axe" }] }\n'
        'beacon = { instruction = "Make a beacon.", unsupported = "It needs the wither." }\n'
    )
    told = json.loads(run("plan", suite, "--out", tmp_path / "a.jsonl", "--json").stdout)
    axe, beacon = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    assert told == {"tasks": [axe, beacon], "action_counts": Counter(action["name"] for action in axe["actions"])}
    assert [(action["name"], action["args"]["object"]) for action in axe["actions"][-2:]] == [
        ("craft", "stone_axe"),
        ("use", "stone_axe"),
    ]
    assert (beacon["feasible"], beacon["reason"], beacon["actions"]) == (False, "It needs the wither.", [])


@pytest.mark.parametrize("args", [("minedojo-techtree", "--no-gather"), ("diamond", "--only", "x")])
def test_plan_refuses_an_option_of_the_other_kind_of_input(args):
    with pytest.raises(InputError, match="go with a goal"):
        run("plan", *args)


def test_what_reads_as_a_goal_is_one_whatever_lies_in_the_folder(facts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("bowl", "simple"):
        (tmp_path / name).mkdir()
    texts = "bowl", "diamond", "something warm", "./bowl", "simple", "overworld", "missing.yaml"
    assert [names_tasks(facts, text) for text in texts] == [False] * 3 + [True] * 4


def test_a_generated_assessment_is_evaluated_with_its_own_settings(tmp_path):
    fields = "--goal", "4 sticks", "--seed", "5", "--difficulty", "peaceful", "--inventory", "oak_log=1-3"
    path = tmp_path / "new" / "set.json"
    run("tasks", "generate", "assessment", "--episodes", 2, *fields, "--out", path)
    assert run("tasks", "generate", "assessment", "--episodes", 2, *fields).stdout == path.read_text()
    summary = json.loads(run("eval", path, "--out", tmp_path / "out", "--json").stdout)
    assert (summary["episodes"], summary["successes"]) == (2, 2)
    results = [json.loads(file.read_text()) for file in sorted(tmp_path.glob("out/episodes/*.json"))]
    assert [(result["seed"], result["difficulty"]) for result in results] == [(5, "peaceful")] * 2


def test_a_bad_file_ends_with_status_2_and_its_fix(tmp_path):
    (path := tmp_path / "task.yaml").write_text("custom_init_commands: []")
    assert gitm("eval", path, "--list", status=2).stderr == f"Error: {path}: text: it is missing; add it.\n"

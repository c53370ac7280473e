"""What gitm does not read or run of its input, it says."""

import gzip
import json

import pytest

from gitm.tasks.loading import load_tasks
from tests.in_process import answer, gitm

STICKS = {"type": "techtree", "goal": "Make sticks.", "target": "stick", "initial_inventory": {"oak_planks": 2}}


def test_each_glob_that_matches_nothing_is_named():
    done = gitm("eval", "overworld", "--list", "--only", "stick, iron_ingt,,moon*")
    assert done.stdout.split() == ["stick"]
    first, second = done.stderr.splitlines()
    assert "'iron_ingt'" in first and "Did you mean 'iron_ingot'?" in first and "'moon*'" in second


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ({"text": "Craft a bowl", "time_limit": 5, "Seed": 3, "defaults": ["base"]}, "'Seed', 'time_limit'."),
        ({"a": STICKS | {"weather": "rain", "depth": 0}, "b": STICKS | {"weather": "sun"}}, "'weather'."),
        (
            {
                "a": {
                    "goal": "Build.",
                    "blueprint": {"turn": 1, "levels": [{"coordinates": [0, -60, 0], "placement": [["dirt"]]}]},
                }
            },
            "'turn'.",
        ),
        ({"creative:0": {"prompt": "Dance.", "guidance": "Left, right.", "max_steps": 9}}, "'max_steps'."),
    ],
)
def test_unknown_keys_are_named_once_for_their_file(tmp_path, content, keys):
    (path := tmp_path / "tasks.json").write_text(json.dumps(content))
    (line,) = gitm("tasks", "list", path).stderr.splitlines()
    assert str(path) in line and line.endswith(f"ignores: {keys}")


@pytest.mark.parametrize("source", ["minedojo", "minestudio/simple", "minecollab/cooking", "minecollab/construction"])
def test_the_fields_own_files_get_no_warning(facts, outside_data, source, caplog):
    assert load_tasks(facts, outside_data / source).tasks
    assert not caplog.records


def test_a_task_of_an_unknown_type_is_unsupported_and_the_rest_are_played(home, tmp_path):
    tasks = {"long_run": {"Type": "beat_game", "goal": "Finish the game.", "agent_count": "many"}, "sticks": STICKS}
    (path := tmp_path / "tasks.json").write_text(json.dumps(tasks))
    summary = answer("eval", path, "--out", tmp_path / "out")
    assert summary["statuses"] == {"unsupported": 1, "success": 1}
    assert "'beat_game'" in summary["tasks"]["long_run"]["reason"]


@pytest.mark.parametrize("command", ["eval", "plan"])
@pytest.mark.parametrize("name", ["post.schem", "Post.LITEMATIC"])
def test_a_schematic_is_not_told_to_be_saved_as_text(home, tmp_path, monkeypatch, name, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(gzip.compress(b"\x0a\x00\x00\x00"))
    told = gitm(command, name, status=2).stderr
    assert "schematic" in told and "UTF-8" not in told

"""The prompts hold all that a player needs: a script that knows nothing of the game wins by reading them."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.in_process import gitm

READER = Path(__file__).parents[2] / "benchmarks" / "prompt_reader.py"


@pytest.fixture(scope="module")
def base_url():
    with subprocess.Popen([sys.executable, READER, "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/v1"
        finally:
            server.terminate()


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(READER.read_text())))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


@pytest.mark.parametrize(
    "tasks",
    [("diamond", "--preset", "paper"), ("planning", "--only", "changed-rules/oak_boat")],
    ids=["diamond", "changed-rules"],
)
def test_it_succeeds_unassisted(tasks, base_url, tmp_path):
    model = ("--model", "prompt-reader", "--base-url", base_url, "--no-memory")
    gitm("eval", *tasks, "--seeds", 0, *model, "--out", tmp_path / "out")
    (episode,) = (json.loads(path.read_text()) for path in (tmp_path / "out" / "episodes").glob("*.json"))
    assert episode["success"], episode["reason"]
    assert not episode["assists"]

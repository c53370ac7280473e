"""An --out folder holds the files of one run."""

import json
from contextlib import suppress

import pytest

import gitm as api
from gitm.runtime.storage.out_folder import locked
from tests import command
from tests.evaluation.runs import model
from tests.in_process import answer, gitm
from tests.model_server import sensible, serving

pytestmark = pytest.mark.usefixtures("home")
STICK = ("solve", "stick", "--inventory", "oak_planks=2")


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file())


def test_a_killed_run_leaves_nothing_of_the_one_before_and_frees_the_folder(tmp_path):
    out = tmp_path / "out"
    gitm(*STICK, "--out", out)
    gitm("view", out, "--no-open")
    long = command.started("solve", "64 diamonds", "--time-limit", 100_000, "--out", out)

    def has_begun():
        with suppress(FileNotFoundError):  # the old trace is removed before the new one is made
            return b"64 diamonds" in (out / "trace.jsonl").read_bytes()

    try:
        command.wait_for(has_begun)
        assert "Another run is writing to" in gitm(*STICK, "--out", out, status=2).stderr
    finally:
        long.kill()
        long.communicate()
    assert names(out) == ["trace.jsonl"]
    assert answer(*STICK, "--out", out)["success"]


def test_a_new_run_removes_the_page_the_exchanges_and_the_teams_files_of_the_old(tmp_path):
    out = tmp_path / "out"
    with serving(sensible) as (url, _):
        gitm(*STICK, *model(url), "--out", out)
    gitm("view", out, "--no-open")
    gitm(*STICK, "--agents", 2, "--out", out)
    assert names(out) == ["bots/gitm0/memory.json", "bots/gitm1/memory.json", "result.json", "trace.jsonl"]
    (out / "notes.txt").touch()
    gitm(*STICK, "--out", out)
    assert names(out) == ["notes.txt", "result.json", "trace.jsonl"]


def test_a_replay_keeps_the_log_that_it_reads_and_replaces_another_runs(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    with serving(sensible) as (url, _):
        gitm(*STICK, *model(url), "--no-memory", "--out", first)
        gitm(*STICK, *model(url), "--no-memory", "--seed", 1, "--out", second)
    log = (first / "exchanges.jsonl").read_bytes()
    gitm("solve", "--replay", first, "--out", first)
    gitm("solve", "--replay", first, "--out", second)
    assert (first / "exchanges.jsonl").read_bytes() == log
    assert json.loads((second / "exchanges.jsonl").read_text().splitlines()[0])["run"]["seed"] == 0


def test_bad_input_and_a_first_run_remove_nothing(tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "report.html").write_text("mine")
    gitm(*STICK, "--out", out)
    gitm("solve", "dimond", "--out", out, status=2)
    gitm(*STICK, "--biome", "moon", "--out", out, status=2)
    assert names(out) == ["report.html", "result.json", "trace.jsonl"]


def test_an_evaluation_has_its_folder_to_itself_and_outdates_its_page(tmp_path):
    out = tmp_path / "out"
    run = ("eval", "overworld", "--only", "stick", "--inventory", "oak_planks=2", "--out", out)
    with locked(out):
        assert "Another run is writing to" in gitm(*run, status=2).stderr
        for call in (lambda: api.solve("stick", out=out), lambda: api.evaluate("diamond", out=out)):
            with pytest.raises(api.GitmError, match="Another run"):
                call()
    gitm(*run, "--seeds", "0")
    gitm("view", out, "--no-open")
    gitm(*run, "--seeds", "0")
    assert (out / "report.html").exists()
    gitm(*run, "--seeds", "0-1")
    assert not (out / "report.html").exists()

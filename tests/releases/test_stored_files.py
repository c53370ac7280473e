"""What a release stored opens whole today. Each folder here holds files as that release wrote them: never edit one."""

import base64
import gzip
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
import yaml
from pydantic_core import to_jsonable_python

from gitm.agent.remote.messages import Input, Output
from gitm.evaluation.results.folder import ResultsFolder
from gitm.evaluation.results.run import Run
from gitm.game.facts import GameFacts
from gitm.game.palette import Palette
from gitm.llm.log import read_log
from gitm.memory.world_store import WorldStore
from gitm.records.events import Event, Said
from gitm.records.results import Ablation, Comparison, GradedResult, Learning, Result, Summary
from gitm.runtime.outlining.outline import TaskOutline
from gitm.runtime.recording import Recording
from gitm.runtime.storage.team_files import keep_memories, score_sheet
from gitm.runtime.storage.trace import read_trace
from tests.in_process import answer, gitm

RELEASE = Path(__file__).parent / "0.7.0"
LATER = "../0.9.0"  # from that folder; the last release without dimensions


def files(*patterns):
    found = sorted(path.relative_to(RELEASE).as_posix() for pattern in patterns for path in RELEASE.glob(pattern))
    assert found
    return found


def stored(name):
    return yaml.safe_load((RELEASE / name).read_bytes()) if name.endswith("yaml") else lines(name, whole=True)[0]


def lines(name, whole=False):
    text = (RELEASE / name).read_text("utf-8")
    return [json.loads(line) for line in ([text] if whole else text.splitlines())]


def assert_kept(old, new, place="the file"):
    """Every stored value is in what was read. What was read may have more keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place} lost {key}"
            assert_kept(value, new[key], f"{place}.{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), place
        for number, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{place}.{number}")
    else:
        assert old == new, place


def assert_opens(old, shape):
    assert_kept(old, shape.model_validate(old).model_dump(mode="json"))


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RELEASE, tmp_path / "release")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("solve/result.json", Result),
        ("eval/result.json", Summary),
        ("team/result.json", Summary),
        ("stats.yaml", Summary),
        ("comparison.yaml", Comparison),
        ("ablation/result.json", Ablation),
        ("ablation/learning.json", Learning),
        (f"{LATER}/solve/result.json", Result),
        (f"{LATER}/eval/result.json", Summary),
        *((name, Run) for name in files("*/run.json", f"{LATER}/*/run.json")),
        *((name, GradedResult) for name in files("*/episodes/*.json", f"{LATER}/*/episodes/*.json")),
    ],
)
def test_a_result_opens_whole(name, shape):
    assert_opens(stored(name), shape)


@pytest.mark.parametrize("name", files("**/*trace.jsonl", f"{LATER}/solve/trace.jsonl"))
def test_a_trace_opens_whole(name):
    (header, *events), trace = lines(name), read_trace(RELEASE / name)
    for event in events:
        if event.get("seen"):
            event["seen"] = zlib.decompress(base64.b64decode(event["seen"])).hex()
    assert_kept(header, trace.header.model_dump(mode="json"))
    assert_kept(events, to_jsonable_python(trace.events, bytes_mode="hex"))


def test_the_traces_hold_every_kind_of_event_of_their_release():
    kinds = {event["kind"] for name in files("**/*trace.jsonl") for event in lines(name)[1:]}
    assert len(kinds) == 14
    assert kinds <= {event.__dataclass_fields__["kind"].default for event in get_args(Event)}


@pytest.mark.parametrize("name", files("**/*exchanges.jsonl", "**/*.judge.jsonl"))
def test_an_exchange_log_opens_whole(name):
    header, exchanges = read_log(RELEASE / name)
    assert_kept(lines(name), to_jsonable_python([header, *exchanges]))
    if "judge.jsonl" not in name:
        assert_opens(header.run, Recording)


def test_an_exchange_log_replays(home):
    again, old = answer("solve", "--replay", RELEASE / "solve"), stored("solve/result.json")
    assert_kept({key: old[key] for key in ("success", "inventory", "model_calls", "prompt_tokens", "memory")}, again)


def test_an_agent_log_opens_whole():
    header, turn = lines("agent/episodes/stick-0.agent.jsonl")
    assert header["format"] == 1
    assert turn.pop("seconds") >= 0
    assert_opens({"id": 0, "instruction": turn.pop("instruction")}, Input)
    assert_opens({"request_id": "0", "source_id": 0, "candidate_index": 0, "memory": {}} | turn, Output)


@pytest.mark.parametrize("name", ["eval", "death", "team", "judged", "agent", f"{LATER}/eval"])
def test_a_results_folder_gives_the_figures_that_it_stored(name):
    assert_kept(stored(f"{name}/result.json"), answer("stats", RELEASE / name))


@pytest.mark.parametrize("name", ["solve", "eval", "death", "team", "judged", "agent", "ablation", "memory.json"])
def test_it_can_be_viewed(home, copy, name):
    shown = answer("view", copy / name, "--no-open")
    assert (Path(shown["page"]).stat().st_size, shown["replays_left_out"]) == (shown["bytes"], 0)


def test_memory_opens_whole(home):
    shutil.copy(RELEASE / "home/memory.db", home)
    old = stored("memory.json")
    assert old["plans"] and old["replies"]
    assert_kept(old, json.loads(gitm("memory", "export").stdout))


def test_both_memories_of_a_release_without_dimensions_open_whole(home):
    shutil.copytree(RELEASE / LATER / "home", home, dirs_exist_ok=True)
    with closing(sqlite3.connect(home / "worlds.db")) as db:
        old = [json.loads(entry) for (entry,) in db.execute("SELECT entry FROM entries ORDER BY rowid")]
    entries = WorldStore(home / "worlds.db").load("seed:1").entries
    assert_kept(old, to_jsonable_python(entries))
    assert {entry.dimension for entry in entries} == {"overworld"}
    assert len(json.loads(gitm("memory", "export").stdout)["plans"]) == 5


def test_an_export_of_memory_is_imported_whole(home):
    gitm("memory", "import", RELEASE / "memory.json")
    assert_kept(stored("memory.json"), json.loads(gitm("memory", "export").stdout))


def test_imported_knowledge_opens_whole(home):
    shutil.copy(RELEASE / "home/knowledge.db", home)
    with closing(sqlite3.connect(home / "knowledge.db")) as db:
        passages = [text for (text,) in db.execute("SELECT text FROM passages")]
    shown = " ".join(gitm("kb", "show", "ruby").stdout.split())
    assert len(passages) == 2 and all(text in shown for text in passages)
    assert "lighthouses" in gitm("kb", "search", "under old lighthouses", "--imported").stdout


def test_exported_plans_open_whole():
    for plan in lines("plans.jsonl"):
        assert_opens(plan, TaskOutline)


def test_a_teams_files_are_written_as_they_were(tmp_path):
    folder = ResultsFolder(RELEASE / "team")
    assert score_sheet(folder.result(), folder.episodes()) == (folder.path / "results.txt").read_text("utf-8")
    said = [e for e in read_trace(folder.path / "episodes/sticks-0.trace.jsonl").events if isinstance(e, Said)]
    keep_memories(tmp_path, said, next(folder.episodes()))
    for name in ("gitm0", "gitm1"):
        new = json.loads((tmp_path / "bots" / name / "memory.json").read_bytes())
        assert_kept(stored(f"team/episodes/sticks-0.bots/{name}/memory.json"), new)


def test_game_facts_open_whole():
    text = gzip.decompress((RELEASE / "facts/1.21.4.json.gz").read_bytes())
    facts = GameFacts.model_validate_json(text)
    assert_kept(json.loads(text), facts.model_dump(mode="json"))
    assert "diamond_ore" in Palette(facts).ids

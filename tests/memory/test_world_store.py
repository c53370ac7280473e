"""The file of remembered worlds, and the commands that show and forget them."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitm.memory import world_store
from gitm.memory.world import Entry, EntryKind, WorldMemory
from gitm.memory.world_store import WorldStore
from gitm.records.errors import InputError
from tests.in_process import answer, gitm

SAMPLE = Path(__file__).parent / "worlds-1.db"  # in format 1; never edit it
WORLD = "gitm@localhost:25565"
HOME, FARM = Entry(kind="home", at=(1, 64, 1)), Entry(kind="place", name="farm", at=(9, 64, 9))

KILLED_WHILE_SAVING = """
import os, signal, sys
from pathlib import Path
from gitm.memory import world_store
from gitm.memory.world import Entry, WorldMemory

def die(db, world):
    db.conn.execute("PRAGMA cache_size = 1")  # so that the changes reach the file
    db.conn.execute("UPDATE entries SET entry = 'half written'")
    os.kill(os.getpid(), signal.SIGKILL)

world_store._trim = die
blocks = tuple(Entry(kind="block", name="dirt", at=(x, 0, 0)) for x in range(2000))
world_store.WorldStore(Path(sys.argv[1])).save(WorldMemory(name=sys.argv[2], entries=blocks))
"""

cells = st.tuples(*[st.integers(-1, 1)] * 3)
contents = st.none() | st.dictionaries(st.sampled_from(("coal", "stick")), st.integers(1, 99))
entries = st.builds(
    Entry, kind=st.sampled_from(get_args(EntryKind)), name=st.text(max_size=4), at=cells, contents=contents
)


@pytest.fixture
def store(tmp_path):
    return WorldStore(tmp_path / "worlds.db")


@pytest.fixture
def sample(tmp_path, monkeypatch):
    monkeypatch.setenv("GITM_HOME", str(tmp_path))
    return WorldStore(shutil.copy(SAMPLE, tmp_path / "worlds.db"))


def world(*entries, name=WORLD):
    return WorldMemory(name=name, entries=entries)


@settings(max_examples=12)
@given(st.lists(st.lists(entries, max_size=6, unique_by=lambda entry: entry.key), max_size=3))
def test_what_was_saved_last_is_what_is_loaded(tmp_path, saves):
    store, before = WorldStore(tmp_path / "worlds.db"), None
    store.forget_worlds([WORLD])
    for saved in saves:
        store.save(memory := world(*saved), before)
        assert {one.key: one for one in store.load(WORLD).entries} == {one.key: one for one in saved}
        before = memory


def test_a_kill_while_saving_leaves_the_last_save(store):
    store.save(world(HOME))
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, store.path, WORLD], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert store.path.with_name("worlds.db-journal").exists()
    assert store.load(WORLD).entries == (HOME,)


def test_bots_that_save_at_once_lose_nothing(store):
    places = [FARM.model_copy(update={"name": f"farm {number}"}) for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda place: store.save(world(place)), places))
    assert sorted(store.load(WORLD).entries, key=lambda entry: entry.name) == places


def test_a_running_bot_does_not_write_back_what_was_forgotten(store):
    store.save(before := world(FARM))
    store.forget_entries(WORLD, [FARM.key])
    store.save(world(FARM, HOME), before)
    assert store.load(WORLD).entries == (HOME,)


def test_the_file_stays_bounded_and_seeds_push_no_server_out(store, monkeypatch):
    monkeypatch.setattr(world_store, "MOST_WORLDS", 2)
    monkeypatch.setattr(world_store, "MOST_ENTRIES", 3)
    blocks = [Entry(kind="block", name="dirt", at=(x, 0, 0)) for x in range(5)]
    store.save(world(HOME, *blocks))
    for seed in range(4):
        store.save(world(HOME, name=f"seed:{seed}"))
    assert store.names() == ["seed:3", "seed:2", WORLD]
    assert store.load(WORLD).entries == (HOME, *blocks[3:])
    assert not store.load("seed:0").entries


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 99", "a later gitm"), ("UPDATE entries SET entry = '{}'", "is damaged")],
)
def test_a_file_that_cannot_be_read_gives_a_clear_error(store, change, message):
    store.save(world(HOME))
    with closing(sqlite3.connect(store.path)) as connection, connection:
        connection.execute(change)
    with pytest.raises(InputError, match=message):
        store.load(WORLD)


def test_a_file_of_the_first_format_opens_whole(sample):
    memory = sample.load(WORLD)
    assert {entry.kind for entry in memory.entries} == set(get_args(EntryKind))
    assert [entry.contents for entry in memory.of_kind("chest")] == [{"coal": 12, "oak_log": 3}, {}, None]
    assert memory.of_kind("build")[0].site.unbuilt == ({"oak_planks": 40},)


def test_the_commands_list_and_show_worlds(sample):
    assert [(row["world"], row["home"], row["chests"]) for row in answer("memory", "worlds")] == [
        ("seed:12", None, 0),
        (WORLD, [1, 64, 1], 3),
    ]
    assert WORLD in gitm("memory", "worlds").stdout
    shown = gitm("memory", "show-world", "LocalHost").stdout
    assert all(text in shown for text in ("place [b]old farm", "12 coal", "not opened yet", "40 blocks to go"))
    assert [one["key"] for one in answer("memory", "show-world", WORLD, "chest", "3,", 64, -7)] == ["chest 3 64 -7"]


def test_the_commands_forget_entries_and_worlds(sample):
    assert answer("memory", "forget-world", "25565", "chest", 3, 64, -7)["entries"] == 1
    assert answer("memory", "forget-world", WORLD, "Place [b]Old")["entries"] == 1
    assert [entry.name for entry in sample.load(WORLD).of_kind("place")] == ["[b]old farm"]
    assert gitm("memory", "forget-world", WORLD, "chest").stdout == f"Forgot 2 entries of {WORLD}.\n"
    gitm("memory", "forget-world", WORLD, "chest", status=1)
    gitm("memory", "forget-world", WORLD, "", status=2)
    assert "No world called" in gitm("memory", "forget-world", "seed:1", status=2).stderr
    gitm("memory", "forget-world", "seed:12")
    assert sample.names() == [WORLD]

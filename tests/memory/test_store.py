import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gitm.memory.store import Store
from gitm.records.errors import InputError
from gitm.records.plans import Action, Reference


def reference(count=1, planner="rules", goal="log"):
    actions = (Action(name="mine", args={"object": goal, "count": count}),)
    return Reference(goal=goal, count=count, actions=actions, planner=planner, game_seconds=3)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "memory.db")


def test_the_first_success_stays_the_reference_and_keeps_its_planner(store):
    for plan in (reference(5, "model:a"), reference(2), reference(5, "model:b")):
        store.record(plan)
    assert [(plan.count, plan.planner, plan.successes) for plan in store.plans()] == [
        (5, "model:a", 2),
        (2, "rules", 1),
    ]
    assert store.reference("log").count == 5
    assert store.reference("stick") is None


def test_a_snapshot_does_not_change_and_its_hash_follows_the_references(store):
    store.record(reference())
    frozen = store.snapshot()
    frozen.record(reference(goal="dirt"))
    store.record(reference())
    assert store.snapshot().digest() == frozen.digest()
    store.record(reference(goal="x'; DROP TABLE plans; --"))
    assert store.snapshot().digest() != frozen.digest()
    assert list(frozen.references) == ["log"]


def test_writers_that_start_together_lose_nothing(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Store(store.path).record(reference()), range(20)))
    assert store.reference("log").successes == 20


def test_memory_opens_after_a_kill_in_the_middle_of_a_write(store):
    store.record(reference())
    script = "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('DELETE FROM plans'); os._exit(9)"
    assert subprocess.run([sys.executable, "-c", script, store.path], check=False).returncode == 9
    assert store.plans() == [reference()]


def test_a_later_schema_is_refused_and_left_alone(store):
    store.record(reference())
    with closing(sqlite3.connect(store.path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
        connection.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with pytest.raises(InputError, match="later gitm"):
        store.record(reference(2))
    assert store.path.read_bytes() == before


def test_a_damaged_file_is_named_and_left_alone(store):
    store.path.write_text("not a database" * 100)
    with pytest.raises(InputError, match="--no-memory"):
        store.plans()
    assert store.path.read_text() == "not a database" * 100

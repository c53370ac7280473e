"""Long-term memory: the action lists that met goals."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

from sqlite_utils import Database

from gitm import paths
from gitm.records.errors import InputError
from gitm.records.plans import Record, Reference

LOCK_WAIT = 30  # seconds


class Memory(Protocol):
    def reference(self, goal: str) -> Reference | None: ...

    def record(self, plan: Reference) -> None: ...

    def snapshot(self) -> "Snapshot": ...


class Snapshot(Record):
    """Memory that is read and never written. An empty one is no memory."""

    references: dict[str, Reference] = {}

    def reference(self, goal: str) -> Reference | None:
        return self.references.get(goal)

    def record(self, plan: Reference) -> None:
        pass

    def snapshot(self) -> "Snapshot":
        return self

    def digest(self) -> str:
        """A hash of what a planner can be shown."""
        shown = self.model_dump_json(exclude={"references": {"__all__": {"successes", "game_seconds"}}})
        return hashlib.sha256(shown.encode()).hexdigest()[:16]


class Store:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or paths.home("memory.db")

    def plans(self, goal: str | None = None) -> list[Reference]:
        """By goal, the oldest first."""
        with self._open() as db:
            rows = db.query("SELECT * FROM plans WHERE :goal IS NULL OR goal = :goal ORDER BY goal, id", {"goal": goal})
            return [Reference.model_validate(row | {"actions": json.loads(row["actions"])}) for row in rows]

    def reference(self, goal: str) -> Reference | None:
        return next(iter(self.plans(goal)), None)

    def record(self, plan: Reference) -> None:
        row = plan.model_dump()
        with self._open() as db, db.atomic():
            db.execute(
                "INSERT INTO plans (goal, count, actions, planner, successes, game_seconds)"
                " VALUES (:goal, :count, :actions, :planner, :successes, :game_seconds)"
                " ON CONFLICT (goal, actions) DO UPDATE SET successes = successes + excluded.successes",
                row | {"actions": json.dumps(row["actions"])},
            )

    def snapshot(self) -> Snapshot:
        first: dict[str, Reference] = {}
        for plan in self.plans():
            first.setdefault(plan.goal, plan)
        return Snapshot(references=first)

    @contextmanager
    def _open(self) -> Iterator[Database]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT)) as connection:
                db = Database(connection, execute_plugins=False)
                self._migrate(db)
                yield db
        except (sqlite3.DatabaseError, ValueError) as error:
            raise InputError(
                f"The memory at {self.path} cannot be used: {error}. Move the file away, or pass --no-memory."
            ) from error

    def _migrate(self, db: Database) -> None:
        """SQLite's user_version is the schema version: the number of migration files applied."""
        scripts = sorted(paths.shipped("memory_store", "migrations").glob("*.sql"))
        if (version := _version(db)) > len(scripts):
            raise InputError(f"The memory at {self.path} was written by a later gitm (schema {version}). Upgrade gitm.")
        if version < len(scripts):
            db.conn.execute("BEGIN IMMEDIATE")  # another process may be at it too
            for script in scripts[_version(db) :]:
                for statement in script.read_text("utf-8").split(";\n"):
                    db.conn.execute(statement)
            db.conn.execute(f"PRAGMA user_version = {len(scripts)}")
            db.conn.commit()


def _version(db: Database) -> int:
    return int(db.conn.execute("PRAGMA user_version").fetchone()[0])

"""Long-term memory on disk. Each change is one transaction, so processes can share it and a kill loses none."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from gitm import paths
from gitm.memory import plan_ranking
from gitm.memory.plan_ranking import GoalPlans
from gitm.memory.snapshot import CachedReply, MemoryFile, Snapshot, starter_plans
from gitm.records.errors import InputError
from gitm.records.plans import Reference

LOCK_WAIT = 30  # seconds
FIXES = {
    sqlite3.SQLITE_BUSY: "Close the program that holds it",
    sqlite3.SQLITE_FULL: "Free some space on that disk",
    sqlite3.SQLITE_IOERR: "Check that the disk works and has free space",
    sqlite3.SQLITE_READONLY: "Make the file and its folder writable, set GITM_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "Set GITM_HOME to a folder that you can write to and that has free space",
}


class MemoryStore:
    """The SQLite file of plans and cached replies."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or paths.home("memory.db")

    def plans(self, goal: str | None = None) -> GoalPlans:
        """List the stored plans by goal, the oldest first."""
        with self._transaction() as db:
            return _plans(db, goal)

    def snapshot(self, *, starter: bool = False) -> Snapshot:
        with self._transaction() as db:
            rows = db.query("SELECT * FROM replies ORDER BY planner, context, subject")
            replies = tuple(CachedReply.model_validate(row | {"reply": json.loads(row["reply"])}) for row in rows)
            return Snapshot(plans=_plans(db, None), replies=replies, starter=starter_plans() if starter else ())

    def change(self, goal: str, change: Callable[[GoalPlans], GoalPlans]) -> None:
        with self._transaction() as db:
            _change(db, goal, change)

    def cache(self, reply: CachedReply) -> None:
        with self._transaction() as db:
            _cache(db, reply, "REPLACE")

    def add(self, file: MemoryFile) -> None:
        """Store an imported file's plans and replies in one transaction."""
        with self._transaction() as db:
            for plan in file.plans:
                merge = partial(plan_ranking.merged, other=plan)
                _change(db, plan.goal, partial(plan_ranking.among, owner=plan.owner, change=merge))
            for reply in file.replies:
                _cache(db, reply, "IGNORE")

    def forget(self, goals: Collection[str] | None) -> tuple[int, int]:
        """Delete those goals, or everything, and return how many plans and cached replies went."""
        chosen = ":all OR {} IN (SELECT value FROM json_each(:goals))"
        values = {"all": goals is None, "goals": json.dumps(list(goals or ()))}
        with self._transaction() as db:
            plans = db.conn.execute(f"DELETE FROM plans WHERE {chosen.format('goal')}", values).rowcount
            return plans, db.conn.execute(f"DELETE FROM replies WHERE {chosen.format('subject')}", values).rowcount

    @contextmanager
    def _transaction(self) -> Iterator[Database]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT)) as connection:
                db = Database(connection, execute_plugins=False)
                connection.execute("BEGIN IMMEDIATE")
                self._migrate(connection)
                yield db
                connection.commit()
        except (sqlite3.DatabaseError, OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(
                f"The memory at {self.path} cannot be used: {cause}. {_fix(error)}, or pass --no-memory."
            ) from error

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """Apply the missing migration files. SQLite's user_version counts those applied."""
        scripts = sorted(paths.shipped("memory_store", "migrations").glob("*.sql"))
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(scripts):
            raise InputError(f"The memory at {self.path} was written by a later gitm (schema {version}). Upgrade gitm.")
        for number, script in enumerate(scripts[version:], version + 1):
            for statement in script.read_text("utf-8").split(";\n"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {number}")


def _fix(error: Exception) -> str:
    """What to do about a failed transaction. Only a file whose contents are wrong is to be moved away."""
    if isinstance(error, OSError):
        return FIXES[sqlite3.SQLITE_FULL if error.errno in paths.DISK_FULL else sqlite3.SQLITE_CANTOPEN]
    return FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "Move the file away")  # less the extended code


def _plans(db: Database, goal: str | None) -> GoalPlans:
    rows = db.query("SELECT * FROM plans WHERE :goal IS NULL OR goal = :goal ORDER BY goal, id", {"goal": goal})
    return tuple(Reference.model_validate(row | {"actions": json.loads(row["actions"])}) for row in rows)


def _change(db: Database, goal: str, change: Callable[[GoalPlans], GoalPlans]) -> None:
    rows = [plan.model_dump() | {"unassisted": plan.unassisted} for plan in change(_plans(db, goal))]
    columns = list(Reference.model_fields)
    db.conn.execute("DELETE FROM plans WHERE goal = ?", [goal])
    db.conn.executemany(
        f"INSERT INTO plans ({', '.join(columns)}) VALUES (:{', :'.join(columns)})",
        [row | {"actions": json.dumps(row["actions"])} for row in rows],
    )


def _cache(db: Database, reply: CachedReply, on_conflict: str) -> None:
    db.conn.execute(
        f"INSERT OR {on_conflict} INTO replies VALUES (:planner, :context, :subject, :reply)",
        reply.model_dump() | {"reply": json.dumps(reply.reply)},
    )

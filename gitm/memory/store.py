"""Long-term memory on disk. Each change is one transaction, so processes can share it and a kill loses none."""

import json
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from gitm import paths
from gitm.memory import plan_ranking
from gitm.memory.database import transaction
from gitm.memory.plan_ranking import GoalPlans
from gitm.memory.snapshot import CachedReply, MemoryFile, Snapshot, starter_plans
from gitm.records.plans import Reference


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

    def _transaction(self) -> AbstractContextManager[Database]:
        return transaction(self.path, "migrations")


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

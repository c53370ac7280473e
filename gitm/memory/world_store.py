"""The remembered worlds on disk. Each save is one transaction, and writes only what has changed."""

import json
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError
from sqlite_utils import Database

from gitm import paths
from gitm.memory.database import LOCK_WAIT, transaction
from gitm.memory.world import Entry, WorldMemory
from gitm.records.errors import first_fault

MOST_WORLDS = 50  # of servers, and as many embedded ones; the one saved longest ago is forgotten
MOST_ENTRIES = 10_000  # of one world; the oldest blocks and sightings are forgotten
SAVE_WAIT = 2  # seconds for another writer; on a server the game goes on meanwhile


class WorldStore:
    """The SQLite file of what is remembered of each world."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or paths.home("worlds.db")

    def names(self) -> list[str]:
        """List the worlds, the one saved last first."""
        with self._transaction() as db:
            return [row["name"] for row in db.query("SELECT name FROM worlds ORDER BY saved DESC, name")]

    def load(self, name: str) -> WorldMemory:
        """Return what is remembered of a world, which is nothing for a new one."""
        with self._transaction() as db:
            world = next(db["worlds"].rows_where("name = ?", [name]), {"name": name})
            rows = db["entries"].rows_where("world = ?", [name], order_by="id")
            try:
                return WorldMemory(**world, entries=tuple(Entry.model_validate_json(row["entry"]) for row in rows))
            except ValidationError as error:
                raise ValueError(f"an entry of {name} is damaged ({first_fault(error, 'entry')})") from error

    def save(self, memory: WorldMemory, before: WorldMemory | None = None) -> None:
        """Write what differs from `before`, so that what another process has added or forgotten meanwhile stays so."""
        old, new = ({entry.key: entry for entry in one.entries} if one else {} for one in (before, memory))
        changed = [(key, entry) for key, entry in new.items() if entry != old.get(key)]
        with self._transaction(SAVE_WAIT) as db:
            now = datetime.now(UTC).isoformat(timespec="microseconds")
            db.conn.execute("REPLACE INTO worlds VALUES (?, ?, ?)", [memory.name, memory.identity, now])
            _delete(db, memory.name, old.keys() - new.keys())
            db.conn.executemany(
                "REPLACE INTO entries (world, key, entry) VALUES (?, ?, ?)",
                [(memory.name, key, entry.model_dump_json(exclude_defaults=True)) for key, entry in changed],
            )
            if not before or before.of_kind("chest") != memory.of_kind("chest"):
                _put_last(db, memory.name, [chest.key for chest in memory.of_kind("chest")])
            _trim(db, memory.name)

    def rename(self, name: str, new_name: str) -> None:
        """Keep a world's memory under another name, in place of what was there."""
        with self._transaction() as db:
            _delete_worlds(db, [new_name])
            db.conn.execute("UPDATE worlds SET name = ? WHERE name = ?", [new_name, name])
            db.conn.execute("UPDATE entries SET world = ? WHERE world = ?", [new_name, name])

    def forget_entries(self, name: str, keys: Collection[str]) -> int:
        """Delete those entries of a world, and return how many went."""
        with self._transaction() as db:
            return _delete(db, name, keys)

    def forget_worlds(self, names: Collection[str]) -> int:
        """Delete those worlds, and return how many entries went with them."""
        with self._transaction() as db:
            return _delete_worlds(db, names)

    def _transaction(self, lock_wait: float = LOCK_WAIT) -> AbstractContextManager[Database]:
        return transaction(self.path, "world_migrations", lock_wait)


def _delete(db: Database, world: str, keys: Collection[str]) -> int:
    query = "DELETE FROM entries WHERE world = ? AND key IN (SELECT value FROM json_each(?))"
    return int(db.conn.execute(query, [world, json.dumps(list(keys))]).rowcount)


def _put_last(db: Database, world: str, keys: Iterable[str]) -> None:
    """Have those entries load in this order. That of the chests tells which one was given last."""
    query = "UPDATE entries SET id = (SELECT max(id) + 1 FROM entries) WHERE world = ? AND key = ?"
    db.conn.executemany(query, [(world, key) for key in keys])


def _delete_worlds(db: Database, names: Collection[str]) -> int:
    listed = [json.dumps(list(names))]
    db.conn.execute("DELETE FROM worlds WHERE name IN (SELECT value FROM json_each(?))", listed)
    return int(db.conn.execute("DELETE FROM entries WHERE world IN (SELECT value FROM json_each(?))", listed).rowcount)


def _trim(db: Database, world: str) -> None:
    """Keep the file bounded. Servers are counted apart, so that trying many seeds forgets none of them."""
    db.conn.execute(
        "DELETE FROM entries WHERE id IN (SELECT id FROM entries WHERE world = ?"
        " ORDER BY key LIKE 'block %' OR key LIKE 'sighting %', id DESC LIMIT -1 OFFSET ?)",
        [world, MOST_ENTRIES],
    )
    oldest = db.query(
        "SELECT name FROM worlds WHERE (name GLOB 'seed:*' OR name GLOB 'save:*') = (:name GLOB 'seed:*' OR :name GLOB"
        " 'save:*') ORDER BY name = :name DESC, saved DESC LIMIT -1 OFFSET :most",
        {"name": world, "most": MOST_WORLDS},
    )
    _delete_worlds(db, [row["name"] for row in oldest])

"""Opens a SQLite file of memory for one transaction, at the newest schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from gitm import paths
from gitm.records.errors import InputError

LOCK_WAIT = 30  # seconds
FIXES = {
    sqlite3.SQLITE_BUSY: "Close the program that holds it",
    sqlite3.SQLITE_FULL: "Free some space on that disk",
    sqlite3.SQLITE_IOERR: "Check that the disk works and has free space",
    sqlite3.SQLITE_READONLY: "Make the file and its folder writable, set GITM_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "Set GITM_HOME to a folder that you can write to and that has free space",
}


@contextmanager
def transaction(path: Path, migrations: str, lock_wait: float = LOCK_WAIT) -> Iterator[Database]:
    """Commit all that is done in the context, or nothing. `migrations` names a folder of `memory_store`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=lock_wait)) as connection:
            db = Database(connection, execute_plugins=False)
            connection.execute("BEGIN IMMEDIATE")
            _migrate(connection, path, migrations)
            yield db
            connection.commit()
    except (sqlite3.DatabaseError, OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(
            f"The memory at {path} cannot be used: {cause}. {_fix(error)}, or pass --no-memory."
        ) from error


def _migrate(connection: sqlite3.Connection, path: Path, migrations: str) -> None:
    """Apply the missing migration files. SQLite's user_version counts those applied."""
    scripts = sorted(paths.shipped("memory_store", migrations).glob("*.sql"))
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(scripts):
        raise InputError(f"The memory at {path} was written by a later gitm (schema {version}). Upgrade gitm.")
    for number, script in enumerate(scripts[version:], version + 1):
        for statement in script.read_text("utf-8").split(";\n"):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number}")


def _fix(error: Exception) -> str:
    """What to do about a failed transaction. Only a file whose contents are wrong is to be moved away."""
    if isinstance(error, OSError):
        return FIXES[sqlite3.SQLITE_FULL if error.errno in paths.DISK_FULL else sqlite3.SQLITE_CANTOPEN]
    return FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "Move the file away")  # less the extended code

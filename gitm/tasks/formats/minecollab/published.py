"""Which of MineCollab's published tasks are infeasible, as fixed in `benchmarks/minecollab.toml`."""

import hashlib
import json

from gitm import paths
from gitm.tasks.documents import UserFile


def digest(document: UserFile) -> str:
    """Identify a file by its tasks, whatever its name and spacing."""
    return hashlib.sha256(json.dumps(document.content, default=str).encode()).hexdigest()[:16]


def fixed_causes(document: UserFile) -> dict[int, str] | None:
    """Return the cause of each infeasible task by its number, counted from 1. None for an unknown file."""
    files, own = paths.shipped_table("benchmarks", "minecollab.toml")["files"], digest(document)
    if not (known := next((row for row in files.values() if row["digest"] == own), None)):
        return None
    return {number: cause for cause, numbers in known.get("infeasible", {}).items() for number in numbers}

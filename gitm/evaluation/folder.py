"""An evaluation's folder: what was run, and a file for each finished episode."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from gitm import __version__, paths
from gitm.evaluation.episode import Settings
from gitm.memory.store import Memory, Snapshot
from gitm.records.errors import InputError
from gitm.records.plans import Record
from gitm.records.results import Result


class Conditions(Record):
    """What must be the same for episodes to be counted together."""

    suite: str
    preset: str
    time_limit: float
    save: Path | None
    server: str | None
    break_built: bool
    model: str | None
    inventory: dict[str, int]
    uses_memory: bool
    gitm_version: str = __version__

    @classmethod
    def of(cls, suite: str, settings: Settings, inventory: dict[str, int], *, uses_memory: bool) -> "Conditions":
        return cls(
            suite=suite,
            inventory=inventory,
            uses_memory=uses_memory,
            **settings.model_dump(include=set(cls.model_fields)),
        )


class Run(Record):
    format: Literal[1] = 1
    conditions: Conditions
    memory: Snapshot  # frozen when the run first started, and used again when it is resumed


class ResultsFolder:
    def __init__(self, path: Path | None, conditions: Conditions, memory: Memory) -> None:
        digest = hashlib.sha256(conditions.model_dump_json().encode()).hexdigest()[:8]
        self.path = path or paths.home("results", f"{conditions.suite}-{digest}")
        file = self.path / "run.json"
        if not file.exists():
            run = Run(conditions=conditions, memory=memory.snapshot())
            paths.write_whole(file, run.model_dump_json(indent=1).encode())
        try:
            run = Run.model_validate_json(file.read_text("utf-8-sig", errors="replace"))
        except ValidationError:
            raise InputError(f"{file} is damaged, or is from a later gitm. Give another --out.") from None
        changed = [
            f"{key} {old} (now {new})"
            for (key, old), (_, new) in zip(run.conditions, conditions, strict=True)
            if old != new
        ]
        if changed:
            raise InputError(f"{self.path} holds a run with {', '.join(changed)}. Give another --out.")
        self.memory = run.memory

    def finished(self, task: str, seed: int) -> Result | None:
        try:
            return Result.model_validate_json(self._file(task, seed, "json").read_text("utf-8-sig", errors="replace"))
        except (FileNotFoundError, ValidationError):
            return None

    def keep(self, result: Result, trace: bytes | None) -> None:
        if trace:
            paths.write_whole(self._file(result.task, result.seed, "trace.jsonl"), trace)
        paths.write_whole(self._file(result.task, result.seed, "json"), result.model_dump_json(indent=1).encode())

    def _file(self, task: str, seed: int, suffix: str) -> Path:
        return self.path / "episodes" / f"{task}-{seed}.{suffix}"

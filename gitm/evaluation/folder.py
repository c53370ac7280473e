"""An evaluation's folder: what was run, and a file for each finished episode."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from gitm import __version__, paths
from gitm.evaluation.episode import Settings
from gitm.game.timing import Difficulty
from gitm.memory.snapshot import Snapshot
from gitm.records.errors import InputError
from gitm.records.plans import Record
from gitm.records.results import Result
from gitm.records.settings import ModelSettings, Parts

RUN = "run.json"


class Conditions(Record):
    """What must be the same for episodes to be counted together."""

    suite: str
    preset: str
    time_limit: float
    difficulty: Difficulty = "normal"  # of the embedded world
    biome: str | None = None
    save: Path | None
    server: str | None
    break_built: bool
    model: ModelSettings | None
    parts: Parts = Parts()
    inventory: dict[str, int]
    gitm_version: str = __version__

    @classmethod
    def of(cls, suite: str, settings: Settings, inventory: dict[str, int]) -> "Conditions":
        return cls(suite=suite, inventory=inventory, **settings.model_dump(include=set(cls.model_fields)))

    def settings(self, save: Path | None) -> Settings:
        """For a replay; `save` is one that has moved."""
        return Settings.model_validate(self.model_dump() | ({"save": save} if save else {}))

    def flat(self) -> dict[str, object]:
        return self.model_dump(exclude={"model", "parts"}) | {"model": None} | dict(self.model or {}) | dict(self.parts)


class Run(Record):
    format: Literal[1] = 1
    conditions: Conditions
    memory: Snapshot  # frozen when the run first started, and used again when it is resumed


class ResultsFolder:
    def __init__(self, path: Path | None, conditions: Conditions, memory: Snapshot) -> None:
        digest = hashlib.sha256(conditions.model_dump_json().encode()).hexdigest()[:8]
        self.path = path or paths.home("results", f"{conditions.suite}-{digest}")
        if not (self.path / RUN).exists():
            run = Run(conditions=conditions, memory=memory)
            paths.write_whole(self.path / RUN, run.model_dump_json(indent=1).encode())
        run = _read_run(self.path)
        old, new = run.conditions.flat(), conditions.flat()
        if changed := [f"{key} {old[key]} (now {new[key]})" for key in old if key in new and old[key] != new[key]]:
            raise InputError(f"{self.path} holds a run with {', '.join(changed)}. Give another --out.")
        self.conditions, self.memory = conditions, run.memory

    @classmethod
    def repeating(cls, source: Path, suite: str, path: Path | None) -> "ResultsFolder":
        """A folder for the replay of another."""
        run = _read_run(source)
        if run.conditions.suite != suite or not run.conditions.model or run.conditions.server:
            raise InputError(f"{source} is no run of {suite} with a model in the embedded world.")
        if path is None or path.resolve() == source.resolve():
            raise InputError("A replay of an evaluation needs a folder of its own. Give --out.")
        return cls(path, run.conditions.model_copy(update={"gitm_version": __version__}), run.memory)

    def finished(self, task: str, seed: int) -> Result | None:
        try:
            return Result.model_validate_json(self._file(task, seed, "json").read_text("utf-8-sig", errors="replace"))
        except (FileNotFoundError, ValidationError):
            return None

    def keep(self, result: Result) -> None:
        paths.write_whole(self._file(result.task, result.seed, "json"), result.model_dump_json(indent=1).encode())

    def _file(self, task: str, seed: int, suffix: str) -> Path:
        return episode_file(self.path, task, seed, suffix)


def episode_file(folder: Path, task: str, seed: int, suffix: str) -> Path:
    return folder / "episodes" / f"{task}-{seed}.{suffix}"


def _read_run(folder: Path) -> Run:
    try:
        return Run.model_validate_json((folder / RUN).read_text("utf-8-sig", errors="replace"))
    except ValidationError:
        raise InputError(f"{folder / RUN} is damaged, or is from a later gitm. Give another --out.") from None

"""The suites that ship in ``benchmarks/suites``."""

import tomllib

from gitm import paths
from gitm.records.errors import InputError
from gitm.records.plans import Record, Want
from gitm.tasks.task import Task


class Suite(Record):
    tasks: tuple[Task, ...]
    seeds: str  # unless others are asked for
    time_limit: float | None = None  # in place of the preset's


def load_suite(name: str) -> Suite:
    suites = {path.stem: path for path in sorted(paths.shipped("benchmarks", "suites").glob("*.toml"))}
    if (path := suites.get(name.strip().lower())) is None:
        raise InputError(f"There is no suite called {name!r}. The suites are: {', '.join(suites)}.")
    table = tomllib.loads(path.read_text("utf-8"))
    tasks = [Task(id=id_, wants=(Want(name=row.pop("item", id_)),), **row) for id_, row in table["tasks"].items()]
    return Suite.model_validate(table | {"tasks": tasks})

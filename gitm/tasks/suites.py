"""The suites that ship in ``benchmarks/suites``."""

import tomllib

from gitm import paths
from gitm.records.errors import InputError
from gitm.tasks.task import Task


def load_suite(name: str) -> list[Task]:
    suites = {path.stem: path for path in sorted(paths.shipped("benchmarks", "suites").glob("*.toml"))}
    if (path := suites.get(name.strip().lower())) is None:
        raise InputError(f"There is no suite called {name!r}. The suites are: {', '.join(suites)}.")
    return [Task.model_validate(row) for row in tomllib.loads(path.read_text("utf-8"))["tasks"]]

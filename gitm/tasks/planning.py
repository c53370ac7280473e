"""Reads the planning suite, whose tasks are rows under the track that they belong to."""

from collections.abc import Iterator
from typing import Any

from gitm.records.plans import FREE, Objective
from gitm.tasks.task import Task

Row = dict[str, Any]


def planning_tasks(table: Row) -> Iterator[Task]:
    """A track's own keys are the defaults of its rows."""
    for track, defaults in table["tracks"].items():
        for name, row in table["tracks"][defaults.get("tasks_of", track)]["tasks"].items():
            own = {key: value for key, value in defaults.items() if key not in ("tasks", "tasks_of", "only")}
            if name in defaults.get("only", [name]):
                yield _task(table, track, name, own | row)


def _task(table: Row, track: str, name: str, row: Row) -> Task:
    if "checks" in row:
        row["wants"] = [Objective(name=row["text"], deed=FREE)]
    else:
        row["wants"] = [] if row.get("is_open_ended") else _to_hold(row.pop("get", {name: 1}))
    if "rules" in row:
        row["rules"] = _rules(table, row["rules"]) | {"is_documented": row.pop("is_documented", False)}
    row["setbacks"] = [
        one | {key: _to_hold(one.get(key, {})) for key in ("once_held", "new_goal")} for one in row.get("setbacks", ())
    ]
    row["commands"] = [*table["scenes"].get(row.pop("scene", None), ()), *row.get("commands", ())]
    row["max_calls"] += row.pop("extra_calls", 0)
    return Task.model_validate(row | {"id": f"{track}/{name}", "scenario": track}, extra="forbid")


def _to_hold(counts: dict[str, int]) -> list[Objective]:
    return [Objective(name=name, count=count) for name, count in counts.items()]


def _rules(table: Row, name: str) -> Row:
    rules: Row = table["rules"][name]
    recipes = rules.get("recipes", {}).items()
    return rules | {"recipes": {item: [table["ingredients"][one] for one in parts] for item, parts in recipes}}

"""The suites that ship in ``benchmarks/suites``."""

from collections.abc import Iterator
from typing import Any

from gitm import paths
from gitm.game.facts import GameFacts
from gitm.records.plans import Objective
from gitm.tasks.formats.minedojo import MineDojo
from gitm.tasks.formats.minedojo_specs import MineDojoSpec
from gitm.tasks.planning import planning_tasks
from gitm.tasks.task import Suite, Task

PLANNING_SUITES = ("planning", "planning-short")


def suite_names() -> list[str]:
    return sorted(path.stem for path in paths.shipped("benchmarks", "suites").glob("*.toml"))


def load_suite(facts: GameFacts, name: str) -> Suite:
    table = paths.shipped_table("benchmarks", "suites", f"{name}.toml")
    if "starts" in table:
        return Suite(name=name, tasks=tuple(_tech_tree(MineDojo(facts), table)))
    if "tracks" in table:
        return Suite(name=name, tasks=tuple(planning_tasks(table)), seeds=table["seeds"])
    if "subset_of" in table:
        whole = {task.id: task for task in load_suite(facts, table["subset_of"]).tasks}
        chosen = (whole[id_].model_copy(update={"max_calls": calls}) for id_, calls in table["max_calls"].items())
        return Suite(name=name, tasks=tuple(chosen), seeds=table["seeds"])
    tasks = (
        Task(
            id=id_,
            wants=(Objective(name=row.pop("item", id_)),),
            scenario=name,
            time_limit=table.get("time_limit"),
            **row,
        )
        for id_, row in table["tasks"].items()
    )
    return Suite(name=name, tasks=tuple(tasks), seeds=table["seeds"])


def _tech_tree(minedojo: MineDojo, table: dict[str, Any]) -> Iterator[Task]:
    for start, row in table["starts"].items():
        gear = [
            f"{metal}_{kind}" for part in ("tools", "armour") for metal in row.get(part, ()) for kind in table[part]
        ]
        aims = {item: item for item in gear} | {skill: table["skills"][skill] for skill in row.get("skills", ())}
        aims |= {f"redstone_{item}": item for item in table["redstone"]}
        slots = {"mainhand": "pickaxe", 1: "axe", 2: "hoe", 3: "sword", 4: "shovel"} if "holds" in row else {}
        held = {slot: {"name": f"{row['holds']}_{kind}"} for slot, kind in slots.items()}
        for aim, item in aims.items():
            spec = MineDojoSpec.model_validate({"cls": "techtree", "tech_item": item, "initial_inventory": held})
            yield minedojo.task(f"techtree_from_{start}_to_{aim}", f"Obtain {item}, and use it once.", spec)

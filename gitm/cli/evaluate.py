from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

import typer

from gitm.cli import options
from gitm.records.errors import InputError


def evaluate(
    suite: Annotated[str, typer.Argument(help="The suite to run: diamond.")],
    seeds: Annotated[str, typer.Option(help="Such as 0-99 or 1,5,10-12.")] = "0-39",
    only: Annotated[str, typer.Option(metavar="GLOB", help="Run the tasks whose id matches.")] = "*",
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes to play in.")] = 1,
    list_tasks: Annotated[bool, typer.Option("--list", help="List the tasks, and run none.")] = False,
    world: options.World = None,
    server: options.Server = None,
    username: options.Username = "gitm",
    break_built: options.BreakBuilt = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    preset: options.Preset = options.PresetName.VANILLA,
    time_limit: options.TimeLimit = None,
    inventory: options.Inventory = "",
    no_memory: options.NoMemory = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The results folder.")] = None,
    as_json: options.Json = False,
) -> None:
    """Play a suite on many seeds. Run again, it plays only the episodes that are missing."""
    from gitm.cli import output
    from gitm.tasks.suites import load_suite

    if not (tasks := [task for task in load_suite(suite) if fnmatch(task.id, only)]):
        raise InputError(f"No task of {suite} matches {only!r}. See them with --list.")
    if list_tasks:
        listing = [{"id": task.id, "supported": True, "reason": None} for task in tasks]
        return output.print_json(listing) if as_json else print(*(task.id for task in tasks), sep="\n")
    numbers = options.read_seeds(seeds)
    settings = options.settings(
        preset=preset,
        time_limit=time_limit,
        world=world,
        inventory=inventory,
        model=model,
        base_url=base_url,
        server=server,
        username=username,
        break_built=break_built,
    )

    from gitm import paths
    from gitm.agent.requests import read_inventory
    from gitm.evaluation import runner
    from gitm.evaluation.episode import Kit, make_planner
    from gitm.evaluation.folder import Conditions, ResultsFolder
    from gitm.evaluation.summary import summarise
    from gitm.evaluation.venue import Venue, make_world
    from gitm.knowledge.base import KnowledgeBase
    from gitm.memory.store import Snapshot, Store
    from gitm.report.views import summary_view

    facts = Venue(settings, output.tell).facts()
    held = read_inventory(facts, inventory)
    # Meet bad settings, and build the index, before a folder is made or a worker started.
    kit = Kit.of(facts, KnowledgeBase(facts, output.indexing).info)
    make_planner(kit, settings)
    if not server:
        make_world(kit, settings, numbers[0]).spawn(held)
    conditions = Conditions.of(suite.strip().lower(), settings, held, uses_memory=not no_memory)
    folder = ResultsFolder(out, conditions, Snapshot() if no_memory else Store())
    output.tell(f"Results go to {folder.path}")
    jobs = [(task.model_copy(update={"inventory": task.inventory | held}), seed) for task in tasks for seed in numbers]
    results = list(output.track(runner.evaluate(jobs, settings, folder, workers), len(jobs), "Episodes"))
    summary = summarise(results, list(dict.fromkeys(item for task in tasks for item in task.milestones)))
    paths.write_whole(folder.path / "summary.json", summary.model_dump_json(indent=1).encode())
    (output.stderr if as_json else output.stdout).print(summary_view(summary))
    return output.print_json(summary.model_dump(mode="json")) if as_json else None

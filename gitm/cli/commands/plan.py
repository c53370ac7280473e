import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from gitm import paths
from gitm.cli import model_options, options, output
from gitm.cli.groups import grouped
from gitm.records.errors import InputError
from gitm.records.wording import plural
from gitm.report.text import plain

if TYPE_CHECKING:
    from gitm.runtime.outlining.materials import MaterialList
    from gitm.runtime.outlining.outline import Outline, TaskOutline

NoGather = Annotated[
    bool, typer.Option("--no-gather", help="Use only what is held; a crafting table, a furnace and fuel are granted.")
]


@grouped
def plan(
    *,
    goal: Annotated[
        list[str], typer.Argument(metavar="GOAL", help=f"{options.GOAL_HELP} Or a blueprint, or a file of tasks.")
    ],
    inventory: options.Inventory = "",
    no_gather: NoGather = False,
    difficulty: options.Difficulty = None,
    dimension: options.Dimension = None,
    only: options.Only = "*",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="For a file of tasks: write the JSONL here.")] = None,
    model: model_options.ModelOptions,
    assist: model_options.Assist = None,
    no_knowledge: model_options.NoKnowledge = False,
    no_memory: model_options.NoMemory = False,
    as_json: options.Json = False,
) -> None:
    """Draw the tree of goals for something, without playing; list a blueprint's materials; or export tasks' plans."""
    from gitm.game.rows import OVERWORLD
    from gitm.objectives.inventory import read_inventory
    from gitm.planner.dry_run import fresh_uses
    from gitm.records.plans import State
    from gitm.runtime.outlining.materials import blueprint_file, list_materials
    from gitm.runtime.outlining.outline import Outliner, names_tasks
    from gitm.runtime.resources import load_resources
    from gitm.tasks.loading import choose, load_tasks

    settings, text = model.settings(), " ".join(goal)
    switches = model_options.PartSwitches(assist, no_knowledge=no_knowledge, no_memory=no_memory or not settings)
    parts = switches.parts(settings)
    resources = load_resources(progress=output.indexing)
    has_tasks = not (blueprint := blueprint_file(text)) and names_tasks(resources.facts, text)
    tasks = choose(load_tasks(resources.facts, text), only) if has_tasks else None
    if (no_gather or dimension or inventory.strip()) if tasks else (out or only != "*"):
        raise InputError(
            "--inventory, --dimension and --no-gather go with a goal, and --only and --out with a file of tasks."
        )
    held, start = read_inventory(resources.facts, inventory), State(dimension=dimension or OVERWORLD)
    if blueprint:
        uses = fresh_uses(resources.facts, held)
        state = State(inventory=held, uses=uses, dimension=start.dimension, peaceful=difficulty == "peaceful")
        _list(list_materials(resources, blueprint, state, gather=not no_gather), as_json)
    outliner = Outliner(resources, settings, parts, peaceful=difficulty == "peaceful")
    if settings:
        output.tell(f"Decomposer: {outliner.components.label}. Its exchanges go to {outliner.log}")
    try:
        if tasks:
            _export([outliner.task(task) for task in output.track(tasks, len(tasks), "Tasks")], out, as_json)
        else:
            _draw(text, outliner.goal(text, held, gather=not no_gather, start=start), as_json)
    finally:
        if settings:
            output.tell(f"{outliner.components.usage.spending()}.")


def _draw(text: str, outline: "Outline", as_json: bool) -> None:
    from gitm.report.views import goal_tree_view

    if as_json:
        output.print_json(outline)
    elif outline.steps:
        output.stdout.print(goal_tree_view(text, outline.steps, outline.parents, info=True))
    else:
        told = "Not feasible: " * (outline.status == "infeasible") + (outline.reason or "It is held already.")
        output.stdout.print(plain(told))
    raise typer.Exit(0 if outline.feasible else 1)


def _list(listed: "MaterialList", as_json: bool) -> NoReturn:
    from gitm.game.names import counts

    width, height, length = listed.size
    lines = [f"{listed.blueprint}: {plural(listed.blocks, 'block')}, {width} by {length} and {height} high"]
    lines += [f"{count:7} {item}" for item, count in listed.materials.items()]
    if listed.unobtainable:
        lines.append(f"gitm cannot get these, so give them to it: {counts(listed.unobtainable)}")
    if listed.unplaceable:
        lines.append(f"gitm cannot place these: {counts(listed.unplaceable)}")
    if as_json:
        output.print_json(listed)
    else:
        output.stdout.print(plain("\n".join(filter(None, [*lines, listed.reason]))), soft_wrap=True)
    raise typer.Exit(0 if listed.feasible else 1)


def _export(outlines: "list[TaskOutline]", out: Path | None, as_json: bool) -> None:
    from gitm.game.names import counts

    used = dict(Counter(action.name for outline in outlines for action in outline.actions).most_common())
    lines = "".join(json.dumps(outline.model_dump(mode="json")) + "\n" for outline in outlines)
    if out:
        paths.write_whole(out.expanduser(), lines.encode())
    if as_json:
        output.print_json({"tasks": outlines, "action_counts": used})
    elif not out:
        print(lines, end="")
    planned = sum(outline.feasible for outline in outlines)
    tasks = plural(len(outlines), "task")
    output.tell(f"Planned {planned} of {tasks}, by {outlines[0].planner}. Actions: {counts(used) or 'none'}.")

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gitm.cli import options
from gitm.cli.groups import grouped
from gitm.cli.model_options import ModelOptions, Switches
from gitm.records.errors import InputError

if TYPE_CHECKING:
    from gitm.tasks.task import Task

ABLATION = "ablation"


@grouped
def evaluate(
    *,
    suite: Annotated[str, typer.Argument(help="diamond; overworld, the paper's 262 items; or ablation.")],
    seeds: Annotated[str | None, typer.Option(help="Such as 1,5,10-12. By default 0-39, or for overworld 0-2.")] = None,
    only: Annotated[
        str, typer.Option(metavar="GLOB", help="Run the tasks whose id matches; several with commas.")
    ] = "*",
    workers: options.Workers = 1,
    list_tasks: Annotated[bool, typer.Option("--list", help="List the tasks, and run none.")] = False,
    place: options.Place,
    model: ModelOptions,
    switches: Switches,
    replay: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Repeat that results folder, with no model.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The results folder.")] = None,
    as_json: options.Json = False,
) -> None:
    """Play a suite on many seeds. Run again, it plays only the episodes that are missing."""
    from gitm.cli import output
    from gitm.tasks.suites import load_suite

    suite = suite.strip().lower()
    known = load_suite("diamond" if suite == ABLATION else suite)
    globs = [glob.strip().lower() for glob in only.split(",")]
    if not (tasks := [task for task in known.tasks if any(fnmatch(task.id, glob) for glob in globs)]):
        raise InputError(f"No task of {suite} matches {only!r}. See them with --list.")
    if list_tasks:
        return _list(tasks, peaceful=place.difficulty == "peaceful", as_json=as_json)
    numbers = options.read_seeds(known.seeds if seeds is None else seeds)
    if place.time_limit is None:
        place = replace(place, time_limit=known.time_limit)
    if suite == ABLATION:
        place, switches = _for_ablation(place, model, switches, replay)
    settings = place.settings(None, Switches()) if replay else place.settings(model.settings(), switches)

    from gitm.agent.requests import read_inventory
    from gitm.evaluation.ablation import ablate
    from gitm.evaluation.folder import Conditions, ResultsFolder
    from gitm.evaluation.kit import opening_memory
    from gitm.evaluation.suite_run import SuiteRun
    from gitm.evaluation.venue import Venue, make_world
    from gitm.memory.snapshot import Snapshot
    from gitm.memory.store import Store
    from gitm.report import views

    # Meet bad settings, and build the index, before a folder is made or a worker started.
    kit = Venue(settings, output.tell).kit(output.indexing)
    if replay:
        folder = ResultsFolder.repeating(replay, suite, out)
        settings = folder.conditions.settings(place.save)
    else:
        held = read_inventory(kit.facts, place.inventory)
        kit.mind(settings.model, settings.parts, Snapshot())
        if not settings.server:
            make_world(kit, settings, numbers[0]).spawn(held, biome=settings.biome)
        memory = Snapshot() if suite == ABLATION else opening_memory(Store(), settings.parts)
        folder = ResultsFolder(out, Conditions.of(suite, settings, held), memory)
    output.tell(f"Results go to {folder.path}")
    run, console = SuiteRun(tasks, numbers, workers, output.track), output.stderr if as_json else output.stdout
    if suite == ABLATION:
        ablation = ablate(kit, run, settings, folder, lambda result: output.tell(views.practice_line(result)))
        console.print(views.ablation_view(ablation))
        return output.print_json(ablation.model_dump(mode="json")) if as_json else None
    summary = run.play(settings, folder, "Episodes", replay)
    console.print(views.summary_view(summary))
    return output.print_json(summary.model_dump(mode="json")) if as_json else None


def _list(tasks: "Sequence[Task]", *, peaceful: bool, as_json: bool) -> None:
    from gitm.agent.decomposer import Decomposer
    from gitm.cli import output
    from gitm.knowledge.facts import load_facts
    from gitm.records.plans import State

    decomposer = Decomposer(load_facts(), lambda goal: "")
    reasons = {task.id: decomposer.decompose(task.wants, State(peaceful=peaceful)).reason for task in tasks}
    if as_json:
        output.print_json([{"id": id_, "supported": not reason, "reason": reason} for id_, reason in reasons.items()])
    else:
        print(*(f"{id_}: {reason}" if reason else id_ for id_, reason in reasons.items()), sep="\n")


def _for_ablation(
    place: options.Place, model: ModelOptions, switches: Switches, replay: Path | None
) -> tuple[options.Place, Switches]:
    """By default at the paper's speeds; and memory holds only what the model learns."""
    if replay:
        raise InputError("Replay an ablation a row at a time: gitm eval diamond --replay DIR/ROW --out NEW.")
    if not model.settings():
        raise InputError("The ablation needs --model: the rule planner has no parts to take away.")
    if replace(switches, no_reuse=False, no_starter=False) != Switches() or place.server:
        raise InputError("The ablation takes the parts away itself, in the embedded world. Only --no-reuse applies.")
    return replace(place, preset=place.preset or options.PresetName.PAPER), replace(switches, no_starter=True)

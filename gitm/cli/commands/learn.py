from pathlib import Path
from typing import Annotated

import typer

from gitm.cli import model_options, options, output
from gitm.cli.groups import grouped
from gitm.records.errors import GitmError


@grouped
def learn(
    *,
    goals: Annotated[list[str], typer.Argument(metavar="GOAL...", help='Such as diamond "iron sword" shield.')],
    seeds: options.Seeds = "0-7",
    workers: options.Workers = 1,
    world: options.World = None,
    preset: options.Preset = None,
    difficulty: options.Difficulty = None,
    time_limit: options.TimeLimit = None,
    model: model_options.ModelOptions,
    assist: model_options.Assist = None,
    no_starter: model_options.NoStarter = False,
    no_reuse: model_options.NoReuse = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the exchanges in a new folder here.")] = None,
    as_json: options.Json = False,
) -> None:
    """Practise each sub-goal with its prerequisites supplied, once on each seed, and remember what works."""
    from gitm.runtime.settings import read_seeds

    numbers = read_seeds(seeds)
    place = options.WorldOptions(world=world, preset=preset, difficulty=difficulty, time_limit=time_limit)
    settings = place.settings(model.settings(), model_options.PartSwitches(assist=assist, no_starter=no_starter))
    # Running a plan again is how it gets a record, whoever made it.
    settings = settings.model_copy(update={"parts": settings.parts.model_copy(update={"reuse": not no_reuse})})

    from gitm.evaluation.practice import Practice
    from gitm.evaluation.workers import workers as pool_of
    from gitm.memory.store import MemoryStore
    from gitm.report.views import learning_view, practice_line
    from gitm.runtime.recording import new_log_folder
    from gitm.runtime.resources import load_resources

    logs = new_log_folder("learn", out)
    output.tell(f"The exchanges go to {logs}" if settings.model else "No --model is set, so the rule planner runs.")
    practice = Practice(load_resources(progress=output.indexing), settings, MemoryStore(), logs)
    try:
        with pool_of(workers) as pool:
            learning = practice.run(goals, numbers, pool, lambda result: output.tell(practice_line(result)))
    except (GitmError, KeyboardInterrupt):
        if practice.usage.model_calls:
            output.tell(f"Before the last episode: {practice.usage.spending()}.")
        raise
    output.console(as_json).print(learning_view(learning))
    if as_json:
        output.print_json(learning)
    raise typer.Exit(0 if learning.status == "done" and all(one.proven_by for one in learning.goals.values()) else 1)

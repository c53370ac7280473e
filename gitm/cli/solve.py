from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from gitm.cli import options
from gitm.records.errors import GitmError


def solve(
    goal: options.Goal,
    seed: Annotated[int, typer.Option(help="Picks the generated world, or the spawn on a save.")] = 0,
    world: options.World = None,
    server: options.Server = None,
    username: options.Username = "gitm",
    auth: options.Auth = options.AuthName.OFFLINE,
    break_built: options.BreakBuilt = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    preset: options.Preset = options.PresetName.VANILLA,
    time_limit: options.TimeLimit = None,
    inventory: options.Inventory = "",
    no_memory: options.NoMemory = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep result.json and trace.jsonl here.")] = None,
    as_json: options.Json = False,
) -> None:
    """Obtain something, in the embedded world or on a server."""
    from gitm import paths
    from gitm.cli import output

    if not paths.home("cache").exists():
        output.tell("The first run downloads a 90 MB model and compiles, which takes about a minute.")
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
        auth=auth,
    )

    from gitm.agent.requests import read_goal, read_inventory
    from gitm.evaluation.episode import Episode, Kit, make_planner
    from gitm.evaluation.trace import TraceWriter
    from gitm.evaluation.venue import Venue
    from gitm.knowledge.base import KnowledgeBase
    from gitm.memory.store import Snapshot, Store
    from gitm.records.events import Listener
    from gitm.report.live import Follower
    from gitm.report.views import result_view
    from gitm.tasks.task import Task

    venue, text = Venue(settings, output.tell), " ".join(goal)
    facts = venue.facts()
    task = Task(id=text, wants=read_goal(facts, text), inventory=read_inventory(facts, inventory))
    kit = Kit.of(facts, KnowledgeBase(facts, output.indexing).info)
    episode = Episode(kit, task, settings, seed, make_planner(kit, settings), Snapshot() if no_memory else Store())
    output.tell(f"Planner: {episode.planner.name}." if model else "No --model is set, so the rule planner runs.")
    console = output.stderr if as_json else output.stdout
    follower = Follower(console, text)
    listeners: list[Listener] = [follower]
    with ExitStack() as stack:
        place, body = stack.enter_context(venue.enter(kit, seed, task.inventory))
        if out:
            out.mkdir(parents=True, exist_ok=True)
            listeners.append(TraceWriter(stack.enter_context((out / "trace.jsonl").open("wb")), episode, place.name))
        stack.enter_context(follower.showing())
        result = episode.play(place, body, listeners)
    if out:
        paths.write_whole(out / "result.json", result.model_dump_json(indent=1).encode())
    console.print(result_view(result), soft_wrap=True)
    if as_json:
        output.print_json(result.model_dump(mode="json"))
    if episode.failure:
        raise typer.Exit(episode.failure.exit_status if isinstance(episode.failure, GitmError) else 130)
    raise typer.Exit(0 if result.success else 1)

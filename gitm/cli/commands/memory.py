import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gitm import paths
from gitm.cli import options, output
from gitm.records.errors import InputError
from gitm.records.wording import first_few, plural, printable

if TYPE_CHECKING:
    from gitm.memory.plan_ranking import GoalPlans
    from gitm.memory.world import Entry, WorldMemory

app = typer.Typer(no_args_is_help=True, help="The plans that met goals, and what is remembered of each world.")

NEGATIVE_NUMBERS = {"ignore_unknown_options": True}  # so that the -7 of `chest 3 64 -7` is no option

Starter = Annotated[bool, typer.Option("--starter", help="The plans that come with gitm, in place of yours.")]
World = Annotated[str, typer.Argument(help="As `gitm memory worlds` lists it, or a part that fits only one.")]
Entries = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ENTRY]...", help="The first words of an entry, as `home`, `chest` or `place old farm`."),
]


@app.command("list")
def list_goals(starter: Starter = False, as_json: options.Json = False) -> None:
    """List the goals that have a remembered plan."""
    from gitm.report.memory_views import goal_rows, goals_view

    rows = goal_rows(_stored_plans(starter))
    if as_json:
        output.print_json(rows)
    elif rows:
        output.stdout.print(goals_view(rows))
    else:
        print("Nothing is remembered yet. `gitm solve` and `gitm learn` store the plans that work.")


@app.command()
def show(
    goal: Annotated[list[str], typer.Argument(help="A goal, as listed.")],
    starter: Starter = False,
    as_json: options.Json = False,
) -> None:
    """Print a goal's plans with their records, the reference plan first."""
    from gitm.memory.plan_ranking import reference_plan
    from gitm.report.memory_views import plan_view

    held = _stored_plans(starter)
    plans_by_goal = [held.get(name, ()) for name in _names(goal, held)]
    plans = [
        plan for stored in plans_by_goal for plan in sorted(stored, key=lambda plan: plan is not reference_plan(stored))
    ]
    if as_json:
        output.print_json(plans)
    else:
        output.stdout.print(*map(plan_view, plans), sep="\n", end="\n" * bool(plans))
    if not plans:
        output.tell("No plan for that is remembered. `gitm memory list` shows those that are.")
        raise typer.Exit(1)


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Where to write; by default, standard output.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write the plans and the cached decompositions as JSON."""
    from gitm.memory.snapshot import MemoryFile
    from gitm.memory.store import MemoryStore

    store = MemoryStore()
    snapshot = store.snapshot()
    text = MemoryFile(format=1, plans=snapshot.plans, replies=snapshot.replies).model_dump_json(indent=1) + "\n"
    if file is None or str(file) == "-":
        return print(text, end="")
    if file.expanduser().resolve() == store.path.resolve():
        raise InputError(f"{file} is the memory itself. Give another name.")
    paths.write_whole(file.expanduser(), text.encode())
    return _report("Exported", len(snapshot.plans), len(snapshot.replies), as_json)


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="From `gitm memory export`.")], as_json: options.Json = False
) -> None:
    """Add the plans of an exported file to yours. Importing it twice changes nothing."""
    from gitm.agent.memory_import import read_memory
    from gitm.knowledge.facts import load_facts
    from gitm.memory.store import MemoryStore

    MemoryStore().add(read := read_memory(file.expanduser(), load_facts()))
    _report("Imported", len(read.plans), len(read.replies), as_json)


@app.command()
def forget(
    goals: Annotated[list[str] | None, typer.Argument(metavar="GOAL...", help="Goals, or a free request.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget every goal.")] = False,
    as_json: options.Json = False,
) -> None:
    """Delete the plans and cached decompositions of those goals."""
    from gitm.agent.request_interpreter import request_subject
    from gitm.memory.store import MemoryStore

    if bool(goals) == everything:
        raise InputError("Name the goals to forget, or give --all, but not both.")
    plans, replies = MemoryStore().forget([request_subject(" ".join(goals))] if goals else None)
    if goals and not replies:
        plans, replies = MemoryStore().forget(_names(goals, _stored_plans(False)))
    _report("Forgot", plans, replies, as_json)
    raise typer.Exit(0 if plans or replies or everything else 1)


@app.command()
def worlds(as_json: options.Json = False) -> None:
    """List the worlds that the bot remembers."""
    from gitm.memory.world_store import WorldStore
    from gitm.report.world_views import world_row, worlds_view

    store = WorldStore()
    rows = [world_row(store.load(name)) for name in store.names()]
    if as_json:
        output.print_json(rows)
    elif rows:
        output.stdout.print(worlds_view(rows))
    else:
        print("No world is remembered yet. `gitm play` remembers each one that it lives in.")


@app.command(context_settings=NEGATIVE_NUMBERS)
def show_world(world: World, entry: Entries = None, as_json: options.Json = False) -> None:
    """Print what is remembered of a world: home, places, chests, its own blocks, sightings and deaths."""
    from gitm.memory.world_store import WorldStore
    from gitm.report.world_views import entries_view

    entries = _entries(WorldStore().load(_world_name(world)), entry or [])
    if as_json:
        output.print_json([{"key": one.key, **one.model_dump(mode="json", exclude_defaults=True)} for one in entries])
    elif entries:
        output.stdout.print(entries_view(entries))
    if not entries:
        output.tell("Nothing like that is remembered there.")
        raise typer.Exit(1)


@app.command(context_settings=NEGATIVE_NUMBERS)
def forget_world(world: World, entry: Entries = None, as_json: options.Json = False) -> None:
    """Delete all that is remembered of a world, or only some of its entries."""
    from gitm.memory.world_store import WorldStore

    store, name = WorldStore(), _world_name(world)
    if entry is None:
        store.forget_worlds([name])
        forgotten = None
    elif not " ".join(entry).strip():
        raise InputError("The entry is empty. Leave it out to forget the whole world.")
    else:
        forgotten = store.forget_entries(name, [one.key for one in _entries(store.load(name), entry)])
    if as_json:
        output.print_json({"world": name, "entries": "all" if forgotten is None else forgotten})
    else:
        some = "" if forgotten is None else f"{forgotten} {'entry' if forgotten == 1 else 'entries'} of "
        print(f"Forgot {some}{printable(name)}.")
    raise typer.Exit(1 if forgotten == 0 else 0)


def _world_name(text: str) -> str:
    """Return the remembered world with that name, or else the only one whose name contains it."""
    from gitm.memory.world_store import WorldStore

    names, word = WorldStore().names(), text.strip().casefold()
    found = [name for name in names if name == text] or [name for name in names if name.casefold() == word]
    found = found or [name for name in names if word and _is_part(word, name.casefold())]
    if not found:
        raise InputError(f"No world called {text[:80]!r} is remembered. `gitm memory worlds` lists those that are.")
    if len(found) > 1:
        raise InputError(f"{text[:80]!r} fits {printable(first_few(found))}. Give the whole name.")
    return found[0]


def _is_part(word: str, name: str) -> bool:
    """Whether the name has it as whole words, so that "seed:1" never means "seed:12"."""
    return len(word) <= len(name) and bool(re.search(rf"(?<![\w-]){re.escape(word)}(?!\w)", name))


def _entries(world: "WorldMemory", words: list[str]) -> list["Entry"]:
    """Return the entry with those words as its key, or else all whose keys begin with them."""
    from gitm.report.world_views import listed_entries

    def split(text: str) -> list[str]:
        return text.casefold().replace(",", " ").split()

    entries, start = listed_entries(world), split(" ".join(words))
    if words and not start:
        return []
    found = [entry for entry in entries if split(entry.key)[: len(start)] == start]
    return [entry for entry in found if split(entry.key) == start] or found


def _stored_plans(starter: bool) -> dict[str, "GoalPlans"]:
    from gitm.memory.memory import plans_by_goal
    from gitm.memory.snapshot import starter_plans
    from gitm.memory.store import MemoryStore

    return plans_by_goal(starter_plans() if starter else MemoryStore().plans())


def _names(words: list[str], held: dict[str, "GoalPlans"]) -> list[str]:
    """Turn typed goals into their names in memory. A listed name is taken as it is, whatever its game version."""
    from gitm.knowledge.facts import load_facts
    from gitm.objectives.parser import read_objectives, split_goals

    if all(word in held for word in words):
        return words
    facts = load_facts()
    return [objective.name for text in split_goals(facts, words) for objective in read_objectives(facts, text)]


def _report(verb: str, plans: int, replies: int, as_json: bool) -> None:
    if as_json:
        output.print_json({"plans": plans, "replies": replies})
    else:
        print(f"{verb} {plural(plans, 'plan')} and {plural(replies, 'cached decomposition')}.")

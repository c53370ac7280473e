"""Whether a task, a team and its owners can be played in the world that the settings name."""

import re
from collections.abc import Sequence

from gitm.game.rows import OVERWORLD
from gitm.records.errors import InputError
from gitm.records.teams import Team
from gitm.runtime.settings import Settings
from gitm.tasks.arena import Arena
from gitm.tasks.task import Task


def arena_of(team: Team | None) -> Arena | None:
    """Return the arena of a team's task, or None if it is played in the Overworld."""
    if not team:
        return None
    from gitm.tasks.formats import ARENAS  # slow to import, and of no use to one agent

    return ARENAS.get(team.setting)


def checked_owners(owners: Sequence[str], own_name: str) -> tuple[str, ...]:
    """Return each name once, whatever its letter case. Raise InputError for one that no other player can have."""
    names: dict[str, str] = {}
    for name in map(str.strip, owners):
        if not re.fullmatch(r"\w{1,16}", name, re.ASCII):
            raise InputError(f"--owner {name[:40]!r} is no player's name, which is 1 to 16 letters, digits and _.")
        if name.lower() == own_name.lower():
            raise InputError(f"--owner {name} is the bot's own name. Give your name in the game.")
        names.setdefault(name.lower(), name)
    return tuple(names.values())


def check_world(settings: Settings, tasks: Sequence[Task]) -> None:
    """Raise InputError for a task that cannot be played on the server, in the save or in the biome of the settings."""
    for task in tasks:
        if (dimension := settings.for_task(task).dimension) != OVERWORLD:
            if settings.server:
                raise InputError(
                    f"{task.id} starts in the {dimension.title()}, and a server has its own spawn:"
                    " leave out --server, or choose other tasks with --only."
                )
            if task.is_flat or task.team:
                who = "A team" if task.team else f"{task.id} is played in the flat world, and"
                raise InputError(f"{who} starts only in the Overworld: leave out --dimension and --biome.")
        if task.is_flat and settings.biome not in (None, "plains"):
            raise InputError(f"{task.id} is played in the flat world, which is all plains: leave out --biome.")
        if task.is_flat and (settings.server or settings.save):
            fault = "is played in the flat world"
        elif task.rules and (settings.server or settings.save):
            fault = "changes the rules and the ores of a generated world"
        elif task.setbacks and settings.server:
            fault = "changes the embedded world during play"
        elif task.checks and settings.server:
            fault = "is scored from the embedded world's own record"
        else:
            continue
        flag = "--server" if settings.server else "--world"
        raise InputError(f"{task.id} {fault}: leave out {flag}, or choose other tasks with --only.")


def check_team(settings: Settings, task: Task, team: Team) -> None:
    """Raise InputError for a setting that a team's task cannot be played with."""
    arena, parts = arena_of(team), settings.parts
    if arena and settings.save:
        fault = "it has a world of its own, so leave out --world"
    elif arena and arena.embedded_only and settings.server:
        fault = f"{arena.embedded_only}, is laid out only in the embedded world, so leave out --server,"
        fault += " or choose other tasks with --only"
    elif settings.server and settings.auth != "offline":
        fault = "its bots join without accounts, so leave out --auth"
    elif settings.agent:
        fault = "the protocol is for one agent, so leave out --agent-address"
    elif not (parts.decomposition and parts.knowledge):
        fault = "each agent decomposes by the recipes that it knows, so leave out --no-decomposition and --no-knowledge"
    else:
        return
    raise InputError(f"{task.id} is a team's task: {fault}.")

"""Options that several commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gitm.game.timing import PRESETS
from gitm.records.errors import InputError
from gitm.world.minecraft.server import read_address

if TYPE_CHECKING:
    from gitm.evaluation.episode import Settings

LONGEST_TIME = 1_000_000
MOST_SEEDS = 100_000


class PresetName(StrEnum):
    VANILLA = "vanilla"
    PAPER = "paper"


class AuthName(StrEnum):
    OFFLINE = "offline"
    MICROSOFT = "microsoft"


Server = Annotated[str | None, typer.Option("--server", metavar="HOST:PORT", help="Play on a Java Edition server.")]
Username = Annotated[str, typer.Option(help="The bot's name on a server; with --auth microsoft, the account.")]
Auth = Annotated[AuthName, typer.Option(case_sensitive=False, help="How to log in to a server.")]
BreakBuilt = Annotated[
    bool, typer.Option("--break-built", help="On a server, also break blocks that look player-made.")
]
Goal = Annotated[list[str], typer.Argument(metavar="GOAL", help='Such as "obtain diamond" or "a chest and 2 torches".')]
World = Annotated[Path | None, typer.Option("--world", metavar="SAVE", help="Play on a Java save, 1.18 or later.")]
Model = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="The model that plans. Without one, rules do.")
]
BaseUrl = Annotated[str | None, typer.Option("--base-url", metavar="URL", help="An OpenAI-compatible API for --model.")]
Preset = Annotated[PresetName, typer.Option(case_sensitive=False, help="`paper` digs 100 times as fast.")]
TimeLimit = Annotated[
    float | None, typer.Option(metavar="GAME_SECONDS", help="By default 1800, or 600 with the paper preset.")
]
Inventory = Annotated[str, typer.Option(metavar="ITEM=N,...", help="What is held at the start.")]
NoMemory = Annotated[bool, typer.Option("--no-memory", help="Neither read nor write remembered plans.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value, and all else to standard error.")]


def check_model(model: str | None, base_url: str | None) -> None:
    if base_url and not model:
        raise InputError("--base-url needs --model, the name of the model to ask there.")


def settings(
    *,
    preset: PresetName,
    time_limit: float | None,
    world: Path | None,
    inventory: str,
    model: str | None,
    base_url: str | None,
    server: str | None,
    username: str,
    break_built: bool,
    auth: AuthName = AuthName.OFFLINE,
) -> "Settings":
    check_model(model, base_url)
    if time_limit is not None and not 0 < time_limit <= LONGEST_TIME:
        raise InputError(f"--time-limit must be a number of game seconds above zero, up to {LONGEST_TIME}.")
    if server is not None:
        read_address(server)
        if world or inventory.strip() or preset != PresetName.VANILLA:
            raise InputError(
                "A server has its own terrain, speeds and inventory: leave out --world, --preset and --inventory."
            )
        if auth == AuthName.OFFLINE and not re.fullmatch(r"\w{3,16}", username.strip(), re.ASCII):
            raise InputError(
                "--username must be 3 to 16 letters, digits or underscores; an account needs --auth microsoft."
            )
    from gitm.evaluation.episode import Settings

    return Settings(
        preset=preset.value,
        time_limit=time_limit or PRESETS[preset].time_limit,
        save=world.expanduser().resolve() if world else None,
        server=server,
        username=username.strip(),
        auth=auth.value,
        break_built=break_built,
        model=model,
        base_url=base_url,
    )


def read_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in filter(str.strip, text.split(",")):
        match = re.fullmatch(r"\s*(-?\d{1,20})\s*(?:-\s*(-?\d{1,20})\s*)?", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(
                f"{part.strip()[:40]!r} is no seed or rising range. Write --seeds as in 0-39 or 1,5,10-12."
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if len(seeds) + last - first >= MOST_SEEDS:
            raise InputError(f"--seeds names more than {MOST_SEEDS} seeds.")
        seeds += range(first, last + 1)
    if not seeds:
        raise InputError("--seeds names no seed. Write it as in 0-39.")
    return list(dict.fromkeys(seeds))

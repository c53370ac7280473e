"""Options that several commands share."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gitm.cli.model_options import Switches
from gitm.game.timing import PRESETS
from gitm.records.errors import InputError
from gitm.world.minecraft.server import read_address

if TYPE_CHECKING:
    from gitm.evaluation.episode import Settings
    from gitm.records.settings import ModelSettings

LONGEST_TIME = 1_000_000
MOST_SEEDS = 100_000
GOAL_HELP = 'Such as "obtain diamond" or "a chest and 2 torches"; with a model, also "something to sleep in".'


class PresetName(StrEnum):
    VANILLA = "vanilla"
    PAPER = "paper"


class DifficultyName(StrEnum):
    PEACEFUL = "peaceful"
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class AuthName(StrEnum):
    OFFLINE = "offline"
    MICROSOFT = "microsoft"


Server = Annotated[str | None, typer.Option("--server", metavar="HOST:PORT", help="Play on a Java Edition server.")]
Username = Annotated[str, typer.Option(help="The bot's name on a server; with --auth microsoft, the account.")]
Auth = Annotated[AuthName, typer.Option(case_sensitive=False, help="How to log in to a server.")]
BreakBuilt = Annotated[
    bool, typer.Option("--break-built", help="On a server, also break blocks that look player-made.")
]
World = Annotated[Path | None, typer.Option("--world", metavar="SAVE", help="Play on a Java save, 1.18 or later.")]
Preset = Annotated[
    PresetName | None,
    typer.Option(case_sensitive=False, help="`paper` digs and hits 100 times as hard as `vanilla`, the default."),
]
Difficulty = Annotated[DifficultyName | None, typer.Option(case_sensitive=False, help="By default normal.")]
Biome = Annotated[str | None, typer.Option(metavar="NAME", help="Start in this biome, such as jungle or mountains.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        metavar="GAME_SECONDS", help="By default 1800, or 600 with the paper preset; a suite may have its own."
    ),
]
Inventory = Annotated[str, typer.Option(metavar="ITEM=N,...", help="What is held at the start.")]
Seeds = Annotated[str, typer.Option(help="Such as 0-99 or 1,5,10-12.")]
Workers = Annotated[int, typer.Option(min=1, max=256, help="Processes to play in.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value, and all else to standard error.")]


@dataclass(frozen=True)
class Place:
    world: World = None
    server: Server = None
    username: Username = "gitm"
    break_built: BreakBuilt = False
    preset: Preset = None
    difficulty: Difficulty = None
    biome: Biome = None
    time_limit: TimeLimit = None
    inventory: Inventory = ""

    @property
    def save(self) -> Path | None:
        return self.world and self.world.expanduser().resolve()

    def settings(
        self, model: "ModelSettings | None", switches: Switches, auth: AuthName = AuthName.OFFLINE
    ) -> "Settings":
        preset, username, parts = self.preset or PresetName.VANILLA, self.username.strip(), switches.parts(model)
        if self.time_limit is not None and not 0 < self.time_limit <= LONGEST_TIME:
            raise InputError(f"--time-limit must be a number of game seconds above zero, up to {LONGEST_TIME}.")
        if self.server is not None:
            read_address(self.server)
            if self.world or self.inventory.strip() or preset != PresetName.VANILLA:
                raise InputError(
                    "A server has its own terrain, speeds and inventory: leave out --world, --preset and --inventory."
                )
            if self.difficulty or self.biome is not None:
                raise InputError("A server has its own difficulty and spawn: leave out --difficulty and --biome.")
            if auth == AuthName.OFFLINE and not re.fullmatch(r"\w{3,16}", username, re.ASCII):
                raise InputError(
                    "--username must be 3 to 16 letters, digits or underscores; an account needs --auth microsoft."
                )
        from gitm.evaluation.episode import Settings

        return Settings(
            preset=preset.value,
            time_limit=self.time_limit or PRESETS[preset].time_limit,
            difficulty=(self.difficulty or DifficultyName.NORMAL).value,
            biome=None if self.biome is None else _read_biome(self.biome),
            save=self.save,
            server=self.server,
            username=username,
            auth=auth.value,
            break_built=self.break_built,
            model=model,
            parts=parts,
        )


def _read_biome(text: str) -> str:
    from gitm.game import names
    from gitm.knowledge.facts import load_facts

    try:
        return names.biome(load_facts(), text[:80])
    except names.UnknownNameError as error:
        raise InputError(f"--biome: {error}") from None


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

"""The two protocols between an agent and any world."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from threading import Thread
from typing import Protocol

from gitm.game.palette import Position
from gitm.world.primitives import Outcome, Primitive
from gitm.world.volume import Mirror


@dataclass(frozen=True, slots=True)
class Status:
    """What a player reads off the screen."""

    tick: int
    position: Position  # the cell that holds the feet
    health: float
    air: int
    deaths: int
    inventory: Mapping[str, int]
    uses: Mapping[str, int]  # the durability left in each kind of tool, summed
    free_slots: int
    held: str | None


@dataclass(frozen=True, slots=True)
class LooseItem:
    item: str
    at: Position


class Body(Protocol):
    @property
    def dig_speed(self) -> float:
        """How many times faster than the game's own this body digs."""

    def status(self) -> Status: ...

    def biome(self) -> str: ...

    def blocks(self) -> Mirror:
        """The true blocks around the body, for sight to cast its rays through."""

    def loose_items(self) -> Sequence[LooseItem]:
        """The dropped items nearby, in sight or not."""

    def start(self, primitive: Primitive) -> None: ...

    def outcome(self) -> Outcome | None:
        """How the last primitive ended, or None while it runs."""

    def cancel(self) -> None:
        """Stop the running primitive, leaving it without effect."""


class World(Protocol):
    @property
    def name(self) -> str:
        """Which world this is, as every figure must say."""

    @property
    def tick(self) -> int: ...

    def advance(self, until: int) -> None:
        """Let time pass until a body finishes its primitive or is in danger, or at the latest until that tick."""

    def think(self, work: Callable[[], None]) -> Thread | None:
        """Do slow work that is not a body's: at once where time stands still for it, or else in a thread."""

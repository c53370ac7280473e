"""The short things that a body can do. Every action is made of these."""

from collections.abc import Mapping
from dataclasses import dataclass

from gitm.game.palette import Position
from gitm.game.rows import Recipe

Stack = tuple[str, int]
TOSS_DISTANCE = 3  # blocks
LONGEST_LINE = 200  # in UTF-16 units; mineflayer splits a longer one, and the second part could start with a slash


@dataclass(frozen=True, slots=True)
class Move:
    """Walk, jump or swim to a neighbouring cell, and fall if nothing holds the body there."""

    to: Position


@dataclass(frozen=True, slots=True)
class Dig:
    """Break a block with what is in hand. Its drops lie where they fall until the body comes near."""

    at: Position


@dataclass(frozen=True, slots=True)
class Place:
    """Set a block down, or sow a seed."""

    item: str
    at: Position


@dataclass(frozen=True, slots=True)
class Pillar:
    """Jump and place a block under the feet."""

    item: str


@dataclass(frozen=True, slots=True)
class Equip:
    item: str | None  # None puts away any tool
    enchantment: str | None = None  # the one that has this; without it, a plain one where there is a choice


@dataclass(frozen=True, slots=True)
class Wear:
    item: str


@dataclass(frozen=True, slots=True)
class Attack:
    """One full blow with what is in hand, as soon as the arm is ready."""

    mob: int


@dataclass(frozen=True, slots=True)
class Shoot:
    """Draw a held bow in full, and loose an arrow into the ground ahead."""


@dataclass(frozen=True, slots=True)
class Use:
    """Use a held item on a block. A full bucket is emptied into that cell."""

    item: str
    at: Position


@dataclass(frozen=True, slots=True)
class UseOnMob:
    item: str
    mob: int


@dataclass(frozen=True, slots=True)
class Eat:
    item: str


@dataclass(frozen=True, slots=True)
class Fish:
    """Cast a held rod into that water, wait for a bite, and reel in."""

    at: Position


@dataclass(frozen=True, slots=True)
class Sleep:
    """Lie in a bed until morning."""

    at: Position


@dataclass(frozen=True, slots=True)
class Enchant:
    """Lay a plain item on a table, which puts its three offers into the status; and take one of them, or none."""

    at: Position
    item: str
    offer: int | None = None


@dataclass(frozen=True, slots=True)
class Stash:
    """Put items into a chest, as many as fit."""

    at: Position
    item: str
    count: int


@dataclass(frozen=True, slots=True)
class Fetch:
    """Take up to so many out of a chest."""

    at: Position
    item: str
    count: int


@dataclass(frozen=True, slots=True)
class Craft:
    """Fill the grid once, with exactly these items."""

    recipe: Recipe
    using: Mapping[str, int]
    at: Position | None = None


@dataclass(frozen=True, slots=True)
class Stoke:
    """Put something to smelt, fuel, or both into a furnace or a smoker."""

    at: Position
    load: Stack | None = None
    fuel: Stack | None = None
    if_free: bool = False  # only if it holds nothing but fuel


@dataclass(frozen=True, slots=True)
class Unload:
    """Take what is done out of a furnace, or everything."""

    at: Position
    everything: bool = True


@dataclass(frozen=True, slots=True)
class Toss:
    item: str
    count: int
    toward: Position  # a step along x or z
    enchanted: bool = False  # those before the plain ones


@dataclass(frozen=True, slots=True)
class Wait:
    ticks: int


@dataclass(frozen=True, slots=True)
class Say:
    """Whatever text it is given, it holds one line of plain chat that no server takes for a command."""

    text: str

    def __post_init__(self) -> None:
        words = "".join(char if char.isprintable() and char != "§" else " " for char in self.text).split()
        line = " ".join(words).lstrip("/ ").encode("utf-16-le")[: 2 * LONGEST_LINE].decode("utf-16-le", "ignore")
        object.__setattr__(self, "text", line)


Primitive = (
    Say | Move | Dig | Place | Pillar | Equip | Wear | Craft | Stoke | Unload | Toss | Wait
    | Attack | Shoot | Use | UseOnMob | Eat | Fish | Sleep | Enchant | Stash | Fetch
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Outcome:
    ok: bool
    reason: str = ""

    def __bool__(self) -> bool:
        return self.ok


DONE = Outcome(True)
WITHHELD = Outcome(False, "the server did not let it break")  # in the driver's words

"""A task's set-up commands, in the syntax of Minecraft 1.16. They are read into values, and never passed on as text.

Every selector for a player means the one who plays the task. Of NBT, only an item's enchantments are kept.
Of a block's properties, only those that a player can choose, and those that join two cells into one block.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gitm.game import block_states
from gitm.game.facts import GameFacts
from gitm.game.palette import HEIGHT, MIN_Y, Position

LONGEST_COMMAND = 2000
LARGEST_FILL = 32_768  # blocks, as in the game
MAX_GIVEN = 6400
BORDER = 30_000_000
TIMES = {"day": 1000, "noon": 6000, "night": 13000, "midnight": 18000}
RULES = ("doDaylightCycle", "doMobSpawning")
FILL_MODES = ("replace", "destroy", "keep", "hollow", "outline")


class CommandError(Exception):
    """A command cannot be read or carried out. As in the game, the other commands go on."""


@dataclass(frozen=True)
class CommandPosition:
    """Three coordinates of a command, each absolute or relative to the player."""

    numbers: tuple[float, ...] = (0, 0, 0)
    relative: tuple[bool, ...] = (True, True, True)

    def cell(self, feet: Position) -> Position:
        """Return the cell meant, for a player who stands in the middle of the cell `feet`."""
        origin = feet[0] + 0.5, feet[1], feet[2] + 0.5
        x, y, z = (math.floor(n + o * r) for n, o, r in zip(self.numbers, origin, self.relative, strict=True))
        return x, y, z

    def inside(self, feet: Position, floor: int) -> Position:
        """Return the cell meant, or raise CommandError if a body there would be outside the world."""
        at = self.cell(feet)
        if not floor < at[1] < MIN_Y + HEIGHT - 2:
            raise CommandError("that position is outside the world")
        return at


@dataclass(frozen=True)
class Give:
    """The /give or /replaceitem command."""

    item: str
    count: int = 1
    enchantments: Mapping[str, int] = field(default_factory=dict)
    slot: str | None = None  # such as armor.head or weapon.mainhand


@dataclass(frozen=True)
class Summon:
    """The /summon command."""

    mob: str
    at: CommandPosition


@dataclass(frozen=True)
class Fill:
    """The /fill or /setblock command."""

    first: CommandPosition
    second: CommandPosition
    block: str
    mode: str = "replace"
    only: str | None = None  # the block that is replaced
    properties: Mapping[str, str] = field(default_factory=dict)

    def box(self, feet: Position) -> list[range]:
        ends = zip(self.first.cell(feet), self.second.cell(feet), strict=True)
        return [range(min(a, b), max(a, b) + 1) for a, b in ends]

    def volume(self, feet: Position) -> int:
        return math.prod(map(len, self.box(feet)))


@dataclass(frozen=True)
class SetTime:
    """The /time command."""

    ticks: int
    added: bool = False


@dataclass(frozen=True)
class Weather:
    """The /weather command."""

    kind: str


@dataclass(frozen=True)
class Effect:
    """The /effect command."""

    name: str
    seconds: int = 30
    level: int = 1


@dataclass(frozen=True)
class Teleport:
    """The /tp command."""

    to: CommandPosition


@dataclass(frozen=True)
class SetSpawn:
    """The /setworldspawn command."""

    at: CommandPosition


@dataclass(frozen=True)
class GameRule:
    """The /gamerule command."""

    name: str
    on: bool


Command = Give | Summon | Fill | SetTime | Weather | Effect | Teleport | SetSpawn | GameRule


def read_command(facts: GameFacts, text: str) -> Command:
    if len(text) > LONGEST_COMMAND:
        raise CommandError(f"it is longer than {LONGEST_COMMAND} characters")
    words = _Words(facts, text)
    while words.accept("execute"):
        while words.accept("as", "at"):
            words.player()
        words.one_of("run")
    name = words.take("a command")
    if name not in _READERS:
        raise CommandError(f"{name[:40]} is none of {', '.join(_READERS)}")
    command = _READERS[name](words)
    if words.left:
        raise CommandError(f"{words.left[0][:40]!r} is one argument too many")
    return command


class _Words:
    """Reads the arguments of one command from left to right."""

    def __init__(self, facts: GameFacts, text: str) -> None:
        self._facts = facts
        self.left = _split(text.strip().lower().removeprefix("/"))

    def take(self, what: str) -> str:
        if not self.left:
            raise CommandError(f"it lacks {what}")
        return self.left.pop(0)

    def accept(self, *words: str) -> str | None:
        return self.left.pop(0) if self.left and self.left[0] in words else None

    def one_of(self, *words: str) -> str:
        if word := self.accept(*words):
            return word
        raise CommandError(f"it takes {' or '.join(words)} there")

    def player(self) -> None:
        if not re.fullmatch(r"@[spar](\[.*\])?", word := self.take("a player")):
            raise CommandError(f"{word[:40]} is not the player; write @s")

    def number(self, default: int | None, least: int, most: int) -> int:
        if not self.left and default is not None:
            return default
        if not re.fullmatch(r"\d{1,9}", word := self.take("a number"), re.ASCII) or not least <= int(word) <= most:
            raise CommandError(f"{word[:40]!r} is no whole number from {least} to {most}")
        return int(word)

    def spot(self, *, optional: bool = False) -> CommandPosition:
        """Read a position. The player faces south, so ^ is the same as ~."""
        if optional and not self.left:
            return CommandPosition()
        words = [self.take("a coordinate") for _ in range(3)]
        if not all(re.fullmatch(r"[~^]|[~^]?-?(\d+\.?\d*|\.\d+)", word, re.ASCII) for word in words):
            raise CommandError(f"{' '.join(words)[:60]!r} is no position")
        numbers = tuple(float(word.lstrip("~^") or 0) for word in words)
        if max(map(abs, numbers)) >= BORDER:
            raise CommandError("that position is outside the world")
        return CommandPosition(numbers, tuple(word[0] in "~^" for word in words))

    def name(self, what: str) -> tuple[str, str]:
        """Read an id, and the states or NBT that follow it."""
        word = self.take(what)
        if not (match := re.fullmatch(r"(?:minecraft:)?([a-z0-9_]+)([\[{].*)?", word, re.DOTALL)):
            raise CommandError(f"{word[:40]!r} is not {what}")
        return self._facts.renamed.get(match[1], match[1]), match[2] or ""

    def block(self) -> tuple[str, dict[str, str]]:
        """Read a block and its properties."""
        name, data = self.name("a block")
        if name not in self._facts.blocks:
            raise CommandError(f"no block is called {name}")
        known = block_states.settable(name)
        pairs = re.findall(r"(\w+)\s*=\s*(\w+)", data.partition("{")[0])
        properties = {key: value for key, value in pairs if key in known}
        for key, value in properties.items():
            if value not in known[key]:
                raise CommandError(f"the {key} of {name} is {' or '.join(known[key])}")
        return name, properties

    def stack(self, slot: str | None = None) -> Give:
        name, data = self.name("an item")
        if name not in self._facts.items or self._facts.items[name].token:
            raise CommandError(f"no item is called {name}")
        entries = re.findall(r"\{[^{}]*\}", data.partition("enchantments:")[2].partition("]")[0])
        found = ((re.search(r"id\W+(?:minecraft:)?([a-z_]+)", e), re.search(r"lvl\W+(\d{1,3})", e)) for e in entries)
        enchantments = {kind[1]: int(level[1]) if level else 1 for kind, level in found if kind}
        return Give(name, self.number(1, 1, MAX_GIVEN), enchantments, slot)


def _split(text: str) -> list[str]:
    """Split a command at the spaces that are outside brackets."""
    words, depth = [""], 0
    for char in text:
        depth += (char in "[{") - (char in "]}")
        if char.isspace() and depth <= 0:
            words.append("")
        else:
            words[-1] += char
    if depth:
        raise CommandError("its brackets do not match")
    return list(filter(None, words))


def _give(words: _Words) -> Give:
    words.player()
    return words.stack()


def _replace_item(words: _Words) -> Give:
    words.one_of("entity")
    words.player()
    slots = r"armor\.(head|chest|legs|feet)|weapon(\.mainhand|\.offhand)?|(hotbar|inventory|container)\.\d\d?"
    if not re.fullmatch(slots, slot := words.take("a slot"), re.ASCII):
        raise CommandError(f"no slot is called {slot[:40]}")
    return words.stack("weapon.mainhand" if slot == "weapon" else slot)


def _summon(words: _Words) -> Summon:
    summon = Summon(words.name("a mob")[0], words.spot(optional=True))
    words.left = [word for word in words.left if not word.startswith("{")]
    return summon


def _set_block(words: _Words) -> Fill:
    at, (block, properties) = words.spot(), words.block()
    return Fill(at, at, block, words.accept(*FILL_MODES[:3]) or "replace", properties=properties)


def _fill(words: _Words) -> Fill:
    first, second, (block, properties), mode = words.spot(), words.spot(), words.block(), words.accept(*FILL_MODES)
    only = words.block()[0] if mode == "replace" and words.left else None
    return Fill(first, second, block, mode or "replace", only, properties)


def _time(words: _Words) -> SetTime:
    added = words.one_of("set", "add") == "add"
    named = None if added else words.accept(*TIMES)
    return SetTime(TIMES[named] if named else words.number(None, 0, 10**9), added)


def _weather(words: _Words) -> Weather:
    kind = words.one_of("clear", "rain", "thunder")
    words.number(0, 0, 1_000_000)
    return Weather(kind)


def _effect(words: _Words) -> Effect:
    words.one_of("give")
    words.player()
    effect = Effect(words.name("an effect")[0], words.number(30, 1, 1_000_000), words.number(0, 0, 255) + 1)
    words.accept("true", "false")
    return effect


def _teleport(words: _Words) -> Teleport:
    if words.left and words.left[0].startswith("@"):
        words.player()
    to = words.spot()
    words.left = [] if len(words.left) == 2 else words.left  # the way to face
    return Teleport(to)


def _rule(words: _Words) -> GameRule:
    rules = {rule.lower(): rule for rule in RULES}
    return GameRule(rules[words.one_of(*rules)], words.one_of("true", "false") == "true")


_READERS: dict[str, Callable[[_Words], Command]] = {
    "give": _give,
    "replaceitem": _replace_item,
    "summon": _summon,
    "setblock": _set_block,
    "fill": _fill,
    "time": _time,
    "weather": _weather,
    "effect": _effect,
    "tp": _teleport,
    "teleport": _teleport,
    "setworldspawn": lambda words: SetSpawn(words.spot(optional=True)),
    "gamerule": _rule,
}


def check_fill(fill: Fill, feet: Position) -> None:
    if (volume := fill.volume(feet)) > LARGEST_FILL:
        raise CommandError(f"it fills {volume:,} blocks, and the limit is {LARGEST_FILL:,}")

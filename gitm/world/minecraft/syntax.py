"""Writes a set-up command in the syntax of one version of the game, for one player."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from gitm.game.facts import GameFacts, version_key
from gitm.game.palette import Position
from gitm.world import commands
from gitm.world.commands import Command, CommandError

T = TypeVar("T")

LONGEST_LINE = 256
MOST_STACKS = 36  # before 1.13, each takes a command of its own

# Each with the version that brought today's name, and the name before it.
EARLIER = {
    "snow_golem": ("1.13", "snowman"),
    "iron_golem": ("1.13", "villager_golem"),
    "evoker": ("1.13", "evocation_illager"),
    "vindicator": ("1.13", "vindication_illager"),
    "zombified_piglin": ("1.16", "zombie_pigman"),
    "sweeping_edge": ("1.20.5", "sweeping"),
    "oak_boat": ("1.21.2", "boat"),
    "advance_time": ("1.21.11", "doDaylightCycle"),
    "spawn_mobs": ("1.21.11", "doMobSpawning"),
}
TODAY = {old: new for new, (_, old) in EARLIER.items()}


@dataclass(frozen=True)
class VersionIds:
    """Holds one version's names and numeric ids. From 1.13 on, it lists only what has been renamed since."""

    items: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    blocks: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    enchantments: Mapping[str, int] = field(default_factory=dict)
    effects: Mapping[str, int] = field(default_factory=dict)


class CommandSyntax:
    """Formats commands for one version and one player."""

    def __init__(self, version: str, ids: VersionIds, facts: GameFacts, player: str) -> None:
        self._version, self._ids, self._facts, self._player = version, ids, facts, player
        self._numeric = not self._since("1.13")

    def lines(self, command: Command, feet: Position) -> list[str]:
        """Return the chat lines that make up a command, or raise CommandError."""
        lines = self._give(command) if isinstance(command, commands.Give) else [self._line(command, feet)]
        if (length := 1 + max(map(len, lines))) > LONGEST_LINE:
            raise CommandError(f"it takes {length} characters, and a server reads {LONGEST_LINE}")
        return [f"/{line}" for line in lines]

    def _line(self, command: Command, feet: Position) -> str:
        floor = self._facts.floor
        match command:
            case commands.Summon(mob, at):
                return f"summon {self._name(mob)} {_middle(at.inside(feet, floor))}"
            case commands.Fill(first, second, block, mode, only, properties):
                commands.check_fill(command, feet)
                corners = " ".join(_cell(spot.inside(feet, floor)) for spot in (first, second))
                pairs = "" if self._numeric else ",".join(f"{key}={value}" for key, value in properties.items())
                state = self._block(block) + (f"[{pairs}]" if pairs else "")
                return f"fill {corners} {state} {mode}" + (f" {self._block(only)}" if only else "")
            case commands.SetTime(ticks, added):
                return f"time {'add' if added else 'set'} {ticks}"
            case commands.Weather(kind):
                return f"weather {kind}"
            case commands.Effect(name, seconds, level) if self._numeric:
                return f"effect {self._player} {self._find(self._ids.effects, name)} {seconds} {level - 1}"
            case commands.Effect(name, seconds, level):
                return f"effect give {self._player} {name} {seconds} {level - 1}"
            case commands.Teleport(to):
                return f"tp {self._player} {_middle(to.inside(feet, floor))}"
            case commands.SetSpawn(at):
                return f"setworldspawn {_cell(at.inside(feet, floor))}"
            case commands.GameRule(name, on):
                return f"gamerule {self._name(name)} {str(on).lower()}"
        raise CommandError("it cannot be sent to a server")

    def _give(self, give: commands.Give) -> list[str]:
        """Format a /give. The bot cannot see its off hand, so what is meant for that goes into the inventory."""
        player, slot, tag = self._player, None if give.slot == "weapon.offhand" else give.slot, self._tag(give)
        if not self._numeric:
            stack = f"{self._ids.items.get(give.item, (give.item, 0))[0]}{tag} {give.count}"
            if slot and self._since("1.17"):
                return [f"item replace entity {player} {slot} with {stack}"]
            return [f"replaceitem entity {player} {slot} {stack}" if slot else f"give {player} {stack}"]
        (item, data), most = self._find(self._ids.items, give.item), self._facts.items[give.item].stack
        if slot:
            return [f"replaceitem entity {player} slot.{slot} {item} {give.count} {data} {tag}".rstrip()]
        if give.count > most * MOST_STACKS:
            raise CommandError(f"that is more than {MOST_STACKS} stacks")
        counts = (min(most, left) for left in range(give.count, 0, -most))
        return [f"give {player} {item} {count} {data} {tag}".rstrip() for count in counts]

    def _tag(self, give: commands.Give) -> str:
        levels = [(self._name(name), level) for name, level in give.enchantments.items()]
        stored = give.item == "enchanted_book"
        if not levels:
            return ""
        if self._since("1.20.5"):
            pairs = "{" + ",".join(f"{name}:{level}" for name, level in levels) + "}"
            return f"[{'stored_' * stored}enchantments={pairs if self._since('1.21.5') else '{levels:' + pairs + '}'}]"
        ids = (self._find(self._ids.enchantments, name) if self._numeric else f'"{name}"' for name, _ in levels)
        entries = ",".join(f"{{id:{kind},lvl:{level}}}" for kind, (_, level) in zip(ids, levels, strict=True))
        return f"{{{'StoredEnchantments' if stored else 'ench' if self._numeric else 'Enchantments'}:[{entries}]}}"

    def _block(self, block: str) -> str:
        if self._numeric:
            return " ".join(map(str, self._find(self._ids.blocks, block)))
        return self._ids.blocks.get(block, (block, 0))[0]

    def _name(self, name: str) -> str:
        if (today := TODAY.get(name, name)) not in EARLIER:
            return name
        since, earlier = EARLIER[today]
        return today if self._since(since) else earlier

    def _find(self, ids: Mapping[str, T], name: str) -> T:
        if name not in ids:
            raise CommandError(f"Minecraft {self._version} has no {name}")
        return ids[name]

    def _since(self, version: str) -> bool:
        return version_key(self._version) >= version_key(version)


def _cell(at: Position) -> str:
    return " ".join(map(str, at))


def _middle(at: Position) -> str:
    return f"{at[0] + 0.5} {at[1]} {at[2] + 0.5}"

"""Where the agent's owners are, as far as it has seen or been told."""

from collections.abc import Collection
from dataclasses import dataclass

from gitm.game.palette import Position
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.perception.sight import Sight
from gitm.world.body import Body, Person

RECENT = 10 * TICKS_PER_SECOND  # for which "here" is where the speaker was last known to be


@dataclass(frozen=True)
class Whereabouts:
    """Where a player was at some tick."""

    at: Position
    tick: int


class PeopleTracker:
    """Remembers where players were in line of sight, or said that they were. Names compare without letter case."""

    def __init__(self, body: Body, sight: Sight) -> None:
        self._body, self._sight = body, sight
        self._start = body.status().position
        self._last: dict[str, Whereabouts] = {}
        self._ordered_at: dict[str, Position] = {}

    def look_for(self, name: str) -> Person | None:
        """Return a player who is in line of sight, under the name that the world spells, and note the place."""
        person = next((one for one in self._body.players() if one.name.lower() == name.lower()), None)
        if person is None or self._sight.player(self._body.status().position, person.name) is None:
            return None
        self.note_position(name, person.at)
        return person

    def scan(self, names: Collection[str]) -> None:
        for name in names:
            self.look_for(name)

    def note_position(self, name: str, at: Position) -> None:
        """Note where a player is now, as seen or as they say."""
        self._last[name.lower()] = Whereabouts(at, self._body.status().tick)

    def note_order(self, name: str) -> None:
        """Note where a player gives an order. For one out of sight, the agent's own position stands in."""
        self._ordered_at[name.lower()] = self.meant_by_here(name) or self._body.status().position

    def meant_by_here(self, name: str) -> Position | None:
        """Return the place that a player means by "here" or "this"; None if they have not been seen just now."""
        self.look_for(name)
        last = self._last.get(name.lower())
        return last.at if last and self._body.status().tick <= last.tick + RECENT else None

    def last_known(self, name: str) -> Position | None:
        last = self._last.get(name.lower())
        return last.at if last else None

    def last_tick(self, names: Collection[str]) -> int:
        """Return when the place of any of these players was last known, or -1."""
        return max((last.tick for name in names if (last := self._last.get(name.lower()))), default=-1)

    def ordered_at(self, name: str) -> Position:
        """Return where a player last gave an order, or else where the agent started."""
        return self._ordered_at.get(name.lower(), self._start)

"""What the agent remembers of the End's crystals, from one action to the next."""

import math
from collections.abc import Iterable

from gitm.game.dimensions import end
from gitm.game.palette import Column, Position
from gitm.world.body import Creature

SAME_SPOT = 4.5  # blocks


class CrystalNotes:
    """Holds the crystals that were seen and still stand, the opened cages, and the pillars yet to be looked at."""

    def __init__(self) -> None:
        self.standing: dict[int, Creature] = {}
        self.hidden: dict[int, Creature] = {}  # those that it has shot at without seeing what came of it
        self.unchecked: list[Column] = list(end.PILLAR_COLUMNS)
        self.water_at: Position | None = None  # the source that it has poured at the foot of a tower
        self._opened: set[int] = set()
        self._destroyed: set[Column] = set()
        self._misses: list[tuple[int, Column]] = []  # each with the crystal, and where it was shot from

    def note_seen(self, crystals: Iterable[Creature]) -> None:
        for crystal in crystals:
            self.standing[crystal.id] = crystal
            self.hidden.pop(crystal.id, None)
            self.note_checked(crystal.at[::2])

    def note_checked(self, pillar: Column) -> None:
        if pillar in self.unchecked:
            self.unchecked.remove(pillar)

    def note_destroyed(self, crystal: Creature) -> None:
        self.standing.pop(crystal.id, None)
        self.hidden.pop(crystal.id, None)
        self.note_checked(crystal.at[::2])
        self._destroyed.add(crystal.at[::2])

    def note_hidden(self, crystal: Creature) -> None:
        """Shoot at it no more until it has been seen again."""
        self.hidden[crystal.id] = self.standing.pop(crystal.id)
        if crystal.at[::2] not in self.unchecked:
            self.unchecked.append(crystal.at[::2])

    def note_opened(self, crystal: Creature) -> None:
        self._opened.add(crystal.id)

    def note_missed(self, crystal: Creature, feet: Position) -> None:
        self._misses.append((crystal.id, feet[::2]))

    def is_a_bad_spot(self, crystal: Creature, spot: Column) -> bool:
        """Return whether it has missed the crystal twice from about there, as it does from a pit or behind a wall."""
        return sum(one == crystal.id and math.dist(at, spot) <= SAME_SPOT for one, at in self._misses) >= 2

    def note_water(self, at: Position | None) -> None:
        self.water_at = at

    def is_caged(self, crystal: Creature) -> bool:
        return crystal.at[1] - 1 in end.CAGED_HEIGHTS and crystal.id not in self._opened

    def doubt(self) -> None:
        """Look again at every pillar whose crystal was not seen to go, as when the dragon still heals."""
        self.unchecked = [pillar for pillar in end.PILLAR_COLUMNS if pillar not in self._destroyed]

"""Where the agent has seen blocks, mobs and biomes, for when they are out of range."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gitm.game.dimensions.portals import PORTALS
from gitm.game.facts import GameFacts
from gitm.game.palette import MIN_Y, Palette, Position
from gitm.interface.perception.visited.floor_plan import FloorPlan
from gitm.interface.perception.visited.footpaths import Footpaths
from gitm.interface.perception.visited.track import Track
from gitm.interface.perception.voxel_map import Rows
from gitm.interface.perception.work_area import WorkArea
from gitm.world.kernel import borrowing_kernel
from gitm.world.volume import RANGE

APART = 32  # blocks between two places of one name
MOST = 24  # places of one name; the oldest is forgotten
MOST_PLACED = 2000  # blocks; the oldest that is no furniture is forgotten
COMMON_RADIUS = 8  # a block that lies under any ground is not worth a longer walk


@borrowing_kernel
def _next_place(news: Rows, start: int, last: NDArray[np.int64]) -> int:
    """Return the first row from `start` whose block is worth noting and far from the last of its kind, or -1."""
    for row in range(start, len(news)):
        x, y, z, block = news[row, 0], news[row, 1], news[row, 2], news[row, 3]
        if last[block, 3] and abs(x - last[block, 0]) + abs(y - last[block, 1]) + abs(z - last[block, 2]) > 3 * APART:
            last[block, 0], last[block, 1], last[block, 2] = x, y, z
            return row
    return -1


class Places:
    """Remembers landmarks by name, and where the agent has walked, searched, swum and died."""

    def __init__(self, facts: GameFacts, palette: Palette) -> None:
        self._palette = palette
        self.work_area: WorkArea | None = None  # if it has been given some to keep to
        self._known: defaultdict[str, list[Position]] = defaultdict(list)
        self._searched: defaultdict[str, set[Position]] = defaultdict(set)
        self.track = Track()
        self.footpaths = Footpaths()
        self.next_launch = 0  # the tick from which a boat may be launched
        self.next_camp = 0  # and from which a carried bed may be set up
        self._departures: Counter[tuple[Position, int]] = Counter()  # by plot of four blocks each way, and heading
        self.deaths: list[Position] = []
        self.placed: dict[Position, str] = {}  # the blocks that the agent set down and has not broken, the oldest first
        self._after_look: Callable[[], None] | None = None
        self.last_shore: Position | None = None  # where it last stepped from dry ground into water
        self.last_quarry: Position | None = None  # where a journey last passed rock to build a bridge of
        self._floor_plans: defaultdict[str, FloorPlan] = defaultdict(FloorPlan)
        self._structures = {block: area for area, block in facts.floors.items() if area not in facts.biomes}
        self.landmarks = palette.mask(facts.floors.values())  # the blocks that a far look notes
        self.search_radii = np.zeros(len(palette.blocks), dtype=np.int64)  # how far each block is worth going for
        for name, source in facts.source_of.items():
            self.search_radii[palette.ids[name]] = RANGE if source.search else COMMON_RADIUS
        self.search_radii[palette.mask(bed for bed in facts.groups["bed"] if bed in facts.blocks)] = COMMON_RADIUS
        self.furniture = frozenset(("crafting_table", "furnace", "smoker", "chest", *facts.groups["bed"]))
        self._last = np.full((len(palette.blocks), 4), 1 << 40, dtype=np.int64)
        self._last[:, 3] = palette.mask(name for name, source in facts.source_of.items() if source.search)
        self._last[:, 3] |= palette.mask(name for name in PORTALS if name in facts.blocks)

    @property
    def house(self) -> Mapping[str, Position]:
        return self.work_area.house if self.work_area else {}

    def keep_to(self, area: WorkArea) -> None:
        self.work_area = area

    def note_death(self, at: Position) -> None:
        self.deaths[:] = [*self.deaths[1 - MOST :], at]

    def forget_deaths(self, places: Iterable[Position]) -> None:
        forgotten = set(places)
        self.deaths[:] = [at for at in self.deaths if at not in forgotten]

    def after_each_look(self, check: Callable[[], None]) -> None:
        """Have `check` called whenever the map has been updated."""
        self._after_look = check

    def note_shore(self, at: Position) -> None:
        self.last_shore = at

    def note_quarry(self, at: Position) -> None:
        self.last_quarry = at

    def floor_plan(self, seeking: str) -> FloorPlan:
        """Return the floors that a search has seen and walked so far."""
        return self._floor_plans[seeking]

    def put_off_launch(self, tick: int) -> None:
        self.next_launch = tick

    def put_off_camp(self, tick: int) -> None:
        self.next_camp = tick

    def note_placed(self, name: str, at: Position) -> None:
        """Remember a block that the agent has set down, and by its name if it is one to come back to."""
        self.placed[at] = name
        if len(self.placed) > MOST_PLACED:
            del self.placed[next((old for old, item in self.placed.items() if item not in self.furniture), at)]
        if name in self.furniture:
            self.note(name, at, apart=0)

    def note_dug(self, name: str, at: Position) -> None:
        self.placed.pop(at, None)
        if name in self.furniture:
            self.forget([name], at, within=0)

    def note(self, name: str, at: Position, apart: int = APART) -> None:
        places = self._known[name]
        if all(math.dist(at, place) > apart for place in reversed(places)):
            places[:] = [*places[1 - MOST :], at]

    def note_blocks(self, news: Rows) -> None:
        row = -1
        while (row := _next_place(news, row + 1, self._last)) >= 0:
            x, y, z, block = news[row].tolist()
            self.note(name := self._palette.blocks[block].name, (x, y, z))
            if name in self._structures:
                self.note(self._structures[name], (x, y, z))
        if self._after_look:
            self._after_look()

    def sightings(self) -> Iterator[tuple[str, Position]]:
        """Each remembered place with its name, the oldest of a name first."""
        return ((name, at) for name, places in self._known.items() for at in places)

    def note_departure(self, at: Position, heading: int) -> None:
        self._departures[_plot(at), heading] += 1

    def departures(self, at: Position, heading: int) -> int:
        """Return how often a search has set out from about here on that heading."""
        return self._departures[_plot(at), heading]

    def nearest(self, names: Iterable[str], near: Position, seeking: str = "", lowest: int = MIN_Y) -> Position | None:
        """Return the nearest place with one of these names that was not yet searched for `seeking`."""
        places = (at for name in names for at in self._known.get(name, ()) if at not in self._searched[seeking])
        return min((at for at in places if at[1] >= lowest), key=lambda at: math.dist(at, near), default=None)

    def middle(self, names: Iterable[str], near: Position) -> Position:
        """Return the centre of the places with these names that lie around `near`."""
        around = [at for name in names for at in self._known[name] if math.dist(at, near) < 6 * APART]
        x, y, z = np.mean([near, *around], axis=0).round().astype(int).tolist()
        return x, y, z

    def nearest_of_each(self, near: Position) -> dict[str, Position]:
        distance = partial(math.dist, near)
        return {name: min(places, key=distance) for name, places in self._known.items() if places}

    def forget(self, names: Iterable[str], around: Position, within: float = APART) -> None:
        for name in names:
            self._known[name] = [at for at in self._known[name] if math.dist(at, around) > within]

    def searched(self, names: Iterable[str], around: Position, seeking: str, within: float = 2 * APART) -> None:
        places = (at for name in names for at in self._known[name])
        self._searched[seeking].update(at for at in places if math.dist(at, around) <= within)


def _plot(at: Position) -> Position:
    return at[0] >> 2, at[1] >> 2, at[2] >> 2

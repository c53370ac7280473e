"""One stretch of a search: back to a remembered place, on to the right biome, overland, or through the rock."""

import math
from typing import Protocol

from gitm.game import timing
from gitm.game.palette import MIN_Y, SEA_LEVEL, SIDES, Position, shifted
from gitm.game.rows import BlockSource
from gitm.interface.navigation import sea
from gitm.interface.navigation.headings import TIMEOUT, VILLAGE, heading_to, stride
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import climb_to_surface, go_to_mine
from gitm.interface.navigation.travel import travel
from gitm.interface.perception.targets.cave_target import CaveTarget
from gitm.interface.perception.work_area import WorkArea
from gitm.interface.player import Player
from gitm.interface.skills.exploring.camping import bed_for_tonight, camp
from gitm.interface.skills.exploring.prospecting import Prospector, at_present_height
from gitm.interface.skills.exploring.roaming import Roaming
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

ARRIVED, LOOKOUT = 14, 6
NEXT_LEVEL = 6
SHADE = 2  # strides under an overhang or thick trees, before it is taken for a cave
MAX_TURNS_BACK = 5
HUNTING_GROUND = 64  # blocks around the heart of a biome
DUSK = 10  # seconds before the night from which it is worth looking


class SearchTarget(Protocol):
    """What a search looks for: blocks, mobs or a biome."""

    @property
    def name(self) -> str: ...

    @property
    def kinds(self) -> tuple[str, ...]:
        """The blocks, mobs or biome that will do."""

    @property
    def source(self) -> BlockSource | None: ...

    def sighting(self, *, already: bool = False) -> str | None:
        """Return where it is, in words, once it has been found; `already` says that no search was needed."""

    def just_seen(self) -> bool: ...


class BiomeTarget:
    """A biome, which is found by standing in it."""

    def __init__(self, player: Player, name: str) -> None:
        self._player, self.name, self.kinds = player, name, (name,)
        self.source = BlockSource(where="", biomes=self.kinds, dimension=player.facts.biomes[name].dimension)

    def sighting(self, *, already: bool = False) -> str | None:
        return f"this is {self.name}{' already' * already}" if self.just_seen() else None

    def just_seen(self) -> bool:
        return self._player.biome == self.name


def search_around(player: Player, sought: SearchTarget, place: Position, radius: int) -> Routine[None]:
    """Look for the target from a place, and then from each side of it."""
    for dx, _, dz in ((0, 0, 0), *SIDES):
        aim = Destination.around(shifted(place, dx * radius, 0, dz * radius), radius // 6, 8, 16)
        yield from travel(player, aim, min(TIMEOUT, 30 * radius), sought.just_seen)
        player.look_around()
        if sought.sighting():
            return


class Search:
    """Holds the state of one search, and picks where to go next."""

    def __init__(self, player: Player, sought: SearchTarget, *, underground: bool) -> None:
        self._player, self._sought, self._underground = player, sought, underground
        self._source = sought.source or BlockSource(where="")
        self._roaming = Roaming(player, sought.kinds, self._source, sought.just_seen)
        others = (player.facts.easiest_source([kind], player.dimension) for kind in sought.kinds)
        if not all(other and (other.common_in or other.biomes) for other in others):  # any tree will do, for one
            self._source = self._source.model_copy(update={"common_in": ()})
        if self._source.overland and not underground:
            self._source = self._source.model_copy(update={"search": self._source.overland})
        if underground and (not player.knows_heights() or isinstance(sought, CaveTarget)):
            self._source = at_present_height(player, self._source)
        self._in_the_shade = 0 if player.sight.outdoors else SHADE + 1
        alike = (other for other in player.facts.sources if other.trek and other.where == self._source.where)
        self._neighbours = tuple(block for other in alike for block in other.blocks)
        self._bearing: int | None = None
        self._lookouts: list[Position] = []  # that this round of the work area has yet to pass
        self._prospector, self._level = Prospector(player, self._source, sought.just_seen), player.position[1]
        self._starts_at_the_mine = (player.protection.is_tidy or player.base.mine) and not self._source.biomes
        self._was_inside, self._turns_back, self._setbacks = False, 0, 0

    def advance(self) -> Routine[bool]:
        """Go one stretch further, and return whether the body got anywhere."""
        player, sought, source, places = self._player, self._sought, self._source, self._player.places
        if places.work_area:
            return (yield from self._patrol(places.work_area))
        if not (player.dimension_type.has_sky or (self._underground and not source.biomes and not source.structure)):
            return (yield from self._roaming.advance())
        heart = places.track.heart_of(source.biomes, player.position) if source.night else None
        is_trek = player.facts.is_far(source) and (not source.night or (source.biomes and not heart))
        if (is_trek or (source.overland and not self._underground)) and (bed := bed_for_tonight(player)):
            yield from camp(player, bed)
        if isinstance(sought, CaveTarget) and (floor := sought.nearest()):
            sought.give_up(floor)  # it is tried once
            yield from travel(player, Destination.around(floor, 0, 0, 0), 2 * TIMEOUT, sought.just_seen)
            player.look_around()
            return True
        place = None if source.night else self._remembered()
        worth = source.search + player.facts.trek(source) if sought.source else math.inf
        if place and math.dist(place, player.position) < worth:
            return (yield from self._return_to(place, sought.kinds))
        place = places.nearest(self._neighbours, player.position, sought.name)
        if place and math.dist(place, player.position) < 2 * VILLAGE:
            return (yield from self._search_around(place))
        if source.night and source.biomes:  # mobs spawn only at a distance, so a sliver of their biome yields few
            if not heart or math.dist(heart, player.position) > player.facts.trek(source):
                return (yield from self._overland())
            if math.dist(heart, player.position) > HUNTING_GROUND:
                return (yield from self._overland(heading_to(player.position, heart)))
        inside, was_inside = not source.biomes or player.biome in source.biomes, self._was_inside
        self._was_inside = inside and bool(source.biomes)
        if inside and not (source.night or self._underground):
            places.searched(source.biomes, player.position, sought.name)
        if not inside:
            return (yield from self._make_for_biome(just_left=was_inside))
        if self._underground and self._starts_at_the_mine:
            self._starts_at_the_mine = False
            yield from go_to_mine(player, sought.just_seen)
            self._level = player.position[1]
            return True
        if self._underground:
            return (yield from self._prospector.advance(self._source, self._level))
        is_ashore = player.sight.outdoors and player.biome != "ocean"
        if source.night and is_ashore and timing.until_night(player.status.time_of_day) > DUSK:
            return bool((yield from player.do(Wait(100))))
        land = sea.nearest_land(player) if source.night and player.biome == "ocean" else None
        return (yield from self._overland(heading_to(player.position, land) if land else self._bearing))

    def _remembered(self) -> Position | None:
        """Return the nearest place where the target was seen, forgetting those on land that is protected by now."""
        player, kinds = self._player, self._sought.kinds
        lowest = SEA_LEVEL if self._source.overland and not self._underground else MIN_Y
        while (place := player.places.nearest(kinds, player.position, lowest=lowest)) and player.base.protects(place):
            if player.places.furniture.issuperset(kinds) or isinstance(self._sought, BiomeTarget | CaveTarget):
                break
            player.places.forget(kinds, place, 0)
        return place

    def _patrol(self, work_area: WorkArea) -> Routine[bool]:
        """Go to the unvisited lookout nearest to where the target was last seen, or close to it."""
        player, start = self._player, self._player.position
        self._lookouts = self._lookouts or work_area.lookouts
        likely = player.places.nearest(self._sought.kinds, start) or start
        self._lookouts.remove(place := min(self._lookouts, key=lambda at: math.dist(at, likely)))
        yield from travel(player, Destination.around(place, LOOKOUT, 0, 1), TIMEOUT, self._sought.just_seen)
        player.look_around()
        return player.position != start

    def _make_for_biome(self, *, just_left: bool) -> Routine[bool]:
        """Head for the target's biome. For a night mob or an ore, comb this one, as the next is no better."""
        player, source, places = self._player, self._source, self._player.places
        self._turns_back += just_left
        if just_left and self._underground and source.band and not player.sight.outdoors:
            level = max(player.position[1] - NEXT_LEVEL, source.band[0])
            self._source = source.model_copy(update={"y": level, "band": (source.band[0], level + 4)})
        place, combs = (
            places.nearest(source.biomes, player.position, self._sought.name),
            source.night or self._underground,
        )
        if place and not source.trek and math.dist(place, player.position) < player.facts.trek(source):
            middle = places.middle(source.biomes, place)
            moved = yield from self._return_to(place, source.biomes)
            if combs:
                player.compass.face(heading_to(player.position, middle) + (0, 1, -1)[self._turns_back % 3])
                self._bearing = player.compass.heading
            return moved
        if just_left and combs and self._turns_back <= MAX_TURNS_BACK:
            player.compass.face(player.compass.heading + 3)
        return (yield from self._overland())

    def _search_around(self, place: Position) -> Routine[bool]:
        """Search around something that is found near the target, as one village field is near another."""
        self._player.places.searched(self._neighbours, place, self._sought.name)
        yield from search_around(self._player, self._sought, place, VILLAGE)
        return True

    def _overland(self, bearing: int | None = None) -> Routine[bool]:
        player, seen = self._player, self._sought.just_seen
        if not player.sight.outdoors and (self._in_the_shade > SHADE or player.position[1] < SEA_LEVEL - 1):
            yield from climb_to_surface(player, seen)
            return True
        moved = yield from stride(player, seen, bearing, self._source)
        self._in_the_shade = 0 if player.sight.outdoors else self._in_the_shade + 1
        return moved

    def _return_to(self, place: Position, kinds: tuple[str, ...]) -> Routine[bool]:
        """Head for a remembered place, and forget it if it cannot be reached or the target is not there."""
        player, start = self._player, self._player.position
        across = math.hypot(place[0] - start[0], place[2] - start[2])
        tunnels = self._underground and (kinds == self._sought.kinds or (across < 40 and not player.sight.outdoors))
        if across > 2 * ARRIVED and not tunnels:
            yield from self._overland(heading_to(start, place))
            gone = across - math.hypot(place[0] - player.position[0], place[2] - player.position[2])
            self._setbacks = self._setbacks + 1 if gone < 2 else 0
            if self._setbacks < 6:
                return True
        else:
            biome = kinds != self._sought.kinds or place[1] == start[1]
            aim = Destination.around(place, 1, 400, 400) if biome else Destination.around(place, 4, 4, 4)
            yield from travel(player, aim, TIMEOUT * (4 if tunnels else 1), self._sought.just_seen)
            player.look_around()
            if start != place:
                player.compass.face(heading_to(start, place))
            if self._sought.just_seen() or (player.biome in kinds and player.position != start):
                return True
        player.places.forget(kinds, place, 1)
        self._setbacks = 0
        return True

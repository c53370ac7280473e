"""Searching a dimension that has no surface: outward from where the agent came in, and along the floors that suit."""

import math
from collections.abc import Callable
from functools import partial

from gitm.game.palette import Position
from gitm.game.rows import BlockSource
from gitm.interface.navigation.route_planner import CHASM_HASTES, RoutePlanner
from gitm.interface.navigation.routes import Destination, gap
from gitm.interface.navigation.shafts import climb_to_surface
from gitm.interface.navigation.travel import dig_costs, travel
from gitm.interface.perception.visited.floor_plan import RICH
from gitm.interface.perception.visited.track import PROBE
from gitm.interface.perception.voxel_map import any_among
from gitm.interface.player import ActionError, Player
from gitm.interface.progress import StalledError
from gitm.interface.skills.exploring.crossing import (
    TIMEOUT,
    across,
    cross_new_ground,
    cross_to,
    cross_toward,
)
from gitm.world.scheduler import Routine

NEXT_SURVEY = 6  # blocks
WORTH_COMBING = 30  # plots of floor, on which mobs are waited for
LOOKOUT = 3  # blocks from a spot, from which a hunter sees as much
EASY = 12  # ticks for each block, within which the way to a lookout is a walk
SURVEYED = 32  # blocks, within which a landmark has become a part of the floor plan
NEXT_FOREST, ON_THE_WAY = 15, 5  # minutes that finding another takes: alone, and during a search for something else
USUAL_KILL_RATE = 1.2  # kills a minute in a wide forest
SOME_KILLS = 14  # that a hunt is taken to need, where the goals do not tell
STOREYS, PROBE_LEGS, ARRIVED = (40, 88), 8, 12  # the heights between which a probe slants; its legs; and blocks across
ISLAND_STEP = 0.9  # radians, from one stop on the way round an island to the next


def _areas_ahead(player: Player) -> list[str]:
    """Return the structures and biomes whose mobs drop what the goals lack."""
    facts = player.facts
    lacking = (item for item, count in player.supplies.reserved.items() if player.count([item]) < count)
    sources = filter(None, (facts.easiest_source(facts.mobs_for(item), player.dimension) for item in lacking))
    return [area for source in sources for area in source.areas if area in facts.floors]


class Roaming:
    """Picks the next stretch of one search. What it has covered is kept in the player's places, and so lasts."""

    def __init__(self, player: Player, kinds: tuple[str, ...], source: BlockSource, seen: Callable[[], bool]) -> None:
        self._player, self._kinds, self._seen = player, kinds, seen
        self._name = " or ".join(kinds)  # so that a search for a mob and a hunt for its drop share what was covered
        areas = self._areas = source.areas
        floors = player.facts.floors
        self._floors = tuple(floors[area] for area in areas) if all(area in floors for area in areas) else ()
        self._mask = player.palette.mask(self._floors)
        self._kills_before = -1 if kinds[0] in player.facts.mobs else math.inf  # the last time that it started again
        self._plan = player.places.floor_plan(self._name)
        self._is_built = source.structure is not None
        self._is_a_hunt = kinds[0] in player.facts.mobs and not self._is_built  # over a biome's wide floors
        self._worth = math.inf if areas or not source.search else 2 * source.search  # the walk to a remembered one
        self._surveyed: Position | None = None  # where it last looked for floors
        self._other_needs = [area for area in _areas_ahead(player) if area not in areas]

    def advance(self) -> Routine[bool]:
        """Go to the next place that is worth a look, or one leg over new ground. Return whether the body moved."""
        player, places, feet = self._player, self._player.places, self._player.position
        self._look_far()
        if (place := places.nearest(self._kinds, feet)) and math.dist(place, feet) < self._worth:
            yield from self._visit(place, 4, self._seen, partial(places.forget, self._kinds, place, 1))
        elif spot := self._next_floor():
            if self._is_a_hunt:
                spot = next(filter(self._is_an_easy_walk, self._plan.lookouts(feet)), spot)
            within = LOOKOUT if self._is_a_hunt else 1
            yield from self._visit(spot, within, self._seen, partial(self._plan.note_stand, spot))
        elif place := places.nearest(self._floors, feet, self._name):
            yield from self._visit(
                place, 8, self._has_news, partial(places.searched, self._floors, place, self._name, 1)
            )
        elif self._floors and (place := places.track.more_of(self._areas, feet)):
            yield from self._probe(place)
        elif spot := self._comb_again(self._worth_staying_for()):
            yield from self._visit(spot, LOOKOUT, self._seen, partial(self._plan.note_stand, spot))
        elif player.dimension_type.island and not player.sight.outdoors:
            yield from climb_to_surface(player, self._seen)
        elif land := player.dimension_type.island:
            angle = math.atan2(feet[2], feet[0]) + ISLAND_STEP
            stop = round(land / 2 * math.cos(angle)), feet[1], round(land / 2 * math.sin(angle))
            yield from cross_toward(player, stop, self._seen, any_height=True)
        else:
            self._stop_for_another_need()
            yield from cross_new_ground(player, self._has_news)
        return player.position != feet

    def _is_an_easy_walk(self, spot: Position) -> bool:
        player, aim = self._player, Destination.around(spot, LOOKOUT, LOOKOUT - 1, LOOKOUT)
        limit = EASY * math.dist(spot, player.position)
        route = RoutePlanner(player, aim, limit).estimate(dig_costs(player), CHASM_HASTES[0])
        return bool(route) and not gap(aim.low, aim.high, *route[-1][0])

    def _has_news(self) -> bool:
        """Return whether the target has come into sight, or a floor to look for it on."""
        player = self._player
        if self._seen() or self._look_far():
            return True
        is_due = not self._surveyed or math.dist(self._surveyed, player.position) >= NEXT_SURVEY
        return is_due and any_among(player.new_blocks, self._mask) and self._next_floor() is not None

    def _look_far(self) -> bool:
        """Note the landmarks that show from afar. Return whether one is the first of its kind that is left to go to."""
        player, places, feet = self._player, self._player.places, self._player.position
        if not (self._floors and len(seen := player.sight.look_far(feet, places.landmarks))):
            return False
        had_one = places.nearest(self._floors, feet, self._name)
        places.note_blocks(seen)
        return not had_one and places.nearest(self._floors, feet, self._name) is not None

    def _stop_for_another_need(self) -> None:
        """End a search of new ground, once, when the home of a mob that a later goal needs is known.

        The goal by the nearest landmark is taken first, so a forest that was given up is forgotten.
        """
        player, places, feet = self._player, self._player.places, self._player.position
        for area in self._other_needs if player.biome not in self._areas else ():
            floors = [player.facts.floors[area]]
            if at := places.nearest(floors, feet, self._name):
                places.searched(floors, at, self._name, math.inf)
                if self._is_a_hunt:
                    places.forget([*self._areas, *self._floors], feet, math.inf)
                raise ActionError(f"saw no {self._name} yet, but a {area} {math.dist(at, feet):.0f} blocks away")

    def _next_floor(self) -> Position | None:
        if not self._floors:
            return None
        player, plan, feet = self._player, self._plan, self._player.position
        top, self._surveyed = plan.survey(player.voxel_map, self._mask, feet), feet
        plan.note_stand(feet)
        kills = sum(player.mobs.kills[kind] for kind in self._kinds)
        if self._is_a_hunt:
            player.places.searched(self._floors, feet, self._name, SURVEYED)
            plan.note_kills(feet, player.status.tick, kills)
            return next(iter(plan.lookouts(feet)), None) or self._comb_again(RICH)
        if kills > self._kills_before and len(plan) >= WORTH_COMBING and not plan.next_spot(feet):  # more of them come
            self._kills_before = kills
            plan.start_again(feet, feet)
        return plan.next_spot(feet) or (top if self._is_built and len(plan) < WORTH_COMBING else None)

    def _comb_again(self, kills_a_minute: float) -> Position | None:
        """Begin the round of the nearest forest anew if the hunt has gone so well there. Return its first lookout."""
        plan, feet = self._plan, self._player.position
        forest = plan.nearest_spot(feet) if self._is_a_hunt and len(plan) >= WORTH_COMBING else None
        if not forest or plan.kills_a_minute(forest) < kills_a_minute:
            return None
        plan.start_again(forest, feet)
        return next(iter(plan.lookouts(feet)), None)

    def _worth_staying_for(self) -> float:
        """Return the kills a minute at which a hunt ends as soon here as in a wide forest that is yet to be found."""
        player, mobs = self._player, self._player.facts.mobs
        drops = (drop for kind in self._kinds if kind in mobs for drop in mobs[kind].drops)
        lacking = (
            (player.supplies.reserved.get(drop.item, 0) - player.count([drop.item])) / drop.mean for drop in drops
        )
        kills = max((count for count in lacking if count > 0), default=SOME_KILLS)
        return kills / ((ON_THE_WAY if self._other_needs else NEXT_FOREST) + kills / USUAL_KILL_RATE)

    def _probe(self, place: Position) -> Routine[None]:
        """Go toward a place as long as the biome suits. In the rock it slants, so as to meet the caverns' storeys."""
        player, track, (x, y, z) = self._player, self._player.places.track, place
        was_inside, aim = False, (x, STOREYS[y < sum(STOREYS) / 2], z)
        for _ in range(PROBE_LEGS):
            is_inside = player.biome in self._areas
            if across(player, place) < ARRIVED or (was_inside and not is_inside):
                break
            was_inside = is_inside
            if across(player, place) <= 2 * PROBE:
                yield from cross_toward(player, aim, self._seen, any_height=player.sight.outdoors)
            elif not (yield from cross_to(player, place, self._seen)):
                break
            if self._seen():
                return
        track.rule_out(place)
        track.note(player.position, player.biome or "", apart=ARRIVED)

    def _visit(
        self, place: Position, within: int, until: Callable[[], bool], tick_off: Callable[[], None]
    ) -> Routine[None]:
        """Go to a place, and tick it off unless `until` came true first. One that is out of reach is ticked off too."""
        player = self._player
        try:
            if (yield from cross_to(player, place, until)):
                yield from travel(player, Destination.around(place, within, within - 1, within), TIMEOUT, until)
                player.look_around()
        except StalledError:
            tick_off()
            raise
        if not until():
            tick_off()

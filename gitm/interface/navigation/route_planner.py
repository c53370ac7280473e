"""Asks the A* for routes, with what the agent may not dig, and with a look round buildings for their doors."""

import itertools
import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gitm.game import timing
from gitm.game.palette import FELT_SOLID, LIQUID, SIDES, UNKNOWN, Flags, Palette, Position, shifted
from gitm.interface.navigation import routes, steps
from gitm.interface.navigation.obstacles import LAIR_ACROSS, LAIR_UP
from gitm.interface.navigation.routes import FAR, Destination
from gitm.interface.navigation.steps import Costs, Zones
from gitm.interface.player import Player
from gitm.interface.protection.land import Box
from gitm.world.volume import RANGE

Route = list[tuple[Position, float]]  # each step with its cost

AWAY = 30
CLEARLY_NEARER = 4  # blocks
DETOURS = (4, 12, 24)  # blocks further from the aim than it has been, within which it looks for a door, in turn
BY_A_BUILDING, BUILDING_BLOCKS = 8, 12  # so many player-made blocks, so near to a place, are taken for a building
IN_HASTE = 200  # ticks; a trip with less time, such as a flight, looks for no door
GROUNDS = 20  # blocks around an aim by a building, in which nothing is dug
CHASM_HASTES = (10.0, 24.0, 90.0)  # ticks a block that a search expects in turn: of a walk, a tunnel, and a hard climb
FEW_NODES = 3000  # for a search over chasms that is not the last resort
NO_ZONES: Zones = np.empty((0, 6), dtype=np.int64)
EVERYWHERE: Zones = np.array([[-FAR] * 3 + [FAR] * 3], dtype=np.int64)


def lives_here(player: Player) -> bool:
    """Return whether the agent is among people, as a guest or with a home or owners, and not in a benchmark."""
    return player.protection.is_tidy or player.base.is_lived_in


def walking_flags(player: Player) -> Flags:
    has_chasms = player.dimension_type.has_chasms
    return steps.route_flags(player.palette, with_fixtures=lives_here(player), with_chasms=has_chasms)


def is_by_a_building(player: Player, at: Position) -> bool:
    """Return whether a door, many player-made blocks or a wall of logs were seen nearby."""
    voxel_map, protection = player.voxel_map, player.protection
    made, logs = _building_materials(player.palette)
    found = voxel_map.find(made, at, BY_A_BUILDING)
    if any(voxel_map.block(one).swings for one in found):
        return True
    own = [one for one in found if voxel_map.block(one).name in player.facts.scaffolds]  # pillars, unless another's
    if len(found) - len(own) + sum(map(protection.belongs_to_others, own)) >= BUILDING_BLOCKS:
        return True
    found = voxel_map.find(logs, at, BY_A_BUILDING)
    return len(found) >= BUILDING_BLOCKS and sum(map(protection.is_in_a_building, found)) >= BUILDING_BLOCKS


class RoutePlanner:
    """Plans the routes of one trip, each from where the body then stands."""

    def __init__(self, player: Player, aim: Destination, limit: float) -> None:
        self._player, self._aim, self._limit = player, aim, limit
        self._zones = NO_ZONES
        self._grounds: list[Box] = []
        self._nearest = math.inf  # that it has been to the aim
        self._is_looking = False  # for a door
        self._tries: list[tuple[float, int]] = []  # each with its haste and its most nodes
        if player.dimension_type.has_chasms:  # a thorough search runs out of room in a wall or on a cliff
            self._tries = [*((haste, FEW_NODES) for haste in CHASM_HASTES[:-1]), (CHASM_HASTES[-1], routes.MAX_NODES)]

    def plan(self, costs: Costs) -> Route:
        """Return a route to the aim, else one that gets clearly nearer, else one to where a door may be, else none."""
        player, aim = self._player, self._aim
        if aim.test == routes.TOUCHING and self._is_too_well_guarded(aim.low):
            return []
        gap = routes.gap(aim.low, aim.high, *player.position)
        self._nearest = min(self._nearest, gap)
        self._zones = self._protected_zones()
        far, building = self._nearest if self._is_looking else gap, player.obstacles.building
        route = self._round_the_lairs(costs, far) or self._route(aim, costs, self._limit, building, far)
        if not route and self._may_have_missed_a_door():
            self._is_looking = True
            player.look_around()
            route = self._route(aim, costs, self._limit, building, self._nearest) or self._to_the_unseen()
        is_by_own_building = not route and any(math.dist(at, player.position) < 4 for at in building)
        if is_by_own_building and self._is_shut_in(costs):
            route = self._route(aim, costs, self._limit, (), far)
        return route

    def estimate(self, costs: Costs, haste: float) -> Route:
        """Return the best route toward the aim, with what it guesses of the unseen, and the cost up to each step."""
        self._tries, zones = [(haste, FEW_NODES)], self._protected_zones()
        way, _ = self._search(self._aim, costs, self._limit, self._player.obstacles.building, zones)
        each = (
            self._cost(costs, before, to, zones) for before, to in itertools.pairwise([self._player.position, *way])
        )
        return list(zip(way, itertools.accumulate(each), strict=True))

    def _is_too_well_guarded(self, block: Position) -> bool:
        """Return whether a block lies among monsters that have driven it behind walls twice, or once if it is weak."""
        obstacles, now = self._player.obstacles, self._player.status
        is_beaten = obstacles.retreats(now.tick) > (now.health > timing.FULL_HEALTH / 2)
        return is_beaten and obstacles.is_in_a_lair(block, now.tick)

    def _round_the_lairs(self, costs: Costs, far: float) -> Route:
        """Return a route that keeps out of the caves where it has seen monsters close by, unless it is after them."""
        player, feet = self._player, self._player.position
        lairs = [
            at for at in player.obstacles.lairs(player.status.tick) if math.dist(at, feet) < RANGE - 2 * LAIR_ACROSS
        ]
        if not lairs or player.stance.targets or player.sight.outdoors or player.voxel_map.has(feet, LIQUID):
            return []
        voxel_map, body = player.voxel_map, [shifted(feet, 0, up, 0) for up in (0, 1)]
        fire, air = player.palette.ids["fire"], player.palette.ids["air"]
        with voxel_map.pretending_filled(lairs, LAIR_ACROSS, LAIR_UP, fire), voxel_map.pretending(body, air):
            return self._route(self._aim, costs, self._limit, player.obstacles.building, far)

    def next_cost(self, costs: Costs, to: Position) -> float:
        """Return the cost of the next step. Before any work, it checks again for a building that it has since seen."""
        start, player = self._player.position, self._player
        if lives_here(player) and self._cost(costs, start, to, EVERYWHERE) == math.inf:
            self._zones = self._protected_zones()
        return self._cost(costs, start, to, self._zones)

    def _cost(self, costs: Costs, start: Position, to: Position, zones: Zones) -> float:
        cells, flags = self._player.voxel_map.cells, walking_flags(self._player)
        if len(zones) and (steps.in_zone(zones, *start) or steps.in_zone(zones, *to)):
            return steps.zone_step_cost(cells, flags, _no_digging(self._player.palette), *start, *to)
        return steps.step_cost(cells, flags, costs, *start, *to)

    def starts_in_a_zone(self) -> bool:
        """Return whether the last route was kept from digging where the body stands, by what an emergency lifts."""
        return bool(self._player.land.zones()) and steps.in_zone(self._zones, *self._player.position)

    def is_trapped(self) -> bool:
        """Return whether all that the body can walk to is seen and close by, as in a pit."""
        feet, costs = self._player.position, _no_digging(self._player.palette)
        ways = [Destination.heights(test=routes.BY_THE_UNSEEN), *_ways_off(feet)]
        return not any(self._search(aim, costs, FAR, (), EVERYWHERE)[1] for aim in ways)

    def _protected_zones(self) -> Zones:
        """Return the protected land, and the grounds of a building that the aim may be in."""
        player, aim = self._player, self._aim
        if not lives_here(player):
            return NO_ZONES
        middle, far = aim.middle, math.dist(aim.middle, player.position)
        is_in_range = math.dist(aim.low, aim.high) < GROUNDS and far < RANGE - BY_A_BUILDING
        places = [middle, player.position] if far < GROUNDS else [middle]
        entrance = player.trail.entrance  # under ground, planks and fences are a mineshaft's
        is_above_ground = player.sight.outdoors or (entrance is not None and player.position[1] >= entrance[1] - 1)
        is_news = is_in_range and is_above_ground and not self._grounds
        if is_news and any(is_by_a_building(player, at) for at in places):
            self._grounds = [(shifted(middle, -GROUNDS, -8, -GROUNDS), shifted(middle, GROUNDS, GROUNDS, GROUNDS))]
        return np.array(player.land.zones() + self._grounds, dtype=np.int64).reshape(-1, 6)

    def _may_have_missed_a_door(self) -> bool:
        player, feet = self._player, self._player.position
        is_somewhere = self._aim.high[0] < FAR  # and not at some height, or in any cave
        if not (lives_here(player) and is_somewhere) or self._limit < IN_HASTE:
            return False
        in_zone = steps.in_zone(self._zones, *feet) or steps.in_zone(self._zones, *self._aim.middle)
        return in_zone or is_by_a_building(player, feet)

    def _to_the_unseen(self) -> Route:
        """Return a walk to the closest cell by something unseen, of those that are not much further from the aim."""
        costs = _no_digging(self._player.palette)
        for detour in DETOURS:
            far = math.ceil(self._nearest) + detour
            low, high = shifted(self._aim.low, -far, -far, -far), shifted(self._aim.high, far, far, far)
            places, found = self._search(
                Destination(low, high, routes.BY_THE_UNSEEN), costs, self._limit, (), EVERYWHERE
            )
            if found and places:
                return self._priced(places, costs)
        return []

    def _is_shut_in(self, costs: Costs) -> bool:
        """Return whether no route leads away, in any direction."""
        feet, building = self._player.position, self._player.obstacles.building
        limit = FAR if lives_here(self._player) else math.inf
        return not any(self._route(aim, costs, limit, building, routes.gap(*aim[:2], *feet)) for aim in _ways_off(feet))

    def _route(self, aim: Destination, costs: Costs, limit: float, spared: Iterable[Position], far: float) -> Route:
        """Return a route. One that falls short is given only if it ends clearly nearer than `far` to the aim."""
        places, found = self._search(aim, costs, limit, spared, self._zones)
        if not found and (not places or routes.gap(aim.low, aim.high, *places[-1]) > far - CLEARLY_NEARER):
            return []
        return self._priced(places, costs)

    def _priced(self, places: list[Position], costs: Costs) -> Route:
        route = []
        for before, to in zip([self._player.position, *places], places, strict=False):
            route.append((to, self._cost(costs, before, to, self._zones)))
            if self._player.voxel_map[to] == UNKNOWN and len(route) > 4:
                return route[:-3]  # from there on it is a guess, to be made again when nearer
        return route

    def _search(
        self, aim: Destination, costs: Costs, limit: float, spared: Iterable[Position], zones: Zones
    ) -> tuple[list[Position], bool]:
        player, flags = self._player, walking_flags(self._player)
        voxel_map, start = player.voxel_map, player.position
        usual = 1.3 * timing.WALK + (0 if player.sight.outdoors else min(costs[FELT_SOLID], 30) / 2)
        scaffolds = player.scaffold_count()
        player.obstacles.expire(player.status.tick, start)
        fire, bedrock = player.palette.ids["fire"], player.palette.ids["bedrock"]  # not entered or stood on; not dug
        never_dug = steps.DOOR | steps.LADDER | steps.TALL | steps.FARMLAND  # as bedrock, these would lose their flags
        walls = (
            [] if zones is EVERYWHERE else [*spared, *player.protection.spared(start)]
        )  # which would hide the unseen
        walls = [at for at in walls if not flags[voxel_map[at]] & never_dug]
        with voxel_map.pretending(player.obstacles.avoided, fire), voxel_map.pretending(walls, bedrock):
            for haste, room in self._tries or [(usual, routes.MAX_NODES)]:
                path, found = routes.search(
                    voxel_map.cells, flags, costs, start, aim, scaffolds, float(haste), float(limit), None, zones, room
                )
                if found or limit < IN_HASTE or routes.gap(aim.low, aim.high, *start) > RANGE:
                    break
        return [(x, y, z) for x, y, z in path.tolist()], found


def _ways_off(feet: Position) -> list[Destination]:
    return [Destination.around(shifted(feet, dx * AWAY, 0, dz * AWAY), 4, AWAY, AWAY) for dx, _, dz in SIDES]


@lru_cache(maxsize=8)
def _no_digging(palette: Palette) -> Costs:
    return np.full(len(palette.blocks), math.inf)


@lru_cache(maxsize=8)
def _building_materials(palette: Palette) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return which solid blocks only players make, and which are logs."""
    made = palette.mask(block.name for block in palette.blocks if "built" in block.traits and block.shape == "solid")
    return made, palette.mask(name for name in palette.names if name.endswith("_log"))

"""The way to a stronghold's portal room: overland by thrown eyes, down to its first stairs, and through its maze."""

import math
from collections.abc import Callable
from contextlib import suppress

from gitm.game import timing
from gitm.game.dimensions.end_portal import EYE, FRAME, STAIRS, STRONGHOLD
from gitm.game.palette import RING, SEA_LEVEL, WATER, Column, Position, shifted
from gitm.game.rows import OVERWORLD
from gitm.interface.navigation import routes, sea
from gitm.interface.navigation.headings import go_ashore, stride
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import LEG, UNDER_THE_SEA, change_height, has_pickaxe, require_pickaxe
from gitm.interface.navigation.travel import never, travel
from gitm.interface.perception.voxel_map import any_among
from gitm.interface.player import PLAYER_MADE, ActionError, Player
from gitm.interface.progress import StalledError
from gitm.interface.skills.exploring.camping import bed_for_tonight, camp, leave_a_bed
from gitm.interface.skills.exploring.journeys import get_near, surface
from gitm.interface.skills.stations import collect_stations, usable_blocks, work_at
from gitm.interface.skills.stronghold.diving import dive_into_the_floor, door_to_dive_with
from gitm.interface.skills.stronghold.eyes import has_a_view, throw_eye
from gitm.interface.skills.stronghold.frames import survey_frames
from gitm.interface.skills.stronghold.maze import MASONRY
from gitm.interface.supplies import spare_food
from gitm.world.primitives import Fetch, OpenChest
from gitm.world.scheduler import Routine

TIMEOUT = 600
ABOVE_IT = 3  # blocks across
WIDEST = 128  # blocks from the first stairs to the furthest room
DEEPEST = 6  # blocks above the world's floor, at which a shaft has missed
FEW_FLOORS = 200  # floors; when no more than these lead nowhere, the rest has not been reached yet
STRETCH = 5  # floors that one route follows
MOST_IDLE = 50  # steps of the search in a row that take no time
DETOUR = 20  # ticks that a route there may cost for each block
MOST_OF_A_RING = 10  # eyes
TO_A_CLEARING = 3  # strides
CHEST_NEAR = 5  # blocks


def find_portal_room(player: Player) -> Routine[str]:
    """Get into the portal room, from wherever the last such search ended, and say what its frames lack."""
    if player.dimension != OVERWORLD:
        raise ActionError(f"there is no stronghold in {player.dimension_type.title}; it is found in the Overworld")
    yield from collect_stations(player)
    search, idle = _Search(player), 0
    while not (frame := player.places.nearest([FRAME], player.position)):
        started = player.status.tick
        yield from search.advance()
        if (idle := idle + 1 if player.status.tick == started else 0) > MOST_IDLE:
            raise ActionError("every way is barred")
    player.places.note(STRONGHOLD, frame, apart=WIDEST)
    yield from survey_frames(player, frame)
    empty = player.stronghold.empty_frames
    return f"in the stronghold's portal room; {empty} frames are empty, and {player.count([EYE])} {EYE} are held"


def is_bound_for_a_stronghold(player: Player) -> bool:
    """Return whether the goals lead to one, the eyes for that are held, and it is still far off.

    Once that has proved to lie at sea, a search for something else is no longer drawn to it.
    """
    is_ready = player.stronghold.is_sought and player.count([EYE]) >= MOST_OF_A_RING
    if not is_ready or player.dimension != OVERWORLD or player.places.nearest([FRAME, STRONGHOLD], player.position):
        return False
    return not (player.stronghold.is_at_sea or _is_close(player))


def _is_close(player: Player) -> bool:
    estimate = player.stronghold.estimate
    return estimate is not None and math.dist(estimate.corner, player.position[::2]) <= WIDEST


def head_for_stronghold(player: Player, until: Callable[[], bool]) -> Routine[None]:
    """Go one stage of the way overland, or until that comes true. It stays awake, as a night's mob may be sought."""
    player.places.put_off_camp(player.status.tick + timing.DAY)
    try:
        yield from _Search(player).go_overland(until)
    finally:
        player.places.put_off_camp(player.status.tick)
    if player.biome == "ocean" and _is_close(player):
        player.stronghold.note_at_sea()


class _Search:
    """Takes the next step of the search. All that it learns goes into the player's notes."""

    def __init__(self, player: Player) -> None:
        self._player, self._notes = player, player.stronghold
        self._frames, self._masonry = player.palette.mask([FRAME]), player.palette.mask(MASONRY)
        self._was_starving = self._is_starving()
        self._setbacks = 0  # in a row, on the way down

    def go_overland(self, until: Callable[[], bool] = never) -> Routine[None]:
        """Go to where the next eye is to be thrown and throw it, or else to where they have pointed."""
        if estimate := self._notes.estimate:
            yield from self._trek(estimate.next_throw or estimate.corner, 3 * ABOVE_IT, until)
        if not until() and (not estimate or estimate.next_throw):
            yield from self._throw()

    def advance(self) -> Routine[None]:
        player, estimate, maze = self._player, self._notes.estimate, self._notes.maze
        if not estimate or estimate.next_throw:
            yield from self.go_overland()
            return
        stairs = estimate.corner[0] + STAIRS, estimate.corner[1] + STAIRS
        on_its_way = max(WIDEST * bool(maze.floors), math.dist(stairs, self._notes.shore or stairs) + 3 * LEG)
        if player.sight.outdoors or math.dist(stairs, player.position[::2]) > on_its_way:
            yield from self._trek(self._notes.shore or stairs, ABOVE_IT)
            if player.voxel_map.has(player.position, WATER) and not (yield from self._dive()):
                yield from self._make_for_the_shore()
            if not player.voxel_map.has(player.position, WATER):
                yield from leave_a_bed(player)
        maze.update(player.voxel_map, player.position, stairs)
        if way := maze.way_to_a_lead(player.position):
            player.places.note(STRONGHOLD, way[0], apart=2 * WIDEST)
            yield from self._loot()
            yield from self._walk(way)
        elif len(maze.floors) < FEW_FLOORS or math.dist(min(maze.floors, key=self._distance), player.position) > LEG:
            is_under_water = self._notes.shore and math.dist(stairs, player.position[::2]) > LEG
            yield from self._tunnel(stairs) if is_under_water else self._descend(stairs)
        elif not maze.stray_further():
            self._notes.start_over()
            raise ActionError("saw no portal room in the parts of the stronghold that a way leads to")

    def _distance(self, at: Position) -> float:
        return math.dist(at, self._player.position)

    def _throw(self) -> Routine[None]:
        player = self._player
        if player.count([EYE]) and not player.sight.outdoors:
            yield from surface(player)
        for _ in range(TO_A_CLEARING if player.count([EYE]) else 0):  # one throw in five costs the eye
            if not has_a_view(player):
                yield from stride(player, lambda: has_a_view(player))
        if not (yield from throw_eye(player)):
            yield from stride(player, never)

    def _trek(self, column: Column, within: int, until: Callable[[], bool] = never) -> Routine[None]:
        """Go overland to a column. It sleeps through the night if it has a bed, and stops when its food runs out."""
        player, at = self._player, (column[0], SEA_LEVEL + LEG, column[1])

        def must_stop() -> bool:
            return until() or bool(bed_for_tonight(player)) or (not self._was_starving and self._is_starving())

        yield from get_near(player, at, must_stop)
        while must_stop():
            if until():
                return
            if not (bed := bed_for_tonight(player)):
                far = math.dist(self._notes.estimate.corner if self._notes.estimate else column, player.position[::2])
                raise ActionError(f"the food has run out, about {far:.0f} blocks short of the stronghold")
            yield from camp(player, bed)
            yield from get_near(player, at, must_stop)
        yield from travel(player, Destination.around(at, within, routes.FAR, routes.FAR), 2 * TIMEOUT)

    def _dive(self) -> Routine[bool]:
        """Get under the floor of an open sea with a held door, here or close by. Return whether it did."""
        player, start = self._player, self._player.position
        for dx, dz in ((0, 0), *RING):
            if self._notes.shore or sea.sees_land(player, 3 * LEG) or not (door := door_to_dive_with(player)):
                break
            yield from travel(player, Destination.around(shifted(start, 2 * dx, 0, 2 * dz), 0, 0, 0), TIMEOUT)
            if player.position[1] == start[1] and (yield from dive_into_the_floor(player, door)):
                return True
        return False

    def _make_for_the_shore(self) -> Routine[None]:
        """Get to the nearest land that it knows of, from which to tunnel under the water."""
        player = self._player
        land = player.places.nearest((name for name in player.facts.biomes if name not in sea.WATERS), player.position)
        known = [at for at in (land, player.places.last_shore) if at]
        if known and not sea.sees_land(player):
            yield from self._trek(min(known, key=self._distance)[::2], ABOVE_IT)
        yield from go_ashore(player)
        self._notes.note_shore(player.position[::2])

    def _is_starving(self) -> bool:
        player, now = self._player, self._player.status
        return now.food <= timing.TOO_HUNGRY_TO_SPRINT and not spare_food(player.facts, now.inventory, {})

    def _tunnel(self, stairs: Column) -> Routine[None]:
        """Dig a stretch down from the shore, or on under the sea. At its end, get back up to the first height."""
        player, (x, y, z), sees_more = self._player, self._player.position, self._sees_masonry()
        require_pickaxe(player)
        if y > UNDER_THE_SEA + LEG and math.dist(self._notes.shore or stairs, (x, z)) < 3 * LEG:
            if not (yield from change_height(player, UNDER_THE_SEA, sees_more, needs_pickaxe=True, in_place=True)):
                raise ActionError(f"found no safe way down from y={player.position[1]}")
            return
        part = min(1, (2 + self._setbacks) * LEG / math.dist(stairs, (x, z)))
        ahead = round(x + part * (stairs[0] - x)), UNDER_THE_SEA, round(z + part * (stairs[1] - z))
        aim = Destination.around(ahead, 1 + self._setbacks, routes.FAR, LEG)._replace(test=routes.DRY)
        has_moved = False
        with suppress(StalledError):
            has_moved = yield from travel(player, aim, 4 * TIMEOUT, lambda: sees_more() or not has_pickaxe(player))
        self._setbacks = 0 if has_moved else self._setbacks + 1
        if self._setbacks > 2 * ABOVE_IT:
            raise ActionError("found no dry way on under the sea")
        if not has_moved:  # flooded caves end further down
            yield from change_height(player, y - LEG, sees_more, needs_pickaxe=True)
        elif math.dist(stairs, player.position[::2]) <= LEG and not sees_more():
            top = Destination.around((stairs[0], UNDER_THE_SEA, stairs[1]), 1, 0, LEG)._replace(test=routes.DRY)
            yield from travel(player, top, 2 * TIMEOUT, sees_more)

    def _sees_masonry(self) -> Callable[[], bool]:
        """Return a test for whether a later look than the last has shown more of it."""
        player, started = self._player, self._player.status.tick
        return lambda: player.status.tick > started and any_among(player.new_blocks, self._masonry)

    def _descend(self, stairs: Column) -> Routine[None]:
        """Dig down a stretch over the first stairs, or as near to them as water and lava allow."""
        player, y, sees_more = self._player, self._player.position[1], self._sees_masonry()
        require_pickaxe(player)
        if y <= player.facts.floor + DEEPEST:
            self._notes.start_over()
            raise ActionError(f"dug down to y={y} where the eyes pointed, and met no stronghold")
        top = stairs[0], max(y - LEG, player.facts.floor + DEEPEST), stairs[1]
        aim = Destination.around(top, 1 + 3 * self._setbacks, routes.FAR, 0)._replace(test=routes.DRY)
        if (yield from travel(player, aim, 4 * TIMEOUT, sees_more)):
            self._setbacks = 0
        elif player.protection.guest and player.voxel_map.find(self._masonry, player.position, LEG):
            raise ActionError(f"the stronghold's wall is in the way, and {PLAYER_MADE}")
        elif self._setbacks < ABOVE_IT:
            self._setbacks += 1
        elif not (yield from change_height(player, top[1], sees_more, needs_pickaxe=True)):
            raise ActionError(f"found no safe way down from y={player.position[1]}")

    def _walk(self, way: list[Position]) -> Routine[None]:
        """Go toward a lead, until it shows where that goes. Each new try may take more work."""
        player, maze, lead = self._player, self._notes.maze, way[-1]

        def is_over() -> bool:
            return any_among(player.new_blocks, self._frames) or maze.is_settled(
                player.voxel_map, lead, player.position
            )

        with suppress(StalledError):
            for at in (*way[STRETCH:-1:STRETCH], lead):
                limit = DETOUR * (STRETCH + self._distance(at)) * 3 ** maze.floors[lead].tries
                yield from travel(
                    player, Destination.around(at, int(at != lead), 0, 0), round(2 * limit), is_over, limit
                )
                if is_over() or self._distance(at) > 2 * STRETCH:
                    break
        player.look_around()
        if not is_over():
            maze.put_off(lead)

    def _loot(self) -> Routine[None]:
        """Take the food and what the goals need out of a chest close by."""
        player = self._player
        for at in usable_blocks(player, ["chest"])[:1]:
            if at not in self._notes.looted and self._distance(at) <= CHEST_NEAR:
                self._notes.note_looted(at)
                if (yield from work_at(player, at, OpenChest(at))):
                    for item, count in player.status.chest.items():
                        if player.facts.items[item].food or item in ("ender_pearl", *player.supplies.reserved):
                            yield from player.do(Fetch(at, item, count))

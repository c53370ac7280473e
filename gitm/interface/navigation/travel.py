"""Follows routes, checking each step against what is known by the time that it is taken."""

import math
from collections.abc import Callable

import numpy as np

from gitm.game.palette import FALLS, LAVA, REPLACEABLE, SIDES, SOLID, WATER, Position, shifted
from gitm.interface.navigation import doors, pace, routes, steps
from gitm.interface.navigation.route_planner import RoutePlanner, walking_flags
from gitm.interface.navigation.routes import Destination
from gitm.interface.player import Player
from gitm.interface.progress import StalledError
from gitm.world.primitives import BARRED, THROWN, Dig, Move, Pillar, Place, Wait
from gitm.world.reach import in_reach
from gitm.world.scheduler import INTERRUPTED, Routine

SETTLE = 10  # ticks for sand or gravel to come down
TALLEST_COLUMN = 12
MAX_SETBACKS = 6
BARRED_FOR = 1200
CROWDED_FOR = 100  # ticks for which it keeps out of a cell where a monster or another player was in the way
UNDER_A_BOSS = 30  # ticks that a dig counts for at least, since no way leads quickly out of a cloud in a tunnel
SURPRISE = 12  # ticks by which a step may cost more or less than planned before the route is made again


def never() -> bool:
    return False


def travel(
    player: Player,
    aim: Destination,
    timeout: int,
    until: Callable[[], bool] = never,
    limit: float = math.inf,
    *,
    hurry: bool = False,
) -> Routine[bool]:
    """Follow routes of cost up to `limit`. Return whether it arrived, or `until` came true, in `timeout` ticks.

    It sprints where that pays and food allows; in a `hurry`, at every step and whatever that costs in food.
    """
    try:
        with player.doors.travelling:
            return (yield from _follow_routes(player, aim, timeout, until, limit, hurry))
    except StalledError:
        if aim.test == routes.TOUCHING:
            player.voxel_map.unreachable.add(aim.low)
        raise


def _follow_routes(
    player: Player, aim: Destination, timeout: int, until: Callable[[], bool], limit: float, hurry: bool
) -> Routine[bool]:
    deadline, setbacks, planner = player.own_time + timeout, 0, RoutePlanner(player, aim, min(limit, timeout))
    while not (is_at(player, aim) or until()):
        if player.own_time > deadline or setbacks > MAX_SETBACKS:
            return False
        if player.voxel_map.has(player.position, WATER):
            yield from _make_ledge(player)
        if not (route := planner.plan(dig_costs(player))):
            if limit == math.inf and player.obstacles.release_covers():  # the only way may lead through one
                continue
            if not (planner.starts_in_a_zone() and planner.is_trapped()):
                return False
            with player.land.emergency():  # for no more work than frees it
                if not (yield from travel(player, aim, timeout, lambda: not planner.is_trapped() or until(), limit)):
                    return False
            continue
        start, reflex_ticks = player.position, player.action.reflex_ticks
        for index, (to, planned) in enumerate(route):
            if max(abs(to[0] - player.position[0]), abs(to[2] - player.position[2])) > 1:
                break
            cost = planner.next_cost(dig_costs(player), to)
            if player.position != start and not abs(cost - planned) <= SURPRISE + planned / 2:
                break
            is_a_run = pace.is_a_run(player.position, route[index : index + pace.SHORTEST_RUN])
            sprint = hurry or (is_a_run and pace.can_afford_to_sprint(player))
            if cost == math.inf or not (yield from _take_step(player, to, sprint, until)):
                setbacks += player.action.reflex_ticks == reflex_ticks
                break
            if player.doors.opened:
                yield from doors.shut_behind(player, [to for to, _ in route[index + 1 : index + 2]])
            if player.doors.opened and doors.stands_in_one(player):
                continue
            if until() or player.own_time > deadline:
                break
    return True


def _make_ledge(player: Player) -> Routine[None]:
    """Afloat under a hole in a lake's roof, place a block beside the feet. Nobody climbs out of water without one."""
    voxel_map, beside = player.voxel_map, [shifted(player.position, *side) for side in SIDES]
    is_roofed = all(voxel_map.has(at, WATER) and voxel_map.has(shifted(at, 0, 1, 0), SOLID) for at in beside)
    if is_roofed and not voxel_map.has(shifted(player.position, 0, 1, 0), WATER) and (block := player.scaffold()):
        yield from player.do(Place(block, beside[0]))


def is_at(player: Player, aim: Destination) -> bool:
    voxel_map = player.voxel_map
    return routes.arrived(voxel_map.cells, walking_flags(player), aim, *player.position)


def can_touch(player: Player, at: Position) -> bool:
    return in_reach(player.voxel_map.cells, player.palette.flags, *player.position, *at)


def clearing_cost(player: Player, at: Position) -> float:
    if player.protection.is_off_limits(at) and player.voxel_map.has(at, SOLID):
        return math.inf
    wet = player.voxel_map.has(player.position, WATER)
    return steps.clearing(player.voxel_map.cells, player.palette.flags, dig_costs(player), *at, wet)


def dig_costs(player: Player) -> steps.Costs:
    costs = player.tool_choice.costs(player.status.uses, player.position[1], player.dimension_type.rock)
    if player.status.boss_health is not None:
        costs = np.maximum(costs, UNDER_A_BOSS)
    return player.protection.costs(costs, player.position)


def clear(player: Player, at: Position, *, for_its_drop: bool = False) -> Routine[bool]:
    """Dig a cell until it stays open, whatever falls into it. False when that is unsafe, a cover, or refused."""
    for _ in range(TALLEST_COLUMN):
        if not player.voxel_map.has(at, SOLID):
            return True
        if clearing_cost(player, at) == math.inf or player.obstacles.is_cover(at, player.status.tick):
            return False
        is_wary = player.dimension_type.is_hot and "leave gravel" not in player.stance.suspended
        if is_wary and _holds_back_lava(player, at):
            player.obstacles.avoid([at], player.status.tick + BARRED_FOR)
            return False
        block = player.voxel_map.block(at)
        tools = block.harvest if for_its_drop else ()  # a hand may be as quick, and get nothing
        yield from player.hold(player.tool_choice.for_harvest(block, player.status.uses, tools))
        if not (yield from dig(player, at)):
            return False
    return False


def _holds_back_lava(player: Player, at: Position) -> bool:
    """Return whether a block is gravel or bears some, with lava over it that would follow it down."""
    has = player.voxel_map.has
    is_loose = has(at, FALLS) or has(shifted(at, 0, 1, 0), FALLS)
    return is_loose and any(has(shifted(at, 0, up, 0), LAVA) for up in range(1, TALLEST_COLUMN))


def dig(player: Player, at: Position) -> Routine[bool]:
    if not (yield from player.do(Dig(at))):
        return False
    if player.voxel_map.has(shifted(at, 0, 1, 0), FALLS):
        yield from player.do(Wait(SETTLE))
    return True


def take_step(
    player: Player, to: Position, *, sprint: bool = False, until: Callable[[], bool] = never
) -> Routine[bool]:
    """Open, dig and build what one step takes, and make it, unless a dig makes `until` true. Return if it is there."""
    with player.doors.travelling:
        return (yield from _take_step(player, to, sprint, until))


def _take_step(player: Player, to: Position, sprint: bool, until: Callable[[], bool]) -> Routine[bool]:
    start, voxel_map, flags = player.position, player.voxel_map, walking_flags(player)
    (x, y, z), (nx, ny, nz) = start, to
    upright = (x, z) == (nx, nz)
    cells = [(x, y + 2, z)] if ny > y else []
    cells += [(nx, level, nz) for level in reversed(range(ny, y if upright else max(y, ny) + 2))]
    for at in cells:
        if voxel_map.has(at, SOLID):
            is_door = flags.item(voxel_map[at]) & steps.DOOR
            if not (yield from doors.open_door(player, at) if is_door else clear(player, at)):
                return False
            if player.position != start:
                return player.position == to
            if not is_door and until():  # what the dig showed is no longer new after the step
                return False
            if steps.step_cost(voxel_map.cells, flags, dig_costs(player), *start, *to) == math.inf:
                return False
    pillar = steps.pillars(voxel_map.cells, flags, *start, *to)
    if pillar or steps.builds(voxel_map.cells, flags, *to):
        if not (item := player.scaffold()):
            return False
        if pillar and not voxel_map.has(start, REPLACEABLE):
            yield from player.do(Dig(start))
        if not (yield from player.do(Pillar(item) if pillar else Place(item, shifted(to, 0, -1, 0)))):
            if pillar and any(other.at == start for other in player.body.players()):
                player.obstacles.avoid([shifted(to, 0, 1, 0)], player.status.tick + CROWDED_FOR)  # the head's cell
            return False
    if player.position == start:
        outcome = yield from player.do(Move((nx, max(ny, y - 1 if upright else y), nz), sprint))
        if outcome == BARRED:
            blows = player.mobs.hits
            yield from player.do(Wait(1))  # in which a reflex may fight the monster
            outcome = INTERRUPTED if player.mobs.hits > blows else outcome
        if player.dimension_type.roof:
            player.places.footpaths.note(player.position)
        if not outcome and outcome not in (INTERRUPTED, THROWN):
            player.obstacles.avoid([to], player.status.tick + (CROWDED_FOR if outcome == BARRED else BARRED_FOR))
        if voxel_map.has(player.position, WATER) and not voxel_map.has(start, WATER):
            player.places.note_shore(start)
    return player.position == to

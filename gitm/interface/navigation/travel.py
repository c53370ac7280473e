"""Follows routes, checking each step against what is known by the time that it is taken."""

import math
from collections.abc import Callable, Iterable

from gitm.game import timing
from gitm.game.palette import FALLS, FELT_SOLID, REPLACEABLE, SIDES, SOLID, UNKNOWN, WATER, Position, shifted
from gitm.interface.navigation import routes, steps
from gitm.interface.navigation.routes import Destination
from gitm.interface.player import Player
from gitm.interface.progress import StalledError
from gitm.world.primitives import Dig, Move, Pillar, Place, Wait
from gitm.world.reach import in_reach
from gitm.world.scheduler import INTERRUPTED, Routine

SETTLE = 10  # ticks for sand or gravel to come down
TALLEST_COLUMN = 12
MAX_SETBACKS = 6
BARRED_FOR = 1200
CROWDED_FOR = 100  # ticks for which it climbs elsewhere than in a cell that it shares with another player
AWAY = 30
SURPRISE = 12  # ticks by which a step may cost more or less than planned before the route is made again


def never() -> bool:
    return False


def travel(
    player: Player, aim: Destination, timeout: int, until: Callable[[], bool] = never, limit: float = math.inf
) -> Routine[bool]:
    """Follow routes of cost up to `limit`. Return whether it arrived, or `until` came true, in `timeout` ticks."""
    try:
        return (yield from _follow_routes(player, aim, timeout, until, limit))
    except StalledError:
        if aim.test == routes.TOUCHING:
            player.voxel_map.unreachable.add(aim.low)
        raise


def _follow_routes(
    player: Player, aim: Destination, timeout: int, until: Callable[[], bool], limit: float
) -> Routine[bool]:
    deadline, setbacks = player.own_time + timeout, 0
    while not (is_at(player, aim) or until()):
        if player.own_time > deadline or setbacks > MAX_SETBACKS:
            return False
        if player.voxel_map.has(player.position, WATER):
            yield from _make_ledge(player)
        route = _route(player, aim, min(limit, timeout), player.obstacles.building)
        if not route and _is_shut_in(player):
            route = _route(player, aim, min(limit, timeout), ())
        if not route:
            return False
        start, reflex_ticks = player.position, player.action.reflex_ticks
        for to, planned in route:
            if max(abs(to[0] - player.position[0]), abs(to[2] - player.position[2])) > 1:
                break
            cost = _cost(player, player.position, to)
            if player.position != start and not abs(cost - planned) <= SURPRISE + planned / 2:
                break
            if cost == math.inf or not (yield from take_step(player, to)):
                setbacks += player.action.reflex_ticks == reflex_ticks
                break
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
    return routes.arrived(voxel_map.cells, player.palette.flags, voxel_map.trodden, aim, *player.position)


def can_touch(player: Player, at: Position) -> bool:
    return in_reach(player.voxel_map.cells, player.palette.flags, *player.position, *at)


def clearing_cost(player: Player, at: Position) -> float:
    wet = player.voxel_map.has(player.position, WATER)
    return steps.clearing(player.voxel_map.cells, player.palette.flags, dig_costs(player), *at, wet)


def dig_costs(player: Player) -> steps.Costs:
    return player.protection.costs(player.tool_choice.costs(player.status.uses, player.position[1]), player.position)


def clear(player: Player, at: Position) -> Routine[bool]:
    """Dig a cell until it stays open, whatever falls into it. False when that is unsafe or refused."""
    for _ in range(TALLEST_COLUMN):
        if not player.voxel_map.has(at, SOLID):
            return True
        if clearing_cost(player, at) == math.inf:
            return False
        yield from player.hold(player.tool_choice.for_making_way(player.voxel_map.block(at), player.status.uses))
        if not (yield from dig(player, at)):
            return False
    return False


def dig(player: Player, at: Position) -> Routine[bool]:
    if not (yield from player.do(Dig(at))):
        return False
    if player.voxel_map.has(shifted(at, 0, 1, 0), FALLS):
        yield from player.do(Wait(SETTLE))
    return True


def _is_shut_in(player: Player) -> bool:
    """Return whether the agent's own building encloses it, so that it has to dig through."""
    if not any(math.dist(at, player.position) < 4 for at in player.obstacles.building):
        return False
    x, y, z = player.position
    ways = (Destination.around((x + dx * AWAY, y, z + dz * AWAY), 4, AWAY, AWAY) for dx, _, dz in SIDES)
    return not any(_route(player, aim, math.inf, player.obstacles.building) for aim in ways)


def _route(player: Player, aim: Destination, limit: float, spared: Iterable[Position]) -> list[tuple[Position, float]]:
    """Return a route's steps with their costs. One that falls short is given only if it gets clearly nearer."""
    voxel_map, start, costs = player.voxel_map, player.position, dig_costs(player)
    haste = 1.3 * timing.WALK + (0 if player.sight.outdoors else min(costs[FELT_SOLID], 30) / 2)
    scaffolds = sum(player.scaffolds().values())
    player.obstacles.expire(player.status.tick, start)
    fire, bedrock = player.palette.ids["fire"], player.palette.ids["bedrock"]  # not entered or stood on; not dug
    with (
        voxel_map.pretending(player.obstacles.avoided, fire),
        voxel_map.pretending([*spared, *player.protection.spared(start)], bedrock),
    ):
        path, found = routes.search(
            voxel_map.cells,
            player.palette.flags,
            costs,
            voxel_map.trodden,
            start,
            aim,
            scaffolds,
            float(haste),
            float(limit),
        )
    places: list[Position] = [(x, y, z) for x, y, z in path.tolist()]
    if not found and aim.test == routes.UNTRODDEN and player.compass.mine_sector:
        return []
    if not found and (
        not places or routes.gap(aim.low, aim.high, *places[-1]) > routes.gap(aim.low, aim.high, *start) - 4
    ):
        return []
    route = []
    for before, to in zip([start, *places], places, strict=False):
        route.append((to, _cost(player, before, to)))
        if voxel_map[to] == UNKNOWN and len(route) > 4:
            return route[:-3]  # from there on it is a guess, to be made again when nearer
    return route


def _cost(player: Player, start: Position, to: Position) -> float:
    return steps.step_cost(player.voxel_map.cells, player.palette.flags, dig_costs(player), *start, *to)


def take_step(player: Player, to: Position) -> Routine[bool]:
    start, voxel_map = player.position, player.voxel_map
    (x, y, z), (nx, ny, nz) = start, to
    upright = (x, z) == (nx, nz)
    cells = [(x, y + 2, z)] if ny > y else []
    cells += [(nx, level, nz) for level in reversed(range(ny, y if upright else max(y, ny) + 2))]
    for at in cells:
        if voxel_map.has(at, SOLID):
            if not (yield from clear(player, at)):
                return False
            if player.position != start:
                return player.position == to
            if _cost(player, start, to) == math.inf:
                return False
    pillar = upright and ny > y and not voxel_map.has(to, WATER)
    if pillar or steps.builds(voxel_map.cells, player.palette.flags, *to):
        if not (item := player.scaffold()):
            return False
        if pillar and not voxel_map.has(start, REPLACEABLE):
            yield from player.do(Dig(start))
        if not (yield from player.do(Pillar(item) if pillar else Place(item, shifted(to, 0, -1, 0)))):
            if pillar and any(other.at == start for other in player.body.players()):
                player.obstacles.avoid([shifted(to, 0, 1, 0)], player.status.tick + CROWDED_FOR)  # the head's cell
            return False
    if player.position == start:
        outcome = yield from player.do(Move((nx, max(ny, y - 1 if upright else y), nz)))
        if not outcome and outcome != INTERRUPTED:
            player.obstacles.avoid([to], player.status.tick + BARRED_FOR)
        if voxel_map.has(player.position, WATER) and not voxel_map.has(start, WATER):
            player.places.note_shore(start)
    return player.position == to

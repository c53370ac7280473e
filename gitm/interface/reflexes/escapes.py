"""Getting out of gravel, lava, fire, water and tight spots."""

import math
from functools import partial

from gitm.game import timing
from gitm.game.palette import HURTS, LAVA, LIQUID, REPLACEABLE, SIDES, SOLID, WATER, Position, shifted
from gitm.interface.navigation import routes
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import pillar_up
from gitm.interface.navigation.travel import TALLEST_COLUMN, can_touch, clear, dig, travel
from gitm.interface.perception.sight import FEEL
from gitm.interface.player import Player
from gitm.world.primitives import Move, Place, Use, Wait
from gitm.world.scheduler import Routine

SHORT_OF_AIR = timing.FULL_AIR // 2
WATER_BUCKET = "water_bucket"
WADING = 6  # blocks of lava, which is more than anyone survives
SOAK = 10  # ticks in the water


def dig_free(player: Player) -> Routine[None]:
    if (yield from step_aside(player)):
        return
    for _ in range(TALLEST_COLUMN):
        buried = [at for dy in (1, 0) if player.voxel_map.has(at := shifted(player.position, 0, dy, 0), SOLID)]
        if not buried:
            return
        yield from player.hold_to_make_way(buried[0])
        yield from dig(player, buried[0])


def get_out(player: Player) -> Routine[None]:
    """Leave lava, fire or thorns. Water puts the fire out, and with no shore at hand turns the lava to stone."""
    voxel_map, head = player.voxel_map, shifted(player.position, 0, 1, 0)
    is_alight = any(voxel_map.has(at, LAVA) or voxel_map.block(at).name == "fire" for at in (player.position, head))
    if player.dimension_type.is_hot and voxel_map.has(player.position, LAVA):
        yield from _wade_out(player)
    elif not (yield from step_aside(player)):
        if voxel_map.has(shifted(player.position, 0, -1, 0), HURTS) and (yield from _leave_magma(player)):
            return
        if is_alight:
            yield from _douse(player, head if voxel_map.has(head, LAVA) else player.position)
        yield from _wade_out(player)
        yield from travel(player, Destination.heights(test=routes.DRY), 200)
    elif is_alight:
        yield from _douse(player, player.position)


def _leave_magma(player: Player) -> Routine[bool]:
    """Get onto a placed block, or else run over the magma to the nearest other floor. No route leads over magma."""
    if (yield from pillar_up(player)):
        return True
    has, ways = player.voxel_map.has, {player.position: list[Position]()}
    for at in (queue := [player.position]):
        for to in (shifted(at, dx, dy, dz) for dy in (0, 1, -1) for dx, _, dz in SIDES):
            passed = [shifted(to, 0, up, 0) for up in range(2 + (to[1] < at[1]))] + [
                shifted(at, 0, to[1] - at[1] + 1, 0)
            ]
            if to in ways or not has(floor := shifted(to, 0, -1, 0), SOLID):
                continue
            if any(has(cell, SOLID | LAVA | HURTS) for cell in passed):
                continue
            ways[to] = [*ways[at], to]
            if not has(floor, HURTS):
                for x, y, z in ways[to]:
                    if not (yield from player.do(Move((x, max(y, player.position[1]), z), sprint=True))):
                        return False
                return True
            if len(ways[to]) < FEEL:
                queue.append(to)
    return False


def _wade_out(player: Player) -> Routine[None]:
    """Get out of lava without water: by a pillar, which is quickest, onto a bank or a placed block, or toward one."""
    voxel_map = player.voxel_map
    for _ in range(WADING):
        if not voxel_map.has(feet := player.position, LAVA):
            return
        is_shallow = voxel_map.has(shifted(feet, 0, -1, 0), SOLID) and not voxel_map.has(shifted(feet, 0, 1, 0), LAVA)
        is_roofed = voxel_map.has(ceiling := shifted(feet, 0, 2, 0), SOLID)
        if (is_shallow and not is_roofed and (yield from pillar_up(player))) or (yield from step_aside(player)):
            continue
        if is_shallow and is_roofed and player.scaffold() and (yield from clear(player, ceiling)):
            continue
        beside = [shifted(feet, *side) for side in SIDES]
        free = [at for at in beside if not any(voxel_map.has(shifted(at, 0, up, 0), SOLID) for up in (0, 1))]
        steps = [at for at in free if not voxel_map.has(shifted(at, 0, 2, 0), SOLID)]
        if causeway := _causeway(player, steps):
            for at in causeway:
                if item := player.scaffold():
                    yield from player.do(Place(item, at))
            if voxel_map.has(causeway[-1], SOLID):
                continue
        shore = voxel_map.find(player.palette.flags & SOLID != 0, feet, 2 * WADING)
        banks = [at for at in shore if abs(at[1] - feet[1]) <= 1 and math.dist(at, feet) > 1]
        if not (free and banks and (yield from player.do(Move(min(free, key=partial(math.dist, banks[0])))))):
            return


def _causeway(player: Player, ends: list[Position]) -> list[Position]:
    """Return the fewest cells to fill, from a bank in reach to one of these. A block takes a sixth of a wading step."""
    voxel_map, feet = player.voxel_map, player.position
    ways = [[at] for at in ends if voxel_map.has(at, REPLACEABLE) and player.scaffold()]
    seen = {feet, shifted(feet, 0, 1, 0), *ends}
    for way in ways:
        if voxel_map.borders(way[0], SOLID):
            return way
        for at in (shifted(way[0], *side) for side in SIDES):
            if at not in seen and voxel_map.has(at, REPLACEABLE) and can_touch(player, at):
                seen.add(at)
                ways.append([at, *way])
    return []


def _douse(player: Player, at: Position) -> Routine[None]:
    """Empty a held bucket of water where the body is, and fill it again. On protected land, only in lava."""
    may_pour = not player.dimension_type.is_hot and (player.voxel_map.has(at, LAVA) or not player.land.is_near(at, 0))
    if may_pour and player.count([WATER_BUCKET]) and (yield from player.do(Use(WATER_BUCKET, at))):
        yield from player.do(Wait(SOAK))
        yield from player.do(Use("bucket", at))


def step_back(player: Player) -> Routine[None]:
    """Plug lava that has flowed beside the body, or else step away from it."""
    for at in player.lava_beside():
        if item := player.scaffold():
            yield from player.do(Place(item, at))
    is_cornered = player.lava_beside() and not (yield from step_aside(player))
    may_climb = is_cornered and not player.voxel_map.has(overhead := shifted(player.position, 0, 2, 0), LAVA)
    if may_climb and player.scaffold() and (yield from clear(player, overhead)):
        yield from pillar_up(player)


def get_unstuck(player: Player) -> Routine[None]:
    """Step aside, pillar up or dig out, when moves keep failing though the map shows a free way."""
    player.look_around()
    if (yield from step_aside(player)) or (yield from pillar_up(player)):
        return
    for side in SIDES:
        to = shifted(player.position, *side)
        opened = player.voxel_map.has(shifted(to, 0, -1, 0), SOLID) and (yield from clear(player, shifted(to, 0, 1, 0)))
        if opened and (yield from clear(player, to)) and (yield from player.do(Move(to))):
            return


def step_aside(player: Player) -> Routine[bool]:
    """Step to a safe cell beside the feet, if it can to one with no lava beside the head."""
    (_, y, _), borders = player.position, player.voxel_map.borders
    cells = [shifted(player.position, dx, dy, dz) for dy in (0, -1, 1) for dx, _, dz in SIDES]
    for to in sorted(cells, key=lambda at: borders(shifted(at, 0, 1, 0), LAVA)):
        move = Move((to[0], max(to[1], y), to[2]))
        if _is_safe(player, to, 3 if to[1] < y else 2) and (yield from player.do(move)):
            return True
    return False


def swim_up(player: Player) -> Routine[None]:
    while player.voxel_map.has(shifted(player.position, 0, 1, 0), WATER) and _is_open_above(player):
        if not (yield from player.do(Move(shifted(player.position, 0, 1, 0)))):
            break
    yield from travel(player, Destination.heights(test=routes.BREATHING), 4000)
    while player.status.air < timing.FULL_AIR and not player.voxel_map.has(shifted(player.position, 0, 1, 0), WATER):
        yield from player.do(Wait(10))


def _is_safe(player: Player, to: Position, height: int) -> bool:
    passed = (shifted(to, 0, up, 0) for up in range(height))
    free = not any(player.voxel_map.has(at, SOLID | LAVA | HURTS) for at in passed)
    floor, is_in_lava = shifted(to, 0, -1, 0), player.voxel_map.has(player.position, LAVA)
    is_firm = player.voxel_map.has(floor, SOLID) and (is_in_lava or not player.voxel_map.has(floor, HURTS))
    return free and is_firm and (is_in_lava or to not in player.obstacles.avoided)


def _is_open_above(player: Player) -> bool:
    """Return whether no roof is felt over the water."""
    column = (shifted(player.position, 0, up, 0) for up in range(1, FEEL))
    first = next((at for at in column if not player.voxel_map.has(at, LIQUID)), None)
    return first is None or not player.voxel_map.has(first, SOLID)

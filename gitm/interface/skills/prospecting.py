"""Searching underground, by caves and tunnels."""

from collections.abc import Callable

from gitm.game.palette import FELT_SOLID, LIQUID, SIDES, SOLID, shifted
from gitm.game.rows import BlockSource
from gitm.interface.navigation import routes
from gitm.interface.navigation.headings import ahead, choose_heading, head_for, walled
from gitm.interface.navigation.protected_land import leave_protected_land
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import change_height, dig_shaft, require_pickaxe
from gitm.interface.navigation.travel import can_touch, clear, dig_costs, travel
from gitm.interface.player import Player
from gitm.world.scheduler import Routine

TUNNEL = 4  # blocks between one pair of peepholes and the next
PEEPHOLE = 4
CAVE_DETOUR = 320  # ticks that it is worth to get to a part of a cave not yet visited
BELOW_SURFACE = 10  # blocks that a search goes down from the surface, if it knows no height
LEEWAY = 5  # blocks by which it may then stray up or down


def at_present_height(player: Player, source: BlockSource) -> BlockSource:
    """Return the source with the body's height in place of its own; from the surface, a little way down."""
    if source.blocks and source.y is None:  # such as stone, which lies at any height
        return source
    level = max(player.position[1] - BELOW_SURFACE * player.sight.outdoors, player.facts.floor + 1)
    return source.model_copy(update={"y": level, "band": (level - LEEWAY, level + LEEWAY)})


def prospect(player: Player, source: BlockSource, seen: Callable[[], bool], level: int) -> Routine[bool]:
    """Search one stretch underground. Per tick, a cave shows more rock than a peephole, and that more than a tunnel."""
    require_pickaxe(player)
    if player.land.is_near(player.position, 1):
        yield from leave_protected_land(player, seen)
        return True
    low, high = source.band or (level - 8, level + 8)
    if source.y is not None:
        level = source.y
        on_a_low_hill = source.biomes and player.sight.outdoors and low < player.position[1] < level + 8
        if on_a_low_hill:
            return (yield from change_height(player, player.position[1] - 8, seen, needs_pickaxe=True))
    elif player.sight.outdoors:
        return (yield from dig_shaft(player, player.position[1] - 8, seen, needs_pickaxe=False))
    cave = _own_caves(player, low, high)
    if not player.sight.outdoors and (yield from travel(player, cave, 2 * CAVE_DETOUR, seen, CAVE_DETOUR)):
        return True
    y = player.position[1]
    if y > level + 5 or y < low:
        go = dig_shaft if y > level else change_height
        return (yield from go(player, level, seen, needs_pickaxe=True, in_place=bool(source.biomes)))

    def drawback(heading: int) -> float:
        wet = sum(player.voxel_map.has(ahead(player, heading, distance), LIQUID) for distance in range(1, 9))
        covered = sum(player.voxel_map.was_near(ahead(player, heading, distance)) for distance in (12, 16, 20))
        alongside = walled(player, heading + 2, PEEPHOLE + 1) or walled(player, heading - 2, PEEPHOLE + 1)
        worth = player.compass.turn_needed(heading) + 1.5 * wet + 3 * covered + 3 * alongside
        is_protected = player.land.is_near(ahead(player, heading, TUNNEL + 2), 3)
        return worth + 20 * (is_protected or walled(player, heading, TUNNEL + 2))

    choose_heading(player, range(0, 8, 2), drawback)
    end = ahead(player, player.compass.heading, TUNNEL)
    dx, _, dz = SIDES[player.compass.heading // 2]
    beyond = shifted(end, 8 * dx, 0, 8 * dz)
    aim = Destination(
        (min(end[0], beyond[0]) - 3 * abs(dz), y - 3, min(end[2], beyond[2]) - 3 * abs(dx)),
        (max(end[0], beyond[0]) + 3 * abs(dz), y + 3, max(end[2], beyond[2]) + 3 * abs(dx)),
        routes.DRY,
    )
    timeout = 200 + int(6 * TUNNEL * dig_costs(player)[FELT_SOLID])
    if not (yield from head_for(player, aim, timeout, seen)):
        return False
    for side in (2, 6):
        yield from _peep(player, seen, (player.compass.heading + side) % 8)
    return True


def _own_caves(player: Player, low: int, high: int) -> Destination:
    """Return the caves to explore: in a team only those in its sector, or a teammate's tunnel would pass for one."""
    if not player.compass.mine_sector:
        return Destination.heights(low, high, routes.UNTRODDEN)
    x, z, heading = player.compass.mine_sector
    (dx, _, dz), (rx, _, rz) = SIDES[heading // 2], SIDES[(heading // 2 + 1) % 4]
    xs, zs = (sorted((at + 2 * PEEPHOLE * d, at + routes.FAR * (d + r))) for at, d, r in ((x, dx, rx), (z, dz, rz)))
    return Destination((xs[0], low, zs[0]), (xs[1], high, zs[1]), routes.UNTRODDEN)


def _peep(player: Player, seen: Callable[[], bool], heading: int) -> Routine[None]:
    for depth in range(1, PEEPHOLE + 1):
        at = shifted(ahead(player, heading, depth), 0, 1, 0)
        if seen() or not player.voxel_map.has(at, SOLID) or not can_touch(player, at):
            return
        if not (yield from clear(player, at)):
            return

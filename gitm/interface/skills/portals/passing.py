"""Finding a remembered portal again, going through it, and stepping out."""

import math

from gitm.game.dimensions.portals import COOLDOWN, LIGHTER, NETHER_PORTAL, frame_around, is_empty
from gitm.game.palette import FACES, HURTS, LIQUID, SIDES, SOLID, Position, shifted
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.journeys import go_overland_and_down, go_to
from gitm.interface.skills.stations import collect_stations
from gitm.world.primitives import Dig, Move, Use, Wait
from gitm.world.scheduler import Routine

NEAR = 6  # blocks from a remembered cell within which the rest of its portal lies
TIMEOUT = 600
LONGEST_WAIT = 45  # seconds; a server may first have to generate the far side
LIGHTING = 20  # ticks for a server to show the portal
MAX_TRIES, MAX_DOORSTEPS = 8, 4


def remember(player: Player, at: Position) -> None:
    """Note the Nether portal in a cell, and have its frame left standing."""
    player.look_around()
    player.places.forget([NETHER_PORTAL], at, NEAR)
    player.places.note(NETHER_PORTAL, at, apart=0)
    if frame := frame_around(player.voxel_map.block, at):
        player.obstacles.protect(frame.edges)
        player.protection.leave_standing([*frame.edges, *frame.corners])


def light(player: Player, at: Position) -> Routine[bool]:
    """Set fire in a bottom cell of a frame, and return whether a portal came of it. If not, the fire is put out."""
    voxel_map = player.voxel_map
    if not player.count([LIGHTER]):
        raise ActionError(f"the portal is not lit, and that takes a {LIGHTER}")
    if voxel_map.block(at).name != "fire" and (yield from player.do(Use(LIGHTER, at))):
        for _ in range(LIGHTING // 2):
            if voxel_map.block(at).name == NETHER_PORTAL:
                return True
            yield from player.do(Wait(2))
    if voxel_map.block(at).name == "fire":
        yield from player.do(Dig(at))
    return False


def go_to_portal(player: Player, place: Position) -> Routine[None]:
    """Get close to a remembered portal. Under a sky, it goes overland and then down, as tunnels are slow."""
    dimension = player.dimension

    def is_there() -> bool:
        return player.dimension != dimension or math.dist(place, player.position) <= NEAR / 2

    if not is_there():
        yield from collect_stations(player)
    if player.dimension_type.has_sky:
        yield from go_overland_and_down(player, place, is_there)
    yield from go_to(player, place, is_there)


def go_through(player: Player, portal: str, place: Position) -> Routine[None]:
    """Go to a remembered portal, light it again if it has gone out, and travel by it."""
    dimension = player.dimension
    for _ in range(MAX_TRIES):
        yield from go_to_portal(player, place)
        player.look_around()
        if player.dimension == dimension:
            yield from _step_in(player, portal, place)
        if player.dimension != dimension:
            if portal == NETHER_PORTAL:
                yield from _step_out(player)
            return
    raise ActionError("could not get through the portal")


def _step_in(player: Player, portal: str, place: Position) -> Routine[None]:
    voxel_map, dimension = player.voxel_map, player.dimension
    if voxel_map.block(player.position).name == portal:  # one has to leave it before it works again
        yield from _step_out(player)
    sills = _sills(player, portal, place) or [_sill_under(player, place)]
    if not (cell := (yield from _go_to_doorstep(player, sills))):
        return
    if voxel_map.block(cell).name != portal:
        reflex_ticks = player.action.reflex_ticks
        has_frame = portal == NETHER_PORTAL and voxel_map.block(shifted(cell, 0, -1, 0)).name == "obsidian"
        if not (has_frame and (yield from light(player, cell))):
            if player.action.reflex_ticks != reflex_ticks:
                return
            player.places.forget([portal], place, NEAR)
            raise ActionError("the portal is broken")
    yield from player.do(Move((cell[0], max(cell[1], player.position[1]), cell[2])))
    for _ in range(LONGEST_WAIT):
        if player.dimension != dimension or voxel_map.block(player.position).name != portal:
            return
        yield from player.do(Wait(TICKS_PER_SECOND))
    raise ActionError(f"the portal led nowhere in {LONGEST_WAIT} seconds")


def _step_out(player: Player) -> Routine[None]:
    """Remember the Nether portal that the body is in, and get onto firm ground beside it."""
    player.look_around()
    if sills := _sills(player, NETHER_PORTAL, player.position):
        remember(player, sills[0])
    if player.voxel_map.block(player.position).name == NETHER_PORTAL:
        yield from _go_to_doorstep(player, sills)
        yield from player.do(Wait(COOLDOWN))


def _sills(player: Player, portal: str, near: Position) -> list[Position]:
    """Return the lowest cells that were seen of a portal, the nearest first."""
    cells = player.voxel_map.find(player.palette.mask([portal]), near, NEAR)
    return list(dict.fromkeys(_sill_under(player, at) if portal == NETHER_PORTAL else at for at in cells))


def _sill_under(player: Player, at: Position) -> Position:
    while is_empty(player.voxel_map.block(below := shifted(at, 0, -1, 0))):
        at = below
    return at


def _go_to_doorstep(player: Player, sills: list[Position]) -> Routine[Position | None]:
    """Get to a cell from which one move leads into a sill, and return that sill."""
    voxel_map = player.voxel_map

    def is_passable(at: Position) -> bool:
        block = voxel_map.block(at)
        is_part = block.name in ("obsidian", "bedrock", "end_portal_frame")
        return not (is_part or voxel_map.has(at, HURTS | LIQUID))

    def work(step: Position, sill: Position) -> float:
        digs = sum(voxel_map.has(shifted(step, 0, up, 0), SOLID) for up in (0, 1))
        hangs = not voxel_map.has(shifted(step, 0, -1, 0), SOLID)
        edges = sum(voxel_map.has(shifted(step, dx, dy - 1, dz), LIQUID) for dx, dy, dz in FACES)
        return math.dist(step, player.position) + 4 * digs + 8 * hangs + edges + abs(step[1] - sill[1])

    ways = [(shifted(sill, dx, up, dz), sill) for sill in sills for dx, _, dz in SIDES for up in (0, 1, -1)]
    ways = [(step, sill) for step, sill in ways if is_passable(step) and is_passable(shifted(step, 0, 1, 0))]
    for step, sill in sorted(ways, key=lambda way: work(*way))[:MAX_DOORSTEPS]:
        if (yield from travel(player, Destination.around(step, 0, 0, 0), TIMEOUT)):
            return sill
    return None

"""A roof two blocks above the floor, under which no mob that is taller can come near enough to strike.

A pillar would do as much, but a blow from up there passes an enderman's eyes, and it teleports away.
"""

import math

from gitm.game import timing
from gitm.game.palette import HURTS, LAVA, LIQUID, REPLACEABLE, RING, SOLID, Position, shifted
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import dig, travel
from gitm.interface.player import Player
from gitm.world.primitives import Place, Wait
from gitm.world.scheduler import Routine

BLOCKS = 11  # that one takes on level ground, with its post
CLOSE_BY = 8  # blocks, from which it runs back under its roof


def gaps(player: Player, feet: Position) -> list[Position]:
    """Return the cells to fill so that a tall mob can stand nowhere beside the feet, be it a step up or down."""
    has, cells = player.voxel_map.has, []
    for dx, dz in ((0, 0), *RING):
        below, foot, head, above = (shifted(feet, dx, up, dz) for up in (-1, 0, 1, 2))
        if has(head, SOLID):
            continue
        if not (has(foot, SOLID) or has(below, SOLID)) and has(shifted(below, 0, -1, 0), SOLID):
            cells.append(below)
        if not has(above, SOLID):
            cells.append(above)
    return cells


def is_under_one(player: Player) -> bool:
    return not gaps(player, player.position)


def is_floor(player: Player, at: Position, height: int = 2) -> bool:
    """Return whether a walker of that height can stand in a cell."""
    return player.voxel_map.has(shifted(at, 0, -1, 0), SOLID) and is_free(player, at, height)


def is_free(player: Player, at: Position, height: int) -> bool:
    return not any(player.voxel_map.has(shifted(at, 0, up, 0), SOLID | LIQUID | HURTS) for up in range(height))


def one_close_by(player: Player) -> Position | None:
    """Return where to stand under the last roof, if that is near and whole."""
    feet = player.mobs.roof_at
    return feet if feet and math.dist(feet, player.position) <= CLOSE_BY and not gaps(player, feet) else None


def plan(player: Player) -> list[Position] | None:
    """Return the blocks to place for a roof over the body, in order, or None if it cannot have one here."""
    feet, voxel_map = player.position, player.voxel_map
    if voxel_map.has(feet, LIQUID) or player.land.is_near(feet, 2):
        return None
    wanted = gaps(player, feet)
    if any(voxel_map.has(shifted(feet, dx, up, dz), LAVA) for dx, dz in RING for up in (1, 2, 3)):
        return None if wanted else []  # a lava fall would run over it and down all sides
    corners = [(dx, dz) for dx, dz in RING if dx and dz]  # a post there hides no mob that stands at the eaves
    posts = [[shifted(feet, dx, up, dz) for up in (0, 1)] for dx, dz in corners]
    for post in ([], *posts):
        cells = [at for at in dict.fromkeys([*post, *wanted]) if not voxel_map.has(at, SOLID)]
        if all(voxel_map.has(at, REPLACEABLE) for at in post if at in cells) and (order := _in_order(player, cells)):
            return order if len(order) <= player.scaffold_count() else None
    return None if wanted else []


def _in_order(player: Player, cells: list[Position]) -> list[Position] | None:
    """Order cells so that each lies against a block by its turn, the lowest first."""
    order: list[Position] = []
    left = sorted(cells, key=lambda at: at[1])
    while left:
        held = (at for at in left if player.voxel_map.borders(at, SOLID) or any(math.dist(at, it) == 1 for it in order))
        if (at := next(held, None)) is None:
            return None
        order.append(at)
        left.remove(at)
    return order


def ticks_to_get_under(player: Player) -> float:
    if is_under_one(player):
        return 0
    if feet := one_close_by(player):
        return timing.SPRINT * math.dist(feet, player.position) + timing.JUMP * max(0, feet[1] - player.position[1])
    return math.inf if (cells := plan(player)) is None else timing.PLACE * len(cells)


def get_under(player: Player) -> Routine[bool]:
    """Run under the last roof if it is close by, or else build one. Return whether the body is then under it."""
    if not is_under_one(player) and (feet := one_close_by(player)):
        limit = round(timing.JUMP + 2 * timing.WALK * math.dist(feet, player.position))
        yield from travel(player, Destination.around(feet, 0, 0, 0), limit, limit=limit, hurry=True)
        return is_under_one(player)
    return is_under_one(player) or (yield from build(player))


def build(player: Player) -> Routine[bool]:
    feet, placed = player.position, []
    for at in plan(player) or ():
        if not player.voxel_map.has(at, REPLACEABLE | SOLID):  # such as a vine
            yield from dig(player, at)
        if player.position == feet and (item := player.scaffold()) and (yield from player.do_retrying(Place(item, at))):
            placed.append(at)
    if placed:
        player.mobs.note_roof(feet, placed)
    return is_under_one(player)


def take_down(player: Player) -> Routine[None]:
    """Dig the last roof away from beneath it, where its blocks fall within reach."""
    if feet := one_close_by(player):
        yield from travel(player, Destination.around(feet, 0, 0, 0), round(3 * timing.WALK * CLOSE_BY))
    for at in reversed(player.mobs.roof_blocks) if player.position == feet else ():
        if at[1] >= player.position[1] and player.voxel_map.has(at, SOLID):
            yield from player.hold_to_make_way(at)
            yield from dig(player, at)
    if player.position == feet:
        yield from player.do(Wait(timing.PICKUP_DELAY))
    player.mobs.note_roof(None, [])

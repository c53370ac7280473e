"""Keeping out of the clouds of a dragon's breath."""

import math
from collections.abc import Iterator
from itertools import product

from gitm.game import timing
from gitm.game.dimensions import end
from gitm.game.hitboxes import Hitbox, cell_of
from gitm.game.palette import RING, SOLID, Position, shifted
from gitm.interface.navigation.travel import clear
from gitm.interface.player import Player
from gitm.interface.skills.fighting import footwork
from gitm.world.primitives import Pillar, Wait
from gitm.world.scheduler import Routine

WATCHED = 32  # blocks
MARGIN = 0.7  # blocks that a route keeps from a cloud, which grows
TO_SPARE = 0.2  # blocks that it keeps from one when it has little choice
UNDER_THE_DRAGON = 12  # blocks
SHUNNED_FOR = 60  # ticks, in which the trip that it broke off must not lead back in
LONGEST_DASH = 12  # blocks


def known_clouds(player: Player, feet: Position) -> list[Hitbox]:
    """Return the clouds in sight from a cell, and those that were seen and have yet to fade."""
    seen, notes, tick = player.sight.creatures(feet, WATCHED, (end.CLOUD,)), player.mobs.clouds, player.status.tick
    notes.note_seen(seen, tick)
    hidden = notes.hidden(tick) if player.status.boss_health is not None else []
    return [box for cloud in seen for box in cloud.hitboxes] + hidden


def is_in_a_cloud(player: Player, feet: Position) -> bool:
    return any(cloud.engulfs(feet) for cloud in known_clouds(player, feet))


def keep_out(player: Player, ticks: int) -> None:
    """Keep routes for so long out of the clouds. From the very edge of one, they may lead no nearer to its middle."""
    feet = player.position
    for cloud in known_clouds(player, feet):
        if not cloud.engulfs(feet):
            gap = math.dist((feet[0] + 0.5, feet[2] + 0.5), (cloud.x, cloud.z)) - cloud.radius
            margin = min(MARGIN, gap - TO_SPARE / 2) if cloud.is_level_with(feet) else MARGIN
            player.obstacles.avoid(_cells_of(cloud, margin), player.status.tick + ticks)


def _cells_of(cloud: Hitbox, margin: float = MARGIN) -> Iterator[Position]:
    """Yield the cells that neither the feet nor the head may enter."""
    (x, y, z), reach = cell_of(cloud.x, cloud.y + cloud.height, cloud.z), math.ceil(cloud.radius + MARGIN)
    around = ((x + dx, y, z + dz) for dx, dz in product(range(-reach, reach + 1), repeat=2))
    return (cell for cell in around if cloud.engulfs(cell, margin))


def leave_cloud(player: Player) -> Routine[None]:
    """Run out of the clouds. With nowhere to run, as on a bridge, climb above them: they are half a block deep."""
    clouds, start = known_clouds(player, player.position), player.status.tick

    def is_clear() -> bool:
        return not any(cloud.engulfs(player.position, 2 * MARGIN) for cloud in clouds)

    middles = [cell_of(cloud.x, cloud.y, cloud.z) for cloud in clouds]
    around = [cloud for cloud in clouds if cloud.engulfs(player.position, MARGIN)]
    cells, widest = (
        [cell for cloud in around for cell in _cells_of(cloud)],
        max((it.radius for it in around), default=0),
    )
    player.obstacles.avoid(cells, start)  # no longer, since the way out leads through them
    keep_out(player, SHUNNED_FOR)
    if is_on_the_ground := _has_room(player):
        yield from footwork.run_from(player, middles, is_clear, min(LONGEST_DASH, math.ceil(widest) + 4))
    is_under_the_dragon = is_on_the_ground and player.sight.creatures(player.position, UNDER_THE_DRAGON, (end.DRAGON,))
    if is_in_a_cloud(player, player.position) and not is_under_the_dragon:
        yield from _leave_its_level(player)
    player.obstacles.avoid(cells, player.status.tick + SHUNNED_FOR)
    if player.status.tick == start:
        yield from player.do(Wait(5))


def _leave_its_level(player: Player) -> Routine[None]:
    """Go up one block, or with none to spare, dig down a column."""
    if block := player.scaffold():
        yield from clear(player, shifted(player.position, 0, 2, 0))
        yield from player.do(Pillar(block))
    elif player.voxel_map.has(shifted(player.position, 0, -2, 0), SOLID):
        yield from clear(player, shifted(player.position, 0, -1, 0))


def _has_room(player: Player) -> bool:
    """Return whether there is ground around the body, as there is not on a high tower or a bridge."""
    has, around = player.voxel_map.has, (shifted(player.position, dx, 0, dz) for dx, dz in RING)
    depths = range(1, timing.SAFE_FALL + 2)
    return sum(any(has(shifted(at, 0, -down, 0), SOLID) for down in depths) for at in around) > len(RING) / 2

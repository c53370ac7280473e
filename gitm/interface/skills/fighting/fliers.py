"""Fighting what floats in the air. It builds no way to one, but waits for it from firm ground."""

import itertools
import math
from collections.abc import Callable

from gitm.game import timing
from gitm.game.palette import HURTS, LIQUID, SOLID, Position, shifted
from gitm.interface.navigation.route_planner import RoutePlanner
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.steps import DEADLY_FALL
from gitm.interface.navigation.travel import dig_costs, never, travel
from gitm.interface.player import Player
from gitm.interface.skills.fighting import archery, combat, footwork
from gitm.interface.skills.items import would_be_lost
from gitm.world.body import Creature
from gitm.world.primitives import Wait
from gitm.world.reach import at_arms_length
from gitm.world.scheduler import Routine

ABOVE, BELOW = 2, 4  # blocks from a mob's feet, within which a sword may reach it
RISK_COST = 4  # blocks that it walks to be spared one: a blow, a fall, or the loss of the drop
TICKS_A_BLOCK, SLACK = 10, 40  # that the way to a stand may take
STANDS_TRIED = 4
RETURNED_FROM = 14  # blocks; from further off, a ghast has drifted away before its fireball is back
LOST_AFTER = 200  # ticks out of sight


def kill_hovering(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[bool]:
    """Strike a blaze for as long as there is ground within reach of it, and return whether it died."""
    deadline, kills = player.own_time + timeout, player.mobs.kills[mob.name]

    def has_changed() -> bool:
        seen = player.visible_mob(mob.id)
        return until() or player.mobs.kills[mob.name] > kills or (seen is not None and math.dist(seen.at, mob.at) > 1.5)

    while player.mobs.kills[mob.name] == kills and player.own_time <= deadline and not until():
        mob = (seen := player.visible_mob(mob.id)) or mob
        yield from combat.equip_weapon(player, mob)
        stand, start = _stand_for(player, mob), player.position
        if stand and stand != start:
            limit = _ticks_allowed(player, stand)
            yield from travel(player, Destination.around(stand, 0, 0, 0), limit, has_changed, limit, hurry=True)
            if player.position != start or has_changed():
                continue
        if seen and combat.can_hit(player, seen):
            yield from combat.strike(player, seen)
        elif seen and archery.can_shoot(player, seen) and not would_be_lost(player, seen.at):
            yield from archery.shoot(player, seen)
        else:
            break
    return player.mobs.kills[mob.name] > kills


def kill_ghast(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[bool]:
    """Shoot a ghast, or else keep near it while a reflex strikes its fireballs back. Return whether it died."""
    deadline, kills, seen_at = player.own_time + timeout, player.mobs.kills[mob.name], player.own_time
    while player.mobs.kills[mob.name] == kills and player.own_time <= min(deadline, seen_at + LOST_AFTER):
        if until():
            break
        if seen := player.visible_mob(mob.id):
            mob, seen_at = seen, player.own_time
        yield from combat.equip_weapon(player, mob)
        start, across = player.position, math.dist(mob.at[::2], player.position[::2])
        if seen and combat.can_hit(player, seen):
            yield from combat.strike(player, seen)
        elif seen and archery.can_shoot(player, seen):
            yield from archery.shoot(player, seen)
        else:
            if across > RETURNED_FROM or not seen:
                aim = Destination.around(
                    mob.at, RETURNED_FROM // 2 if seen else 2, below=3 * RETURNED_FROM, above=BELOW
                )
                yield from travel(player, aim, 2 * SLACK, until, hurry=True)
            if player.position == start:
                yield from player.do(Wait(timing.TICKS_PER_SECOND))
    return player.mobs.kills[mob.name] > kills


def _stand_for(player: Player, mob: Creature) -> Position | None:
    """Return the best known cell to strike a mob from: near, safe, and such that the blow throws it over ground."""
    feet, voxel_map, height = player.position, player.voxel_map, player.facts.mobs[mob.name].height

    def risks(at: Position) -> int:
        dx, dz = mob.at[0] - at[0], mob.at[2] - at[2]
        longer, thrown = max(abs(dx), abs(dz), 1), mob.at
        for _ in range(timing.KNOCKBACK):
            ahead = shifted(thrown, round(dx / longer), 0, round(dz / longer))
            thrown = thrown if voxel_map.has(ahead, SOLID) else ahead
        return (
            (math.dist(at, mob.at) < timing.BLAZE_REACH)
            + footwork.peril(player, at, mob)
            + would_be_lost(player, thrown)
        )

    if combat.can_hit(player, mob) and not risks(feet):
        return feet
    reach = timing.ATTACK_REACH
    low = shifted(mob.at, -reach, -BELOW - 1, -reach)
    flags = player.palette.flags[voxel_map.box(low, shifted(mob.at, reach + 1, ABOVE + 2, reach + 1))]
    is_free = flags & (SOLID | LIQUID | HURTS) == 0
    is_floor = (flags[:, :, :-2] & (SOLID | HURTS) == SOLID) & is_free[:, :, 1:-1] & is_free[:, :, 2:]
    cells = (shifted(low, x, y + 1, z) for x, z, y in zip(*(axis.tolist() for axis in is_floor.nonzero()), strict=True))
    stands = [
        at
        for at in cells
        if not voxel_map.block(shifted(at, 0, -1, 0)).is_tall
        and at[::2] != mob.at[::2]
        and at_arms_length(voxel_map.cells, player.palette.flags, *at, *mob.at, height)
    ]
    stands.sort(key=lambda at: math.dist(at, feet) + abs(at[1] - feet[1]) + RISK_COST * risks(at))
    safe = (at for at in stands if at == feet or not footwork.peril(player, at, mob, DEADLY_FALL))
    return next((at for at in itertools.islice(safe, STANDS_TRIED) if at == feet or _is_a_walk_away(player, at)), None)


def _ticks_allowed(player: Player, stand: Position) -> int:
    return SLACK + round(TICKS_A_BLOCK * math.dist(stand, player.position))


def _is_a_walk_away(player: Player, stand: Position) -> bool:
    """Return whether the way to a cell takes no digging or building, and no drop that cannot be climbed back."""
    planner = RoutePlanner(player, Destination.around(stand, 0, 0, 0), _ticks_allowed(player, stand))
    way, has = [at for at, _ in planner.plan(dig_costs(player))], player.voxel_map.has
    return way[-1:] == [stand] and all(
        has(shifted(at, 0, -1, 0), SOLID)
        and not (has(at, SOLID) or has(shifted(at, 0, 1, 0), SOLID))
        and before[1] - at[1] <= 1
        for before, at in itertools.pairwise([player.position, *way])
    )

"""Hunting endermen: it stares one into a rage, and strikes it from under a low roof."""

import math
from collections.abc import Callable

from gitm.game import timing
from gitm.game.palette import OPAQUE, RING, SOLID, Position, shifted
from gitm.game.rows import MobType
from gitm.interface.navigation.route_planner import RoutePlanner
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import dig_costs, never, travel
from gitm.interface.player import Player
from gitm.interface.skills.exploring.quarrying import stock_up
from gitm.interface.skills.fighting import combat, footwork, roofs, shielding
from gitm.world.body import Creature
from gitm.world.primitives import Stare, Wait
from gitm.world.reach import in_line
from gitm.world.scheduler import Routine

WALKS_FROM, IN_EARSHOT = 16, 44  # blocks: within which an angry one no longer teleports nearer, and in all
DEEPEST = 24  # blocks below the body, from which it may still teleport up
LONGEST_WALK = 300  # ticks; one that takes longer to get to is stared at from afar
ROOMY = 4  # of the eight places around a roof, that must have a floor
EAVES = 2  # blocks from the middle of a roof to where a mob is struck
STEP_OUT, LONGEST_CHASE = 50, 400  # ticks
PATIENCE, OUT_OF_SIGHT = 40, 60  # ticks that it waits for a mob to come no nearer, and for one to show again
LOOK_EVERY = 4  # ticks
ROUNDS = 4
PLENTY = 24  # blocks; with fewer it takes its roof along


def is_worth_luring(player: Player, row: MobType) -> bool:
    """Return whether a stare brings the mob, and it takes more than one blow."""
    return row.minds_stares and combat.ticks_to_kill(player, row, combat.weapon_for(player, row)) > 0


def kill(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[bool]:
    """Lure a mob to a roof, or else go and fight it in the open. Return whether one of its kind died."""
    deadline, kills = player.own_time + timeout, player.mobs.kills[mob.name]

    def is_over() -> bool:
        nonlocal mob
        mob = player.visible_mob(mob.id) or mob
        return player.mobs.kills[mob.name] > kills or player.own_time > deadline or until()

    for from_afar in (not combat.has_way_to(player, mob, LONGEST_WALK), False):
        if is_over() or mob.roused or not (yield from _rouse(player, mob, from_afar, deadline, is_over)):
            break
        if not is_over():
            yield from fight_from_under_a_roof(player, mob, is_over)
    if not is_over() and mob.roused and roofs.is_under_one(player) and _could_come(player, mob):
        yield from fight_from_under_a_roof(player, mob, is_over)
    is_up_to_it = shielding.has_shield(player) or player.scaffold_count() < roofs.BLOCKS  # or has to be
    if is_up_to_it and not is_over() and _may_go_for(player, mob):
        yield from combat.kill(player, mob, min(LONGEST_CHASE, deadline - player.own_time), is_over)
    yield from wait_out_grudges(player)
    return player.mobs.kills[mob.name] > kills


def wait_out_grudges(player: Player, until: Callable[[], bool] = never) -> Routine[None]:
    """Keep under a roof while an angry mob is out of sight. Its first blow could throw the body off a ledge."""
    if is_one_lurking(player):
        yield from roofs.get_under(player)
    while is_one_lurking(player) and not until():
        yield from player.do(Wait(timing.HURT_COOLDOWN))


def is_one_lurking(player: Player) -> bool:
    """Return whether a mob that it has provoked is out of sight, and may still be angry."""
    return any(not player.visible_mob(mob) for mob in player.mobs.grudges(player.status.tick))


def _may_go_for(player: Player, mob: Creature) -> bool:
    """Return whether a mob was last seen close by, and if it is angry, the way there passes no ledge."""
    if math.dist(mob.at, player.position) > WALKS_FROM + EAVES:
        return False
    route = RoutePlanner(player, Destination.around(mob.at, 1, below=2, above=1), LONGEST_WALK).plan(dig_costs(player))
    return not (mob.roused and any(footwork.is_a_ledge(player, at) for at, _ in route))


def _rouse(player: Player, mob: Creature, from_afar: bool, deadline: int, until: Callable[[], bool]) -> Routine[bool]:
    """Get a roof to which a mob will come, and stare at it or strike it. Return whether it did."""
    if not _is_a_site(player, mob, from_afar=from_afar):
        yield from pack_up(player)
    if player.scaffold_count() < roofs.BLOCKS and not (player.mobs.roof_at or player.dimension_type.has_sky):
        yield from stock_up(player, 2 * roofs.BLOCKS, until)
    if not (yield from _approach(player, mob, from_afar, deadline, until)):
        return False
    mob = player.visible_mob(mob.id) or mob
    if mob.roused:
        return True
    if not (roofs.is_under_one(player) or _may_stare(player, player.position, mob)):
        yield from pack_up(player)
        if not (yield from roofs.build(player)):
            return False
    yield from combat.equip_weapon(player, mob)
    mob = player.visible_mob(mob.id) or mob
    if _is_within_the_eaves(player, mob):
        return False
    if roofs.is_under_one(player) and combat.can_hit(player, mob):  # a stare from so near drives it off
        return bool((yield from combat.strike(player, mob)))
    if not (_may_stare(player, player.position, mob) or (yield from _step_out(player, mob))):
        return False
    player.mobs.note_grudge(mob, player.status.tick)
    yield from player.do(Stare(mob.id))
    return True


def pack_up(player: Player) -> Routine[None]:
    """Take the last roof down, if blocks are scarce or the land is not the agent's to litter."""
    if player.mobs.roof_at and (player.protection.is_tidy or player.scaffold_count() < PLENTY):
        yield from roofs.take_down(player)


def fight_from_under_a_roof(player: Player, mob: Creature, until: Callable[[], bool]) -> Routine[bool]:
    """Strike the roused mobs of a kind as they come to the eaves, until none comes. Return whether it got under."""
    if not (yield from roofs.get_under(player)):
        return False
    feet, health, nearest = player.position, player.status.health, math.inf
    seen_at = came_at = player.status.tick
    yield from combat.equip_weapon(player, mob)
    while player.position == feet and player.status.health >= health and not until():
        now, roused = (
            player.status.tick,
            [one for one in player.sight.creatures(feet, IN_EARSHOT, [mob.name]) if one.roused],
        )
        if target := next((one for one in roused if combat.can_hit(player, one)), None):
            yield from combat.strike(player, target)
            seen_at = came_at = player.status.tick
            if player.sight.is_dead(target.id) and len(roused) == 1:
                break
            continue
        if roused:
            seen_at, distance = now, min(math.dist(one.at, feet) for one in roused)
            came_at, nearest = (now, distance) if distance < nearest else (came_at, nearest)
        if now > seen_at + OUT_OF_SIGHT or now > came_at + PATIENCE:
            break
        yield from player.do(Wait(LOOK_EVERY))
    return True


def _sees_eyes(player: Player, feet: Position, mob: Creature) -> bool:
    head = shifted(mob.at, 0, player.facts.mobs[mob.name].height - 1, 0)
    return in_line(player.voxel_map.cells, player.palette.flags, OPAQUE | SOLID, *feet, *head, 1)


def _may_stare(player: Player, feet: Position, mob: Creature) -> bool:
    """Return whether a mob's eyes show from a cell, and the body would be under a roof before the mob got there."""
    roof = player.position if roofs.is_under_one(player) else roofs.one_close_by(player)
    if not roof or math.dist(mob.at, roof) <= timing.MOB_REACH or not _sees_eyes(player, feet, mob):
        return False
    coming = math.dist(mob.at, roof) * timing.TICKS_PER_SECOND / combat.speed_of(player, mob)
    return feet == roof or timing.SPRINT * math.dist(feet, roof) + timing.JUMP * (1 + (feet[1] < roof[1])) <= coming


def _step_out(player: Player, mob: Creature) -> Routine[bool]:
    """Go to a cell by the roof from which it may stare at a mob, and return whether it then may."""
    if not (roof := roofs.one_close_by(player)):
        return False
    around = (shifted(roof, dx * far, up, dz * far) for far in (1, 2, 3) for up in (0, 1, -1) for dx, dz in RING)
    if spot := next((at for at in around if roofs.is_floor(player, at) and _may_stare(player, at, mob)), None):
        yield from travel(player, Destination.around(spot, 0, 0, 0), STEP_OUT, limit=STEP_OUT)
    return bool(spot and (seen := player.visible_mob(mob.id)) and _may_stare(player, player.position, seen))


def _could_come(player: Player, mob: Creature) -> bool:
    """Return whether a mob could walk to the eaves of a roof over the body, getting nearer with each step."""
    at, feet, height = mob.at, player.position, player.facts.mobs[mob.name].height
    if math.dist(at, feet) > WALKS_FROM + EAVES:
        return False
    while max(abs(at[0] - feet[0]), abs(at[2] - feet[2])) > EAVES:
        far = math.dist(at[::2], feet[::2])
        ways = sorted((math.dist((at[0] + dx, at[2] + dz), feet[::2]), dx, dz) for dx, dz in RING)
        steps = (_step(player, at, dx, dz, height) for left, dx, dz in ways if left < far)
        if not (to := next(filter(None, steps), None)):
            return False
        at = to
    return 1 - height <= at[1] - feet[1] <= (at == mob.at)  # from lower ground, a roof would hide its eyes


def _step(player: Player, at: Position, dx: int, dz: int, height: int) -> Position | None:
    """Return where a walker of that height comes to rest after a step, if it can take it."""
    if dx and dz and not all(roofs.is_free(player, shifted(at, x, 0, z), height) for x, z in ((dx, 0), (0, dz))):
        return None
    if roofs.is_floor(player, to := shifted(at, dx, 1, dz), height):
        return to if roofs.is_free(player, at, height + 1) else None
    drops = range(timing.SAFE_FALL + 1)
    return next((to for down in drops if roofs.is_floor(player, to := shifted(at, dx, -down, dz), height + down)), None)


def _is_within_the_eaves(player: Player, mob: Creature) -> bool:
    """Return whether a roof would shut a mob in with the body."""
    return math.dist(mob.at, player.position) <= timing.MOB_REACH


def _is_a_site(player: Player, mob: Creature, *, from_afar: bool) -> bool:
    """Return whether a mob's eyes show from here, and it could walk up, or `from_afar` teleport to ground close by."""
    feet = player.position
    if _is_within_the_eaves(player, mob) or not _sees_eyes(player, feet, mob):
        return False
    if not (from_afar and WALKS_FROM + EAVES < math.dist(mob.at, feet) <= IN_EARSHOT):
        return _could_come(player, mob)
    eaves = [shifted(feet, EAVES * dx, 0, EAVES * dz) for dx, dz in RING]
    room = sum(
        any(roofs.is_floor(player, shifted(at, 0, up, 0), player.facts.mobs[mob.name].height) for up in (0, 1, -1))
        for at in eaves
    )
    return room >= ROOMY and feet[1] - mob.at[1] <= DEEPEST


def _approach(
    player: Player, mob: Creature, from_afar: bool, deadline: int, until: Callable[[], bool]
) -> Routine[bool]:
    """Walk toward where a mob was last seen, as far as a site for a roof, and return whether it found one."""

    def is_there() -> bool:
        nonlocal mob
        mob = (seen := player.visible_mob(mob.id)) or mob
        return seen is not None and _is_a_site(player, seen, from_afar=from_afar)

    for _ in range(ROUNDS):
        aim = Destination.around(mob.at, EAVES, below=1, above=1)
        if not (yield from travel(player, aim, deadline - player.own_time, lambda: is_there() or until())):
            return False
        if is_there() or until():
            break
    return is_there() and not until()

"""Getting behind blocks."""

import math
from collections.abc import Callable
from contextlib import nullcontext, suppress

from gitm.game import timing
from gitm.game.palette import LIQUID, REPLACEABLE, SIDES, SOLID, Position, shifted
from gitm.interface.navigation.protected_land import leave_protected_land
from gitm.interface.navigation.travel import clear, clearing_cost, dig
from gitm.interface.player import ActionError, Player
from gitm.interface.reflexes.threats import PACK_SIZE
from gitm.interface.skills.fighting import combat
from gitm.interface.skills.indoors import go_indoors
from gitm.interface.skills.night import NEAR_HOME, go_to_bed
from gitm.interface.supplies import CRITICAL_HEALTH, is_armed
from gitm.records.events import Sheltered
from gitm.world.body import Creature, Status
from gitm.world.primitives import Dig, Eat, Place, Wait
from gitm.world.scheduler import Routine

WOUNDED, FIT_FOR_THE_NIGHT, HEALED = 11, 13, 18
NEEDS_REST = 14  # health below which a flight ends behind walls
FIRST_WALLS = 4  # blocks, after which a mob has to go round
WATCHED = 20  # blocks
DANGER_HOURS = range(timing.NIGHT.start + 200, timing.DAY)  # by its end, the sun has burnt what burns
DEEPEST = 3
WITH_AN_OWNER = ("deliver", "come", "follow", "guard", "go_to")  # actions
OWNER_NEAR = 48  # blocks
LEAST_STAY = 200  # ticks behind walls with a creeper outside, or on protected land, where they then come down
SIEGE_TICKS = 1800  # ticks behind walls with a pack of spiders on them, in which those lose interest and scatter


def is_helpless(player: Player, now: Status, health: float) -> bool:
    return now.health < health or not (player.body.strength > 1 or is_armed(player.facts, now.uses))


def _can_heal(player: Player, now: Status) -> bool:
    return now.food >= timing.WELL_FED or player.supplies.spare_meal(player.facts, now) is not None


def prefers_walls(player: Player) -> bool:
    """Return whether walls are better than running on: it can heal there, has a night to sit out, or is in a cave."""
    now = player.status
    if player.stance.mode == "fight":
        return False
    if not player.is_under_the_sky:
        return True
    return (now.health < NEEDS_REST and _can_heal(player, now)) or _is_too_weak_for_the_night(player, now)


def has_walls(player: Player) -> bool:
    """Return whether it holds the blocks to wall itself in where it stands, and may."""
    return ticks_to_dig_in(player) == 0


def ticks_to_dig_in(player: Player) -> float:
    """Return how long it has to dig down until its blocks are enough for the rest of a shelter."""
    if player.voxel_map.has(player.position, LIQUID) or player.land.is_near(player.position, 1):
        return math.inf
    lacking = len(gaps(player)) + 1 - player.scaffold_count()
    depth = math.ceil(max(0, lacking) / (len(SIDES) + 1))  # each block down brings four walls, and one to place
    return sum(clearing_cost(player, shifted(player.position, 0, -down - 1, 0)) for down in range(depth))


def should_shelter(player: Player, now: Status, has_met_monsters: bool, sees_monsters: bool) -> bool:
    """Return whether the agent is too weak to stay outdoors this night, or to go on through a cave with monsters."""
    if has_met_monsters and now.health < WOUNDED and not player.is_under_the_sky and player.stance.mode != "fight":
        is_news = sees_monsters and not player.obstacles.retreats(now.tick)  # after that, its routes go round them
        return (is_news or _can_heal(player, now)) and has_walls(player)
    return _is_too_weak_for_the_night(player, now)


def _is_too_weak_for_the_night(player: Player, now: Status) -> bool:
    if now.difficulty == "peaceful" or now.time_of_day not in DANGER_HOURS or not player.is_under_the_sky:
        return False
    stays_out = player.stance.mode == "fight" or player.action.name == "sleep" or _is_awaited(player)
    if stays_out or player.voxel_map.has(now.position, LIQUID):
        return False
    least = WOUNDED if _can_heal(player, now) else FIT_FOR_THE_NIGHT
    return is_helpless(player, now, least) and not (_is_safe_biome(player) or _is_arming(player, now))


def _is_arming(player: Player, now: Status) -> bool:
    """Return whether it is well, and at work on a weapon with what it has found. Hiding would only put that off."""
    is_at_work = player.action.name in ("mine", "craft", "approach")
    return now.health >= NEEDS_REST and is_at_work and is_armed(player.facts, player.supplies.reserved)


def _is_awaited(player: Player) -> bool:
    """Return whether the agent is with an owner close by or on its way somewhere, and is well enough to stay out."""
    if player.status.health < WOUNDED:
        return False
    owners = filter(None, map(player.people.last_known, player.base.owners))
    return player.action.name in WITH_AN_OWNER and any(math.dist(at, player.position) <= OWNER_NEAR for at in owners)


def _is_safe_biome(player: Player) -> bool:
    biome = player.facts.biome_kind(player.body.biome())
    return biome is not None and player.facts.biomes[biome].safe


def take_shelter(player: Player, is_threatened: Callable[[], bool]) -> Routine[bool]:
    """Get out of the night: near home into a bed or a house, and otherwise behind blocks, off protected land."""
    health = player.status.health

    def must_stop() -> bool:
        return player.status.health < health or is_threatened()

    if player.land.is_at_home(player.position, NEAR_HOME):
        if player.status.time_of_day in timing.SUNLESS and (yield from go_to_bed(player, must_stop)):
            return True
        if (yield from go_indoors(player, must_stop)):
            player.emit(Sheltered(player.status.tick))
            yield from _rest(player, lambda: True, in_the_open=True)
            return True
    if player.land.is_near(player.position, 1):
        with suppress(ActionError):
            yield from leave_protected_land(player, must_stop)
        if must_stop():
            return False
    near = [mob for mob in player.sight.creatures(player.position, WATCHED) if player.facts.mobs[mob.name].damage]
    if near and not player.is_under_the_sky and all(_is_kept_below(player, mob) for mob in near):
        yield from _rest(player, lambda: not must_stop(), in_the_open=False)
        return True
    return (yield from hide(player))


def _is_kept_below(player: Player, mob: Creature) -> bool:
    return player.facts.mobs[mob.name].behaviour == "melee" and combat.ticks_until_blow(player, mob) == math.inf


def is_dying_on_protected_land(player: Player) -> bool:
    return player.status.health <= CRITICAL_HEALTH and player.land.is_near(player.position, 1)


def hide(player: Player) -> Routine[bool]:
    """Wall the body in until it has healed as far as it can; in the open, until it is fit or the night is over.

    On protected land it does so only when about to die, and digs no pit. A guest takes its walls down afterwards.
    """
    in_the_open, feet = player.is_under_the_sky, player.position
    is_protected = player.land.is_near(feet, 1)
    prop, *other_props = _props(feet)
    walls = [at for at in (*gaps(player), prop) if not player.voxel_map.has(at, SOLID)]
    other_props = [at for at in other_props if not player.voxel_map.has(at, SOLID)]
    if is_protected and not (is_dying_on_protected_land(player) and player.scaffold_count() >= len(walls)):
        return False
    rows, near = player.facts.mobs, player.sight.creatures(feet, WATCHED)
    is_besieged = any(rows[mob.name].behaviour == "explode" for mob in near)  # which would be at the gap at once
    is_beset = sum(rows[mob.name].moves == "climb" for mob in near) >= PACK_SIZE
    with player.land.emergency() if is_protected else nullcontext():
        is_shut_in = yield from _shut_in(player, digs=not is_protected)
    health, start = player.status.health, player.position
    if is_shut_in:
        player.emit(Sheltered(player.status.tick))
        yield from player.wait_until(player.status.tick + LEAST_STAY * (is_protected or is_besieged))
        yield from _rest(player, lambda: not gaps(player), in_the_open=in_the_open, least=SIEGE_TICKS * is_beset)
        is_a_gap = len(walls) <= FIRST_WALLS  # such as one that it had just dug
        leaves_by_the_floor = not in_the_open and player.status.health < NEEDS_REST
        if any(rows[mob.name].damage for mob in near) and (is_a_gap or leaves_by_the_floor):
            for at in walls:
                player.obstacles.note_cover(at, player.status.tick)
        player.obstacles.note_retreat(player.status.tick)
    is_over = is_shut_in and player.status.health >= health
    if player.position == start == feet and (is_protected or (player.protection.is_tidy and in_the_open and is_over)):
        yield from _take_down(player, [*walls, *other_props])
    return is_shut_in


def _take_down(player: Player, walls: list[Position]) -> Routine[None]:
    for at in sorted(walls, key=lambda at: (math.dist(at, shifted(player.position, 0, 1, 0)), at)):
        if player.voxel_map.has(at, SOLID):
            yield from player.hold_to_make_way(at)
            yield from dig(player, at)
            player.groundwork.forget(at)


def _rest(player: Player, is_safe: Callable[[], bool], *, in_the_open: bool, least: int = 0) -> Routine[None]:
    """Eat and wait for as long as that heals, and at least so many ticks.

    Having come in from the open, it also waits until it is fit or day has come.
    """
    start, earliest = player.position, player.status.tick + least
    while (now := player.status).position == start and is_safe() and now.air == timing.FULL_AIR:
        meal = player.supplies.spare_meal(player.facts, now)
        if meal and now.food < timing.FULL_FOOD and now.health < HEALED and (yield from player.do(Eat(meal))):
            continue
        healing = now.health < HEALED and now.food >= timing.WELL_FED
        is_unsafe = in_the_open and now.time_of_day in DANGER_HOURS and is_helpless(player, now, FIT_FOR_THE_NIGHT)
        if not healing and now.tick >= earliest and (not is_unsafe or _is_awaited(player)):
            break
        yield from player.do(Wait(10 if now.is_ailing else 40))
        if player.status.health < now.health and not now.is_ailing:
            break


def brace(player: Player, mob: Creature) -> Routine[None]:
    """Put blocks behind the feet, so that the mob's hits cannot throw the body back."""
    feet = player.position
    throws = [(side[0] * (feet[0] - mob.at[0]) + side[2] * (feet[2] - mob.at[2]), side) for side in SIDES]
    for throw, side in sorted(throws, reverse=True):
        if throw > 0 and player.position == feet:
            yield from _plug(player, shifted(feet, *side))


def _shut_in(player: Player, *, digs: bool) -> Routine[bool]:
    """Wall the body in with held blocks, or else dig a pit, which also yields the block for its roof."""
    voxel_map = player.voxel_map
    if voxel_map.has(player.position, LIQUID):
        return False
    for _ in range(DEEPEST * digs):
        below = shifted(player.position, 0, -1, 0)
        if player.scaffold_count() > len(gaps(player)) or not voxel_map.has(shifted(below, 0, -1, 0), SOLID):
            break
        if not (player.sight.outdoors or all(voxel_map.has(shifted(below, *side), SOLID) for side in SIDES)):
            break  # it stands on a ledge or a pillar, and would only dig itself down to the mobs
        yields_none = not any(drop.item in player.facts.scaffolds for drop in voxel_map.block(below).drops)
        if player.protection.is_tidy and yields_none and not player.scaffolds():  # a pit in sand would get no roof
            break
        if not (yield from clear(player, below)):
            break
    if not player.scaffolds():
        yield from player.do(Wait(timing.PICKUP_DELAY))
    feet, mobs = player.position, player.sight.creatures(player.position, WATCHED)
    mobs = [mob for mob in mobs if player.facts.mobs[mob.name].damage]

    def exposure(at: Position) -> tuple[bool, float, int]:
        """Order the gaps: the sides first, the one toward the nearest mob before the others, each from below."""
        nearest = min((math.dist(mob.at, (at[0], feet[1], at[2])) for mob in mobs), default=0)
        return at[1] == feet[1] + 2, nearest, at[1]

    for at in sorted(gaps(player), key=exposure):
        if player.position != feet or has_intruder(player):  # a hit has thrown it out, or a blow must make room
            return False
        for prop in _props(feet) if at[1] == feet[1] + 2 else ():
            if not any(voxel_map.has(one, SOLID) for one in _props(feet)):
                yield from _plug(player, prop)
        yield from _plug(player, at)
    return not gaps(player)


def gaps(player: Player) -> list[Position]:
    """Return the open cells beside and above the body."""
    feet = player.position
    around = [*(shifted(feet, dx, up, dz) for up in (0, 1) for dx, _, dz in SIDES), shifted(feet, 0, 2, 0)]
    return [at for at in around if not player.voxel_map.has(at, SOLID)]


def _props(feet: Position) -> list[Position]:
    """Return the cells against which the roof can be placed. One will do, but a spider may sit on the first."""
    return sorted((shifted(feet, dx, 2, dz) for dx, _, dz in SIDES), reverse=True)


def has_intruder(player: Player) -> bool:
    """Return whether a dangerous mob stands where a wall would have to go."""
    rows, cells = player.facts.mobs, gaps(player)
    near = (mob for mob in player.sight.creatures(player.position, timing.ATTACK_REACH) if rows[mob.name].damage)
    return any(shifted(mob.at, 0, up, 0) in cells for mob in near for up in range(math.ceil(rows[mob.name].height)))


def _plug(player: Player, at: Position) -> Routine[None]:
    below = shifted(at, 0, -1, 0)
    if at[1] == player.position[1] and not player.voxel_map.borders(at, SOLID):  # on a ledge or a pillar
        yield from _plug(player, below)
    if not player.voxel_map.has(at, REPLACEABLE | SOLID):
        yield from player.do(Dig(at))
    if player.voxel_map.has(at, REPLACEABLE) and (item := player.scaffold()):
        yield from player.do(Place(item, at))

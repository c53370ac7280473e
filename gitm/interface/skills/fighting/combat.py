"""Going after a mob, and striking it."""

import math
from collections.abc import Callable, Sequence

from gitm.game import timing
from gitm.game.palette import WATER, Position, shifted
from gitm.game.rows import Item, MobType
from gitm.interface.navigation.route_planner import RoutePlanner
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import dig_costs, is_at, never, travel
from gitm.interface.player import Player
from gitm.interface.skills.fighting import archery, footwork, shielding, tempers
from gitm.world.body import Creature
from gitm.world.primitives import Attack, Outcome, Wait
from gitm.world.reach import at_arms_length
from gitm.world.scheduler import Routine

FIST = Item(name="hand", title="Hand")
CLEAR_OF_BLAST = 8
SWEEP = 2  # cells around a sword's target in which a bystander may be cut
LONGEST_WAY = 400  # ticks; a mob that takes longer to get at is shot
HEALTHY, TOUGH = 17, 40  # health: of the body, and of a mob
MAGMA_CUBE_REACH = 2.1  # blocks from which the largest magma cube hurts


def weapon_for(player: Player, row: MobType, *, swords: bool = True) -> Item:
    """Return the weapon that kills the mob soonest, preferring what is in hand, and for a monster a quick one."""
    held = [player.facts.items[name] for name in player.status.uses if name not in dict(player.status.enchanted)]
    held = [item for item in held if swords or item.tool != "sword"]

    def rank(item: Item) -> tuple[int, float, bool]:
        ticks = ticks_to_kill(player, row, item)
        if ticks and row.damage:  # the next one will not wait while an axe is raised again
            return ticks + 2 * item.swing, -item.damage, item.name != player.status.held
        return ticks, 0, item.name != player.status.held

    return min([FIST, *held], key=rank)


def ticks_to_kill(player: Player, row: MobType, weapon: Item) -> int:
    """Return the ticks from the first blow to the last."""
    return (math.ceil(row.health / (weapon.damage * player.body.strength)) - 1) * max(
        weapon.swing, timing.HURT_COOLDOWN
    )


def is_tough(player: Player, mob: Creature) -> bool:
    """Return whether a mob takes many blows, itself or what it splits into."""
    row = player.facts.mobs[mob.name]
    return row.health >= TOUGH or row.splits


def speed_of(player: Player, mob: Creature) -> float:
    """Return the blocks a second at which a mob gives chase."""
    row = player.facts.mobs[mob.name]
    return next((one.speed for one in row.variants if mob.baby and one.baby and one.speed), row.speed)


def ticks_until_blow(player: Player, mob: Creature) -> float:
    """Return how soon a mob could strike the body, or light its fuse, if it came straight on."""
    row, distance = player.facts.mobs[mob.name], math.dist(mob.at, player.position)
    if row.moves == "jump" and distance <= MAGMA_CUBE_REACH:
        return 0
    walks = row.behaviour == "melee" and row.moves in ("walk", "dive", "jump") and distance > timing.MOB_REACH
    if row.behaviour in ("flee", "shoot") or (walks and footwork.is_out_of_reach(player, player.position, row.height)):
        return math.inf
    reach = (
        timing.FUSE_RANGE
        if row.behaviour == "explode"
        else MAGMA_CUBE_REACH
        if row.moves == "jump"
        else timing.MOB_REACH
    )
    return max(0, distance - reach) * timing.TICKS_PER_SECOND / speed_of(player, mob)


def can_hit(player: Player, mob: Creature) -> bool:
    height = 1 if mob.baby else player.facts.mobs[mob.name].height
    return at_arms_length(player.voxel_map.cells, player.palette.flags, *player.position, *mob.at, height)


def equip_weapon(player: Player, mob: Creature) -> Routine[None]:
    weapon = weapon_for(player, player.facts.mobs[mob.name], swords=not _has_bystander(player, mob))
    held = player.status.held
    yield from player.hold(None if weapon is FIST else weapon.name)
    if player.status.held != held:
        player.mobs.note_swing(player.status.tick + weapon.swing)


def strike(player: Player, mob: Creature, others: Sequence[Creature] = ()) -> Routine[Outcome]:
    """Hit a mob once, critically if the jump saves blows and neither it nor the others can use that moment.

    A sword is first put away if its sweep could cut a player, a spared animal or a calm neutral mob.
    """
    if player.protection.is_tidy and player.facts.mobs[mob.name].kind == "animal":
        player.look_around()  # for the far side of a pen
    if _has_bystander(player, mob):
        yield from equip_weapon(player, mob)
    weapon = player.facts.items[held] if (held := player.status.held) else FIST
    critical = _jump_pays(player, mob, weapon) and _has_time_to_jump(player, [mob, *others])
    if player.facts.mobs[mob.name].teleports:
        player.mobs.note_grudge(mob, player.status.tick)
        if not mob.roused:  # a reflex takes over as the blow lands
            lands = max(player.status.tick, player.mobs.ready_at) + timing.JUMP_PEAK * critical
            player.mobs.note_swing(lands + weapon.swing)
    if outcome := (yield from player.do(Attack(mob.id, critical))):
        player.mobs.note_swing(player.status.tick + max(weapon.swing, timing.HURT_COOLDOWN))
    return outcome


def _jump_pays(player: Player, mob: Creature, weapon: Item) -> bool:
    """Return whether critical hits kill the mob in fewer blows. One that runs off would be gone by the landing."""
    row = player.facts.mobs[mob.name]
    blows = row.health / (weapon.damage * player.body.strength)
    is_running = row.shy or (row.strafes and math.dist(mob.at, player.position) > timing.MOB_REACH)
    return math.ceil(blows / timing.CRITICAL) < math.ceil(blows) and not is_running


def _has_time_to_jump(player: Player, mobs: Sequence[Creature]) -> bool:
    if player.mobs.ready_at - player.status.tick >= timing.JUMP_PEAK:  # it has to wait that long anyway
        return True
    is_safe = all(ticks_until_blow(player, mob) > timing.JUMP_PEAK for mob in mobs)
    return is_safe and not shielding.about_to_shoot(player)


def _has_bystander(player: Player, mob: Creature) -> bool:
    if not (player.protection.is_tidy or player.base.is_lived_in):
        return False

    def is_beside(at: Position | None) -> bool:
        return at is not None and all(abs(a - b) <= SWEEP for a, b in zip(at, mob.at, strict=True))

    if any(is_beside(player.sight.player(player.position, one.name)) for one in player.body.players()):
        return True
    others = player.sight.creatures(player.position, timing.ATTACK_REACH + 2 * SWEEP)
    others = [other for other in others if other.id != mob.id and is_beside(other.at)]
    return any(player.animals.spares(other) or tempers.is_better_left_alone(player, other) for other in others)


def chase(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[Creature | None]:
    """Follow a mob until it can be hit, and return it as it then is; None if it is lost, or `until` came true."""
    deadline, seen = player.own_time + timeout, player.visible_mob(mob.id)
    is_archer = player.facts.mobs[mob.name].projectile is not None

    def is_close(seen: Creature) -> bool:
        backs_off = is_archer and player.status.tick < player.mobs.ready_at - 1  # and would be gone by the blow
        return can_hit(player, seen) and not (backs_off and math.dist(seen.at, player.position) > timing.MOB_REACH)

    def must_think() -> bool:
        now = player.visible_mob(mob.id)
        return until() or (now is not None and (is_close(now) or math.dist(now.at, aimed) > slack))

    while not (seen and is_close(seen)):
        mob = seen or mob
        aimed, slack = mob.at, 1.5 + math.dist(mob.at, player.position) / 4
        aim = Destination.around(aimed, 1, below=2, above=1)
        if until() or player.own_time > deadline or (is_at(player, aim) and not seen):
            return None
        if is_at(player, aim):
            aim = Destination.around(aimed, 0, below=0, above=0)
        started = player.status.tick
        if not (yield from travel(player, aim, deadline - player.own_time + 20, must_think, hurry=is_archer)):
            return None
        if player.status.tick == started:
            yield from player.do(Wait(4))
        seen = player.visible_mob(mob.id)
    return seen


def has_way_to(player: Player, mob: Creature, ticks: int) -> bool:
    route = RoutePlanner(player, Destination.around(mob.at, 1, below=2, above=1), ticks).plan(dig_costs(player))
    return can_hit(player, mob) or (bool(route) and math.dist(route[-1][0], mob.at) <= timing.ATTACK_REACH)


def _minds_arrows(player: Player) -> bool:
    """Return whether to stop for an arrow. Several archers leave no pause to advance in, so while hale it goes on."""
    if not shielding.can_avoid_arrow(player):
        return False
    archers = [mob for mob in player.mobs.in_sight if player.facts.mobs[mob.name].projectile]
    in_range = sum(math.dist(mob.at, player.position) <= shielding.BOWSHOT for mob in archers)
    return in_range < 2 or player.status.health < HEALTHY


def _would_swim_under_fire(player: Player, mob: Creature) -> bool:
    """Return whether the mob is an archer of the land, and it or the body is in deep water with the other in range."""
    row = player.facts.mobs[mob.name]
    if row.kind != "monster" or row.behaviour != "shoot" or row.moves != "walk" or player.body.strength > 1:
        return False
    is_deep = any(player.voxel_map.has(shifted(at, 0, -1, 0), WATER) for at in (mob.at, player.position))
    return is_deep and math.dist(mob.at, player.position) <= shielding.BOWSHOT


def kill(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[bool]:
    """Fight a mob, and return whether it died. A creeper is hit and run from, unless one blow will do.

    A bow is used on a creeper, an archer, and a mob that it finds no way to. Under fire it advances between arrows.
    """
    row, deadline = player.facts.mobs[mob.name], player.own_time + timeout
    has_no_way = archery.can_shoot(player, mob) and not has_way_to(player, mob, LONGEST_WAY)

    def is_in_reach() -> bool:
        return (seen := player.visible_mob(mob.id)) is not None and can_hit(player, seen)

    def must_pause() -> bool:
        is_exposed = _minds_arrows(player) or _would_swim_under_fire(player, mob)
        return until() or (is_exposed and not is_in_reach())

    while player.own_time <= deadline and not until():
        mob = (seen := player.visible_mob(mob.id)) or mob
        if player.animals.spares(mob):  # it has run onto protected land, or more of its pen has been seen
            return False
        if _would_swim_under_fire(player, mob) and not (is_in_reach() or (seen and archery.prefers_bow(player, mob))):
            return False
        wary = row.behaviour == "explode" and ticks_to_kill(player, row, weapon_for(player, row))
        if wary and seen and seen.roused and (yield from footwork.back_off(player, seen.at, CLEAR_OF_BLAST)):
            continue
        yield from equip_weapon(player, mob)
        if _minds_arrows(player) and not is_in_reach():
            yield from shielding.avoid_arrows(player, lambda: until() or is_in_reach())
            continue
        if seen and (archery.can_shoot(player, seen) if has_no_way else archery.prefers_bow(player, seen)):
            if (yield from archery.shoot(player, seen)):
                return True
        elif near := (yield from chase(player, mob, deadline - player.own_time, must_pause)):
            yield from equip_weapon(player, mob := near)
            if (yield from strike(player, mob)) and player.sight.is_dead(mob.id):
                return True
        elif not must_pause():
            return False
    return False

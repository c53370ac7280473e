"""Holding off the mobs that come to close quarters."""

import math

from gitm.game import timing
from gitm.game.palette import REPLACEABLE, SIDES, SOLID, shifted
from gitm.interface.navigation.steps import DEADLY_FALL
from gitm.interface.player import Player
from gitm.interface.reflexes.threats import Threats
from gitm.interface.skills.fighting import combat, footwork, shielding
from gitm.world.body import Creature
from gitm.world.primitives import Move, Place, Wait
from gitm.world.scheduler import Routine

MOST_LOOKS = 6  # looks, after which it decides anew
MARGIN = 4  # ticks
WARNING, STANDOFF = 10, 30  # ticks to a deadly blow at which the shield goes up, and behind it with no opening
NEAR = 10  # blocks


def stand(player: Player, threats: Threats, mob: Creature) -> Routine[bool]:
    """Hit the first mob that comes in reach. Until the weapon is ready, step back or keep behind the shield.

    Return False if none came.
    """
    yield from combat.equip_weapon(player, mob)
    for _ in range(MOST_LOOKS):
        now = player.status
        others = (one for one in threats.in_sight(now) if one.id != mob.id and threats.tactic(one) != "shoot")
        near = [one for one in (player.visible_mob(mob.id), *others) if one]
        near = [one for one in near if math.dist(one.at, now.position) <= NEAR]
        if not near or any(threats.is_lit(one) and one.id != mob.id for one in near):
            return True
        near.sort(key=lambda one: combat.ticks_until_blow(player, one))
        target = _target(player, near)
        blocks, wait = had_better_block(player, near), player.mobs.ready_at - now.tick
        wait = max(wait, 2) if blocks and not _has_an_opening(player, near) else wait
        archers = shielding.about_to_shoot(player) if shielding.has_shield(player) else []
        attackers = [one for one in near if combat.ticks_until_blow(player, one) <= wait + MARGIN]
        may_brace = blocks and (len(near) > 1 or _has_an_opening(player, near))
        if may_brace and (wall := _gap_behind(player, near)) and (yield from player.do(wall)):
            continue
        if target and (wait <= 1 or not (attackers or archers)):
            yield from combat.strike(player, target, near)
            return True
        attackers = attackers or (near[:1] if blocks else [])
        step = None if archers or blocks else footwork.better_footing(player, near, retreats=bool(attackers))
        if step and (len(near) > 1 or not target or math.dist(step, target.at) <= timing.ATTACK_REACH):
            yield from player.do(Move(step, sprint=True))
        elif shielding.has_shield(player) and (attackers or archers):
            yield from shielding.raise_shield(player, [*attackers, *archers], max(2, min(wait, shielding.LOOK_EVERY)))
        elif target:
            yield from combat.strike(player, target, near)
            return True
        else:
            yield from player.do(Wait(2))
    return False


def _target(player: Player, mobs: list[Creature]) -> Creature | None:
    """Return the first mob in reach. Of several that take many blows, it keeps to one, so that they become fewer."""
    in_reach = [mob for mob in mobs if combat.can_hit(player, mob)]
    if in_reach and player.facts.mobs[in_reach[0].name].splits:  # the pieces of one, before it splits another
        return max(in_reach, key=lambda mob: (not combat.ticks_until_blow(player, mob), mob.id))
    if in_reach and all(combat.is_tough(player, mob) for mob in in_reach):
        return min(in_reach, key=lambda mob: mob.id)
    return next(iter(in_reach), None)


def _gap_behind(player: Player, mobs: list[Creature]) -> Place | None:
    """Return the placing of a block that is quickly done, and leaves fewer of the mobs a deadly throw."""
    feet, voxel_map, item = player.position, player.voxel_map, player.scaffold()

    def peril() -> int:
        return sum(footwork.peril(player, feet, mob, DEADLY_FALL) for mob in mobs)

    least, best = peril(), None
    taken = {shifted(mob.at, 0, up, 0) for mob in mobs for up in (0, 1)}
    for at in (shifted(feet, dx, up, dz) for up in (0, 1) for dx, _, dz in SIDES):
        if least and item and at not in taken and voxel_map.has(at, REPLACEABLE) and voxel_map.borders(at, SOLID):
            with voxel_map.pretending([at], player.palette.ids["stone"]):
                least, best = (left, Place(item, at)) if (left := peril()) < least else (least, best)
    return None if player.land.is_near(feet, 1) else best


def _has_an_opening(player: Player, mobs: list[Creature]) -> bool:
    """Return whether the shield can come down for a blow: no mob is close enough, or all have just struck it."""
    now, tracker = player.status.tick, player.mobs
    close = [mob for mob in mobs if combat.ticks_until_blow(player, mob) <= timing.SHIELD_DELAY * (len(mobs) > 1)]
    if not close or shielding.have_struck(player, close, timing.SHIELD_DELAY + 1):
        return True
    held = len(tracker.shield_up) * (tracker.shield_up.stop == now)
    return held > STANDOFF * (1 if now - player.status.blocked_at <= shielding.LOOK_EVERY else 1.5)


def had_better_block(player: Player, mobs: list[Creature]) -> bool:
    """Return whether the body has a shield, and a mob is too fast to step away from, or could soon be its death."""
    if any(mob.at == player.position for mob in mobs):  # as after a fall onto it; no shield faces that way
        return False
    sprint = timing.TICKS_PER_SECOND / timing.SPRINT

    def is_deadly(mob: Creature) -> bool:
        row = player.facts.mobs[mob.name]
        is_close = row.behaviour == "melee" and combat.ticks_until_blow(player, mob) <= WARNING
        is_weak = player.status.health <= 2 * row.damage and not row.splits  # whose blows leave no opening
        return is_close and (is_weak or footwork.could_throw_off(player, player.position, mob))

    return shielding.has_shield(player) and any(combat.speed_of(player, mob) > sprint or is_deadly(mob) for mob in mobs)

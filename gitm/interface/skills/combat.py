"""Going after a mob, and getting away from one."""

import math
from collections.abc import Callable

from gitm.game import timing
from gitm.game.palette import Position
from gitm.game.rows import Item, MobType
from gitm.interface.navigation import routes
from gitm.interface.navigation.headings import ahead, heading_to
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import is_at, never, travel
from gitm.interface.player import Player
from gitm.world.body import Creature
from gitm.world.primitives import Attack, Outcome, Wait
from gitm.world.reach import at_arms_length
from gitm.world.scheduler import Routine

FIST = Item(name="hand", title="Hand")
CLEAR_OF_BLAST = 8
SWEEP = 2  # cells around a sword's target in which a bystander may be cut


def weapon_for(player: Player, row: MobType, *, swords: bool = True) -> Item:
    """Return the held weapon that kills the mob soonest, preferring what is in hand."""
    held = [player.facts.items[name] for name in player.status.uses if name not in dict(player.status.enchanted)]
    held = [item for item in held if swords or item.tool != "sword"]
    return min([FIST, *held], key=lambda item: (ticks_to_kill(player, row, item), item.name != player.status.held))


def ticks_to_kill(player: Player, row: MobType, weapon: Item) -> int:
    """Return the ticks from the first blow to the last."""
    return (math.ceil(row.health / (weapon.damage * player.body.strength)) - 1) * max(
        weapon.swing, timing.HURT_COOLDOWN
    )


def can_hit(player: Player, mob: Creature) -> bool:
    height = player.facts.mobs[mob.name].height
    return at_arms_length(player.voxel_map.cells, player.palette.flags, *player.position, *mob.at, height)


def equip_weapon(player: Player, mob: Creature) -> Routine[None]:
    weapon = weapon_for(player, player.facts.mobs[mob.name], swords=not _has_bystander(player, mob))
    yield from player.hold(None if weapon is FIST else weapon.name)


def strike(player: Player, mob: Creature) -> Routine[Outcome]:
    """Hit a mob once. A sword is first put away if its sweep could cut a player, or an animal that is spared."""
    if player.protection.is_tidy and player.facts.mobs[mob.name].kind == "animal":
        player.look_around()  # for the far side of a pen
    if _has_bystander(player, mob):
        yield from equip_weapon(player, mob)
    return (yield from player.do(Attack(mob.id)))


def _has_bystander(player: Player, mob: Creature) -> bool:
    if not (player.protection.is_tidy or player.base.is_lived_in):
        return False

    def is_beside(at: Position | None) -> bool:
        return at is not None and all(abs(a - b) <= SWEEP for a, b in zip(at, mob.at, strict=True))

    if any(is_beside(player.sight.player(player.position, one.name)) for one in player.body.players()):
        return True
    others = player.sight.creatures(player.position, timing.ATTACK_REACH + 2 * SWEEP)
    return any(other.id != mob.id and is_beside(other.at) and player.animals.spares(other) for other in others)


def chase(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[Creature | None]:
    """Follow a mob until it can be hit, and return it as it then is; None if it is lost, or `until` came true."""
    deadline, seen = player.own_time + timeout, player.visible_mob(mob.id)

    def must_think() -> bool:
        now = player.visible_mob(mob.id)
        return until() or (now is not None and (can_hit(player, now) or math.dist(now.at, aimed) > slack))

    while not (seen and can_hit(player, seen)):
        mob = seen or mob
        aimed, slack = mob.at, 1.5 + math.dist(mob.at, player.position) / 4
        aim = Destination.around(aimed, 1, below=2, above=1)
        if until() or player.own_time > deadline or (is_at(player, aim) and not seen):
            return None
        if is_at(player, aim):
            aim = Destination.around(aimed, 0, below=0, above=0)
        started = player.status.tick
        if not (yield from travel(player, aim, deadline - player.own_time + 20, must_think)):
            return None
        if player.status.tick == started:
            yield from player.do(Wait(4))
        seen = player.visible_mob(mob.id)
    return seen


def kill(player: Player, mob: Creature, timeout: int, until: Callable[[], bool] = never) -> Routine[bool]:
    """Fight a mob, and return whether it died. A creeper is hit and run from, unless one blow will do."""
    row, deadline = player.facts.mobs[mob.name], player.own_time + timeout
    while player.own_time <= deadline and not until():
        seen = player.visible_mob(mob.id)
        if player.animals.spares(seen or mob):  # it has run onto protected land, or more of its pen has been seen
            return False
        wary = row.behaviour == "explode" and ticks_to_kill(player, row, weapon_for(player, row))
        if wary and seen and seen.roused and (yield from back_off(player, seen, CLEAR_OF_BLAST)):
            continue
        yield from equip_weapon(player, mob)
        if not (near := (yield from chase(player, seen or mob, deadline - player.own_time, until))):
            return False
        yield from equip_weapon(player, mob := near)
        if (yield from strike(player, mob)) and player.sight.is_dead(mob.id):
            return True
    return False


def back_off(player: Player, mob: Creature, distance: int) -> Routine[bool]:
    """Get so far from a mob, or wait there for its fuse to go out. Return False if there is no way."""
    if math.dist(mob.at, player.position) >= distance:
        yield from player.do(Wait(5))
        return True
    return (yield from run_from(player, mob.at, distance))


def run_from(player: Player, danger: Position, distance: int) -> Routine[bool]:
    """Run away by a route that takes next to no digging, and return whether the body moved."""
    away, start = heading_to(danger, player.position), player.position
    left = max(3, math.ceil(distance - math.dist(danger, start))) + 2
    for turn in (0, 1, -1, 2, -2):
        aim = Destination.around(ahead(player, away + turn, left + 1), 1, left, left)._replace(test=routes.BREATHING)
        ticks = round(1.7 * timing.WALK * left)
        yield from travel(player, aim, ticks, lambda: math.dist(danger, player.position) >= distance, ticks)
        if player.position != start:
            return True
    return False

"""The order of the fight: the crystals first, then arrows while the boss flies, and blows while it is perched."""

import math

from gitm.game.dimensions.portals import END_PORTAL
from gitm.game.palette import SIDES
from gitm.game.rows import MobType
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.boss import arena, crystals, towers
from gitm.interface.skills.boss.perch import Perch
from gitm.interface.skills.fighting import archery
from gitm.world.body import Creature
from gitm.world.primitives import Shoot
from gitm.world.scheduler import Routine

BOWSHOT = 32  # blocks
BESIDE_EXIT = [(6 * x, 6 * z) for x, _, z in SIDES]
EXIT_OPENS = 400  # ticks at most
OVERHEAD = 16  # blocks within which it stays low until a dragon that has taken off is gone


def kill_boss(player: Player, row: MobType) -> Routine[str]:
    """Fight until the boss bar is gone. What it has learned of the crystals is kept for the next call."""
    perch, lowest = Perch(player), math.inf
    if player.status.boss_health is None:
        raise ActionError(f"no {row.name} is here: it lives {row.haunt.where}")
    with player.stance.suspending("eat"):  # no other reflex can break into a meal that a reflex has begun
        while (health := player.status.boss_health) is not None:
            yield from arena.eat_if_due(player)
            player.scan()
            boss = next((mob for mob in player.mobs.in_sight if mob.name == row.name), None)
            if health and row.healed_by and crystals.are_left(player):
                lowest = math.inf
                yield from crystals.work_on_one(player)
            elif health > lowest:
                lowest = math.inf
                player.mobs.crystals.doubt()
            else:
                lowest = health
                yield from _duel(player, boss, perch) if health else arena.pause(player)
    yield from _see_the_exit_open(player)
    return f"killed the {row.name}"


def destroy_crystals(player: Player, row: MobType, count: int) -> Routine[str]:
    start = player.mobs.kills[row.name]
    with player.stance.suspending("eat"):
        while True:
            yield from arena.eat_if_due(player)
            player.scan()
            are_left = player.dimension == row.haunt.dimension and crystals.are_left(player)
            if (got := player.mobs.kills[row.name] - start) >= count:
                return f"destroyed {got} {row.name}"
            if not are_left:
                raise ActionError(f"got {got} of {count}: no {row.name} is in sight")
            yield from crystals.work_on_one(player)


def _see_the_exit_open(player: Player) -> Routine[None]:
    """Leave the basin, and wait beside it until the portal opens, so that its place is known for the way home."""
    deadline = player.own_time + EXIT_OPENS
    while player.own_time < deadline and not player.places.nearest((END_PORTAL,), player.position):
        yield from arena.wait_at(player, BESIDE_EXIT)


def _duel(player: Player, boss: Creature | None, perch: Perch) -> Routine[None]:
    feet = player.position
    if boss and perch.is_on(boss):
        yield from perch.strike(boss)
    elif (yield from towers.hide_from_charge(player)):
        return
    elif boss and _can_shoot(player, boss):
        yield from player.do(Shoot(boss.id))
    elif boss and not boss.perched and math.dist(boss.at, feet) < OVERHEAD and math.hypot(*feet[::2]) < OVERHEAD:
        yield from arena.pause(player)
    else:
        yield from arena.wait_at(player, perch.waiting_spots())


def _can_shoot(player: Player, boss: Creature) -> bool:
    is_near = math.dist(boss.at, player.position) <= BOWSHOT
    return is_near and not boss.perched and archery.has_arrows(player) and not archery.endangers_people(player, boss.at)

"""Getting out of the reach of mobs that strike, and still within a sword's: up a pillar, or down a hole."""

import math

from gitm.game import timing
from gitm.game.palette import HURTS, LIQUID, SOLID, shifted
from gitm.interface.navigation.shafts import pillar_up
from gitm.interface.navigation.travel import clear, clearing_cost
from gitm.interface.player import Player
from gitm.interface.reflexes.melee import MARGIN, NEAR
from gitm.interface.reflexes.threats import PACK_SIZE, Threats
from gitm.interface.skills.fighting import combat, footwork, shielding
from gitm.world.body import Creature
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

PILLAR = 2  # blocks; a zombie does not reach so high, and a sword reaches down
HIGHEST, DEEPEST = 4, 3  # blocks, against mobs that would win on the ground
UNDER_BLOWS = 35  # ticks
AWAITED = 60  # ticks in a hole, from which it does not see them come
SOFT = 24  # ticks of digging for each block of a hole


def best_refuge(player: Player, threats: Threats, mobs: list[Creature]) -> int:
    """Return how many blocks to go up, or if negative down, to fight: on a ledge, or against a pack. 0 is to stay."""
    feet, rows = player.position, player.facts.mobs
    pack = [mob for mob in mobs if threats.tactic(mob) == "melee" and math.dist(mob.at, feet) <= NEAR]
    soonest = min((combat.ticks_until_blow(player, mob) for mob in pack), default=math.inf)
    if soonest == math.inf or player.land.is_near(feet, 1) or any(threats.tactic(mob) == "explode" for mob in mobs):
        return 0
    if any(rows[mob.name].moves not in ("walk", "dive", "jump") or rows[mob.name].teleports for mob in pack):
        return 0
    tallest, is_on_a_ledge = max(rows[mob.name].height for mob in pack), footwork.is_a_ledge(player, feet)
    is_coming = any(threats.gives_chase(mob) or math.dist(mob.at, feet) <= timing.ATTACK_REACH for mob in pack)
    tough = [mob for mob in mobs if combat.is_tough(player, mob) and (mob in pack or threats.gives_chase(mob))]
    would_win = is_coming and (len(tough) > 1 or any(rows[mob.name].splits for mob in tough))
    undisturbed = min(_ticks_undisturbed(player, mob, is_on_a_ledge=is_on_a_ledge) for mob in pack)
    if would_win and all(mob in tough for mob in pack) and (depth := _hole(player, undisturbed)):
        return -depth  # they are too wide to follow
    is_a_pack = len(pack) >= PACK_SIZE and tallest <= PILLAR and all(threats.tactic(mob) == "melee" for mob in mobs)
    if not (is_coming if is_on_a_ledge else would_win or is_a_pack):
        return 0
    height = _pillar(player, tallest, HIGHEST if would_win else PILLAR + is_on_a_ledge)
    ticks = height * timing.JUMP - MARGIN * (not is_on_a_ledge)
    close = [mob for mob in pack if combat.ticks_until_blow(player, mob) < ticks]
    has_time = not close or shielding.have_struck(player, close, ticks)
    return height if has_time or (would_win and undisturbed > height * timing.JUMP) else 0


def _ticks_undisturbed(player: Player, mob: Creature, *, is_on_a_ledge: bool) -> float:
    """Return how long it can go on with a refuge despite this mob. Off a ledge it may take one blow for that."""
    if footwork.is_braced(player, mob) and math.dist(mob.at, player.position) <= timing.ATTACK_REACH:
        return UNDER_BLOWS
    pause = timing.SHIELD_DELAY if is_on_a_ledge else player.facts.mobs[mob.name].cooldown - 1
    return combat.ticks_until_blow(player, mob) + pause


def _pillar(player: Player, tallest: int, most: int) -> int:
    """Return the height of the lowest pillar on which no such mob could strike the body, or 0 if there is none."""
    feet, has = player.position, player.voxel_map.has
    for height in range(1, min(most, player.scaffold_count()) + 1):
        if has(feet, LIQUID) or has(shifted(feet, 0, height + 1, 0), SOLID | LIQUID):
            break
        if footwork.is_out_of_reach(player, shifted(feet, 0, height, 0), tallest):
            return height
    return 0


def _hole(player: Player, ticks: float) -> int:
    """Return the depth of the shallowest such hole, whose first block takes so many ticks at most; or 0."""
    feet, has = player.position, player.voxel_map.has
    for depth in range(1, min(DEEPEST, player.scaffold_count()) + 1):
        at, floor = shifted(feet, 0, -depth, 0), shifted(feet, 0, -depth - 1, 0)
        most = min(SOFT, ticks + timing.DIG_PAUSE) if depth == 1 else SOFT
        if clearing_cost(player, at) > most or not has(floor, SOLID) or has(floor, HURTS):
            break
        if footwork.is_out_of_reach(player, at, PILLAR):
            return depth
        if footwork.is_a_ledge(player, at) and ticks < SOFT:  # it would open toward the drop with the mobs upon it
            break
    return 0


def take_refuge(player: Player, mob: Creature, height: int) -> Routine[None]:
    column = player.position[::2]
    for _ in range(abs(height)):
        step = pillar_up(player) if height > 0 else clear(player, shifted(player.position, 0, -1, 0))
        if not (yield from step) or player.position[::2] != column:
            return
    yield from combat.equip_weapon(player, mob)
    end, health = player.status.tick + AWAITED * (height < 0), player.status.health
    while player.status.tick < end and player.status.health >= health:
        if any(combat.can_hit(player, one) for one in player.sight.creatures(player.position, NEAR, [mob.name])):
            return
        yield from player.do(Wait(MARGIN))

"""Answering blazes and ghasts, which shoot from further off than any other mob and never give chase."""

import math

from gitm.game import timing
from gitm.game.palette import SOLID, shifted
from gitm.interface.player import Player
from gitm.interface.reflexes import cover
from gitm.interface.skills.fighting import archery, combat, shielding, volleys
from gitm.world.body import Creature
from gitm.world.primitives import Attack, Wait
from gitm.world.scheduler import Routine

SWUNG_AT = 4.2  # blocks; a tick later the fireball is within reach
BLAST_PROOF = 4  # the resistance of a block that a fireball leaves standing
LONGEST_FLIGHT = 50  # ticks

DueReflex = tuple[str, Routine[object]]  # a reflex's name, and what it does


class FireDefence:
    """Stops fireballs with the shield, strikes a ghast's back, and strikes a blaze that is close by."""

    def __init__(self, player: Player) -> None:
        self._player, self._rows = player, player.facts.mobs
        self._met = -1  # the last fireball that it has dealt with
        self._idle_until = 0

    def is_coming(self, ticks: int) -> bool:
        """Return whether a ghast's fireball is in sight, or a blaze's volley is due within so many ticks."""
        player = self._player
        return bool(volleys.due(player, ticks) or self._fireballs(volleys.WATCHED))

    def _fireballs(self, within: int) -> list[Creature]:
        player = self._player
        may_be_any = player.dimension_type.is_hot or volleys.throwers(player)
        return player.sight.creatures(player.position, within, volleys.FIREBALL) if may_be_any else []

    def leaves_no_time_to_eat(self) -> bool:
        player, throwers = self._player, volleys.throwers(self._player)
        return self.is_coming(timing.EAT) or any(
            math.dist(mob.at, player.position) < timing.BLAZE_REACH or (mob.drawing and not self._is_blaze(mob))
            for mob in throwers
        )

    def due(self) -> DueReflex | None:
        player = self._player
        throwers, balls = volleys.throwers(player), self._fireballs(volleys.MET_WITHIN)
        if not (throwers or balls):
            return None
        if player.body.status().tick > player.status.tick:
            player.observe("look")
        feet, ghasts = player.position, [mob for mob in throwers if not self._is_blaze(mob)]
        if ball := next((one for one in balls if one.id != self._met), None):
            self._met = ball.id
            return "meet a fireball", self._meet(ball, ghasts)
        is_ready = player.mobs.ready_at <= player.status.tick + 1 and not player.stance.avoids_fights
        close = (mob for mob in throwers if self._is_blaze(mob) and math.dist(mob.at, feet) < timing.BLAZE_REACH)
        if is_ready and (mob := next((mob for mob in close if combat.can_hit(player, mob)), None)):
            return f"fight {mob.name}", self._strike(mob)  # or it strikes from behind the shield
        if (blazes := volleys.due(player)) and shielding.has_shield(player):
            return "block fireballs", self._block()
        if player.status.tick < self._idle_until:
            return None
        if blazes:
            return "hide from fireballs", self._hide(blazes[0])
        if player.stance.avoids_fights:
            return None
        for mob in sorted(throwers, key=lambda mob: math.dist(mob.at, feet)):
            if not self._is_blaze(mob):
                if mob.roused and archery.can_shoot(player, mob):
                    return f"shoot {mob.name}", archery.shoot(player, mob)
            elif combat.can_hit(player, mob) and (
                mob.name not in player.stance.targets or math.dist(mob.at, feet) < timing.BLAZE_REACH
            ):
                return f"fight {mob.name}", self._strike(mob)
        return None

    def _is_blaze(self, mob: Creature) -> bool:
        return self._rows[mob.name].projectile == volleys.BLAZE_SHOT

    def _block(self) -> Routine[None]:
        if blazes := volleys.due(self._player):
            yield from shielding.raise_shield(self._player, blazes)

    def _strike(self, mob: Creature) -> Routine[None]:
        yield from combat.equip_weapon(self._player, mob)
        yield from combat.strike(self._player, mob)

    def _hide(self, mob: Creature) -> Routine[None]:
        """Without a shield, put blocks in between, unless it is after the blaze and can get at it."""
        player = self._player
        is_after_it = mob.name in player.stance.targets and not player.mobs.is_ignored(mob, player.status.tick)
        self._idle_until = player.status.tick + timing.TICKS_PER_SECOND
        if not is_after_it:
            yield from cover.block_view(player, mob)

    def _meet(self, ball: Creature, ghasts: list[Creature]) -> Routine[None]:
        """Wait for a ghast's fireball behind the shield. Without one, or to kill the ghast, strike it back."""
        player = self._player
        end, nearest = player.status.tick + LONGEST_FLIGHT, math.inf
        has_shield = shielding.has_shield(player)
        strikes = (
            not has_shield or self._is_on_a_frail_bridge() or any(mob.name in player.stance.targets for mob in ghasts)
        )
        while (seen := player.visible_mob(ball.id)) and player.status.tick < end:
            distance = math.dist(seen.at, shifted(player.position, 0, 1, 0))
            if distance > nearest + 1:  # it has gone by
                return
            nearest, is_ready = min(nearest, distance), player.mobs.ready_at <= player.status.tick + 1
            if strikes and is_ready and distance <= SWUNG_AT:
                if (yield from player.do(Attack(seen.id))):
                    yield from self._watch_return(seen, ghasts)
                    return
            elif has_shield:
                yield from shielding.raise_shield(player, [ball], 1)
            else:
                yield from player.do(Wait(1))

    def _is_on_a_frail_bridge(self) -> bool:
        """Return whether a blast on the shield would break the only block under the feet."""
        voxel_map, floor = self._player.voxel_map, shifted(self._player.position, 0, -1, 0)
        return voxel_map.block(floor).resistance < BLAST_PROOF and not voxel_map.has(shifted(floor, 0, -1, 0), SOLID)

    def _watch_return(self, ball: Creature, ghasts: list[Creature]) -> Routine[None]:
        player = self._player
        player.mobs.note_swing(player.status.tick + timing.HURT_COOLDOWN)
        end = player.status.tick + LONGEST_FLIGHT // 2
        while player.visible_mob(ball.id) and player.status.tick < end:
            yield from player.do(Wait(2))
        for ghast in ghasts:
            if player.sight.is_dead(ghast.id):
                player.mobs.note_hit(ghast, killed=True)

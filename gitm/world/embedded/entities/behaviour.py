"""What a mob does: it wanders until it is roused, and then flees or attacks."""

import math
from collections.abc import Callable
from random import Random

from gitm.game import timing
from gitm.game.palette import TREE
from gitm.game.rows import Drop
from gitm.world.embedded.entities.attacks import ATTACKS
from gitm.world.embedded.entities.attacks.attack import MobAttack
from gitm.world.embedded.entities.attacks.shooting import BOW
from gitm.world.embedded.entities.gaze import is_staring
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.movement import MobMovement
from gitm.world.embedded.entities.projectiles import Projectiles
from gitm.world.embedded.entities.teleporting import LEAP_EVERY, TRIES_IN_THE_SUN, Teleporting
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.embedded.levels.level import EmbeddedLevel

ACTIVE_RADIUS = 40
PANIC, ANGER, MEMORY = 50, 600, 100  # ticks: of running away, of a neutral mob's anger, of a chase out of sight
STUCK = 20  # ticks until a mob that found no way tries again
ALARM = 100  # the mean ticks from one call of an angry neutral mob to the next
RALLY_HEIGHT = 10  # blocks up and down that its call carries
SOAKED = 2  # the harm of a second in water, to a mob that teleports
SHY_WITHIN, HOP, REST = 8, 4, 20  # blocks, blocks and ticks


class MobBehaviour:
    """Moves mobs and makes them attack. One instance serves them all."""

    def __init__(
        self,
        level: EmbeddedLevel,
        mobs: dict[int, Mob],
        rng: Random,
        moves: MobMovement,
        projectiles: Projectiles,
        hurt: Callable[[Mob, float], None],
    ) -> None:
        self._level, self._present, self._luck, self._hurt = level, mobs, rng, hurt
        self._moves, self.teleporting = moves, Teleporting(level, rng)
        self._attacks = {name: attack(level, mobs, rng, moves, projectiles) for name, attack in ATTACKS.items()}

    def live(self, mob: Mob, body: Occupant, ticks: int) -> None:
        level, row = self._level, mob.row
        if row.lays:
            mob.lays_in -= ticks
            if mob.lays_in <= 0:
                mob.lays_in = self._luck.randint(*timing.LAYING)
                level.scatter([Drop(item=row.lays)], mob.at)
        if row.minds_stares:
            self.mind_stare(mob, body)
        if (distance := math.dist(mob.at, body.position)) > ACTIVE_RADIUS:
            return
        if row.burns and level.world.is_sunny and level.is_under_sky(mob.at, shade=TREE):
            self._hurt(mob, 1)
        if mob.view.spent and mob.spent_until <= level.world.tick:
            mob.show(level.world.tick)
        if row.teleports and not mob.still:
            self._shun_water_and_sun(mob)
        may_call = row.rallies and row.temper == "neutral" and mob.target is body
        if may_call and self._luck.random() < ticks / ALARM and self._moves.sees(mob, body):
            self.rally(mob, body)
        if mob.target or mob.still or mob.id not in self._present or (row.barter and mob.view.spent):
            return
        if row.temper == "peaceful":
            minds = row.shy and distance <= SHY_WITHIN
        else:
            minds = distance <= row.sight and self._is_hostile(mob, body)
        attack = self._attack_of(mob) if row.behaviour != "flee" else None
        if minds and (not attack or attack.notices(mob, body)) and self._moves.sees(mob, body):
            self._rouse(mob, body, MEMORY if row.damage else PANIC)
        elif not (attack and attack.idle(mob, body)) and (mob.steps_left or self._luck.random() < 1 / 6):
            self._wander(mob, body)

    def struck(self, mob: Mob, by: Occupant) -> None:
        for _ in range(timing.KNOCKBACK):
            self._moves.step(mob, by, self._moves.away(mob, by))
        mob.still, mob.next_strafe = False, self._level.world.tick + timing.HURT_COOLDOWN  # it is in the air until then
        mob.next_blow = max(mob.next_blow, self._level.world.tick + timing.HURT_COOLDOWN)
        if mob.row.barter:
            mob.spent_until = 0  # it keeps what it was given
        self.anger(mob, by)

    def anger(self, mob: Mob, by: Occupant) -> None:
        ticks = ANGER if mob.row.damage else PANIC
        mob.still, mob.angry_until = False, self._level.world.tick + ticks
        self._rouse(mob, by, ticks)

    def rally(self, mob: Mob, against: Occupant) -> None:
        """Anger the others of a mob's kind around it, whether or not they can see the player."""
        for other in self._present.values():
            is_called = other.row.name == mob.row.name and other is not mob and other.row.damage
            is_near = math.dist(other.at[::2], mob.at[::2]) <= mob.row.rallies
            if is_called and is_near and abs(other.at[1] - mob.at[1]) <= RALLY_HEIGHT:
                self.anger(other, against)

    def mind_stare(self, mob: Mob, body: Occupant) -> None:
        if not mob.target and is_staring(body, mob, self._level.palette.flags):
            self.anger(mob, body)

    def _shun_water_and_sun(self, mob: Mob) -> None:
        level = self._level
        is_calm = level.world.tick > max(mob.angry_until, mob.came_at + ANGER)  # a new one stays as long, too
        if self._moves.is_wet(mob.at):
            self.teleporting.escape(mob)
            self._hurt(mob, SOAKED)
        elif level.world.is_sunny and is_calm and level.is_under_sky(mob.at):
            mob.roused_until = 0
            self.teleporting.escape(mob, TRIES_IN_THE_SUN)

    def _is_hostile(self, mob: Mob, body: Occupant) -> bool:
        temper, level = mob.row.temper, self._level
        if mob.row.moves == "dive":
            return not level.world.is_sunny or self._moves.is_wet(body.position)
        if mob.row.tolerates and any(slot.item in mob.row.tolerates for slot in body.inventory.worn):
            return level.world.tick <= mob.angry_until
        return temper == "hostile" or (
            temper == "nocturnal" and not (level.world.is_sunny and level.is_under_sky(mob.at))
        )

    def _attack_of(self, mob: Mob) -> MobAttack:
        row, attacks = mob.row, self._attacks
        return attacks.get(row.projectile) or attacks.get(row.moves) or attacks[row.behaviour]

    def _rouse(self, mob: Mob, body: Occupant, ticks: int) -> None:
        level = self._level
        if not mob.target:
            mob.next_blow = max(mob.next_blow, level.world.tick + timing.DRAW * (mob.row.behaviour == "shoot"))
            mob.steps_left, mob.next_leap = HOP, level.world.tick + LEAP_EVERY
            level.world.after(timing.HURT_COOLDOWN // 2, lambda: self._act(mob))
        mob.target, mob.roused_until = body, level.world.tick + ticks
        mob.show(level.world.tick)

    def _act(self, mob: Mob) -> None:
        level, body, row = self._level, mob.target, mob.row
        if body is None:
            return
        distance = math.dist(mob.at, body.position)
        may_relent = row.moves == "dive" or row.tolerates
        gives_up = level.world.tick > mob.roused_until or (may_relent and not self._is_hostile(mob, body))
        if mob.id not in self._present or gives_up or distance > max(row.sight, BOW) + 4:
            mob.lose_interest(level.world.tick)
            return
        if mob.would_touch(mob.at, body.position):  # the player fell or was thrown onto it
            self._moves.step(mob, body, self._moves.any_way())
        if row.behaviour == "flee":
            ticks = self._flee(mob, body)
        elif row.barter and mob.spent_until > level.world.tick:
            ticks = STUCK
        elif row.teleports and (frozen := self.teleporting.pursue(mob, body, distance)):
            ticks = frozen
        else:
            if sees := self._moves.sees(mob, body):
                mob.roused_until = max(mob.roused_until, level.world.tick + MEMORY)
            attack = self._attack_of(mob)
            ticks = attack.act(mob, body, distance if sees else math.inf) or self._moves.chase(mob, body) or STUCK
            if distance <= BOW:
                level.world.alert()
        level.world.after(ticks, lambda: self._act(mob))

    def _flee(self, mob: Mob, body: Occupant) -> int:
        """Take one step of flight. A shy mob hops away from the player, and any other runs about at random."""
        moves = self._moves
        if not mob.steps_left:
            mob.steps_left, mob.heading = HOP, moves.any_way()
            return REST if mob.row.shy else 1
        mob.steps_left -= 1
        way = moves.away(mob, body) if mob.row.shy or mob.heading == (0, 0, 0) else mob.heading
        return moves.step(mob, body, way) or moves.step(mob, body, moves.any_way()) or timing.HURT_COOLDOWN

    def _wander(self, mob: Mob, body: Occupant) -> None:
        if not mob.steps_left:
            mob.steps_left, mob.heading = self._luck.randint(2, 6), self._moves.any_way()
        mob.steps_left = mob.steps_left - 1 if self._moves.step(mob, body, mob.heading, keeps_dry=True) else 0

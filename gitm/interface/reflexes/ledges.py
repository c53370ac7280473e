"""Taking every shot and blow on the shield, where its hit would throw the body into lava or an abyss."""

import math
from dataclasses import dataclass

from gitm.game import timing
from gitm.game.palette import LAVA, Position, shifted
from gitm.interface.navigation.steps import DEADLY_FALL
from gitm.interface.player import Player
from gitm.interface.reflexes.threats import Threats
from gitm.interface.skills.fighting import combat, footwork, shielding, volleys
from gitm.world.body import Creature
from gitm.world.primitives import BARRED, DONE, Attack, Dig, Move, Outcome, Pillar, Place, Primitive, Wait
from gitm.world.scheduler import INTERRUPTED, Routine

NEXT_LOOK = 10  # ticks at most until the reflexes are asked again, with a shooter about
LONGEST_GUARD = 80  # ticks, after which it risks one step, since the shield does not last
LONGEST_STANDOFF = 24  # likewise, before a mob that strikes
LOOK_EVERY = 2  # ticks from one look over the shield to the next
IN_RANGE = 15  # blocks, from which an archer shoots
REMEMBERED = 80  # ticks, for which it reckons with a mob that has gone out of sight
WALL_AS_FOE = -1  # in place of a foe's id: like a blow, a block beside the body is worth a risk
PATIENCE, HARMLESS_FOR = 80, 200  # ticks
LONG_AGO = -timing.DAY


@dataclass
class _Archer:
    """Holds until when to beware of an archer's last arrow, and when it was last seen not to draw."""

    clear_at: int
    calm_at: int = LONG_AGO
    was_drawing: bool = False


class LedgeGuard:
    """Holds up any step, dig or blow that would not be over before such a hit, also within a reflex."""

    def __init__(self, player: Player, threats: Threats) -> None:
        self._player, self._threats, self._rows = player, threats, player.facts.mobs
        self._bowmen = {
            name
            for name, row in self._rows.items()
            if {row.projectile, *(one.projectile for one in row.variants)} - {None, *volleys.THROWN}
        }
        self._archers: dict[int, _Archer] = {}  # those in sight and in range
        self._held_up = range(LONG_AGO, LONG_AGO)  # the ticks from the first to the last of a run of moves called off
        self._harmless: dict[int, int] = {}  # by mob, the tick until which it counts only within its reach
        self._seen: dict[int, tuple[Creature, int]] = {}  # mobs that strike, as and when each was last seen

    def is_shot_at(self) -> bool:
        return self._is_on_guard() and bool(self._shooters(self._player.position, NEXT_LOOK))

    def block_shots(self) -> Routine[Outcome]:
        return self._block(self._player.position, NEXT_LOOK, None)

    def before(self, primitive: Primitive) -> Routine[Outcome] | None:
        """Return what must come before a primitive, if a deadly hit could catch the body in it or where it ends."""
        if not self._is_on_guard():
            return None
        player, at = self._player, self._player.position
        foe: int | None = None
        match primitive:
            case Move(to):
                at, ticks = self._landing(to), timing.JUMP
            case Pillar():
                at, ticks = shifted(at, 0, 1, 0), timing.JUMP
            case Place() if primitive.at[1] < at[1]:
                ticks = timing.PLACE_FROM_EDGE
            case Place() if primitive.at[1] > at[1] + 1:  # a roof stops no throw
                ticks = timing.PLACE
            case Place():
                ticks, foe = timing.PLACE, WALL_AS_FOE
            case Attack(foe, is_critical):
                ticks = max(player.mobs.ready_at - player.status.tick, timing.JUMP_PEAK * is_critical)
            case Dig(block) if block != shifted(at, 0, -1, 0):  # a hole is a refuge
                ticks = NEXT_LOOK
            case Wait(1):
                return self._call_off(mobs, INTERRUPTED) if (mobs := self._attackers(1, None)) else None
            case _:
                return None
        waiting = self._waiting_at(at) if isinstance(primitive, Move) else []
        if foe is None and (mobs := waiting or self._attackers(ticks, foe)):
            return self._call_off(mobs, BARRED if waiting else INTERRUPTED)
        return self._block(at, ticks, foe) if self._shooters(at, ticks, foe) or self._attackers(ticks, foe) else None

    def _is_on_guard(self) -> bool:
        player = self._player
        has_seen_any = player.status.tick <= self._threats.seen_at + REMEMBERED or player.dimension_type.is_hot
        if not has_seen_any:
            self._archers = {}
        return has_seen_any and shielding.has_shield(player) and not player.voxel_map.has(player.position, LAVA)

    def _landing(self, to: Position) -> Position:
        cells = (shifted(to, 0, -down, 0) for down in range(timing.SAFE_FALL + 1))
        return next((at for at in cells if footwork.has_floor(self._player, at)), to)

    def _call_off(self, mobs: list[Creature], outcome: Outcome) -> Routine[Outcome]:
        """Raise the shield instead. Mobs that have long held the body up and never struck have no way to it."""
        player, start = self._player, self._player.status
        is_anew = start.tick > self._held_up.stop + REMEMBERED or start.blocked_at >= self._held_up.start
        yield from shielding.raise_shield(player, mobs)
        self._held_up = range(start.tick if is_anew else self._held_up.start, player.status.tick)
        if len(self._held_up) > PATIENCE:
            self._harmless = dict.fromkeys((mob.id for mob in self._strikers()), player.status.tick + HARMLESS_FOR)
        return outcome

    def _block(self, at: Position, ticks: int, foe: int | None) -> Routine[Outcome]:
        """Keep the shield up until there is time; or before mobs that strike, until one has just struck."""
        player = self._player
        feet, start = player.position, player.status.tick
        while player.position == feet and (now := player.status.tick) < start + LONGEST_GUARD:
            shooters, attackers = self._shooters(at, ticks, foe), self._attackers(ticks, foe)
            is_a_lull = now <= player.status.blocked_at + 1 and (
                foe == WALL_AS_FOE or now >= start + timing.HURT_COOLDOWN
            )
            if not shooters and (not attackers or is_a_lull or now >= start + LONGEST_STANDOFF or foe is None):
                break
            yield from shielding.raise_shield(player, attackers + shooters, 1 if attackers else LOOK_EVERY)
        return DONE if player.position == feet and (foe is not None or not self._attackers(ticks, foe)) else INTERRUPTED

    def _is_deadly(self, mob: Creature, at: Position) -> bool:
        return footwork.peril(self._player, at, mob, DEADLY_FALL) > 0

    def _strikers(self) -> list[Creature]:
        """Return the mobs that strike: those in sight, and where it last saw those that have slipped out of it."""
        player, threats, now = self._player, self._threats, self._player.status.tick
        if now > threats.seen_at + REMEMBERED:
            return []
        self._seen = {other: (mob, then) for other, (mob, then) in self._seen.items() if now <= then + REMEMBERED}
        self._seen |= {mob.id: (mob, now) for mob in threats.in_sight(player.status) if threats.tactic(mob) == "melee"}
        mobs = [mob for mob, _ in self._seen.values() if not player.mobs.has_killed(mob)]
        mobs = [mob for mob in mobs if mob.at != player.position]  # its blow throws nobody, and passes any shield
        return [mob for mob in mobs if now > self._harmless.get(mob.id, 0) or not combat.ticks_until_blow(player, mob)]

    def _waiting_at(self, at: Position) -> list[Creature]:
        """Return the mobs that could strike a body there at once, and to its death, unless it is so already."""
        player = self._player
        near = [mob for mob in self._strikers() if math.dist(mob.at, at) <= timing.ATTACK_REACH]
        near = [mob for mob in near if footwork.could_throw_off(player, at, mob)]
        is_no_worse = near and all(math.dist(mob.at, at) > math.dist(mob.at, player.position) for mob in near)
        return [] if is_no_worse and footwork.could_throw_off(player, player.position, near[0]) else near

    def _attackers(self, ticks: int, foe: int | None) -> list[Creature]:
        """Return who could strike within so many ticks, if one of them to its death. A blow throws its foe back."""
        player, needed = self._player, ticks + timing.SHIELD_DELAY

        def may_strike(mob: Creature) -> bool:
            soonest = combat.ticks_until_blow(player, mob)
            return not soonest or (soonest <= (ticks if mob.id == foe else needed) and self._threats.gives_chase(mob))

        mobs = [mob for mob in self._strikers() if may_strike(mob)]
        is_alone = all(mob.id == foe for mob in mobs)
        if (is_alone and ticks <= 1) or not any(footwork.could_throw_off(player, player.position, it) for it in mobs):
            return []
        return [] if shielding.have_struck(player, mobs, needed) else mobs

    def _shooters(self, at: Position, ticks: int, foe: int | None = None) -> list[Creature]:
        """Return whose shot may arrive within so many ticks, and would be deadly there or where the body is."""
        player = self._player
        feet, archers = player.position, player.sight.creatures(player.position, IN_RANGE, self._bowmen)
        self._archers = {mob.id: self._follow(mob) for mob in archers}
        shooters = [mob for mob in archers if self._may_hit_within(mob, ticks + timing.SHIELD_DELAY)]
        if any(self._threats.throws_fire(mob) for mob in player.mobs.in_sight):
            balls = player.sight.creatures(feet, volleys.MET_WITHIN, volleys.FIREBALL)
            shooters += volleys.due(player) + [ball for ball in balls if ball.id != foe]
        return [mob for mob in shooters if self._is_deadly(mob, feet) or self._is_deadly(mob, at)]

    def _follow(self, mob: Creature) -> _Archer:
        """Note an archer's draws. One that has just come into sight or range may have drawn unseen."""
        now, flight = self._player.status.tick, self._flight(mob)
        may_have_drawn = mob.roused and self._threats.tactic(mob) == "shoot"
        archer = self._archers.get(mob.id) or _Archer(now + (timing.DRAW + flight) * may_have_drawn)
        if archer.was_drawing and not mob.drawing:
            archer.clear_at = now + flight + 1
        archer.calm_at, archer.was_drawing = archer.calm_at if mob.drawing else now, mob.drawing
        return archer

    def _may_hit_within(self, mob: Creature, ticks: int) -> bool:
        now, archer = self._player.status.tick, self._archers[mob.id]
        soonest = archer.calm_at + timing.DRAW + self._flight(mob) - 2 * LOOK_EVERY
        return now < archer.clear_at or (mob.drawing and now + ticks >= soonest)

    def _flight(self, mob: Creature) -> int:
        return math.ceil(math.dist(mob.at, self._player.position) / shielding.ARROW_SPEED)

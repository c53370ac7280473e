"""Fight, flight or cover, when a mob is after the body."""

import math

from gitm.game import timing
from gitm.game.palette import Position
from gitm.interface.perception.trackers.mob_tracker import GRUDGE
from gitm.interface.player import Player
from gitm.interface.reflexes import creepers, melee, refuges, shelter
from gitm.interface.reflexes.escapes import SHORT_OF_AIR
from gitm.interface.reflexes.fire import DueReflex, FireDefence
from gitm.interface.reflexes.flight import Flight
from gitm.interface.reflexes.ledges import LedgeGuard
from gitm.interface.reflexes.threats import Threats
from gitm.interface.skills.fighting import archery, combat, footwork, luring, roofs, tempers
from gitm.interface.supplies import CRITICAL_HEALTH
from gitm.world.body import Creature, Status
from gitm.world.primitives import Move
from gitm.world.scheduler import Routine

CHARGE_TICKS, DASH_TICKS = 240, 110  # ticks that going for an archer may take, and the way to it
STALEMATE, AFTER_A_STALEMATE = 8, 60  # answers in a row that changed nothing, and ticks that it then works on
NEXT_SHELTER = 60  # ticks after a try that failed
TOO_NEAR_TO_EAT, TOO_NEAR_TO_DIG = 7, 11  # blocks
ROUND_A_CORNER = 30  # ticks for which a mob that it fought may only be out of sight
NEXT_REFUGE = 120  # ticks
NO_REFUGE = (-NEXT_REFUGE, 0)
ENDERMAN_WAIT = 200  # ticks, in which an enderman that has a way to the body comes
STILL_ABOUT = 600  # ticks after it last saw a monster, in which it heals behind walls before it goes on


class Defence:
    """Decides whether to fight, flee or take cover, and does it."""

    def __init__(self, player: Player) -> None:
        self._player, self._rows, self._threats = player, player.facts.mobs, Threats(player)
        self._flight, self._fire = Flight(player, self._threats), FireDefence(player)
        self._ledges = LedgeGuard(player, self._threats)
        player.guard_with(self._ledges.before)
        self._last_refuge = NO_REFUGE  # when it got into one, and its hits until then
        self._calm_until = self._idle_answers = self._waits_from = 0
        self._sheltered_at = self._pressed_at = -NEXT_SHELTER

    def is_threatened(self, now: Status) -> bool:
        """Return whether a mob would spoil a meal, or one that it has just fought may be back."""
        return self.is_in_danger(now) or now.tick < self._pressed_at + ROUND_A_CORNER

    def is_in_danger(self, now: Status) -> bool:
        """Return whether a mob is too near for a meal, or is shooting."""
        mobs = (mob for mob in self._threats.in_sight(now) if not self._threats.throws_fire(mob))
        return any(map(self._would_spoil_a_meal, mobs)) or self._fire.leaves_no_time_to_eat()

    def _would_spoil_a_meal(self, mob: Creature) -> bool:
        player = self._player
        if self._threats.tactic(mob) == "melee" and combat.ticks_until_blow(player, mob) == math.inf:
            return False
        is_near = math.dist(mob.at, player.position) < TOO_NEAR_TO_EAT
        return is_near or mob.drawing or (mob.roused and footwork.could_throw_off(player, player.position, mob))

    def has_met_monsters(self, now: Status) -> bool:
        return now.tick < self._threats.seen_at + STILL_ABOUT

    def _is_pressed(self) -> bool:
        now = self._player.status
        return any(self._threats.is_pressing(mob, now) for mob in self._threats.in_sight(now))

    def due(self, now: Status, hurt: bool) -> DueReflex | None:
        player, threats = self._player, self._threats
        if hurt:
            threats.note_wound(now.tick)
            self._last_refuge = NO_REFUGE
            self._calm_until = min(self._calm_until, now.tick + now.is_ailing * timing.HURT_COOLDOWN)
        if now.tick < self._calm_until:
            return self._answer_shots()
        mobs, barred_at = threats.in_sight(now), player.mobs.pop_barred()
        if mobs and not player.sight.outdoors and threats.are_worth_a_detour(mobs, now):
            for mob in mobs:
                player.obstacles.note_lair(mob.at, now.tick)
        pressing = mobs and (
            [mob for mob in mobs if threats.is_pressing(mob, now)] or threats.overwhelming_pack(mobs, now)
        )
        if pressing:
            self._pressed_at = now.tick
            return self._answer(min(pressing, key=lambda mob: self._urgency(mob, now)), mobs, now)
        is_dying = now.health <= CRITICAL_HEALTH and now.tick > self._sheltered_at + NEXT_SHELTER
        if not is_dying and (answer := self._answer_shots()):
            return answer
        if self._is_stalked():
            return "wait for an enderman", self._wait_under_a_roof()
        if barred_at and (foe := self._in_the_way(barred_at)):
            return f"fight {foe.name}", combat.kill(player, foe, CHARGE_TICKS, self._is_pressed)
        has_met_monsters = self.has_met_monsters(now)
        if now.tick > self._sheltered_at + NEXT_SHELTER and shelter.should_shelter(
            player, now, has_met_monsters, bool(mobs)
        ):
            near = [mob for mob in mobs if math.dist(mob.at, now.position) < TOO_NEAR_TO_DIG]
            self._sheltered_at = now.tick
            if near and not shelter.has_walls(player) and not player.land.is_at_home(now.position):
                return f"flee {near[0].name}", self._flight.run(near[0])
            return "take shelter", shelter.take_shelter(player, self._is_pressed)
        return self._answer_shots() if is_dying else None

    def _answer_shots(self) -> DueReflex | None:
        """Answer fire, and on a ledge any shot that would catch the body in a long dig or a wait."""
        if answer := self._fire.due():
            return answer
        return ("block a shot", self._ledges.block_shots()) if self._ledges.is_shot_at() else None

    def _is_stalked(self) -> bool:
        """Return whether the body is on a ledge, and a mob that it has angered could come round any corner."""
        player = self._player
        is_in_danger = luring.is_one_lurking(player) and footwork.is_a_ledge(player, player.position)
        return is_in_danger and player.status.tick >= self._waits_from and roofs.ticks_to_get_under(player) < math.inf

    def _wait_under_a_roof(self) -> Routine[None]:
        player, start = self._player, self._player.status

        def must_stop() -> bool:
            return player.status.health < start.health or self._is_pressed() or self._is_under_fire()

        end = start.tick + ENDERMAN_WAIT
        yield from luring.wait_out_grudges(player, lambda: player.status.tick >= end or must_stop())
        self._waits_from = player.status.tick + (GRUDGE if player.status.tick >= end else timing.HURT_COOLDOWN)

    def _is_under_fire(self) -> bool:
        return self._fire.is_coming(timing.HURT_COOLDOWN) or self._ledges.is_shot_at()

    def _urgency(self, mob: Creature, now: Status) -> float:
        """Rank the mobs, lowest first. A creeper close by comes before any other, and an archer after."""
        kind, distance = self._threats.tactic(mob), math.dist(mob.at, now.position)
        return distance - 3 * (kind == "explode") - 3 * self._threats.is_lit(mob) + 2 * (kind == "shoot")

    def _in_the_way(self, at: Position) -> Creature | None:
        """Return the monster that has barred a move, unless it is better not provoked."""
        player = self._player
        if player.stance.avoids_fights:
            return None
        near = player.sight.creatures(player.position, timing.ATTACK_REACH)
        near = [mob for mob in near if mob.at[::2] == at[::2]]
        return next((mob for mob in near if not tempers.is_better_left_alone(player, mob)), None)

    def _answer(self, mob: Creature, mobs: list[Creature], now: Status) -> DueReflex | None:
        """Choose between fight and flight. None leaves the mob to the planned attack that is under way."""
        player, threats = self._player, self._threats
        row, stance = self._rows[mob.name], player.stance
        quick = self._falls_to_one_blow(mob, mobs, now)
        is_winnable = quick or threats.can_beat(mob, mobs, now)
        if stance.avoids_fights and mob.name in stance.targets and is_winnable:
            return None
        fights = stance.mode == "fight" or (is_winnable and not stance.avoids_fights)
        is_upon_it = math.dist(mob.at, now.position) <= timing.MOB_REACH
        wants_roof = threats.calls_for_a_roof(mob) and not (quick or stance.avoids_fights or is_upon_it)
        blocks = not stance.avoids_fights and melee.had_better_block(player, [mob])
        leeway = -timing.SHIELD_DELAY if blocks else timing.PLACE
        if wants_roof and roofs.ticks_to_get_under(player) <= max(0, combat.ticks_until_blow(player, mob) + leeway):
            return f"fight {mob.name} from under a roof", self._tried(mob, self._keep_under_a_roof(mob))
        if fights and row.behaviour == "explode" and archery.prefers_bow(player, mob):
            return f"shoot {mob.name}", archery.shoot(player, mob)
        if threats.endangers_land(mob) and not quick:
            return f"lead {mob.name} away", self._tried(mob, creepers.lead_away(player, threats, mob))
        is_near = threats.is_lit(mob) or combat.can_hit(player, mob) or stance.avoids_fights
        if row.behaviour == "explode" and (stance.avoids_fights or not quick) and (fights or is_near):
            return f"flee {mob.name}", self._tried(mob, self._evade(mob))
        if not quick and stance.mode != "fight" and self._flight.should_swim(mob):
            return "get ashore", self._tried(mob, self._flight.get_ashore(mob))
        may_climb = not (quick or stance.avoids_fights) and (fights or combat.is_tough(player, mob))
        if may_climb and self._may_take_refuge(now) and (height := refuges.best_refuge(player, threats, mobs)):
            return "pillar up" if height > 0 else "dig in", self._tried(mob, self._take_refuge(mob, height))
        if threats.could_throw_to_death(mob) and not (blocks or combat.can_hit(player, mob)):
            return "brace against a fall", self._tried(mob, self._brace(mob))
        if not (fights or blocks) or (stance.mode != "fight" and self._is_out_of_reach(mob)):
            return f"flee {mob.name}", self._tried(mob, self._flight.get_away(mob))
        if threats.tactic(mob) == "shoot":
            return f"fight {mob.name}", self._tried(mob, self._charge(mob))
        return f"fight {mob.name}", self._tried(mob, self._stand(mob))

    def _falls_to_one_blow(self, mob: Creature, mobs: list[Creature], now: Status) -> bool:
        """Return whether one blow kills the mob. An archer must be in reach for that, or the way to it safe."""
        player, row = self._player, self._rows[mob.name]
        if combat.ticks_to_kill(player, row, combat.weapon_for(player, row)):
            return False
        is_at_hand = self._threats.tactic(mob) != "shoot" or combat.can_hit(player, mob)
        return is_at_hand or self._threats.can_beat(mob, mobs, now)

    def _tried(self, mob: Creature, routine: Routine[object]) -> Routine[None]:
        """Run a response to a mob. If it had no effect, ignore the mob until it comes nearer or does harm."""
        player = self._player
        start, blows = player.status, player.mobs.hits
        yield from routine
        now, seen = player.status, player.visible_mob(mob.id)
        idle = player.mobs.hits == blows and now.position == start.position and now.health >= start.health
        has_closed_in = seen and math.dist(seen.at, now.position) < math.dist(mob.at, now.position)
        is_a_standoff = seen and combat.can_hit(player, seen) and 0 < len(player.mobs.shield_up) <= 2 * melee.STANDOFF
        is_a_standoff = is_a_standoff and player.mobs.shield_up.stop == now.tick > start.tick
        idle = idle and now.blocked_at == start.blocked_at and not (has_closed_in or is_a_standoff)
        if idle and seen and seen.at == mob.at and not self._threats.is_lit(seen):
            self._threats.ignore(mob, math.dist(mob.at, start.position))
        self._idle_answers = self._idle_answers + 1 if idle and self._threats.tactic(mob) != "explode" else 0
        if self._idle_answers >= STALEMATE:
            self._calm_until = player.status.tick + AFTER_A_STALEMATE
        elif player.status.tick == start.tick:
            self._calm_until = start.tick + timing.HURT_COOLDOWN

    def _may_take_refuge(self, now: Status) -> bool:
        """Return whether it has not just left one to which no mob came."""
        tick, hits = self._last_refuge
        return now.tick > tick + NEXT_REFUGE or self._player.mobs.hits > hits

    def _take_refuge(self, mob: Creature, height: int) -> Routine[None]:
        start = self._player.position
        yield from refuges.take_refuge(self._player, mob, height)
        if self._player.position[1] == start[1] + height:
            self._last_refuge = self._player.status.tick, self._player.mobs.hits

    def _evade(self, mob: Creature) -> Routine[bool]:
        has_evaded = yield from creepers.evade(self._player, self._threats, mob)
        return has_evaded or (yield from self._flight.when_cornered(mob))

    def _is_out_of_reach(self, mob: Creature) -> bool:
        """Return whether the mob is an archer that it cannot shoot, nor get at without a long climb or a bridge."""
        player = self._player
        is_archer = self._threats.tactic(mob) == "shoot" and mob.name not in player.stance.targets
        return is_archer and not (archery.can_shoot(player, mob) or combat.has_way_to(player, mob, DASH_TICKS))

    def _stand(self, mob: Creature) -> Routine[None]:
        """Hold a mob off. If it only drove the body from a ledge and never came, the next route goes another way."""
        player, start = self._player, self._player.position
        has_come = yield from melee.stand(player, self._threats, mob)
        if not has_come and player.position != start and player.dimension_type.has_chasms:
            footwork.avoid_ledges(player, mob)
            player.obstacles.avoid([start], player.status.tick + footwork.LEDGE_TICKS)

    def _brace(self, mob: Creature) -> Routine[None]:
        """Step away from the edge, or else put blocks behind the feet."""
        player = self._player
        step = footwork.better_footing(player, [mob], retreats=False)
        yield from player.do(Move(step, sprint=True)) if step else shelter.brace(player, mob)
        if player.dimension_type.has_chasms:
            footwork.avoid_ledges(player, mob)

    def _keep_under_a_roof(self, mob: Creature) -> Routine[None]:
        """Fight a tall mob from under a roof until another kind presses. One that does not come is then ignored."""
        player, threats = self._player, self._threats

        def must_stop() -> bool:
            others = (one for one in threats.in_sight(player.status) if one.name != mob.name)
            return any(threats.is_pressing(one, player.status) for one in others) or self._is_under_fire()

        hits = player.mobs.hits
        if not (yield from luring.fight_from_under_a_roof(player, mob, must_stop)):
            yield from melee.stand(player, threats, mob)
        if player.mobs.hits == hits and not must_stop():
            threats.note_idle_roof(player.status.tick)
        is_hidden = self._rows[mob.name].teleports and player.mobs.hits == hits  # perhaps only by the roof
        seen = player.visible_mob(mob.id) or (mob if is_hidden else None)
        if not must_stop() and seen and not combat.can_hit(player, seen):
            threats.ignore(seen, math.dist(seen.at, player.position) - 1)

    def _charge(self, mob: Creature) -> Routine[bool]:
        """Go for an archer, until another mob presses or the odds turn."""
        player, threats = self._player, self._threats

        def cannot_wait(other: Creature) -> bool:
            is_in_reach = other.id == mob.id and combat.can_hit(player, other)
            return threats.tactic(other) != "shoot" or (not is_in_reach and threats.could_throw_to_death(other))

        def must_stop() -> bool:
            now = player.status
            mobs = threats.in_sight(now)
            seen = next((one for one in mobs if one.id == mob.id), mob)
            is_winnable = threats.can_beat(mob, mobs, now) or self._falls_to_one_blow(seen, mobs, now)
            if now.air <= SHORT_OF_AIR or (player.stance.mode != "fight" and not is_winnable):
                return True
            return any(cannot_wait(other) and threats.is_pressing(other, now) for other in mobs)

        if (yield from combat.kill(player, mob, CHARGE_TICKS, must_stop)):
            threats.forget_wound()
            return True
        if must_stop():
            return True
        threats.ignore(mob := player.visible_mob(mob.id) or mob, math.dist(mob.at, player.position))
        return (yield from self._flight.get_away(mob))

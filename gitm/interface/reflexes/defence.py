"""Fight, flight or cover, when a mob is after the body."""

import math

from gitm.game import timing
from gitm.game.palette import SOLID
from gitm.interface.navigation.headings import heading_to
from gitm.interface.navigation.protected_land import ways_off
from gitm.interface.navigation.travel import travel
from gitm.interface.player import Player
from gitm.interface.reflexes import shelter
from gitm.interface.reflexes.escapes import SHORT_OF_AIR
from gitm.interface.skills import combat
from gitm.interface.skills.indoors import go_indoors, is_indoors
from gitm.world.body import Creature, Status
from gitm.world.primitives import Wait
from gitm.world.reach import in_line
from gitm.world.scheduler import Routine

WATCHED = 16
TOO_NEAR = {"melee": 4.2, "explode": 4.5, "shoot": 4.0}
RECENT_HIT = 80  # ticks after a wound in which whoever shoots is taken for the cause
CHARGE = 160  # ticks
RESERVE = 5  # health that a fight must be expected to leave
NEXT_SHELTER = 60  # ticks after a try that failed
OUT_OF_RANGE = 24
BLAST = 4  # blocks within which a creeper breaks blocks
LURE_FROM, LURE_AHEAD = 6, 9  # blocks from a creeper at which it starts to lead it away, and at which it waits for it
LURE, PATIENCE = 1200, 80  # ticks of leading, and of waiting for a creeper that does not follow


class Defence:
    """Decides whether to fight, flee or take cover, and does it."""

    def __init__(self, player: Player) -> None:
        self._player, self._rows = player, player.facts.mobs
        self._dangerous = frozenset(name for name, row in self._rows.items() if row.damage)
        self._hurt_at = -RECENT_HIT
        self._calm_until = 0
        self._ignored: dict[int, float] = {}  # by mob, how far off it was
        self._sheltered_at = -NEXT_SHELTER

    def is_threatened(self, now: Status) -> bool:
        return any(math.dist(mob.at, now.position) < 7 for mob in self._threats(now))

    def _is_pressed(self, now: Status) -> bool:
        return any(self._is_pressing(mob, now) for mob in self._threats(now))

    def due(self, now: Status, hurt: bool) -> tuple[str, Routine[object]] | None:
        if hurt:
            self._hurt_at, self._ignored = now.tick, {}
        if now.tick < self._calm_until:
            return None
        threats = self._threats(now)
        if not (pressing := [mob for mob in threats if self._is_pressing(mob, now)]):
            if now.tick > self._sheltered_at + NEXT_SHELTER and shelter.should_shelter(self._player, now):
                self._sheltered_at = now.tick
                return "take shelter", shelter.take_shelter(self._player, lambda: self._is_pressed(self._player.status))
            return None
        mob = min(pressing, key=lambda mob: math.dist(mob.at, now.position) - 3 * (self._way(mob) == "explode"))
        return self._answer(mob, threats, now)

    def _answer(self, mob: Creature, threats: list[Creature], now: Status) -> tuple[str, Routine[object]] | None:
        """Choose between fight and flight. None leaves the mob to the planned attack that is under way."""
        row, stance = self._rows[mob.name], self._player.stance
        quick = not combat.ticks_to_kill(self._player, row, combat.weapon_for(self._player, row))
        is_winnable = quick or self._can_survive(mob, threats, now)
        if stance.avoids_fights and mob.name in stance.targets and is_winnable:
            return None
        if self._endangers_land(mob) and not quick:
            return f"lead {mob.name} away", self._tried(mob, self._lead_away(mob))
        if row.behaviour == "explode" and (stance.avoids_fights or not quick):
            return f"flee {mob.name}", self._tried(mob, self._evade(mob))
        if stance.mode == "fight" or (is_winnable and not stance.avoids_fights):
            fight = self._charge if row.behaviour == "shoot" else self._stand
            return f"fight {mob.name}", self._tried(mob, fight(mob))
        return f"flee {mob.name}", self._tried(mob, self._get_away(mob))

    def _can_survive(self, mob: Creature, threats: list[Creature], now: Status) -> bool:
        if self._way(mob) == "shoot":
            return now.health - sum(self._expected_damage(other, mob, now) for other in threats) >= RESERVE
        return now.health > RESERVE or len(threats) == 1

    def _way(self, mob: Creature) -> str:
        return self._rows[mob.name].behaviour

    def _threats(self, now: Status) -> list[Creature]:
        recently_hit = now.tick < self._hurt_at + RECENT_HIT
        return [
            mob
            for mob in self._player.sight.creatures(now.position, WATCHED, self._dangerous)
            if mob.roused
            or self._rows[mob.name].temper == "hostile"
            or (recently_hit and self._rows[mob.name].kind == "monster" and math.dist(mob.at, now.position) < 3)
        ]

    def _is_pressing(self, mob: Creature, now: Status) -> bool:
        way, distance = self._way(mob), math.dist(mob.at, now.position)
        if way == "shoot" and now.tick < self._hurt_at + RECENT_HIT:
            return True
        if self._is_lit(mob):
            return distance <= 7
        too_near = LURE_FROM if self._endangers_land(mob) else TOO_NEAR[way]
        return distance <= min(too_near, self._ignored.get(mob.id, math.inf) - 0.5) and not self._is_shut_out(mob, now)

    def _endangers_land(self, mob: Creature) -> bool:
        return self._way(mob) == "explode" and self._player.land.is_near(mob.at, BLAST)

    def _is_shut_out(self, mob: Creature, now: Status) -> bool:
        """Return whether the body is in a house at home, and sees the mob only through a window."""
        player, height = self._player, self._rows[mob.name].height
        if not player.land.is_at_home(now.position):
            return False
        is_open = in_line(player.voxel_map.cells, player.palette.flags, SOLID, *now.position, *mob.at, height)
        return not is_open and is_indoors(player, now.position)

    def _expected_damage(self, mob: Creature, foe: Creature, now: Status) -> float:
        """Return the harm to expect from one mob while the foe is being dealt with."""
        row, foes = self._rows[mob.name], self._rows[foe.name]
        ticks = timing.WALK * max(0, math.dist(foe.at, now.position) - timing.ATTACK_REACH)
        ticks += combat.ticks_to_kill(self._player, foes, combat.weapon_for(self._player, foes))
        return row.damage * (0.5 + ticks / row.cooldown) if row.behaviour == "shoot" else 1

    def _tried(self, mob: Creature, routine: Routine[object]) -> Routine[None]:
        """Run a response to a mob. If it had no effect, ignore the mob until it comes nearer or does harm."""
        player = self._player
        start, blows = player.status, player.mobs.hits
        yield from routine
        idle = player.mobs.hits == blows and player.position == start.position and player.status.health >= start.health
        if idle and (seen := player.visible_mob(mob.id)) and seen.at == mob.at and not self._is_lit(seen):
            self._ignored = {**dict(list(self._ignored.items())[-8:]), mob.id: math.dist(mob.at, start.position)}
        if player.status.tick == start.tick:
            self._calm_until = start.tick + timing.HURT_COOLDOWN

    def _is_lit(self, mob: Creature) -> bool:
        return mob.roused and self._way(mob) == "explode"

    def _stand(self, mob: Creature) -> Routine[bool]:
        """Wait for the mob to come within reach, and hit it once."""
        player = self._player
        yield from combat.equip_weapon(player, mob)
        for _ in range(6):
            if (seen := player.visible_mob(mob.id)) is None:
                return True
            if combat.can_hit(player, seen):
                yield from combat.strike(player, seen)
                return True
            yield from player.do(Wait(2))
        return False

    def _evade(self, mob: Creature) -> Routine[bool]:
        """Knock a creeper back, and then get out of its blast."""
        player = self._player
        keeps_away = player.stance.avoids_fights
        if not (mob.roused or keeps_away):
            yield from self._stand(mob)
        if (seen := player.visible_mob(mob.id)) is None:
            return True
        if (yield from combat.back_off(player, seen, combat.CLEAR_OF_BLAST if seen.roused or keeps_away else 0)):
            return True
        return (yield from shelter.block_view(player, seen)) or (yield from self._cornered(seen))

    def _lead_away(self, mob: Creature) -> Routine[bool]:
        """Walk off protected land ahead of a creeper, too far for its fuse and near enough for it to follow."""
        player = self._player
        start, came_at = player.status, player.status.tick

        def is_ahead() -> bool:
            seen = player.visible_mob(mob.id) or mob
            return math.dist(seen.at, player.position) >= LURE_AHEAD or player.status.health < start.health

        while player.status.tick < min(start.tick + LURE, came_at + PATIENCE) and player.status.health >= start.health:
            mob = player.visible_mob(mob.id) or mob
            if not self._endangers_land(mob):
                break
            if math.dist(mob.at, player.position) > LURE_FROM + 1:
                yield from player.do(Wait(5))
                continue
            away, feet = heading_to(mob.at, player.position), player.position
            for aim in ways_off(player, (away, away + 1, away - 1), BLAST + LURE_AHEAD):
                if player.position == feet:
                    yield from travel(player, aim, LURE // 4, is_ahead)
            if player.position == feet:
                return (yield from self._evade(mob))
            came_at = player.status.tick
        return True

    def _charge(self, mob: Creature) -> Routine[bool]:
        player = self._player

        def must_stop() -> bool:
            others = (other for other in self._threats(player.status) if self._way(other) != "shoot")
            return player.status.air <= SHORT_OF_AIR or any(self._is_pressing(one, player.status) for one in others)

        if (yield from combat.kill(player, mob, CHARGE, must_stop)):
            self._hurt_at = -RECENT_HIT
            return True
        return must_stop() or (yield from self._get_away(player.visible_mob(mob.id) or mob))

    def _get_away(self, mob: Creature) -> Routine[bool]:
        player = self._player
        self._hurt_at = -RECENT_HIT
        if (
            self._way(mob) == "shoot"
            and shelter.is_dying_on_protected_land(player)
            and (yield from shelter.hide(player))
        ):
            return True
        is_outside = player.land.is_at_home(player.position) and not is_indoors(player, player.position)
        if is_outside and (yield from go_indoors(player)):
            return True
        covered = self._way(mob) == "shoot" and (yield from shelter.block_view(player, mob))
        if covered or (not player.sight.outdoors and player.status.health < shelter.WOUNDED):
            needs_rest = player.status.health < shelter.HEALED and player.stance.mode != "fight"
            if needs_rest and (yield from shelter.hide(player)):
                return True
            if covered and not player.sight.outdoors:
                return True
        return (yield from combat.run_from(player, mob.at, OUT_OF_RANGE)) or (yield from self._cornered(mob))

    def _cornered(self, mob: Creature) -> Routine[bool]:
        """With no way to run, strike. One that avoids fights first tries to put blocks in between."""
        player = self._player
        if shelter.is_dying_on_protected_land(player) and (yield from shelter.hide(player)):
            return True
        if player.stance.avoids_fights and (
            (yield from shelter.block_view(player, mob)) or (yield from shelter.hide(player))
        ):
            return True
        return player.stance.fighting_reflex and (yield from self._stand(mob))

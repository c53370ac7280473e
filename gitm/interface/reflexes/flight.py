"""Getting away from mobs: ashore, indoors, behind walls or out of range."""

import math

from gitm.game import timing
from gitm.game.palette import WATER
from gitm.interface.navigation import routes
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import never, travel
from gitm.interface.player import Player
from gitm.interface.reflexes import cover, melee, shelter
from gitm.interface.reflexes.escapes import SHORT_OF_AIR
from gitm.interface.reflexes.threats import PACK_SIZE, Threats
from gitm.interface.skills.fighting import combat, footwork, shielding
from gitm.interface.skills.indoors import go_indoors, is_indoors
from gitm.interface.supplies import CRITICAL_HEALTH
from gitm.world.body import Creature
from gitm.world.scheduler import Routine

OUT_OF_RANGE, MOST_STRETCHES = 24, 6  # blocks, and stretches of one flight
LONGEST_DIG = 45  # ticks, with mobs about
TO_THE_SHORE, NEXT_SWIM = 140, 100  # ticks that the swim may take, and after finding no shore


class Flight:
    """Finds the way out of a fight. Each way returns whether it did anything."""

    def __init__(self, player: Player, threats: Threats) -> None:
        self._player, self._threats = player, threats
        self._swims_at = 0  # the tick from which it looks for a shore again

    def should_swim(self, mob: Creature) -> bool:
        """Return whether to make for land before it deals with this mob."""
        player = self._player
        is_due = player.status.tick >= self._swims_at and self._threats.is_caught_afloat(mob, player.status)
        return is_due and player.facts.mobs[mob.name].moves != "swim" and not combat.can_hit(player, mob)

    def get_ashore(self, mob: Creature) -> Routine[bool]:
        """Swim to land close by. Where there is none, swim from an archer, and fight anything else in the water."""
        player, start = self._player, self._player.position

        def is_caught() -> bool:
            return (seen := player.visible_mob(mob.id)) is not None and combat.can_hit(player, seen)

        def must_pause() -> bool:
            return player.position != start and (is_caught() or self._must_block())

        yield from shielding.avoid_arrows(player, is_caught)
        aim = Destination.heights(test=routes.ASHORE)
        yield from travel(player, aim, TO_THE_SHORE, must_pause, TO_THE_SHORE, hurry=True)
        if player.position != start:
            return True
        self._swims_at = player.status.tick + NEXT_SWIM
        if self._threats.tactic(mob) == "shoot" or player.stance.avoids_fights:
            return (yield from self.run(mob))
        return (yield from melee.stand(player, self._threats, mob))

    def get_away(self, mob: Creature) -> Routine[bool]:
        """Get indoors, behind walls if it needs to heal, or else out of range."""
        player, threats, is_archer = self._player, self._threats, self._threats.tactic(mob) == "shoot"
        threats.forget_wound()
        threats.note_flight(player.status.tick)
        if mob.name not in player.stance.targets or len(threats.in_sight(player.status)) >= PACK_SIZE:
            player.mobs.shun(mob.at, player.status.tick)
        if is_archer and shelter.is_dying_on_protected_land(player) and (yield from shelter.hide(player)):
            return True
        is_outside = player.land.is_at_home(player.position) and not is_indoors(player, player.position)
        if is_outside and (yield from go_indoors(player)):
            return True
        if self._can_take_cover() and (yield from shelter.hide(player)):
            return True
        if self._is_caught():
            return (yield from melee.stand(player, threats, mob))
        if is_archer and not player.sight.outdoors and (yield from cover.block_view(player, mob)):
            return True
        return (yield from self.run(mob)) or (yield from self.when_cornered(mob))

    def run(self, mob: Creature) -> Routine[bool]:
        """Sprint from all the mobs until it is well away, has time to wall itself in, or has to turn and strike."""
        player = self._player
        start = feet = player.position

        def is_over() -> bool:
            can_stop = player.position != start and (self._is_caught() or self._can_take_cover())
            return can_stop or player.status.air <= SHORT_OF_AIR

        def must_pause() -> bool:
            return is_over() or (player.position != feet and self._must_block())

        for _ in range(MOST_STRETCHES):
            if self._must_block():
                yield from shielding.avoid_arrows(player, never)
            mobs, feet = self._threats.in_sight(player.status), player.position
            if is_over() or (not mobs and math.dist(mob.at, feet) >= OUT_OF_RANGE):
                break
            if not (yield from footwork.run_from(player, [one.at for one in mobs or [mob]], must_pause)):
                break
        return player.position != start

    def when_cornered(self, mob: Creature) -> Routine[bool]:
        """With no way to run, strike. One that avoids fights, or is shot at, first tries to put blocks in between."""
        player = self._player
        if shelter.is_dying_on_protected_land(player) and (yield from shelter.hide(player)):
            return True
        is_shot_at = self._threats.tactic(mob) == "shoot" and player.stance.mode != "fight"
        if (player.stance.avoids_fights or is_shot_at) and (
            (yield from cover.block_view(player, mob)) or (yield from shelter.hide(player))
        ):
            return True
        return player.stance.fighting_reflex and (yield from melee.stand(player, self._threats, mob))

    def _must_block(self) -> bool:
        """Return whether to stop for an arrow, being too slow to get out of range or too weak to take it."""
        player = self._player
        is_slow_or_weak = player.voxel_map.has(player.position, WATER) or player.status.health <= CRITICAL_HEALTH
        return is_slow_or_weak and shielding.has_shield(player) and shielding.can_avoid_arrow(player)

    def _is_caught(self) -> bool:
        """Return whether it may strike a mob in reach, which is too fast or too near to outrun, or is in a cave.

        An archer counts only if it is too near to be walled out.
        """
        player, threats = self._player, self._threats
        near = () if player.stance.avoids_fights else threats.in_sight(player.status)
        close = [mob for mob in near if combat.can_hit(player, mob)]
        if any(threats.tactic(mob) == "shoot" for mob in close) and shelter.has_intruder(player):
            return True
        return any(
            threats.is_fast(mob) or not (player.sight.outdoors and combat.ticks_until_blow(player, mob))
            for mob in close
            if threats.tactic(mob) == "melee"
        )

    def _can_take_cover(self) -> bool:
        """Return whether it needs walls, to heal or against a pack that keeps up, and can put them up in time.

        Behind them it waits for a pack to scatter.
        """
        player, threats = self._player, self._threats
        near = [mob for mob in threats.in_sight(player.status) if threats.tactic(mob) != "shoot"]
        is_hunted = len(near) >= PACK_SIZE and any(map(threats.is_fast, near)) and player.stance.mode != "fight"
        if (
            not (is_hunted or shelter.prefers_walls(player))
            or (digging := shelter.ticks_to_dig_in(player)) > LONGEST_DIG
        ):
            return False
        ticks = digging + timing.PLACE * min(len(shelter.gaps(player)), shelter.FIRST_WALLS)
        fuses = (timing.FUSE // 2 * (threats.tactic(mob) == "explode" and not mob.roused) for mob in near)
        return all(combat.ticks_until_blow(player, mob) + fuse >= ticks for mob, fuse in zip(near, fuses, strict=True))

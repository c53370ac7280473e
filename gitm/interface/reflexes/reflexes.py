"""Which reflex is due, if any."""

import math
from contextlib import closing, suppress

from gitm.game import timing
from gitm.game.dimensions.portals import PORTALS
from gitm.game.palette import FALLS, HURTS, LAVA, SOLID, WATER, shifted
from gitm.interface.navigation.shafts import cover_holes, next_cover
from gitm.interface.perception.trackers.mob_tracker import SCAN_INTERVAL
from gitm.interface.player import Player
from gitm.interface.reflexes import escapes, open_doors
from gitm.interface.reflexes.defence import Defence
from gitm.interface.reflexes.fire import DueReflex
from gitm.interface.reflexes.torches import TORCH, Lighting
from gitm.interface.skills.boss import clouds, wings
from gitm.records.events import Reacted, ReflexEnded
from gitm.world.body import Status
from gitm.world.primitives import Eat, Place, Primitive, Wear
from gitm.world.scheduler import Routine

HUNGRY = 8  # food at which it eats though it is not wounded
ON_GUARD = 14  # likewise with monsters about, since a fight leaves no time for a meal
HURT = 15  # health at which it eats its fill, which heals faster
RETRY_TICKS = 200  # ticks before a reflex that did not work is tried again


class Reflexes:
    """Checks for danger and needs: escapes first, then defence, then food, armour and light."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._defence = Defence(player)
        self._lighting = Lighting(player)
        self._health = player.status.health
        self._gasped = -timing.FULL_AIR
        self._freed = -RETRY_TICKS
        self._idle_until = 0
        self._armour = frozenset(name for name, item in player.facts.items.items() if item.armour)
        self._respected = {row.haunt.dimension: row.tolerates for row in player.facts.mobs.values() if row.tolerates}
        self.fired: list[str] = []  # since the Interface last reported them
        self.kills = 0  # of mobs, by a reflex

    def check(self) -> Routine[None] | None:
        now = self._player.body.status()
        if now.dimension != self._player.dimension:
            self._player.observe("look")
        hurt, self._health = now.health < self._health, now.health
        escape = self._escape(now, hurt)
        if due := escape or self._first_aid(now) or self._defence.due(now, hurt) or self._upkeep(now):
            self._player.emit(Reacted(now.tick, due[0]))
            self.fired.append(due[0])
            return self._run(due[1] if escape else self._until_in_lava(due[1]), now)
        return None

    def _run(self, routine: Routine[object], start: Status) -> Routine[None]:
        """Run a reflex. Its time does not count against the action, whose next dig gets its tool back."""
        player = self._player
        tool = player.action.pop_displaced() or player.action.equipped
        player.observe("look")
        try:
            with player.obstacles.ignoring_lairs():
                yield from self._until_travelled(routine, start)
        finally:  # also when the last blow ends the episode
            self.kills += _kills(player.status) - _kills(start)
        player.action.resume(tool, player.status.tick - start.tick)
        player.emit(ReflexEnded(player.status.tick))

    def _until_travelled(self, routine: Routine[object], start: Status) -> Routine[None]:
        """Pass a reflex's primitives on, and end it when the body leaves the dimension in which it was due."""
        with closing(routine), suppress(StopIteration):
            request = next(routine)
            while True:
                outcome = yield request
                if self._player.body.status().dimension != start.dimension:
                    return
                request = routine.send(outcome)

    def _until_in_lava(self, routine: Routine[object]) -> Routine[None]:
        """Pass a reflex's primitives on, and end it as soon as the body is in lava."""
        player = self._player
        with closing(routine), suppress(StopIteration):
            request = next(routine)
            while not (player.status.health < self._health and player.voxel_map.has(player.position, LAVA)):
                request = routine.send((yield request))

    def _first_aid(self, now: Status) -> DueReflex | None:
        """Eat while it burns, since only a full stomach heals faster than that hurts."""
        is_burning = now.is_ailing and now.health <= HURT and self._player.dimension_type.is_hot
        is_clear = is_burning and not (self._player.lava_beside() or self._player.voxel_map.has(now.position, LAVA))
        return self._meal(now, cannot_wait=True) if is_clear else None

    def _escape(self, now: Status, hurt: bool) -> DueReflex | None:
        player = self._player
        gasping = now.air <= escapes.SHORT_OF_AIR and now.tick > self._gasped + 20
        gasping = gasping and "surface for air" not in player.stance.suspended
        stuck_fast = player.voxel_map.has(now.position, FALLS) and now.tick > self._freed + RETRY_TICKS
        if hurt or gasping or stuck_fast:
            player.observe("look")
            feet, head = now.position, shifted(now.position, 0, 1, 0)
            if player.voxel_map.has(head, SOLID) or stuck_fast:
                self._freed = now.tick
                return "dig free", self._urgently(escapes.dig_free(player))
            is_in_harm = player.voxel_map.has(feet, LAVA | HURTS) and player.voxel_map.block(feet).name not in PORTALS
            if is_in_harm or player.voxel_map.has(head, LAVA) or player.voxel_map.has(shifted(feet, 0, -1, 0), HURTS):
                return "get out of harm", self._urgently(escapes.get_out(player))
            if gasping and player.voxel_map.has(head, WATER):
                return "surface for air", self._urgently(self._surface())
        if (
            (hurt or now.boss_health is not None)
            and "leave a cloud" not in player.stance.suspended
            and clouds.is_in_a_cloud(player, now.position)
        ):
            return "leave a cloud", clouds.leave_cloud(player)
        if now.boss_health is not None and wings.passing_dragon(player, now.position):
            return "ward off the dragon", wings.ward_off(player)
        if now.tick >= player.status.tick + SCAN_INTERVAL and player.body.outcome() is None:
            player.observe("look")
        if player.lava_is_coming():
            return "step back from lava", self._urgently(escapes.step_back(player))
        if player.obstacles.pop_stuck():
            return "get unstuck", escapes.get_unstuck(player)
        return None

    def _urgently(self, escape: Routine[None]) -> Routine[None]:
        """Run an escape from certain death, which may dig and build on protected land."""
        with self._player.land.emergency():
            yield from escape

    def _surface(self) -> Routine[None]:
        yield from escapes.swim_up(self._player)
        self._gasped = self._player.status.tick

    def _upkeep(self, now: Status) -> DueReflex | None:
        player = self._player
        if now.tick < self._idle_until or now.air < timing.FULL_AIR:
            return None
        if (door := open_doors.door_to_shut(player)) and not self._defence.is_threatened(now):
            return "shut a door", open_doors.go_and_shut(player, door)
        is_gathering = player.action.name in ("mine", "dig")
        if player.body.outcome() is not None and next_cover(player, now.position, is_gathering=is_gathering):
            return "cover a hole", cover_holes(player, is_gathering=is_gathering)
        if meal := self._meal(now):
            return meal
        has_armour = now.difficulty != "peaceful" and not self._armour.isdisjoint(now.inventory)
        if has_armour and (piece := self._better_armour(now)):
            return f"wear {piece}", self._once(Wear(piece))
        if (spot := self._lighting.spot(now)) and not self._defence.is_threatened(now):
            return "place a torch", self._once(Place(TORCH, spot))
        return None

    def _meal(self, now: Status, *, cannot_wait: bool = False) -> DueReflex | None:
        player, wounded = self._player, now.health < timing.FULL_HEALTH - 1
        hungry = now.food <= (ON_GUARD if self._defence.has_met_monsters(now) else HUNGRY) or (
            wounded and now.food < (timing.FULL_FOOD if now.health <= HURT else timing.WELL_FED)
        )
        hungry = hungry and "eat" not in player.stance.suspended and now.tick >= self._idle_until
        if not (meal := hungry and player.supplies.spare_meal(player.facts, now)):
            return None
        is_unsafe = self._defence.is_in_danger(now) if cannot_wait else self._defence.is_threatened(now)
        return None if is_unsafe else (f"eat {meal}", self._once(Eat(meal)))

    def _better_armour(self, now: Status) -> str | None:
        """Return a held piece that beats what is worn. Among mobs that respect gold, one piece of it beats any."""
        items = self._player.facts.items
        worn: dict[str | None, float] = {items[name].worn_as: items[name].armour for name in now.worn}
        respected = [name for name in self._respected.get(now.dimension, ()) if name in now.inventory]
        if respected:
            piece = next((name for name in respected if name in now.worn), respected[0])
            if piece not in now.worn:
                return piece
            worn[items[piece].worn_as] = math.inf
        held = (items[name] for name in now.inventory)
        return next((item.name for item in held if item.armour > worn.get(item.worn_as, 0)), None)

    def _once(self, primitive: Primitive) -> Routine[None]:
        if not (yield from self._player.do(primitive)):
            self._idle_until = self._player.status.tick + RETRY_TICKS


def _kills(status: Status) -> int:
    return sum(times for deed, times in status.deeds.items() if deed.startswith("kill "))

"""The dragon and its crystals, from a player's first arrival to the opening of the exit portal."""

import math
from functools import partial

from gitm.game.dimensions import end
from gitm.game.hitboxes import Hitbox, cell_of
from gitm.game.palette import Position
from gitm.game.timing import HURT_COOLDOWN
from gitm.world.embedded.entities.dragon import arena
from gitm.world.embedded.entities.dragon.breath import Breath
from gitm.world.embedded.entities.dragon.collisions import Collisions
from gitm.world.embedded.entities.dragon.flight import DragonFlight
from gitm.world.embedded.entities.dragon.phases import Phase, Phases
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.mob_manager import MobManager
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.embedded.levels.level import EmbeddedLevel

APPEARS_AT = 0.0, 128.0, 0.0
BEAM = 8 + 32 + 1, 32 + 2, 8 + 32  # the blocks to each side, below and above, within which a crystal heals it
HEALS_EVERY = 10  # ticks a point
CRYSTAL_POWER, BACKLASH = 6, 10  # of a crystal's blast, and the harm to a dragon that it was healing
LEAVES_PERCH_AFTER = 0.25  # the share of its health
DEATH_TICKS, IDLE_TICKS = 200, 20


def begin_fight(level: EmbeddedLevel, mobs: MobManager) -> Mob | None:
    """Bring the dragon and its crystals, and return it, if the blocks show pillars and no open exit portal."""
    if not (places := arena.crystal_places(level)) or arena.is_open(level, middle := arena.find_or_make_exit(level)):
        return None
    return DragonFight(level, mobs, places, middle).dragon


class DragonFight:
    """Runs the dragon a tick at a time, and takes the blows at it and at its crystals."""

    def __init__(self, level: EmbeddedLevel, mobs: MobManager, places: list[Position], middle: Position) -> None:
        self._level, self._present, self._exit = level, mobs.present, middle
        self._crystals = [mobs.summon(end.CRYSTAL, at) for at in places]
        for crystal in self._crystals:
            x, y, z = crystal.at
            crystal.hitboxes = (Hitbox(x + 0.5, y, z + 0.5, 1, 2),)
            crystal.still, crystal.on_hurt = True, partial(self._shatter, crystal)
            crystal.show(level.world.tick)
        self.dragon = mobs.summon(end.DRAGON, cell_of(*APPEARS_AT))
        self.dragon.still, self.dragon.on_hurt = True, self._wound
        rng = level.random("dragon")
        self._flight = DragonFlight(APPEARS_AT, rng.uniform(0, math.tau))
        self._phases = Phases(level, self._flight, Breath(level, mobs, self.dragon), rng, len(places))
        self._collisions = Collisions(level)
        self._healer: Mob | None = None
        self._slayer: Occupant | None = None  # who last struck it
        self._last_blow = self._harm_on_perch = 0.0
        level.world.after(1, self._tick)

    def _tick(self) -> None:
        world, dragon, flight, phases = self._level.world, self.dragon, self._flight, self._phases
        if dragon.id not in self._present:
            return
        world.after(1 if self._level.bodies else IDLE_TICKS, self._tick)
        if not self._level.bodies:
            return
        if not world.tick % HEALS_EVERY and phases.phase is not Phase.DYING:
            self._heal()
        x, y, z = flight.at
        phases.tick()
        dragon.velocity = flight.at[0] - x, flight.at[1] - y, flight.at[2] - z
        dragon.at, dragon.perched = cell_of(*flight.at), phases.is_perched
        dragon.hitboxes = flight.hitboxes(is_perched=dragon.perched)
        dragon.show(world.tick)
        self._collisions.strike(dragon, is_reeling=world.tick < dragon.hit_at + HURT_COOLDOWN)
        in_rock = [self._collisions.break_blocks(dragon.hitboxes[part]) for part in (end.NECK, end.BODY)]
        flight.is_in_rock = any(in_rock)
        if phases.phase is Phase.DYING and phases.has_arrived:
            self._die()

    def _heal(self) -> None:
        dragon, (x, y, z), (across, below, above) = self.dragon, self._flight.at, BEAM
        near = (
            crystal
            for crystal in self._crystals
            if max(abs(crystal.at[0] + 0.5 - x), abs(crystal.at[2] + 0.5 - z)) < across
            and -below < crystal.at[1] - y < above
        )
        self._healer = min(near, key=lambda crystal: math.dist(crystal.at, dragon.at), default=None)
        if self._healer:
            dragon.health = min(dragon.row.health, dragon.health + 1)

    def _shatter(self, crystal: Mob, damage: float, by: Occupant | None, part: int | None) -> None:
        if by is None:
            return
        self._crystals.remove(crystal)
        del self._present[crystal.id]
        self._level.explode(crystal.at, CRYSTAL_POWER, end.CRYSTAL)
        if crystal is self._healer:
            self._wound(BACKLASH, by, end.HEAD)
        self._phases.crystal_destroyed(by)

    def _wound(self, damage: float, by: Occupant | None, part: int | None) -> None:
        """Take a blow. Just after another, only the damage beyond that one's counts."""
        dragon, phases, now = self.dragon, self._phases, self._level.world.tick
        if phases.phase is Phase.DYING:
            return
        if part != end.HEAD:
            damage = damage / 4 + min(damage, 1)
        if now < dragon.hit_at + HURT_COOLDOWN:
            damage, self._last_blow = max(0, damage - self._last_blow), max(damage, self._last_blow)
        else:
            dragon.hit_at, self._last_blow = now, damage
        dragon.health, self._slayer = max(0, dragon.health - damage), by or self._slayer
        self._harm_on_perch += damage * phases.is_perched
        if not dragon.health:
            phases.begin(Phase.DYING)
        elif self._harm_on_perch > LEAVES_PERCH_AFTER * dragon.row.health:
            self._harm_on_perch = 0
            phases.begin(Phase.TAKING_OFF)

    def _die(self) -> None:
        level = self._level
        del self._present[self.dragon.id]
        level.scatter(self.dragon.row.drops, self.dragon.at)
        if self._slayer:
            self._slayer.note_late_kill(end.DRAGON)
        level.world.after(DEATH_TICKS, lambda: arena.open_exit(level, self._exit))

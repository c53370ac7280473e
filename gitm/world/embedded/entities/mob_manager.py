"""The mobs near the bodies: how they come, are hurt, die and go."""

import math
from collections.abc import Iterable
from functools import reduce

from gitm.game import timing
from gitm.game.palette import SIDES, Position, shifted
from gitm.game.rows import EXPERIENCE, Barter, Drop, MobType, Variant
from gitm.world.embedded.entities.behaviour import MobBehaviour
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.movement import MobMovement
from gitm.world.embedded.entities.projectiles import Projectiles
from gitm.world.embedded.entities.projectiles.arrows import Arrows
from gitm.world.embedded.entities.projectiles.fireballs import Fireballs
from gitm.world.embedded.entities.vitals import through_armour
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.embedded.levels.level import EmbeddedLevel

TURN_TICKS = 20  # ticks between the turns of mobs that are not roused
SMALLEST = 0.25
BABY_BONUS = Drop(item=EXPERIENCE, least=7, most=7)


class MobManager:
    """Holds the mobs near the players, gives each its turn, and handles damage and death."""

    def __init__(self, level: EmbeddedLevel) -> None:
        self._level = level
        self.rng = level.random("mobs")
        self.present: dict[int, Mob] = {}
        self._moves = MobMovement(level, self.present, self.rng)
        launcher = level, self.present, self.rng, self.hurt
        self.projectiles = Projectiles(Arrows(*launcher), Fireballs(*launcher))
        self._behaviour = MobBehaviour(level, self.present, self.rng, self._moves, self.projectiles, self.hurt)
        self._guarded = {block for row in level.facts.mobs.values() for block in row.guards}
        level.world.after(TURN_TICKS, self._turn)

    def summon(self, name: str, at: Position, scale: float = 1, variants: Iterable[Variant] = ()) -> Mob:
        row = reduce(MobType.varied, variants, self._level.facts.mobs[name])
        mob = Mob(self._level.world.new_mob_id(), row, at, row.health * scale**2, scale, came_at=self._level.world.tick)
        mob.lays_in = self.rng.randint(*timing.LAYING) if row.lays else 0
        mob.show(self._level.world.tick)
        self.present[mob.id] = mob
        return mob

    def forget(self, body: Occupant) -> None:
        """Have the mobs lose interest in a player who leaves their level."""
        for mob in self.present.values():
            if mob.target is body:
                mob.lose_interest(self._level.world.tick)

    def in_the_way(self, feet: Position) -> list[Mob]:
        """Return the mobs that a player would run into in this cell. One that flies is no obstacle."""
        x = feet[0]
        near = [mob for mob in self.present.values() if mob.at[0] == x]
        return [mob for mob in near if mob.would_touch(mob.at, feet) and mob.row.moves != "fly"]

    def push_past(self, mob: Mob, body: Occupant, to: Position) -> bool:
        """Have a mob make way for a player's move, and return whether it did.

        With no room at its sides, an animal changes places with the player, and a monster stands its ground.
        """
        body.blocks().fetch_around(to, 1)
        dx, dz = to[0] - body.position[0], to[2] - body.position[2]
        ways = [(dx, 0, dz)] if dx or dz else SIDES[:2]
        if any(self._moves.sidestep(mob, body, way) for way in ways):
            return True
        if mob.row.kind == "monster":
            return False
        if mob.row.moves != "swim" or self._moves.is_wet(body.position):
            mob.at = body.position
            mob.show(self._level.world.tick)
        return True

    def hurt(self, mob: Mob, damage: float, by: Occupant | None = None, part: int | None = None) -> None:
        if mob.on_hurt:
            mob.on_hurt(damage, by, part)
            return
        if self.projectiles.fireballs.is_one(mob):
            if by:
                self.projectiles.fireballs.strike_back(mob, by)
            return
        if by and self._level.world.tick < mob.hit_at + timing.HURT_COOLDOWN:
            return
        mob.health -= through_armour(damage, mob.row.armour * mob.scale, toughness=0)
        if by and mob.row.rallies and (mob.health > 0 or mob.target or mob.row.temper != "neutral"):
            self._behaviour.rally(mob, by)
        if mob.health <= 0:
            self._die(mob, by_player=by is not None)
        elif by:
            mob.hit_at = self._level.world.tick
            self._behaviour.struck(mob, by)

    def stared_at(self, mob: Mob, by: Occupant) -> None:
        if mob.row.minds_stares:
            self._behaviour.mind_stare(mob, by)

    def meddled_with(self, block: str, by: Occupant, *, is_heard: bool) -> None:
        """Anger the mobs that guard a block. They hear it broken through walls, but have to see it opened."""
        for mob in self.present.values() if block in self._guarded else ():
            is_near = block in mob.row.guards and mob.row.damage and math.dist(mob.at, by.position) <= mob.row.sight
            if is_near and (is_heard or self._moves.sees(mob, by)):
                self._behaviour.anger(mob, by)

    def barter(self, mob: Mob, barter: Barter) -> None:
        """Have a mob look over what it was given, and then throw something toward the nearest player."""
        level = self._level
        mob.spent_until = due = level.world.tick + barter.ticks
        mob.show(level.world.tick)

        def pay() -> None:
            if mob.id not in self.present or mob.spent_until != due or not level.bodies:
                return
            mob.show(due)
            weights = [offer.weight for offer in barter.offers.values()]
            if item := self.rng.choices([*barter.offers, None], [*weights, barter.left_out])[0]:
                dx, _, dz = self._moves.away(mob, level.nearest_body(mob.at))
                ahead, offer = shifted(mob.at, -dx, 0, -dz), barter.offers[item]
                drop = Drop(item=item, least=offer.least, most=offer.most)
                level.scatter([drop], mob.at if level.is_solid(ahead) else ahead)

        level.world.after(barter.ticks, pay)

    def _die(self, mob: Mob, *, by_player: bool) -> None:
        level, row = self._level, mob.row
        del self.present[mob.id]
        if row.splits and mob.scale > SMALLEST:
            level.scatter([drop for drop in row.drops if drop.by_large], mob.at)
            for _ in range(self.rng.randint(2, 4)):
                self.summon(row.name, mob.at, mob.scale / 2)
            return
        drops = [*row.drops, BABY_BONUS] if row.baby else [drop for drop in row.drops if not drop.by_large]
        drops = [drop for drop in drops if by_player or not (drop.by_player or level.facts.items[drop.item].token)]
        shorn = mob.spent_until > level.world.tick
        level.scatter([drop for drop in drops if not (shorn and drop.item in level.facts.groups["wool"])], mob.at)

    def _turn(self) -> None:
        level, present, live = self._level, self.present, self._behaviour.live
        level.world.after(TURN_TICKS, self._turn)
        for body in level.bodies:
            body.blocks().centre_on(body.position)
        only = level.bodies[0] if len(level.bodies) == 1 else None
        for mob in list(present.values()) if level.bodies else ():
            if mob.id in present:
                live(mob, only or level.nearest_body(mob.at), TURN_TICKS)

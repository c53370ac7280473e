"""Fighting, eating, sleeping, fishing, and using one thing on another."""

import math

from gitm.game import timing
from gitm.game.dimensions.end_portal import EYE
from gitm.game.dimensions.portals import LIGHTER
from gitm.game.hitboxes import Vector
from gitm.game.palette import OPAQUE, Position, shifted
from gitm.game.rows import EXPERIENCE, Drop, ItemUse
from gitm.world import primitives as do
from gitm.world.embedded.entities import vitals
from gitm.world.embedded.entities.gaze import DOWN, gaze_for
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.embedded.rules.base import BaseRules, PrimitiveRun
from gitm.world.embedded.rules.ender_eyes import fill_frame
from gitm.world.mechanics.large_mobs import is_seen_from_afar, part_in_reach
from gitm.world.mechanics.legality import (
    POURED,
    RefusedError,
    can_hit_critically,
    check_eat,
    check_fish,
    check_sleep,
    check_use,
    require,
)
from gitm.world.reach import at_arms_length, in_line
from gitm.world.volume import RANGE

CAST_AND_REEL = 70
MONSTERS_NEAR = 8
BED_POWER = 5
SULKS = 400  # ticks after a blow, in which a mob does not barter
WOOL_GROWS = 2000  # ticks; the game's mean where there is grass


class SurvivalRules(BaseRules):
    """Carries out the primitives that fight, eat, use items, fish and sleep."""

    _struck_at = _jumped_at = -100

    def attack(self, attack: do.Attack) -> PrimitiveRun:
        level, hand = self._level, self._held.hand
        weapon = self._facts.items[hand.item if hand else "stick"]  # which hits as a fist does
        ready = max(self._struck_at + max(weapon.swing, timing.HURT_COOLDOWN), self._body.equipped_at + weapon.swing)
        jumps = attack.critical and can_hit_critically(level.block, self._body.position)
        if jumps:
            ready = max(ready, max(level.world.tick, self._jumped_at + timing.JUMP_LANDING) + timing.JUMP_PEAK)
        yield max(1, ready - level.world.tick)
        if jumps:
            self._jumped_at = level.world.tick - timing.JUMP_PEAK
            self._body.tire(vitals.JUMP)
        mob = self._within_reach(attack.mob)
        jumps &= not mob.hitboxes  # such a mob takes no critical hits
        self._struck_at = level.world.tick
        sharpness = hand.enchantments.get("sharpness", 0) if hand else 0
        damage = (weapon.damage + 3 * self._body.effect("strength")) * (timing.CRITICAL if jumps else 1)
        damage += sharpness and (sharpness + 1) / 2
        self._level.mobs.hurt(mob, damage * self._body.strength, self._body, self._part_in_reach(mob))
        self._wear_hand(0 if weapon.damage == 1 else 1 if weapon.tool == "sword" else 2)
        self._body.tire(vitals.BLOW)

    def shoot(self, shoot: do.Shoot) -> PrimitiveRun:
        yield timing.DRAW
        self._require_held({"bow": 1, "arrow": 1})
        if shoot.mob is not None:
            mob = self._living(shoot.mob)
            self._level.mobs.projectiles.arrows.shoot_at_point(self._body, self._aim_at(mob), mob.velocity)
        elif shoot.at:
            self._level.mobs.projectiles.arrows.shoot_at_point(self._body, shoot.at)
        self._held.take("arrow", 1)
        self._held.hold("bow")
        self._wear_hand(1)

    def stare(self, stare: do.Stare) -> PrimitiveRun:
        yield timing.STARE
        mob = self._living(stare.mob)
        followed = gaze_for(stare, self._body.position, self._level.mobs.present)  # the mob may have moved
        self._body.gaze = followed or DOWN
        self._level.mobs.stared_at(mob, self._body)
        self._body.gaze = DOWN

    def raise_shield(self, guard: do.RaiseShield) -> PrimitiveRun:
        self._require_held({"shield": 1})
        self._body.raise_shield(guard.toward, ticks := max(1, guard.ticks))
        yield ticks

    def eat(self, eat: do.Eat) -> PrimitiveRun:
        self._require_held({eat.item: 1})
        check_eat(self._facts, eat.item, self._body.vitals.food)
        yield timing.EAT
        self._require_held({eat.item: 1})
        self._use_up(eat.item)
        self._body.vitals.eat(self._facts.items[eat.item])
        self._body.feel_surroundings()

    def use(self, use: do.Use) -> PrimitiveRun:
        level, item, at = self._level, use.item, use.at
        yield timing.PLACE
        self._require_held({item: 1})
        self._require_reach(at)
        check_use(self._facts, level.block, item, at)
        if item in POURED:
            self._use_up(item)
            level.fluids.pour(at, POURED[item])
        elif item == LIGHTER:
            self._held.hold(item)
            self._wear_hand(1)
            level.set_fire(at)
        elif item == EYE:
            fill_frame(level, at)
            self._use_up(item)
        elif item == "bone_meal":
            self._use_up(item)
            level.growth.fertilise(at)
        elif usage := self._facts.usage(item, level.block(at).name):
            require(not level.fluids.is_flowing(at), "it is flowing; a bucket takes only what lies still")
            level.set_block(at, usage.becomes or "air")
            self._apply(usage, item, shifted(at, 0, 1, 0))

    def use_on_mob(self, use: do.UseOnMob) -> PrimitiveRun:
        yield timing.PLACE
        self._require_held({use.item: 1})
        mob = self._within_reach(use.mob)
        if (barter := mob.row.barter) and use.item == barter.takes:
            is_sulking = mob.hit_at >= 0 and self._world.tick <= mob.hit_at + SULKS
            require(not (mob.row.baby or mob.view.spent or is_sulking), f"that {mob.row.name} will not barter now")
            self._held.take(use.item, 1)
            self._level.mobs.barter(mob, barter)
            return
        if not (usage := self._facts.usage(use.item, mob.row.name)) or mob.view.spent:
            raise RefusedError(f"{use.item} does nothing to that {mob.row.name}")
        if usage.drops:
            mob.spent_until = self._world.tick + WOOL_GROWS
            mob.show(self._world.tick)
        self._apply(usage, use.item, mob.at)

    def fish(self, fish: do.Fish) -> PrimitiveRun:
        level, catches = self._level, self._facts.catches
        self._require_held({"fishing_rod": 1})
        check_fish(level.block, self._body.position, fish.at)
        yield CAST_AND_REEL + level.rng.randint(*timing.BITE) * (
            1 if level.is_under_sky(shifted(fish.at, 0, 1, 0)) else 2
        )
        self._require_held({"fishing_rod": 1})
        self._held.hold("fishing_rod")
        self._wear_hand(1)
        item = level.rng.choices(list(catches), list(catches.values()))[0]
        self._receive(Slot.new(self._facts, item, self._facts.catch_counts.get(item, 1)))
        level.scatter([Drop(item=EXPERIENCE, most=6)], self._body.position)

    def sleep(self, sleep: do.Sleep) -> PrimitiveRun:
        level, body = self._level, self._body
        if not level.type.has_sky:
            yield timing.TOGGLE
            self._blow_up_bed(self._require_station(self._facts.groups["bed"], sleep.at))
            return
        self._require_reach(sleep.at)
        if level.block(sleep.at).name in self._facts.groups["bed"]:  # also when it will not be slept in
            body.bed = sleep.at, body.position
        check_sleep(self._facts, level.block, sleep.at, level.world.time_of_day)
        monsters = (mob for mob in self._level.mobs.present.values() if mob.row.kind == "monster")
        require(all(math.dist(mob.at, sleep.at) > MONSTERS_NEAR for mob in monsters), "monsters are near")
        hurt_at = body.hurt_at
        yield timing.SLEEP
        require(body.hurt_at == hurt_at, "a blow woke the body")
        if level.world.time_of_day in timing.SUNLESS:
            level.world.set_time(0)

    def _blow_up_bed(self, at: Position) -> None:
        level = self._level
        for part in filter(None, (level.other_part(at), at)):
            level.set_block(part, "air")
        level.explode(at, BED_POWER, "bed", fire=True)

    def _apply(self, usage: ItemUse, item: str, at: Position) -> None:
        if usage.fills:
            self._held.take(item, 1)
            self._receive(Slot.new(self._facts, usage.fills, 1))
        else:
            self._held.hold(item)
            self._wear_hand(1)
        self._level.scatter(usage.drops, at)

    def _living(self, mob_id: int) -> Mob:
        if (mob := self._level.mobs.present.get(mob_id)) is None:
            raise RefusedError("it is gone")
        return mob

    def _aim_at(self, mob: Mob) -> Vector:
        """Return the middle of the highest cell of a mob that is in sight, or of the largest of its hitboxes."""
        mirror, feet = self._body.blocks(), self._body.position
        if mob.hitboxes:
            require(
                is_seen_from_afar(mirror, self._level.palette.flags, feet, mob.at, mob.row.height), "it is out of sight"
            )
            box = max(mob.hitboxes, key=lambda box: box.radius)
            return box.x, box.y + box.height / 2, box.z
        mirror.fetch_around(feet, min(RANGE, math.ceil(math.dist(feet, mob.at))))
        for up in reversed(range(mob.row.height)):
            if in_line(mirror.cells, self._level.palette.flags, OPAQUE, *feet, *(cell := shifted(mob.at, 0, up, 0)), 1):
                return cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5
        raise RefusedError("it is out of sight")

    def _within_reach(self, mob_id: int) -> Mob:
        mob, mirror, feet = self._living(mob_id), self._body.blocks(), self._body.position
        mirror.fetch_around(feet, timing.ATTACK_REACH + 1)
        flags = self._level.palette.flags
        if mob.hitboxes:
            require(self._part_in_reach(mob) is not None, "it is out of reach")
        else:
            require(at_arms_length(mirror.cells, flags, *feet, *mob.at, mob.row.height), "it is out of reach")
        return mob

    def _part_in_reach(self, mob: Mob) -> int | None:
        return part_in_reach(self._body.blocks().cells, self._level.palette.flags, self._body.position, mob.hitboxes)

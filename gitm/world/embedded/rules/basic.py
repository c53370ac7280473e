"""Moving, digging, placing and handling things."""

import math

from gitm.game import block_states, digging, timing
from gitm.game.palette import Position, shifted
from gitm.game.rows import SILK_TOUCH
from gitm.world import primitives as do
from gitm.world.embedded.entities import vitals
from gitm.world.embedded.rules.base import BaseRules, PrimitiveRun
from gitm.world.mechanics.legality import (
    can_sprint,
    check_dig,
    check_move,
    check_pillar,
    check_place,
    check_toggle,
    count_to_place,
    require,
)

TOSS_DELAY = 40
THROWN_FOR = 10  # ticks for which a body that was hit flies, and cannot walk
PUSH = 8  # the ticks more that it takes to get past a mob


class BasicRules(BaseRules):
    """Carries out the primitives that move, dig, place, toggle, equip, toss, speak and wait."""

    _next_dig = 0
    _owed = 0.0  # the part of a tick that walking has not yet paid for

    def move(self, move: do.Move) -> PrimitiveRun:
        body, level = self._body, self._level
        if (flying := body.thrown_at + THROWN_FOR - level.world.tick) > 0:
            yield flying
        start, thrown_at, changes = body.position, body.thrown_at, level.changes
        sprints = move.sprint and can_sprint(level.block, start, move.to, body.vitals.food)
        self._owed += check_move(level.block, start, move.to, sprint=sprints) + (
            timing.ACCELERATE if body.moved_at != level.world.tick else 0
        )
        ticks, self._owed = divmod(self._owed, 1)
        yield int(ticks)
        if pushed := self._level.mobs.in_the_way(move.to):
            yield PUSH
        require(body.thrown_at == thrown_at, do.THROWN.reason)
        if level.changes != changes or body.position != start:
            check_move(level.block, body.position, move.to)
        for mob in self._level.mobs.in_the_way(move.to) if pushed else ():
            require(self._level.mobs.push_past(mob, body, move.to), do.BARRED.reason)
        body.moved_at = level.world.tick
        if level.block(start).shape == "water":
            body.tire(vitals.STROKE * math.dist(start, move.to))
        elif sprints and move.to[1] > start[1]:
            body.tire(vitals.SPRINTING_JUMP)
        elif sprints:
            body.tire(vitals.SPRINTED_BLOCK * math.dist(start, move.to))
        elif ticks >= timing.JUMP:
            body.tire(vitals.JUMP)
        body.move_to(move.to)

    def dig(self, dig: do.Dig) -> PrimitiveRun:
        level, at, hand = self._level, dig.at, self._held.hand
        block = level.block(at)
        self._require_reach(at)
        tool, enchantments = (self._facts.items[hand.item], hand.enchantments) if hand else (None, {})
        if tool and (rank := enchantments.get("efficiency")):
            tool = tool.model_copy(update={"speed": tool.speed + rank * rank + 1})
        ticks = check_dig(level.block, self._body.position, at, tool, self._body.dig_speed)
        yield max(0, self._next_dig - level.world.tick) + ticks
        require(level.block(at) is block, "the block changed")
        self._require_reach(at)
        self._next_dig = level.world.tick + (timing.DIG_PAUSE if ticks > 1 else 0)
        self._wear_hand(digging.wear(block, tool) if tool else 0)
        self._body.tire(vitals.DIG)
        level.break_block(at, tool, silk=SILK_TOUCH in enchantments)
        level.mobs.meddled_with(block.name, self._body, is_heard=True)

    def place(self, place: do.Place) -> PrimitiveRun:
        level, item, at = self._level, place.item, place.at
        yield timing.PLACE_FROM_EDGE if at[1] < self._body.position[1] else timing.PLACE
        self._require_held({item: 1})
        self._require_reach(at)
        block = check_place(self._facts, level.block, item, at, self._everyone(), place.properties)
        count = count_to_place(block, place.properties, level.block(at), level.properties(at))
        self._require_held({item: count})
        self._held.take(item, count)
        level.place_block(at, block.name, block_states.chosen(block.name, place.properties))

    def toggle(self, toggle: do.Toggle) -> PrimitiveRun:
        level, at = self._level, toggle.at
        yield timing.TOGGLE
        self._require_reach(at)
        is_open = block_states.BOOLEAN[level.is_solid(at)]
        for cell in check_toggle(level.block, at, level.properties(at), self._everyone()):
            level.change_properties(cell, open=is_open)

    def _everyone(self) -> list[Position]:
        return [
            *(body.position for body in self._level.players),
            *(mob.at for mob in self._level.mobs.present.values()),
        ]

    def pillar(self, pillar: do.Pillar) -> PrimitiveRun:
        thrown_at = self._body.thrown_at
        yield timing.JUMP
        require(self._body.thrown_at == thrown_at, do.THROWN.reason)
        feet = self._body.position
        self._require_held({pillar.item: 1})
        others = [body.position for body in self._level.players if body is not self._body]
        check_pillar(self._facts, self._level.block, pillar.item, feet, others)
        self._held.take(pillar.item, 1)
        self._body.tire(vitals.JUMP)
        self._body.position = shifted(feet, 0, 1, 0)
        self._level.set_block(feet, pillar.item)

    def equip(self, equip: do.Equip) -> PrimitiveRun:
        yield timing.EQUIP
        self._require_held({equip.item: 1} if equip.item else {})
        before = self._held.hand
        self._held.hold(equip.item, equip.enchantment)
        if self._held.hand is not before:
            self._body.equipped_at = self._world.tick
        require(self._held.hand or not equip.item, f"no {equip.item} with {equip.enchantment} is held")

    def wear(self, wear: do.Wear) -> PrimitiveRun:
        yield timing.WINDOW
        self._require_held({wear.item: 1})
        require(self._facts.items[wear.item].armour, f"{wear.item} is no armour")
        self._held.put_on(wear.item)

    def toss(self, toss: do.Toss) -> PrimitiveRun:
        yield timing.WINDOW
        self._require_held({toss.item: toss.count})
        at = shifted(self._body.position, 0, 1, 0)
        for _ in range(do.TOSS_DISTANCE):
            if not self._level.is_solid(ahead := shifted(at, toss.toward[0], 0, toss.toward[2])):
                at = ahead
        for slot in self._held.take(toss.item, toss.count, enchanted=toss.enchanted):
            self._level.item_entities.drop(slot, at, TOSS_DELAY, self._body.thrown_was_taken)
        self._body.feel_surroundings()

    def say(self, say: do.Say) -> PrimitiveRun:
        yield 1
        self._body.say(say)

    def inspect(self, inspect: do.Inspect) -> PrimitiveRun:
        yield max(1, inspect.ticks)

    def wait(self, wait: do.Wait) -> PrimitiveRun:
        yield max(1, wait.ticks)

"""What each primitive requires, how long it takes, and what it does."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, assert_never

from gitm.game import digging, timing
from gitm.game.palette import Position, shifted
from gitm.world import primitives as do
from gitm.world.embedded.furnace import Furnace
from gitm.world.embedded.inventory import Slot
from gitm.world.legality import (
    RefusedError,
    check_dig,
    check_move,
    check_pillar,
    check_place,
    check_recipe,
    require,
    require_held,
)
from gitm.world.reach import in_reach

if TYPE_CHECKING:
    from gitm.world.embedded.body import EmbeddedBody

Effort = Iterator[int]  # yields the ticks to let pass; what comes after the last yield is the effect

TOSS_DISTANCE = 3
TOSS_DELAY = 40


class Rules:
    def __init__(self, body: "EmbeddedBody") -> None:
        self._body, self._world, self._held = body, body.world, body.inventory
        self._next_dig = 0
        self._moved_at = -1
        self._owed = 0.0  # the part of a tick that walking has not yet paid for

    def perform(self, primitive: do.Primitive) -> Effort:
        match primitive:
            case do.Move(to):
                return self._move(to)
            case do.Dig(at):
                return self._dig(at)
            case do.Place(item, at):
                return self._place(item, at)
            case do.Pillar(item):
                return self._pillar(item)
            case do.Equip(item):
                return self._equip(item)
            case do.Craft():
                return self._craft(primitive)
            case do.Stoke():
                return self._stoke(primitive)
            case do.Unload(at, everything):
                return self._unload(at, everything)
            case do.Say(text):
                return self._say(text)
            case do.Toss():
                return self._toss(primitive)
            case do.Wait(ticks):
                return iter([max(1, ticks)])
            case _:
                assert_never(primitive)

    def _move(self, to: Position) -> Effort:
        start = self._body.position
        self._owed += check_move(self._world.block, start, to) + (
            timing.SET_OFF if self._moved_at != self._world.tick else 0
        )
        ticks, self._owed = divmod(self._owed, 1)
        yield int(ticks)
        check_move(self._world.block, self._body.position, to)
        self._moved_at = self._world.tick
        self._body.move_to(to)

    def _dig(self, at: Position) -> Effort:
        world, feet = self._world, self._body.position
        block = world.block(at)
        self._require_reach(at)
        tool = world.facts.items[self._held.hand.item] if self._held.hand else None
        ticks = check_dig(world.block, feet, at, tool, self._body.dig_speed)
        yield max(0, self._next_dig - world.tick) + ticks
        require(world.block(at) is block, "the block changed")
        self._require_reach(at)
        self._next_dig = world.tick + (timing.DIG_PAUSE if ticks > 1 else 0)
        self._held.wear_hand(digging.wear(block, tool) if tool else 0)
        world.break_block(at, tool)

    def _place(self, item: str, at: Position) -> Effort:
        world = self._world
        yield timing.PLACE_FROM_EDGE if at[1] < self._body.position[1] else timing.PLACE
        self._require_held({item: 1})
        self._require_reach(at)
        check_place(world.facts, world.block, item, at, [body.position for body in world.bodies])
        self._held.take(item, 1)
        world.set_block(at, item)

    def _pillar(self, item: str) -> Effort:
        world = self._world
        yield timing.JUMP
        feet = self._body.position
        self._require_held({item: 1})
        check_pillar(world.facts, world.block, item, feet)
        self._held.take(item, 1)
        self._body.position = shifted(feet, 0, 1, 0)
        world.set_block(feet, item)

    def _equip(self, item: str | None) -> Effort:
        yield timing.EQUIP
        self._require_held({item: 1} if item else {})
        self._held.hold(item)

    def _craft(self, craft: do.Craft) -> Effort:
        facts, recipe = self._world.facts, craft.recipe
        check_recipe(facts, recipe, craft.using)
        yield timing.CRAFT + (timing.WINDOW if recipe.station else 0)
        if recipe.station:
            self._require_station(recipe.station, craft.at)
        self._require_held(craft.using)
        made = Counter({recipe.result: recipe.count})
        for item, count in craft.using.items():
            self._held.take(item, count)
            if remainder := facts.items[item].leaves:
                made[remainder] += count
        for item, count in made.items():
            self._receive(Slot.new(facts, item, count))

    def _stoke(self, stoke: do.Stoke) -> Effort:
        yield timing.WINDOW
        furnace = self._open_furnace(stoke.at)
        stacks = {place: stack for place, stack in (("load", stoke.load), ("fuel", stoke.fuel)) if stack}
        self._require_held(sum((Counter([item] * count) for item, count in stacks.values()), Counter[str]()))
        for place, (item, count) in stacks.items():
            fits = count > 0 and furnace.accepts(place, item, count, self._world.tick)
            require(fits, f"the furnace takes no {item} as {place}")
        for place, (item, count) in stacks.items():
            self._held.take(item, count)
            furnace.put(place, item, count)

    def _unload(self, at: Position, everything: bool) -> Effort:
        yield timing.WINDOW
        for slot in self._open_furnace(at).empty(self._world.tick, everything=everything):
            self._receive(slot)

    def _toss(self, toss: do.Toss) -> Effort:
        yield timing.WINDOW
        self._require_held({toss.item: toss.count})
        at = shifted(self._body.position, 0, 1, 0)
        for _ in range(TOSS_DISTANCE):
            if not self._world.is_solid(ahead := shifted(at, toss.toward[0], 0, toss.toward[2])):
                at = ahead
        for slot in self._held.take(toss.item, toss.count):
            self._world.litter.drop(slot, at, TOSS_DELAY)
        self._body.feel_surroundings()

    def _say(self, text: str) -> Effort:
        yield 1
        self._world.chat.append(text)

    def _receive(self, slot: Slot) -> None:
        self._held.add(slot)
        self._world.litter.drop(slot, self._body.position)

    def _open_furnace(self, at: Position) -> Furnace:
        self._require_station("furnace", at)
        return self._world.furnaces.setdefault(at, Furnace(self._world.facts))

    def _require_station(self, name: str, at: Position | None) -> None:
        if at is None or self._world.block(at).name != name:
            raise RefusedError(f"there is no {name} there")
        self._require_reach(at)

    def _require_held(self, items: Mapping[str, int]) -> None:
        require_held(self._held.counts, items)

    def _require_reach(self, at: Position) -> None:
        mirror, feet = self._body.blocks(), self._body.position
        mirror.fetch_around(feet, math.ceil(timing.REACH))
        require(in_reach(mirror.cells, self._world.palette.flags, *feet, *at), "it is out of reach")

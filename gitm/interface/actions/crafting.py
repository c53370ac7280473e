"""Crafting and smelting."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from gitm.game import crafting, timing
from gitm.game.palette import Position
from gitm.game.rows import Ingredient, Recipe
from gitm.interface.actions.spec import ActionSpec, Count, Name
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import make_room, pick_up
from gitm.interface.skills.stations import has_station, nearby_stations, use_station, work_at
from gitm.interface.wording import listed, station_lacking
from gitm.world import primitives
from gitm.world.scheduler import INTERRUPTED, Routine

LoadedFurnace = tuple[Position, int]  # a furnace, and the tick at which it was loaded

LATE_CHECKS = 8
LONGEST_QUEUE = 1800  # ticks


class CraftAction(ActionSpec):
    """Craft `count` more from held items. Sets up a held crafting_table."""

    name = "craft"
    object: Name
    count: Count = 1
    materials: list[Name] = []

    def run(self, player: Player) -> Routine[str]:
        recipes, made = _recipes(player, self.object, smelted=False), 0
        while made < self.count:
            recipe, using = _choose(player, recipes, self.materials, self.count - made)
            if not (using and _has_station_for(player, recipe)):
                raise _refusal(player, recipe, made, self.count)
            at = (yield from use_station(player, recipe.station)) if recipe.station else None
            with suppress(ActionError):  # the ingredients may free a slot
                yield from make_room(player, recipe.result)
            _, using = _choose(player, [recipe], self.materials, self.count - made)
            if not using:
                raise _refusal(player, recipe, made, self.count)
            before = player.obtained([recipe.result])
            outcome = yield from player.do(primitives.Craft(recipe, using, at))
            if outcome == INTERRUPTED:  # on a server it may be made by then, and be what the reflex came for
                made += max(0, player.obtained([recipe.result]) - before)
                continue
            if outcome and not player.status.free_slots:
                yield from pick_up(player, [recipe.result])
            for _ in range(LATE_CHECKS if outcome else 0):  # a server that lags shows the result late
                if player.obtained([recipe.result]) > before:
                    break
                yield from player.do(primitives.Wait(5))
            if (gained := player.obtained([recipe.result]) - before) <= 0:
                raise ActionError(f"made {made} of {self.count}: {outcome.reason or 'the grid gave nothing'}")
            made += gained
        return f"made {made} {self.object}"


class SmeltAction(ActionSpec):
    """Smelt held items into `count` more of the object, with held fuel. Sets up a held furnace."""

    name = "smelt"
    object: Name
    count: Count = 1
    materials: list[Name] = []
    fuel: list[Name] = []

    @property
    def longest(self) -> int:
        return super().longest + 2 * self.count * timing.SMELT // timing.TICKS_PER_SECOND

    def run(self, player: Player) -> Routine[str]:
        recipes, made = _recipes(player, self.object, smelted=True), 0
        while made < self.count:
            recipe, using = _choose(player, recipes, self.materials, left := self.count - made)
            load = next(iter(using or recipe.ingredients[0].options))
            batch = min(left, player.count([load]), player.facts.items[load].stack)
            at_home = "furnace" in player.places.house
            fuel, smelts = ([], left) if at_home else self._fuel(player, load, batch)
            if not using or smelts < batch or not _has_station_for(player, recipe):
                smelts = left if at_home else self._fuel(player, load, left)[1]
                no_fuel = [f"the fuel held smelts {smelts} of {left}"] if smelts < left else []
                raise _refusal(player, recipe, made, self.count, *no_fuel)
            before = player.obtained([recipe.result]) - sum(count for item, count in fuel if item == recipe.result)
            if at_home:
                at, lit = yield from _take_turn(player, recipe.result, (load, batch))
            else:
                at, lit = yield from _fire(player, recipe.result, (load, batch), fuel)
            yield from _collect(player, at, (recipe.result, batch), lit)
            if (gained := player.obtained([recipe.result]) - before) <= 0:
                raise ActionError(f"made {made} of {self.count}: the furnace gave nothing")
            made += gained
        return f"made {made} {self.object}"

    def _fuel(self, player: Player, load: str, batch: int) -> tuple[list[primitives.ItemStack], int]:
        """Return the held fuel to burn for a batch, and how many of the batch it smelts."""
        facts = player.facts
        held = Counter(player.status.inventory)
        held[load] -= batch
        stacks, needed = [], batch * timing.SMELT
        for item in dict.fromkeys(item for name in (*self.fuel, *facts.fuels) for item in facts.members(name)):
            burns = facts.items[item].burn_ticks if held[item] > 0 else 0
            while burns and needed > 0 and held[item]:
                count = min(held[item], math.ceil(needed / burns), facts.items[item].stack)
                stacks.append((item, count))
                held[item] -= count
                needed -= count * burns
        return stacks, batch - math.ceil(max(needed, 0) / timing.SMELT)


def _take_turn(player: Player, result: str, load: primitives.ItemStack) -> Routine[LoadedFurnace]:
    """Load the first of the house's furnaces that nobody is using."""
    names = [name for name in ("smoker", "furnace") if name in player.places.house]
    deadline = player.status.tick + LONGEST_QUEUE
    while True:
        for name in names if player.facts.items[result].food else ["furnace"]:
            at = yield from use_station(player, name)
            if outcome := (yield from work_at(player, at, primitives.Stoke(at, load, if_free=True))):
                return at, player.status.tick
        if player.status.tick > deadline:
            raise ActionError(outcome.reason)
        yield from player.do(primitives.Wait(20))


def _fire(
    player: Player, result: str, load: primitives.ItemStack, fuel: list[primitives.ItemStack]
) -> Routine[LoadedFurnace]:
    smokes = player.facts.items[result].food and (player.count(["smoker"]) or "smoker" in nearby_stations(player))
    at, pace = (yield from use_station(player, "smoker" if smokes else "furnace")), 2 if smokes else 1
    lit, burnt_until = None, 0
    for stack in fuel:
        outcome = yield from work_at(player, at, primitives.Stoke(at, None if lit else load, stack))
        while not outcome and lit and player.status.tick < lit + load[1] * timing.SMELT:
            yield from player.do(primitives.Wait(timing.SMELT // 2))  # it may still be burning what it had before
            outcome = yield from work_at(player, at, primitives.Stoke(at, None, stack))
        if not outcome and lit:
            break
        if not outcome:
            yield from player.do(primitives.Unload(at))
            raise ActionError(outcome.reason)
        lit = lit or player.status.tick
        burns = player.facts.items[stack[0]].burn_ticks // pace
        burnt_until = max(burnt_until, player.status.tick) + stack[1] * burns
        if stack is not fuel[-1]:  # the slot is free once the last piece has caught
            yield from player.wait_until(burnt_until - burns)
    return at, lit or 0


def _collect(player: Player, at: Position, batch: primitives.ItemStack, lit: int) -> Routine[None]:
    (result, count), pace = batch, 2 if player.voxel_map.block(at).name == "smoker" else 1
    yield from player.wait_until(lit + count * timing.SMELT // pace - timing.WINDOW + 1)
    done = player.obtained([result]) + count
    for tries_left in range(LATE_CHECKS + count, -1, -1):  # a server that lags smelts more slowly than the clock runs
        yield from make_room(player, result)
        clear_out = not tries_left and at not in player.places.house.values()
        opened = yield from work_at(player, at, primitives.Unload(at, everything=clear_out))
        yield from pick_up(player, [result])
        if player.obtained([result]) >= done or not opened:
            break
        yield from player.do(primitives.Wait(20))


def _recipes(player: Player, name: str, *, smelted: bool) -> list[Recipe]:
    facts = player.facts
    every = [recipe for item in facts.members(name) for recipe in facts.recipes_for.get(item, ())]
    if not (recipes := [recipe for recipe in every if (recipe.station == "furnace") == smelted]):
        raise ActionError(f"{name} cannot be {'smelted' if smelted else 'crafted'}")
    return recipes


def _choose(
    player: Player, recipes: list[Recipe], materials: list[str], wanted: int
) -> tuple[Recipe, Mapping[str, int]]:
    """Return a recipe that can be made once now, and the items for it; or else the one that lacks least, and none."""
    held = player.status.inventory
    prefer = {item for name in materials for item in player.facts.members(name)}
    possible = [(recipe, using) for recipe in recipes if (using := crafting.fill(recipe, held, prefer))]
    if possible:
        return min(possible, key=lambda option: len(option[1].keys() - prefer))
    return min(recipes, key=lambda one: sum(crafting.shortfall(one, held, math.ceil(wanted / one.count)).values())), {}


def _has_station_for(player: Player, recipe: Recipe) -> bool:
    cooks = recipe.station == "furnace" and player.facts.items[recipe.result].food
    return not recipe.station or has_station(player, ["furnace", "smoker"] if cooks else [recipe.station])


def _label(player: Player, part: Ingredient) -> str:
    """Return an ingredient's name; for a list of alternatives, the one of which most is held."""
    return max(part.options, key=lambda item: player.count([item])) if " or " in part.name else part.name


def _refusal(player: Player, recipe: Recipe, made: int, count: int, *more: str) -> ActionError:
    """Return one error for all that the rest of the count lacks: ingredients, the station, and anything `more`."""
    times, lacks = math.ceil((count - made) / recipe.count), []
    takes = {_label(player, part): part.count * times for part in recipe.ingredients}
    holds = {_label(player, part): player.count(part.options) for part in recipe.ingredients}
    if any(holds[name] < takes[name] for name in takes):
        lacks.append(f"{'the rest' if made else 'it'} takes {listed(takes)}; you hold {listed(holds)}")
    if recipe.station and not _has_station_for(player, recipe):
        lacks.append(station_lacking(recipe.station))
    cause = "; ".join([*lacks, *more]) or "its ingredients are not all held"
    return ActionError(f"made {made} of {count}: {cause}" if made else cause)

"""Turns a primitive into an order for the driver, once it has passed the checks that a server would not make."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gitm.game import block_states, timing
from gitm.game.block_states import Properties
from gitm.game.dimensions.end_portal import EYE
from gitm.game.dimensions.portals import LIGHTER
from gitm.game.facts import GameFacts
from gitm.game.hitboxes import eye_of
from gitm.game.palette import OPAQUE, Palette, Position, shifted
from gitm.game.rows import Block
from gitm.world import primitives as do
from gitm.world.body import SPAWN_PROTECTION, Creature, Person, Status
from gitm.world.mechanics import boats, legality
from gitm.world.mechanics.large_mobs import is_seen_from_afar, part_in_reach
from gitm.world.mechanics.legality import RefusedError, require, require_held
from gitm.world.minecraft.clicks import click_for, click_to_double
from gitm.world.reach import at_arms_length, in_line, in_reach
from gitm.world.volume import RANGE, Mirror

LONGEST_CAST = 900  # ticks
DRAGON_PART_IDS = (1, 2, 3, 8, 7, 4, 5, 6)  # by its hitboxes, counted on from its own entity id


@dataclass(frozen=True)
class BotSenses:
    """Holds what the bot senses now, against which a primitive is checked."""

    facts: GameFacts
    palette: Palette
    mirror: Mirror
    status: Status
    creatures: Sequence[Creature]
    players: Sequence[Person]
    properties: Callable[[Position], Properties]

    def block(self, at: Position) -> Block:
        return self.palette.blocks[self.mirror[at]]

    def require_in_reach(self, at: Position) -> None:
        require(in_reach(self.mirror.cells, self.palette.flags, *self.status.position, *at), "it is out of reach")

    def creature(self, mob: int) -> tuple[Creature, int]:
        """Return a mob and its height."""
        if (creature := next((creature for creature in self.creatures if creature.id == mob), None)) is None:
            raise RefusedError("it is gone")
        return creature, 1 if creature.baby else self.facts.mobs[creature.name].height

    def height_to_aim_at(self, mob: int) -> float:
        """Return how far above a mob's feet the middle of its highest cell in sight is."""
        (creature, height), feet = self.creature(mob), self.status.position
        if creature.hitboxes:
            require(is_seen_from_afar(self.mirror, self.palette.flags, feet, creature.at, height), "it is out of sight")
            return max(creature.hitboxes, key=lambda box: box.radius).height / 2
        self.mirror.fetch_around(feet, min(RANGE, math.ceil(math.dist(feet, creature.at))))
        for up in reversed(range(height)):
            if in_line(self.mirror.cells, self.palette.flags, OPAQUE, *feet, *shifted(creature.at, 0, up, 0), 1):
                return up + 0.5
        raise RefusedError("it is out of sight")

    def jumps_for(self, attack: do.Attack) -> bool:
        is_large = any(mob.hitboxes for mob in self.creatures if mob.id == attack.mob)
        return attack.critical and not is_large and legality.can_hit_critically(self.block, self.status.position)

    def at_hand(self, mob: int) -> Creature:
        creature, height = self.creature(mob)
        near = at_arms_length(self.mirror.cells, self.palette.flags, *self.status.position, *creature.at, height)
        require(near, "it is out of reach")
        return creature

    def part_to_strike(self, mob: int) -> dict[str, Any] | None:
        """Check that a mob is in reach. If it is the dragon, return the part that is, as the driver takes it."""
        feet, boxes = self.status.position, self.creature(mob)[0].hitboxes
        if not boxes:
            self.at_hand(mob)
        elif (part := part_in_reach(self.mirror.cells, self.palette.flags, feet, boxes)) is None:
            raise RefusedError("it is out of reach")
        elif len(boxes) > 1:
            return {"point": boxes[part].nearest_point(eye_of(feet)), "after": DRAGON_PART_IDS[part]}
        return None


def order_for(primitive: do.Primitive, now: BotSenses) -> dict[str, Any]:
    if isinstance(primitive, do.Inspect):
        primitive = do.Wait(primitive.ticks)
    if (at := getattr(primitive, "at", None)) and not isinstance(primitive, do.Fish | do.Shoot):
        now.require_in_reach(at)
    fields = {} if isinstance(primitive, do.Craft) else vars(primitive)
    return {"kind": type(primitive).__name__.lower()} | fields | _checked(primitive, now)


def _checked(primitive: do.Primitive, now: BotSenses) -> dict[str, Any]:
    """Check a primitive, and return what the driver needs beyond the primitive's own fields."""
    facts, status, block, feet = now.facts, now.status, now.block, now.status.position
    others = [other.at for other in now.players]
    if item := getattr(primitive, "item", None):
        require(isinstance(primitive, do.Fetch) or item in status.inventory, f"too few {item} are held")
    match primitive:
        case do.Board(item, at):
            boats.check_board(facts, block, item, feet, at, status.boat)
        case do.Disembark():
            require(status.boat, "the body is in no boat")
        case do.Move(to) if status.boat:
            boats.check_row(block, feet, to)
        case do.Move(to, sprint):
            legality.check_move(block, feet, to)
            return {"sprint": sprint and legality.can_sprint(block, feet, to, status.food)}
        case do.Dig(at):
            ticks = legality.check_dig(block, feet, at, facts.items.get(status.held or ""))
            return {"ticks": ticks, "by_spawn": status.distance_from_spawn(at) <= SPAWN_PROTECTION}
        case do.Place():
            return _placing(primitive, now)
        case do.Toggle(at):
            bodies = [feet, *others, *(mob.at for mob in now.creatures)]
            return {"cells": legality.check_toggle(block, at, now.properties(at), bodies)}
        case do.Pillar(item):
            legality.check_pillar(facts, block, item, feet, others)
            require("opens" not in block(shifted(feet, 0, -1, 0)).traits, "a click would open the block stood on")
        case do.Craft(recipe, using, at):
            legality.check_recipe(facts, recipe, using)
            require_held(status.inventory, using)
            require(recipe.station != "smithing_table", "the bot cannot use a smithing table")
            require(
                not recipe.station or (at and block(at).name == recipe.station), f"there is no {recipe.station} there"
            )
            return {"at": at if recipe.station else None, "grid": _grid(primitive), "result": recipe.result}
        case do.Stoke(at) | do.Unload(at):
            require(block(at).name in legality.FURNACES, "there is no furnace there")
        case do.Toss(item, count):
            require_held(status.inventory, {item: count})
        case do.Wear(item):
            require(facts.items[item].worn_as, f"{item} cannot be worn")
            return {"part": facts.items[item].worn_as}
        case do.Attack(mob):
            winces = facts.mobs[now.creature(mob)[0].name].kind != "fixture"
            return {"part": now.part_to_strike(mob), "critical": now.jumps_for(primitive), "winces": winces}
        case do.Shoot(target):
            require_held(status.inventory, {"bow": 1, "arrow": 1})
            return {"ticks": timing.DRAW, "height": None if target is None else now.height_to_aim_at(target)}
        case do.Stare(mob):
            now.height_to_aim_at(mob)
            return {"ticks": timing.STARE}
        case do.RaiseShield():
            require_held(status.inventory, {"shield": 1})
        case do.UseOnMob(item, mob):
            creature = now.at_hand(mob)
            is_traded = (barter := facts.mobs[creature.name].barter) and barter.takes == item
            require(is_traded or facts.usage(item, creature.name), f"{item} does nothing to {creature.name}")
            require(not creature.spent, "it has nothing to give")
        case do.Use(item, at) if item == LIGHTER:
            legality.check_use(facts, block, item, at)
            click = click_for(block, feet, "fire", at, {})
            return {"kind": "place", "clicks": [vars(click)], "cells": [at], "properties": {}}
        case do.Use(item, at):
            legality.check_use(facts, block, item, at)
        case do.ThrowEye():
            require_held(status.inventory, {EYE: 1})
        case do.Eat(item):
            legality.check_eat(facts, item, status.food)
            return {"ticks": timing.EAT}
        case do.Fish(at):
            require_held(status.inventory, {"fishing_rod": 1})
            legality.check_fish(block, feet, at)
            return {"ticks": LONGEST_CAST}
        case do.Sleep(at):
            legality.check_sleep(facts, block, at, status.time_of_day)
            return {"night": (timing.SUNLESS.start, timing.SUNLESS.stop)}
        case do.Enchant(at, item, offer):
            legality.check_enchant(facts, block, at, item, status.inventory, status.enchanted)
            if offer is not None:
                require(offer in range(3), "the table has no such offer")
                require_held(status.inventory, {"lapis_lazuli": offer + 1})
        case do.Stash(at, item, count):
            require_held(status.inventory, {item: count})
            require(block(at).name in legality.CHESTS, "there is no chest there")
        case do.Say(_, str(name)):
            legality.check_whisper(name)
        case do.Fetch(at) | do.OpenChest(at):
            require(block(at).name in legality.CHESTS, "there is no chest there")
    return {}


def _placing(place: do.Place, now: BotSenses) -> dict[str, Any]:
    """Check a placement, and return its clicks, the cells that it fills, and the properties that count."""
    block, feet, at = now.block, now.status.position, place.at
    bodies = [feet, *(other.at for other in now.players)]
    placed = legality.check_place(now.facts, block, place.item, at, bodies, place.properties)
    wanted = block_states.chosen(placed.name, place.properties)
    is_there = block(at).name == placed.name
    old = now.properties(at) if is_there else {}
    require_held(now.status.inventory, {place.item: legality.count_to_place(placed, wanted, block(at), old)})
    is_double = wanted.get("type") == "double"
    clicks = [] if is_double and is_there else [click_for(block, feet, placed.name, at, wanted)]
    if is_double:
        clicks.append(click_to_double(at, old.get("type", "bottom")))
    return {
        "clicks": [vars(click) for click in clicks],
        "cells": list(block_states.cells_of(placed.name, at, wanted)),
        "properties": wanted,
    }


def _grid(craft: do.Craft) -> list[str | None]:
    """Return the item for each slot of the grid, row by row."""
    recipe, left, width = craft.recipe, Counter(craft.using), 3 if craft.recipe.station else 2
    cells = "".join(row.ljust(width) for row in recipe.shape) or "".join(
        str(index) * part.count for index, part in enumerate(recipe.ingredients)
    )
    grid: list[str | None] = [None] * width**2
    filled = [(slot, recipe.ingredients[int(cell)].options) for slot, cell in enumerate(cells) if cell != " "]
    for slot, options in sorted(filled, key=lambda pair: len(pair[1])):
        grid[slot] = item = next(item for item in options if left[item])
        left[item] -= 1
    return grid

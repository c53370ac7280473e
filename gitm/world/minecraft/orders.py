"""Turns a primitive into an order for the driver, once it has passed the checks that a server would not make."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from gitm.game.facts import GameFacts
from gitm.game.palette import FACES, Position, shifted
from gitm.world import primitives as do
from gitm.world.body import Status
from gitm.world.legality import (
    BlockAt,
    check_dig,
    check_move,
    check_pillar,
    check_place,
    check_recipe,
    require,
    require_held,
)


def order_for(
    primitive: do.Primitive, facts: GameFacts, status: Status, block: BlockAt, reaches: Callable[[Position], bool]
) -> dict[str, Any]:
    kind, feet = {"kind": type(primitive).__name__.lower()}, status.position
    if at := getattr(primitive, "at", None):
        require(reaches(at), "it is out of reach")
    match primitive:
        case do.Move(to):
            check_move(block, feet, to)
        case do.Dig(at):
            return kind | {"at": at, "ticks": check_dig(block, feet, at, facts.items.get(status.held or ""))}
        case do.Place(item, at):
            require_held(status.inventory, {item: 1})
            check_place(facts, block, item, at, [feet])
            return kind | asdict(primitive) | {"against": _support(block, at)}
        case do.Pillar(item):
            require_held(status.inventory, {item: 1})
            check_pillar(facts, block, item, feet)
            require("opens" not in block(shifted(feet, 0, -1, 0)).traits, "a click would open the block stood on")
        case do.Craft(recipe, using, at):
            check_recipe(facts, recipe, using)
            require_held(status.inventory, using)
            require(recipe.station != "smithing_table", "the bot cannot use a smithing table")
            require(
                not recipe.station or (at and block(at).name == recipe.station), f"there is no {recipe.station} there"
            )
            return kind | {"at": at if recipe.station else None, "grid": _grid(primitive), "result": recipe.result}
        case do.Stoke(at) | do.Unload(at):
            require(block(at).name == "furnace", "there is no furnace there")
        case do.Toss(item, count):
            require_held(status.inventory, {item: count})
    return kind | asdict(primitive)


def _support(block: BlockAt, at: Position) -> Position:
    beside = [shifted(at, *face) for face in reversed(FACES)]
    supports = [place for place in beside if block(place).shape == "solid" and "opens" not in block(place).traits]
    require(supports, "there is nothing to place it against")
    return supports[0]


def _grid(craft: do.Craft) -> list[str | None]:
    """The item for each slot of the grid, row by row."""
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

"""Recipes with ingredient groups, from minecraft-data's one recipe per variant and from our tables."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from gitm.game.rows import Ingredient, Recipe

Row = Mapping[str, Any]
Groups = Mapping[str, tuple[str, ...]]
Layout = tuple[int, tuple[str, ...], tuple[int, ...]]  # the count made, the shape, and each ingredient's count


def crafting_recipes(data: Row, names: Mapping[int, str], groups: Groups, tables: Row) -> Iterator[Recipe]:
    order = {name: index for index, name in names.items()}
    for key, rows in data.items():
        if (result := names.get(int(key))) is None:
            continue  # a recipe whose result depends on its input is filed under air
        variants = defaultdict(list)
        for row in rows:
            layout, items = _read(row, names)
            variants[layout].append(items)
        for (count, shape, counts), fillings in variants.items():
            for slots in _fold(fillings, groups):
                widened = [_widen(result, slot, order, groups, tables) for slot in slots]
                ingredients = [_ingredient(slot, n, groups) for slot, n in zip(widened, counts, strict=True)]
                yield _recipe(result, count, ingredients, shape)


def own_recipes(items: Collection[str], groups: Groups, tables: Row) -> Iterator[Recipe]:
    """Yield the recipes that our tables add: missing crafting recipes, dyeing, smithing and smelting."""
    for row in tables["recipes"]:
        if all(item in items for item in (row["result"], *(item for item, _ in row["of"]))):
            ingredients = [_ingredient((item,), count, groups) for item, count in row["of"]]
            yield _recipe(row["result"], row.get("count", 1), ingredients, tuple(row.get("shape", ())))
    for group in tables["dyed"]:
        for result in groups[group]:
            if (dye := result.replace(group.removeprefix("any_"), "dye")) in items and len(groups[group]) > 1:
                others = tuple(item for item in groups[group] if item != result)
                yield _recipe(result, 1, [_ingredient(others, 1, groups), _ingredient((dye,), 1, groups)], ())
    for gear in tables["upgrades"]:
        parts = ("netherite_upgrade_smithing_template", f"diamond_{gear}", "netherite_ingot")
        if all(part in items for part in parts):
            needs = tuple(_ingredient((part,), 1, groups) for part in parts)
            yield Recipe(result=f"netherite_{gear}", ingredients=needs, station="smithing_table")
    for result, inputs in tables["smelting"].items():
        options = tuple(item for name in inputs for item in groups.get(name, (name,)) if item in items)
        if result in items and options:
            yield Recipe(result=result, ingredients=(_ingredient(options, 1, groups),), station="furnace")


def _read(row: Row, names: Mapping[int, str]) -> tuple[Layout, tuple[str, ...]]:
    grid = row.get("inShape") or [row["ingredients"]]
    counts = Counter(cell for line in grid for cell in line if cell is not None)
    index = {cell: str(number) for number, cell in enumerate(counts)}
    shape = tuple("".join(index.get(cell, " ") for cell in line) for line in grid) if "inShape" in row else ()
    return (row["result"]["count"], shape, tuple(counts.values())), tuple(names[cell] for cell in counts)


def _fold(fillings: list[tuple[str, ...]], groups: Groups) -> list[list[set[str]]]:
    """Merge variants into one recipe when they differ in one ingredient, or only within known groups."""
    slots = [set(column) for column in zip(*fillings, strict=True)]
    varying = [slot for slot in slots if len(slot) > 1]
    if len(varying) <= 1 or all(any(slot <= set(group) for group in groups.values()) for slot in varying):
        return [slots]
    return [[{item} for item in filling] for filling in fillings]


def _widen(result: str, slot: set[str], order: Mapping[str, int], groups: Groups, tables: Row) -> tuple[str, ...]:
    """Put back the options of an ingredient for which minecraft-data lists only the first."""
    for pattern, wider in tables["widen"].items():
        for group in wider if fnmatchcase(result, pattern) else ():
            if slot <= set(groups[group]):
                slot = set(groups[group]) - {result}
    return tuple(sorted(slot, key=order.__getitem__))


def _ingredient(options: tuple[str, ...], count: int, groups: Groups) -> Ingredient:
    covering = [name for name, group in groups.items() if set(options) <= set(group) and len(group) - len(options) < 2]
    name = covering[0] if covering and len(options) > 1 else " or ".join(options)
    return Ingredient(name=name, options=options, count=count)


def _recipe(result: str, count: int, ingredients: list[Ingredient], shape: tuple[str, ...]) -> Recipe:
    large = max(len(shape), len(shape[0])) > 2 if shape else sum(part.count for part in ingredients) > 4
    station: Any = "crafting_table" if large else None
    return Recipe(result=result, count=count, ingredients=tuple(ingredients), shape=shape, station=station)

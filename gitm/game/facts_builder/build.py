"""Makes the game facts from minecraft-data's files and our own tables, which add what it lacks or has wrong."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from gitm.game.facts import GameFacts
from gitm.game.facts_builder.recipes import crafting_recipes, own_recipes
from gitm.game.rows import Block, BlockSource, Crop, Drop, Enchantment, Item, ItemUse, MobType

Row = Mapping[str, Any]
DATA_FILES = ("items", "blocks", "recipes", "foods")
ARMOUR_PIECES = ("helmet", "chestplate", "leggings", "boots")


def build_facts(version: str, credit: str, data: Row, tables: Row) -> GameFacts:
    """Build the facts from minecraft-data's parsed DATA_FILES (`data`) and our merged TOML `tables`."""
    names = {row["id"]: row["name"] for row in data["items"] if row["name"] != "air"}
    foods = {row["name"]: row for row in data["foods"]}
    items = {row["name"]: _item(row, foods, tables) for row in data["items"] if row["id"] in names}
    items |= {name: Item(name=name, title=title, stack=1 << 20, token=True) for name, title in tables["tokens"].items()}
    blocks = {row["name"]: _block(row, names, tables) for row in data["blocks"]}
    crops = tuple(Crop(**row) for row in tables["crops"])
    for crop in crops:
        young = {"name": crop.young, "drops": (Drop(item=crop.seed),)}
        blocks[crop.young] = blocks[crop.block].model_copy(update=young)
    groups = {name: _select(patterns, items) for name, patterns in tables["groups"].items()}
    mobs = {
        name: MobType(name=name, **row | {"drops": [drop for drop in row.get("drops", ()) if drop["item"] in items]})
        for name, row in tables["mobs"].items()
    }
    sources = [BlockSource(**row | {"blocks": _select(row["blocks"], blocks)}) for row in tables["sources"]]
    return GameFacts(
        version=version,
        credit=credit,
        floor=tables["floor"],
        dimensions=tables["dimensions"],
        passages=tables["passages"],
        kits=tables["kits"],
        skipped_articles=tables["skipped_articles"],
        items=items,
        blocks=blocks,
        recipes=(*crafting_recipes(data["recipes"], names, groups, tables), *own_recipes(items, groups, tables)),
        groups={name: members for name, members in groups.items() if members},
        families=tables["families"],
        fuels=tables["fuels"],
        scaffolds=_select(tables["scaffolds"], items),
        sources=tuple(source for source in sources if source.blocks),
        floors={area: block for area, block in tables["floors"].items() if block in blocks},
        mobs=mobs,
        mob_kinds=tables["mob_kinds"],
        biomes=tables["biomes"],
        biome_aliases=tables["biome_aliases"],
        crops=crops,
        usages=tuple(ItemUse(**row) for row in tables["usages"] if row.get("becomes", "air") in blocks),
        catches={item: weight for item, weight in tables["catches"].items() if item in items},
        catch_counts=tables["catch_counts"],
        enchantments={
            name: Enchantment(**row | {"on": _select(row["on"], items)}) for name, row in tables["enchantments"].items()
        },
        builds=tables["builds"],
        renamed=tables["renamed"],
        stand_ins=tables["stand_ins"],
        aliases=tables["aliases"],
    )


def _select(patterns: list[str], names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if _matches(name, patterns))


def _matches(name: str, patterns: list[str]) -> bool:
    """Return whether a glob matches the name, and none that starts with ! does."""
    hits = [pattern for pattern in patterns if fnmatchcase(name, pattern.removeprefix("!"))]
    return bool(hits) and not any(pattern.startswith("!") for pattern in hits)


def _first(name: str, table: Row, default: Any) -> Any:
    """Return the value under the first key, a list of globs with spaces between, that matches the name."""
    return next((value for key, value in table.items() if _matches(name, key.split())), default)


def _item(row: Row, foods: Row, tables: Row) -> Item:
    name = row["name"]
    tier, _, kind = name.rpartition("_")
    is_tool = tier in tables["tool_speeds"] and kind in ("pickaxe", "axe", "shovel", "hoe", "sword")
    damage, swing = _first(name, tables["weapons"], (1, 5))
    points = tables["armour"].get(tier) if kind in ARMOUR_PIECES else None
    return Item(
        name=name,
        title=row["displayName"],
        stack=row["stackSize"],
        durability=row.get("maxDurability", 0),
        tool=kind if is_tool or name == "shears" else None,
        speed=tables["tool_speeds"][tier] if is_tool else 1,
        burn_ticks=_first(name, tables["burn_ticks"], 0),
        food=foods.get(name, {}).get("foodPoints", 0),
        saturation=foods.get(name, {}).get("saturation", 0),
        sickens=tables["sickening"].get(name, 0),
        poisons=name in tables["poisonous"],
        leaves=tables["remainders"].get(name),
        damage=damage,
        swing=swing,
        armour=points[ARMOUR_PIECES.index(kind)] if points else 0,
        toughness=points[-1] if points else 0,
        enchantability=_first(name, tables["enchantability"], 0),
    )


def _block(row: Row, names: Mapping[int, str], tables: Row) -> Block:
    name = row["name"]
    materials = row["material"].split(";")
    shape = _first(name, tables["shapes"], "solid" if row["boundingBox"] == "block" else "open")
    breakable = row["diggable"] and row["hardness"] >= 0 and shape in ("open", "solid") and not name.endswith("_air")
    listed = [{"item": names[item]} for item in row["drops"] if item in names]
    drops = _first(name, tables["drops"], listed)
    wood, items = name.removesuffix("_leaves"), {*names.values(), *tables["tokens"]}
    drops = [drop | {"item": drop["item"].format(name=name, wood=wood)} for drop in drops]
    return Block(
        name=name,
        hardness=row["hardness"] if breakable else None,
        shape=shape,
        tool=next((tables["material_tools"][m] for m in materials if m in tables["material_tools"]), None),
        blades={kind: speed for m in materials for kind, speed in tables["blades"].get(m, {}).items()},
        harvest=tuple(names[int(item)] for item in row.get("harvestTools", ()) if int(item) in names),
        drops=tuple(Drop(**drop) for drop in drops if drop["item"] in items),
        traits=tuple(trait for trait, patterns in tables["traits"].items() if _matches(name, patterns)),
        light=row["emitLight"],
        resistance=row.get("resistance") or 0,
    )

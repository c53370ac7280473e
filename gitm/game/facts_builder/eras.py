"""Brings one version's minecraft-data into today's names, and our tables into that version's era."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from gitm.game.facts import version_key

Row = Mapping[str, Any]
BIOME_KEYS = ("biomes", "common_in")


def tables_for(version: str, tables: Row) -> dict[str, Any]:
    """Merge the eras of this version into the tables. An era's `drops` and `sources` apply only to their blocks."""
    merged = dict(tables)
    for era in tables["eras"]:
        if version_key(version) < version_key(era["before"]):
            merged |= era | {
                "drops": era.get("drops", {}) | merged["drops"],
                "sources": [*merged["sources"], *era.get("sources", ())],
            }
            merged = _without(merged, era.get("lacks", ()))
    return merged


def _without(tables: Row, lacking: Collection[str]) -> dict[str, Any]:
    """Take these mobs and biomes out of the tables, and with them the spawns and haunts that are only there."""

    def narrowed(row: Row) -> Row:
        return {**row, **{key: [name for name in row[key] if name not in lacking] for key in BIOME_KEYS if key in row}}

    def possible(rows: Iterable[Row]) -> list[Row]:
        return [row for row in map(narrowed, rows) if all(row.get(key, True) for key in BIOME_KEYS)]

    def mob(row: Row) -> Row:
        places = {key: possible(row[key]) for key in ("spawns", "other_haunts") if key in row}
        return {**row, **places, **({"haunt": narrowed(row["haunt"])} if "haunt" in row else {})}

    return {
        **tables,
        "mobs": {name: mob(row) for name, row in tables["mobs"].items() if name not in lacking},
        "biomes": {name: row for name, row in tables["biomes"].items() if name not in lacking},
        "biome_aliases": {alias: name for alias, name in tables["biome_aliases"].items() if name not in lacking},
        "sources": [narrowed(row) for row in tables["sources"]],
    }


def in_todays_names(data: Row, today: Row, legacy: Row, tables: Row) -> Row:
    """Return an old version's data with the names and ids of the current one."""
    renamed = tables["renamed"]
    rows = {
        kind: [row | {"name": renamed.get(row["name"], row["name"])} for row in data[kind]]
        for kind in ("items", "blocks", "foods")
    }
    if not tables["borrows_rows"]:
        return {**data, **rows}
    if tables["numeric_ids"]:
        names = {kind: {key: _bare(name, renamed) for key, name in legacy[kind].items()} for kind in legacy}
    else:
        names = {kind: {f"{row['id']}:0": row["name"] for row in rows[kind]} for kind in ("items", "blocks")}
    existed = {kind: set(found.values()) for kind, found in names.items()}
    kept = {kind: [row for row in today[kind] if row["name"] in existed[kind]] for kind in names}
    ids = {row["name"]: row["id"] for row in kept["items"] if row["name"] != "air"}
    new_ids = {key: ids[name] for key, name in names["items"].items() if name in ids}
    recipes = defaultdict(list)
    for row in itertools.chain.from_iterable(data["recipes"].values()):
        for recipe in _translated(row, new_ids):
            recipes[str(recipe["result"]["id"])].append(recipe)
    return {**kept, "foods": today["foods"], "recipes": recipes}


def _translated(row: Row, ids: Mapping[str, int]) -> Iterator[Row]:
    """Return the recipe in today's ids, once for each item that an ingredient without metadata stands for."""

    def key(cell: Any) -> str:
        return f"{cell['id']}:{cell.get('metadata', '')}" if isinstance(cell, dict) else f"{cell}:"

    def meanings(cell: str) -> list[int]:
        matching = [old for old in ids if old.startswith(cell)] if cell.endswith(":") else [cell]
        return list(dict.fromkeys(ids[old] for old in matching if old in ids))

    grid = row.get("inShape") or [row["ingredients"]]
    cells = list(dict.fromkeys(key(cell) for line in grid for cell in line if cell is not None))
    for result in meanings(key(row["result"]))[:1]:
        for choice in itertools.product(*map(meanings, cells)):
            lines = [[None if cell is None else choice[cells.index(key(cell))] for cell in line] for line in grid]
            shape = {"inShape": lines} if "inShape" in row else {"ingredients": lines[0]}
            yield shape | {"result": {"id": result, "count": row["result"]["count"]}}


def _bare(name: str, renamed: Mapping[str, str]) -> str:
    name = name.removeprefix("minecraft:").partition("[")[0]
    return renamed.get(name, name)

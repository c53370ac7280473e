import re
import shutil
import tarfile

import pytest

from gitm import paths
from gitm.game.digging import dig_ticks
from gitm.knowledge.facts import rebuild_facts

TIERS = {"Wooden": "wooden", "Stone": "stone", "Iron": "iron", "Diamond": "diamond", "Golden": "golden"}


@pytest.mark.parametrize(
    ("block", "tool", "seconds"),
    [
        ("oak_log", None, 3),
        ("stone", None, 7.5),
        ("stone", "wooden_pickaxe", 1.15),
        ("iron_ore", "wooden_pickaxe", 7.5),
        ("iron_ore", "iron_pickaxe", 0.75),
        ("deepslate_diamond_ore", "iron_pickaxe", 1.15),
        ("obsidian", "diamond_pickaxe", 9.4),
        ("cobweb", "shears", 0.4),
    ],
)
def test_dig_times_are_the_games(facts, block, tool, seconds):
    assert dig_ticks(facts.blocks[block], facts.items.get(tool)) == seconds * 20


def test_dig_times_equal_the_wikis_tables_for_every_natural_block(facts, outside_data):
    wanted = {
        f"{facts.items[name].title.replace(' ', '_')}.md": name for name in facts.source_of if name in facts.items
    }
    compared = 0
    with tarfile.open(outside_data / "wiki" / "pages.tar.gz") as archive:
        pages = {m.name.split("/")[-1]: archive.extractfile(m).read().decode() for m in archive if "/Block/" in m.name}
    for page, name in wanted.items():
        table = re.search(r"^\| Block .*?\n\n", pages.get(page, ""), re.DOTALL | re.MULTILINE)
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table[0].splitlines()] if table else []
        rows, block = {row[0]: row[1:] for row in rows if row}, facts.blocks[name]
        if block.hardness is None or f"{block.hardness:g}" not in rows.get("Hardness", ()):
            continue
        column = rows["Hardness"].index(f"{block.hardness:g}")
        for label, tier in {"Default": None, **TIERS}.items():
            if re.fullmatch(r"[\d.]+", (rows.get(label) or [""] * 9)[column]) and (block.tool or not tier):
                tool = facts.items[f"{tier}_{block.tool}"] if tier else None
                assert dig_ticks(block, tool) == round(float(rows[label][column]) * 20), (name, label)
                compared += 1
    assert compared > 250


def test_any_planks_and_any_form_of_a_log_go_into_one_recipe(facts):
    (table,) = facts.recipes_for["crafting_table"]
    assert table.ingredients[0].options == facts.groups["planks"]
    assert table.station is None
    assert "stripped_oak_wood" in facts.recipes_for["oak_planks"][0].ingredients[0].options
    assert facts.recipes_for["wooden_pickaxe"][0].station == "crafting_table"


def test_leaves_rarely_drop_apples_and_nether_wood_does_not_burn(facts):
    assert {drop.item: drop.chance for drop in facts.blocks["oak_leaves"].drops}["apple"] == 0.005
    assert [facts.items[name].burn_ticks for name in ("coal", "oak_planks", "warped_planks")] == [1600, 300, 0]
    assert facts.items["bread"].food == 5


def test_nothing_is_sought_in_the_wild_that_only_players_make(facts):
    assert facts.sources_of("red_tulip")
    assert not [block for source in facts.sources for block in source.blocks if block.startswith("potted_")]


def test_every_name_in_the_facts_is_an_item(facts):
    named = {drop.item for thing in (*facts.blocks.values(), *facts.mobs.values()) for drop in thing.drops}
    named |= {option for recipe in facts.recipes for part in recipe.ingredients for option in part.options}
    assert named | set(facts.recipes_for) <= set(facts.items)
    assert all(facts.groups.values())
    assert not facts.groups.keys() & facts.items.keys()


@pytest.mark.skipif(not shutil.which("npm"), reason="rebuilding the facts needs npm")
def test_the_shipped_facts_are_what_the_tables_build(tmp_path):
    built = rebuild_facts(folder=tmp_path)
    assert built.read_text() == paths.shipped("knowledge_base", "facts", built.name).read_text()

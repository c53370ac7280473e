"""The world's rules differ by seed, and only the knowledge base's text or the world's feedback tells."""

import re

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.game.palette import MIN_Y
from gitm.knowledge.base import ServerKnowledgeBase
from gitm.knowledge.index import name_key
from gitm.knowledge.server_wiki import NUMBERS, wiki_pages
from gitm.records.settings import ModelSettings, Parts
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain
from tests.planning.players import RULES, Answers, do, episode_of, play, scripted, tasks

CHANGES = tasks()["changed-rules/oak_boat"].rules
UNASSISTED = RULES.model_copy(update={"model": ModelSettings(model="openai:m"), "parts": Parts(assist=False)})
seeds = st.integers(0, 999)


def knowledge_of(resources, id_, seed):
    world = resources.for_task(tasks()[id_], seed)
    return world.pack, ServerKnowledgeBase(world.knowledge, None, world.wiki, world.pack.model_dump_json())


@given(seeds)
def test_a_pack_fits_the_grid_and_has_no_circle(facts, seed):
    pack = CHANGES.draw(facts, seed)
    assert pack == CHANGES.draw(facts, seed) != CHANGES.draw(facts, seed + 1)
    assert all(sum(part.count for part in recipe.ingredients) <= 9 for recipe in pack.recipes)
    world, needs = pack.applied_to(facts), nx.DiGraph()
    for recipe in world.recipes:
        if recipe.station != "furnace":
            needs.add_edges_from((recipe.result, item) for part in recipe.ingredients for item in part.options)
    for recipe in pack.recipes:
        assert not any(nx.has_path(needs, part.name, recipe.result) for part in recipe.ingredients)


@given(seeds)
def test_a_page_states_each_ingredient_with_its_amount(facts, seed):
    pack = CHANGES.draw(facts, seed)
    pages = {page.title: f" {name_key(page.text)} " for page in wiki_pages(facts, pack, seed)}
    for recipe in pack.recipes:
        for part in recipe.ingredients:
            amounts = (name_key(f"{number} {part.name}") for number in (part.count, NUMBERS[part.count]))
            assert any(f" {amount} " in pages[facts.items[recipe.result].title] for amount in amounts)


def test_retrieval_gives_the_changed_rule_and_nothing_stale(resources, facts):
    pack, knowledge = knowledge_of(resources, "changed-rules/oak_boat", 1)
    drop = {block: facts.blocks[block].drops[0].item for block in (*CHANGES.tools, *CHANGES.heights)}
    for name in (*CHANGES.recipes, *drop, *drop.values(), "any_coal"):
        quotation = knowledge.on_item(name)
        assert 0 < len(quotation.text) < 350
        assert [source.partition(",")[0] for source in quotation.sources] == ["the server's wiki"]
    for block, tool in pack.tools:
        assert name_key(tool) in name_key(knowledge.on_item(drop[block]).text)
    for band in pack.ores:
        assert re.search(rf"y = {band.middle}\b", knowledge.on_item(drop[band.ore]).text)
    for name in ("log", "planks", "bowl", "cobblestone", "raw_iron", "oak_slab", "emerald", "diamond_pickaxe"):
        assert (quotation := knowledge.on_item(name)).text and "wiki" not in str(quotation.sources)
        assert not re.search("y = -56|stone and coal", quotation.text)


def test_discovery_has_the_same_worlds_and_no_text_on_them(resources):
    told, untold = (knowledge_of(resources, f"{track}/oak_boat", 1) for track in ("changed-rules", "discovery"))
    assert told[0] == untold[0] and "wiki" not in str(untold[1].on_item("oak_boat"))
    assert len({told[1].digest, untold[1].digest, knowledge_of(resources, "discovery/oak_boat", 2)[1].digest}) == 3
    differing = {"id": True, "scenario": True, "max_calls": True, "rules": {"is_documented"}}
    for task in (task for task in tasks().values() if task.scenario == "discovery"):
        twin = tasks()[task.id.replace("discovery", "changed-rules")]
        assert task.model_dump(exclude=differing) == twin.model_dump(exclude=differing)


def test_a_failed_craft_says_what_the_recipe_takes(resources):
    episode, events = episode_of(resources, "discovery/oak_boat"), []
    play(scripted(episode, [do("craft", "oak_boat")]), [events.append])
    (part,) = (
        one
        for one in episode.resources.facts.recipes_for["oak_boat"][0].ingredients
        if one.name not in episode.task.inventory
    )
    assert f"{part.count} {part.name}" in next(event for event in events if event.kind == "feedback").feedback.message


def test_a_moved_ore_lies_only_in_its_band_and_the_interface_knows_no_height(resources):
    world = resources.for_task(tasks()["changed-rules/copper"], 3)
    terrains = GeneratedTerrain(world.palette, 3, world.pack.ores), GeneratedTerrain(resources.palette, 3)
    moved, usual = (np.array([terrain.chunk((x, 0)) for x in range(8)]) for terrain in terrains)
    for band in world.pack.ores:
        heights = world.palette.mask(world.facts.variants(band.ore))[moved].nonzero()[-1] + MIN_Y
        assert band.low - 4 <= heights.min() <= heights.max() <= band.high + 4
        assert world.facts.source_of[band.ore].y is None
    iron = world.palette.mask(world.facts.variants("iron_ore"))
    assert (iron[moved] == iron[usual]).all()


@pytest.mark.parametrize("name", ["oak_boat", "furnace", "shield", "pumpkin", "coal"])
def test_the_rules_believe_the_usual_game_and_fail(resources, name):
    assert not play(episode_of(resources, f"changed-rules/{name}")).success


@pytest.mark.parametrize("track", ["changed-rules", "discovery"])
def test_a_model_is_quoted_the_wiki_only_where_the_changes_are_documented(resources, track):
    answers = Answers(lambda question: {})
    episode = episode_of(resources, f"{track}/oak_boat", 1, UNASSISTED, answers)
    play(episode)
    asked = answers.questions[0].messages[-1][1]
    assert ("Crafting:" in asked, "5 oak_planks" in asked) == (track == "changed-rules", track == "discovery")
    assert episode.components.imported is None

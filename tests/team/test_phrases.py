"""Phrases, what an agent knows, and how a goal tree is divided."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.knowledge.facts import load_facts
from gitm.records.plans import Objective, State
from gitm.records.teams import EVERY, Role
from gitm.team.known_recipes import KnownRecipes
from gitm.team.rules.bill_of_materials import make_bill
from gitm.team.rules.phrases import Phrase, PhraseKind, parse_phrase
from gitm.team.rules.team_status import TeamStatus
from gitm.world.primitives import LONGEST_LINE

NAMES = st.sampled_from(sorted(load_facts().items))
ITEMS = st.dictionaries(NAMES, st.integers(0, 2304), max_size=36)
PLACES = st.tuples(st.integers(-30_000_000, 30_000_000), st.integers(-64, 319), st.integers(-30_000_000, 30_000_000))


@given(kind=st.sampled_from(PhraseKind), name=NAMES, items=ITEMS, at=PLACES)
def test_what_is_said_is_understood_and_fits_the_chat(facts, kind, name, items, at):
    lines = list(Phrase(kind, name, items, at).lines())
    heard = [parse_phrase(facts, line) for line in lines]
    assert max(map(len, lines)) <= LONGEST_LINE and heard[0].kind is kind
    meant = {"name": heard[0].name, "at": heard[0].at, "items": {k: n for one in heard for k, n in one.items.items()}}
    said = {"name": name, "at": at, "items": items}
    assert all(meant[slot] == said[slot] for slot in said if f"{{{slot}}}" in kind.value)


@pytest.mark.parametrize("text", ["", "hello", "I will get nonsense.", "I will get stick. And more", "/op gitm1"])
def test_other_words_mean_nothing(facts, text):
    assert parse_phrase(facts, text) is None


def test_sharing_out_the_blocks_comes_before_the_first_stage(facts):
    shared = parse_phrase(facts, "I have finished step 5 of sharing out the blocks.")
    assert shared.step < parse_phrase(facts, "I have finished stage 0, round 1.").step


@given(needs=ITEMS)
def test_a_bill_of_any_length_reaches_the_board_whole(facts, needs):
    board = TeamStatus(facts, ["a", "b"], "b")
    for line in Phrase(PhraseKind.NEED, items=needs).lines():
        board.note("a", parse_phrase(facts, line))
    assert board.members["a"].needs == needs


def test_a_hidden_recipe_is_learnt_only_from_its_exact_ingredients(resources):
    known_recipes, held = KnownRecipes(resources.decomposer, Role(hidden=(EVERY,))), {"iron_ingot": 4, "redstone": 1}
    state, objectives = State(inventory=held, stations=("crafting_table",)), [Objective(name="compass")]
    assert not any(known_recipes.learn("compass", guess) for guess in ([], ["iron_ingot"], [*held, "stick"]))
    assert not known_recipes.facts.recipes and not known_recipes.for_itself.decompose(objectives, state).feasible
    assert known_recipes.learn("compass", held) and known_recipes.for_itself.decompose(objectives, state).feasible
    assert {recipe.result for recipe in known_recipes.facts.recipes} == {"compass"}


@pytest.mark.parametrize(
    ("objective", "hands", "items", "ores"),
    [
        ("iron_chestplate", 2, {"iron_ingot": 8}, ("raw_iron",)),
        ("bread", 2, {"wheat": 3}, ()),
    ],
)
def test_a_bill_holds_what_anyone_can_bring(resources, objective, hands, items, ores):
    state = State(stations=("crafting_table",))
    bill = make_bill(resources.facts, resources.decomposer, [Objective(name=objective)], state, {}, hands)
    assert (bill.items, bill.ores) == (items, ores)

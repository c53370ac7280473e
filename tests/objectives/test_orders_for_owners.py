"""How orders to bring, store, take, come, follow and guard are read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.decomposer.objectives import goal_tree
from gitm.objectives.grammar import FreeRequestError
from gitm.objectives.parser import read_instruction, read_objectives
from gitm.objectives.scoring import at_start, check_objectives, is_endless
from gitm.records.errors import InputError
from gitm.records.plans import State

OWNERS = ("Alex", "Big_Bob")
READINGS = {
    "bring me a diamond": "give 1 diamond",
    "Could you please fetch me a diamond and 3 logs?": "give 1 diamond, give 3 log",
    "take 3 logs to me": "give 3 log",
    "bring 3 logs over here": "give 3 log",
    "bring me 2 iron ore from the chest": "give 2 raw_iron",
    "bring me something to eat": "give 1 food",
    "get 3 logs and bring them back to me, then eat": "give 3 log, eat 1 food",
    "cook 3 beef and give them to me": "give 3 cooked_beef",
    "craft a chest and give it to me": "craft 1 chest, give 1 chest",
    "bring me a chest": "give 1 chest",
    "bring me a pumpkin or a melon": "give 1 pumpkin or give 1 melon",
    "give me everything you have": "give 1 everything",
    "hand over all your stuff": "give 1 everything",
    "put 12 logs in a chest": "store 12 log",
    "get 5 logs and put them into the chest": "store 5 log",
    "bring 2 sticks and a torch to the chest": "store 2 stick, store 1 torch",
    "put everything away": "store 1 everything",
    "stash a stack of dirt": "store 64 dirt",
    "take 3 bread from the chest": "take 3 bread",
    "get a torch out of my chest and give it to me": "take 1 torch, give 1 torch",
    "take all the logs and the pickaxe from the chest": "take_all 1 log, take 1 pickaxe",
    "get me 3 logs": "obtain 3 log",
    "come": "come 1 owner",
    "come back to me": "come 1 owner",
    "come here and give me 2 sticks": "come 1 owner, give 2 stick",
    "come to 10 64 -3": "go_to 1 [10, 64, -3]",
    "follow me": "follow 1 owner",
    "come with me": "follow 1 owner",
    "follow me for half a minute": "follow 30 second",
    "protect me for 2 minutes": "guard 120 second",
}


@pytest.mark.parametrize(("text", "reading"), READINGS.items())
def test_an_order_is_read(facts, text, reading):
    objectives = read_objectives(facts, text)
    assert ", ".join(map(str, objectives)) == reading
    check_objectives(facts, objectives)


@pytest.mark.parametrize("text", [text for text, reading in READINGS.items() if not reading.startswith(("obt", "go_"))])
def test_a_task_file_has_no_owner_and_no_chest_and_leaves_such_words_to_a_judge(facts, text):
    assert [one.deed for one in read_instruction(facts, text)] == ["free"]


@pytest.mark.parametrize(
    ("text", "player"),
    [
        *(("give me a stick", "Alex"), ("give BIG_BOB a stick", "Big_Bob"), ("take a stick to big bob", "Big_Bob")),
        *(("follow Big_Bob", "Big_Bob"), ("go to alex", "Alex"), ("guard me", "Alex"), ("store a stick", None)),
    ],
)
def test_me_is_the_speaker_and_any_owner_can_be_named(facts, text, player):
    assert [one.player for one in read_objectives(facts, text, owners=OWNERS, speaker="Alex")] == [player]


@pytest.mark.parametrize(
    "text",
    [
        *("give Mallory a diamond", "give a diamond to Mallory", "follow the river", "guard the house", "come up"),
        *("put a torch on the wall", "put 3 logs in the furnace", "take 3 logs", "bring me 3 logs tomorrow"),
        *("give me 30 experience", "follow me for ever so long", "give me 2 sticks and give Alex 2 sticks"),
    ],
)
def test_no_demand_and_no_stranger_is_passed_over(facts, text):
    with pytest.raises(FreeRequestError):
        read_objectives(facts, text, owners=OWNERS)


@pytest.mark.parametrize(
    ("text", "fault"), [("bring me 40 shears", "36 slots"), ("guard me for 2 hours", "38 minutes")]
)
def test_too_much_is_refused(facts, text, fault):
    with pytest.raises(InputError, match=fault):
        read_objectives(facts, text)


def test_only_company_with_no_time_is_endless(facts):
    texts = ("follow me", "get a log and guard me", "guard me for a minute", "come")
    assert [is_endless(read_objectives(facts, text)) for text in texts] == [True, True, False, False]


@given(held=st.integers(0, 99), given_before=st.integers(0, 99), asked=st.integers(1, 99))
def test_a_count_is_of_this_order_alone_and_an_open_one_is_all_that_is_held(facts, held, given_before, asked):
    state = State(inventory={"birch_log": held}, deeds={"give oak_log": given_before})
    for text, count in ((f"give me {asked} logs", asked), ("give me the logs", held or 1), ("give me a log", 1)):
        assert [one.count for one in at_start(facts, read_objectives(facts, text), state)] == [given_before + count]


@pytest.mark.parametrize("text", ["bring me 2 sticks and 3 dirt", "put 2 sticks and 3 dirt in a chest"])
def test_several_things_are_all_got_before_the_first_is_handed_over(resources, text):
    steps = goal_tree(resources.facts, resources.decomposer, read_objectives(resources.facts, text), State()).steps
    assert [goal.is_item for goal in steps] == [True] * (len(steps) - 2) + [False] * 2
    assert [goal.count for goal in steps if goal.object == "chest"] == [1] * ("chest" in text)

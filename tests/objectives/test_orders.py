"""Owners' lines, as players type them."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.objectives.orders import Known, Step, may_be_chatter, read_order, without_address
from gitm.records.errors import InputError

WORDINGS = {
    Step("stop"): ["stop", "STOP!", "stop it", "cancel that", "never mind", "stop stop"],
    Step("status"): [
        "what are you doing?",
        "what r u doing",
        "where are you going",
        "status",
        "are you done yet",
        "hey, how's it going",
    ],
    Step("goal", "get 3 logs"): ["get 3 logs and then stop", "Get 3 logs. Then stop.", "get 3 logs, and stop there"],
    Step("inventory"): ["what do you have", "inventory", "inv", "what's in your inventory?", "what have you got"],
    Step("inventory", "log"): ["how many logs do you have", "do you have any logs?"],
    Step("dismiss", "follow"): ["please stop following me", "don't follow me"],
    Step("dismiss", "guard"): ["stop guarding", "stop protecting me"],
    Step("places", "chest"): ["where is the chest", "where are the chests?"],
    Step("empty_chest", "chest"): ["take everything from the chest", "empty the chest"],
    Step("position"): ["where are you", "where r u?", "coords"],
    Step("places", "home"): ["where is home", "where's our base?"],
    Step("recipe", "a bow and an arrow"): ["how do I make a bow and an arrow?", "recipe for a bow and an arrow"],
    Step("help"): ["help", "what can you do?", "!help"],
    Step("greeting"): ["hi", "hello there"],
    Step("thanks"): ["thanks", "thank you!", "ok"],
    Step("set_home"): ["this is home", "This is our base.", "sethome", "remember this place as home", "name this home"],
    Step("name_place", "caf\u00e9"): ["call this caf\u00e9", "call this cafe\u0301"],
    Step("set_home", at=(1, 64, -3)): ["this is home at 1 64 -3", "home is at 1.5, 64, -2.2"],
    Step("name_place", "big farm"): ["remember this place as Big Farm", "call this the big farm"],
    Step("forget", "mine"): ["forget mine", "forget about the mine"],
    Step("use_chest"): ["use this chest", "this is your chest", "you can use this chest"],
    Step("locate", at=(5, 70, 9)): ["I'm at 5 70 9", "i am at 5/70/9"],
    Step("go", "home"): ["go home", "go back home", "return to base", "could you come home please", "go to home"],
    Step("go", "mine"): ["go to mine", "go to the mine", "please go to mine"],
    Step("go", "old oak"): ["walk to the Old Oak"],
    Step("come"): ["come", "come here", "come to me", "get over here", "come back"],
    Step("follow"): ["follow", "follow me", "come with me", "stay with me"],
    Step("guard"): ["guard me", "protect me"],
    Step("guard", "protect alex"): ["protect Alex"],
    Step("goal", "follow me for 2 minutes"): ["follow me for 2 minutes"],
    Step("stay"): ["stay", "wait here", "stay put", "don't move"],
    Step("give", "it"): ["give it to me", "bring them here", "give me that", "hand it over"],
    Step("give", "everything"): ["give me everything", "give me all your stuff"],
    Step("store", "it"): ["put it in the chest", "store them", "put those away"],
    Step("store", "everything"): ["put everything in the chest", "empty your inventory"],
    Step("goal", "go to 10 64 -21"): ["go to 10.7, 64, -20.5"],
    Step("goal", "12 logs"): ["12 logs", "\ufeff12 Logs\r"],
    Step("goal", "go to sleep"): ["go to sleep"],
}


@pytest.fixture(scope="module")
def known(facts):
    return Known(facts, frozenset(("mine", "old oak")), ("Alex",))


@pytest.mark.parametrize("step", WORDINGS, ids=str)
def test_each_command_is_read_in_the_words_that_players_use(known, step):
    assert {text: read_order(known, text) for text in WORDINGS[step]} == dict.fromkeys(WORDINGS[step], (step,))


@pytest.mark.parametrize("text", ["stay there and stop", "come here and stop", "get 3 logs, stop"])
def test_a_stop_that_does_not_close_an_errand_is_kept(known, text):
    assert read_order(known, text)[-1] == Step("stop")


def test_commands_and_goals_follow_each_other_in_one_line(known):
    text = "Stop. Get 2 logs and 3 dirt, then put them in the chest, remember this as shed and go to shed"
    assert read_order(known, text) == (
        Step("stop"),
        Step("goal", "get 2 logs and 3 dirt"),
        Step("store", "it"),
        Step("name_place", "shed"),
        Step("go", "shed"),
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("go to the barn", "no place called barn"),
        ("get 3 dimonds", "diamond"),
        ("come here and tame a wolf", "tame a wolf"),
        ("this is home at 0 900 0", "outside the world"),
        (f"remember this place as {'x' * 33}", "32 characters"),
        ("log " * 300, "longer than"),
    ],
)
def test_a_line_with_a_part_that_cannot_be_done_is_refused_whole(known, text, reason):
    with pytest.raises(InputError, match=reason):
        read_order(known, text)


@pytest.mark.parametrize("text", ["Digger, come", "@digger come", "hey gitm: come", "come, digger!"])
def test_the_bots_name_is_taken_off(text):
    assert without_address(text, "Digger") == ("come", True)


@pytest.mark.parametrize(
    ("text", "is_chatter"),
    [("diamonds!", True), ("hi", True), ("I need to sleep", True), ("12 logs", False), ("get wood", False)],
)
def test_talk_among_players_is_told_from_orders(known, text, is_chatter):
    assert may_be_chatter(text, read_order(known, text)) == is_chatter


WORDS = sorted({word for texts in WORDINGS.values() for text in texts for word in text.split()} | {"and", ",", "then"})


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_line_gives_steps_or_a_refusal_at_once(known, text):
    started = time.process_time()
    try:
        assert read_order(known, text)
    except InputError as error:
        assert str(error)
    assert time.process_time() - started < 1

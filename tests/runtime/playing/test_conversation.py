"""Orders with a model, which a server on loopback plays."""

import json
import threading
import time

import pytest

from tests.model_server import Reply, in_turn, queries, sensible, serving, settings


def chat(say="", *orders, free_task=False):
    return json.dumps({"orders": orders, "free_task": free_task, "say": say})


def test_an_unclear_request_gets_a_question_and_the_answer_becomes_orders(household):
    script = in_turn(chat("Which one?"), chat("", "fly to the moon"), chat("Coming.", "give me 2 bread"), to="Owner:")
    with serving(script) as (url, requests):
        session = household.start(model=settings(url), inventory={"bread": 2})
        orders = household.run("I could use that thing", "the edible one", "come here", "what do you have")
    assert [(order.status, order.reply) for order in orders[:2]] == [
        ("done", "Which one?"),
        ("done", "Done: I handed over 2 bread."),
    ]
    asked = queries(requests, "answer")
    assert len(asked) == 3 and "Which one?" in asked[1] and "sent back" in asked[2]
    assert session.summary()["owner_inventory"] == {"bread": 2} and orders[3].reply == "I have nothing."


def test_a_request_that_no_order_covers_goes_to_the_request_interpreter(household):
    def script(query):
        if "Owner:" in query:
            return chat("I'll try.", free_task=True)
        return '{"goals": [{"item": "dirt", "count": 2}]}' if "Wish:" in query else sensible(query)

    with serving(script) as (url, _):
        household.start(model=settings(url), break_built=True)
        (order,) = household.run("something to build with")
    assert (order.status, order.reply) == ("done", "Done: I got 2 dirt.")


def test_everyday_orders_idling_and_strangers_cost_no_call(household, scene):
    with serving(sensible) as (url, requests):
        session = household.start(model=settings(url), keeps_time=True)
        for line in ("go to 12 64 0", "come", "this is home", "help", "go home", "stay", "stop"):
            session.order(line)
            household.play(15)
        session.order("tell me a joke", "Mallory")
        household.play(100)
    assert requests == [] and household.statuses[1] == ("come", "done")


def test_a_failing_model_is_reported_and_the_bot_lives_on(household):
    with serving(lambda query: Reply("no such key", status=401)) as (url, _):
        household.start(model=settings(url))
        talk, goal, walk = household.run("tell me a joke", "get a log", "go to 8 64 0")
    assert (talk.status, goal.status, walk.status) == ("failed", "failed", "done")
    assert "401" in talk.reply and "could not ask my model" in goal.reply


def test_a_providers_error_is_shown_on_the_terminal_and_not_in_the_chat(household):
    with serving(lambda query: Reply("no such key as sk-1234", status=401)) as (url, _):
        session = household.start(model=settings(url))
        for text in ("tell me a joke", "get a log"):
            session.order(text, "Alex")
        session.finish()
        session.serve()
        session.leave()
    chat = [line.text for line in household.said]
    assert sum("401" in reply for reply in household.replies) == 2 == sum("could not ask" in line for line in chat)
    assert not any("401" in line or "127.0.0.1" in line for line in chat)


def test_once_the_budget_is_spent_it_says_so_and_plans_by_rules(household):
    with serving(sensible) as (url, requests):
        household.start(model=settings(url, max_calls=1))
        first, second = household.run("get a log", "get a log")
    assert (first.status, second.status, len(requests)) == ("failed", "done", 1)
    assert "--max-calls 1" in first.reply and "by my rules" in first.reply


@pytest.mark.parametrize("line", ["get a log", "tell me a joke"])
def test_questions_and_stop_get_through_while_the_model_thinks(household, line):
    asked, released = threading.Event(), threading.Event()

    def script(query):
        asked.set()
        released.wait(30)
        return Reply(status=400)

    with serving(script) as (url, _):
        session = household.start(model=settings(url))
        (thread := threading.Thread(target=session.serve, daemon=True)).start()
        order = session.order(line)
        assert asked.wait(60) and session.order("where are you").wait(5)
        started = time.monotonic()
        session.stop()
        assert order.wait(5) and order.status == "cancelled" and time.monotonic() - started < 1
        assert (after := session.order("go to 6 64 0")).wait(20) and after.status == "done"
        released.set()
        session.close()
        thread.join(10)


def test_a_stop_among_free_words_does_not_wait_for_the_model(household):
    statuses = []

    def script(query):
        statuses.append(staying.status)
        return chat("Sorry.")

    with serving(script) as (url, _):
        session = household.start(model=settings(url))
        staying = session.order("stay")
        (order,) = household.run("stop, that is my wall")
    assert statuses == ["cancelled"] and order.reply == "Sorry."

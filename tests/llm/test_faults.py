"""Servers that refuse, fail or miscount, behind each provider's real client."""

import json
import time
from contextlib import contextmanager
from email.utils import formatdate
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.evaluation.workers import workers
from gitm.llm.budget import BudgetMeter
from gitm.llm.client import transport
from gitm.llm.client.chat import ChatClient, warn_once
from gitm.llm.client.http_reply import HttpReply
from gitm.llm.exchange import Answer
from gitm.llm.model import Model
from gitm.llm.replies import BadReplyError
from gitm.records.errors import InputError, ModelError
from gitm.records.plans import Record
from gitm.runtime.doctor import examine
from tests.in_process import answer, gitm
from tests.llm.test_chat import HELLO, KEY, SCHEMA, ask, every_provider, keys  # noqa: F401
from tests.model_server import Reply, anthropic, in_turn, openai, sensible, serving, settings

CAPPED = HELLO.model_copy(update={"most_tokens": 77})
RESPONSES_ONLY = Reply("This model is only supported in v1/responses and not in v1/chat/completions.", status=404)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_WAIT", 0.001)
    warn_once.cache_clear()


@contextmanager
def scripted(model, *replies, **options):
    """Yields the settings of a model that gives these replies in turn, and the requests."""
    with serving(in_turn(*replies, to=""), **options) as (url, requests):
        yield settings(url if model.startswith("openai") else url.removesuffix("/v1"), model=model), requests


def test_a_refused_schema_is_in_the_result_and_its_replay_and_is_told_once(home, tmp_path):
    with serving(sensible, refuses=["response_format", "temperature"]) as (url, _):
        done = gitm("solve", "stick", "--model", "m", "--base-url", url, "--out", tmp_path / "run", "--json")
    live = json.loads(done.stdout)
    assert live["model_calls"] > 1
    assert done.stderr.count("refuses the JSON schema") == 1
    again = answer("solve", "--replay", tmp_path / "run")
    assert live["refused_parameters"] == again["refused_parameters"] == ["JSON schema", "temperature"]


@pytest.mark.parametrize(
    ("provider", "complaint"),
    [
        ("azure", Reply("Invalid parameter: 'response_format' of type 'json_schema' is not supported", status=400)),
        ("anthropic", Reply("output_config.format: too many optional parameters", status=400)),
        ("ollama", Reply(body={"error": "invalid JSON schema in format"}, status=500)),
    ],
)
def test_each_provider_is_asked_again_without_a_schema_that_it_refuses(provider, complaint):
    with serving(lambda query: complaint if "boolean" in str(requests[-1]) else "fine") as (url, requests):
        got = ChatClient(settings(url.removesuffix("/v1"), model=f"{provider}:m")).answer(HELLO)
    assert (got.text, got.refused_parameters) == ("fine", ("JSON schema",))


def test_a_parameter_is_kept_if_leaving_it_out_did_not_help():
    with scripted("openai:m", *[Reply("database schema is locked", status=400)] * 3, "fine") as (model, requests):
        with pytest.raises(ModelError, match="database schema is locked"):
            (chat := ChatClient(model)).answer(HELLO)
        assert chat.answer(HELLO).refused_parameters == ()
    assert "response_format" in requests[-1]


@pytest.mark.parametrize(
    "words",
    [
        "Unsupported value: 'messages[0].role' does not support 'system' with this model.",
        "System role not supported",
        "Developer instruction is not enabled for models/gemma",
        "Conversation roles must alternate user/assistant/user/assistant/...",
    ],
)
def test_the_system_text_leads_the_users_where_the_role_is_refused(words):
    with scripted("openai:m", Reply(words, status=400), "fine") as (model, requests):
        assert ChatClient(model).answer(HELLO).refused_parameters == ("system role",)
    assert requests[1]["messages"] == [{"role": "user", "content": "Be brief.\n\nhello"}]


def test_a_claude_model_that_takes_no_temperature_is_asked_without():
    with scripted("anthropic:claude-sonnet-5-5", "fine") as (model, requests):
        got = ChatClient(model).answer(HELLO)
    assert (got.text, got.refused_parameters, len(requests)) == ("fine", ("temperature",), 1)


def test_a_failure_before_any_request_gives_its_cause_and_does_not_blame_the_address():
    with (
        scripted("openai:m", "fine") as (model, requests),
        pytest.raises(ModelError, match=r"Nothing was sent.*TypeError") as fault,
    ):
        ChatClient(model).answer(HELLO.model_copy(update={"reply_schema": {"description": object()}}))
    assert ("base-url" in str(fault.value), requests) == (False, [])


def test_a_key_that_was_copied_badly_is_named_and_not_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first\nsecond")
    with pytest.raises(InputError, match=r"^OPENAI_API_KEY holds a character that no key has\. Copy the key again\.$"):
        ChatClient(settings("http://127.0.0.1:1/v1"))


def test_a_model_that_needs_the_responses_api_is_asked_there_from_then_on():
    replies = Reply("fine", tokens=(11, 7)), Reply("f", cut_off=True), Reply(refusal="No.")
    with scripted("openai:gpt-5.5-pro", RESPONSES_ONLY, *replies) as (model, requests):
        chat = ChatClient(model)
        first, second, third = (chat.answer(CAPPED) for _ in replies)
    assert first == Answer(text="fine", prompt_tokens=11, completion_tokens=7, refused_parameters=("temperature",))
    assert (second.cut_off, third.refusal) == (True, "No.")
    assert [request["path"] for request in requests] == ["/v1/chat/completions", *["/v1/responses"] * 3]
    sent = requests[1]
    assert (sent["text"]["format"]["schema"], sent["max_output_tokens"], sent["store"]) == (SCHEMA, 77, False)


def test_azure_says_how_to_reach_a_model_that_needs_the_responses_api():
    with pytest.raises(ModelError, match="ends in /openai/v1"):
        ask("azure", RESPONSES_ONLY)


@every_provider
@pytest.mark.parametrize(
    ("body", "told"),
    [
        ({"error": {"message": f"Upstream is\n\x1b[2Joverloaded, {KEY}", "code": 502}}, "overloaded"),
        ({"error": "model runner stopped"}, "model runner stopped"),
        ({"choices": [], "note": "warming up"}, "warming up"),
        (b"", "no answer"),
    ],
    ids=range(4),
)
def test_a_failure_sent_with_200_is_tried_again_and_shown_in_the_servers_words(
    provider, body, told, caplog, monkeypatch
):
    monkeypatch.setenv("OLLAMA_API_KEY", KEY)
    with scripted(f"{provider}:m", Reply(body=body), "fine", Reply(body=body)) as (model, requests):
        chat = ChatClient(model)
        assert chat.answer(HELLO).text == "fine"
        assert (told in caplog.text, caplog.text.count("Trying again")) == (True, 1)
        with pytest.raises(ModelError, match=told) as fault:
            chat.answer(HELLO)
    assert len(requests) == 5
    assert not any(text in f"{fault.value} {caplog.messages}" for text in ("base-url", "TypeError", KEY, "\x1b"))


def test_an_error_inside_a_choice_is_not_taken_for_an_answer():
    body = openai(Reply("half"))
    body["choices"][0]["error"] = {"message": "provider went away"}
    with pytest.raises(ModelError, match="provider went away"):
        ask("openai", Reply(body=body))


@every_provider
def test_a_web_page_in_place_of_an_api_points_to_the_address(provider):
    with pytest.raises(ModelError, match=r"Welcome.*--base-url"):
        ask(provider, Reply(body=b"<html>Welcome</html>", headers={"Content-Type": "text/html"}))


@pytest.mark.parametrize(
    ("provider", "status", "error"),
    [
        ("openai", 429, {"message": "You exceeded your current quota", "code": "insufficient_quota"}),
        ("openai", 402, {"message": "Payment required"}),
        ("openai", 200, {"message": "This request needs more", "code": 402}),
        ("anthropic", 400, {"message": "Your credit balance is too low", "type": "invalid_request_error"}),
    ],
)
def test_credit_that_has_run_out_is_said_at_once(provider, status, error):
    with (
        scripted(f"{provider}:m", Reply(status=status, body={"error": error})) as (model, requests),
        pytest.raises(ModelError, match=f"credit has run out.*{error['message']}"),
    ):
        ChatClient(model).answer(HELLO)
    assert len(requests) == 1


@pytest.mark.parametrize("wait", [lambda: 3600, lambda: formatdate(time.time() + 3600, usegmt=True)])
def test_a_long_wait_is_reported_and_not_sat_out(wait):
    with pytest.raises(ModelError, match=r"next try would be in 3[56]\d\d seconds"):
        ask("openai", Reply(status=429, headers={"Retry-After": wait()}))


@pytest.mark.parametrize(
    ("provider", "told"), [("openai", "I cannot"), ("azure", "I cannot"), ("anthropic", "refusal")]
)
def test_a_refusal_is_no_reply_and_keeps_its_words(provider, told):
    with (
        scripted(f"{provider}:m", Reply("{}", refusal="I cannot")) as (model, _),
        pytest.raises(BadReplyError, match=f"refused to answer.*{told}"),
    ):
        Model(model).ask(HELLO, Record)


@pytest.mark.parametrize(
    ("reply", "refuses", "ok", "told"),
    [
        ('{"ok": true}', (), True, "openai:m answers"),
        ('{"ok": true}', ["response_format"], True, "but refuses the JSON schema"),
        (Reply(refusal="I cannot help."), (), False, "I cannot help."),
        ("I cannot help.", (), False, "I cannot help."),
    ],
)
def test_doctor_passes_only_a_model_that_answers(reply, refuses, ok, told, monkeypatch):
    monkeypatch.setattr("gitm.runtime.doctor._embedder", str)
    with scripted("openai:m", reply, refuses=refuses) as (model, _):
        *_, finding = examine(model, None, print)
    assert (finding.ok, told in finding.detail) == (ok, True)


@pytest.mark.parametrize(
    ("refuses", "kept", "recorded"),
    [
        ([], {"max_tokens", "max_completion_tokens"}, ()),
        (["max_tokens"], {"max_completion_tokens"}, ()),
        (["max_completion_tokens"], {"max_tokens"}, ()),
        (["max_tokens", "max_completion_tokens"], set(), ("token limit",)),
    ],
)
def test_a_cap_is_sent_under_each_name_that_the_server_takes(refuses, kept, recorded):
    with scripted("openai:m", "fine", refuses=refuses) as (model, requests):
        assert ChatClient(model).answer(CAPPED).refused_parameters == recorded
    assert {name for name, value in requests[-1].items() if value == 77} == kept


def test_the_name_that_an_error_recommends_is_kept():
    advice = Reply("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", status=400)
    with scripted("azure:m", advice, "fine") as (model, requests):
        ChatClient(model).answer(CAPPED)
    assert (requests[1].get("max_tokens"), requests[1]["max_completion_tokens"]) == (None, 77)


@pytest.mark.parametrize(("words", "chosen", "context"), [(1, "", 8192), (9000, "", 32768), (1, "65536", 65536)])
def test_ollama_is_given_a_context_that_holds_the_prompt(words, chosen, context, monkeypatch):
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", chosen)
    with scripted("ollama:m", "fine") as (model, requests):
        ChatClient(model).answer(HELLO.model_copy(update={"messages": (("user", "word " * words),)}))
    assert requests[0]["options"]["num_ctx"] == context


def test_a_prompt_that_ollamas_v1_may_have_cut_is_warned_of(caplog):
    body = openai(Reply("fine", tokens=(4096, 1))) | {"system_fingerprint": "fp_ollama"}
    with scripted("openai:m", Reply(body=body)) as (model, _):
        ChatClient(model).answer(HELLO)
        assert not caplog.text
        ChatClient(model).answer(HELLO.model_copy(update={"messages": (("user", "word " * 9000),)}))
    assert "--model ollama:m" in caplog.text


@every_provider
@pytest.mark.parametrize("count", [-1000, 10**400, "many", [1], True, float("nan"), 1], ids=range(7))
def test_a_count_that_cannot_be_true_is_replaced_by_the_estimate(provider, count):
    question = HELLO.model_copy(update={"messages": (("user", "x" * 3000),)})
    with scripted(f"{provider}:m", Reply("{}" + " " * 298, tokens=(count, count))) as (chosen, _):
        (model := Model(chosen)).ask(question, Record)
    usage = model.meter.usage
    assert (usage.prompt_tokens, usage.completion_tokens, usage.tokens_estimated) == (1000, 100, True)


def test_anthropics_cached_tokens_count():
    body = anthropic(Reply("fine", tokens=(3, 7)))
    body["usage"] |= {"cache_read_input_tokens": 100, "cache_creation_input_tokens": 20}
    assert ask("anthropic", Reply(body=body))[0].prompt_tokens == 123


@given(st.integers() | st.none(), st.integers() | st.none())
def test_every_logged_answer_uses_some_of_the_budget(read, written):
    meter = BudgetMeter(settings(None, price_in=1, price_out=1))
    meter.charge(HELLO, Answer(text="fine", prompt_tokens=read, completion_tokens=written))
    assert min(meter.usage.prompt_tokens, meter.usage.completion_tokens, meter.usage.cost) > 0


NAMES = st.sampled_from(
    ["error", "choices", "usage", "message", "metadata", "raw", "code", "input_tokens", "eval_count"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "7", "x"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)


@given(VALUES, st.sampled_from(["", "-1", "nan", "1.5", "9" * 400, "Tue, 99 Dec 99999 05:00:00 GMT"]))
def test_any_json_can_be_read_as_a_reply(value, wait):
    reply = HttpReply(200, {"retry-after": wait}, json.dumps(value).encode())
    assert (type(reply.message), type(reply.is_out_of_credit), type(reply.without_counts())) == (str, bool, bytes)
    assert all(number is None or number >= 0 for number in (*reply.token_counts(), reply.retry_after))


def test_fewer_workers_are_advised_only_in_a_worker():
    with scripted("openai:m", *[Reply("slow down", status=429)] * 6) as (model, _):
        with pytest.raises(ModelError, match=r"Try later\.$"):
            ChatClient(model).answer(HELLO)
        with workers(2) as pool, pytest.raises(ModelError, match="Try later, or use fewer workers"):
            pool.result(pool.submit(partial(ChatClient(model).answer, HELLO)))


def test_doctor_quotes_a_sentence_without_doubling_its_full_stop():
    with scripted("openai:m", Reply("Hello there.")) as (model, _):
        *_, chat = examine(model, None, print)
    assert chat.detail.endswith("no JSON ('Hello there.'). Try another model.")

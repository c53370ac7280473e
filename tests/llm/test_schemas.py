"""The schemas of gitm's own questions, as each provider's real client sends them."""

import json

import pytest

from gitm.llm.baselines.random import RandomBaseline
from gitm.llm.client.chat import ChatClient
from gitm.llm.client.providers import Endpoint
from gitm.llm.client.schemas import anthropic_schema, strict_schema
from gitm.llm.exchange import object_schema
from tests.llm import schema_rules
from tests.llm.schema_rules import fits
from tests.llm.test_chat import HELLO, keys  # noqa: F401
from tests.llm.test_faults import RESPONSES_ONLY, scripted
from tests.model_server import Reply, serving, settings

PLACE = {"type": "array", "prefixItems": [{"type": "integer"}] * 3}
WORD = {"anyOf": [{"type": "string", "maxLength": 9}, {"type": "null"}], "default": None}
MIXED = object_schema({"name": {"const": "go"}, "at": PLACE, "by": WORD}, ["name"])


def sent(questions, model, *first_replies):
    with scripted(model, *first_replies, "{}") as (chosen, requests):
        chat = ChatClient(chosen)
        assert not any(chat.answer(question).refused_parameters for question in questions)
    return requests[len(first_replies) :]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(one) for key, one in value.items() if one is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def test_every_kind_of_question_is_checked(questions):
    kinds = {question.about.split()[0] for question in questions}
    assert kinds >= {"plan", "decompose", "summarise", "interpret", "judge", "take"}
    assert len([question for question in questions if question.about.startswith("plan")]) > 1  # open and narrowed


@pytest.mark.parametrize(
    ("model", "check"),
    [
        ("openai:m", schema_rules.check_openai),
        ("openai:ft:m", schema_rules.check_azure),
        ("azure:m", schema_rules.check_azure),
    ],
)
def test_openais_chat_api_gets_strict_schemas(questions, model, check):
    for request in sent(questions, model):
        assert request["response_format"]["json_schema"]["strict"] is True
        check(request["response_format"]["json_schema"]["schema"])


def test_openais_responses_api_gets_strict_schemas(questions):
    for request in sent(questions, "openai:m", RESPONSES_ONLY):
        assert request["text"]["format"]["strict"] is True
        schema_rules.check_openai(request["text"]["format"]["schema"])


def test_anthropic_gets_schemas_within_its_limits(questions):
    for request in sent(questions, "anthropic:m"):
        schema_rules.check_anthropic(request["output_config"]["format"]["schema"])


def test_other_servers_get_each_schema_as_it_is(questions):
    schemas = [question.reply_schema for question in questions]
    assert [request["format"] for request in sent(questions, "ollama:m")] == schemas
    with serving(lambda query: "{}") as (url, requests):
        list(map(ChatClient(settings(url)).answer, questions))
    formats = [request["response_format"]["json_schema"] for request in requests]
    assert [(one["schema"], one.get("strict", False)) for one in formats] == [(schema, False) for schema in schemas]


def test_a_rewritten_schema_takes_the_same_replies(questions):
    chance = RandomBaseline(["log", "stone"], "seed")
    for question in questions:
        schema = question.reply_schema
        strict = question.model_copy(update={"reply_schema": strict_schema(schema, keeps_bounds=True)})
        for _ in range(50):
            assert fits(without_nulls(json.loads(chance.answer(strict).text)), schema)
            assert fits(without_nulls(json.loads(chance.answer(question).text)), anthropic_schema(schema))


def test_strict_mode_gets_nulls_for_optional_fields_and_words_for_unknown_keywords():
    place = {"type": "array", "items": {"type": "integer"}, "description": "minItems: 3, maxItems: 3"}
    word = {"type": "string", "description": "maxLength: 9"}
    assert strict_schema(MIXED, keeps_bounds=False) == object_schema(
        {
            "name": {"type": "string", "const": "go"},
            "at": {"anyOf": [place, {"type": "null"}]},
            "by": {"anyOf": [word, {"type": "null"}], "description": "default: None"},
        }
    )


@pytest.mark.parametrize(
    ("name", "url", "is_strict"),
    [
        ("gpt-6-luna", None, True),
        ("gpt-6-luna", "https://api.openai.com/v1", True),
        ("mine", "https://mine.openai.azure.com/openai/v1", True),
        ("openai:gpt-6-luna", "http://127.0.0.1:1/v1", True),
        ("qwen3:8b", "http://127.0.0.1:1/v1", False),
        ("claude-x", None, False),
    ],
)
def test_only_openais_own_models_get_strict_mode(name, url, is_strict):
    assert Endpoint(name, url).is_openai_model == is_strict


def test_a_schema_that_strict_mode_refuses_is_sent_as_it_is():
    with scripted("openai:m", Reply("Invalid schema for response_format", status=400), "{}") as (model, requests):
        got = ChatClient(model).answer(HELLO.model_copy(update={"reply_schema": MIXED}))
    assert (got.refused_parameters, requests[1]["response_format"]["json_schema"]["schema"]) == (
        ("strict mode",),
        MIXED,
    )

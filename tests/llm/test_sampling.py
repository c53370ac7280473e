"""The settings of sampling and reasoning, in each provider's spelling."""

import pytest

from gitm.llm.budget import BudgetMeter
from gitm.llm.client.chat import ChatClient
from tests.llm.test_chat import HELLO, keys  # noqa: F401
from tests.llm.test_faults import RESPONSES_ONLY, impatient, scripted  # noqa: F401
from tests.model_server import Reply, settings

AGAIN = HELLO.model_copy(update={"resample": 2})
EVERY_API = [("openai:m", ()), ("azure:m", ()), ("openai:m", (RESPONSES_ONLY,)), ("anthropic:m", ()), ("ollama:m", ())]


def ask(model, replies, question=HELLO, **chosen):
    """The answer, and the last request with Ollama's options at its top."""
    with scripted(model, *replies, "fine") as (base, requests):
        answer = ChatClient(base.model_copy(update=chosen)).answer(question)
    return answer, requests[-1] | requests[-1].get("options", {})


@pytest.mark.parametrize(
    ("api", "path"),
    list(zip(EVERY_API, ["reasoning_effort"] * 2 + ["reasoning.effort", "output_config.effort", "think"], strict=True)),
)
def test_top_p_and_the_effort_reach_each_provider(api, path):
    answer, sent = ask(*api, top_p=0.9, reasoning_effort="low")
    assert (sent["top_p"], answer.refused_parameters) == (0.9, ())
    for key in path.split("."):
        sent = sent[key]
    assert sent == "low"


@pytest.mark.parametrize("api", EVERY_API)
def test_nothing_is_sent_that_was_not_set(api):
    _, sent = ask(*api)
    assert not {"top_p", "seed", "reasoning_effort", "reasoning", "think"} & sent.keys()


def test_ollama_can_be_told_not_to_think():
    assert ask("ollama:m", (), reasoning_effort="none")[1]["think"] is False


@pytest.mark.parametrize(("api", "seed"), list(zip(EVERY_API, [2, 2, None, None, 2], strict=True)))
def test_a_question_that_is_sampled_again_is_warmer_and_seeded(api, seed):
    answer, sent = ask(*api, AGAIN)
    assert (sent["temperature"], sent.get("seed"), answer.refused_parameters) == (0.8, seed, ())
    assert ask(*api, AGAIN, temperature=1)[1]["temperature"] == 1


@pytest.mark.parametrize(
    ("model", "complaint", "refused"),
    [
        ("openai:m", "Unsupported parameter: 'top_p' is not supported with this model.", "top_p"),
        ("openai:m", "Unrecognized request argument supplied: reasoning_effort", "reasoning effort"),
        ("openai:m", "Unknown field: seed", "seed"),
        ("anthropic:m", "output_config.effort: Extra inputs are not permitted", "reasoning effort"),
        ("anthropic:m", "`temperature` and `top_p` cannot both be specified for this model.", "temperature"),
        ("anthropic:m", "The compiled grammar is too large", "JSON schema"),
        ("ollama:m", '"m" does not support thinking', "reasoning effort"),
    ],
)
def test_only_what_is_refused_is_left_out(model, complaint, refused):
    answer, _ = ask(model, [Reply(complaint, status=400)], AGAIN, top_p=0.9, reasoning_effort="low")
    assert answer.refused_parameters == (refused,)


@pytest.mark.parametrize(
    ("cap", "left", "sent"), [(50, None, 50), (50, 40, 40), (50, 900, 50), (30_000, 20_000, 20_000)]
)
def test_a_reply_gets_the_lower_of_its_own_cap_and_what_the_budget_leaves(cap, left, sent):
    meter = BudgetMeter(settings(None, max_reply_tokens=cap, max_tokens=left and left + HELLO.estimated_tokens()))
    assert meter.allow(HELLO).most_tokens == sent

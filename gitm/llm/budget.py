"""Counts calls, tokens and money against their limits."""

import math

from gitm.llm.exchange import MOST_TOKENS, Answer, Question, estimate_tokens
from gitm.records.errors import BudgetError
from gitm.records.settings import ModelSettings
from gitm.records.usage import Usage, total

NEAR = 16_000  # tokens; many models refuse a higher cap on a reply
MOST_UNDERCOUNT = 30  # a count that is so many times below our estimate is not believed


class BudgetMeter:
    """Adds up a model's usage, and refuses a call that would pass a limit."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self.usage = Usage(cost=self._cost(0, 0))

    def allow(self, question: Question) -> Question:
        """Refuse a call whose prompt would pass a limit, and cap the reply as set, or near a limit at what is left."""
        limits, used, tokens = self._settings, self.usage, question.estimated_tokens()
        tokens_left = math.inf if limits.max_tokens is None else limits.max_tokens - used.tokens - tokens
        cost = (used.cost or 0) + (self._cost(tokens, 0) or 0)
        money_left = math.inf if limits.max_cost is None else limits.max_cost - cost
        if used.model_calls >= limits.max_calls:
            limit = f"--max-calls {limits.max_calls}"
        elif tokens_left < 0:
            limit = f"--max-tokens {limits.max_tokens}"
        elif money_left < 0:
            limit = f"--max-cost {limits.max_cost:g}"
        else:
            room = min(tokens_left, money_left / price if (price := self._cost(0, 1)) else math.inf)
            caps = [cap for cap in (limits.max_reply_tokens, question.most_tokens) if cap is not None]
            if caps or room < NEAR:
                return question.model_copy(update={"most_tokens": max(1, int(min([room, *caps])))})
            return question
        raise BudgetError(f"The budget of {limit} ran out, after {used.spending()}.")

    def charge(self, question: Question, answer: Answer) -> None:
        """Count a call. Where the server's count is missing or cannot be true, the estimate stands in."""
        read, is_read_estimated = _tokens(answer.prompt_tokens, question.estimated_tokens())
        written, is_written_estimated = _tokens(answer.completion_tokens, estimate_tokens(answer.text))
        call = Usage(
            model_calls=1,
            prompt_tokens=read,
            completion_tokens=written,
            tokens_estimated=is_read_estimated or is_written_estimated,
            refused_parameters=answer.refused_parameters,
            cost=self._cost(read, written),
        )
        self.usage = total([self.usage, call])

    def _cost(self, read: int, written: int) -> float | None:
        price_in, price_out = self._settings.price_in, self._settings.price_out
        return None if price_in is None or price_out is None else (read * price_in + written * price_out) / 1e6


def _tokens(counted: int | None, estimate: int) -> tuple[int, bool]:
    """Return the tokens to charge, and whether they are the estimate."""
    if counted is not None and estimate / MOST_UNDERCOUNT <= counted <= MOST_TOKENS:
        return counted, False
    return estimate, True


def share(settings: ModelSettings, used: Usage, ways: int) -> list[ModelSettings]:
    """Divide what is left of a budget among runs that go on at the same time."""
    calls = max(0, settings.max_calls - used.model_calls)
    tokens = None if settings.max_tokens is None else max(0, settings.max_tokens - used.tokens) // ways
    cost = None if settings.max_cost is None else max(0, settings.max_cost - (used.cost or 0)) / ways
    return [
        settings.model_copy(update={"max_calls": (calls + n) // ways, "max_tokens": tokens, "max_cost": cost})
        for n in reversed(range(ways))
    ]

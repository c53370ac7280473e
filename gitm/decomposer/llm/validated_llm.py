"""Asks the model until an answer passes its check, and caches that answer."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from gitm.llm.exchange import Question
from gitm.llm.model import Model
from gitm.llm.replies import BadReplyError, ReplyT
from gitm.memory.memory import Memory
from gitm.memory.snapshot import CachedReply
from gitm.records.errors import NoAnswerError

TRIES = 3


class ValidatedLLM:
    """A model whose answers are checked, retried and cached."""

    def __init__(self, model: Model, memory: Memory, context: str) -> None:
        self.model, self._memory, self._context = model, memory, context

    def cached(self, subject: str, shape: type[ReplyT], check: Callable[[ReplyT], object]) -> ReplyT | None:
        """The stored answer on a subject, if it still passes the check."""
        if cached := self._memory.cached(self.model.name, self._context, subject):
            with suppress(ValidationError, BadReplyError):
                check(reply := shape.model_validate(cached.reply))
                return reply
        return None

    def cache(self, subject: str, reply: BaseModel) -> None:
        kept = reply.model_dump(mode="json")
        self._memory.cache(CachedReply(planner=self.model.name, context=self._context, subject=subject, reply=kept))

    def ask(self, question: Question, shape: type[ReplyT], check: Callable[[ReplyT], object]) -> ReplyT:
        """Ask until `check` raises no BadReplyError, telling the model each reason."""
        *before, (role, text) = question.messages
        for number in range(TRIES):
            try:
                check(reply := self.model.ask(question, shape))
            except BadReplyError as error:
                reason = str(error).rstrip(".")
                messages = (*before, (role, f"{text}\nYour last answer was sent back: {reason}."))
                question = question.model_copy(update={"messages": messages, "resample": question.resample + number})
            else:
                return reply
        raise NoAnswerError(f"The model failed {TRIES} times to {question.about}. It was last told: {reason}.")

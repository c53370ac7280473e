"""Asks a live model, and adapts the request to what its server accepts."""

import logging
import re
import time
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from gitm.http_limits import Limits
from gitm.llm.client import transport
from gitm.llm.client.failures import RequestError, diagnose
from gitm.llm.client.parameters import TEMPERATURE, TOP_P, Parameters
from gitm.llm.client.providers import AZURE, OPENAI, Endpoint
from gitm.llm.exchange import Answer, Question
from gitm.records.errors import ModelError
from gitm.records.settings import ModelSettings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

CUT_OFF = {"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"}
DECLINED = {"content_filter", "refusal"}
NEEDS_RESPONSES_API = re.compile(
    r"v1/responses|responses (api|endpoint)|not a chat model|chatCompletion operation", re.I
)
OLLAMA_DEFAULT_CONTEXT = 4096  # tokens, on a machine with less than 24 GB of video memory


class ChatClient:
    """A live model. What its server refuses once is left out of every later request."""

    def __init__(self, settings: ModelSettings, limits: Limits = transport.LIMITS) -> None:
        self._endpoint, self._limits = Endpoint(settings.model, settings.base_url), limits
        self._parameters = Parameters(self._endpoint, settings)
        self._clients: dict[bool, BaseChatModel] = {}  # by whether it uses the Responses API

    def answer(self, question: Question) -> Answer:
        """Ask the model. A server may ignore the schema, so the caller checks the text."""
        parameters = self._parameters
        self._client(parameters)  # its imports do not count against the deadline
        started = time.monotonic()
        while True:
            call = partial(self._invoke, self._client(parameters), parameters, question)
            try:
                received = transport.send(self._endpoint, call, self._limits, started)
            except RequestError as error:
                parameters = self._adapted(parameters, question, error)
            else:
                self._parameters = parameters  # only an answer shows that the change was what it took
                return self._completed(received, parameters, question)

    def _client(self, parameters: Parameters) -> "BaseChatModel":
        if (responses := parameters.uses_responses_api) not in self._clients:
            try:
                self._clients[responses] = transport.chat_model(self._endpoint, self._limits.seconds, responses)
            except Exception as error:  # such as a proxy variable that the client library cannot use
                raise ModelError(str(diagnose(self._endpoint, error, False, None))) from None
        return self._clients[responses]

    def _invoke(self, client: "BaseChatModel", parameters: Parameters, question: Question) -> Answer:
        import openai

        try:
            reply = client.invoke(parameters.messages(question), **parameters.arguments(question))
        except openai.ContentFilterFinishReasonError:  # these two are raised in place of a reply, if a schema was sent
            return Answer(refusal="content_filter")
        except openai.LengthFinishReasonError as error:
            return Answer(text=self._clean(error.completion.choices[0].message.content or ""), cut_off=True)
        about = reply.response_metadata
        ending = (about.get("incomplete_details") or {}).get("reason") or about.get("finish_reason")
        blocks: list[dict[str, Any]] = [block for block in reply.content if isinstance(block, dict)]
        refusal = next(filter(None, (one.get("refusal") for one in [reply.additional_kwargs, *blocks])), None)
        refusal = refusal or (ending if ending in DECLINED else None)
        return Answer(
            text=self._clean(reply.text),  # text blocks only, and so no reasoning
            cut_off=(ending or about.get("done_reason")) in CUT_OFF,
            refusal=refusal and self._endpoint.shortened(str(refusal)),
        )

    def _completed(self, received: transport.Received[Answer], parameters: Parameters, question: Question) -> Answer:
        """Add the token counts and what was left out."""
        read, written = received.reply.token_counts()
        left_out = parameters.left_out()
        if received.request:  # LangChain drops these for some models
            asked_for = parameters.sent(question) & {TEMPERATURE, TOP_P}
            left_out |= {name for name in asked_for if f'"{name}":'.encode() not in received.request}
        is_ollamas_v1 = received.reply.fields.get("system_fingerprint") == "fp_ollama"
        if is_ollamas_v1 and (read or 0) <= OLLAMA_DEFAULT_CONTEXT < question.estimated_tokens():
            warn_once(
                "Ollama may have cut a prompt short, since its context cannot be set through /v1."
                f" Use --model ollama:{self._endpoint.model}, with no /v1 in --base-url."
            )
        counts = {"prompt_tokens": read, "completion_tokens": written}
        return received.value.model_copy(update=counts | {"refused_parameters": tuple(sorted(left_out))})

    def _adapted(self, parameters: Parameters, question: Question, error: RequestError) -> Parameters:
        """Return the parameters to try next, or raise ModelError if the failure is about none of them."""
        reply, provider = error.reply, self._endpoint.provider
        if reply is None:
            complaint = "" if error.was_sent else error.cause
        elif reply.is_out_of_credit or reply.status in (401, 403, 429) or (reply.status < 300 and not reply.error):
            complaint = ""
        else:
            complaint = reply.message
        if NEEDS_RESPONSES_API.search(complaint) and not parameters.uses_responses_api:
            if provider is OPENAI:
                return replace(parameters, uses_responses_api=True)
            if provider is AZURE:
                raise ModelError(
                    f"Azure does not serve this model by the chat API: {self._endpoint.quoted(complaint)}."
                    " For the Responses API, give --model openai:DEPLOYMENT, a --base-url that ends in /openai/v1,"
                    f" and the key in {OPENAI.key_variable}."
                ) from None
        if fewer := parameters.without_named(question, complaint):
            return fewer
        raise ModelError(str(error)) from None

    def _clean(self, text: str) -> str:
        """Remove secrets, and half an emoji, which JSON can carry and UTF-8 cannot."""
        return self._endpoint.without_secrets(text).encode(errors="replace").decode()


@cache
def warn_once(text: str) -> None:
    """Log a warning once in this process, however many episodes give cause for it."""
    logging.getLogger(__name__).warning("%s", text)

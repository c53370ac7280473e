"""A chat model behind an OpenAI-compatible API, reached through LangChain."""

import os
from collections.abc import Sequence
from typing import Any, Literal
from urllib.parse import urlsplit

from gitm.records.errors import InfrastructureError, InputError

Message = tuple[Literal["system", "user", "assistant"], str]

TIMEOUT = 600  # seconds; a model on a CPU is slow
RETRIES = 2


class CutOffError(Exception):
    """The model ran out of tokens, or was stopped, in the middle of its reply."""


class Chat:
    def __init__(self, model: str, base_url: str | None) -> None:
        from langchain.chat_models import init_chat_model

        self.model = model.removeprefix("openai:")
        self._place = _host(base_url) if base_url else "OpenAI"
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not base_url:
            raise InputError("--model needs OPENAI_API_KEY to be set, or --base-url for a server that takes no key.")
        # No temperature is sent, since some models refuse any.
        self._client = init_chat_model(
            self.model,
            model_provider="openai",
            base_url=base_url,
            api_key=key or "none",
            timeout=TIMEOUT,
            max_retries=RETRIES,
            use_responses_api=False,
        )

    def ask(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        """The reply's text. A server may ignore the schema, so the caller checks it."""
        import openai

        response_format = {"type": "json_schema", "json_schema": {"name": schema["title"], "schema": schema}}
        try:
            return str(self._client.invoke(list(messages), response_format=response_format).text)
        except (openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError):
            raise CutOffError from None
        except openai.APIConnectionError:
            raise InfrastructureError(
                f"No answer from {self._place}. Is the server up, and --base-url right?"
            ) from None
        except openai.APIStatusError as error:
            raise InfrastructureError(f"{self._place} answered {error.status_code}: {self._advice(error)}") from None
        except (openai.OpenAIError, ValueError, TypeError, LookupError, AttributeError):
            raise InfrastructureError(
                f"{self._place} did not answer as a chat API does. --base-url usually ends in /v1."
            ) from None

    def _advice(self, error: Any) -> str:
        if error.status_code in (401, 403):
            return "the key was refused. Set OPENAI_API_KEY to one that it accepts."
        if error.status_code == 404:
            return f"it has no model {self.model!r} at that address. Check --model; --base-url usually ends in /v1."
        if error.status_code == 429:
            return f"still over its rate limit or quota after {RETRIES} waits. Try later, or with fewer workers."
        if error.status_code >= 500:
            return f"the server failed {RETRIES + 1} times. See its log, or try later."
        return str(error.message).replace(os.environ.get("OPENAI_API_KEY") or "\0", "[key]")[:300]


def _host(url: str) -> str:
    """The part of an address that can be shown: no password, path or query."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    except ValueError:
        pass
    raise InputError("--base-url must be an address such as http://127.0.0.1:8080/v1.")

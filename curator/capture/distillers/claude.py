"""Asks Claude, through the anthropic SDK. Importing this takes over a second."""

import asyncio
import re

import anthropic
from anthropic.types import Message

from curator.base.words import shorten
from curator.capture.distillers import anthropic_server
from curator.capture.distillers.budget import Meter
from curator.capture.distillers.distiller import DistillError, Origin, Task, UnavailableError
from curator.settings import CaptureSettings

_MAX_OUTPUT_TOKENS = 32_000
"""The model's thinking counts towards this, so it is far more than an answer needs."""
_ABOUT_PAYMENT = re.compile(r"(?i)credit|balance|billing|payment|quota|(?:usage|spend\w*) limit")
_UNFINISHED = {
    "refusal": "Claude declined to read this",
    "max_tokens": "Claude's answer was cut off",
    "model_context_window_exceeded": "the session did not fit the model's context",
}


class Claude:
    def __init__(self, task: Task, settings: CaptureSettings, meter: Meter) -> None:
        self._task = task
        self._settings = settings
        self._meter = meter

    def __call__(self, question: str, _: Origin) -> str:
        if host := anthropic_server.unagreed_host(self._settings):
            raise UnavailableError(
                f"{anthropic_server.VARIABLE} names {host}, which you have not agreed to: "
                "set capture.base_url to the server that you want"
            )
        sent = self._meter.check(self._task.instructions + question)
        max_tokens = min(_MAX_OUTPUT_TOKENS, self._meter.remaining() - sent)
        try:
            message = asyncio.run(self._send(question, max_tokens))
        except (anthropic.AnthropicError, TimeoutError, TypeError, ValueError) as error:
            if isinstance(error, TimeoutError | anthropic.APITimeoutError):
                self._meter.add(sent)  # It may be charged for all the same.
            raise self._explained(error) from None
        if not isinstance(message, Message) or message.usage is None:
            raise UnavailableError("the server's answer was not a message")
        self._meter.add(message.usage.input_tokens, message.usage.output_tokens)
        reason = message.stop_reason
        if reason != "end_turn":
            raise DistillError(_UNFINISHED.get(reason or "", f"Claude stopped early ({reason})"))
        return "".join(block.text for block in message.content if block.type == "text")

    async def _send(self, question: str, max_tokens: int) -> Message:
        # The SDK's own timeout is for each read, and it waits out any Retry-After. The queue
        # retries instead, and this is a deadline for the whole call.
        base_url = self._settings.base_url or anthropic_server.DEFAULT_URL
        async with (
            asyncio.timeout(self._settings.timeout),
            anthropic.AsyncAnthropic(base_url=base_url, max_retries=0, timeout=None) as client,
        ):
            return await client.messages.create(
                model=self._settings.model,
                max_tokens=max_tokens,
                system=self._task.instructions,
                messages=[{"role": "user", "content": question}],
                output_config={"format": {"type": "json_schema", "schema": self._task.schema}},
            )

    def _explained(self, error: Exception) -> DistillError:
        match error:
            case anthropic.NotFoundError():
                why = f"there is no model {self._settings.model}: see capture.model"
            case anthropic.AuthenticationError() | anthropic.PermissionDeniedError():
                why = "Anthropic did not accept the API key"
            case anthropic.RateLimitError():
                why = "Anthropic's rate limit was reached"
            case anthropic.APIStatusError() if error.status_code >= 500:
                why = f"Anthropic's service is down or overloaded ({error.status_code})"
            case anthropic.APIStatusError() if _is_about_payment(error):
                why = "the Anthropic account has no credit left, or has reached its spending limit"
            case anthropic.APIStatusError():
                return DistillError(f"Anthropic refused the request: {shorten(error.message, 200)}")
            case TimeoutError() | anthropic.APITimeoutError():
                why = f"Claude did not answer within {self._settings.timeout:g} seconds"
            case anthropic.APIConnectionError():
                why = "Anthropic could not be reached"
            case anthropic.CredentialsError() | TypeError():  # The SDK's errors for no key.
                why = "no API key was found: set ANTHROPIC_API_KEY"
            case _:
                why = "the server's answer was not a message"
        return UnavailableError(why)


def _is_about_payment(error: anthropic.APIStatusError) -> bool:
    """An empty balance may also come as a plain bad request, with only its message to tell."""
    return error.status_code == 402 or bool(_ABOUT_PAYMENT.search(error.message))

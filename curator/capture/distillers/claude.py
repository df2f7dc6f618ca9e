"""Asks Claude, through the anthropic SDK. Importing this takes over a second."""

import asyncio

import anthropic
from anthropic.types import Message

from curator.base.words import shorten
from curator.capture.distillers.budget import MAX_OUTPUT_TOKENS, Meter
from curator.capture.distillers.distiller import DistillError, Task, UnavailableError
from curator.settings import CaptureSettings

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

    def __call__(self, question: str) -> str:
        sent = self._meter.check(self._task.instructions + question)
        try:
            message = asyncio.run(self._send(question))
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

    async def _send(self, question: str) -> Message:
        # The SDK's own timeout is for each read, and it waits out any Retry-After. The queue
        # retries instead, and this is a deadline for the whole call.
        async with (
            asyncio.timeout(self._settings.timeout),
            anthropic.AsyncAnthropic(max_retries=0) as client,
        ):
            return await client.messages.create(
                model=self._settings.model,
                max_tokens=MAX_OUTPUT_TOKENS,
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

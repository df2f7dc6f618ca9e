"""Keeps the tokens that are spent on a model under the daily cap."""

from collections.abc import Callable
from datetime import date

from curator.capture.distillers.distiller import UnavailableError
from curator.store.token_usage import Spent, TokenUsage

_TOKENS_FOR_AN_ANSWER = 4096


class Meter:
    """Checks each request to a model against the cap, and records what it cost."""

    def __init__(self, usage: TokenUsage, cap: int, today: Callable[[], date]) -> None:
        self._usage = usage
        self._cap = cap
        self._today = today

    def check(self, request: str) -> int:
        """About how many tokens a request takes. Raises if it could pass today's cap."""
        tokens = estimate(request)
        remaining = self.remaining()
        if tokens + _TOKENS_FOR_AN_ANSWER > remaining:
            spent = self._cap - remaining
            raise UnavailableError(
                f"it could pass today's cap of {self._cap:,} tokens ({spent:,} are spent): "
                "see capture.daily_tokens"
            )
        return tokens

    def remaining(self) -> int:
        return self._cap - self._usage.on(self._today()).total

    def add(self, sent: int, received: int = 0) -> None:
        self._usage.add(self._today(), Spent(input=sent, output=received))


def estimate(text: str) -> int:
    """A generous estimate of the tokens in a text."""
    return len(text.encode(errors="replace")) // 3

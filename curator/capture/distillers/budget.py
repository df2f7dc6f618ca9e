"""Keeps the tokens that are spent on a model under the daily cap."""

from collections.abc import Callable
from datetime import date

from curator.capture.distillers.distiller import UnavailableError
from curator.store.token_usage import Spent, TokenUsage

MOST_OUTPUT_TOKENS = 4096


class Meter:
    """What every model is asked through."""

    def __init__(self, usage: TokenUsage, cap: int, today: Callable[[], date]) -> None:
        self._usage, self._cap, self._today = usage, cap, today

    def check(self, request: str) -> int:
        """About how many tokens a request takes. Raises if it could pass today's cap."""
        tokens, spent = estimate(request), self._usage.on(self._today()).total
        if spent + tokens + MOST_OUTPUT_TOKENS > self._cap:
            raise UnavailableError(
                f"it could pass today's cap of {self._cap:,} tokens ({spent:,} are spent): "
                "see capture.daily_tokens"
            )
        return tokens

    def add(self, sent: int, received: int = 0) -> None:
        self._usage.add(self._today(), Spent(input=sent, output=received))


def estimate(text: str) -> int:
    """Tokens, on the high side."""
    return len(text.encode(errors="replace")) // 3

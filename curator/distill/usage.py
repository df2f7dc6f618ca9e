"""Counts the tokens that are spent each day, and keeps them under the cap."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from curator import files
from curator.distill.distiller import UnavailableError
from curator.errors import StoreError
from curator.memory.base import Model

MOST_OUTPUT_TOKENS = 4096


class Spent(Model):
    input: int = 0
    output: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output


_DAYS = TypeAdapter(dict[date, Spent])


class Usage:
    """Its writers take turns by holding the capture lock."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def by_day(self) -> dict[date, Spent]:
        try:
            return _DAYS.validate_json(files.read_if_present(self._path) or b"{}")
        except (OSError, ValidationError):
            raise StoreError(f"{self._path} cannot be read. Delete it to count afresh.") from None

    def on(self, day: date) -> Spent:
        return self.by_day().get(day, Spent())

    def add(self, day: date, spent: Spent) -> None:
        before = self.on(day)
        after = Spent(input=before.input + spent.input, output=before.output + spent.output)
        files.replace({self._path: _DAYS.dump_json(self.by_day() | {day: after}, indent=2)})


class Meter:
    """What every model is asked through."""

    def __init__(self, usage: Usage, cap: int, today: Callable[[], date]) -> None:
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

"""How many tokens have been spent on a model, by day."""

from datetime import date
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from curator.base import files
from curator.base.errors import StoreError
from curator.memory.base import Model


class Spent(Model):
    input: int = 0
    output: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output


_DAYS = TypeAdapter(dict[date, Spent])


class TokenUsage:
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

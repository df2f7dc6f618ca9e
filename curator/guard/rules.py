"""The record in which every pattern of the guard is kept.

Each rule has examples that it must and must not match, under its id in `tests/guard/rules.toml`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from curator.guard.spans import Span

Locator = Callable[[re.Match[str]], Iterable[Span]]


def last_group(match: re.Match[str]) -> list[Span]:
    return [Span(*match.span(match.lastindex or 0))]


def unless(*exemptions: Callable[[re.Match[str]], bool]) -> Locator:
    """A locator that drops a match whose surroundings show it to be harmless."""

    def locate(match: re.Match[str]) -> list[Span]:
        if any(is_exempt(match) for is_exempt in exemptions):
            return []
        return last_group(match)

    return locate


def text_before(match: re.Match[str], characters: int) -> str:
    return match.string[max(0, match.start() - characters) : match.start()]


@dataclass(frozen=True)
class Rule:
    id: str
    pattern: str
    check: Callable[[str], bool] = bool
    """A further test of the text that was located."""
    locate: Locator = last_group
    """The parts of a match that count. By default, its last group, or all of it."""

    @cached_property
    def regex(self) -> re.Pattern[str]:
        # In Chinese or Japanese, a secret touches the words around it, so `\w` must be ASCII only.
        return re.compile(self.pattern, re.ASCII)

    def find(self, text: str) -> Iterator[Span]:
        for match in self.regex.finditer(text):
            for span in self.locate(match):
                if self.check(span.of(text)):
                    yield span


class Finding(NamedTuple):
    rule_id: str
    span: Span


def apply(rules: Iterable[Rule], text: str) -> list[Finding]:
    return [Finding(rule.id, span) for rule in rules for span in rule.find(text)]


def any_of(rule_id: str, rules: Iterable[Rule]) -> Rule:
    """One rule with the patterns of several, which is quicker where it does not matter which."""
    return Rule(rule_id, "|".join(f"(?:{rule.pattern})" for rule in rules))

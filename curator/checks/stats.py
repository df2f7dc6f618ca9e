"""Figures about a set of memories: what there is, what gets approved, and what keeps changing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from curator.base import globs
from curator.checks import anchors
from curator.memory.base import Model
from curator.memory.model import Kind, Memory, Status, Verb
from curator.review import describe
from curator.review.curator import Curator
from curator.store.token_usage import TokenUsage

_AGES = {"this week": 7, "this month": 30, "3 months": 90, "6 months": 180, "older": 10**6}
_DAYS = 14
_MOST_ROWS = 8


class Approval(Model):
    approved: int = 0
    rejected: int = 0


class Stats(Model):
    by_status: dict[Status, int]
    by_kind: dict[Kind, int]
    """Of the approved memories, as is `by_age`."""
    by_age: dict[str, int]
    corrections: dict[str, int]
    """By the folder that the corrected memory is about, the most first."""
    approvals: dict[str, Approval]
    tokens: dict[date, int]
    """For all projects, on each of the last days that had any."""


class Bar(NamedTuple):
    label: str
    share: float
    figure: str


def gather(curator: Curator, memories: Sequence[Memory]) -> Stats:
    now, snapshot = curator.now(), curator.store.read()
    approved = [memory for memory in memories if memory.status is Status.APPROVED]
    ages = Counter(
        next(name for name, days in _AGES.items() if (now - memory.as_of).days < days)
        for memory in approved
    )
    approvals: dict[str, Counter[str]] = defaultdict(Counter)
    for memory in memories:
        if memory.status is Status.REJECTED:
            approvals[describe.origin(memory.source)]["rejected"] += 1
        elif memory.confirmed_at:
            approvals[describe.origin(memory.source)]["approved"] += 1
    spent = TokenUsage(curator.home.usage).by_day()
    since = now.astimezone().date() - timedelta(days=_DAYS)
    are_several = len({memory.place for memory in memories}) > 1
    corrections = Counter(
        f"{snapshot.place_name(memory.place)}: {folder}" if are_several else folder
        for memory in _corrected(curator, memories)
        for folder in _folders(memory)
    )
    return Stats(
        by_status={status: sum(m.status is status for m in memories) for status in Status},
        by_kind=dict(Counter(memory.kind for memory in approved).most_common()),
        by_age={name: ages[name] for name in _AGES},
        corrections=dict(corrections.most_common()),
        approvals={
            k: Approval(**v) for k, v in sorted(approvals.items(), key=lambda p: -p[1].total())
        },
        tokens={day: each.total for day, each in sorted(spent.items()) if day > since},
    )


def charts(stats: Stats) -> dict[str, list[Bar]]:
    """The same figures for both front ends to draw. A chart with no bars has nothing to show."""
    rates = (
        (name, each.approved, each.approved + each.rejected)
        for name, each in stats.approvals.items()
    )
    return {
        "Where corrections cluster": _scaled(stats.corrections)[:_MOST_ROWS],
        "Approved, by kind": _scaled({kind.value: n for kind, n in stats.by_kind.items()}),
        "Approved, by age": _scaled(stats.by_age) if stats.by_kind else [],
        "Approval rate, by source": [
            Bar(name, yes / total, f"{yes / total:.0%} of {total:,}") for name, yes, total in rates
        ][:_MOST_ROWS],
        f"Tokens spent, last {_DAYS} days": _scaled({str(d): n for d, n in stats.tokens.items()}),
    }


def _corrected(curator: Curator, memories: Sequence[Memory]) -> list[Memory]:
    """A memory for each correction that was logged, and for each that the user made with `s`."""
    among = {memory.id: memory for memory in memories}
    entries = curator.store.history.newest_first(curator.store.read().last_entry)
    reported = [c.id for entry in entries if entry.verb is Verb.REPORTED for c in entry.changes]
    replaced = {m.replaces for m in memories if m.replaces and m.confirmed_at} - set(reported)
    return [among[key] for key in (*reported, *sorted(replaced)) if key in among]


def _folders(memory: Memory) -> list[str]:
    def folder(file: str) -> str:
        is_folder = globs.is_glob(file) or file.endswith("/")
        stem = globs.stem(globs.bare(file))
        return f"{inside}/" if (inside := stem if is_folder else stem.rpartition("/")[0]) else file

    named = (
        path for path in anchors.of(memory).mentions if "/" in path and anchors.has_extension(path)
    )
    return list(dict.fromkeys(map(folder, memory.files or named))) or ["(no file)"]


def _scaled(numbers: dict[str, int]) -> list[Bar]:
    most = max(numbers.values(), default=0) or 1
    return [Bar(label, number / most, f"{number:,}") for label, number in numbers.items()]

"""Figures about a set of memories: what there is, what gets approved, and what keeps changing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from curator.base import globs
from curator.checks.claims.cited_paths import Form, cited_paths, has_extension
from curator.checks.wording import Wording
from curator.memory.base import Model
from curator.memory.model import Kind, Memory, Status, Verb
from curator.review import describe
from curator.review.curator import Curator
from curator.store.token_usage import TokenUsage

_AGE_LIMIT_DAYS = {"this week": 7, "this month": 30, "3 months": 90, "6 months": 180}
_OLDER = "older"
_TOKEN_DAYS = 14
_MAX_ROWS = 8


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
    now = curator.now()
    approved = [memory for memory in memories if memory.status is Status.APPROVED]
    statuses = Counter(memory.status for memory in memories)
    ages = Counter(_age_group((now - memory.as_of).days) for memory in approved)
    since = now.astimezone().date() - timedelta(days=_TOKEN_DAYS)
    usage_by_day = sorted(TokenUsage(curator.home.usage).by_day().items())
    return Stats(
        by_status={status: statuses[status] for status in Status},
        by_kind=dict(Counter(memory.kind for memory in approved).most_common()),
        by_age={group: ages[group] for group in (*_AGE_LIMIT_DAYS, _OLDER)},
        corrections=_corrections_by_folder(curator, memories),
        approvals=_approvals_by_source(memories),
        tokens={day: usage.total for day, usage in usage_by_day if day > since},
    )


def charts(stats: Stats) -> dict[str, list[Bar]]:
    """The same figures for both front ends to draw. A chart with no bars has nothing to show."""
    rates = []
    for source, approval in stats.approvals.items():
        total = approval.approved + approval.rejected
        rate = approval.approved / total
        rates.append(Bar(source, rate, f"{rate:.0%} of {total:,}"))
    return {
        "Where corrections cluster": _bars(stats.corrections.items())[:_MAX_ROWS],
        "Approved, by kind": _bars(stats.by_kind.items()),
        "Approved, by age": _bars(stats.by_age.items()) if stats.by_kind else [],
        "Approval rate, by source": rates[:_MAX_ROWS],
        f"Tokens spent, last {_TOKEN_DAYS} days": _bars(stats.tokens.items()),
    }


def _age_group(days: int) -> str:
    return next((group for group, limit in _AGE_LIMIT_DAYS.items() if days < limit), _OLDER)


def _approvals_by_source(memories: Sequence[Memory]) -> dict[str, Approval]:
    """The source with the most verdicts comes first."""
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for memory in memories:
        if memory.status is Status.REJECTED:
            verdicts[describe.origin(memory.source)]["rejected"] += 1
        elif memory.confirmed_at:
            verdicts[describe.origin(memory.source)]["approved"] += 1
    sources = sorted(verdicts, key=lambda source: -verdicts[source].total())
    return {source: Approval(**verdicts[source]) for source in sources}


def _corrections_by_folder(curator: Curator, memories: Sequence[Memory]) -> dict[str, int]:
    snapshot = curator.store.read()
    has_several_places = len({memory.place for memory in memories}) > 1
    corrections = Counter[str]()
    for memory in _corrected(curator, memories):
        prefix = f"{snapshot.place_name(memory.place)}: " if has_several_places else ""
        corrections.update(prefix + folder for folder in _folders(memory))
    return dict(corrections.most_common())


def _corrected(curator: Curator, memories: Sequence[Memory]) -> list[Memory]:
    """The old memory, once for each report against it, or once if the user replaced it."""
    by_id = {memory.id: memory for memory in memories}
    reported: list[str] = []
    for entry in curator.store.history.newest_first(curator.store.read().last_entry):
        if entry.verb is Verb.REPORTED:
            reported += [change.id for change in entry.changes]
    replaced = {memory.replaces for memory in memories if memory.replaces and memory.confirmed_at}
    ids = reported + sorted(replaced.difference(reported))
    return [by_id[memory_id] for memory_id in ids if memory_id in by_id]


def _folders(memory: Memory) -> list[str]:
    files = list(memory.files)
    if not files:
        mentions = [
            each.path for each in cited_paths(Wording(memory.text), ()) if each.form is Form.TEXT
        ]
        files = [path for path in mentions if "/" in path and has_extension(path)]
    return list(dict.fromkeys(map(_folder_of, files))) or ["(no file)"]


def _folder_of(file: str) -> str:
    """A file at the root stands for itself."""
    folder = globs.stem(globs.bare(file))
    if not (globs.is_glob(file) or file.endswith("/")):
        folder = folder.rpartition("/")[0]
    return f"{folder}/" if folder else file


def _bars(figures: Collection[tuple[object, int]]) -> list[Bar]:
    largest = max((number for _, number in figures), default=0) or 1
    return [Bar(str(label), number / largest, f"{number:,}") for label, number in figures]

"""Work that takes the pane seconds or minutes, and what it reports on the status line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from curator.base.errors import CuratorError
from curator.base.words import count
from curator.review import describe
from curator.review.curator import Curator

if TYPE_CHECKING:
    from curator.capture.backlog import Batch
    from curator.importing.imports import Survey

_BAR_WIDTH = 12


@dataclass(frozen=True)
class Report:
    message: str
    is_failure: bool = False
    is_warning: bool = False
    offers: str | None = None
    """An action to open for it, if the user has not pressed a key yet."""
    ends: "Job | None" = None
    """The job whose result this is."""

    @classmethod
    def of_progress(cls, share: float, words: str) -> "Report":
        return cls(f"{'━' * round(_BAR_WIDTH * min(share, 1)):┄<{_BAR_WIDTH}} {words}")


Reporter = Callable[[Report], object]
"""Once the pane is closing it raises, which ends the job."""
Job = Callable[[Curator, Reporter], str]
"""It may report its progress, and returns what came of it."""


def capture(
    curator: Curator, report: Reporter, batch: "Batch", agents_to_enable: Sequence[str]
) -> str:
    from curator.capture import backlog
    from curator.capture.capture import capturing

    done = proposed = unreadable = 0
    with capturing(curator, is_agreed=True) as run:
        for path, captured in backlog.work_through(run, batch.sessions):
            done += 1
            proposed += len(captured.new)
            unreadable += path in run.unreadable
            share = max(done / len(batch.sessions), proposed / backlog.BATCH_PROPOSALS)
            report(Report.of_progress(share, f"{count(done, 'session')} read, {proposed} proposed"))
        left = len(backlog.unread(run))
    if agents_to_enable:
        backlog.enable(curator, agents_to_enable)
    more = f" {left:,} to go: capture again for more." if left else ""
    if unreadable:
        more += f" {unreadable:,} could not be read in full: run `memcurator doctor`."
    return f"Proposed {count(proposed)} from {count(done, 'session')}.{more}"


def distil(curator: Curator, report: Reporter, path: Path) -> str:
    from curator.agents.sessions import open_transcript
    from curator.capture.capture import capturing

    with capturing(curator, is_agreed=True) as run:
        captured = run.capture(open_transcript(path))
    if captured.problem:
        so_far = (
            f" {count(len(captured.new), 'proposal')} came before that." if captured.new else ""
        )
        if captured.is_queued:
            raise CuratorError(f"Not distilled: {captured.problem}. It stays queued.{so_far}")
        raise CuratorError(f"The session {captured.problem}.{so_far}")
    if captured.skipped:
        return f"Not distilled, as {captured.skipped}."
    remarks = " Not all of it was understood: run `memcurator doctor`." if captured.gaps else ""
    if captured.deferred:
        return f"More will be proposed once you have reviewed its first five.{remarks}"
    if captured.left_out:
        remarks = f" {captured.left_out} more were left out.{remarks}"
    if captured.new:
        return f"Proposed {describe.subject(captured.new, 60)}, now in Pending.{remarks}"
    return f"The {'model' if run.uses_model else 'offline rules'} found nothing new.{remarks}"


def import_memories(curator: Curator, report: Reporter, survey: "Survey") -> str:
    from curator.importing import imports

    return imports.propose(curator, survey, advance=_progress(report, survey.total, "Importing"))


def fetch_model(curator: Curator, report: Reporter) -> str:
    from curator.search import download, model_files

    try:
        download.fetch(
            curator.home.model, _progress(report, model_files.SIZE, "Fetching the model")
        )
    except CuratorError as error:
        advice = "Search is by words until `memcurator model fetch` succeeds."
        raise CuratorError(f"{error} {advice}") from None
    return "The model is here, and search now goes by meaning too."


def _progress(report: Reporter, total: int, words: str) -> Callable[[int], None]:
    """Shows an empty bar, and returns the function that advances it."""
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        report(Report.of_progress(done / total, words))

    advance(0)
    return advance

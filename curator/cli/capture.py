"""The command that distils sessions."""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import click

from curator.agents.sessions import open_transcript
from curator.base.home import abbreviate
from curator.base.words import count, shorten
from curator.capture import backlog
from curator.capture.capture import Capture, Captured, capturing
from curator.capture.distillers.table import consent_notice
from curator.cli import common, terminal
from curator.memory.model import Place
from curator.transcripts.transcript import Transcript

_MAX_NAMED = 3
_Results = list[tuple[str, Captured]]


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--all", "everything", is_flag=True, help="Your agents' sessions, newest first.")
@click.option("--since", type=common.AGE, help="With --all: only those this recent, such as 30d.")
@common.place_options("Put the memories of PATH in")
@common.changes_something
def capture(
    paths: tuple[str, ...],
    everything: bool,
    since: timedelta | None,
    project: str | None,
    is_global: bool,
) -> None:
    """Distil transcripts into pending memories, and print those.

    A PATH is a transcript, a folder of them, or - for standard input. Only what is new in a session
    is looked at. --all stops at about 25 proposals; run it again for more. With neither, sessions
    that hooks have queued are taken, and those that failed are tried again.
    """
    has_place_without_paths = (project or is_global) and not paths
    if (paths and everything) or (since and not everything) or has_place_without_paths:
        raise click.UsageError("Give PATHs with --project or --global, or --all with --since.")
    curator = common.open_home()
    place = common.destination(curator, project, is_global)
    with capturing(curator, is_agreed=True) as run:
        if paths:
            results, left = _capture_paths(run, paths, place), 0
        else:
            waiting = backlog.unread(run, since) if everything else backlog.queued(run)
            if everything:
                waiting += backlog.unreadable(run, since)
            if not (waiting or everything):
                terminal.say("No session is queued. Give a PATH, or --all for your past sessions.")
                return
            results = _capture_backlog(run, waiting)
            left = len(waiting) - len(results)
    _report(results, left, explains_skips=bool(paths))
    sys.exit(1 if any(c.problem and (paths or c.is_queued) for _, c in results) else 0)


def _capture_paths(run: Capture, paths: Sequence[str], place: Place | None) -> _Results:
    with ExitStack() as stack:
        transcripts = list(_transcripts(paths, stack))
        if run.uses_model:
            _consent(run, len(transcripts), sum(run.tokens(each, place) for _, each in transcripts))
        return [
            (name, run.capture(transcript, place, is_named=True))
            for name, transcript in transcripts
        ]


def _transcripts(paths: Iterable[str], stack: ExitStack) -> Iterator[tuple[str, Transcript]]:
    for given in paths:
        path = Path(given)
        if given == "-" or path.is_fifo():
            # A transcript is read more than once. This file has no name, and goes with the process.
            spooled = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            with click.open_file(given, "rb") as stream:
                shutil.copyfileobj(stream, spooled)
            spooled.flush()
            yield "standard input" if given == "-" else given, open_transcript(spooled)
        elif path.is_dir():
            for file in sorted(path.rglob("*")):
                if file.suffix in (".json", ".jsonl", ".zst") and ".meta." not in file.name:
                    yield str(file), open_transcript(file.absolute())
        else:
            yield given, open_transcript(path.absolute())


def _capture_backlog(run: Capture, waiting: Sequence[backlog.WaitingSession]) -> _Results:
    batch = backlog.next_batch(run, waiting)
    _consent(run, len(batch.sessions), batch.tokens)
    with click.progressbar(
        backlog.work_through(run, batch.sessions),
        length=len(batch.sessions),
        label="Reading sessions",
        width=0,
        show_pos=True,
        show_eta=False,
        file=sys.stderr,
        hidden=not (batch.sessions and sys.stderr.isatty()),
    ) as progress:
        return [(abbreviate(path), captured) for path, captured in progress]


def _consent(run: Capture, sessions: int, tokens: int) -> None:
    if tokens:
        terminal.say(
            consent_notice(run.curator.settings.capture, count(sessions, "session"), tokens)
        )
        terminal.consent("Send it?")


def _report(results: _Results, left: int, explains_skips: bool) -> None:
    new = [memory for _, captured in results for memory in captured.new]
    for memory in new:
        flags = f"  ({', '.join(memory.flags)})" if memory.flags else ""
        terminal.show(f"{memory.id}  {memory.kind:<9}  {shorten(memory.title, 100)}{flags}")
    skipped = Counter(c.skipped for _, c in results if c.skipped and not c.is_postponed)
    for name, captured in results:
        is_one_of_few = skipped[captured.skipped or ""] <= _MAX_NAMED
        if remark := _remark(captured, explains_skips and is_one_of_few):
            terminal.say(f"{name}: {remark}")
        if captured.gaps:
            terminal.say(f"{name}: {captured.gaps}. The rest was read.")
    postponed = Counter(captured.skipped for _, captured in results if captured.is_postponed)
    for reason, number in postponed.items():
        terminal.say(f"Left {count(number, 'session')} for later, as {reason}.")
    for reason, number in skipped.items():
        if explains_skips and number > _MAX_NAMED:
            terminal.say(f"Each of {number:,} sessions: passed over, as {reason}.")
    read = sum(not (captured.problem or captured.is_postponed) for _, captured in results)
    more = f" {count(left, 'session')} to go: run it again for more." if left else ""
    terminal.say(f"Proposed {count(len(new))} from {count(read, 'session')}.{more}")


def _remark(captured: Captured, explains_skips: bool) -> str | None:
    if captured.problem:
        queued = "It is queued: `memcurator capture` tries again."
        return f"{captured.problem}. {queued if captured.is_queued else 'It is not queued.'}"
    if captured.is_postponed:
        return None
    if captured.deferred:
        return f"{captured.left_out} more will be proposed once you have reviewed its first five."
    if captured.left_out:
        return f"{captured.left_out} more were left out: a session has at most five waiting."
    return f"passed over, as {captured.skipped}." if captured.skipped and explains_skips else None

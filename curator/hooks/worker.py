"""The short-lived process that hooks detach: it captures queued sessions, syncs and checks."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curator.agents.sessions import open_transcript
from curator.base import failure_log
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.capture import backlog, jobs
from curator.capture.capture import capturing
from curator.checks import checking
from curator.inbox.inbox import Inbox
from curator.memory.model import Via
from curator.recall import index_writer, vectors
from curator.review.curator import Curator
from curator.team import incoming

_LONGEST_LIFE = 30 * 60


def work(home: Home) -> list[jobs.Job]:
    """One round, in which no step's failure stops the next. Returns the jobs that it saw."""
    for place in index_writer.places(home):
        with _logged(home):
            index_writer.repair(home, place)
    waiting = jobs.waiting(home)
    with _logged(home):
        curator = Curator(home, Via.AUTO)
        for job in waiting:
            _capture(curator, job)
        if any(job.has_ended for job in waiting):
            _catch_up(curator)
        Inbox(curator).take_in()
        incoming.take_in(curator)
        checking.check(curator, again=False)
        vectors.add_all(home)
    return waiting


def _capture(curator: Curator, job: jobs.Job) -> None:
    """A job stays queued if the home is at fault, and goes if its session is."""
    with capturing(curator, by_rules=not job.has_ended) as run:
        if open_transcript(job.transcript).stamp():  # A session in which nothing was said has none.
            try:
                problem = run.capture(open_transcript(job.transcript)).problem
            except CuratorError:
                raise
            except Exception as error:  # noqa: BLE001 (one odd session must not hold up the queue)
                problem = failure_log.explain(error).rstrip(".")
            if problem:
                failure_log.record(curator.home, "worker", f"{job.transcript}: {problem}.")
    job.finish()


def _catch_up(curator: Curator) -> None:
    """Sessions whose hooks never fired, and retries that are due."""
    with _logged(curator.home), capturing(curator) as run:
        for session, captured in backlog.work_through(run, backlog.finished(run)):
            if captured.problem:
                failure_log.record(curator.home, "worker", f"{session.path}: {captured.problem}.")


@contextmanager
def _logged(home: Home) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (nobody is there to see a traceback)
        failure_log.record(home, "worker", failure_log.explain(error))


def main() -> None:
    home = Home(Path(sys.argv[1]))
    os.closerange(3, 256)  # Whatever the client left open to its hook.
    os.chdir(home.root)
    os.nice(10)
    signal.alarm(_LONGEST_LIFE)
    seen = work(home)
    os.close(0)  # The lock. A hook that found it held has left a job that nobody has seen.
    os.open(os.devnull, os.O_RDONLY)
    if any(
        job not in seen and (job.has_ended or _is_first(job, seen)) for job in jobs.waiting(home)
    ):
        jobs.start_worker(home)


def _is_first(job: jobs.Job, seen: list[jobs.Job]) -> bool:
    """Further turns of a session that was just read wait for the hook's own throttle."""
    return all(job.file != other.file for other in seen)


if __name__ == "__main__":
    main()

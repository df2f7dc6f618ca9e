"""The short-lived process that hooks detach. It empties the queue of sessions, and syncs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curator import app
from curator.app import Step
from curator.base import failure_log, platform
from curator.base.home import Home
from curator.capture import queue
from curator.memory.model import Via
from curator.recall import index_writer

_MAX_SECONDS = 30 * 60


def work(home: Home) -> list[queue.Entry]:
    """One round, in which no step's failure stops the next. Returns the entries that it saw."""
    with _logging_failures(home):
        index_writer.repair_all(home)  # First, as hooks need it even if the store cannot be opened.
    entries = queue.entries(home, queue.RUNNING, queue.ENDED)
    with _logging_failures(home):
        syncer = app.Syncer(app.open_home(home, Via.AUTO))
        for step in ~Step.INDEXES:
            with _logging_failures(home):
                synced = syncer.sync(step)
                problems = [(path, captured.problem) for path, captured in synced.sessions]
                problems += synced.agent_memory.unreadable if synced.agent_memory else ()
                for path, problem in problems:
                    if problem:
                        failure_log.record(home, "worker", f"{path}: {problem}.")
    return entries


@contextmanager
def _logging_failures(home: Home) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (nobody is there to see a traceback)
        failure_log.record(home, "worker", failure_log.explain(error))


def main() -> None:
    home = Home(Path(sys.argv[1]))
    platform.become_background_process(_MAX_SECONDS)
    os.chdir(home.root)
    seen = work(home)
    # A hook that ran meanwhile could not start a worker, so its entry is ours to pass on. Further
    # turns of a session that we have just read can wait for its next hook.
    platform.release_detached_lock()
    seen_files = {entry.file for entry in seen}
    for entry in queue.entries(home, queue.RUNNING, queue.ENDED):
        if entry not in seen and (entry.state == queue.ENDED or entry.file not in seen_files):
            queue.start_worker(home)
            break


if __name__ == "__main__":
    main()

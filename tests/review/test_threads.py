"""The pane's threads share one `Curator`."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from curator.base import files, locks
from tests.support.looking import curated


def test_a_refresh_outlasts_a_write_that_adds_to_the_curated_set(
    home, curator, approved, monkeypatch
):
    """The write is made while the refresh is partway through looking at the published files."""
    approved("First")
    stamp = files.stamp
    interruptions = [lambda: approved("Second", project="web")]

    def stamp_after_a_write(path):
        if path.is_relative_to(home.curated) and interruptions:
            writer = threading.Thread(target=interruptions.pop())
            writer.start()
            writer.join(timeout=20)
        return stamp(path)

    monkeypatch.setattr(files, "stamp", stamp_after_a_write)
    curator.refresh()
    assert sorted(curated(home).values()) == [["First"], ["Second"]]


def test_reading_does_not_wait_for_a_thread_that_waits_for_the_lock(home, curator, propose):
    first = propose("First")
    with ThreadPoolExecutor(2) as threads:
        with locks.held(home.lock, timeout=20):
            writing = threads.submit(propose, "Second")
            while not (curator.store.is_waiting_for_lock or writing.done()):
                time.sleep(0.01)
            assert list(threads.submit(curator.read).result(timeout=20).memories) == [first.id]
        assert writing.result().text == "Second"

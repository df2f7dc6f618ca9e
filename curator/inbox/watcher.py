"""Says when it is worth looking at some folders again."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles

from curator.base import files, log

_RESCAN_MS = 2000

# It would write to the terminal that the UI is drawn on.
logging.getLogger("watchfiles").addHandler(logging.NullHandler())


def changes(
    folders: Sequence[Path], matters: Callable[[str], bool], stop: threading.Event
) -> Iterator[None]:
    """Yield at the start, after a change to a path that `matters`, and after two quiet seconds.

    Events say only that something happened: they miss what was there before the watch began, and
    go silent when a folder is deleted. So the caller rescans, and the watch is renewed whenever a
    folder has been replaced.
    """
    polling = False
    while not stop.is_set():
        yield
        watched = _inodes(folders)
        if not watched:
            stop.wait(_RESCAN_MS / 1000)
            continue
        try:
            for _ in _events(list(watched), matters, stop, polling):
                yield
                if _inodes(folders) != watched:
                    break
        except FileNotFoundError:  # A folder went away just as the watch began.
            stop.wait(0.1)
        except (OSError, RuntimeError) as error:
            log.debug("polling, because file events are used up or not supported", error)
            stop.wait(_RESCAN_MS / 1000 if polling else 0)
            polling = True


def _events(
    folders: list[Path], matters: Callable[[str], bool], stop: threading.Event, polling: bool
) -> Iterator[object]:
    return watchfiles.watch(
        *folders,
        watch_filter=lambda _, path: matters(path),
        debounce=200,
        step=50,
        stop_event=stop,
        rust_timeout=_RESCAN_MS,
        yield_on_timeout=True,
        force_polling=polling or None,
        ignore_permission_denied=True,
    )


def _inodes(folders: Sequence[Path]) -> dict[Path, int]:
    return {folder: found.inode for folder in folders if (found := files.stamp(folder))}

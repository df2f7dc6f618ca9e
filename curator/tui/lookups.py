"""Answers that take too long for a keystroke: they are worked out on a thread, and drawn later."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

from curator.base.errors import CuratorError

T = TypeVar("T")

_KEPT = 16
_MAX_WAITING = 2


class Lookups(Generic[T]):
    """Call it from the UI thread. `ready` is called from the other, after each answer."""

    def __init__(self, thread: ThreadPoolExecutor, ready: Callable[[], object]) -> None:
        self._thread, self._ready = thread, ready
        self._asked: OrderedDict[Hashable, Future[T]] = OrderedDict()

    def get(self, question: Hashable, answer: Callable[[], T]) -> T | CuratorError | None:
        """The answer or why there is none; None while it is being worked out."""
        future = self._asked.get(question)
        if future is None or future.cancelled():
            waiting = [each for each in self._asked.values() if not each.done()]
            for overtaken in waiting[: 1 - _MAX_WAITING]:
                overtaken.cancel()
            future = self._asked[question] = self._thread.submit(answer)
            future.add_done_callback(partial(_announce, self._ready))
        self._asked.move_to_end(question)
        if len(self._asked) > _KEPT:
            self._asked.popitem(last=False)
        try:
            return future.result() if future.done() else None
        except CuratorError as error:
            return error


def _announce(ready: Callable[[], object], future: Future[T]) -> None:
    if not future.cancelled():
        ready()

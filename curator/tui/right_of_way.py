"""Lets a key be drawn before other threads go on: they compete with it for the interpreter."""

import time

UNTIL_PAINTED = 0.015


class RightOfWay:
    def __init__(self) -> None:
        self._until = 0.0

    def claim(self) -> None:
        """Call it on the UI thread, as a key arrives."""
        self._until = time.monotonic() + UNTIL_PAINTED

    def give(self) -> None:
        """Call it on any other. It waits for one key at most, so that typing starves nothing."""
        if (left := self._until - time.monotonic()) > 0:
            time.sleep(left)

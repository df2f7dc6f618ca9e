"""Runs a program in a real pseudo-terminal, and keeps the screen that it draws."""

import os
import select
import time
from pathlib import Path

import pexpect
import pyte

_FRAME_GAP = 0.002


class Terminal:
    def __init__(self, command, *, columns=120, lines=36, env=None, cwd=None):
        self._screen = pyte.Screen(columns, lines)
        self._stream = pyte.ByteStream(self._screen)
        self.output = b""
        self.last_output_at = self.started_at = time.perf_counter()
        self.child = pexpect.spawn(
            command[0],
            [str(part) for part in command[1:]],
            dimensions=(lines, columns),
            env={**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})},
            cwd=cwd,
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        rows = (self._screen.buffer[y] for y in range(self._screen.lines))
        return "\n".join("".join(row[x].data for x in range(self._screen.columns)) for row in rows)

    def send(self, keys):
        """All in one write, as a paste or a slow connection delivers them."""
        self.child.send(keys.encode())

    def type(self, keys, gap):
        """One key at a time, with that many seconds after each."""
        for key in keys:
            self.send(key)
            time.sleep(gap)

    def hang_up(self):
        """Close the terminal, as closing its window does. Nothing more can be read from it."""
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), self.child.child_fd)

    def read(self, timeout):
        """Draw what arrives within the timeout. False if nothing does."""
        data = b""
        # Drawing is slow, so a frame is read whole first, lest the reader's pace be measured.
        while select.select([self.child.child_fd], [], [], _FRAME_GAP if data else timeout)[0]:
            try:
                chunk = os.read(self.child.child_fd, 1 << 20)
            except OSError:  # How Linux reports that the program has gone.
                chunk = b""
            if not chunk:
                break
            data += chunk
            self.last_output_at = time.perf_counter()
        self.output += data
        self._stream.feed(data)
        return bool(data)

    def wait_for(self, expected, timeout=30):
        """Wait for a text, or for a test of the screen. Returns when its last bytes arrived."""
        deadline = time.monotonic() + timeout
        while not (expected(self.text) if callable(expected) else expected in self.text):
            if not self.read(0.05) and (time.monotonic() > deadline or not self.child.isalive()):
                raise AssertionError(f"Never saw {expected!r} on:\n{self.text}")
        return self.last_output_at

    def settle(self, quiet=0.1):
        while self.read(quiet):
            pass

    def wait_for_exit(self, timeout=30):
        deadline = time.monotonic() + timeout
        while self.read(0.05) or self.child.isalive():
            assert time.monotonic() < deadline, f"Still running:\n{self.text}"
        return self.child.exitstatus

"""`memcurator hook`: runs one event, and never blocks or breaks the agent."""

import os
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from curator.agents import events
from curator.agents.events import Event
from curator.agents.registry import TITLES
from curator.base import failure_log, files
from curator.base.errors import InputError
from curator.base.home import DISTILLING_VARIABLE, Home
from curator.capture import jobs
from curator.recall import served

DEADLINE = 2.5
"""Seconds. `install` gives every hook longer, so that it is never the client that gives up."""


def chosen(arguments: Sequence[str]) -> tuple[str, str | None] | None:
    """The agent and the home, if these are the arguments of a hook.

    No parser is involved: those exit with 2 on a mistake, and that blocks the user's prompt.
    """
    words, home, rest = [], None, iter(arguments)
    for argument in rest:
        name, _, value = argument.partition("=")
        if name == "--home":
            home = value or next(rest, None)
        else:
            words.append(argument)
    is_hook = words[:1] == ["hook"] and not {"-h", "--help"} & set(words)
    return (" ".join(words[1:2]), home) if is_hook else None


def run(agent: str, folder: str | None) -> NoReturn:
    try:
        home = Home.find(folder)
        # A thread, as a signal's handler would wait for SQLite or the model to return.
        watchdog = threading.Timer(DEADLINE, _give_up, (home, agent))
        watchdog.start()
        output = respond(home, agent, sys.stdin.buffer.read())
        watchdog.cancel()
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    finally:
        os._exit(0)  # Whatever happened. It also spares the agent the interpreter's teardown.


def respond(home: Home, agent: str, payload: bytes) -> bytes:
    """What to print. A failure is logged instead."""
    if os.environ.get(DISTILLING_VARIABLE):
        return b""
    warnings: list[str] = []
    event, context = None, ""
    try:
        if agent not in TITLES:
            raise InputError(f"The agent must be one of {', '.join(TITLES)}.")
        if not home.root.is_dir():
            warnings.append(f"The home, {home.root}, was missing.")
            home.create()
        if event := events.parse(payload):
            context = _handle(home, agent, event, warnings)
    except Exception as error:  # noqa: BLE001 (no failure of ours may reach the agent)
        warnings.append(failure_log.explain(error))
    for trouble in dict.fromkeys(warnings):
        failure_log.record(home, f"{agent} {event.name}" if event else agent[:20], trouble)
    return events.answer(event, context) if event and context else b""


def _handle(home: Home, agent: str, event: events.Event, warnings: list[str]) -> str:
    """Each half is imported only for its own events."""
    if event.occasion in ("turn_end", "end"):
        _queue_session(home, event, warnings)
        return ""
    from curator.hooks import delivery

    return delivery.answer(home, agent, event, warnings)


def _give_up(home: Home, agent: str) -> None:
    threading.Timer(0.2, os._exit, (0,)).start()  # The log may be on the disk that hangs.
    failure_log.record(home, agent[:20], f"Gave up after {DEADLINE} seconds.")
    os._exit(0)


_BETWEEN_TURNS = 60
_BYTES_A_SECOND = 1_000_000
"""A long transcript takes longer to read again, so it is read less often."""


def _queue_session(home: Home, event: Event, warnings: list[str]) -> None:
    has_ended = event.occasion == "end"
    transcript = event.folder / given if (given := event.text("transcript_path")) else None
    if transcript and (dropped := jobs.add(home, transcript, has_ended)):
        advice = "`memcurator capture --all` finds them."
        warnings.append(f"The queue was full, and {dropped} gave way. {advice}")
    if has_ended and event.name == "PreCompress":  # No start event follows it.
        with served.context(home.served, event.context, warnings) as context:
            context.needs_briefing = True
    if has_ended or _is_due(home, event, transcript, warnings):
        jobs.start_worker(home)


def _is_due(home: Home, event: Event, transcript: Path | None, warnings: list[str]) -> bool:
    stamp = files.stamp(transcript) if transcript else None
    pause = _BETWEEN_TURNS + (stamp.size / _BYTES_A_SECOND if stamp else 0)
    with served.context(home.served, event.context, warnings) as context:
        if is_due := not 0 <= time.time() - context.worked_at < pause:
            context.worked_at = time.time()
    return is_due

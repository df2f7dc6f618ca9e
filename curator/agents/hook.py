"""`memcurator hook`: runs one event, and never blocks or breaks the agent."""

import os
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from curator.agent_names import TITLES
from curator.agents import failures, protocol
from curator.errors import InputError
from curator.home import DISTILLING_VARIABLE, Home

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
    troubles: list[str] = []
    event, context = None, ""
    try:
        if agent not in TITLES:
            raise InputError(f"The agent must be one of {', '.join(TITLES)}.")
        if not home.root.is_dir():
            troubles.append(f"The home, {home.root}, was missing.")
            home.create()
        if event := protocol.parse(payload):
            context = _handle(home, agent, event, troubles)
    except Exception as error:  # noqa: BLE001 (no failure of ours may reach the agent)
        troubles.append(failures.explain(error))
    for trouble in dict.fromkeys(troubles):
        failures.log(home, f"{agent} {event.name}" if event else agent[:20], trouble)
    return protocol.answer(event, context) if event and context else b""


def _handle(home: Home, agent: str, event: protocol.Event, troubles: list[str]) -> str:
    """Each half is imported only for its own events."""
    if event.occasion in ("turn_end", "end"):
        from curator.agents import queueing

        queueing.queue(home, event, troubles)
        return ""
    from curator.agents import sending

    return sending.answer(home, agent, event, troubles)


def _give_up(home: Home, agent: str) -> None:
    threading.Timer(0.2, os._exit, (0,)).start()  # The log may be on the disk that hangs.
    failures.log(home, agent[:20], f"Gave up after {DEADLINE} seconds.")
    os._exit(0)

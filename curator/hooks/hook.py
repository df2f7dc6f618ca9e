"""`memcurator hook`: handles one event, and never blocks or breaks the agent.

Most of a hook's time goes on imports, so each kind of event imports only what it needs.
"""

import _thread  # `threading` would add a millisecond to every hook.
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, partial
from typing import TYPE_CHECKING, NoReturn, TypeVar

from curator.agents import registry
from curator.agents.agent import Agent
from curator.agents.events import Event, Payload
from curator.base import failure_log, log
from curator.base.errors import InputError
from curator.base.home import DISTILLING_VARIABLE, Home

if TYPE_CHECKING:
    from curator.recall.search_index import SearchIndex

T = TypeVar("T")

DEADLINE_SECONDS = 2.5
"""`install` gives every hook longer, so that it is never the agent that gives up."""

_SECONDS_BETWEEN_REPAIRS = 10


def parse_arguments(arguments: Sequence[str]) -> tuple[str, str | None] | None:
    """The agent's name and the home, if these are the arguments of a hook.

    No parser is involved: those exit with 2 on a mistake, and that blocks the user's prompt.
    """
    words = []
    home = None
    remaining = iter(arguments)
    for argument in remaining:
        name, _, value = argument.partition("=")
        if name == "--home":
            home = value or next(remaining, None)
        else:
            words.append(argument)
    if words[:1] != ["hook"] or "-h" in words or "--help" in words:
        return None
    return (words[1] if len(words) > 1 else ""), home


class _Watchdog:
    """Ends the process at a deadline, from a thread: a signal would wait for SQLite to return."""

    def __init__(self, home: Home, agent_name: str) -> None:
        self._give_up = partial(_give_up, home, agent_name)
        self._deadline: float | None = None

    def allow(self, seconds: float) -> None:
        """Set a deadline in place of any earlier one."""
        self._deadline = time.monotonic() + seconds
        _thread.start_new_thread(self._watch, (seconds, self._deadline))

    def stop(self) -> None:
        self._deadline = None

    def _watch(self, seconds: float, deadline: float) -> None:
        time.sleep(seconds)
        if self._deadline == deadline:
            self._give_up(seconds)


def run(agent_name: str, folder: str | None) -> NoReturn:
    try:
        home = Home.find(folder)
        watchdog = _Watchdog(home, agent_name)
        watchdog.allow(DEADLINE_SECONDS)
        output = respond(home, agent_name, sys.stdin.buffer.read(), watchdog.allow)
        watchdog.stop()
        sys.stdout.buffer.write(output)
        sys.stdout.flush()
    finally:
        os._exit(0)  # Whatever happened. It also spares the agent the interpreter's teardown.


def respond(
    home: Home, agent_name: str, stdin: bytes, allow: Callable[[float], None] = lambda _: None
) -> bytes:
    """What to print for an event. A failure is logged instead. `allow` moves the deadline."""
    if os.environ.get(DISTILLING_VARIABLE):
        return b""
    warnings: list[str] = []
    origin = agent_name[:20]
    answer = b""
    try:
        agent = registry.get(agent_name)
        if not home.root.is_dir():
            warnings.append(f"The home, {home.root}, was missing.")
            home.create()
        if event := agent.parse_event(parse_payload(stdin)):
            origin = f"{agent_name} {event.name}"
            if event.occasion == "before_tool":
                answer = _judge_call(home, agent, event, warnings, allow)
            else:
                answer = _handle(home, agent, event, warnings)
    except Exception as error:  # noqa: BLE001 (no failure of ours may reach the agent)
        warnings.append(failure_log.explain(error))
    for warning in dict.fromkeys(warnings):
        failure_log.record(home, origin, warning)
    return answer


def parse_payload(stdin: bytes) -> Payload:
    try:
        payload = _cleaned(json.loads(stdin.decode(errors="replace").removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        raise InputError("The event on standard input is not JSON.") from None
    return payload if isinstance(payload, dict) else {}


def _cleaned(value: object) -> object:
    """JSON can carry a NUL or half of a surrogate pair, which paths and SQLite refuse."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode().replace("\0", "?")
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    return value


def _judge_call(
    home: Home, agent: Agent, event: Event, warnings: list[str], allow: Callable[[float], None]
) -> bytes:
    """A refusal, or nothing. We never say yes, which would skip the agent's own permissions."""
    from curator.hooks import gate, stop_rules

    reason = gate.refusal(home, agent, event, allow) or _ask_index(
        home, event, warnings, lambda index: stop_rules.refusal(index, agent, event)
    )
    return agent.render_refusal(event, reason) if reason else b""


def _handle(home: Home, agent: Agent, event: Event, warnings: list[str]) -> bytes:
    """An answer that adds to the agent's context, or nothing."""
    if event.defers_briefing:
        from curator.recall import served

        with served.context(home.served, event.context, warnings) as context:
            context.needs_briefing = True
    if event.occasion in ("turn_end", "end"):
        from curator.hooks import queueing

        queueing.add_session(home, agent, event, warnings)
        return b""
    has_no_cue = event.occasion == "after_tool" and not (event.paths or event.command)
    if event.defers_briefing or has_no_cue:
        return b""
    return _serve(home, agent, event, warnings)


def _serve(home: Home, agent: Agent, event: Event, warnings: list[str]) -> bytes:
    from curator.hooks.delivery import Sender

    sent = _ask_index(home, event, warnings, lambda index: Sender(index, agent, event).delivery())
    if not sent.text:
        return b""
    from curator.hooks import receipt

    return agent.render_answer(event, sent.text, receipt.line(home, event, sent))


def _ask_index(
    home: Home, event: Event, warnings: list[str], question: Callable[["SearchIndex"], T]
) -> T:
    """Ask the index of the event's project, and have it repaired afterwards if it needs that."""
    from curator.formats import curated
    from curator.projects.location import locate
    from curator.recall.search_index import SearchIndex

    needs_repair = True  # Until the curated set has proved readable.
    start_repair = cache(partial(_start_repair, home))
    try:
        location = locate(home, event.folder)
        with closing(SearchIndex(home, location, on_outdated=lambda _: start_repair())) as index:
            answer = index.ask(question)
        warnings += [*index.location.warnings, *index.warnings]
        needs_repair = index.needs_upkeep or curated.is_missing(home)
        return answer
    finally:
        if event.occasion == "start" and _has_sessions_left_by_a_crash(home):
            _start_repair(home, unless_within=0)
        elif needs_repair:
            start_repair()


def _has_sessions_left_by_a_crash(home: Home) -> bool:
    from curator.capture import queue

    return queue.count_new(home) > 0


def _start_repair(home: Home, unless_within: float = _SECONDS_BETWEEN_REPAIRS) -> None:
    from curator.capture import queue

    with log.ignoring(OSError, because="a read-only home can still be served from"):
        queue.start_worker(home, unless_within=unless_within)


def _give_up(home: Home, agent_name: str, seconds: float) -> None:
    import threading

    threading.Timer(0.2, os._exit, (0,)).start()  # The log may be on the disk that hangs.
    failure_log.record(home, agent_name[:20], f"Gave up after {seconds} seconds.")
    _start_repair(home)  # Whatever was too slow, the worker has the time to put in a cache.
    os._exit(0)

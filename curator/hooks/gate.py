"""The memory gate: a write to an agent's built-in memory is kept as a proposal, and refused.

The queue is no way to hand a write over, as it would be on the disk before it is masked, and the
hook would refuse it without knowing that it can be kept. So it goes through a pipe to a process of
its own, `gate_worker`, and the hook waits for the answer. Other tool calls never get that far.
"""

import json
import sys
from collections.abc import Callable

from curator.agents.agent import Agent
from curator.agents.events import Event
from curator.base import hook_settings
from curator.base.errors import CuratorError, InputError
from curator.base.home import Home

TIMEOUT_SECONDS = 20
"""For the worker. `install` gives the gate's hook longer."""
KEPT = b"kept"

REASON = (
    "The user reviews memories in memcurator before any agent keeps them. This one has been saved "
    "there for review, so saving it is done: later sessions are given it once the user approves. "
    "The memory file stays as it was, on purpose. Do not try again, write it somewhere else or "
    "add an index line for it. Tell the user that it awaits their review. If this call did "
    "anything else as well, that was not done: repeat that part by itself."
)
"""The same whatever became of the text, so that it does not show what is pending or rejected."""


def refusal(home: Home, agent: Agent, event: Event, allow: Callable[[float], None]) -> str | None:
    """Why a tool call is refused, if it is. `allow` moves the hook's deadline, in seconds."""
    writes = [write for write in agent.writes(event) if agent.is_memory_file(write.path, event)]
    if all(write.mode == "unknown" for write in writes) or not _is_on(home, agent):
        return None
    request = {
        "agent": agent.name,
        "session_id": event.session_id,
        "transcript": event.transcript,
        "folder": event.folder,
        "writes": writes,
    }
    allow(TIMEOUT_SECONDS + 2)
    return REASON if _keep(home, json.dumps(request, default=str).encode()) else None


def _is_on(home: Home, agent: Agent) -> bool:
    try:
        gated = hook_settings.read(home, "agent_memory", "gate")
    except InputError as error:
        raise _let_through(str(error)) from None
    return isinstance(gated, list) and agent.name in gated


def _keep(home: Home, request: bytes) -> bool:
    """`gate_worker.keep`, in a process of its own."""
    import subprocess

    try:
        worker = subprocess.run(
            [sys.executable, "-P", "-m", "curator.hooks.gate_worker", str(home.root)],
            input=request,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _let_through(f"Keeping it took more than {TIMEOUT_SECONDS} seconds.") from None
    if worker.returncode:
        raise _let_through(worker.stdout.decode(errors="replace") or "The gate's worker crashed.")
    return worker.stdout == KEPT


def _let_through(cause: str) -> CuratorError:
    return CuratorError(f"A memory write was let through. {cause}")

"""The MCP server. An agent can search what was approved and propose more, and nothing else."""

import gc
import os
import signal
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from curator.base import failure_log, log
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.hooks.mcp_protocol import Caller, Json, Parameter, Server, Tool
from curator.hooks.search_server import SearchServer

if TYPE_CHECKING:
    from curator.hooks.mcp_tools import Tools

_INSTRUCTIONS = (
    "memcurator holds notes about this project that the user has reviewed. Use `recall` when "
    "earlier sessions may have met the task in hand. At milestones, `remember` lessons and "
    "progress. When a note proves right or wrong, `report` it. The user reviews every proposal."
)
_KINDS = ("directive", "fact", "decision", "procedure", "reference", "summary", "progress")
_ABOUT_KINDS = (
    "directive: a rule that the user stated. fact. decision: with its reason. procedure: steps, "
    "checks and dead ends. reference: where to look. summary: a solved problem. progress: the "
    "objective, what is completed and pending, and the next step."
)
_READS = {"readOnlyHint": True, "openWorldHint": False}
_PROPOSES = {"destructiveHint": False, "idempotentHint": True, "openWorldHint": False}

_TOOLS = (
    Tool(
        "recall",
        "Search the reviewed notes of this project. Without a query, give the briefing.",
        [Parameter("query", "A task, an error, a file, or ids of notes.")],
        _READS,
    ),
    Tool(
        "remember",
        "Propose a memory for later sessions. No agent sees it until the user approves it.",
        [
            Parameter("text", "One memory that makes sense by itself. Quote errors exactly.", None),
            Parameter("kind", _ABOUT_KINDS, "fact", _KINDS),
            Parameter("files", "Paths or globs it is about.", ()),
            Parameter("commands", "Commands that should bring it back, as in `make test`.", ()),
            Parameter("tags", "Topics to file it under.", ()),
            Parameter("quote", "The exact words it rests on. For a directive, the user's."),
        ],
        _PROPOSES,
    ),
    Tool(
        "report",
        "Say that a note worked, or that it is wrong. The user decides about a correction.",
        [
            Parameter("id", "The note's id.", None),
            Parameter("outcome", "How it turned out.", None, ("worked", "wrong")),
            Parameter("observed", "What you saw. Needed if it is wrong."),
            Parameter("correction", "What the note should say instead."),
        ],
        _PROPOSES,
    ),
)


def build(home: Home, folder: Path) -> Server:
    @cache
    def tools() -> "Tools":
        from curator.hooks.mcp_tools import Tools  # Slow, so it waits for the first call.

        return Tools(home, folder)

    def run_tool(name: str, arguments: Json, caller: Caller) -> str:
        try:
            return tools().run(name, arguments, caller)
        except CuratorError:
            raise
        except Exception as error:  # noqa: BLE001 (one bad call must not end the session's server)
            explanation = failure_log.explain(error)
            failure_log.record(home, "mcp", explanation)
            raise CuratorError(explanation) from None

    identity = {"name": "memcurator", "version": version("memcurator")}
    return Server(identity, _INSTRUCTIONS, _TOOLS, run_tool)


def serve(home: Home, folder: Path) -> NoReturn:
    server = build(home, folder)
    gc.set_threshold(5_000)  # Unlike a command, this lives as long as the session does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    search_server = SearchServer(home)
    try:
        search_server.start()
        with log.ignoring(BrokenPipeError, because="the agent has gone"):
            server.serve(sys.stdin.buffer, sys.stdout.buffer)
    except KeyboardInterrupt:
        log.debug("the agent ended its MCP server")
    search_server.close()
    os._exit(0)  # An ordinary exit can crash while the other thread is inside the model.

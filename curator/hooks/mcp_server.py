"""The MCP server. An agent can search what was approved and propose more, and nothing else."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BeforeValidator, Field

from curator.agents import registry
from curator.base import failure_log
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.hooks.mcp_tools import Tools
from curator.memory.model import Kind, Source
from curator.memory.text import split_list

_INSTRUCTIONS = (
    "memcurator holds notes about this project that the user has reviewed. Use `recall` when "
    "earlier sessions may have met the task in hand. At milestones, `remember` lessons and "
    "progress. When a note proves right or wrong, `report` it. The user reviews every proposal."
)
_KINDS = (
    "directive: a rule that the user stated. fact. decision: with its reason. procedure: steps, "
    "checks and dead ends. reference: where to look. summary: a solved problem. progress: the "
    "objective, what is completed and pending, and the next step."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_PROPOSES = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)

# Models send null for what they leave out, and one string for a list of one.
Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda v: split_list(v) if isinstance(v, str) else v or ())
]
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]
KindName = Literal["directive", "fact", "decision", "procedure", "reference", "summary", "progress"]


def build(home: Home, folder: Path) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "memcurator",
        instructions=_INSTRUCTIONS,
        version=version("memcurator"),
        log_level="CRITICAL",
    )
    tools = Tools(home, folder)

    @server.tool(annotations=_READS, structured_output=False)
    def recall(
        query: Annotated[
            Text, Field(description="A task, an error, a file, or ids of notes.")
        ] = "",
    ) -> str:
        """Search the reviewed notes of this project. Without a query, give the briefing."""
        with _reporting_errors(home):
            return tools.recall(query)

    @server.tool(annotations=_PROPOSES, structured_output=False)
    def remember(
        context: Context[Any, Any],
        text: Annotated[str, Field(description="One memory that makes sense by itself.")],
        kind: Annotated[KindName, Field(description=_KINDS)] = "fact",
        files: Annotated[Words, Field(description="Paths or globs it is about.")] = (),
        tags: Words = (),
        quote: Annotated[
            Text,
            Field(description="The exact words it rests on. For a directive, the user's."),
        ] = "",
    ) -> str:
        """Propose a memory for later sessions. No agent sees it until the user approves it."""
        with _reporting_errors(home):
            return tools.remember(
                text, Kind(kind), files, tags, _source(context).replace(quote=quote or None)
            )

    @server.tool(annotations=_PROPOSES, structured_output=False)
    def report(
        context: Context[Any, Any],
        id: Annotated[str, Field(description="The note's id.")],  # noqa: A002 (the name that agents see)
        outcome: Literal["worked", "wrong"],
        observed: Annotated[Text, Field(description="What you saw. Needed if it is wrong.")] = "",
        correction: Annotated[Text, Field(description="What the note should say instead.")] = "",
    ) -> str:
        """Say that a note worked, or that it is wrong. The user decides about a correction."""
        with _reporting_errors(home):
            if outcome == "worked":
                return tools.worked(id)
            return tools.wrong(id, observed, correction, _source(context))

    return server


def serve(home: Home, folder: Path) -> None:
    server = build(home, folder)
    gc.freeze()
    gc.set_threshold(5_000)  # Unlike a command, this lives as long as the session does.
    server.run("stdio")


@contextmanager
def _reporting_errors(home: Home) -> Iterator[None]:
    try:
        yield
    except CuratorError as error:
        raise ToolError(str(error)) from None
    except Exception as error:
        failure_log.record(home, "mcp", failure_log.explain(error))
        raise


def _source(context: Context[Any, Any]) -> Source:
    """The agent and its session, as far as the client tells."""
    parameters = context.session.client_params
    client = parameters.client_info.name.lower() if parameters else ""
    for agent in registry.all_agents():
        if agent.name in client:
            session_id = agent.mcp_session_id(dict(context.request_context.meta or {}))
            return Source(agent=agent.name, session_id=session_id[:100] if session_id else None)
    return Source(agent=client[:40] or None)

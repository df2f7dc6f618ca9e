"""What the MCP tools do. No answer tells an agent anything about a memory that is not approved."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from curator import app
from curator.agents import registry
from curator.base.errors import RefusedError
from curator.base.home import Home
from curator.hooks.mcp_protocol import Caller, Json
from curator.memory.model import MAX_MEMORY_BYTES, Flag, Kind, Source, Via
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.projects.location import Location, locate
from curator.recall import briefing, preview, ranking, served
from curator.recall.notes import Delivery, pack
from curator.recall.search_index import SearchIndex
from curator.review import corrections, evidence, stop_rules, verdicts
from curator.review.curator import Curator

_MAX_FOUND = 8
_LOWEST_SCORE = 0.7
"""An agent that asks can bear weaker matches than one that is interrupted."""
_PROPOSED = "Proposed. The user will review it, and until then no agent is given it."


class Tools:
    def __init__(self, home: Home, folder: Path) -> None:
        self._home, self._folder = home, folder

    @cached_property
    def _curator(self) -> Curator:
        return app.open_home(self._home, Via.AUTO)

    def run(self, name: str, arguments: Json, caller: Caller) -> str:
        """The arguments have been checked against the tool's parameters."""
        if name == "recall":
            return self._recall(arguments["query"])
        if name == "remember":
            return self._remember(_source(caller), **arguments)
        if arguments["outcome"] == "worked":
            return self._worked(arguments["id"])
        observed, correction = arguments["observed"], arguments["correction"]
        return self._wrong(arguments["id"], observed, correction, _source(caller))

    def _recall(self, query: str) -> str:
        delivery = preview.consult(self._home, self._where(), lambda it: _answer(it, query.strip()))
        if delivery.given:
            with served.context(self._home.served, None, []) as context:
                context.record(delivery.given)
        return delivery.text or "No reviewed note bears on that."

    def _remember(
        self,
        source: Source,
        *,
        text: str,
        kind: str,
        files: Sequence[str],
        commands: Sequence[str],
        tags: Sequence[str],
        quote: str,
    ) -> str:
        verdicts.check_text(text)
        source = source.replace(
            quote=normalise(quote) or None, date=self._curator.now(), origin="the remember tool"
        )
        proposal = Proposal(
            text=normalise(text),
            kind=Kind(kind),
            cwd=self._folder,
            files=distinct(files),
            commands=distinct(commands),
            tags=distinct(tags),
            source=source,
        )
        proposal.check()
        stop_rules.check(proposal)
        (checked,) = evidence.look_up(self._curator, [proposal])
        if kind == Kind.DIRECTIVE and not checked.source.turn:  # No sign that the user said it.
            checked = checked.replace(flags=(*checked.flags, Flag.UNSUPPORTED))
        self._curator.propose([checked])
        return _PROPOSED

    def _worked(self, memory_id: str) -> str:
        corrections.record_success(self._curator, self._served_id(memory_id))
        return "Recorded."

    def _wrong(self, memory_id: str, observed: str, correction: str, source: Source) -> str:
        wrong = self._served_id(memory_id)
        corrections.report(self._curator, wrong, observed, correction, source, self._folder)
        return "Reported. Until the user decides, the note is served with a warning."

    def _served_id(self, memory_id: str) -> str:
        found = preview.consult(self._home, self._where(), lambda it: it.notes([memory_id.strip()]))
        if not found:
            raise RefusedError("No reviewed note of this project has that id.")
        return found[0].id

    def _where(self) -> Location:
        return locate(self._home, self._folder)


def _source(caller: Caller) -> Source:
    """The agent and its session, as far as the client tells."""
    client = caller.client_name.lower()
    for agent in registry.all_agents():
        if agent.name in client:
            session_id = agent.mcp_session_id(caller.request_meta)
            return Source(agent=agent.name, session_id=session_id[:100] if session_id else None)
    return Source(agent=normalise(client[:40]) or None)


def _answer(search_index: SearchIndex, query: str) -> Delivery:
    if not query:
        return briefing.compose(search_index).delivery()
    words = list(dict.fromkeys(query.replace(",", " ").split()))
    if whole := search_index.notes(words):
        return pack(whole, max_note_bytes=3 * MAX_MEMORY_BYTES, budget=4 * MAX_MEMORY_BYTES)
    found = (note for note, score in ranking.scored(search_index, query) if score >= _LOWEST_SCORE)
    tied = search_index.linked_to([query]) if re.fullmatch(r"\S*[./]\S+", query) else []
    return pack(list(dict.fromkeys((*tied, *found)))[:_MAX_FOUND])

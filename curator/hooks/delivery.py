"""Answers the events that call for memories: the start of a context, a prompt, a tool call."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING

from curator.agents.agent import Agent
from curator.agents.events import Event
from curator.base import log
from curator.recall import served
from curator.recall.notes import Delivery, Note, pack
from curator.recall.search_index import SearchIndex

if TYPE_CHECKING:
    from curator.hooks.stated import StatedNotes

_MAX_SEARCHED_TRANSCRIPT_BYTES = 4_000_000


class Sender:
    """Chooses the notes for one event, and leaves out those that its context has already."""

    def __init__(self, index: SearchIndex, agent: Agent, event: Event) -> None:
        self._index = index
        self._agent = agent
        self._event = event

    def delivery(self) -> Delivery:
        """What to add to the agent's context, if anything."""
        event = self._event
        if event.occasion == "after_tool":
            return self._after_tool()
        if event.occasion == "prompt":
            from curator.hooks import search_client  # Each event imports only what it needs.

            matches = search_client.best(self._index, event.folder, event.prompt)
            if self._agent.drops_context and self._needs_briefing():
                return self._brief(is_fresh=True, first=matches)
            return self._send(matches)
        return self._brief(is_fresh=not event.is_resumed)

    def _after_tool(self) -> Delivery:
        from curator.hooks import stop_rules
        from curator.recall import triggers

        index, event = self._index, self._event
        if broken := stop_rules.rules_against(index, self._agent, event, "count"):
            with self._context() as context:
                context.count_breaches(broken, was_stopped=False)
        fixes = triggers.by_output(index, event.output) if event.output else []
        about_command = triggers.by_command(index, event.command) if event.command else []
        about_files = index.linked_to(event.paths)
        notes = [*fixes, *about_command, *about_files]
        if self._agent.drops_context and self._needs_briefing():  # A task may outlast a compaction.
            return self._brief(is_fresh=True, first=list(dict.fromkeys(notes)))
        return self._send(notes, about_files)

    def _send(self, notes: Sequence[Note], about_files: Sequence[Note] = ()) -> Delivery:
        if not notes:
            return Delivery()
        stated = self._stated(notes)
        with self._context() as context:
            if not context.is_known:
                context.assume(stated.exported_at_start(self._index))
            if about_files:
                context.assume(stated.exported(self._index).intersection(about_files))
            unsent = filter(context.is_new, dict.fromkeys(notes))
            block = pack(note for note in unsent if note not in stated)
            context.record(block.given)
        return block

    def _brief(self, is_fresh: bool, first: Sequence[Note] = ()) -> Delivery:
        from curator.recall import briefing

        composed = briefing.compose(self._index).with_first(first)
        candidates = (*composed.standing, *composed.others, *first)
        stated = self._stated(candidates)
        exported = stated.exported(self._index)

        with self._context() as context:
            if is_fresh:
                context.clear()
            context.assume(stated.exported_at_start(self._index))

            @cache
            def is_new(note: Note) -> bool:
                return context.is_new(note) and note not in exported and note not in stated

            block = composed.delivery(is_new, is_first=is_fresh or not context.is_known)
            context.record(block.given)
            context.needs_briefing = False
            context.read_to = None
        return block

    def _stated(self, notes: Sequence[Note]) -> "StatedNotes":
        from curator.hooks.stated import StatedNotes  # Most tool calls bring no notes.

        return StatedNotes(self._agent, self._event, self._index.location, notes)

    def _needs_briefing(self) -> bool:
        """Whether an earlier event, or the transcript since the last look, shows it was lost."""
        with self._context() as context:
            if self._event.transcript:
                with (
                    log.ignoring(OSError, ValueError, because="a new session has no transcript"),
                    self._event.transcript.open("rb") as file,
                ):
                    start = context.read_to
                    context.read_to = file.seek(0, os.SEEK_END)
                    if start is not None:
                        file.seek(max(start, context.read_to - _MAX_SEARCHED_TRANSCRIPT_BYTES))
                        context.needs_briefing |= self._agent.shows_compaction(file.read())
            return context.needs_briefing

    def _context(self) -> AbstractContextManager[served.Context]:
        return served.context(self._index.home.served, self._event.context, self._index.warnings)

"""Turns the writes that the memory gate holds back into proposals."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from curator.agents import registry
from curator.agents.agent import Agent
from curator.agents.sessions import open_transcript
from curator.agents.writes import Write
from curator.base import files, log
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.formats import memory_index
from curator.formats.importer import FileToImport
from curator.importing import memory_changes
from curator.importing.memory_changes import Change
from curator.memory.model import Source
from curator.memory.proposal import Proposal
from curator.review.curator import Curator
from curator.store.snapshot import Snapshot


@dataclass(frozen=True)
class Call:
    """A tool call that is about to write to an agent's memory."""

    agent: Agent
    session_id: str | None
    transcript: str | None
    folder: Path
    writes: Sequence[Write]

    @classmethod
    def parse(cls, request: bytes) -> Self:
        """From what `hooks.gate` sends."""
        fields = json.loads(request)
        return cls(
            registry.get(fields["agent"]),
            fields["session_id"],
            fields["transcript"],
            Path(fields["folder"]),
            [Write(Path(path), *rest) for path, *rest in fields["writes"]],
        )


def keep(curator: Curator, call: Call) -> bool:
    """Propose what the call adds. True if it may now be refused, as none of that would be lost.

    A call that adds nothing is let through, so that an agent can still forget and tidy.
    """
    if call.agent.name not in curator.settings.agent_memory.gate:
        return False
    texts = _texts_afterwards(call.writes)
    folder = _session_folder(call)
    roots = [files.checkout_root(folder)]
    found: list[Change] = []
    for path, text in texts.items():
        found += _changes(curator.store.read(), call, path, text, roots)
    for change in found:
        change.proposal.check()
    if found:
        memory_changes.propose(
            curator, [_from_session(curator, call, folder, each) for each in found]
        )
    return bool(found) or any(_adds_index_line(path, text) for path, text in texts.items())


def _changes(
    stored: Snapshot, call: Call, path: Path, text: str, roots: Sequence[Path]
) -> list[Change]:
    if path.name == memory_index.NAME:
        text = _index_to_read(path, text, _written_topics(stored, call, path.parent))
    contents = memory_changes.read(
        call.agent, FileToImport(path, roots, content=text.encode(errors="replace"))
    )
    present = _present(call.agent, path.parent, roots)
    known = frozenset().union(*(each.lines for each in present.values()))
    had = present[path].body_lines if path in present else frozenset()
    return memory_changes.find(stored, contents, known, had)


def _texts_afterwards(writes: Sequence[Write]) -> dict[Path, str]:
    """What each file would hold. Nothing at all unless that can be told for every one."""
    texts: dict[Path, str] = {}
    for write in writes:
        text = write.applied_to(texts[write.path] if write.path in texts else _on_disk(write.path))
        if text is None:
            return {}
        texts[write.path] = text
    return texts


def _on_disk(path: Path) -> str:
    return decode(files.read_if_present(path) or b"")


def _written_topics(stored: Snapshot, call: Call, folder: Path) -> set[Path]:
    """The files that this call writes, and those in a folder that its session tried to before."""
    earlier = (
        path
        for path in folder.rglob("*.md")
        for memory in memory_changes.from_file(stored, path)
        if call.session_id in (each.session_id for each in memory.sources)
    )
    return {*earlier, *(write.path for write in call.writes)}


def _index_to_read(index: Path, text: str, written: set[Path]) -> str:
    """An index line is no proposal, unless it is reworded while its topic stays as it is."""
    before = _on_disk(index).split("\n")
    listed = {memory_index.topic_of(line, index.parent) for line in before}
    lines = []
    for line in text.split("\n"):
        topic = memory_index.topic_of(line, index.parent)
        if topic is None or line in before:
            lines.append(line)
        elif topic not in written:
            is_covered = topic not in listed and topic.is_relative_to(index.parent)
            lines.append(line if is_covered else memory_index.as_note(line))
    return "\n".join(lines)


def _adds_index_line(path: Path, text: str) -> bool:
    if path.name != memory_index.NAME:
        return False
    added = set(text.split("\n")) - set(_on_disk(path).split("\n"))
    return any(memory_index.topic_of(line, path.parent) for line in added)


def _present(
    agent: Agent, folder: Path, roots: Sequence[Path]
) -> dict[Path, memory_changes.Contents]:
    present = {}
    for path in folder.glob("*.md"):
        with log.ignoring(InputError, because="its lines then count as new"):
            present[path] = memory_changes.read(agent, FileToImport(path, roots))
    return present


def _session_folder(call: Call) -> Path:
    """The call's own folder may be wherever a command runs, such as the memory folder."""
    if call.transcript:
        transcript = open_transcript(Path(call.transcript))
        with log.ignoring(InputError, because="a new session may have no transcript yet"):
            next(transcript.turns(), None)
        if transcript.session.cwd:
            return Path(transcript.session.cwd)
    return call.folder


def _from_session(curator: Curator, call: Call, folder: Path, change: Change) -> Change:
    proposal = change.proposal
    assert proposal.original is not None
    source = Source(
        agent=call.agent.name,
        session_id=call.session_id,
        transcript=call.transcript,
        date=curator.now(),
        origin=f"a refused write to its memory ({Path(proposal.original.path).name})",
    )
    proposal = proposal.replace(source=source, original=proposal.original.replace(loaded_by=None))
    if not _is_placed_by_its_file(call.agent, proposal):
        proposal = proposal.replace(place=None, cwd=folder, project=None)
    return replace(change, proposal=proposal)


def _is_placed_by_its_file(agent: Agent, proposal: Proposal) -> bool:
    return agent.keeps_memory_by_project and bool(proposal.place or proposal.cwd)

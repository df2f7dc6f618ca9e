"""Tells what is new in a file of an agent's built-in memory, and proposes that.

Lines are compared by their digests, so that what a file held can be remembered without its text.
"""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from curator.agents.agent import Agent
from curator.base.hashing import digest
from curator.formats import memory_index
from curator.formats.importer import FileToImport, titled, with_rule
from curator.formats.rules.classifier import kind_of
from curator.formats.rules.document import Document
from curator.formats.rules.rule import Rule
from curator.importing import reimport
from curator.importing.matching import Item, Reading
from curator.instructions.importers import InstructionFiles
from curator.memory.model import Flag, Lines, Memory, Original, Status
from curator.memory.proposal import Proposal
from curator.memory.text import HEADING_SEPARATOR, normalise, wording
from curator.review import evidence, ingest
from curator.review.curator import Curator
from curator.store import ledger
from curator.store.snapshot import Snapshot

_MAX_TOPIC_CHARACTERS = 8000
_LINE_MARKER = re.compile(r"^\s*(?:(?:[-*+]|#+|\d+[.)])\s+)*")


@dataclass(frozen=True)
class Contents:
    """One version of a file."""

    file: FileToImport
    memories: Sequence[Proposal]
    """As `memcurator import` would bring them."""
    is_topic: bool
    lines: frozenset[str]
    """The digests of the file's lines, and of its memories' lines."""
    body_lines: frozenset[str]
    """The digests of the lines below its front matter, where dates change by themselves."""


@dataclass(frozen=True)
class Change:
    proposal: Proposal
    import_keys: Sequence[str]
    """What `memcurator import` knows the same text by."""
    supersedes: Sequence[str] = ()
    """The pending memories that it makes needless."""


def read(agent: Agent, file: FileToImport) -> Contents:
    importer = agent.memory_importer()
    if importer is None or not importer.recognises(file):
        importer = InstructionFiles()
    memories = list(importer.read(file))
    lines = _digests([file.text, *(memory.text for memory in memories)])
    return Contents(file, memories, importer.is_topic(file), lines, _digests([file.body]))


def imported_lines(contents: Contents, imported: Set[str]) -> frozenset[str]:
    """The lines of those of its memories whose import keys are among `imported`."""
    path = contents.file.path
    return _digests(m.text for m in contents.memories if ledger.import_key(path, m) in imported)


def find(
    stored: Snapshot, contents: Contents, known: Set[str], earlier_lines: Set[str]
) -> list[Change]:
    """What a file brings.

    `known` has the lines of every file in its folder, as agents move text between them.
    `earlier_lines` are the file's own `body_lines` before the change.
    """
    path = contents.file.path
    new = [
        memory
        for memory in contents.memories
        if _has_new_line(memory.text, known) and not _is_index_line(stored, memory)
    ]
    if not new:
        return []
    if not contents.is_topic:
        return _new_notes(stored, contents, new)
    keys = [ledger.import_key(path, memory) for memory in new]
    earlier = _reworded(stored, contents, earlier_lines)
    approved = tuple(memory.id for memory in earlier if memory.status is Status.APPROVED)
    needless = [*earlier, *_index_lines_for(stored, path)]
    untouched = [m.id for m in needless if m.status is Status.PENDING and m.verdict is None]
    changes = []
    for text in _topic_texts(contents.file, frozenset() if earlier else known):
        kind = new[0].kind if len(contents.memories) == 1 else kind_of(Rule((), "", text))
        template = next((m for m in new if m.original and m.original.words in text), new[0])
        original = template.original and _narrowed(template.original, contents.file, text)
        proposal = template.replace(text=text, kind=kind, absorbs=approved, original=original)
        changes.append(Change(proposal, keys, untouched))
    return changes


def _new_notes(stored: Snapshot, contents: Contents, new: Sequence[Proposal]) -> list[Change]:
    """A note that rewords an approved one is proposed in its place."""
    path = contents.file.path
    items = [
        Item(memory, ledger.import_key(path, memory), is_known=memory not in new)
        for memory in contents.memories
    ]
    fresh = [item for item in items if not item.is_known]
    reimport.compare(stored, [Reading(contents.file, items)])
    return [Change(item.proposal, [item.key]) for item in fresh]


def propose(curator: Curator, changes: Sequence[Change]) -> list[Memory]:
    """Returns the memories that are new to the store."""
    proposals = _with_evidence(curator, [change.proposal for change in changes])
    candidates = curator.prepare(proposals)
    with curator.change() as transaction:
        admitted = ingest.admit(transaction, candidates)
        superseded = {}
        for change, result in zip(changes, admitted, strict=True):
            for memory_id in change.supersedes:
                old = transaction.memories[memory_id]
                if old.status is Status.PENDING and not result.is_repeat:
                    superseded[memory_id] = old.replace(replaced_by=result.memory.id)
        transaction.expire_automatically(superseded.values())
    with curator.store.locked():
        keys = (key for change in changes for key in change.import_keys)
        ledger.Ledger(curator.home.imported).add(keys)
    return [result.memory for result in admitted if not result.is_repeat]


def from_file(stored: Snapshot, path: Path) -> list[Memory]:
    """The memories, of any status, that came from a file or were meant for it."""
    return stored.lookup(_original_path, str(path))


def _with_evidence(curator: Curator, proposals: Sequence[Proposal]) -> list[Proposal]:
    """A topic is much longer than what the user said, so its first line is looked for as well."""
    first_lines = [each.replace(text=each.text.partition("\n")[0]) for each in proposals]
    found = evidence.look_up(curator, [*proposals, *first_lines])
    checked = []
    for whole, first_line in zip(found[: len(proposals)], found[len(proposals) :], strict=True):
        is_doubted = whole.excerpt is None or Flag.UNSUPPORTED in whole.flags
        if is_doubted and first_line.excerpt and Flag.UNSUPPORTED not in first_line.flags:
            checked.append(first_line.replace(text=whole.text))
        else:
            checked.append(whole)
    return checked


def _digest(line: str) -> str:
    return digest(wording(_LINE_MARKER.sub("", line)))


def _digests(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(_digest(line) for text in texts for line in text.split("\n") if line.strip())


def _has_new_line(text: str, known: Set[str]) -> bool:
    """A rule starts with its headings and a colon, and does not become new when those change."""
    first, _, rest = text.partition("\n")
    endings = (first[colon.end() :] for colon in re.finditer(r"^|: ", first))
    return known.isdisjoint(map(_digest, endings)) or not _digests([rest]) <= known


def _topic_texts(file: FileToImport, known: Set[str]) -> list[str]:
    """What is new in a topic stays together: a symptom, its cause and its fix are one memory.

    A notebook, which is long or does not say what it is about, gives one for each section.
    """
    title, body = file.fields().word("description"), normalise(file.body)
    parts = list(Document(body, is_notebook=True).rules())
    new = [part for part in parts if not _digests([part.words]) <= known]
    if len(new) == len(parts) and len(body) <= _MAX_TOPIC_CHARACTERS:
        is_one_item = len(parts) == 1 and body.startswith("- ")
        return [titled(title, parts[0].words if is_one_item else body).strip()]
    sections = [_joined(list(each)) for _, each in groupby(new, key=lambda part: part.headings)]
    if title and sum(map(len, sections)) <= _MAX_TOPIC_CHARACTERS:
        sections = ["\n\n".join(sections)]
    return [titled(title, section).strip() for section in sections]


def _narrowed(original: Original, file: FileToImport, text: str) -> Original:
    """For a text that is only a part of a topic, so that a verdict on it spares the rest.

    A part that is scattered over the file is recorded with no words, and `apply` leaves it.
    """
    parts = list(Document(file.body, is_notebook=True).rules())
    said = _digests([text])
    held = [index for index, part in enumerate(parts) if _digests([part.words]) <= said]
    if len(held) in (0, len(parts)):
        return original
    if held[-1] - held[0] >= len(held):
        return original.replace(words="", lines=None)
    if len(held) == 1:
        return with_rule(original, parts[held[0]])
    lines = Lines(parts[held[0]].lines.first, parts[held[-1]].lines.last)
    words = "\n".join(file.body.split("\n")[lines.first - 1 : lines.last])
    return with_rule(original, Rule((), "", words, lines))


def _joined(parts: Sequence[Rule]) -> str:
    """Some parts of one section, with its heading, and each sentence that leads a list, once."""
    blocks = [HEADING_SEPARATOR.join(parts[0].headings)]
    for lead, items in groupby(parts, key=lambda part: part.lead):
        if lead:
            blocks.append("\n- ".join((lead, *(item.words for item in items))))
        else:
            blocks += (item.words for item in items)
    return "\n\n".join(filter(None, blocks))


def _original_path(memory: Memory) -> str | None:
    return memory.original.path if memory.original else None


def _reworded(stored: Snapshot, contents: Contents, earlier_lines: Set[str]) -> list[Memory]:
    """The memories that hold all that a topic said before, if some of that has changed."""
    if earlier_lines <= contents.body_lines or len(contents.file.body) > _MAX_TOPIC_CHARACTERS:
        return []
    earlier = [
        memory
        for memory in from_file(stored, contents.file.path)
        if memory.status.is_live
        and memory.original
        and memory.original.loaded_by  # Not a refused write, of which the file knows nothing.
    ]
    return earlier if earlier_lines <= _digests(memory.text for memory in earlier) else []


def _is_index_line(stored: Snapshot, memory: Proposal) -> bool:
    """Whether it only points to a topic that we have. Importers leave out those on the disk."""
    topic = _topic_of(memory)
    return topic is not None and bool(from_file(stored, topic))


def _index_lines_for(stored: Snapshot, topic: Path) -> list[Memory]:
    """The index lines that were proposed because they came before their topic."""
    indexes = (folder / memory_index.NAME for folder in topic.parents[:2])
    lines = (memory for index in indexes for memory in from_file(stored, index))
    return [memory for memory in lines if _topic_of(memory) == topic]


def _topic_of(memory: Memory | Proposal) -> Path | None:
    if memory.original is None or Path(memory.original.path).name != memory_index.NAME:
        return None
    return memory_index.topic_of(memory.original.words, Path(memory.original.path).parent)

"""Codex's memories. A model writes them from a template, so any part may be missing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from curator.agents.codex import folders, paths
from curator.formats import sqlite
from curator.formats.importer import FileToImport, Importer, located, moment, read_skill
from curator.formats.rules.classifier import kind_of
from curator.formats.rules.document import Document
from curator.memory.model import MAX_MEMORY_BYTES, Kind, Lines, Scope, Source
from curator.memory.proposal import Proposal
from curator.memory.text import blank_out

_LOADED_BY = "Codex"
_GROUP = re.compile(r"(?mi)^(?=# Task Group\b)")
_GROUP_TITLE = re.compile(r"(?i)\A# Task Group\b:?(.*)")
_VERSION = re.compile(r"\A\s*v\d+\s*\n")
_TASK_START = re.compile(r"(?mi)^(?=#{2,3} Task\b)")
_TASK = re.compile(r"(?msi)^## Task (\d+)\b(.*?)(?=^## |\Z)")
_TASK_MARK = re.compile(r"\s*\[Task (\d+)[^\]\n]*\]", re.IGNORECASE)
_THREAD = re.compile(r"(?m)^## Thread `?([\w-]+)`?[ \t]*$")
_HEADER = re.compile(
    r"(?m)^(thread_id|updated_at|rollout_path|cwd|git_branch|rollout_summary_file|scope|applies_to)"
    r": *(.*)\n?"
)
_ATTRIBUTE = re.compile(r"\b(cwd|rollout_path|updated_at|thread_id)=`?([^,;`)\n]*)")
_INDEX = re.compile(r"(?msi)^## What['’]s in Memory.*?(?=^## |\Z)")
_LONGEST_WHOLE = 8000


class CodexMemory(Importer):
    name, title = "codex", "Codex's memories"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        folder = paths.memory_folder()
        for pattern in (
            "MEMORY.md",
            "memory_summary.md",
            "rollout_summaries/*.md",
            "skills/*/SKILL.md",
            "extensions/ad_hoc/**/*.md",
        ):
            yield from (path for path in folder.glob(pattern) if path.name != "instructions.md")
        # Each of these is the raw material of the one before, and would only repeat it.
        if not (folder / "MEMORY.md").exists():
            if (folder / "raw_memories.md").exists():
                yield folder / "raw_memories.md"
            else:
                yield from folder.glob("memories_*.sqlite")
                yield from folder.parent.glob("memories_*.sqlite")

    def recognises(self, file: FileToImport) -> bool:
        if file.is_database:
            with sqlite.opened(file.path) as opened:
                return "stage1_outputs" in opened.tables
        if not file.is_markdown:
            return False
        text = file.text
        is_its_shape = (
            _GROUP.search(text) or _THREAD.search(text) or text.lstrip().startswith("thread_id:")
        )
        is_its_place = file.path.is_relative_to(paths.memory_folder()) or file.is_under(
            "rollout_summaries", "ad_hoc"
        )
        return bool(is_its_shape) or is_its_place or file.path.name == "memory_summary.md"

    def is_topic(self, file: FileToImport) -> bool:
        return file.is_under("ad_hoc") or file.path.name == "SKILL.md"

    def read(self, file: FileToImport) -> Iterable[Proposal]:
        if file.is_database:
            return _rows(file)
        text = file.text
        if _GROUP.search(text):
            return _groups(file)
        if _THREAD.search(text):
            return _threads(file)
        if file.path.name == "SKILL.md":
            return read_skill(file, _LOADED_BY, place=Scope.GLOBAL)
        if file.is_under("rollout_summaries") or _HEADER.match(text.lstrip()):
            return _session(file, text)
        return _general_notes(file)


def _general_notes(file: FileToImport) -> Iterator[Proposal]:
    """Codex gives these to every session, but one that opens with a project is about that."""
    notes = blank_out(_INDEX, blank_out(_VERSION, file.body))
    for proposal in file.notes(notes, _LOADED_BY, source=Source(agent="codex")):
        opening, _, _ = (proposal.original.words if proposal.original else "").partition(", ")
        checkout = folders.checkout_named(opening, file.roots)
        place = located(checkout) or {"place": Scope.GLOBAL}
        yield proposal.replace(**place)


def _groups(file: FileToImport) -> Iterator[Proposal]:
    lines_above = 0
    for group in _GROUP.split(file.text):
        yield from _group(file, group, lines_above)
        lines_above += group.count("\n")


def _group(file: FileToImport, group: str, lines_above: int) -> Iterator[Proposal]:
    """The lessons of a task group. Its tasks only say which sessions those came from."""
    tasks = {number: _attributes(body) for number, body in _TASK.findall(group)}
    first = next(iter(tasks.values()), {})
    title = _GROUP_TITLE.match(group)
    headings = (title[1].strip(),) if title and title[1].strip() else ()
    applies_to = dict(_HEADER.findall(group)).get("applies_to", "")
    shared, _, _ = applies_to.partition("reuse_rule=")
    lessons = blank_out(_HEADER, blank_out(_TASK, blank_out(_GROUP_TITLE, group)))
    for found in Document(lessons, is_notebook=True).rules():
        task = first if len(tasks) == 1 else {}
        if cited := _TASK_MARK.search(found.words):
            task = tasks.get(cited[1], {})
        is_preference = any("preference" in heading.lower() for heading in found.headings)
        lines = Lines(found.lines.first + lines_above, found.lines.last + lines_above)
        rule = found._replace(headings=headings, lines=lines)
        yield file.proposal(
            _TASK_MARK.sub("", rule.text),
            _LOADED_BY,
            rule,
            _source(task),
            kind=Kind.DIRECTIVE if is_preference else kind_of(rule._replace(headings=())),
            **located(folders.project_folder(shared, task.get("cwd", ""), first.get("cwd", ""))),
        )


def _threads(file: FileToImport) -> Iterator[Proposal]:
    _, *parts = _THREAD.split(file.text)
    for thread_id, body in zip(parts[::2], parts[1::2], strict=True):
        yield from _session(file, f"thread_id: {thread_id}\n{body}")


def _session(file: FileToImport, text: str) -> Iterator[Proposal]:
    """One summary, or if that would be long, one for each task."""
    header = {name: value.strip() for name, value in reversed(_HEADER.findall(text))}
    body = _HEADER.sub("", text).strip()
    fields = {
        **located(folders.project_folder(header.get("cwd", ""))),
        "branch": header.get("git_branch") or None,
        "kind": Kind.SUMMARY,
    }
    opening, *tasks = _TASK_START.split(body)
    parts = [body] if len(body) <= _LONGEST_WHOLE or not tasks else [opening + tasks[0], *tasks[1:]]
    for part in map(str.strip, parts):
        if len(part.encode()) > MAX_MEMORY_BYTES:
            for passage in Document(part).passages():
                yield file.proposal(
                    passage.text, _LOADED_BY, passage.words, _source(header), **fields
                )
        elif part:
            yield file.proposal(part, _LOADED_BY, part, _source(header), **fields)


def _rows(file: FileToImport) -> Iterator[Proposal]:
    with sqlite.opened(file.path) as opened:
        for row in opened.rows("stage1_outputs"):
            thread, updated = (sqlite.text(row, c) for c in ("thread_id", "source_updated_at"))
            body = sqlite.text(row, "raw_memory", "rollout_summary")
            yield from _session(file, f"thread_id: {thread}\nupdated_at: {updated}\n{body}")


def _attributes(text: str) -> dict[str, str]:
    return {name: value.strip() for name, value in reversed(_ATTRIBUTE.findall(text))}


def _source(known: dict[str, str]) -> Source:
    return Source(
        agent="codex",
        session_id=known.get("thread_id") or None,
        transcript=known.get("rollout_path") or None,
        date=moment(known.get("updated_at")),
    )

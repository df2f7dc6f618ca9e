"""Memories as Markdown: writes them, and tells our lines from those that somebody added."""

import re
import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from curator.formats import curated
from curator.guard.hidden import visible
from curator.memory import dates
from curator.memory.model import Kind, Memory

_HEADINGS = {
    Kind.DIRECTIVE: "## Directives",
    Kind.DECISION: "## Decisions",
    Kind.FACT: "## Facts",
    Kind.PROCEDURE: "## Procedures",
    Kind.REFERENCE: "## References",
    Kind.SUMMARY: "## Solved problems",
    Kind.PROGRESS: "## Progress",
}
_TITLE = "# Memories"
_NOTICE = "<!-- Written by memcurator. A line that you add here goes to review. -->"
_FRAMING = (
    "Reviewed notes from earlier sessions. Verify one before relying on it: what you observe wins."
)
_FRAME_LINES = (_NOTICE, _FRAMING)
_ITEM_MARKER = re.compile(rf"\s*{curated.ITEM_MARKER}[ \t]*$")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
# Outside code: HTML, which can hide or end what follows; `@path`, which agents read as an import;
# and headings, which would pass for ours.
_ACTIVE = re.compile(
    r"(?P<code>(?<![`\\])(`+)(?!`).+?(?<!`)\2(?!`))|\\.|(?P<active><(?=[A-Za-z/!?])(?!https?://)"
    r"|(?<![A-Za-z0-9])@(?=\S)|^#(?=#* ))"
)
# Clients differ on where code ends, so there too nothing may look like the import of a file.
_IMPORT_IN_CODE = re.compile(r"(?<!\S)@(?=[./~]|\S*\.mdx?\b)")


class Addition(NamedTuple):
    kind: Kind | None
    """That of its section."""
    text: str
    id: str | None = None
    """The id in its seal, if it began as one of our items."""


def item(memory: Memory, warns: bool = False) -> str:
    """A memory as a list item, sealed with a checksum of its lines."""
    lines = _escaped_lines(visible(memory.text))
    if warns and (warning := curated.doubt_warning(concern.cause for concern in memory.doubts)):
        lines.append(warning)
    if memory.files:
        lines += _escaped_lines("Files: " + visible(", ".join(memory.files)).replace("\n", " "))
    body = "- " + "\n".join(f"  {line}".rstrip() for line in lines).lstrip()
    life = f"expires {dates.day(memory.expires_at)}" if memory.expires_at else "pinned"
    gap = "\n  " if len(lines) > 1 else " "
    return f"{body}{gap}<!-- {memory.id} {life} {_checksum(body)} -->"


def document(name: str | None, items: Mapping[Kind, Sequence[str]]) -> str:
    """The whole file, for the project called `name` or for all projects."""
    subject = " ".join(_escaped_lines(visible(name))) if name else "all projects"
    return _sections([f"{_TITLE} for {subject}", _NOTICE], items)


def block(items: Mapping[Kind, Sequence[str]]) -> str:
    """What goes between our markers in an instruction file."""
    return _sections([_NOTICE, _FRAMING], items)


def checksum_of(item: str) -> str:
    return item[-12:-4]


def has_items(text: str) -> bool:
    return any(_ITEM_MARKER.search(line.rstrip()[-120:]) for line in text.split("\n"))


def additions(text: str, known: Container[str] | None = None) -> list[Addition]:
    """Items and paragraphs that we did not write as they stand.

    With `known`, so are the sound items of other ids, which somebody else's memcurator wrote.
    """
    kinds = {heading: kind for kind, heading in _HEADINGS.items()}
    found: list[Addition] = []
    kind, own_heading = None, ""
    for piece in _blocks(re.sub(rf"\A\s*{_TITLE} for .*", "", text)):
        seal = _ITEM_MARKER.search(piece[-120:])
        body = piece[: len(piece) - len(seal[0])] if seal else piece
        is_sound = (
            seal and seal["checksum"] == _checksum(body) and (known is None or seal["id"] in known)
        )
        if piece in kinds:
            found.append(Addition(None, own_heading))
            kind, own_heading = kinds[piece], ""
        elif re.match(r"#+ ", piece):
            kind, own_heading = None, f"{own_heading}\n{piece}".strip()
        elif not (is_sound or piece in _FRAME_LINES):
            words = f"{own_heading}\n{_unlisted(body)}".strip()
            found.append(Addition(kind, words, seal["id"] if seal else None))
            own_heading = ""
    return [each for each in (*found, Addition(None, own_heading)) if each.text]


def _sections(opening: list[str], items: Mapping[Kind, Sequence[str]]) -> str:
    parts = list(opening)
    for kind, heading in _HEADINGS.items():
        if items.get(kind):
            parts += heading, "\n".join(items[kind])
    return "\n\n".join(parts) + "\n"


def _blocks(text: str) -> Iterable[str]:
    """List items with their indented lines, paragraphs, and single lines of our frame."""
    block: list[str] = []
    in_code = False
    for line in (line.rstrip() for line in text.split("\n")):
        alone = not in_code and (line in _FRAME_LINES or bool(re.match(r"#+ ", line)))
        in_item = bool(block) and bool(_BULLET.match(block[0]))
        continues = not line or line[0].isspace() or not (_BULLET.match(line) or in_item)
        ended = bool(block) and not block[-1] and not in_item and bool(line)
        if block and not in_code and (alone or not continues or ended):
            yield "\n".join(block).strip()
            block = []
        in_code ^= line.startswith("```")
        block += [line] if block or line else []
        if alone or (line.endswith("-->") and _ITEM_MARKER.search(line[-120:])):
            yield "\n".join(block).strip()
            block, in_code = [], False
    if block:
        yield "\n".join(block).strip()


def _unlisted(block: str) -> str:
    bullet = _BULLET.match(block)
    if not bullet:
        return block
    return re.sub(rf"(?m)^ {{1,{bullet.end()}}}", "", block[bullet.end() :])


def _escaped_lines(text: str) -> list[str]:
    """The text's lines, changed only where Markdown or an agent would act on them."""
    lines, fence = [], None
    for line in text.split("\n"):
        mark, safe = _FENCE.match(line), line
        if fence:
            closes = mark and mark[1].startswith(fence) and line.strip() == mark[1]
            fence = None if closes else fence
        elif mark:
            fence = mark[1]
        else:
            safe = _ACTIVE.sub(lambda m: f"\\{m[0]}" if m["active"] else m[0], line)
        # Not even code may hold something that reads as one of our seals.
        safe = _IMPORT_IN_CODE.sub(r"\\@", safe).replace("<!-- memcurator:", "<! -- memcurator:")
        lines.append(safe.replace("<!--", "<! --") if _ITEM_MARKER.search(safe[-120:]) else safe)
    return [*lines, fence] if fence else lines


def _checksum(body: str) -> str:
    return f"{zlib.crc32(' '.join(body.split()).encode(errors='replace')):08x}"

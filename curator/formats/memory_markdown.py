"""Memories as Markdown: writes them, and tells our lines from those that somebody added."""

import re
import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from curator.formats import curated
from curator.formats.rules.rule import Rule
from curator.guard.hidden import visible
from curator.memory import dates
from curator.memory.model import Kind, Memory
from curator.memory.text import HEADING_SEPARATOR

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
_SHARED = " <!-- shared -->"
"""Ends a heading or a lead that is a part of each memory below it."""
_ITEM_MARKER = re.compile(rf"\s*{curated.ITEM_MARKER}[ \t]*$")
_MAX_MARKER_CHARACTERS = 120
_HEADING = re.compile(r"#+ ")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
# Outside code: HTML, which can hide or end what follows; `@path`, which agents read as an import;
# and headings, which would pass for ours.
_NEEDS_ESCAPING = re.compile(
    r"(?P<code>(?<![`\\])(`+)(?!`).+?(?<!`)\2(?!`))|\\.|(?P<active><(?=[A-Za-z/!?])(?!https?://)"
    r"|(?<![A-Za-z0-9])@(?=\S)|^#(?=#* ))"
)
# Clients differ on where code ends, so there too nothing may look like the import of a file.
_IMPORT_IN_CODE = re.compile(r"(?<!\S)@(?=[./~]|\S*\.mdx?\b)")


class Addition(NamedTuple):
    kind: Kind | None
    """The kind that its section's heading names."""
    text: str
    id: str | None = None
    """The id in its marker, if it began as one of our items."""


class Context(NamedTuple):
    """What the texts of some items start with. It is written once, above them."""

    heading: str = ""
    lead: str = ""

    def before(self, words: str) -> str:
        """An item's own words as the whole text of its memory."""
        return Rule((self.heading,) if self.heading else (), self.lead, words).text


def item(memory: Memory) -> str:
    """A memory as a list item. It ends in a marker with its id and a checksum of its lines."""
    body = _item_body(memory, memory.text)
    return _with_marker(body, memory, _checksum(body))


def shortened_item(memory: Memory, rule: Rule) -> tuple[Context, str] | None:
    """The item without its headings and lead, and those. Its checksum is that of the whole item.

    None if the parts would not read back as the whole.
    """
    lead, words = rule.lead, rule.words
    if "\n" in lead or _BULLET.match(lead):
        lead, words = "", f"{lead}\n{words}"
    heading = HEADING_SEPARATOR.join(rule.headings)
    context = Context(*("\n".join(escaped_lines(visible(each))) for each in (heading, lead)))
    body = _item_body(memory, words)
    checksum = _checksum(_item_body(memory, memory.text))
    if "\n" in context.heading + context.lead or _checksum_within(context, body) != checksum:
        return None
    return context, _with_marker(body, memory, checksum)


def _item_body(memory: Memory, text: str) -> str:
    lines = escaped_lines(visible(text))
    if warning := curated.doubt_warning(concern.cause for concern in memory.doubts):
        lines.append(warning)
    if memory.files:
        lines += escaped_lines("Files: " + visible(", ".join(memory.files)).replace("\n", " "))
    return "- " + "\n".join(f"  {line}".rstrip() for line in lines).lstrip()


def _with_marker(body: str, memory: Memory, checksum: str) -> str:
    life = f"expires {dates.day(memory.expires_at)}" if memory.expires_at else "pinned"
    gap = "\n  " if "\n" in body else " "
    return f"{body}{gap}<!-- {memory.id} {life} {checksum} -->"


def document(name: str | None, items: Mapping[Kind, Sequence[str]]) -> str:
    """The whole file, for the project called `name` or for all projects."""
    subject = " ".join(escaped_lines(visible(name))) if name else "all projects"
    return _sections([f"{_TITLE} for {subject}", _NOTICE], items)


def block(items: Mapping[Kind, Sequence[str]], shared: Mapping[Context, Sequence[str]]) -> str:
    """What goes between our markers in an instruction file."""
    parts = [_sections([_NOTICE, _FRAMING], items).rstrip("\n")]
    by_heading: dict[str, list[Context]] = defaultdict(list)
    for context in shared:
        by_heading[context.heading].append(context)
    for heading, contexts in by_heading.items():
        parts.append(f"## {heading}{_SHARED}")
        # Items without a lead come first, or they would seem to have the one above them.
        for context in sorted(contexts, key=lambda each: bool(each.lead)):
            if context.lead:
                parts.append(f"{context.lead}{_SHARED}")
            parts.append("\n".join(shared[context]))
    return "\n\n".join(parts) + "\n"


def checksum_of(item: str) -> str:
    """The checksum in the marker of an item that `item` wrote."""
    return item.removesuffix(" -->")[-8:]


def has_items(text: str) -> bool:
    return any(_final_marker(line.rstrip()) for line in text.split("\n"))


def additions(text: str, known: Container[str] | None = None) -> list[Addition]:
    """The items and paragraphs that somebody has added or edited.

    If the `known` ids are given, an unedited item with another id counts too: somebody else's
    memcurator wrote it.
    """
    kinds = {heading: kind for kind, heading in _HEADINGS.items()}
    found: list[Addition] = []
    kind = None
    user_heading = ""  # It becomes the start of the next addition.
    context = Context()
    for piece in _blocks(re.sub(rf"\A\s*{_TITLE} for .*", "", text)):
        marker = _final_marker(piece)
        body = piece.removesuffix(marker[0]) if marker else piece
        is_unedited = marker and marker["checksum"] in (
            _checksum(body),
            _checksum_within(context, body),
        )
        is_ours = marker and is_unedited and (known is None or marker["id"] in known)
        if piece in kinds:
            found.append(Addition(None, user_heading))
            kind = kinds[piece]
            user_heading = ""
            context = Context()
        elif piece.endswith(_SHARED):
            kind = None
            context = _context_after(context, piece.removesuffix(_SHARED))
        elif _HEADING.match(piece):
            kind = None
            user_heading = f"{user_heading}\n{piece}".strip()
        elif not is_ours and piece not in _FRAME_LINES:
            words = f"{user_heading}\n{_without_bullet(body)}".strip()
            if not user_heading:
                words = context.before(words)
            found.append(Addition(kind, words, marker["id"] if marker else None))
            user_heading = ""
    found.append(Addition(None, user_heading))
    return [addition for addition in found if addition.text]


def _context_after(context: Context, line: str) -> Context:
    if heading := _HEADING.match(line):
        return Context(heading=line[heading.end() :])
    return context._replace(lead=line)


def _checksum_within(context: Context, body: str) -> str:
    return _checksum(f"- {context.before(body.removeprefix('- '))}")


def _final_marker(text: str) -> re.Match[str] | None:
    return _ITEM_MARKER.search(text[-_MAX_MARKER_CHARACTERS:])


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
    for line in map(str.rstrip, text.split("\n")):
        is_frame = line in _FRAME_LINES or (line.endswith(_SHARED) and not line[0].isspace())
        stands_alone = not in_code and (is_frame or _HEADING.match(line))
        if block and not in_code and (stands_alone or not _continues(block, line)):
            yield "\n".join(block).strip()
            block = []
        if line.startswith("```"):
            in_code = not in_code
        if block or line:
            block.append(line)
        if stands_alone or (line.endswith("-->") and _final_marker(line)):
            yield "\n".join(block).strip()
            block = []
            in_code = False
    if block:
        yield "\n".join(block).strip()


def _continues(block: list[str], line: str) -> bool:
    """A list item goes on while it is indented, and a paragraph up to a blank line or a bullet."""
    if not line:
        return True
    if _BULLET.match(block[0]):
        return line[0].isspace()
    return block[-1] != "" and not _BULLET.match(line)


def _without_bullet(block: str) -> str:
    bullet = _BULLET.match(block)
    if not bullet:
        return block
    return re.sub(rf"(?m)^ {{1,{bullet.end()}}}", "", block[bullet.end() :])


def escaped_lines(text: str) -> list[str]:
    """The text's lines, changed only where Markdown or an agent would act on them."""
    lines = []
    open_fence = None
    for line in text.split("\n"):
        fence = _FENCE.match(line)
        escaped = line
        if open_fence:
            if fence and fence[1].startswith(open_fence) and line.strip() == fence[1]:
                open_fence = None
        elif fence:
            open_fence = fence[1]
        else:
            escaped = _NEEDS_ESCAPING.sub(_escape, line)
        lines.append(_without_imports_or_markers(escaped))
    if open_fence:
        lines.append(open_fence)
    return lines


def _escape(match: re.Match[str]) -> str:
    """The pattern also matches code spans and existing escapes, only to step over them."""
    return f"\\{match[0]}" if match["active"] else match[0]


def _without_imports_or_markers(line: str) -> str:
    """Not even code may hold something that reads as an import or as one of our markers."""
    line = _IMPORT_IN_CODE.sub(r"\\@", line).replace("<!-- memcurator:", "<! -- memcurator:")
    return line.replace("<!--", "<! --") if _final_marker(line) else line


def _checksum(body: str) -> str:
    return f"{zlib.crc32(' '.join(body.split()).encode(errors='replace')):08x}"

"""`MEMORY.md`: writes it, and tells our lines from those that somebody added."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence

from curator.guard.hidden import visible
from curator.memory import when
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
_SEAL = re.compile(r"\s*<!-- \S+ (?:expires \S+|pinned) (?P<checksum>[0-9a-f]{8}) -->[ \t]*$")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
# Outside code: HTML, which can hide or end what follows; `@path`, which agents read as an import;
# and headings, which would pass for ours.
_ACTIVE = re.compile(
    r"(?P<code>(?<![`\\])(`+)(?!`).+?(?<!`)\2(?!`))|\\.|(?P<active><(?=[A-Za-z/!?])(?!https?://)"
    r"|(?<!\S)@(?=\S)|^#(?=#* ))"
)


def item(memory: Memory) -> str:
    """A memory as a list item, sealed with a checksum of its lines."""
    lines = _inert(visible(memory.text))
    if memory.files:
        lines += _inert("Files: " + visible(", ".join(memory.files)).replace("\n", " "))
    body = "- " + "\n".join(f"  {line}".rstrip() for line in lines).lstrip()
    life = f"expires {when.day(memory.expires_at)}" if memory.expires_at else "pinned"
    gap = "\n  " if len(lines) > 1 else " "
    return f"{body}{gap}<!-- {memory.id} {life} {_checksum(body)} -->"


def document(name: str | None, items: Mapping[Kind, Sequence[str]]) -> str:
    """The whole file, for the project called `name` or for all projects."""
    subject = " ".join(_inert(visible(name))) if name else "all projects"
    blocks = [f"{_TITLE} for {subject}", _NOTICE]
    for kind, heading in _HEADINGS.items():
        if items.get(kind):
            blocks += heading, "\n".join(items[kind])
    return "\n\n".join(blocks) + "\n"


def additions(text: str) -> list[tuple[Kind | None, str]]:
    """Items and paragraphs that we did not write as they stand, with their section's kind."""
    kinds = {heading: kind for kind, heading in _HEADINGS.items()}
    found: list[tuple[Kind | None, str]] = []
    kind, own_heading = None, ""
    for block in _blocks(re.sub(rf"\A\s*{_TITLE} for .*", "", text)):
        seal = _SEAL.search(block[-120:])
        body = block[: len(block) - len(seal[0])] if seal else block
        if block in kinds:
            found += [(None, own_heading)] if own_heading else []
            kind, own_heading = kinds[block], ""
        elif re.match(r"#+ ", block):
            kind, own_heading = None, f"{own_heading}\n{block}".strip()
        elif not (block == _NOTICE or (seal and seal["checksum"] == _checksum(body))):
            found.append((kind, f"{own_heading}\n{_unlisted(body)}".strip()))
            own_heading = ""
    return [(kind, text) for kind, text in (*found, (None, own_heading)) if text]


def _blocks(text: str) -> Iterable[str]:
    """List items with their indented lines, paragraphs, and single lines of our frame."""
    block: list[str] = []
    in_code = False
    for line in (line.rstrip() for line in text.split("\n")):
        alone = not in_code and (line == _NOTICE or bool(re.match(r"#+ ", line)))
        in_item = bool(block) and bool(_BULLET.match(block[0]))
        continues = not line or line[0].isspace() or not (_BULLET.match(line) or in_item)
        ended = bool(block) and not block[-1] and not in_item and bool(line)
        if block and not in_code and (alone or not continues or ended):
            yield "\n".join(block).strip()
            block = []
        in_code ^= line.startswith("```")
        block += [line] if block or line else []
        if alone or (line.endswith("-->") and _SEAL.search(line[-120:])):
            yield "\n".join(block).strip()
            block, in_code = [], False
    if block:
        yield "\n".join(block).strip()


def _unlisted(block: str) -> str:
    bullet = _BULLET.match(block)
    if not bullet:
        return block
    return re.sub(rf"(?m)^ {{1,{bullet.end()}}}", "", block[bullet.end() :])


def _inert(text: str) -> list[str]:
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
        lines.append(safe.replace("<!--", "<! --") if _SEAL.search(safe[-120:]) else safe)
    return [*lines, fence] if fence else lines


def _checksum(body: str) -> str:
    return f"{zlib.crc32(' '.join(body.split()).encode(errors='replace')):08x}"

"""The words on a memory's card."""

import json
import re
from datetime import datetime
from typing import NamedTuple

from textual.content import Content

from curator.guard.spans import MARKER
from curator.home import abbreviate
from curator.memory import kinds, lifecycle
from curator.memory.model import Kind, Memory, Scope, Source
from curator.review import describe
from curator.tui import themes
from curator.tui.board import Board
from curator.tui.widgets.text import BLANK, joined, labelled, plain, spread, wrapped

_COLUMN = 9
_HANGING = re.compile(r" *(?:(?:[-*+]|\d{1,3}[.)]) )?")
_PLACEHOLDER = re.compile(r"⟨U\+[0-9A-F]+⟩|[\u2400-\u241f]")
_CODE = re.compile(r"`[^`\n]+`")


class Sections(NamedTuple):
    """A card below its heading. Each section opens with a blank line, or with warnings."""

    statement: list[Content]
    source: list[Content]
    particulars: list[Content]


def heading(memory: Memory, board: Board, width: int) -> list[Content]:
    place_style = themes.WARNING if memory.scope is Scope.UNASSIGNED else themes.MUTED
    facts = joined(
        (
            plain(memory.kind, f"bold {themes.KINDS[memory.kind]}"),
            plain(board.snapshot.place_name(memory.place), place_style),
            plain(describe.life(memory, board.now), themes.MUTED),
        )
    )
    position = plain(f" {board.cursor + 1}/{len(board.shown)}", themes.MUTED)
    first, *others = wrapped(facts, width - position.cell_length)
    return [spread(first, position, width), *others]


def sections(memory: Memory, now: datetime, width: int) -> Sections:
    return Sections(
        _statement(memory, now, width),
        _sources(memory, now, width),
        _particulars(memory, now, width),
    )


def _statement(memory: Memory, now: datetime, width: int) -> list[Content]:
    lines = []
    warnings = [flag.meaning for flag in lifecycle.flags_of(memory, now)]
    if memory.scope is Scope.UNASSIGNED and memory.source.project:
        warnings.append(f'Several projects are called "{memory.source.project}".')
    for warning in (*warnings, *lifecycle.stale_reasons(memory, now)):
        lines += labelled("!", plain(warning, themes.WARNING), width, 2, f"bold {themes.WARNING}")
    return [*lines, BLANK, *_text(memory.kind, memory.text, width)]


def _sources(memory: Memory, now: datetime, width: int) -> list[Content]:
    lines = [BLANK, *_source("Source", memory.source, now, width)]
    for other in reversed(memory.other_sources):
        lines += _source("Also", other, now, width)
    return lines


def _particulars(memory: Memory, now: datetime, width: int) -> list[Content]:
    rows = {
        "Files": ", ".join(memory.files),
        "Tags": ", ".join(memory.tags),
        "Branch": describe.position(memory),
        "Extra": json.dumps(memory.extra, ensure_ascii=False)[1:-1],
        "Verdict": describe.verdict(memory, now),
        "Id": memory.id,
    }
    lines = [BLANK]
    for label, value in rows.items():
        lines += labelled(label, highlighted(value), width, _COLUMN) if value else ()
    return lines


def highlighted(text: str) -> Content:
    """Outside text, with what the guard hid or found standing out."""
    content = plain(text).highlight_regex(_CODE, style=themes.CODE)
    content = content.highlight_regex(MARKER, style=f"bold {themes.WARNING}")
    return content.highlight_regex(_PLACEHOLDER, style=f"bold {themes.BAD}")


def _text(kind: Kind, text: str, width: int) -> list[Content]:
    lines = []
    for line in text.expandtabs(4).split("\n"):
        lead = hanging[0][: width // 2] if (hanging := _HANGING.match(line)) else ""
        content = highlighted(line[len(lead) :])
        label = len(line) if line.startswith("# ") else kinds.label_length(kind, line)
        lines += wrapped(content.stylize("bold", 0, label), width, plain(lead, themes.MUTED))
    return lines


def _source(title: str, source: Source, now: datetime, width: int) -> list[Content]:
    parts = [plain(title, themes.HEADING)]
    parts += (plain(part, themes.MUTED) for part in describe.source(source, now))
    if not (source.session_id or source.quote or source.transcript):
        parts.append(plain("no session given", f"italic {themes.MUTED}"))
    # The quote matters more than a session's id, which goes below it where the line is short.
    below = [parts.pop()] if len(parts) > 2 and joined(parts).cell_length > width else []
    lines = wrapped(joined(parts), width)
    if source.quote:
        speaker = plain(f"{source.speaker or 'unknown speaker'}  ", "bold")
        bar = plain("▎ ", themes.KEY)
        lines += wrapped(speaker + highlighted(source.quote), width, bar, bar)
    elif source.session_id or source.transcript:
        lines += wrapped(plain("No words were quoted.", f"italic {themes.MUTED}"), width)
    transcript = abbreviate(source.transcript) if source.transcript else None
    below += (plain(part, themes.MUTED) for part in (describe.arrival(source), transcript) if part)
    return [*lines, *wrapped(joined(below), width)] if below else lines

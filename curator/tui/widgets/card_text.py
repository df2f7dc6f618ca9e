"""The words on a memory's card."""

import json
import re
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content

from curator.memory import kinds, lifecycle
from curator.memory.excerpt import Excerpt
from curator.memory.model import Kind, Memory, Scope, Status
from curator.review import describe
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState
from curator.tui.widgets.card_source import Evidence, evidence
from curator.tui.widgets.text import (
    BLANK,
    highlighted,
    joined,
    key_hints,
    labelled,
    plain,
    spread,
    warning_lines,
    wrapped,
)

if TYPE_CHECKING:
    from curator.recall.served import Use

_LABEL_WIDTH = 9
_LIST_MARKER = re.compile(r" *(?:(?:[-*+]|\d{1,3}[.)]) )?")


class Sections(NamedTuple):
    """A card below its heading."""

    statement: list[Content]
    source: Evidence
    details: list[Content]


def heading(memory: Memory, state: ListState, width: int) -> list[Content]:
    place_style = themes.WARNING if memory.scope is Scope.UNASSIGNED else themes.MUTED
    facts = joined(
        (
            plain(memory.kind, f"bold {themes.KINDS[memory.kind]}"),
            plain(state.snapshot.place_name(memory.place), place_style),
            plain(describe.life(memory, state.now), themes.MUTED),
        )
    )
    position = plain(f" {state.cursor + 1}/{len(state.shown)}", themes.MUTED)
    first, *others = wrapped(facts, width - position.cell_length)
    return [spread(first, position, width), *others]


def sections(
    memory: Memory,
    excerpt: Excerpt | None,
    use: "Use | None",
    keymap: Keymap,
    state: ListState,
    width: int,
) -> Sections:
    now = state.now
    shared = describe.shared(memory, state.snapshot.projects)
    statement = _statement(memory, keymap, now, width)
    if memory.original:
        from curator.importing import originals

        loaded = originals.still_loaded(memory)
        if loaded:
            statement += BLANK, *wrapped(plain(loaded, themes.WARNING), width)
    return Sections(
        statement,
        evidence(memory, excerpt, now, width),
        _details(memory, use, shared, now, width),
    )


def _statement(memory: Memory, keymap: Keymap, now: datetime, width: int) -> list[Content]:
    lines = []
    warnings = [flag.meaning for flag in lifecycle.flags_of(memory, now)]
    if memory.scope is Scope.UNASSIGNED and memory.source.project:
        warnings.append(f'Several projects are called "{memory.source.project}".')
    warnings += lifecycle.cautions(memory)
    renames = [doubt.sentence for doubt in memory.doubts if doubt.moved_to]
    for warning in (*warnings, *lifecycle.stale_reasons(memory, now)):
        lines += warning_lines(warning, width)
        if renames and warning == renames[-1]:
            lines.append(key_hints((keymap.key("follow"), "follows the rename")).pad_left(2))
    return [*lines, BLANK, *_text(memory.kind, memory.text, width)]


def _details(
    memory: Memory, use: "Use | None", shared: str | None, now: datetime, width: int
) -> list[Content]:
    rows = {
        "Files": ", ".join(memory.files),
        "Tags": ", ".join(memory.tags),
        "Recall": "; ".join(memory.recall_when),
        "Branch": describe.position(memory),
        "Extra": json.dumps(memory.extra, ensure_ascii=False)[1:-1],
        "Verdict": describe.verdict(memory, now),
        "Served": describe.uses(use, now) if memory.confirmed_at else None,
        "Worked": describe.successes(memory, now),
        "Replaced": memory.replaces if memory.status is not Status.PENDING else None,
        "Shared": shared,
        "Id": memory.id,
    }
    lines = [BLANK]
    for label, value in rows.items():
        if value:
            lines += labelled(label, highlighted(value), width, _LABEL_WIDTH)
    return lines


def _text(kind: Kind, text: str, width: int) -> list[Content]:
    lines = []
    for line in text.expandtabs(4).split("\n"):
        marker = _LIST_MARKER.match(line)  # Wrapped lines are indented to the end of it.
        lead = marker[0][: width // 2] if marker else ""
        content = highlighted(line[len(lead) :])
        bold_length = len(line) if line.startswith("# ") else kinds.label_length(kind, line)
        lines += wrapped(content.stylize("bold", 0, bold_length), width, plain(lead, themes.MUTED))
    return lines

"""The words on a memory's card."""

import json
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content

from curator.base.errors import CuratorError
from curator.formats.rules.rule import Rule, rule_of
from curator.memory import kinds, lifecycle
from curator.memory.excerpt import Excerpt
from curator.memory.model import Memory, Scope, Status
from curator.memory.text import HEADING_SEPARATOR
from curator.review import describe
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState
from curator.tui.widgets import card_file, markdown
from curator.tui.widgets.card_source import Evidence, evidence, other_sources
from curator.tui.widgets.text import (
    BLANK,
    highlighted,
    joined,
    key_hints,
    labelled,
    plain,
    spread,
    warning_lines,
    with_alerts,
    wrapped,
)

if TYPE_CHECKING:
    from curator.recall.served import Use

_LABEL_WIDTH = 10
_MAX_LINES_ABOVE_WARNINGS = 8
_MAX_BOLD_CHARACTERS = 300


class Sections(NamedTuple):
    """A card below its heading."""

    statement: list[Content]
    source: Evidence
    details: list[Content]


def heading(
    memory: Memory, in_place: card_file.Found, state: ListState, width: int
) -> list[Content]:
    place_style = themes.WARNING if memory.scope is Scope.UNASSIGNED else themes.MUTED
    facts = [
        plain(kinds.SHORT_NAMES[memory.kind], themes.KINDS[memory.kind]),
        plain(state.snapshot.place_name(memory.place), place_style),
        plain(_location(memory, in_place, state) or describe.life(memory, state.now), themes.MUTED),
    ]
    if memory.stop:
        facts[0] = plain("■ stop rule", themes.BAD)
    position = plain(f" {state.tree.span(memory).start + 1}/{len(state.shown)}", themes.FAINT)
    first, *others = wrapped(joined(facts), width - position.cell_length)
    return [spread(first, position, width), *others]


def _location(memory: Memory, in_place: card_file.Found, state: ListState) -> str | None:
    """`AGENTS.md:88`, for a rule from a file."""
    original = memory.original
    if original is None or not memory.stands_in_file:
        return None
    path = describe.short_path(original.path, state.snapshot.projects.get(memory.place))
    if isinstance(in_place, CuratorError):
        return path
    lines = in_place.own if in_place else original.lines
    return f"{path}:{lines.first}" if lines else path


def sections(
    memory: Memory,
    excerpt: Excerpt | None,
    in_place: card_file.Found,
    use: "Use | None",
    keymap: Keymap,
    state: ListState,
    width: int,
) -> Sections:
    now = state.now
    shared = describe.shared(memory, state.snapshot.projects)
    if memory.stands_in_file and not excerpt:
        source = card_file.evidence(in_place, width)
        source.lines.extend(other_sources(memory, now, width))
    else:
        source = evidence(memory, excerpt, now, width)
    details = _details(memory, use, shared, now, width)
    # This holds for the whole file, so only the file's first card and its group's card say it.
    if memory.original and state.tree.entry(memory).placement.is_first:
        from curator.importing import originals

        if loaded := originals.still_loaded(memory):
            source.lines.extend((BLANK, *wrapped(plain(loaded, themes.MUTED), width)))
    return Sections(_statement(memory, keymap, state, width), source, details)


def _statement(memory: Memory, keymap: Keymap, state: ListState, width: int) -> list[Content]:
    """The memory comes first, unless it is so long that it would push a warning out of sight."""
    text = _text(memory, width)
    warnings = _warnings(memory, keymap, state.now, width)
    if len(text) <= _MAX_LINES_ABOVE_WARNINGS:
        return [*text, BLANK, *warnings] if warnings else text
    if overlaps := state.overlaps_of(memory):
        relation = "may conflict with" if any(each.conflict for each in overlaps) else "repeats"
        warnings += warning_lines(f"It {relation} a memory shown below.", width, sign="?")
    return [*warnings, *text]


def _warnings(memory: Memory, keymap: Keymap, now: datetime, width: int) -> list[Content]:
    flags = [flag.meaning for flag in lifecycle.flags_of(memory, now)]
    if memory.scope is Scope.UNASSIGNED and memory.source.project:
        flags.append(f'Several projects are called "{memory.source.project}".')
    lines = [line for flag in flags for line in warning_lines(flag, width)]
    renames = [doubt.sentence for doubt in memory.doubts if doubt.moved_to]
    for doubt in (*lifecycle.cautions(memory), *lifecycle.stale_reasons(memory, now)):
        lines += warning_lines(doubt, width, sign="?")
        if renames and doubt == renames[-1]:
            lines.append(key_hints((keymap.key("follow"), "follows the rename")).pad_left(2))
    return lines


def _text(memory: Memory, width: int) -> list[Content]:
    """The whole text. A rule's headings stand apart from its own words, and are quieter."""
    rule = rule_of(memory) if memory.stands_in_file else Rule((), "", memory.text)
    lines = []
    if rule.headings:
        headings = markdown.unstyled(HEADING_SEPARATOR.join(rule.headings))
        lines += wrapped(with_alerts(plain(headings, themes.MUTED)), width)
    lines.append(BLANK)
    if rule.lead:
        lines += markdown.lines(rule.lead, memory.kind, width)
    words = markdown.lines(rule.words, memory.kind, width)
    if "\n" not in rule.words and len(rule.words) <= _MAX_BOLD_CHARACTERS:
        words = [line.stylize_before("bold") for line in words]
    return [*lines, *words]


def _details(
    memory: Memory, use: "Use | None", shared: str | None, now: datetime, width: int
) -> list[Content]:
    rows = {
        "Files": ", ".join(memory.files),
        "Commands": describe.commands(memory),
        "Rule": describe.enforcement(memory, use),
        "Tags": ", ".join(memory.tags),
        "Recall": "; ".join(memory.recall_when),
        "Branch": describe.position(memory),
        "Extra": json.dumps(memory.extra, ensure_ascii=False)[1:-1],
        "Life": describe.life(memory, now).capitalize() if memory.stands_in_file else None,
        "Verdict": describe.verdict(memory, now),
        "Despite": describe.overruled(memory),
        "Served": describe.uses(use, now) if memory.confirmed_at else None,
        "Worked": describe.successes(memory, now),
        "Replaced": memory.replaces if memory.status is not Status.PENDING else None,
        "Shared": shared,
        "Id": memory.id,
    }
    lines = [BLANK]
    for label, value in rows.items():
        if value:
            lines += labelled(
                label,
                highlighted(value).stylize_before(themes.MUTED),
                width,
                _LABEL_WIDTH,
                themes.FAINT,
            )
    return lines

"""The words for a group: its name in the list, and its card."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from textual.content import Content

from curator.agents import registry
from curator.base import files
from curator.base.words import count
from curator.memory import dates, kinds
from curator.memory.model import Memory
from curator.memory.text import HEADING_SEPARATOR
from curator.review import describe
from curator.review.groups import Group, Level
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState
from curator.tui.widgets import markdown, memory_row
from curator.tui.widgets.text import BLANK, joined, key_hints, labelled, plain, spread, wrapped

_MAX_LISTED = 100
_LABEL_WIDTH = 7
_INDENT = 2


def name(group: Group, first: Memory, state: ListState) -> Content:
    """`first` is its first member."""
    if group.level is Level.SECTION:
        titles = " ".join(HEADING_SEPARATOR.join(group.titles).split())
        return plain(markdown.unstyled(titles), "bold")
    if group.level is Level.SESSION:
        date = dates.describe(first.source.date or first.created_at, state.now)
        parts = [date.capitalize(), registry.title_of(first.source.agent or "") or "Session"]
    else:
        path = group.id[0]
        project = state.snapshot.projects.get(first.place)
        parts = [Path(path).name if group.depth else describe.short_path(path, project)]
    if state.place is None and group.depth == 0:
        parts.append(state.snapshot.place_name(first.place))
    if group.level is Level.FILE and (stamp := files.stamp(Path(group.id[0]))):
        parts.append(f"{max(1, round(stamp.size / 1024)):,} KB")
    title, *others = parts
    return joined([plain(title, "bold"), *(plain(other, themes.MUTED) for other in others)])


def shared_files(members: Sequence[Memory]) -> str:
    """The files that all of them are about, if those are the same."""
    first = members[0].files
    return ", ".join(first) if first and all(memory.files == first for memory in members) else ""


def need_a_look(number: int) -> str:
    return f"{number:,} {'needs' if number == 1 else 'need'} a look"


def card(group: Group, state: ListState, keymap: Keymap, width: int) -> list[Content]:
    members = state.tree.members(group)
    first = members[0]
    kind_and_size = plain(group.level.value, themes.HEADING)
    kind_and_size += plain(f" · {count(len(members))}", themes.MUTED)
    position = plain(f" {state.tree.span(group).start + 1}/{len(state.shown)}", themes.FAINT)
    lines = [spread(kind_and_size, position, width)]
    lines += BLANK, *wrapped(name(group, first, state), width), BLANK
    for label, value in _facts(group, members, state).items():
        if value:
            lines += labelled(label, plain(value, themes.MUTED), width, _LABEL_WIDTH, themes.FAINT)

    to_look_at = state.tree.needing_look(group)
    if to_look_at:
        hint = key_hints((keymap.key("next_look"), "goes there"))
        lines += BLANK, spread(plain(need_a_look(len(to_look_at)), themes.ALERT), hint, width)
        lines += _listed(to_look_at, group, state, width)
    others = [memory for memory in members if not state.tree.entry(memory).needs_look]
    if others:
        lines += BLANK, *_listed(others, group, state, width)
    return lines


def _facts(group: Group, members: Sequence[Memory], state: ListState) -> dict[str, str | None]:
    """What is true of the whole group."""
    from curator.importing import originals

    by_kind = Counter(memory.kind for memory in members).most_common()
    facts: dict[str, str | None] = {
        "Kinds": ", ".join(f"{kinds.SHORT_NAMES[kind]} {number:,}" for kind, number in by_kind),
        "Files": shared_files(members),
    }
    if group.level is Level.SESSION:
        facts["Id"] = group.id[0]
    elif group.level is Level.SECTION:
        project = state.snapshot.projects.get(members[0].place)
        above = group.id[1 : -len(group.titles)]
        facts["In"] = HEADING_SEPARATOR.join((describe.short_path(group.id[0], project), *above))
    elif group.level is Level.FILE:
        facts["Note"] = originals.still_loaded(members[0])
    return facts


def _listed(
    memories: Sequence[Memory], group: Group, state: ListState, width: int
) -> list[Content]:
    """Each under its inner headings, without which an item of "Don't" would read as an order."""
    lines = []
    above: tuple[Group, ...] = ()
    for memory in memories[:_MAX_LISTED]:
        entry = state.tree.entry(memory)
        inner = entry.placement.groups[group.depth + 1 :]
        for depth, each in enumerate(inner):
            if each not in above:
                lines.append(name(each, memory, state).pad_left(_INDENT * (depth + 1)))
        above = inner
        indent = _INDENT * len(inner)
        lines.append(memory_row.summary(entry, state.now, width - indent).pad_left(indent))
    if len(memories) > _MAX_LISTED:
        lines.append(plain(f"  and {len(memories) - _MAX_LISTED:,} more", themes.MUTED))
    return lines

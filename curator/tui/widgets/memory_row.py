"""A memory in one line."""

import re
from collections.abc import Sequence
from datetime import datetime

from textual.content import Content

from curator.base.words import shorten
from curator.formats.rules.rule import rule_of
from curator.memory import lifecycle
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.tree import Entry
from curator.tui.widgets import markdown
from curator.tui.widgets.text import fitted, kind_label, plain, with_alerts

_MAX_CHARACTERS = 400
_BLOCK_MARKS = re.compile(r"^ *(?:(?:```|~~~).*|\|[-:| ]+$|[-*+|] )", re.MULTILINE)
"""Fences, the rule under a table's head, and whatever opens an item or a row."""


def summary(entry: Entry, now: datetime, width: int) -> Content:
    """Its sign, its kind and its own words, in exactly `width` cells."""
    start = Content.assemble(_sign(entry, now), " ", kind_label(entry.memory.kind))
    room = width - start.cell_length
    return start + fitted(own_words(entry.memory, entry.placement.titles, room), room)


def own_words(memory: Memory, headings: Sequence[str], width: int) -> Content:
    """Its own words, after the last of `headings`, which takes at most half of a full line."""
    if not memory.stands_in_file:
        return with_alerts(plain(markdown.unstyled(memory.title)))
    lines = _BLOCK_MARKS.sub("", rule_of(memory).words[:_MAX_CHARACTERS]).split("\n")
    words = with_alerts(plain(shorten(" ".join(map(markdown.unstyled, lines)), _MAX_CHARACTERS)))
    if not headings:
        return words
    heading = markdown.unstyled(headings[-1]).rstrip(":")
    heading_width = max(width // 2, width - words.cell_length - len(": "), 2)
    return plain(f"{shorten(heading, heading_width)}: ", themes.MUTED) + words


def _sign(entry: Entry, now: datetime) -> Content:
    memory = entry.memory
    if memory.status is Status.REJECTED:
        return plain("×", themes.MUTED)
    if lifecycle.flags_of(memory, now) and not memory.doubts:
        return plain("!", themes.ALERT)
    if entry.needs_look:
        return plain("?", themes.ALERT)
    return plain("■", themes.BAD) if memory.stop else plain(" ")

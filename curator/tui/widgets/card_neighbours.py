"""The part of a proposal's card that compares it with the memories closest to it."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from textual.content import Content

from curator.base.words import shorten
from curator.conflicts.neighbours import Neighbour
from curator.conflicts.overlaps import Overlap
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.widgets.text import BLANK, key_hints, plain, spread, warning_lines, wrapped

# Short code spans, single CJK characters, words with their inner punctuation, and the rest.
_WORD = re.compile(
    r"`[^`\n]{1,30}`|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[./'-]\w+)*|\s+|.", re.DOTALL
)
_MAX_DIFF_CHARACTERS = 1500
_CONTEXT_CHARACTERS = 40
_MAX_LINES = 5
_MIN_SIMILARITY = 0.45
_REMOVED = f"strike {themes.BAD}"
_TITLES = {
    Status.APPROVED: "Close to an approved memory",
    Status.REJECTED: "Close to one you rejected",
    Status.PENDING: "Close to another proposal",
}


def lines(
    proposal: Memory,
    displaced: Sequence[Memory],
    overlaps: Sequence[Overlap],
    neighbours: Sequence[Neighbour],
    keymap: Keymap,
    width: int,
) -> list[Content]:
    section: list[Content] = []
    for old in displaced:
        section += _displaced(old, proposal, keymap, width)
    is_pending = proposal.status is Status.PENDING
    if is_pending and proposal.observed and proposal.observed != proposal.text:
        observed = plain(shorten(proposal.observed, 400))
        section += wrapped(observed, width, plain("  Observed: ", themes.MUTED))
    overlapping = {other.id: (other, conflict) for other, conflict in overlaps}
    shown = dict(overlapping)
    for other, conflict in neighbours:
        # A project's rules are alike as a matter of course. A later import may bring a new version.
        if not _were_imported_together(proposal, other):
            shown.setdefault(other.id, (other, conflict))
    for other, conflict in shown.values():
        if other not in displaced and other.status in _TITLES:
            is_repeat = other.id in overlapping and not conflict
            section += _neighbour(other, proposal, conflict, is_repeat, keymap, width)
    return section


def _neighbour(
    other: Memory, memory: Memory, conflict: str | None, is_repeat: bool, keymap: Keymap, width: int
) -> list[Content]:
    hint = BLANK
    if (memory.status, other.status) == (Status.PENDING, Status.APPROVED):
        hint = key_hints((keymap.key("replace"), "replaces it"))
    elif is_repeat and other.status is memory.status:
        hint = key_hints((keymap.key("merge"), "merges them"))
    section = [BLANK, spread(plain(_TITLES[other.status], themes.HEADING), hint, width)]
    if conflict:
        section += warning_lines(f"Likely conflict: {conflict}", width, sign="?")
    elif is_repeat:
        section += warning_lines("They say much the same.", width, sign="?")
    return section + _compared(other, memory, width)


def _were_imported_together(one: Memory, other: Memory) -> bool:
    return one.stands_in_file and bool(other.original) and one.received_at == other.received_at


def _displaced(old: Memory, proposal: Memory, keymap: Keymap, width: int) -> list[Content]:
    if proposal.retires:
        verb = "Archives"
        hint = key_hints((keymap.key("reject"), "keeps it"))
    else:
        verb = "Corrects" if old.id == proposal.replaces else "Replaces"
        hint = key_hints((keymap.key("keep_both"), "keeps both"))
    section = [BLANK, spread(plain(f"{verb} an approved memory", themes.HEADING), hint, width)]
    if old.renewed_at and old.renewed_at >= proposal.received_at:
        section += warning_lines("You have confirmed or edited it since this was proposed.", width)
    return section + _compared(old, old if proposal.retires else proposal, width)


def _compared(old: Memory, new: Memory, width: int) -> list[Content]:
    drawn = wrapped(diff(old.text, new.text), width, plain("  "))
    if len(drawn) > _MAX_LINES:
        drawn[_MAX_LINES - 1 :] = [drawn[_MAX_LINES - 1].truncate(width - 1) + "…"]
    return drawn


def diff(old: str, new: str) -> Content:
    """The old text with each change in brackets, or by itself where it shares too few words."""
    old_words = _words(old)
    new_words = _words(new)
    matcher = SequenceMatcher(None, _folded(old_words), _folded(new_words), autojunk=False)
    if matcher.ratio() < _MIN_SIMILARITY:
        return plain(shorten(old, _MAX_DIFF_CHARACTERS))
    pieces = []
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        removed = "".join(old_words[start:end])
        added = "".join(new_words[new_start:new_end])
        if action == "equal":
            pieces.append(plain(_abridged(removed)))
            continue
        if action == "insert" and start:
            # The old text may have had no space here, as before a full stop.
            had_space = old_words[start - 1].endswith(" ")
            if not had_space and new_words[new_start - 1].endswith(" "):
                pieces.append(plain(" "))
        pieces.append(_change(removed, added))
    return Content.assemble(*pieces)


def _words(text: str) -> list[str]:
    """Each word, with a space at its end if one follows it."""
    words: list[str] = []
    for token in _WORD.findall(shorten(text, _MAX_DIFF_CHARACTERS)):
        if not token.isspace():
            words.append(token)
        elif words:
            words[-1] += " "
    return words


def _folded(words: list[str]) -> list[str]:
    return [word.rstrip().casefold() for word in words]


def _abridged(text: str) -> str:
    if len(text) <= 3 * _CONTEXT_CHARACTERS:
        return text
    return f"{text[:_CONTEXT_CHARACTERS]}…{text[-_CONTEXT_CHARACTERS:]}"


def _change(removed: str, added: str) -> Content:
    """`[old → new]`, `[+new]` or `[−old]`."""
    old = plain(removed.rstrip(), _REMOVED)
    new = plain(added.rstrip(), themes.GOOD)
    closing = plain("] " if (removed or added).endswith(" ") else "]", themes.MUTED)
    if not removed:
        return plain("[+", themes.MUTED) + new + closing
    if not added:
        return plain("[−", themes.MUTED) + old + closing
    return plain("[", themes.MUTED) + old + plain(" → ", themes.MUTED) + new + closing

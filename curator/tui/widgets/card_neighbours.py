"""The part of a proposal's card that compares it with the memories closest to it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from textual.content import Content

from curator.base.words import shorten
from curator.checks.neighbours import Neighbour
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.widgets.text import BLANK, key_hints, plain, spread, wrapped

_WORD = re.compile(
    r"`[^`\n]{1,30}`|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[./'-]\w+)*|\s+|.", re.DOTALL
)
_LONGEST = 1500
_CONTEXT = 40
_MOST_LINES = 5
_LEAST_ALIKE = 0.45
_GONE = f"strike {themes.BAD}"
_TITLES = {
    Status.APPROVED: "Close to an approved memory",
    Status.REJECTED: "Close to one you rejected",
    Status.PENDING: "Close to another proposal",
}


def lines(
    proposal: Memory,
    displaced: Sequence[Memory],
    neighbours: Sequence[Neighbour],
    keymap: Keymap,
    width: int,
) -> list[Content]:
    found: list[Content] = []
    for old in displaced:
        title = "Corrects" if old.id == proposal.replaces else "Replaces"
        hint = key_hints((keymap.key("keep_both"), "keeps both"))
        if proposal.retires:
            title, hint = "Archives", key_hints((keymap.key("reject"), "keeps it"))
        found += BLANK, spread(plain(f"{title} an approved memory", themes.HEADING), hint, width)
        if old.renewed_at and old.renewed_at >= proposal.received_at:
            later = plain(
                "You have confirmed or edited it since this was proposed.", themes.WARNING
            )
            found += wrapped(later, width, plain("! ", f"bold {themes.WARNING}"))
        found += _compared(old, old if proposal.retires else proposal, width)
    if proposal.observed and proposal.observed != proposal.text:
        found += wrapped(
            plain(shorten(proposal.observed, 400)), width, plain("  Observed: ", themes.MUTED)
        )
    for other, conflict in neighbours:
        if other not in displaced and other.status in _TITLES:
            offer = (keymap.key("replace"), "replaces it")
            hint = key_hints(offer) if other.status is Status.APPROVED else BLANK
            found += BLANK, spread(plain(_TITLES[other.status], themes.HEADING), hint, width)
            if conflict:
                warning = plain(f"Likely conflict: {conflict}", themes.WARNING)
                found += wrapped(warning, width, plain("! ", f"bold {themes.WARNING}"))
            found += _compared(other, proposal, width)
    return found


def _compared(old: Memory, new: Memory, width: int) -> list[Content]:
    drawn = wrapped(diff(old.text, new.text), width, plain("  "))
    if len(drawn) > _MOST_LINES:
        drawn[_MOST_LINES - 1 :] = [drawn[_MOST_LINES - 1].truncate(width - 1) + "…"]
    return drawn


def diff(old: str, new: str) -> Content:
    """The old text with each change in brackets, or by itself where it shares too few words."""
    before, after = (_WORD.findall(shorten(text, _LONGEST)) for text in (old, new))
    was, now = ([word.casefold() for word in words if word.strip()] for words in (before, after))
    matcher = SequenceMatcher(None, was, now, autojunk=False)
    if matcher.ratio() < _LEAST_ALIKE:
        return plain("".join(before))
    return Content.assemble(*_pieces(matcher, _spaced(before), _spaced(after)))


def _spaced(words: list[str]) -> list[str]:
    """Each word with the space that follows it."""
    following = (*words[1:], "")
    return [
        w + (" " if n.isspace() else "") for w, n in zip(words, following, strict=True) if w.strip()
    ]


def _pieces(
    matcher: SequenceMatcher[str], before: list[str], after: list[str]
) -> Iterator[Content]:
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        was, now = "".join(before[start:end]), "".join(after[new_start:new_end])
        if action == "equal":
            is_long = len(was) > 3 * _CONTEXT
            yield plain(f"{was[:_CONTEXT]}…{was[-_CONTEXT:]}" if is_long else was)
            continue
        gone, come = plain(was.rstrip(), _GONE), plain(now.rstrip(), themes.GOOD)
        if not was:
            is_tight = (
                start and not before[start - 1].endswith(" ") and after[new_start - 1].endswith(" ")
            )
            opening, middle = " [+" if is_tight else "[+", ""
        else:
            opening, middle = ("[", " → ") if now else ("[−", "")
        closing = "] " if (was or now).endswith(" ") else "]"
        yield from (plain(opening, themes.MUTED), gone, plain(middle, themes.MUTED), come)
        yield plain(closing, themes.MUTED)

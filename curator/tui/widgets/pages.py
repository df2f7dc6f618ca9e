"""Texts that explain: the first start, empty views, help, and unreadable files."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from textual.content import Content

from curator.base.home import Home, abbreviate
from curator.base.words import all_of
from curator.memory import kinds
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.widgets.scrolling_card import notice
from curator.tui.widgets.text import BLANK, fitted, labelled, plain, wrapped

if TYPE_CHECKING:
    from curator.inbox.inbox import Unreadable

_MIN_WIDTH_FOR_COLUMNS = 90
_COLUMN_GAP = 3
_FILTER_TERMS = {
    "words": "Text, files, tags or project; quote a phrase",
    "kind:fact": "Of that kind",
    "tag:ci": "With that tag",
    "file:src/": "About such a file",
    "from:AGENTS.md": "Brought in by such a file",
    "is:flagged": "Also conflict, stale, doubted, pinned, global, unassigned, rejected, expired",
    "older:90d": "At least that old",
}
_SIGNS = {
    "!": "Flagged: the card says why",
    "?": "In doubt, conflicting or repeated: the card says why",
    "■": "A stop rule",
    "+": "New since you looked",
    "●": "Marked",
    "▸": "A folded group: a key acts on all of it",
    "×": "Rejected",
}


def welcome(keymap: Keymap, home: Home, connected: Sequence[str], width: int) -> list[Content]:
    """`connected` has the titles of the agents whose hooks are installed."""
    steps = [
        ("connect", "Connect your coding agents", "memcurator install"),
        ("import", "Import the memories and rules that you have", "memcurator import"),
        ("capture", "Find memories in your past sessions", "memcurator capture --all"),
        ("new", "Write one, or drop a JSON or Markdown file in", f"{abbreviate(home.pending)}/"),
    ]
    lines = wrapped(plain("Decide what your coding agents remember", themes.HEADING), width)
    lines += wrapped(plain("Nothing reaches them until you approve it here.", themes.MUTED), width)
    if connected:
        del steps[0]
        done = plain(f"Connected to {all_of(connected)}", themes.GOOD)
        lines += BLANK, *labelled("✓", done, width, 3, themes.GOOD)
    for action, words, literal in steps:
        step = plain(f"{words}\n") + plain(literal, themes.CODE)
        lines += BLANK, *labelled(keymap.key(action), step, width, 3, themes.KEY)
    closing = plain("For sample data, run ", themes.MUTED) + plain("memcurator demo", themes.CODE)
    return [*lines, BLANK, *wrapped(closing, width)]


def empty_view(state: ListState, keymap: Keymap, home: Home, width: int) -> list[Content]:
    return notice(*_why_empty(state, keymap, home), width)


def _why_empty(state: ListState, keymap: Keymap, home: Home) -> tuple[str, str]:
    key = keymap.key
    view = state.view.value
    if state.filter_text.strip():
        return f"Nothing in {view} matches", f"Press {key('back')} to clear the filter."
    if state.place:
        name = state.snapshot.place_name(state.place)
        return f"Nothing in {view} for {name}", f"Press {key('project')} to choose another project."
    return {
        View.PENDING: (
            "Nothing to review",
            f"Files dropped in {abbreviate(home.pending)}/ appear here by themselves. "
            f"Press {key('capture')} to capture past sessions, or {key('new')} to write a memory.",
        ),
        View.APPROVED: ("Nothing is approved yet", f"Press {key('pending')} to review proposals."),
        View.STALE: (
            "Nothing is stale",
            "A memory comes here when its repository or an agent speaks against it, and when it is "
            "long unconfirmed, about to expire or over a cap.",
        ),
        View.ARCHIVE: ("The archive is empty", "Rejected and expired memories are kept here."),
    }[state.view]


def manual(keymap: Keymap, width: int) -> list[Content]:
    sections: dict[str, list[tuple[str, str]]] = {}
    for title, actions in keymap.groups.items():
        sections[title] = []
        for action in actions:
            keys = " ".join(keymap.keys(action.id)) or f"via {keymap.key('palette')}"
            sections[title].append((keys, action.description))
    sections["Filter terms"] = list(_FILTER_TERMS.items())
    sections["In the list"] = [
        *_SIGNS.items(),
        *((short, kind.capitalize()) for kind, short in kinds.SHORT_NAMES.items() if short != kind),
    ]
    if width < _MIN_WIDTH_FOR_COLUMNS:
        return [line for section in sections.items() for line in _section(*section, width)][1:]
    half = (width - _COLUMN_GAP) // 2
    left: list[Content] = []
    right: list[Content] = []
    for title, rows in sections.items():
        min(left, right, key=len).extend(_section(title, rows, half))
    pairs = zip_longest(left[1:], right[1:], fillvalue=BLANK)
    return [fitted(one, half + _COLUMN_GAP) + other for one, other in pairs]


def _section(title: str, rows: Sequence[tuple[str, str]], width: int) -> list[Content]:
    lines = [BLANK, plain(title, "bold")]
    column = max(8, *(len(keys) + 2 for keys, _ in rows))
    for keys, description in rows:
        lines += labelled(keys, plain(description, themes.MUTED), width, column, themes.KEY)
    return lines


def unreadable(files: Sequence["Unreadable"], home: Home, width: int) -> list[Content]:
    if not files:
        return wrapped(plain("Every file has been read."), width)
    advice = f"Files stay in {abbreviate(home.pending)}/, and are read again when they change. "
    advice += "A queued session is tried again later, or by `memcurator capture`."
    lines = wrapped(plain(advice, themes.MUTED), width)
    for file in files:
        lines += BLANK, *wrapped(plain(file.name, themes.BAD), width)
        lines += wrapped(plain(file.cause), width, plain("  "))
    return lines

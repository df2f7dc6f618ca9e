"""The top line: the views with their counts, and what has arrived."""

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content

from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.widgets.canvas import Button, ButtonBar, width_of
from curator.tui.widgets.text import plain

if TYPE_CHECKING:
    from curator.inbox.inbox import Unreadable

_FULL_NAMES = {view: view.value for view in View}
_SHORT_NAMES = dict(zip(View, ("Pend", "Appr", "Stale", "Arch", "Brief", "Sess"), strict=True))
_TWO_LETTERS = {view: view.value[:2] for view in View}
_COUNTED = (View.PENDING, View.APPROVED, View.STALE, View.ARCHIVE)


class _Badges(Enum):
    """How much the right end of the line says. Each value takes less room than the one before."""

    ALL = 0
    WORDS = 1
    SIGNS = 2


class _Format(NamedTuple):
    shows_keys: bool
    names: dict[View, str]
    counted: tuple[View, ...]
    """The views that show their count even while they are closed."""
    badges: _Badges


# The first of these that fits is used.
_FORMATS = (
    _Format(True, _FULL_NAMES, _COUNTED, _Badges.ALL),
    _Format(True, _FULL_NAMES, _COUNTED, _Badges.WORDS),
    _Format(False, _FULL_NAMES, _COUNTED, _Badges.WORDS),
    _Format(False, _FULL_NAMES, _COUNTED, _Badges.SIGNS),
    _Format(False, _SHORT_NAMES, _COUNTED, _Badges.SIGNS),
    _Format(False, _SHORT_NAMES, (View.PENDING, View.STALE), _Badges.SIGNS),
    _Format(False, _SHORT_NAMES, (View.PENDING,), _Badges.SIGNS),
    _Format(False, _TWO_LETTERS, (View.PENDING,), _Badges.SIGNS),
)
_MAX_PLACE_WIDTH = {_Badges.ALL: 26, _Badges.WORDS: 18, _Badges.SIGNS: 10}


class Tabs(ButtonBar):
    def __init__(
        self, state: ListState, keymap: Keymap, unreadable: Sequence["Unreadable"]
    ) -> None:
        super().__init__()
        self._state = state
        self._keymap = keymap
        self._unreadable = unreadable

    def buttons(self, width: int) -> list[Button]:
        for line_format in _FORMATS:
            tabs = [self._tab(view, line_format) for view in View]
            badges = self._badges(line_format.badges)
            gap = width - width_of(tabs) - width_of(badges)
            if gap >= 0:
                break
        return [*tabs, (Content(" " * gap), None), *badges]

    def _tab(self, view: View, line_format: _Format) -> Button:
        action = view.name.lower()
        key = self._keymap.key(action) if line_format.shows_keys else ""
        is_open = view is self._state.view
        is_counted = view in (_COUNTED if is_open else line_format.counted)
        number = f"{len(self._state.trees[view].memories)} " if is_counted else ""
        if is_open:
            return _open_tab(key, view, number, self.app.no_color), action
        is_alert = view is View.STALE and bool(self._state.trees[view].memories)
        return _closed_tab(key, line_format.names[view], number, is_alert), action

    def _badges(self, detail: _Badges) -> list[Button]:
        state = self._state
        badges: list[Button] = []
        if state.unseen:
            new = len(state.unseen)
            text = f"+{min(new, 99)} " if detail is _Badges.SIGNS else f" {new} new "
            badges.append((plain(text, themes.GOOD), "pending"))
        if waiting := state.waiting_to_be_applied:
            text = (
                f" {self._keymap.key('apply')}{waiting} "
                if detail is _Badges.SIGNS
                else f" {waiting:,} to apply "
            )
            badges.append((plain(text, themes.WARNING), "apply"))
        if self._unreadable:
            text = f"!{len(self._unreadable)}" if detail is _Badges.SIGNS else self._problems()
            badges.append((plain(f" {text} ", themes.BAD), "unreadable"))
        if state.place:
            name = plain(f" {state.snapshot.place_name(state.place)}", "bold")
            badges.append(
                (name.truncate(_MAX_PLACE_WIDTH[detail], ellipsis=True) + " ▾ ", "project")
            )
        elif detail is _Badges.ALL:
            badges.append((plain(" all projects ▾ ", themes.MUTED), "project"))
        return badges

    def _problems(self) -> str:
        queued = sum(problem.is_session for problem in self._unreadable)
        tally = {"unreadable": len(self._unreadable) - queued, "queued": queued}
        return ", ".join(f"{number} {word}" for word, number in tally.items() if number)


@lru_cache(maxsize=32)
def _open_tab(key: str, view: View, number: str, underlined: bool) -> Content:
    name = (view.value, "bold underline" if underlined else "bold")
    tab = Content.assemble(f" {key}".rstrip(), " ", name, f" {number}")
    return tab.stylize_before(themes.OPEN_TAB)


@lru_cache(maxsize=32)
def _closed_tab(key: str, name: str, number: str, is_alert: bool) -> Content:
    style = themes.WARNING if is_alert else themes.MUTED
    return Content.assemble((f" {key}".rstrip(), themes.FAINT), f" {name} ", (number, style))

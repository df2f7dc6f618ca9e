"""The top line: the views with their counts, and what has arrived."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from textual.content import Content

from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.widgets.canvas import Button, ButtonBar, width_of
from curator.tui.widgets.text import plain

if TYPE_CHECKING:
    from curator.inbox.inbox import Unreadable

_SHORT_VIEWS = dict(zip(View, ("Pend", "Appr", "Stale", "Arch", "Brief"), strict=True))
_COUNTED_UNTIL = dict(zip(View, (6, 3, 4, 3, 0), strict=True))
"""The step of brevity at which a closed tab loses its count."""


class Tabs(ButtonBar):
    def __init__(
        self, state: ListState, keymap: Keymap, unreadable: Sequence["Unreadable"]
    ) -> None:
        super().__init__()
        self._state, self._keymap, self._unreadable = state, keymap, unreadable

    def buttons(self, width: int) -> list[Button]:
        # Words give way, step by step, until the line fits.
        for tabs, badges in ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 2), (4, 2), (5, 2)):
            left, right = [self._tab(view, tabs) for view in View], self._badges(badges)
            if (gap := width - width_of(left) - width_of(right)) >= 0:
                break
        return [*left, (Content(" " * gap), None), *right]

    def _tab(self, view: View, brevity: int) -> Button:
        action, state = view.name.lower(), self._state
        key = self._keymap.key(action) if brevity < 1 else ""
        is_counted = brevity < _COUNTED_UNTIL[view] or (view is state.view is not View.BRIEFING)
        number = f"{len(state.rows[view])} " if is_counted else ""
        if view is state.view:
            return _open_tab(key, view, number, self.app.no_color), action
        return _closed_tab(key, view, number, brevity), action

    def _badges(self, brevity: int) -> list[Button]:
        state, badges = self._state, list[Button]()
        if number := len(state.unseen):
            text = f" {number} new " if brevity < 2 else f"+{min(number, 99)} "
            badges.append((plain(text, themes.GOOD), "pending"))
        if number := len(self._unreadable):
            queued = sum(each.is_session for each in self._unreadable)
            tally = {"unreadable": number - queued, "queued": queued}
            words = ", ".join(f"{n} {what}" for what, n in tally.items() if n)
            text = f" {words} " if brevity < 2 else f" !{number} "
            badges.append((plain(text, themes.BAD), "unreadable"))
        if state.place:
            name = plain(f" {state.snapshot.place_name(state.place)}", "bold")
            badges.append((name.truncate(26 - 8 * brevity, ellipsis=True) + " ▾ ", "project"))
        elif brevity < 1:
            badges.append((plain(" all projects ▾ ", themes.MUTED), "project"))
        return badges


@lru_cache(maxsize=32)
def _open_tab(key: str, view: View, number: str, underlined: bool) -> Content:
    name = (view.value, "bold underline" if underlined else "bold")
    tab = Content.assemble((f" {key}".rstrip(), themes.MUTED), " ", name, f" {number}")
    return tab.stylize_before(themes.CURSOR)


@lru_cache(maxsize=32)
def _closed_tab(key: str, view: View, number: str, brevity: int) -> Content:
    name = view.value if brevity < 2 else _SHORT_VIEWS[view] if brevity < 5 else view.value[:2]
    style = themes.WARNING if view is View.STALE and int(number or 0) else themes.MUTED
    return Content.assemble((f" {key}".rstrip() + f" {name} ", themes.MUTED), (number, style))

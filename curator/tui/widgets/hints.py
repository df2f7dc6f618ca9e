"""The bottom line: the keys that matter most just now, as many as fit."""

from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.widgets.canvas import Button, ButtonBar, width_of
from curator.tui.widgets.filter_line import FilterLine
from curator.tui.widgets.text import key_hints, plain

_IN_BRIEFING = (
    ("project", "project"),
    ("down", "scroll"),
    ("connect", "connect"),
    ("quit", "quit"),
)
_CHANGES = (("edit", "edit"), ("redact", "redact"), ("source", "source"), ("mark", "mark"))
_VERDICTS = {
    View.PENDING: (("approve", "approve"), ("reject", "reject"), *_CHANGES),
    View.APPROVED: (("reject", "expire"), ("expiry", "expiry"), *_CHANGES, ("share", "share")),
    View.STALE: (
        ("approve", "still true"),
        ("reject", "expire"),
        ("bulk_expire", "expire stale"),
        *_CHANGES,
    ),
    View.ARCHIVE: (("approve", "restore"), ("redact", "redact"), ("mark", "mark")),
}


class Hints(ButtonBar):
    def __init__(self, state: ListState, keymap: Keymap, filter_line: FilterLine) -> None:
        super().__init__()
        self._state, self._keymap, self._filter_line = state, keymap, filter_line

    def buttons(self, width: int) -> list[Button]:
        if problem := self._filter_line.problem:
            return [(plain(f" {problem}", themes.BAD), None)]
        if self._filter_line.is_open:
            keys = key_hints(("enter", "keep"), ("esc", "clear"))
            terms = plain("  kind: tag: file: is:flagged older:90d", themes.MUTED)
            return [(keys.pad_left(1) + ("" if self._state.view is View.BRIEFING else terms), None)]
        buttons: list[Button] = [
            (key_hints((key, label)).pad(1, 1), action)
            for action, label in (*self._offered(), ("help", "help"))
            if (key := self._keymap.key(action))
        ]
        if marked := len(self._state.marked()):
            buttons.insert(0, (plain(f" {marked} marked ", "bold"), None))
        while len(buttons) > 1 and width_of(buttons) > width:
            del buttons[-2]
        return buttons

    def _offered(self) -> list[tuple[str, str]]:
        state = self._state
        if state.view is View.BRIEFING:
            clear = [("back", "session start")] if state.prompt else []
            return [("filter", "try a prompt"), *clear, *_IN_BRIEFING]
        offers = (
            list(_VERDICTS[state.view])
            if state.current
            else [
                ("capture", "capture"),
                ("new", "new"),
                ("import", "import"),
                ("connect", "connect"),
            ]
        )
        if state.marks or state.range_start:
            return [*offers[:2], ("back", "unmark"), ("expiry", "expiry"), ("mark", "mark")]
        if state.filter_text:
            offers.insert(2, ("back", "clear filter"))
        return [
            *offers,
            ("undo", "undo"),
            ("filter", "filter"),
            ("project", "project"),
            ("quit", "quit"),
        ]

"""The bottom line: the keys that matter most just now, as many as fit."""

from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.reasons import REASON_KEYS
from curator.tui.widgets.canvas import Button, ButtonBar, width_of
from curator.tui.widgets.filter_line import FilterLine
from curator.tui.widgets.text import key_hints, plain

_IN_BRIEFING = (
    ("pin", "pin"),
    ("demote", "demote"),
    ("project", "project"),
    ("undo", "undo"),
    ("quit", "quit"),
)
_IN_SESSIONS = (
    ("source", "open"),
    ("filter", "search"),
    ("distil", "distil"),
    ("project", "project"),
    ("capture", "capture all"),
    ("quit", "quit"),
)
_IN_EMPTY_VIEW = (
    ("capture", "capture"),
    ("new", "new"),
    ("import", "import"),
)
_GENERAL = (("undo", "undo"), ("filter", "filter"), ("project", "project"), ("quit", "quit"))
_CHANGES = (("edit", "edit"), ("redact", "redact"), ("source", "source"), ("mark", "mark"))
_FOR_MARKS = (
    ("back", "unmark"),
    ("edit", "edit"),
    ("merge", "merge"),
    ("expiry", "expiry"),
    ("mark", "mark"),
)
_FOR_GROUP = (("unfold", "open"), ("edit", "edit all"), ("fold_all", "fold all"), ("mark", "mark"))
_VERDICTS = {
    View.PENDING: (("approve", "approve"), ("reject", "reject"), *_CHANGES),
    View.APPROVED: (
        ("reject", "expire"),
        ("expiry", "expiry"),
        *_CHANGES,
        ("stop_rule", "stop rule"),
        ("share", "share"),
    ),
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
        self._state = state
        self._keymap = keymap
        self._filter_line = filter_line

    def buttons(self, width: int) -> list[Button]:
        if self._filter_line.problem:
            return [(plain(f" {self._filter_line.problem}", themes.BAD), None)]
        if self._filter_line.is_open:
            line = key_hints(("enter", "keep"), ("esc", "clear")).pad_left(1)
            if self._state.view not in (View.BRIEFING, View.SESSIONS):
                line += plain("  kind: tag: file: from: is:conflict older:90d", themes.FAINT)
            return [(line, None)]
        if self._state.just_rejected:
            return self._reasons(width)
        buttons: list[Button] = []
        marked = len(self._state.marked_ids())
        if marked:
            buttons.append((plain(f" {marked} marked ", "bold"), None))
        for action, label in (*self._offered(), ("help", "help")):
            key = self._keymap.key(action)
            if key:
                buttons.append((key_hints((key, label)).pad(1, 1), action))
        while len(buttons) > 1 and width_of(buttons) > width:
            del buttons[-2]  # The last one is help, which always stays.
        return buttons

    def _reasons(self, width: int) -> list[Button]:
        buttons: list[Button] = [
            (key_hints((key, each.label)).pad(1, 1), each.action)
            for each in REASON_KEYS
            if (key := self._keymap.key(each.action))
        ]
        with_question = [(plain(" Say why, if you like: ", themes.MUTED), None), *buttons]
        return with_question if width_of(with_question) <= width else buttons

    def _offered(self) -> list[tuple[str, str]]:
        """Actions and their labels, the most useful first."""
        state = self._state
        if state.view is View.BRIEFING:
            offers = [("filter", "try a prompt"), *_IN_BRIEFING]
            if state.prompt:
                offers.insert(1, ("back", "session start"))
            return offers
        if state.view is View.SESSIONS:
            offers = list(_IN_SESSIONS)
            if state.session_search:
                offers.insert(1, ("back", "clear search"))
            return offers
        return self._offered_in_a_list()

    def _offered_in_a_list(self) -> list[tuple[str, str]]:
        state = self._state
        offers = list(_VERDICTS[state.view] if state.row else _IN_EMPTY_VIEW)
        if state.marks or state.range_start:
            return [*offers[:2], *_FOR_MARKS]
        if state.group:
            offers[2:] = _FOR_GROUP
        elif state.row and state.tree.parent(state.row):
            offers.insert(3, ("fold", "fold"))
        if state.tree.all_needing_look:
            offers.insert(3, ("next_look", "warning"))
        if state.filter_text:
            offers.insert(2, ("back", "clear filter"))
        if state.waiting_to_be_applied:
            offers.insert(2 if state.row else 0, ("apply", "apply to files"))
        return [*offers, *_GENERAL]

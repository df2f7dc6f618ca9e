"""Shows what applying verdicts would change in the user's files, and asks."""

from collections.abc import Container, Sequence
from functools import partial

from textual.binding import Binding
from textual.content import Content

from curator.applying.preview import FilePreview, Preview
from curator.base.words import count
from curator.tui import themes
from curator.tui.dialogs.page import Question
from curator.tui.widgets.text import BLANK, changed_lines, plain, wrapped


class ApplyQuestion(Question):
    """Its result is True to apply, and False to see the other plan."""

    BINDINGS = [Binding("s", "switch")]

    def __init__(self, heading: str, preview: Preview, other_plan: str | None) -> None:
        """`other_plan` says what `s` would show, if there is a choice."""
        self._other_plan = other_plan
        super().__init__(heading, partial(_lines, preview))

    def hints(self) -> Sequence[tuple[str, str]]:
        yes, *others = super().hints()
        switch = [("s", self._other_plan)] if self._other_plan else []
        return [yes, *switch, *others]

    def action_switch(self) -> None:
        if self._other_plan:
            self.answer(False)


def _lines(preview: Preview, width: int) -> list[Content]:
    lines = wrapped(plain(f"{preview.summary}.", "bold"), width)
    lines += (part for load in preview.loads for part in wrapped(plain(load), width))
    for warning in preview.warnings:
        lines += wrapped(plain(warning, themes.WARNING), width)
    moved = {line[1:] for file in preview.files if file.is_new for line in file.difference}
    for file in preview.files:
        remark = " (new)" if file.is_new else " (deleted)" if file.is_deleted else ""
        lines += BLANK, *wrapped(plain(file.name, "bold") + plain(remark, themes.MUTED), width)
        lines += _changes(file, moved, width)
    return lines


def _changes(file: FilePreview, moved: Container[str], width: int) -> list[Content]:
    """Lines that move are shown only where they arrive, or they would bury those that leave."""
    changed = [line for line in file.difference if line[1:].strip()]
    staying = [line for line in changed if not (line[0] == "-" and line[1:] in moved)]
    lines = changed_lines(staying, width)
    if number := len(changed) - len(staying):
        note = f"Moved to the new files below: {count(number, 'line')}."
        lines += wrapped(plain(note, themes.MUTED), width)
    return lines

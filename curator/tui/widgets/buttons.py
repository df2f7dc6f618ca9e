"""A line of words that can be clicked."""

from collections.abc import Sequence

from textual import events
from textual.content import Content

from curator.tui.widgets.canvas import Canvas, Clicked

Button = tuple[Content, str | None]
"""What is shown, and the action that a click on it runs."""


class ButtonBar(Canvas):
    _buttons: Sequence[Button] = ()

    def buttons(self, width: int) -> Sequence[Button]:
        raise NotImplementedError

    def lines(self, width: int, height: int) -> list[Content]:
        self._buttons = self.buttons(width)
        return [Content.assemble(*(content for content, _ in self._buttons))]

    def on_click(self, event: events.Click) -> None:
        end = 0
        for content, action in self._buttons:
            end += content.cell_length
            if event.x < end:
                if action:
                    self.post_message(Clicked(action))
                return


def width_of(buttons: Sequence[Button]) -> int:
    return sum(content.cell_length for content, _ in buttons)

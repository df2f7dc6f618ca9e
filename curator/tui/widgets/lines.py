"""Shows text that is laid out for a width in Textual's own widgets."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from curator.tui import themes
from curator.tui.widgets.text import fitted, plain

Layout = Callable[[int], Sequence[Content]]
"""Gives the lines of a text for a width."""


class Lines(Visual):
    """With a known `height`, nothing is laid out until it is in view."""

    def __init__(self, layout: Layout, height: int | None = None) -> None:
        self._layout = layout
        self._height = height

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return len(self._layout(width)) if self._height is None else self._height

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        lines = Content("\n").join(fitted(line, width) for line in self._layout(width))
        return lines.render_strips(width, height, style, options)


class Menu(OptionList, can_focus=False):
    """An option list that its dialog drives, so that the focus can stay in a text field."""

    DEFAULT_CSS = """
    Menu {
        text-wrap: nowrap;
        & > .option-list--option-highlighted { background: $primary-muted; }
        & > .option-list--option-disabled { color: $foreground; }
    }
    """

    def __init__(self) -> None:
        super().__init__(compact=True, markup=False)

    def row(self, layout: Layout, height: int = 1) -> Option:
        """An option with a pointer while it is highlighted, which shows without colour too."""

        def with_pointer(width: int) -> list[Content]:
            pointer = plain("> " if self.highlighted_option is option else "  ", themes.KEY)
            first, *others = layout(width - 2)
            return [pointer + first, *(line.pad_left(2) for line in others)]

        option = Option(Lines(with_pointer, height))
        return option

    def redraw(self) -> None:
        """Lay the rows out again. OptionList forgets what it drew when a prompt is replaced."""
        if self.options:
            self.replace_option_prompt_at_index(0, self.options[0].prompt)

import pytest
from textual.color import Color
from textual.style import Style

from curator.tui import themes

TEXT_STYLES = {
    *(themes.MUTED, themes.FAINT, themes.KEY, themes.CODE),
    *(themes.GOOD, themes.WARNING, themes.BAD, *themes.KINDS.values()),
}


def luminance(colour):
    """As WCAG 2 defines it."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in colour.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(text, background):
    darker, lighter = sorted((luminance(background + text), luminance(background)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", [theme.name for theme in themes.THEMES])
async def test_every_text_colour_is_legible_on_every_background(home, open_pane, theme):
    home.config.write_text(f'theme = "{theme}"')
    async with open_pane() as user:
        ratios = {
            (style, name): contrast(
                Style.parse(style, user.app.theme_variables).foreground,
                Color.parse(user.app.theme_variables[name]),
            )
            for style in TEXT_STYLES
            for name in ("background", "surface", "panel", "primary-muted")
        }
    assert {pair: ratio for pair, ratio in ratios.items() if ratio < 4.5} == {}


async def test_the_frames_follow_a_change_of_theme(open_pane, queue):
    def corner(app):
        return app.screen.get_style_at(0, 1).bgcolor.name

    async with open_pane() as user:
        await user.press(":", *"theme", "enter", *"memcurator-light", "enter")
        assert corner(user.app) == user.app.current_theme.background
        assert not user.app.current_theme.dark

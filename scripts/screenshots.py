"""Takes the manual's screenshots and the README's recording, by pressing keys in the demo."""

import asyncio
import os
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from rich.segment import Segment
from textual.pilot import Pilot

from curator.app import open_home
from curator.base.home import Home
from curator.memory.model import Via
from curator.setup.demo import fill
from curator.tui.app import CuratorApp
from curator.tui.themes import THEMES
from scripts import terminal_svg
from scripts.terminal_svg import Frame, Line

FOLDER = Path(__file__).parents[1] / "screenshots"
DARK, LIGHT = THEMES
TIMEOUT_SECONDS = 30
SECONDS_BETWEEN_KEYS = 1
"""Faster keys would be taken for a sentence, and ignored."""


class Step(NamedTuple):
    keys: str
    """With spaces between them."""
    awaited: str
    """The picture is taken once this text is on the screen."""
    caption: str = ""
    seconds: float = 0


PICTURES = {
    "narrow": ((50, 30), DARK, Step("", "we use pnpm here")),
    "groups": ((120, 28), LIGHT, Step("tab tab", "5▌")),
    "conflict": ((120, 24), DARK, Step("tab", "Likely conflict")),
    "session": ((100, 22), DARK, Step("enter", "turn 6 of")),
    "sessions": ((120, 20), DARK, Step("6", "Worth a look")),
    "briefing": ((100, 30), DARK, Step("5", "At session start")),
    "stop-rule": ((80, 22), LIGHT, Step("$", "would have stopped")),
    "redact": ((80, 26), LIGHT, Step("tab tab tab r down", "[redacted]")),
    "bulk-expire": ((80, 28), LIGHT, Step("3 X", "ticked")),
}
RECORDING_SIZE = (104, 24)
RECORDING = (
    Step("", "we use pnpm here", "Each proposal is shown with the words that it came from", 3.5),
    Step("a", 'Approved "Use pnpm', "Approve it", 1.5),
    Step("tab", "Likely conflict", "This one contradicts a memory that you approved", 3),
    Step("s", "in place of", "Replace the old one", 1.5),
    Step("tab", "5▌", "Git shows that this rule in AGENTS.md is out of date", 3.5),
    Step("x", "1 to apply", "Reject it", 1.5),
    Step("w", "1 rule removed", "Take it out of the file", 2.5),
    Step("y", "Changed 1 file", "Confirm", 1.5),
    Step("5", "At session start", "See exactly what your agents are given", 3),
    Step("6", "Worth a look", "Look through past sessions for more", 2.5),
)


def clock() -> datetime:
    return datetime(2026, 11, 12, 15, 40, tzinfo=UTC)


async def play(size: tuple[int, int], theme: str, steps: Sequence[Step]) -> list[Frame]:
    """A new demo, which also stands in for the user's folder, so that its paths start with `~`."""
    with tempfile.TemporaryDirectory() as temporary, chdir(temporary):
        folder = Path.cwd()
        with patch.dict(os.environ, HOME=str(folder), PATH=os.environ["PATH"], clear=True):
            home = Home.find()
            fill(home, folder, clock)
            app = CuratorApp(open_home(home, Via.UI, clock=clock), is_demo=True)
            app.theme = theme
            try:
                async with app.run_test(size=size) as pilot:
                    return [await take(pilot, step) for step in steps]
            finally:
                app.background.close()


async def take(pilot: Pilot[None], step: Step) -> Frame:
    await pilot.pause(SECONDS_BETWEEN_KEYS)
    for key in step.keys.split():
        await pilot.press(key)
        await pilot.pause(SECONDS_BETWEEN_KEYS)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while step.awaited not in text_of(lines := screen(pilot)):
                await pilot.pause(0.1)
    except TimeoutError:
        raise SystemExit(f"{step.awaited!r} never appeared in:\n{text_of(lines)}") from None
    return Frame(lines, step.seconds, step.keys, step.caption)


def screen(pilot: Pilot[None]) -> list[Line]:
    """What `App.export_screenshot` would draw. Textual has no public way to get it as cells."""
    app = pilot.app
    update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    return list(
        Segment.split_lines(part for part in app.console.render(update) if not part.control)
    )


def text_of(lines: Sequence[Line]) -> str:
    return "\n".join("".join(segment.text for segment in line) for line in lines)


def main() -> None:
    frames = asyncio.run(play(RECORDING_SIZE, DARK.name, RECORDING))
    drawn = {"recording": terminal_svg.recording(frames, DARK.background)}
    for name, (size, theme, step) in PICTURES.items():
        (frame,) = asyncio.run(play(size, theme.name, [step]))
        drawn[name] = terminal_svg.picture(frame.lines, theme.background)
    for name, svg in drawn.items():
        (FOLDER / f"{name}.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()

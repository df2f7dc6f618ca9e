"""Takes the screenshots, by pressing keys in the demo."""

import asyncio
import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from curator.app import open_home
from curator.base.home import Home
from curator.memory.model import Via
from curator.setup.demo import fill
from curator.tui.app import CuratorApp

FOLDER = Path(__file__).parents[1] / "screenshots"
SHOTS = {
    "conflict": ((120, 24), "dark", "j"),
    "briefing": ((100, 30), "dark", "5"),
    "session": ((100, 24), "dark", ["enter"]),
    "sessions": ((120, 24), "dark", "6"),
    "review": ((120, 24), "dark", ""),
    "narrow": ((50, 30), "dark", ""),
    "redact": ((80, 28), "light", ["j", "j", "j", "r", "down"]),
    "bulk-expire": ((80, 28), "light", "3X"),
}


def clock():
    return datetime(2026, 11, 12, 15, 40, tzinfo=UTC)


async def take(size, theme, keys):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        fill(home, clock)
        app = CuratorApp(open_home(home, Via.UI, clock=clock), is_demo=True)
        app.theme = f"memcurator-{theme}"
        async with app.run_test(size=size) as pilot:
            for key in keys:
                await pilot.press(key)
                await pilot.pause(0.2)
            await pilot.pause(1)
            picture = app.export_screenshot()
        app.background.close()
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)  # No fonts from the network.


if __name__ == "__main__":
    for name, shot in SHOTS.items():
        (FOLDER / f"{name}.svg").write_text(asyncio.run(take(*shot)), encoding="utf-8")

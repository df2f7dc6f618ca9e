import asyncio
from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.keys import _character_to_key

from curator.app import open_home
from curator.memory.model import Scope, Via
from curator.memory.proposal import Proposal
from curator.tui.app import CuratorApp


class User:
    """Presses keys, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.state = pilot, pilot.app, pilot.app.pane.state

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def status(self):
        return self.app.pane.status.message

    def send(self, *keys):
        """Press keys as fast as they go, without waiting for what they do."""
        self.app.pane.prose.end_run()  # The user has looked at the screen since the last call.
        for key in keys:
            is_character = len(key) == 1
            name = _character_to_key(key) if is_character else key
            self.app.post_message(events.Key(name, key if is_character else None))

    async def press(self, *keys):
        """Press keys, and wait until their effects are saved and drawn."""
        self.send(*keys)
        await self._handled()
        while self.app.held_keys:
            await asyncio.sleep(0.02)
        await self._handled()
        await asyncio.gather(
            *(worker.wait() for worker in self.app.workers), return_exceptions=True
        )
        await self.pilot.pause()

    async def _handled(self):
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        await handled.wait()

    async def type(self, text):
        await self.press(*("enter" if key == "\n" else key for key in text))

    async def sees(self, text):
        await self.waits_until(lambda: text in self.screen)

    async def waits_until(self, condition):
        async with asyncio.timeout(20):
            while not condition():
                await self.pilot.pause(0.02)
        await self.pilot.pause()


@pytest.fixture
def open_pane(home, clock):
    @asynccontextmanager
    async def open_pane(size=(120, 36), is_demo=False):
        app = CuratorApp(open_home(home, Via.UI, clock=clock), is_demo)
        try:
            async with app.run_test(size=size) as pilot:
                await pilot.pause()
                yield User(pilot)
        finally:
            app.background.close()

    return open_pane


@pytest.fixture
def queue(curator):
    """Five pending memories, which the pane lists in this order."""
    texts = ["Alpha", "Bravo", "Charlie", "Delta", "Echo"]
    proposals = [Proposal(text=text, place=Scope.GLOBAL) for text in texts]
    return [each.memory for each in curator.propose(proposals)]


@pytest.fixture
def statuses(curator):
    """The first letter of each stored memory's status."""
    return lambda: "".join(memory.status[0] for memory in curator.read().memories.values())

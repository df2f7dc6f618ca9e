"""Makes each key take full effect before the next is looked at."""

import asyncio
import time

from textual import events
from textual.app import App
from textual.dom import DOMNode


class OrderedKeysApp(App[None]):
    """Textual sends a burst of keys down several message queues at once.

    So `/axe` can approve and reject before the filter has the focus, and ctrl-s can save a form
    before the letters ahead of it have been typed. Here the app's own queue is the only one in
    which keys wait.
    """

    _ignore_keys_until = 0.0

    def drop_typed_ahead(self) -> None:
        """Forget the keys that are waiting: they were meant for something else."""
        self._ignore_keys_until = time.monotonic()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        # A key that bubbles back up was unbound where it was pressed, and must stay without effect.
        if event.is_forwarded or event.time < self._ignore_keys_until:
            return
        if isinstance(event, events.Key) and event.key.startswith("alt+") and event.is_printable:
            # We use no alt chords, so this was Esc with a key close behind it.
            await self.on_event(events.Key("escape", None))
            key, character = event.key.removeprefix("alt+"), event.character
            event = events.Key(
                character if character and key.startswith("shift+") else key, character
            )
        self.app_focus = True
        focused = self.focused
        if not (isinstance(event, events.Key) and await self._run_binding(event.key)):
            await super().on_event(event)
        for node in focused.ancestors_with_self[:-1] if focused else ():
            await _caught_up(node)

    async def _run_binding(self, key: str) -> bool:
        # The two passes differ only where a focused widget competes with its screen for a key.
        if self.focused and await self._check_bindings(key, priority=True):
            return True
        return await self._check_bindings(key)


async def _caught_up(node: DOMNode) -> None:
    """Wait until a node has handled the messages that it has now, or has closed."""
    reached = asyncio.get_running_loop().create_future()
    if node.is_running and node.call_later(reached.set_result, None):
        await asyncio.wait((reached, node.task), return_when=asyncio.FIRST_COMPLETED)

"""Delivers keys one at a time, and keeps prose from acting as commands."""

import asyncio

from textual import events
from textual.dom import DOMNode
from textual.timer import Timer

from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.pane import Pane
from curator.tui.prose_detector import BACKSPACE, ENTER, Effect, Keystroke, Reading
from curator.tui.textual_private import MODIFIER_KEYS, BaseApp

_IGNORED = "Ignored: that looked like text meant for another pane."
_CHARACTERS = {"enter": ENTER, "ctrl+j": ENTER, "backspace": BACKSPACE}
_ALWAYS_OBEYED = ("ctrl+c", "ctrl+q")


class KeyboardApp(BaseApp):
    """An app in which each key takes full effect before the next is looked at.

    Textual sends a burst of keys down several message queues at once. So `/axe` can approve and
    reject before the filter has the focus, and ctrl-s can save a form before the letters ahead of
    it have been typed. Here the app's own queue is the only one in which keys wait.
    """

    pane: Pane

    def __init__(self) -> None:
        super().__init__()
        self.held_keys: list[events.Key] = []
        """A key that cannot be taken back, and those behind it, until no more keys come."""
        self._release_timer: Timer | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.MouseDown) and not self.held_keys:
            self.pane.prose.end_run()
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
        elif event.is_forwarded or event.time < self.pane.ignore_keys_before:
            return  # A key that bubbles back up was unbound where it was pressed.
        elif isinstance(event, events.Paste):
            await self._read_paste(event)
        elif character := _character_of(event):
            await self._read_character(event, character)
        elif event.key not in MODIFIER_KEYS:
            await self._read_control_key(event)

    async def _read_character(self, event: events.Key, character: str) -> None:
        prose = self.pane.prose
        reading = prose.read(Keystroke(character, event.time, self._effect_of(event)))
        if reading is Reading.IGNORE:
            return
        if reading is Reading.PROSE:
            await self._take_back_run(hint=" esc, or a pause, resumes")
            return
        if prose.is_first_of_run:
            self.pane.set_checkpoint()
        if reading is Reading.HOLD:
            self._hold(event)
        else:
            await self._deliver(event)

    async def _read_control_key(self, event: events.Key) -> None:
        prose = self.pane.prose
        if event.key == "escape" and (prose.is_ignoring or self.held_keys):
            was_ignoring = prose.is_ignoring
            self._drop_held_keys()
            prose.end_run()
            self._say("", "")
            if was_ignoring:
                return
        if event.key in _ALWAYS_OBEYED:
            await self._deliver(event)
        elif self.held_keys:
            self._hold(event)
        elif not prose.ignores(event.time):
            prose.end_run()
            await self._deliver(event)

    async def _read_paste(self, event: events.Paste) -> None:
        """A paste goes into a text field that was opened for it, and nowhere else."""
        prose = self.pane.prose
        effect = self._effect_of(events.Key("a", "a"))
        if prose.read_paste(event.time, has_field=effect.is_typing) is Reading.RUN:
            await self._deliver(event)
            return
        if prose.is_first_of_run:
            self.pane.set_checkpoint()
        await self._take_back_run()

    def _effect_of(self, event: events.Key) -> Effect:
        action = self.pane.keymap.action_for(event)
        in_pane = action.effect if action else Effect.NONE
        if action and action.leaves_pane(self.pane):
            in_pane = Effect.IRREVERSIBLE
        if self.held_keys:  # The held key may close the dialog that is open now.
            return in_pane
        if not isinstance(self.screen, Dialog):
            return Effect.TEXT if self.pane.filter_line.is_open else in_pane
        in_dialog = self.screen.effect_of(event)
        if in_dialog is Effect.NONE and in_pane.is_reviewing:
            return in_pane  # A question interrupted a run of verdicts.
        return in_dialog

    def _hold(self, event: events.Key) -> None:
        if self._release_timer:
            self._release_timer.stop()
        self.held_keys.append(event)
        self._release_timer = self.set_timer(self.pane.prose.hold_seconds, self._release_held_keys)

    def _release_held_keys(self) -> None:
        if self.held_keys:
            self.pane.prose.end_run()
        for event in self.held_keys:
            self.call_later(self._deliver, event)
        self._drop_held_keys()

    def _drop_held_keys(self) -> None:
        if self._release_timer:
            self._release_timer.stop()
        self.held_keys = []

    async def _take_back_run(self, hint: str = "") -> None:
        self._drop_held_keys()
        outcome = await self.pane.return_to_checkpoint()
        self._say(f"{_IGNORED}{outcome}", hint)

    def _say(self, message: str, hint: str) -> None:
        self.pane.status.say(message, themes.WARNING, hint)
        if isinstance(self.screen, Dialog):
            self.screen.tell(message, themes.WARNING)

    async def _deliver(self, event: events.Key | events.Paste) -> None:
        if event.time < self.pane.ignore_keys_before:
            return
        self.app_focus = True
        focused = self.focused
        if isinstance(event, events.Paste) or not await self._run_key(event):
            await super().on_event(event)
        if focused:
            for node in focused.ancestors_with_self[:-1]:
                await _wait_until_idle(node)

    async def _run_key(self, event: events.Key) -> bool:
        """Run the action or the binding that a key has. False if it has neither."""
        action = self.pane.keymap.action_for(event)
        if action and self.screen is self.pane:
            moves_while_filtering = action.id in ("up", "down") and not event.is_printable
            if moves_while_filtering or not self.pane.filter_line.is_open:
                await self.pane.action_run(action.id)
                return True
        return await self.run_binding(event.key)


def _character_of(event: events.Key) -> str | None:
    """What the key would add to a sentence, if anything."""
    return event.character if event.is_printable else _CHARACTERS.get(event.key)


async def _wait_until_idle(node: DOMNode) -> None:
    """Wait until a node has handled the messages that it has now, or has closed."""
    reached = asyncio.get_running_loop().create_future()
    if node.is_running and node.call_later(reached.set_result, None):
        await asyncio.wait((reached, node.task), return_when=asyncio.FIRST_COMPLETED)

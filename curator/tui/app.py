"""Puts the pane in an app, and runs it."""

import gc
import os
import signal
import sys
import threading

from textual.binding import Binding
from textual.screen import Screen

from curator import settings
from curator.base import platform
from curator.guard.hidden import visible
from curator.review.curator import Curator
from curator.tui.actions import ACTIONS
from curator.tui.keyboard import KeyboardApp
from curator.tui.keymap import Keymap
from curator.tui.pane import Pane
from curator.tui.textual_private import install_escape_parser
from curator.tui.themes import THEMES
from curator.tui.workers import Workers


class CuratorApp(KeyboardApp):
    TITLE = "memcurator"
    CSS_PATH = "pane.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "quit", show=False)]

    def __init__(self, curator: Curator, is_demo: bool = False) -> None:
        super().__init__()
        self.background = Workers(curator)
        keymap = Keymap(ACTIONS, curator.settings.keys, curator.home.config)
        self.pane = Pane(self.background, keymap, is_demo)
        for theme in THEMES:
            self.register_theme(theme)
        for theme in list(self.available_themes.values()):
            if theme.ansi:  # Our muted styles blend colours, which the sixteen ANSI ones cannot.
                self.unregister_theme(theme.name)
        chosen = curator.settings.theme
        if chosen not in self.available_themes:
            hint = settings.suggest(chosen, list(self.available_themes))
            raise settings.bad_setting(
                curator.home.config, ["theme"], f"is not a known theme{hint}"
            )
        self.theme = chosen
        self.animation_level = "none"
        install_escape_parser(self)

    def get_default_screen(self) -> Screen[None]:
        return self.pane

    def on_ready(self) -> None:
        # What is loaded by now lives until exit. Scanning it for garbage would delay keys.
        gc.freeze()
        gc.set_threshold(20_000)


def run(curator: Curator, is_demo: bool = False) -> int:
    """Show the pane until the user quits, and return the exit code."""
    platform.return_large_buffers_when_freed()
    curator.store.read()  # A store that cannot be opened is better reported on a plain terminal.
    app = CuratorApp(curator, is_demo)
    signal.signal(signal.SIGTERM, lambda *_: app.exit())

    def save_and_exit() -> None:
        """The terminal is gone, so Textual cannot shut down. What it has drawn is still saved."""
        os._exit(1 if app.background.close() else 0)

    # On a thread, as the signal may interrupt this one while it holds a lock.
    signal.signal(signal.SIGHUP, lambda *_: threading.Thread(target=save_and_exit).start())
    try:
        app.run()
    finally:
        failures = app.background.close()
    for failure in failures:
        sys.stderr.write(f"memcurator: {visible(str(failure))}\n")
    return 1 if failures else app.return_code or 0

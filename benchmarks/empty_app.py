"""The baseline: a Textual app that only counts keys."""

from textual.app import App
from textual.widgets import Static


class Empty(App):
    presses = 0

    def compose(self):
        yield Static("count 0.")

    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"count {self.presses}.")


if __name__ == "__main__":
    Empty().run()

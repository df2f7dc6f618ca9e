"""Which keys run which action, once the user's settings are applied."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from textual import events
from textual.keys import Keys

from curator import settings
from curator.tui.prose_detector import Effect

Target = TypeVar("Target")

_KEY_NAMES = {key.value for key in Keys} | {"space", "backspace"}
_SHOWN_AS = {"escape": "esc", "up": "↑", "down": "↓", "pageup": "pgup", "pagedown": "pgdn"}


@dataclass(frozen=True)
class Action(Generic[Target]):
    id: str
    keys: tuple[str, ...]
    description: str
    run: Callable[[Target], Awaitable[None] | None]
    effect: Effect = Effect.COMMAND
    leaves_pane: Callable[[Target], object] = lambda _: False
    """Whether it would now hand the keyboard to another program, which cannot be taken back."""


class Keymap:
    def __init__(
        self,
        groups: Mapping[str, Sequence[Action[Any]]],
        remapped: Mapping[str, str | Sequence[str]],
        config: Path,
    ) -> None:
        self.groups = groups
        self.actions = {action.id: action for group in groups.values() for action in group}
        chosen = self._chosen_keys(remapped, config)
        self._action_ids: dict[str, str] = {}
        for action in self.actions.values():
            if action.id not in remapped:
                self._action_ids |= {key: action.id for key in action.keys if key not in chosen}
        self._action_ids |= chosen
        self._shown: dict[str, list[str]] = {name: [] for name in self.actions}
        for key, name in self._action_ids.items():
            self._shown[name].append(_SHOWN_AS.get(key, key.replace("ctrl+", "ctrl-")))

    def action_for(self, event: events.Key) -> Action[Any] | None:
        name = self._action_ids.get(event.key)
        if name is None and event.is_printable and event.character:
            name = self._action_ids.get(event.character)
        return self.actions[name] if name else None

    def keys(self, name: str) -> list[str]:
        """An action's keys, as they are shown."""
        return self._shown[name]

    def key(self, name: str) -> str:
        """An action's first key, or "" if it has none."""
        return next(iter(self.keys(name)), "")

    @property
    def undo_hint(self) -> str:
        """Follows the report of a verdict on the status line."""
        return f" {self.key('undo')} undoes"

    def _chosen_keys(
        self, remapped: Mapping[str, str | Sequence[str]], config: Path
    ) -> dict[str, str]:
        """The action for each key in the user's settings."""
        chosen: dict[str, str] = {}
        for name, setting in remapped.items():
            keys = [setting] if isinstance(setting, str) else setting
            for key in keys:
                problem = self._problem_with(name, key, chosen)
                if problem:
                    raise settings.bad_setting(config, ["keys", name], problem)
                chosen[key] = name
        return chosen

    def _problem_with(self, name: str, key: str, chosen: Mapping[str, str]) -> str | None:
        if name not in self.actions:
            return f"is not an action{settings.suggest(name, list(self.actions))}"
        if len(key) != 1 and key not in _KEY_NAMES:
            return f'has "{key}", which is not a key; write it like "a", "space" or "ctrl+r"'
        if key in chosen:
            return f'has "{key}", which {chosen[key]} has too'
        return None

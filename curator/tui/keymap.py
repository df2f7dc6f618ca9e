"""Which keys run which action, once the user's settings are applied."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from textual.binding import Binding
from textual.keys import Keys

from curator import settings

if TYPE_CHECKING:
    from curator.tui.pane import Pane

_NAMED = {key.value for key in Keys} | {"space", "backspace"}
_SHOWN_AS = {"escape": "esc", "up": "↑", "down": "↓", "pageup": "pgup", "pagedown": "pgdn"}


@dataclass(frozen=True)
class Action:
    id: str
    keys: tuple[str, ...]
    description: str
    run: Callable[["Pane"], Awaitable[None] | None]


class Keymap:
    def __init__(
        self,
        groups: Mapping[str, Sequence[Action]],
        remapped: Mapping[str, str | Sequence[str]],
        config: Path,
    ) -> None:
        self.groups = groups
        self.actions = {action.id: action for group in groups.values() for action in group}
        chosen: dict[str, str] = {}
        for name, keys in remapped.items():
            for key in [keys] if isinstance(keys, str) else keys:
                if complaint := self._complaint(name, key, chosen):
                    raise settings.bad_setting(config, ["keys", name], complaint)
                chosen[key] = name
        kept = (action for action in self.actions.values() if action.id not in remapped)
        defaults = {key: action.id for action in kept for key in action.keys if key not in chosen}
        self._bound = defaults | chosen
        self._shown: dict[str, list[str]] = {name: [] for name in self.actions}
        for key, name in self._bound.items():
            self._shown[name].append(_SHOWN_AS.get(key, key.replace("ctrl+", "ctrl-")))

    def bindings(self) -> list[Binding]:
        return [
            Binding("comma" if key == "," else key, f"run('{name}')", show=False)
            for key, name in self._bound.items()
        ]

    def keys(self, name: str) -> list[str]:
        """An action's keys, as they are shown."""
        return self._shown[name]

    def key(self, name: str) -> str:
        return next(iter(self.keys(name)), "")

    def _complaint(self, name: str, key: str, chosen: Mapping[str, str]) -> str | None:
        if name not in self.actions:
            return f"is not an action{settings.suggest(name, list(self.actions))}"
        if len(key) != 1 and key not in _NAMED:
            return f'has "{key}", which is not a key; write it like "a", "space" or "ctrl+r"'
        return f'has "{key}", which {chosen[key]} has too' if key in chosen else None

"""The installer for agents whose hook file has a version, and lists hooks without groups."""

from curator.agents.installer import Edited, Hook, Launcher
from curator.agents.json_installer import (
    OUR_COMMAND,
    JsonInstaller,
    label,
    objects_in,
    remove_if_empty,
)
from curator.formats.json_editor import JsonEditor

_VERSION = 1


class FlatJsonInstaller(JsonInstaller):
    """For `{"version": 1, "hooks": {EVENT: [{"command": …, "matcher": …}]}}`.

    Uninstalling leaves `version` and `hooks` in a file that stays, as it is not valid without them.
    """

    def with_hooks(self, text: str, launcher: Launcher | None) -> Edited:
        settings = JsonEditor(text)
        changes: list[str] = []
        if launcher is None:
            for event, index, _ in reversed(_find_hooks(settings)):
                settings.remove(("hooks", event, index))
                remove_if_empty(settings, "hooks", event)
                changes.insert(0, f"- hooks.{event}")
        else:
            if settings.get("version") is None:
                settings.put(("version",), _VERSION)
            for hook in self.hooks:
                changes += self._add_hook(settings, hook, launcher.hook(self.agent_name))
        return Edited(settings.text, changes)

    def installed_hooks(self, text: str) -> list[tuple[str, str]]:
        return [(event, command) for event, _, command in _find_hooks(JsonEditor(text))]

    def holds_nothing(self, text: str) -> bool:
        is_bare = "".join(text.split()) == f'{{"version":{_VERSION},"hooks":{{}}}}'
        return is_bare or super().holds_nothing(text)

    def _add_hook(self, settings: JsonEditor, hook: Hook, command: str) -> list[str]:
        """A hook that is there already keeps its place and the user's changes to it."""
        for event, index, installed in _find_hooks(settings):
            if event == hook.event:
                if installed == command:
                    return []
                settings.put(("hooks", event, index, "command"), command)
                return [f"~ {label(hook)}"]
        entry = self.hook_entry(hook, command)
        if hook.matcher:
            entry["matcher"] = hook.matcher
        others = settings.get("hooks", hook.event)
        settings.put(("hooks", hook.event, len(others) if isinstance(others, list) else 0), entry)
        return [f"+ {label(hook)}"]


def _find_hooks(settings: JsonEditor) -> list[tuple[str, int, str]]:
    """The event, the index and the command of each of our hooks."""
    events = settings.get("hooks")
    if not isinstance(events, dict):
        return []
    return [
        (event, index, entry["command"])
        for event, entries in events.items()
        for index, entry in objects_in(entries)
        if OUR_COMMAND.fullmatch(str(entry.get("command")))
    ]

"""Qwen Code's auto memory: one folder of topics for the user, and one for each project."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from curator.agents.agent import parts_below
from curator.agents.qwen import paths
from curator.agents.qwen.transcripts import QwenReader
from curator.agents.topic_memory import TopicMemory, project_root
from curator.base import log, user_files
from curator.base.errors import InputError
from curator.formats.importer import FileToImport, located
from curator.formats.json_editor import JsonEditor
from curator.memory.model import Scope


class QwenMemory(TopicMemory):
    name, title = "qwen", "Qwen Code's auto memory"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        for pattern in ("memories/**/*.md", "projects/*/memory/**/*.md"):
            yield from paths.runtime_folder().glob(pattern)

    def recognises(self, file: FileToImport) -> bool:
        return paths.is_memory_file(file.path)

    def loaded_by(self, root: Path | None) -> str | None:
        with log.ignoring(InputError, because="`doctor` reports settings that cannot be read"):
            settings = JsonEditor(user_files.read(paths.settings_file()).text)
            if settings.get("memory", "enableManagedAutoMemory") is False:
                return None
        return "Qwen Code"

    def place(self, file: FileToImport) -> dict[str, Any]:
        top, name, *_ = parts_below(file.path, paths.runtime_folder())
        if top == "memories":
            return {"place": Scope.GLOBAL}
        project = paths.runtime_folder() / top / name
        return located(project_root(project, tuple(file.roots), "chats/*.jsonl", QwenReader))

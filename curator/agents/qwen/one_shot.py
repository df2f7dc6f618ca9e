"""Asks Qwen Code one question."""

import re
from collections.abc import Collection
from pathlib import Path

from curator.agents.one_shot import Client, ClientError, OneShot, Request, last_line
from curator.agents.qwen import paths
from curator.base import log, user_files
from curator.base.errors import InputError
from curator.formats import loose_json
from curator.formats.json_editor import JsonEditor

_ASSIGNED_VARIABLE = re.compile(r"^\s*(?:export\s+)?(\w+)\s*=", re.MULTILINE)


class QwenOneShot(OneShot):
    vendor = "the session's own provider"

    def ask(self, client: Client, request: Request) -> str:
        model = request.model or request.session_model
        finished = client(
            "--safe-mode",  # No hooks, instruction files, servers or memory.
            "--max-tool-calls=0",  # It has no mode without tools, but ends before any would run.
            "--chat-recording=false",
            "--output-format=stream-json",
            f"--system-prompt={request.instructions_with_schema}",
            *([f"--model={model}"] if model else []),
            stdin=request.question,
            folder=request.project,  # The project's settings may choose the provider.
        )
        match loose_json.last_object(finished.output):
            case {"is_error": False, "result": str(answer)} if not finished.status:
                return answer
            case {"error": {"message": str(message)}}:
                raise ClientError(message)
        raise ClientError(last_line(finished))

    def variables_in_settings(self, project: Path | None) -> Collection[str]:
        folders = [paths.folder(), Path.home()]
        if project:
            folders += (project / ".qwen", project)
        names: set[str] = set()
        for folder in folders:
            with log.ignoring(InputError, because="Qwen Code cannot read that file either"):
                names.update(_ASSIGNED_VARIABLE.findall(user_files.read(folder / ".env").text))
        with log.ignoring(InputError, because="`doctor` reports settings that cannot be read"):
            variables = JsonEditor(user_files.read(paths.settings_file()).text).get("env")
            names.update(variables if isinstance(variables, dict) else ())
        return names

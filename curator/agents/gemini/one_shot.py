"""Asks Gemini CLI one question. It has no flags for this, so a folder's settings do the work."""

import json
import shutil
from pathlib import Path

from curator.agents.gemini import paths
from curator.agents.one_shot import Client, ClientError, Finished, OneShot, Request, last_line
from curator.formats import loose_json

_SMALL_MODEL = "flash"
_FOLDER_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "tools": {"core": [], "sandbox": False},
    "skills": {"enabled": False},
    "context": {"fileName": "NONE.md", "includeDirectoryTree": False},
}


class GeminiOneShot(OneShot):
    vendor = "Google"

    def ask(self, client: Client, request: Request) -> str:
        settings_file = request.scratch / ".gemini" / "settings.json"
        settings_file.parent.mkdir()
        settings_file.write_text(json.dumps(_FOLDER_SETTINGS), "utf-8")
        instructions_file = request.scratch / "instructions.md"
        instructions_file.write_text(request.instructions_with_schema, "utf-8")
        try:
            finished = client(
                f"--model={request.model or _SMALL_MODEL}",
                "--extensions=none",
                "--allowed-mcp-server-names=none",
                "--output-format=json",
                "--prompt=Answer now, as instructed.",
                stdin=request.question,
                environment={
                    # With `--skip-trust` instead, it would ignore the folder's settings.
                    "GEMINI_CLI_TRUST_WORKSPACE": "true",
                    "GEMINI_SYSTEM_MD": str(instructions_file),
                },
            )
        finally:
            _delete_sessions(request.scratch)
        if finished.status:
            raise ClientError(_failure(finished))
        return str(loose_json.last_object(finished.output).get("response") or "")


def _failure(finished: Finished) -> str:
    match loose_json.last_object(finished.errors) or loose_json.last_object(finished.output):
        case {"error": {"message": str(message)}}:
            return message
    return last_line(finished)


def _delete_sessions(scratch: Path) -> None:
    """It always saves a session, and a later redaction could not reach that."""
    for folder in paths.project_folders():
        if paths.project_root(folder) in (str(scratch), str(scratch.resolve())):
            shutil.rmtree(folder / "chats", ignore_errors=True)

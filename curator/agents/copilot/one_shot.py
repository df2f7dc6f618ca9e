"""Asks Copilot CLI one question."""

import os
from pathlib import Path

from curator.agents.copilot import paths
from curator.agents.copilot.transcripts import USERS_OWN_PROVIDER
from curator.agents.one_shot import Client, ClientError, OneShot, Request
from curator.formats import loose_json

_PROVIDER_VARIABLE = "COPILOT_PROVIDER_BASE_URL"


class CopilotOneShot(OneShot):
    vendor = "GitHub"

    def ask(self, client: Client, request: Request) -> str:
        # The session's own model is the only one that the user's plan or provider is known to have.
        model = request.model or request.session_model
        finished = client(
            "--output-format=json",  # As text, the answer would be rendered as Markdown.
            "--available-tools=none",
            "--disable-builtin-mcps",
            "--no-custom-instructions",
            "--no-auto-update",
            "--no-remote-export",
            "--stream=off",
            *([f"--model={model}"] if model else []),
            stdin=f"{request.instructions_with_schema}\n\n{request.question}",
            environment={"COPILOT_HOME": str(_throwaway_home(request.scratch))},
        )
        answer = ""
        for line in finished.output.split("\n"):
            match loose_json.last_object(line):
                case {"type": "assistant.message", "data": {"content": str(text)}}:
                    answer = text
                case {"type": "session.error", "data": {"message": str(message)}}:
                    raise ClientError(message)
        if finished.status:
            # Its first line gives the cause, and the rest is advice.
            cause = finished.errors.strip().partition("\n")[0]
            raise ClientError(cause or f"it ended with status {finished.status}")
        return answer

    def variable_against(self, session_provider: str | None) -> str | None:
        """Without the variable, a session with the user's own model would be sent to GitHub."""
        is_set = bool(os.environ.get(_PROVIDER_VARIABLE))
        was_set = session_provider == USERS_OWN_PROVIDER
        return _PROVIDER_VARIABLE if session_provider and is_set != was_set else None


def _throwaway_home(scratch: Path) -> Path:
    """It always saves and indexes a session, and a later redaction could not reach that.

    This home has the user's login and settings, but neither their hook files nor their servers.
    """
    home = scratch / "home"
    home.mkdir()
    for file in paths.folder().glob("*.json"):
        if file != paths.server_file():
            (home / file.name).symlink_to(file.absolute())
    return home

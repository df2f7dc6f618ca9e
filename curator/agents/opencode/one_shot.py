"""Asks OpenCode one question."""

import json
import os

from curator.agents.one_shot import Client, ClientError, OneShot, Request, last_line
from curator.formats import loose_json
from curator.formats.json_editor import JsonEditor

_AGENT_NAME = "memcurator"
_SETTINGS_VARIABLE = "OPENCODE_CONFIG_CONTENT"


class OpenCodeOneShot(OneShot):
    vendor = "the session's own provider"

    def ask(self, client: Client, request: Request) -> str:
        finished = client(
            "run",
            "--pure",  # No plugins.
            "--format=json",
            f"--agent={_AGENT_NAME}",
            "--title=memcurator",  # Otherwise a second model is sent the text, to make one up.
            *_model_option(request),
            stdin=request.question,
            folder=request.project,  # The project's settings may define the provider.
            environment={
                "OPENCODE_DB": ":memory:",  # So the session is not saved.
                "PWD": str(request.project or request.scratch),
                _SETTINGS_VARIABLE: _settings(request),
            },
        )
        texts = []
        for line in finished.output.split("\n"):
            match loose_json.last_object(line):
                case {"type": "text", "part": {"text": str(text)}}:
                    texts.append(text)
                case {"type": "error", "error": {"data": {"message": str(message)}}}:
                    raise ClientError(message)
        if finished.status:
            raise ClientError(last_line(finished))
        return "\n".join(texts)


def _model_option(request: Request) -> list[str]:
    """Its default model may be another provider's, so the session's own is named."""
    if request.model:
        return [f"--model={request.model}"]
    if request.session_provider and request.session_model:
        return [f"--model={request.session_provider}/{request.session_model}"]
    return []


def _settings(request: Request) -> str:
    """An agent with our instructions and no tools, on top of what the variable holds already."""
    agent = {
        "mode": "primary",
        "prompt": request.instructions_with_schema,
        "permission": {"*": "deny"},
    }
    settings = JsonEditor(os.environ.get(_SETTINGS_VARIABLE, "")).get()
    ours = {"agent": {_AGENT_NAME: agent}, "share": "disabled", "snapshot": False}
    return json.dumps(settings | ours)

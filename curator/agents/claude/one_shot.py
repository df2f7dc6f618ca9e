"""Asks Claude Code one question."""

import json
from collections.abc import Collection
from pathlib import Path

from curator.agents.claude import settings
from curator.agents.one_shot import Client, ClientError, OneShot, Request, last_line
from curator.formats import loose_json

_SMALL_MODEL = "haiku"
"""An alias, which the client maps to its provider's own name for the model."""


class ClaudeOneShot(OneShot):
    vendor = "Anthropic"

    def ask(self, client: Client, request: Request) -> str:
        finished = client(
            "--print",
            "--safe-mode",  # No hooks, instruction files or servers. `--bare` would drop the login.
            "--tools=",
            "--strict-mcp-config",
            "--no-session-persistence",
            f"--model={request.model or _SMALL_MODEL}",
            f"--system-prompt={request.instructions}",
            "--output-format=json",
            f"--json-schema={json.dumps(request.schema)}",
            stdin=request.question,
            folder=request.project,  # The project's settings may choose the provider.
            # The queue tries again. Its own retries would outlast our timeout, and hide the cause.
            environment={"CLAUDE_CODE_MAX_RETRIES": "1"},
        )
        result = loose_json.last_object(finished.output)
        if finished.status or result.get("is_error"):
            raise ClientError(str(result.get("result") or last_line(finished)))
        if structured := result.get("structured_output"):
            return json.dumps(structured)
        return str(result.get("result") or "")

    def variables_in_settings(self, project: Path | None) -> Collection[str]:
        names: set[str] = set()
        for setting in settings.lookup_all("env", project):
            if isinstance(setting.value, dict):
                names.update(setting.value)
        return names

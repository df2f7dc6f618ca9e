"""Asks Codex one question.

It has no mode without tools. Whatever can be turned off is, and the rest runs read-only with every
approval refused. The user's settings stay in force, because they hold the provider.
"""

import json
import tomllib
from collections.abc import Iterator

from curator.agents.codex import paths
from curator.agents.one_shot import Client, ClientError, Finished, OneShot, Request, last_line
from curator.base import log, user_files
from curator.formats import loose_json

_OWN_PROVIDER = "openai"
_SMALL_MODEL_ENDINGS = ("-luna", "-mini")
_UNWANTED_FEATURES = """
    hooks shell_tool view_image goals sleep_tool apps plugins memories image_generation multi_agent
    """.split()
_OVERRIDES = (
    'approval_policy="never"',
    'web_search="disabled"',
    "agents.enabled=false",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "notify=[]",
)


class CodexOneShot(OneShot):
    vendor = "OpenAI"

    def ask(self, client: Client, request: Request) -> str:
        schema_file = request.scratch / "schema.json"
        schema_file.write_text(json.dumps(request.schema), "utf-8")
        instructions_file = request.scratch / "instructions.md"
        instructions_file.write_text(request.instructions, "utf-8")
        config = _config()
        overrides = [
            *_OVERRIDES,
            f"model_instructions_file={_quoted(str(instructions_file))}",
            _servers_off(config),
            *_model_overrides(client, request, config),
        ]
        finished = client(
            "exec",
            "--ephemeral",
            "--skip-git-repo-check",
            "--sandbox=read-only",
            f"--output-schema={schema_file}",
            *(f"--disable={feature}" for feature in _features_to_disable(client)),
            *(f"--config={override}" for override in overrides),
            "-",
            stdin=request.question,
        )
        if finished.status:
            raise ClientError(_failure(finished))
        return finished.output


def _failure(finished: Finished) -> str:
    """Its last error, which may go on for several lines with a server's answer."""
    _, has_error, error = finished.errors.rpartition("\nERROR: ")
    return error if has_error else last_line(finished, skipped_prefixes=["- "])


def _config() -> dict[str, object]:
    path = paths.folder() / "config.toml"
    try:
        return tomllib.loads(user_files.read(path).text)
    except tomllib.TOMLDecodeError as error:
        raise ClientError(f"{path}: {error}") from None


def _features_to_disable(client: Client) -> list[str]:
    """Only those that this version knows, as any other name is an error."""
    listing = client("features", "list")
    if listing.status:
        raise ClientError(last_line(listing))
    known = {line.split()[0] for line in listing.output.splitlines() if line.strip()}
    return [feature for feature in _UNWANTED_FEATURES if feature in known]


def _servers_off(config: dict[str, object]) -> str:
    servers = config.get("mcp_servers")
    names = servers if isinstance(servers, dict) else ()
    entries = ",".join(f"{_quoted(name)}={{enabled=false}}" for name in names)
    return f"mcp_servers={{{entries}}}"


def _model_overrides(client: Client, request: Request, config: dict[str, object]) -> Iterator[str]:
    """The session's own provider, which may be a local one, and a model that it has."""
    provider = request.session_provider or config.get("model_provider") or _OWN_PROVIDER
    yield f"model_provider={_quoted(str(provider))}"
    model = request.model
    if model is None and provider == _OWN_PROVIDER and "openai_base_url" not in config:
        model = _small_model(client)
    if model := model or request.session_model:
        yield f"model={_quoted(model)}"
    if provider == _OWN_PROVIDER:
        yield 'model_reasoning_effort="low"'  # The user's own setting is for harder work.


def _small_model(client: Client) -> str | None:
    """Its catalogue lists the newest first. Names change too often to keep one here."""
    catalogue = loose_json.last_object(client("debug", "models").output)
    with log.ignoring(KeyError, TypeError, AttributeError, because="the usual model will do"):
        for model in catalogue["models"]:
            if model["visibility"] == "list" and model["slug"].endswith(_SMALL_MODEL_ENDINGS):
                return str(model["slug"])
    return None


def _quoted(text: str) -> str:
    """As a TOML string."""
    return json.dumps(text, ensure_ascii=False)

"""How an agent's command-line client is asked one question, with no tools and no session."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from curator.base.errors import CuratorError
from curator.guard.hidden import COLOUR_CODE


class Request(NamedTuple):
    instructions: str
    schema: Mapping[str, Any]
    """The JSON Schema of the answer."""
    question: str
    scratch: Path
    """An empty folder, in which the client starts. Its path is the same each time."""
    model: str | None = None
    """The model that the user chose. Without one, a small one is used."""
    project: Path | None = None
    """The folder in which this client held the session, if that still exists."""
    session_provider: str | None = None
    session_model: str | None = None

    @property
    def instructions_with_schema(self) -> str:
        """For a client that cannot be given a schema."""
        return with_schema(self.instructions, self.schema)


class Finished(NamedTuple):
    status: int
    output: str
    errors: str


class Client(Protocol):
    def __call__(
        self,
        *arguments: str,
        stdin: str = "",
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> Finished:
        """Run the agent's program. `environment` is added to ours."""
        ...


class ClientError(CuratorError):
    """The client could not ask its model, as when it is not logged in. The text says why."""


class OneShot(ABC):
    vendor: ClassVar[str]
    """Who runs its models, unless the user has set up another provider."""

    @abstractmethod
    def ask(self, client: Client, request: Request) -> str:
        """The model's answer, which may be anything. Raises ClientError if there is none."""

    def variable_against(self, session_provider: str | None) -> str | None:
        """A variable that, as it is here, leads to another provider than the transcript names.

        This is for variables that the client hides from hooks, which so cannot note them.
        """
        return None

    def variables_in_settings(self, project: Path | None) -> Collection[str]:
        """The environment variables that the client sets by itself when it runs in a folder."""
        return ()


def with_schema(instructions: str, schema: Mapping[str, Any]) -> str:
    return f"{instructions}\n\nAnswer with only JSON that fits this schema:\n{json.dumps(schema)}"


def last_line(finished: Finished, skipped_prefixes: Sequence[str] = ()) -> str:
    """Why a client failed, as far as its last words tell."""
    text = COLOUR_CODE.sub("", finished.errors.strip() or finished.output)
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith(tuple(skipped_prefixes))]
    return lines[-1] if lines else f"it ended with status {finished.status}"


def without_mentions(text: str) -> str:
    """Clients put a file's content in place of `@path`, unmasked. A backslash prevents that."""
    return text.replace("@", "\\@")


def with_mentions(answer: str) -> str:
    """Undo `without_mentions` in what a model has copied, however often JSON has escaped it."""
    return re.sub(r"\\+@", "@", answer)

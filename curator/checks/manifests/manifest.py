"""What a manifest declares, whatever its format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from curator.formats import loose_json


class Task(NamedTuple):
    runner: str
    """The program that runs it, such as `make`. Every runner of `package.json` counts as `npm`."""
    name: str


@dataclass
class Manifest:
    tasks: dict[Task, str] = field(default_factory=dict)
    """Each task's recipe: the tasks that it needs on the first line, and then its commands."""
    dependencies: set[str] = field(default_factory=set)
    """In lower case."""
    versions: dict[str, str] = field(default_factory=dict)
    """What is required of each dependency and language, such as `>=3.12`."""
    servers: set[str] = field(default_factory=set)
    """MCP servers."""
    programs: set[str] = field(default_factory=set)
    """The commands that the project itself installs."""
    has_unlisted_tasks: bool = False
    """Whether it includes tasks from elsewhere, or makes their names up as it runs."""
    is_malformed: bool = False

    def require(self, name: str, version: object) -> None:
        self.dependencies.add(name.lower())
        self.versions.setdefault(name.lower(), version if isinstance(version, str) else "")


def strings(value: object) -> list[str]:
    """Every string among the values, at any depth."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [string for item in value for string in strings(item)]
    return [value] if isinstance(value, str) else []


def json_document(text: str) -> object:
    """Comments are allowed, as they are in several tools' JSON."""
    return next(iter(loose_json.parse(text)), None)

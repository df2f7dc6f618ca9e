"""Folders of rule files, each of which an agent loads always, or only along with some paths."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from curator.base import globs
from curator.base.hashing import digest
from curator.base.words import plural
from curator.formats.export_target import ExportedFile, ExportRequest, block_body
from curator.guard.hidden import visible
from curator.memory.model import Memory

Patterns = tuple[str, ...]

_MAX_NAME_LENGTH = 40
_MAX_PATH_LENGTH = 250
_MAX_ALTERNATIVES = 64
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


class RuleFormat(NamedTuple):
    folder: str
    suffix: str
    front_matter: Callable[[Patterns], str]
    """For a file about these patterns, or with none for one that is always loaded."""
    export_prefix: str = "memcurator-"
    """What sets the files of an export apart from the user's."""

    def exported_files(self, request: ExportRequest) -> list[ExportedFile]:
        """A file for each topic. One that is about some paths is loaded when they are touched."""
        root = Path(request.export.root)
        topics: dict[tuple[str, Patterns], list[Memory]] = defaultdict(list)
        for memory in request.lasting:
            patterns = patterns_of(root, memory.files)
            topics[_export_name(memory, patterns), patterns].append(memory)
        prefix = f"{self.folder}/{self.export_prefix}"
        exported = {}
        for (name, patterns), memories in topics.items():
            file = request.file(f"{prefix}{name}{self.suffix}")
            body = block_body(memories)
            exported[file.path] = ExportedFile(file, body, self.front_matter(patterns))
        for path in root.glob(f"{prefix}*{self.suffix}"):
            if path not in exported:  # Its topic has no memories any more.
                file = request.file(path.relative_to(root).as_posix())
                exported[path] = ExportedFile(file, body="", front_matter="")
        return list(exported.values())


def patterns_of(root: Path, files: Iterable[str]) -> Patterns:
    """A memory's files as globs from the checkout's root. Those outside it are left out."""
    return tuple(sorted(set(filter(None, (_pattern(root, file) for file in files)))))


def file_name(topic: str) -> str:
    words = re.findall(r"[^\W_]+", topic.lower())
    return "-".join(words)[-_MAX_NAME_LENGTH:].strip("-") or "notes"


def paths_front_matter(patterns: Patterns) -> str:
    """The most common form: a list called `paths`."""
    if not patterns:
        return ""
    return "\n".join(("---", "paths:", *(f"  - {quoted(each)}" for each in patterns), "---", ""))


def quoted(value: str) -> str:
    """A YAML string. Some agents end front matter at the first `---`, even inside one."""
    return json.dumps(value, ensure_ascii=False).replace("---", r"\x2d--")


def comma_separated(patterns: Patterns) -> str:
    """For agents that split at every comma: `*.{ts,tsx}` becomes `*.ts,*.tsx`."""
    alternatives = (each for pattern in patterns for each in _without_braces(pattern))
    return ",".join(each.replace(",", "?") for each in alternatives)


def _without_braces(pattern: str) -> list[str]:
    braces = _BRACES.search(pattern)
    if braces is None:
        return [pattern]
    before, after = pattern[: braces.start()], pattern[braces.end() :]
    endings = _without_braces(after)
    options = braces[1].split(",")
    if len(options) * len(endings) > _MAX_ALTERNATIVES:
        options = ["*"]
    return [f"{before}{option}{ending}" for option in options for ending in endings]


def _export_name(memory: Memory, patterns: Patterns) -> str:
    name = file_name(next(iter(patterns or memory.tags), plural(memory.kind)))
    return f"{name}-{digest(patterns)[:6]}" if patterns else name


def _pattern(root: Path, file: str) -> str | None:
    path = visible(globs.bare(file)).replace("\n", " ")
    if not path or path.startswith(("/", "~", "../")):
        return None
    if globs.is_glob(path):
        return path if "/" in path else f"**/{path}"
    literal = re.sub(r"[\[\]]", r"\\\g<0>", path)
    is_folder = file.endswith("/") or (len(path) < _MAX_PATH_LENGTH and (root / path).is_dir())
    return f"{literal}/**" if is_folder else literal

"""Package scripts and make targets: which files define them, and in which lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from curator.base.decoding import encoding_of
from curator.checks import tree
from curator.checks.tree import Tree

Runner = Literal["script", "target"]

_MAKEFILE = re.compile(r"(?i)(?:^|/)(?:(?:gnu)?makefile(?:\.\w+)?|\.?justfile)$|\.mk$")
_KEY = re.compile(r'"([^"\n]+)"\s*:\s*"')
_RULE = re.compile(r"(?m)^@?([\w./-][^\n:=#]*)(?:=[^\n:#]*)?::?(?![:=])")


def runner_of(path: str) -> Runner | None:
    if path.rpartition("/")[2] == "package.json":
        return "script"
    return "target" if _MAKEFILE.search(path) else None


def defined_in(runner: Runner, text: str) -> Iterator[str]:
    """What some lines may define."""
    if runner == "script":
        yield from _KEY.findall(text)
    else:
        yield from (name for rule in _RULE.findall(text) for name in rule.split())


def definitions(at: Tree) -> dict[tuple[Runner, str], set[str]]:
    """The folders in which each script and target can be run."""
    manifests = {path: runner for path in at.blobs if (runner := runner_of(path))}
    texts = tree.contents(at.root, {at.blobs[path] for path in manifests})
    found: dict[tuple[Runner, str], set[str]] = {}
    for path, runner in manifests.items():
        content = texts[at.blobs[path]]
        text = content.decode(encoding_of(content), "replace")
        names = list(defined_in(runner, text))
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            names = list(json.loads(text).get("scripts", ())) if runner == "script" else names
        for name in names:
            found.setdefault((runner, name), set()).add(folder_of(path))
    return found


def folder_of(manifest: str) -> str:
    """An included file is taken to belong to the root's Makefile."""
    return "" if manifest.endswith(".mk") else manifest.rpartition("/")[0]

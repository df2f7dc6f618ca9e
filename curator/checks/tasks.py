"""Package scripts and make targets: which files define them."""

import json
import re
from collections import defaultdict
from typing import Literal, NamedTuple

from curator.base import log
from curator.base.decoding import encoding_of
from curator.checks.tree import Tree, contents

Runner = Literal["script", "target"]

_MAKEFILE = re.compile(r"(?i)(?:^|/)(?:(?:gnu)?makefile(?:\.\w+)?|\.?justfile)$|\.mk$")
_JSON_KEY = re.compile(r'"([^"\n]+)"\s*:\s*"')
_MAKE_RULE = re.compile(r"(?m)^@?([\w./-][^\n:=#]*)(?:=[^\n:#]*)?::?(?![:=])")


class Task(NamedTuple):
    runner: Runner
    name: str


def runner_of(path: str) -> Runner | None:
    if path.rpartition("/")[2] == "package.json":
        return "script"
    return "target" if _MAKEFILE.search(path) else None


def defined_in(runner: Runner, text: str) -> list[str]:
    """The names that some lines of a manifest may define."""
    if runner == "script":
        return _JSON_KEY.findall(text)
    return [name for rule in _MAKE_RULE.findall(text) for name in rule.split()]


def definitions(tree: Tree) -> dict[Task, set[str]]:
    """The folders in which each script and target can be run. The root is the empty string."""
    manifests = {path: runner for path in tree.blobs if (runner := runner_of(path))}
    blobs = contents(tree.root, {tree.blobs[path] for path in manifests})
    folders = defaultdict(set)
    for path, runner in manifests.items():
        content = blobs.get(tree.blobs[path], b"")
        text = content.decode(encoding_of(content), "replace")
        names = _package_scripts(text) if runner == "script" else defined_in(runner, text)
        for name in names:
            folders[Task(runner, name)].add(folder_of(path))
    return dict(folders)


def _package_scripts(text: str) -> list[str]:
    """In a malformed `package.json` any key may be a script, so that none is reported as gone."""
    with log.ignoring(ValueError, RecursionError, because="a package.json may be malformed"):
        package = json.loads(text)
        scripts = package.get("scripts", {}) if isinstance(package, dict) else None
        if isinstance(scripts, dict):
            return list(scripts)
    return defined_in("script", text)


def folder_of(manifest: str) -> str:
    """An included file is taken to belong to the root's Makefile."""
    return "" if manifest.endswith(".mk") else manifest.rpartition("/")[0]

"""Claims about the version of a language or a dependency, such as "Python 3.11" or "React 18"."""

import re
from collections.abc import Iterator

from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.history import History
from curator.checks.manifests.manifest import Manifest
from curator.memory.concern import Cause, Concern

_CLAIM = re.compile(
    r"(?<![\w/-])(?P<name>[A-Za-z][\w-]{1,40})(?:\.js)?[*`:]{0,3} (?:version )?[(`]?(?:v|>= ?|\^)?"
    r"(?P<version>\d{1,3}(?:\.\d{1,3}){0,2})(?![\w-]|\.\d)(?P<or_later>\+?)"
)
_LANGUAGES = ("python", "node", "go", "rust", "ruby", "php")
_VERSION = re.compile(r"\d+(?:\.\d+)*")


class Versions(Checker):
    def findings(self, history: History) -> Iterator[Finding]:
        if not history.manifest_changes:
            return
        for statement in self.statements:
            claims = _CLAIM.findall(statement.wording.asserted)
            for name, version, or_later in dict.fromkeys(claims):
                # "React 18+" holds for 19, but "Python 3.11+" does not once 3.12 is needed.
                if or_later and name.lower() not in _LANGUAGES:
                    continue
                if concern := self._concern(statement, name, version, history):
                    yield statement, concern

    def _concern(
        self, statement: Statement, name: str, claimed: str, history: History
    ) -> Concern | None:
        key = name.lower()
        if any(_agrees(each, key, claimed) for each in self.tree.manifests.values()):
            return None
        for change in history.since(history.manifest_changes, statement.earliest(name)):
            if _agrees(change.before, key, claimed) and not _agrees(change.after, key, claimed):
                required = _required(self.tree.manifests.get(change.path, Manifest()), key)
                if required:
                    words = f"{change.path} asks for {name} {required}, not {claimed}. That changed"
                    return dated(history, Cause.CHANGED, claimed, words, change.commit)
        return None


def _required(manifest: Manifest, name: str) -> str | None:
    """The lowest version that it accepts."""
    version = _VERSION.search(manifest.versions.get(name, ""))
    return version[0] if version else None


def _agrees(manifest: Manifest, name: str, claimed: str) -> bool:
    """A patch release makes no difference."""
    required = _required(manifest, name)
    if required is None:
        return False
    pairs = zip(required.split(".")[:2], claimed.split("."), strict=False)
    return all(ours == theirs for ours, theirs in pairs)

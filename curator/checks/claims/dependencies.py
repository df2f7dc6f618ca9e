"""Claims that the project uses a library or a tool."""

import re
from collections import defaultdict
from collections.abc import Iterator

from curator.base import globs
from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.file_roles import is_source
from curator.checks.history import History, ManifestChange
from curator.memory.concern import Cause

_TOKEN = re.compile(r"@?\w[\w./-]*\w", re.ASCII)
_IMPORT = r"(?m)^.*\b(?:import|from|require|use|using)\b[ (\"'\w./@-]{0,60}?\b"
_FILES_OF_A_WORD = 3
_EVERYDAY_WORDS = set(
    """build cache click color colors common config coverage debug docs errors events exp global
    handlers history image log mock net next open path process request requests rich server sync
    test text time tools types url util utils uuid""".split()
)
_NAMES_A_LIBRARY = r"(?:`|\b(?:[Uu]ses?|[Uu]sing|with|through|via) )"


class Dependencies(Checker):
    def prepare(self) -> None:
        self._is_everyday: dict[str, bool] = {}

    def findings(self, history: History) -> Iterator[Finding]:
        dropped = self._dropped(history)
        if not dropped:
            return
        mentions = []
        for statement in self.statements:
            for name in sorted(_tokens(statement.wording.asserted) & dropped.keys()):
                changes = [each for each in dropped[name] if _bears_on(each.path, statement)]
                if recent := history.since(changes, statement.earliest(name)):
                    mentions.append((statement, name, recent[0]))

        self.tree.search(word for _, name, _ in mentions for word in _spellings(name))
        for statement, name, change in mentions:
            if self._is_out_of_use(statement, name):
                words = f"`{name}` was dropped from {change.path}"
                yield statement, dated(history, Cause.DROPPED, name, words, change.commit)

    def _dropped(self, history: History) -> dict[str, list[ManifestChange]]:
        """The dependencies that no manifest lists any more, with the changes that took them out."""
        dropped = defaultdict(list)
        for change in history.manifest_changes:
            for name in change.before.dependencies - change.after.dependencies:
                dropped[name].append(change)
        if not dropped:
            return {}
        listed = set()
        for manifest in self.tree.manifests.values():
            # `@biomejs/biome` keeps `biome` alive, and `psycopg-binary` keeps `psycopg`.
            for name in (*manifest.dependencies, *manifest.versions, *manifest.programs):
                listed.update([name, *re.split(r"[@/-]", name)])
        return {name: changes for name, changes in dropped.items() if name not in listed}

    def _is_out_of_use(self, statement: Statement, name: str) -> bool:
        """A tool may still be run without being listed, and many names are everyday words."""
        spellings = _spellings(name)
        files = set().union(*map(self.tree.files_with, spellings))
        if not files and self.tree.paths.has(name, is_partial=True):
            return False
        if not files and not self._is_everyday_word(name):
            return True
        if not _is_named_as_library(statement, name) or not all(map(is_source, files)):
            return False
        imported = re.compile(_IMPORT + f"(?:{'|'.join(map(re.escape, spellings))})")
        return not any(map(imported.search, self.tree.read_text(files).values()))

    def _is_everyday_word(self, name: str) -> bool:
        """It is if the project's comments and messages use it, with the library gone."""
        if not name.isalpha():
            return False
        if name not in self._is_everyday:
            either_case = "".join(f"[{letter}{letter.upper()}]" for letter in name)
            files = self.tree.files_matching(f" {either_case}[ .,]")
            self._is_everyday[name] = name in _EVERYDAY_WORDS or len(files) >= _FILES_OF_A_WORD
        return self._is_everyday[name]


def _bears_on(manifest: str, statement: Statement) -> bool:
    """A rule for one part of a repository says nothing of another part's dependencies."""
    folder = manifest.rpartition("/")[0]
    parts = [globs.stem(pattern) for pattern in (*statement.files, *statement.scope)] or [""]
    return any(folder in globs.stems(part) or part in globs.stems(manifest) for part in parts)


def _is_named_as_library(statement: Statement, name: str) -> bool:
    pattern = rf"{_NAMES_A_LIBRARY}{re.escape(name)}(?![\w/-])"
    return re.search(pattern, statement.wording.asserted) is not None


def _tokens(text: str) -> set[str]:
    """A dotted name such as `import.meta.vitest` also counts by its parts."""
    tokens = set(_TOKEN.findall(text.lower()))
    return tokens.union(*(token.split(".") for token in tokens if "/" not in token))


def _spellings(name: str) -> list[str]:
    """How code refers to a package."""
    word = name.strip("@._-/")
    return list(dict.fromkeys([word, word.replace("-", "_")]))

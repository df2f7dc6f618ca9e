"""Picks the passages of a repository that bear on each memory, for a model to judge."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from curator.base.git import git
from curator.checks.claims.checker import Statement
from curator.checks.tree import Tree
from curator.checks.wording import Wording
from curator.conflicts import rule_parser
from curator.memory.model import Memory
from curator.memory.text import wording

_PASSAGE_START = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*+|#]|\d+[.)]) )")
_PROJECT_DOCUMENTS = re.compile(r"(?i)(?:\.github/)?(?:readme|contributing)\.\w+")
_MAX_COMMITS = 1000
_MAX_FILE_CHARACTERS = 100_000
_MAX_PASSAGE_CHARACTERS = 600
_MAX_PASSAGES_OF_A_KIND = 2
_MIN_SHARED_WORDS = 2


class RepositoryPassage(NamedTuple):
    source: str
    """A path, or a commit."""
    text: str


class RepositoryPassages:
    """Only what is committed is read. Raises GitError if git fails."""

    def __init__(self, tree: Tree, guides: Sequence[str], mask: Callable[[str], str]) -> None:
        """`guides` are the instruction files. A text is masked whole, before any of it is cut."""
        self._tree = tree
        self._mask = mask
        self._passages_by_path: dict[str, _PassageIndex] = {}
        documents = [
            path for path in tree.files if path in guides or _PROJECT_DOCUMENTS.fullmatch(path)
        ]
        self._documents = _PassageIndex([each for path in documents for each in self._read(path)])
        self._commits = _PassageIndex(list(self._commit_titles()))

    def about(self, memory: Memory) -> list[RepositoryPassage]:
        """From the project's documents, its commits, and the tasks and files that it names."""
        statement = Statement(memory.id, Wording(memory.text), self._tree.commit, memory.files)
        found = self._documents.most_like(memory.text) + self._commits.most_like(memory.text)
        found += list(self._recipes(statement))[:_MAX_PASSAGES_OF_A_KIND]
        for path in list(self._cited_files(statement))[:_MAX_PASSAGES_OF_A_KIND]:
            if path not in self._passages_by_path:
                self._passages_by_path[path] = _PassageIndex(self._read(path))
            found += self._passages_by_path[path].most_like(memory.text, min_shared_words=1)
        return [
            RepositoryPassage(source, text[:_MAX_PASSAGE_CHARACTERS])
            for source, text in dict.fromkeys(found)
        ]

    def _recipes(self, statement: Statement) -> Iterator[RepositoryPassage]:
        for call in statement.calls:
            for path, manifest in self._tree.manifests.items():
                if recipe := manifest.tasks.get(call.task):
                    yield RepositoryPassage(path, self._mask(f"{call.task.name}: {recipe}"))

    def _cited_files(self, statement: Statement) -> Iterator[str]:
        for cited in statement.paths:
            paths = self._tree.paths.completions(cited.path)
            if len(paths) == 1 and paths[0] in self._tree.files:
                yield paths[0]

    def _read(self, path: str) -> list[RepositoryPassage]:
        text = self._tree.read_text([path]).get(path, "")
        if len(text) > _MAX_FILE_CHARACTERS or "\0" in text:
            return []
        return [
            RepositoryPassage(path, part.strip()) for part in _PASSAGE_START.split(self._mask(text))
        ]

    def _commit_titles(self) -> Iterator[RepositoryPassage]:
        options = ("--no-merges", "--no-show-signature", f"--max-count={_MAX_COMMITS}")
        log = git(self._tree.root, "log", *options, "--format=%h %as %s", self._tree.commit, "--")
        for line in self._mask(log).splitlines():
            commit, _, dated_title = line.partition(" ")
            yield RepositoryPassage(f"commit {commit}", dated_title)


class _PassageIndex:
    def __init__(self, passages: Sequence[RepositoryPassage]) -> None:
        self._passages = passages
        self._positions_by_word: dict[str, list[int]] = {}
        for position, passage in enumerate(passages):
            for word in rule_parser.parse(passage.text).keys:
                self._positions_by_word.setdefault(word, []).append(position)

    def most_like(
        self, text: str, min_shared_words: int = _MIN_SHARED_WORDS
    ) -> list[RepositoryPassage]:
        """Rare words count most. A passage that only repeats the text is no evidence."""
        shared = Counter[int]()
        scores: dict[int, float] = {}
        for word in sorted(rule_parser.parse(text).keys):
            positions = self._positions_by_word.get(word, [])
            shared.update(positions)
            for position in positions:
                scores[position] = scores.get(position, 0) + 1 / len(positions)
        plain = wording(text)
        alike = [
            self._passages[position]
            for position in sorted(scores, key=scores.__getitem__, reverse=True)
            if shared[position] >= min_shared_words
            and wording(self._passages[position].text.lstrip("-*+ ")) not in plain
        ]
        return alike[:_MAX_PASSAGES_OF_A_KIND]

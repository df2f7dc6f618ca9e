"""Claims about what a file does, where that file has since been largely rewritten.

A rewrite alone proves little: a pointer to a guide still holds, and so does a script's purpose. So
the words that the statement shared with the file must have gone from it too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from curator.checks import git_objects
from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.claims.cited_paths import CitedPath, Form
from curator.checks.file_roles import Role, role_of
from curator.checks.history import History
from curator.memory.concern import Cause

_WORD = re.compile(rb"\w+")
_KEYWORD = re.compile(r"[a-z]{4,}")
_MAX_FILE_BYTES = 500_000
_MIN_LINES = 4
_MIN_KEYWORDS_LOST = 2
# A file counts as rewritten if less than these shares of it are left.
_MAX_IDENTICAL_LINES_SHARE = 0.8
_MAX_LINES_LEFT_SHARE = 0.4
_MAX_PHRASES_LEFT_SHARE = 0.5


class Loss(NamedTuple):
    """How much of a file's lines were replaced."""

    share: float
    lines: int


class _Citation(NamedTuple):
    statement: Statement
    cited: CitedPath
    path: str


class Rewrites(Checker):
    def prepare(self) -> None:
        self._rewritten: list[tuple[_Citation, Loss]] = []
        changed = self._changed_since_baselines()
        blobs = git_objects.contents(self.tree.root, {blob for pair in changed for blob in pair})
        for (old_id, new_id), citations in changed.items():
            old, new = blobs.get(old_id), blobs.get(new_id)
            if old is not None and new is not None and (loss := _loss(old, new)):
                for citation in citations:
                    if _has_lost_its_subject(citation, old, new):
                        self._rewritten.append((citation, loss))

    def needs_line_counts(self) -> bool:
        return bool(self._rewritten)

    def findings(self, history: History) -> Iterator[Finding]:
        for (statement, _, path), loss in self._rewritten:
            counts = {
                commit: lines
                for commit, lines in history.line_counts[path].items()
                if history.is_since(commit, statement.baseline)
            }
            # With fewer, the difference comes from the baseline's own branch being ahead.
            if counts and sum(counts.values()) >= loss.lines / 2:
                words = f"{path} was largely rewritten ({loss.share:.0%} of its lines)"
                largest_commit = max(counts, key=counts.__getitem__)
                yield statement, dated(history, Cause.REWRITTEN, path, words, largest_commit)

    def _changed_since_baselines(self) -> dict[tuple[str, str], list[_Citation]]:
        """The citations of files that have changed, by the old and the new blob."""
        by_name = defaultdict(list)
        for statement in self.statements:
            if statement.is_reviewed and statement.baseline != self.tree.commit:
                for citation in self._citations(statement):
                    by_name[f"{statement.baseline}:{citation.path}"].append(citation)
        changed: dict[tuple[str, str], list[_Citation]] = defaultdict(list)
        for name, old in git_objects.objects(self.tree.root, by_name).items():
            new_id = self.tree.blobs[by_name[name][0].path]
            if old.type == "blob" and old.size <= _MAX_FILE_BYTES and old.id != new_id:
                changed[old.id, new_id] += by_name[name]
        return changed

    def _citations(self, statement: Statement) -> Iterator[_Citation]:
        for cited in statement.paths:
            paths = self.tree.paths.completions(cited.path) if cited.is_partial else [cited.path]
            is_one_file = len(paths) == 1 and paths[0] in self.tree.blobs
            if is_one_file and role_of(paths[0]) is not Role.RECORD:
                yield _Citation(statement, cited, paths[0])


def _has_lost_its_subject(citation: _Citation, old: bytes, new: bytes) -> bool:
    """A file among the statement's `files` is its subject, unless their shared words survive."""
    keywords = _KEYWORD.findall(citation.statement.wording.named.lower())
    old, new = old.lower(), new.lower()
    shared = {
        word for word in keywords if word not in citation.path.lower() and word.encode() in old
    }
    lost = {word for word in shared if word.encode() not in new}
    is_mostly_lost = len(lost) > len(shared) / 2
    if citation.cited.form is Form.FILES:
        return is_mostly_lost or not shared
    return is_mostly_lost and len(lost) >= _MIN_KEYWORDS_LOST


def _loss(old: bytes, new: bytes) -> Loss | None:
    exact_lines = set(old.splitlines())
    identical = exact_lines.intersection(new.splitlines())
    if len(identical) > _MAX_IDENTICAL_LINES_SHARE * len(exact_lines):
        return None  # The usual case, and far quicker to tell than what follows.
    old_lines = _words_by_line(old)
    if len(old_lines) < _MIN_LINES or b"\0" in old:
        return None
    share_left = len(old_lines & _words_by_line(new)) / len(old_lines)
    if share_left >= _MAX_LINES_LEFT_SHARE:
        return None
    # Wrapping the text differently changes every line, but not the order of the words.
    old_phrases = _phrases(old)
    if len(old_phrases & _phrases(new)) >= _MAX_PHRASES_LEFT_SHARE * len(old_phrases):
        return None
    return Loss(1 - share_left, round((1 - share_left) * len(old_lines)))


def _words_by_line(text: bytes) -> set[tuple[bytes, ...]]:
    return {tuple(_WORD.findall(line)) for line in text.splitlines()} - {()}


def _phrases(text: bytes) -> set[tuple[bytes, ...]]:
    """Every run of three words."""
    words = _WORD.findall(text)
    return set(zip(words, words[1:], words[2:], strict=False))

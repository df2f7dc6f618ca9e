"""Claims that a file or a folder exists."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from curator.base import globs
from curator.checks import git_objects
from curator.checks.claims import unknown_paths
from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.claims.cited_paths import CitedPath, Form, has_extension
from curator.checks.file_roles import Role, is_source, role_of
from curator.checks.history import History, RemovedFile
from curator.checks.path_index import PathIndex
from curator.memory.concern import Cause, Concern

_SEARCHABLE = re.compile(r"\w(?:[\w./-]*\w)?", re.ASCII)
_Missing = tuple[Statement, CitedPath]


class Paths(Checker):
    def prepare(self) -> None:
        self._missing = [
            (statement, cited)
            for statement in self.statements
            for cited in statement.paths
            if not self._exists(cited)
        ]

    def findings(self, history: History) -> Iterator[Finding]:
        removed_paths = PathIndex(history.files)
        found: list[tuple[Statement, CitedPath, Concern]] = []
        unexplained: list[_Missing] = []
        for statement, cited in self._missing:
            if _is_a_place_for_notes(statement, cited, removed_paths):
                continue
            if concern := self._removal(statement, cited, history, removed_paths):
                found.append((statement, cited, concern))
            elif not statement.is_from_other_branch:
                unexplained.append((statement, cited))

        for statement, cited, concern in self._vanished(unexplained):
            found.append((statement, cited, concern))
            unexplained.remove((statement, cited))
        found += unknown_paths.find(self.tree, unexplained)

        # What git ignores is build output or a private file. What code names is made at run time.
        ignored = git_objects.ignored(self.tree.root, {cited.path for _, cited, _ in found})
        self.tree.search(filter(None, (_word_for(cited, concern) for _, cited, concern in found)))
        for statement, cited, concern in found:
            is_ignored = cited.path in ignored and concern.cause is not Cause.RENAMED
            if not is_ignored and not self._is_named_by_code(cited, concern):
                yield statement, concern

    def _exists(self, cited: CitedPath) -> bool:
        if self.tree.paths.has(cited.path, cited.is_partial):
            return True
        if cited.is_partial and globs.is_glob(cited.path):  # It may start in any folder.
            return self.tree.paths.has(f"**/{cited.path}", is_partial=False)
        # An import leaves the extension out.
        is_module = cited.form is Form.TEXT and "/" in cited.path and not is_source(cited.path)
        return is_module and self._without_extensions.has(cited.path, is_partial=True)

    @cached_property
    def _without_extensions(self) -> PathIndex:
        return PathIndex(os.path.splitext(file)[0] for file in self.tree.files)  # noqa: PTH122

    def _removal(
        self, statement: Statement, cited: CitedPath, history: History, removed_paths: PathIndex
    ) -> Concern | None:
        """The deletion or the move that the history shows."""
        candidates = removed_paths.completions(cited.path) if cited.is_partial else [cited.path]
        if not candidates:
            return None
        earliest: str | None = statement.baseline
        is_unmistakable = "/" in cited.path or is_source(cited.path)
        if is_unmistakable and cited.written in statement.wording.asserted:
            earliest = statement.earliest(cited.written)

        by_candidate = {}
        for candidate in candidates:
            removals = []
            for file in removed_paths.matching(candidate):
                removals += _removals_since(history, file, statement, earliest)[:1]
            if removals and _may_stand_for(cited, candidate, statement):
                by_candidate[candidate] = removals
        if not by_candidate:
            return None

        ages = {commit: age for age, commit in enumerate(history.titles)}
        latest = {
            candidate: min((removal.commit for removal in removals), key=ages.__getitem__)
            for candidate, removals in by_candidate.items()
        }
        path = min(latest, key=lambda candidate: ages[latest[candidate]])
        if len(by_candidate) > 1:  # There is no telling which was meant, or where that went.
            words = f"No {cited.path} is left. The last, {path}, was removed"
            return dated(history, Cause.DELETED, cited.path, words, latest[path])
        if new_path := self._new_path(path, by_candidate[path], history):
            words = f"{path} was renamed to {new_path}"
            concern = dated(history, Cause.RENAMED, cited.path, words, latest[path])
            return concern.replace(moved_to=new_path)
        what = f"Every file of {cited.path}" if globs.is_glob(cited.path) else path
        return dated(history, Cause.DELETED, cited.path, f"{what} was deleted", latest[path])

    def _new_path(self, path: str, removals: list[RemovedFile], history: History) -> str | None:
        """A folder counts as renamed if most of its files went to the same new folder."""
        stem = globs.stem(path)
        new_stems = Counter(
            _new_stem(stem, removal.path, self._current_path(removal, history))
            for removal in removals
        )
        new_stem, files_moved = new_stems.most_common(1)[0]
        if new_stem is None or files_moved <= len(removals) / 2:
            return None
        return new_stem + path[len(stem) :]

    def _current_path(self, removal: RemovedFile, history: History) -> str | None:
        """Where a file is now, however often it has been moved."""
        path = removal.moved_to
        seen = set()
        while path and path not in self.tree.files and path not in seen:
            seen.add(path)
            later = history.files.get(path)
            path = later[0].moved_to if later else ""
        return path if path in self.tree.files else None

    def _vanished(self, missing: list[_Missing]) -> list[tuple[Statement, CitedPath, Concern]]:
        """Paths that no commit deleted, as after a squash, an amend or a shallow fetch."""
        by_name = {
            (f"{statement.baseline}:{cited.path}", statement.id): (statement, cited)
            for statement, cited in missing
            if cited.form in (Form.FILES, Form.TEXT) and statement.baseline != self.tree.commit
        }
        existed = git_objects.objects(self.tree.root, {name for name, _ in by_name})
        vanished = []
        for (name, _), (statement, cited) in by_name.items():
            if name in existed:
                then, now = statement.baseline[:8], self.tree.commit[:8]
                sentence = f"{cited.path} was there at {then}, but not at {now}."
                concern = Concern(cause=Cause.DELETED, subject=cited.path, sentence=sentence)
                vanished.append((statement, cited, concern))
        return vanished

    def _is_named_by_code(self, cited: CitedPath, concern: Concern) -> bool:
        word = _word_for(cited, concern)
        if word is None:
            return False
        files = [file for file in self.tree.files_with(word) if role_of(file) is Role.CODE]
        if cited.form is not Form.LEADING_SLASH:
            return bool(files)
        route = re.compile(rf"""["'`]/{re.escape(word)}(?![\w-])""")
        return any(route.search(text) for text in self.tree.read_text(files).values())


def _removals_since(
    history: History, file: str, statement: Statement, earliest: str | None
) -> list[RemovedFile]:
    """A squash or a rebase repeats a removal that the baseline already had. That does not count."""
    removals = history.files[file]
    if any(history.is_only_in(removal.commit, statement.baseline) for removal in removals):
        return []
    return history.since(removals, earliest)


def _may_stand_for(cited: CitedPath, candidate: str, statement: Statement) -> bool:
    """A short name such as `config.json` is not taken to mean some test's fixture."""
    if candidate == cited.path or cited.path.count("/") > 0:
        return True
    is_test = role_of(candidate if has_extension(candidate) else f"{candidate}/") is Role.TEST
    return not is_test or "test" in statement.wording.named.lower()


def _is_a_place_for_notes(statement: Statement, cited: CitedPath, removed: PathIndex) -> bool:
    """A folder that documents are written into, such as plans, is gone whenever it is empty."""
    return (
        cited.form is Form.TEXT
        and removed.is_folder(cited.path)
        and all(role_of(file) is Role.RECORD for file in removed.matching(cited.path))
        and statement.wording.is_tentative_about(cited.written)
    )


def _word_for(cited: CitedPath, concern: Concern) -> str | None:
    """What to look for in the code. None if the path can only mean a file of the repository."""
    may_be_something_else = (
        cited.form is Form.LEADING_SLASH
        or (cited.form is Form.TEXT and concern.cause is Cause.NO_SUCH_PATH)
        or (cited.form is Form.TEXT and "/" not in cited.path)
    )
    word = cited.path.lstrip(".")
    if may_be_something_else and not is_source(cited.path) and _SEARCHABLE.fullmatch(word):
        return word
    return None


def _new_stem(stem: str, old: str, new: str | None) -> str | None:
    """What a file or folder is called now, given that a file in it went from `old` to `new`."""
    rest = old[len(stem) :]
    if not (stem and new and new.endswith(rest)):
        return None
    return new.removesuffix(rest) or None

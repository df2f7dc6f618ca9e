"""The interface that every kind of claim is checked through."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from curator.checks.claims.cited_paths import CitedPath, cited_paths
from curator.checks.claims.task_calls import Call, task_calls
from curator.checks.history import History
from curator.checks.tree import Tree
from curator.checks.wording import Wording
from curator.memory.concern import Cause, Concern


@dataclass(eq=False)
class Statement:
    """A memory, or a rule in an instruction file."""

    id: str
    wording: Wording
    baseline: str
    """The commit at which it was approved, or else written."""
    files: Sequence[str] = ()
    """The paths that it is about, each of which should exist."""
    scope: Sequence[str] = ()
    """The paths that its instruction file is for."""
    is_reviewed: bool = True
    """Whether a person has approved it. If not, it may have been untrue even at its baseline."""
    trusts_baseline: bool = False
    """Whether only changes count, because a person has kept it in spite of an earlier finding."""
    is_from_other_branch: bool = False
    """Whether the baseline is on another branch, whose files may not have been merged yet."""

    @cached_property
    def paths(self) -> list[CitedPath]:
        return cited_paths(self.wording, self.files)

    @cached_property
    def calls(self) -> list[Call]:
        return task_calls(self.wording)

    def earliest(self, subject: str) -> str | None:
        """The commit after which a clear removal of the subject counts. None if any does."""
        return None if not self.is_reviewed and self.insists_on(subject) else self.baseline

    def insists_on(self, subject: str) -> bool:
        """Whether to report it as missing even though no commit is known to have removed it."""
        if self.trusts_baseline or self.is_from_other_branch:
            return False
        return not self.wording.is_tentative_about(subject)


Finding = tuple[Statement, Concern]


class Checker:
    """Checks one kind of claim in many statements at once.

    Its methods are called in the order in which they stand here. That lets all checkers share one
    search of the tree and one reading of the log.
    """

    def __init__(self, tree: Tree, statements: Sequence[Statement]) -> None:
        self.tree = tree
        self.statements = statements

    def words_to_find(self) -> Iterable[str]:
        """The words that it will ask `tree.files_with` about."""
        return ()

    def prepare(self) -> None:
        """Do what needs neither the search nor the log. The search runs meanwhile."""

    def words_to_trace(self) -> Iterable[str]:
        """The words that it will look up in `history.lines`."""
        return ()

    def needs_line_counts(self) -> bool:
        return False

    def findings(self, history: History) -> Iterator[Finding]:
        raise NotImplementedError


def dated(history: History, cause: Cause, subject: str, words: str, commit: str) -> Concern:
    """A concern whose sentence ends with the commit that caused it."""
    sentence = f"{words} {history.when(commit)}."
    return Concern(cause=cause, sentence=sentence, subject=subject, commit=commit or None)

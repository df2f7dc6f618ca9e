"""Holds statements against one tree, with a checker for each kind of claim."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from curator.base.git import git
from curator.checks.claims.checker import Checker, Statement
from curator.checks.claims.dependencies import Dependencies
from curator.checks.claims.names import Names
from curator.checks.claims.paths import Paths
from curator.checks.claims.recipes import Recipes
from curator.checks.claims.rewrites import Rewrites
from curator.checks.claims.servers import Servers
from curator.checks.claims.subcommands import Subcommands
from curator.checks.claims.tasks import Tasks
from curator.checks.claims.values import Values
from curator.checks.claims.versions import Versions
from curator.checks.history import History
from curator.checks.tree import Tree
from curator.memory.concern import Concern

CHECKERS: Sequence[type[Checker]] = (
    Paths,
    Tasks,
    Subcommands,
    Servers,
    Dependencies,
    Names,
    Recipes,
    Versions,
    Values,
    Rewrites,
)
"""If several raise a concern about the same subject, only the first one's is kept."""

HISTORY_TIMEOUT_SECONDS = 90
_COMMITS_BEFORE_REVIEW = 500
"""How far back to look for something that had gone even before a statement was written."""
_MAX_CONCERNS = 12


class Examination:
    """Runs every checker when it is made. Raises GitError if git fails."""

    def __init__(
        self, tree: Tree, statements: Sequence[Statement], timeout: float | None = None
    ) -> None:
        self._tree = tree
        self._statements = statements
        checkers = _prepared_checkers(tree, statements)
        words = {word for checker in checkers for word in checker.words_to_trace()}
        read_lines = bool(words) or any(checker.needs_line_counts() for checker in checkers)
        timeout = timeout or HISTORY_TIMEOUT_SECONDS
        self._history = History(tree, self._baselines, words, read_lines, timeout)
        self.concerns = _concerns(checkers, self._history)
        """By the statement's id. Those without any are left out."""

    @property
    def is_cut_off(self) -> bool:
        """Whether part of the history was missing or slow, so that older removals were missed."""
        return self._history.is_cut_off

    def subjects_missing_from(self, other: Tree, ids: set[str]) -> dict[str, set[str]]:
        """What is found against some of the statements in another tree of this repository."""
        statements = [statement for statement in self._statements if statement.id in ids]
        concerns = _concerns(_prepared_checkers(other, statements), self._history)
        return {key: {concern.subject for concern in concerns.get(key, ())} for key in ids}

    @cached_property
    def _baselines(self) -> set[str]:
        baselines = {statement.baseline for statement in self._statements}
        if not all(statement.is_reviewed for statement in self._statements):
            options = ("--first-parent", f"--max-count={_COMMITS_BEFORE_REVIEW}")
            baselines.add(git(self._tree.root, "rev-list", *options, self._tree.commit).split()[-1])
        return baselines


def _prepared_checkers(tree: Tree, statements: Sequence[Statement]) -> list[Checker]:
    checkers = [kind(tree, statements) for kind in CHECKERS]
    words = {word for checker in checkers for word in checker.words_to_find()}
    with ThreadPoolExecutor(max_workers=1) as executor:
        search = executor.submit(tree.search, words)
        for checker in checkers:
            checker.prepare()
        search.result()
    return checkers


def _concerns(checkers: Sequence[Checker], history: History) -> dict[str, list[Concern]]:
    by_statement: dict[str, list[Concern]] = defaultdict(list)
    for checker in checkers:
        for statement, concern in checker.findings(history):
            known = by_statement[statement.id]
            is_new = all(concern.subject.lower() != each.subject.lower() for each in known)
            if is_new and len(known) < _MAX_CONCERNS:
                known.append(concern)
    return dict(by_statement)

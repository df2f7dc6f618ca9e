"""Claims that a package script, a make target or another runner's task exists."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from curator.base import globs
from curator.checks import manifests
from curator.checks.claims.checker import Checker, Finding, Statement, dated
from curator.checks.claims.task_calls import Call
from curator.checks.history import History, ManifestChange
from curator.checks.manifests.manifest import Task
from curator.checks.wording import is_placeholder
from curator.memory.concern import Cause, Concern

_NOUNS = {
    "npm": "package script",
    "make": "target",
    "just": "recipe",
    "cargo": "alias",
    "extra": "extra",
}


class Tasks(Checker):
    def findings(self, history: History) -> Iterator[Finding]:
        removals = defaultdict(list)
        for change in history.manifest_changes:
            for task in change.before.tasks.keys() - change.after.tasks.keys():
                removals[task].append(change)
        for statement in self.statements:
            for call in statement.calls:
                if self._may_work_at_the_root(call) or self._may_be_included(call.task):
                    continue
                earliest = (
                    statement.earliest(call.task.name) if call.is_certain else statement.baseline
                )
                changes = history.since(removals[call.task], earliest)
                concern = self._removal(statement, call, changes, history)
                if concern := concern or self._absence(statement, call):
                    yield statement, concern

    @cached_property
    def _folders(self) -> dict[Task, set[str]]:
        """Where each task can be run. The root is the empty string."""
        folders = defaultdict(set)
        for path, manifest in self.tree.manifests.items():
            for task in manifest.tasks:
                folders[task].add(manifests.folder_of(path))
        return dict(folders)

    def _may_work_at_the_root(self, call: Call) -> bool:
        if "" in self._folders.get(call.task, ()):
            return True
        may_be_a_program = call.task.runner == "npm" and not call.is_certain
        return may_be_a_program and any(
            call.task.name in manifest.dependencies for manifest in self.tree.manifests.values()
        )

    def _may_be_included(self, task: Task) -> bool:
        """Whether it may come from a pattern rule, a script in a folder, or a namespace's file."""
        if task.runner == "make":
            patterns = [each.name for each in self._folders if each.runner == "make"]
            return any(
                fnmatchcase(task.name, pattern.replace("%", "*"))
                for pattern in patterns
                if "%" in pattern
            )
        if task.runner == "mise":
            script = task.name.replace(":", "/")
            return any(f"tasks/{script}" in file for file in self.tree.files)
        last_part = Task(task.runner, task.name.rpartition(":")[2])
        has_namespace = task.runner in ("task", "just") and last_part != task
        return has_namespace and any(self._folders.get(last_part, ()))

    def _removal(
        self, statement: Statement, call: Call, changes: list[ManifestChange], history: History
    ) -> Concern | None:
        remaining = self._folders.get(call.task, set())
        for change in changes:
            manifest_now = self.tree.manifests.get(change.path)
            if manifest_now and manifest_now.is_malformed:
                continue
            if remaining:  # Another package has a task of this name, and may be the one meant.
                is_recent = history.is_since(change.commit, statement.baseline)
                folder = manifests.folder_of(change.path)
                if call.is_elsewhere or not (is_recent and _is_about(statement, folder, remaining)):
                    continue
            words = f"The {noun_for(call.task)} `{call.task.name}` was removed from {change.path}"
            return dated(history, Cause.NAME_GONE, call.task.name, words, change.commit)
        return None

    def _absence(self, statement: Statement, call: Call) -> Concern | None:
        task = call.task
        if not (call.is_certain and statement.insists_on(task.name)):
            return None
        if task in self._folders or is_placeholder(task.name):
            return None
        of_this_runner = {
            path: manifest
            for path, manifest in self.tree.manifests.items()
            if manifest.is_malformed or any(each.runner == task.runner for each in manifest.tasks)
        }
        if any(each.has_unlisted_tasks or each.is_malformed for each in of_this_runner.values()):
            return None
        if not of_this_runner:
            return None
        where = min(of_this_runner, key=len)
        sentence = f"{where} has no {noun_for(task)} `{task.name}`."
        return Concern(cause=Cause.NO_SUCH_NAME, sentence=sentence, subject=task.name)


def noun_for(task: Task) -> str:
    return _NOUNS.get(task.runner, "task")


def _is_about(statement: Statement, folder: str, other_folders: set[str]) -> bool:
    """Whether a statement's paths point to one package's folder, and to none of the others."""
    paths = [*(cited.path for cited in statement.paths), *map(globs.bare, statement.scope)]

    def names_a_path_in(package: str) -> bool:
        return any(globs.matches(package, path) for path in paths)

    if folder in other_folders or any(map(names_a_path_in, other_folders)):
        return False
    return folder == "" or names_a_path_in(folder)

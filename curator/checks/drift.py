"""Compares approved memories with one branch, and reports what they name that has since gone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from curator.base import globs
from curator.base.words import shorten
from curator.checks import rewrites, tasks
from curator.checks.anchors import Anchors, CitedPath
from curator.checks.removals import Removal, Removals
from curator.checks.rewrites import FileVersion, Loss
from curator.checks.tasks import Task
from curator.checks.tree import Paths, Tree, ignored, objects
from curator.memory.concern import Cause, Concern

_RUNNER_TITLES = {"script": "The package script", "target": "The target"}
_MAX_TITLE_CHARACTERS = 60

Definitions = Mapping[Task, set[str]]


class Claim(NamedTuple):
    """What one memory says is in the repository."""

    id: str
    baseline: str
    """The commit at which it was last known to hold."""
    anchors: Anchors
    is_from_other_branch: bool = False
    """Whether the baseline is on another branch, whose files may not have been merged yet."""


class _Missing(NamedTuple):
    """What a memory names and the tree lacks. Most of it never was in the repository."""

    paths: list[CitedPath]
    names: list[str]
    tasks: list[Task]


def concerns(tree: Tree, claims: Sequence[Claim]) -> dict[str, list[Concern]]:
    """By the claim's id. Only what git shows to have been there, and to have gone, is reported."""
    claims = [claim for claim in claims if claim.baseline != tree.commit]
    cited = {claim.id: _cited_versions(tree, claim) for claim in claims}
    names = {name for claim in claims for name in claim.anchors.names}
    # The search for names takes as long as all the rest, so it runs at the same time.
    with ThreadPoolExecutor(max_workers=1) as executor:
        search = executor.submit(tree.absent_names, names)
        losses = rewrites.rewritten(tree, set().union(*cited.values()))
        has_tasks = any(claim.anchors.tasks for claim in claims)
        defined = tasks.definitions(tree) if has_tasks else {}
        absent_names = search.result()

    missing = {claim.id: _missing(tree, claim.anchors, absent_names, defined) for claim in claims}
    suspects = [
        claim for claim in claims if any(missing[claim.id]) or cited[claim.id] & losses.keys()
    ]
    if not suspects:
        return {}

    read_lines = bool(losses or absent_names) or any(missing[claim.id].tasks for claim in suspects)
    baselines = {claim.baseline for claim in suspects}
    removals = Removals(tree.root, tree.commit, baselines, absent_names, read_lines)
    history = _History(tree, removals, defined)
    by_claim = {}
    for claim in suspects:
        by_claim[claim.id] = list(history.explain_missing(claim, missing[claim.id]))
        for version in sorted(cited[claim.id] & losses.keys()):
            if concern := history.explain_rewrite(version, losses[version]):
                by_claim[claim.id].append(concern)
    _add_vanished_paths(tree, suspects, missing, by_claim)
    return _without_ignored_files(tree, by_claim)


def _cited_versions(tree: Tree, claim: Claim) -> set[FileVersion]:
    """The files that it names and the tree still has, as they were at its baseline."""
    paths = set(claim.anchors.files)
    for mention in claim.anchors.mentions:
        completions = tree.paths.completions(mention)
        if len(completions) == 1:
            paths.update(completions)
    return {FileVersion(claim.baseline, path) for path in paths if path in tree.blobs}


def _missing(
    tree: Tree, anchors: Anchors, absent_names: set[str], defined: Definitions
) -> _Missing:
    paths = anchors.paths
    present = [cited.path for cited in paths if tree.paths.has(*cited)]
    return _Missing(
        paths=[cited for cited in paths if cited.path not in present],
        names=[
            name
            for name in anchors.names
            if name in absent_names and not any(name in path for path in present)
        ],
        tasks=[task for task in anchors.tasks if "" not in defined.get(task, ())],
    )


def _add_vanished_paths(
    tree: Tree,
    claims: Sequence[Claim],
    missing: Mapping[str, _Missing],
    by_claim: Mapping[str, list[Concern]],
) -> None:
    """Report paths that no commit deleted, as after a squash, an amend or a shallow fetch."""
    unexplained = []
    for claim in claims:
        if not claim.is_from_other_branch:
            explained = {concern.subject for concern in by_claim[claim.id]}
            paths = [cited.path for cited in missing[claim.id].paths]
            unexplained += [(claim, path) for path in paths if path not in explained]
    existed = objects(tree.root, {f"{claim.baseline}:{path}" for claim, path in unexplained})
    for claim, path in unexplained:
        if f"{claim.baseline}:{path}" in existed:
            sentence = f"{path} was there at {claim.baseline[:8]}, but not at {tree.commit[:8]}."
            by_claim[claim.id].append(Concern(cause=Cause.DELETED, subject=path, sentence=sentence))


def _without_ignored_files(
    tree: Tree, by_claim: Mapping[str, list[Concern]]
) -> dict[str, list[Concern]]:
    """A deleted file that git now ignores is probably build output, and still gets made."""
    deleted = {
        concern.subject
        for claim_concerns in by_claim.values()
        for concern in claim_concerns
        if concern.cause is Cause.DELETED
    }
    ignored_paths = ignored(tree.root, deleted)
    return {
        claim_id: [concern for concern in claim_concerns if concern.subject not in ignored_paths]
        for claim_id, claim_concerns in by_claim.items()
    }


class _History:
    """Finds the commit that removed a thing, and words the concern."""

    def __init__(self, tree: Tree, removals: Removals, defined: Definitions) -> None:
        self._tree = tree
        self._removals = removals
        self._defined = defined
        self._removed_paths = Paths(removals.files)

    def explain_missing(self, claim: Claim, missing: _Missing) -> Iterator[Concern]:
        reported_paths = []
        for path, is_partial in missing.paths:
            candidates = self._removed_paths.completions(path) if is_partial else [path]
            for full_path in candidates:
                if concern := self._explain_path(path, full_path, claim.baseline):
                    reported_paths.append(path)
                    yield concern
                    break
        for name in missing.names:
            removed = self._removals.since(self._removals.names.get(name, ()), claim.baseline)
            if removed and not any(name in path for path in reported_paths):
                words = f"`{name}` was removed"
                yield self._concern(Cause.NAME_GONE, name, words, removed[0].commit)
        for task in missing.tasks:
            if concern := self._explain_task(task, claim):
                yield concern

    def explain_rewrite(self, version: FileVersion, loss: Loss) -> Concern | None:
        """None if the difference comes from the baseline's own branch being ahead."""
        counts = {
            commit: lines
            for commit, lines in self._removals.line_counts[version.path].items()
            if self._removals.is_since(commit, version.commit)
        }
        if not counts or sum(counts.values()) < loss.lines / 2:
            return None
        words = f"{version.path} was largely rewritten ({loss.share:.0%} of its lines)"
        largest_commit = max(counts, key=counts.__getitem__)
        return self._concern(Cause.REWRITTEN, version.path, words, largest_commit)

    def _explain_task(self, task: Task, claim: Claim) -> Concern | None:
        remaining = self._defined.get(task, set())
        for removal in self._removals.since(self._removals.tasks.get(task, ()), claim.baseline):
            # Another package may have a script of this name, and that may be the one meant.
            if not remaining or _is_about(claim.anchors, tasks.folder_of(removal.path), remaining):
                title = _RUNNER_TITLES[task.runner]
                words = f"{title} `{task.name}` was removed from {removal.path}"
                return self._concern(Cause.NAME_GONE, task.name, words, removal.commit)
        return None

    def _explain_path(self, cited: str, full_path: str, baseline: str) -> Concern | None:
        removed = []
        for file in self._removed_paths.matching(full_path):
            removed += self._removals.since(self._removals.files[file], baseline)[:1]
        if not removed:
            return None
        commits = {removal.commit for removal in removed}
        latest = next(commit for commit in self._removals.titles if commit in commits)

        # A folder counts as renamed if most of its files went to the same new folder.
        stem = globs.stem(full_path)
        new_stems = Counter(
            _new_stem(stem, removal.path, self._current_path(removal)) for removal in removed
        )
        new_stem, files_moved = new_stems.most_common(1)[0]
        if new_stem is not None and files_moved > len(removed) / 2:
            new_path = new_stem + full_path[len(stem) :]
            words = f"{full_path} was renamed to {new_path}"
            return self._concern(Cause.RENAMED, cited, words, latest).replace(moved_to=new_path)
        what = f"Every file of {cited}" if globs.is_glob(cited) else full_path
        return self._concern(Cause.DELETED, cited, f"{what} was deleted", latest)

    def _current_path(self, removal: Removal) -> str | None:
        """Where a file is now, however often it has been moved."""
        path = removal.detail
        seen = set()
        while path and path not in self._tree.blobs and path not in seen:
            seen.add(path)
            later = self._removals.files.get(path)
            path = later[0].detail if later else ""
        return path if path in self._tree.blobs else None

    def _concern(self, cause: Cause, subject: str, words: str, commit: str) -> Concern:
        sentence = f"{words} in {commit[:8]}"
        if title := shorten(self._removals.titles.get(commit, ""), _MAX_TITLE_CHARACTERS):
            sentence += f' ("{title}")'
        return Concern(cause=cause, sentence=f"{sentence}.", subject=subject, commit=commit)


def _new_stem(stem: str, old: str, new: str | None) -> str | None:
    """What a file or folder is called now, given that a file in it went from `old` to `new`."""
    rest = old[len(stem) :]
    if not (stem and new and new.endswith(rest)):
        return None
    return new.removesuffix(rest) or None


def _is_about(anchors: Anchors, folder: str, other_folders: set[str]) -> bool:
    """Whether a memory's paths point to one package's folder, and to none of the others."""

    def names_a_path_in(package: str) -> bool:
        return any(globs.matches(package, cited.path) for cited in anchors.paths)

    if folder in other_folders or any(map(names_a_path_in, other_folders)):
        return False
    return folder == "" or names_a_path_in(folder)

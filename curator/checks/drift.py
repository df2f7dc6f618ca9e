"""Holds approved memories against one branch, and says what has gone from under them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from curator.base import globs
from curator.base.words import shorten
from curator.checks import rewrites, tasks, tree
from curator.checks.anchors import Anchors
from curator.checks.removals import Removal, Removals
from curator.checks.tree import Paths, Tree
from curator.memory.concern import Cause, Concern

_TITLES = {"script": "The package script", "target": "The target"}


class Claim(NamedTuple):
    id: str
    baseline: str
    """The commit at which it was last known to hold."""
    anchors: Anchors
    is_away: bool = False
    """Whether the baseline is on another branch, which this one may yet catch up with."""


class Missing(NamedTuple):
    """What a memory names and the tip lacks. Most of it never was in the repository."""

    paths: list[tuple[str, bool]]
    """Each with whether it may be the end of a longer path."""
    names: list[str]
    tasks: list[tuple[tasks.Runner, str]]


def concerns(at: Tree, claims: Sequence[Claim]) -> dict[str, list[Concern]]:
    claims = [claim for claim in claims if claim.baseline != at.commit]
    cited = {c.id: [(c.baseline, path) for path in _cited(at, c.anchors)] for c in claims}
    with ThreadPoolExecutor(max_workers=1) as beside:  # The search takes as long as all the rest.
        search = beside.submit(at.lacking, {name for c in claims for name in c.anchors.names})
        lost = rewrites.rewritten(at, {key for keys in cited.values() for key in keys})
        has_tasks = any(claim.anchors.scripts or claim.anchors.targets for claim in claims)
        defined = tasks.definitions(at) if has_tasks else {}
        lacking = search.result()
    missing = {claim.id: _missing(at, claim.anchors, lacking, defined) for claim in claims}
    suspects = [c for c in claims if any(missing[c.id]) or any(key in lost for key in cited[c.id])]
    if not suspects:
        return {}
    needs_lines = lost or lacking or any(missing[claim.id].tasks for claim in suspects)
    baselines = {claim.baseline for claim in suspects}
    past = _Past(
        at, Removals(at.root, at.commit, baselines, lacking if needs_lines else None), defined
    )
    found = {
        claim.id: [
            *past.explain(claim, missing[claim.id]),
            *(c for key in cited[claim.id] if key in lost for c in past.rewriting(*key, lost[key])),
        ]
        for claim in suspects
    }
    for key, concern in _vanished(at, suspects, missing, found):
        found[key].append(concern)
    # What has only been taken out of git, and is still built, is no loss.
    deleted = {c.subject for each in found.values() for c in each if c.cause is Cause.DELETED}
    built = tree.ignored(at.root, deleted)
    return {key: [c for c in each if c.subject not in built] for key, each in found.items()}


Definitions = Mapping[tuple[tasks.Runner, str], set[str]]


def _missing(at: Tree, anchors: Anchors, lacking: set[str], defined: Definitions) -> Missing:
    paths = [*((path, False) for path in anchors.files), *((p, True) for p in anchors.mentions)]
    present = [path for path, anywhere in paths if at.paths.has(path, anywhere)]
    wanted: list[tuple[tasks.Runner, str]] = [("script", name) for name in anchors.scripts]
    wanted += (("target", name) for name in anchors.targets)
    return Missing(
        paths=[(path, anywhere) for path, anywhere in paths if path not in present],
        names=[n for n in anchors.names if n in lacking and not any(n in p for p in present)],
        tasks=[task for task in wanted if "" not in defined.get(task, ())],
    )


def _vanished(
    at: Tree,
    claims: Sequence[Claim],
    missing: Mapping[str, Missing],
    found: Mapping[str, list[Concern]],
) -> list[tuple[str, Concern]]:
    """Paths that went with no commit to show for it: by a squash, an amend or a shallow fetch."""
    unexplained = [
        (claim, path)
        for claim in claims
        for path, _ in missing[claim.id].paths
        if not claim.is_away and all(path != concern.subject for concern in found[claim.id])
    ]
    were_there = tree.objects(at.root, {f"{claim.baseline}:{path}" for claim, path in unexplained})
    return [
        (
            claim.id,
            Concern(
                cause=Cause.DELETED,
                subject=path,
                sentence=f"{path} was there at {claim.baseline[:8]}, but not at {at.commit[:8]}.",
            ),
        )
        for claim, path in unexplained
        if f"{claim.baseline}:{path}" in were_there
    ]


def _cited(at: Tree, anchors: Anchors) -> set[str]:
    meant = (at.paths.whole(mention) for mention in anchors.mentions)
    return at.blobs.keys() & {*anchors.files, *(paths[0] for paths in meant if len(paths) == 1)}


class _Past:
    def __init__(self, at: Tree, removals: Removals, defined: Definitions) -> None:
        self._at, self._removals, self._defined = at, removals, defined
        self._gone = Paths(removals.files)

    def explain(self, claim: Claim, missing: Missing) -> Iterator[Concern]:
        said: list[str] = []
        for path, anywhere in missing.paths:
            for whole in self._gone.whole(path) if anywhere else [path]:
                if concern := self._path(path, whole, claim.baseline):
                    said.append(path)
                    yield concern
                    break
        for name in missing.names:
            removed = self._removals.since(self._removals.names.get(name, ()), claim.baseline)
            if removed and not any(name in path for path in said):
                yield self._concern(
                    Cause.NAME_GONE, name, f"`{name}` was removed", removed[0].commit
                )
        for runner, name in missing.tasks:
            removed = self._removals.since(
                self._removals.names.get((runner, name), ()), claim.baseline
            )
            folders = self._defined.get((runner, name), set())
            for each in removed:
                # Another package may have a script of this name, and that may be the one meant.
                if not folders or _is_meant(tasks.folder_of(each.path), folders, claim.anchors):
                    words = f"{_TITLES[runner]} `{name}` was removed from {each.path}"
                    yield self._concern(Cause.NAME_GONE, name, words, each.commit)
                    break

    def rewriting(self, baseline: str, path: str, loss: rewrites.Loss) -> Iterator[Concern]:
        """Nothing if the difference comes from the baseline's own branch being ahead."""
        changes = self._removals.lines[path].most_common()
        since = [(commit, n) for commit, n in changes if self._removals.is_since(commit, baseline)]
        if since and 2 * sum(lines for _, lines in since) >= loss.lines:
            words = f"{path} was largely rewritten ({loss.share:.0%} of its lines)"
            yield self._concern(Cause.REWRITTEN, path, words, since[0][0])

    def _path(self, cited: str, whole: str, baseline: str) -> Concern | None:
        each_file = (self._removals.files[file] for file in self._gone.matching(whole))
        removed = [since[0] for its in each_file if (since := self._removals.since(its, baseline))]
        if not removed:
            return None
        order = list(self._removals.subjects) if len(removed) > 1 else [removed[0].commit]
        commit = min((each.commit for each in removed), key=order.index)
        stem = globs.stem(whole)
        moves = Counter(_moved(stem, each.path, self._final(each)) for each in removed)
        (new_stem, votes), *_ = moves.most_common()
        if new_stem is None or 2 * votes <= len(removed):
            words = (
                f"Every file of {cited} was deleted"
                if globs.is_glob(cited)
                else f"{whole} was deleted"
            )
            return self._concern(Cause.DELETED, cited, words, commit)
        new = new_stem + whole[len(stem) :]
        concern = self._concern(Cause.RENAMED, cited, f"{whole} was renamed to {new}", commit)
        return concern.replace(moved_to=new)

    def _final(self, removal: Removal) -> str | None:
        """Where a file is now, however often it has been moved."""
        path, seen = removal.detail, set()
        while path and path not in self._at.blobs and path not in seen:
            seen.add(path)
            later = self._removals.files.get(path)
            path = later[0].detail if later else ""
        return path if path in self._at.blobs else None

    def _concern(self, cause: Cause, subject: str, words: str, commit: str) -> Concern:
        title = shorten(self._removals.subjects.get(commit, ""), 60)
        sentence = f"{words} in {commit[:8]}" + (f' ("{title}").' if title else ".")
        return Concern(cause=cause, sentence=sentence, subject=subject, commit=commit)


def _moved(stem: str, old: str, new: str | None) -> str | None:
    """What a file or folder has become, if a file in it went from `old` to `new`."""
    inside = old[len(stem) :]
    return new[: len(new) - len(inside)] or None if new and stem and new.endswith(inside) else None


def _is_meant(folder: str, others: set[str], anchors: Anchors) -> bool:
    def holds(each: str) -> bool:
        return any(globs.matches(each, path) for path in (*anchors.files, *anchors.mentions))

    return folder not in others and (not folder or holds(folder)) and not any(map(holds, others))

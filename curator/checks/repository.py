"""Checks a project's memories against its repository. It only reads, and runs nothing but git."""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from curator.base import globs, log
from curator.base.errors import GitTimeoutError
from curator.base.git import Git, git, head_commit
from curator.checks import anchors, drift, tree
from curator.checks.branches import Branches
from curator.checks.drift import Claim
from curator.checks.tree import Paths, Tree
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Status

_MOST_BRANCHES = 3
_MOST_CONCERNS = 6
_TIMEOUT_SECONDS = 10


def examine(
    branches: Branches, memories: Sequence[Memory], checkouts: Sequence[Path] = ()
) -> dict[str, list[Concern]]:
    """Each memory's concerns. Raises GitError if git fails.

    Memories are held against the trunk, and against the branch that they were approved on. So
    whatever else is checked out, or not yet committed, makes no difference.
    """
    found: dict[str, list[Concern]] = {memory.id: [] for memory in memories}
    if (trunk := branches.tip(branches.trunk or "")) is None:
        return found
    tree_at = cache(lambda commit: Tree(branches.root, commit))
    approved = [memory for memory in memories if memory.status is Status.APPROVED]
    # A progress note tells of what is changing, so only the end of its branch outdates it.
    claims = _claims(branches.root, trunk, [m for m in approved if m.kind is not Kind.PROGRESS])
    for tip, held in _by_tip(branches, trunk, approved, claims).items():
        for key, concerns in drift.concerns(tree_at(tip), held).items():
            found[key] += (c for c in concerns if all(c.subject != k.subject for k in found[key]))
    ended = cache(lambda branch: _ending(branches, branch, trunk))
    for memory in approved:
        if memory.kind is Kind.PROGRESS and memory.branch and (concern := ended(memory.branch)):
            found[memory.id].append(concern)
    if pending := [memory for memory in memories if memory.status is Status.PENDING]:
        for key, concern in _unknown_paths(tree_at(trunk), pending, checkouts or [branches.root]):
            found[key].append(concern)
    return {
        m.id: [c for c in found[m.id] if c.key not in m.waived][:_MOST_CONCERNS] for m in memories
    }


def examine_head(
    root: Path, shared: Sequence[tuple[Memory, str | None]]
) -> tuple[dict[str, list[Concern]], bool]:
    """Hold a team's memories against what is checked out. Each comes with its file's last commit.

    Also returns whether the history was there. Without it, only missing files can be told.
    """
    found: dict[str, list[Concern]] = {memory.id: [] for memory, _ in shared}
    if not (head := head_commit(root)):
        return found, False
    at, lasting = Tree(root, head), [pair for pair in shared if pair[0].kind is not Kind.PROGRESS]
    known = tree.objects(root, {m.commit for m, _ in lasting if m.commit and m.commit.isalnum()})
    claims = [
        Claim(
            memory.id,
            known[memory.commit][0] if memory.commit in known else touched or head,
            anchors.of(memory, root),
        )
        for memory, touched in lasting
    ]
    found |= drift.concerns(at, claims)
    if is_shallow := git(root, "rev-parse", "--is-shallow-repository") == "true":
        for key, concern in _unknown_paths(at, [memory for memory, _ in lasting], [root]):
            if all(concern.subject != other.subject for other in found[key]):
                found[key].append(concern.replace(cause=Cause.DELETED))
    return found, not is_shallow


def _claims(root: Path, trunk: str, memories: Sequence[Memory]) -> dict[str, Claim]:
    known = tree.objects(root, {m.commit for m in memories if m.commit and m.commit.isalnum()})
    at_the_time = cache(lambda: _timeline(root, trunk))
    claims = {}
    for memory in memories:
        commit, kind, _ = known.get(memory.commit or "", ("", "", 0))
        if kind != "commit":  # It was never recorded, or has been rewritten and collected since.
            commit = at_the_time()((memory.confirmed_at or memory.created_at).timestamp())
        claims[memory.id] = Claim(memory.id, commit, anchors.of(memory, root))
    return claims


def _timeline(root: Path, trunk: str) -> Callable[[float], str]:
    listed = git(root, "rev-list", "--first-parent", "--timestamp", "--reverse", trunk)
    commits = [(int(time), commit) for time, commit in map(str.split, listed.splitlines())]
    return lambda moment: commits[max(0, bisect_right(commits, moment, key=lambda c: c[0]) - 1)][1]


def _by_tip(
    branches: Branches, trunk: str, memories: Sequence[Memory], claims: dict[str, Claim]
) -> dict[str, list[Claim]]:
    own: dict[str | None, list[Claim]] = defaultdict(list)
    for memory in memories:
        own[memory.branch] += [claims[memory.id]] if memory.id in claims else []
    busiest = [name for name in branches.local if own[name] and branches.tip(name) != trunk]
    # What was approved on a branch that is still there may rightly not have reached the trunk.
    away = {
        claim.id
        for name, its in own.items()
        if name is None or (name != branches.trunk and branches.tip(name))
        for claim in its
    }
    held = {trunk: [c._replace(is_away=c.id in away) for c in claims.values()]} if claims else {}
    for name in busiest[:_MOST_BRANCHES]:
        held.setdefault(branches.tip(name) or trunk, []).extend(own[name])
    return held


def _ending(branches: Branches, branch: str, trunk: str) -> Concern | None:
    if (tip := branches.tip(branch)) is None:
        sentence = f"Its branch, {branch}, is gone; {branches.trunk} is at {trunk[:8]}."
    elif branches.is_merged(branch):
        sentence = f"Its branch, {branch}, was merged into {branches.trunk} at {tip[:8]}."
    else:
        return None
    return Concern(cause=Cause.BRANCH_ENDED, sentence=sentence, subject=branch)


def _unknown_paths(
    at: Tree, proposals: Sequence[Memory], checkouts: Sequence[Path]
) -> Iterator[tuple[str, Concern]]:
    def is_there(path: str, anywhere: bool) -> bool:
        stem = globs.stem(path)
        return at.paths.has(path, anywhere) or any(os.path.lexists(c / stem) for c in checkouts)

    missing: list[tuple[str, str, bool]] = []
    for memory in proposals:
        named = anchors.of(memory, at.root)
        # In prose only `folder/file.ext` is surely a path: `Node.js` and `and/or` are not.
        sure = (
            p
            for p in named.mentions
            if "/" in p
            and " " not in p
            and anchors.has_extension(p)
            and "." not in p.partition("/")[0][1:]
        )
        cited = (*((path, False) for path in named.files), *((path, True) for path in sure))
        missing += ((memory.id, *each) for each in cited if not is_there(*each))
    built = tree.ignored(at.root, {path for _, path, _ in missing})
    if not (missing := [each for each in missing if each[1] not in built]):
        return
    uncommitted = (git(c, "ls-files", "-z", "-co", "--exclude-standard") for c in checkouts)
    present = Paths("\0".join(uncommitted).split("\0"))
    options = ("--all", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "-z")
    history = None
    with log.ignoring(GitTimeoutError, because="the history may be too long to read"):
        history = Git(at.root, "log", "--no-show-signature", *options).text(_TIMEOUT_SECONDS)
    ever = Paths(path.strip("\n") for path in (history or "").split("\0"))
    is_whole = (
        history is not None and git(at.root, "rev-parse", "--is-shallow-repository") == "false"
    )
    for key, path, anywhere in missing:
        if not present.has(path, anywhere):
            is_invented = is_whole and not ever.has(path, anywhere)
            words = (
                "has never existed in this repository"
                if is_invented
                else "is not in the checkout now"
            )
            yield key, Concern(cause=Cause.NO_SUCH_PATH, sentence=f"{path} {words}.", subject=path)

"""Checks a project's memories against its repository. It only reads, and runs nothing but git."""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from curator.base import globs, log
from curator.base.errors import GitTimeoutError
from curator.base.git import Git, git, head_commit
from curator.checks import anchors, drift
from curator.checks.anchors import CitedPath
from curator.checks.branches import Branches
from curator.checks.drift import Claim
from curator.checks.tree import Paths, Tree, ignored, objects
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Status

_MAX_BRANCHES = 3
_MAX_CONCERNS_PER_MEMORY = 6
_HISTORY_TIMEOUT_SECONDS = 10


def examine(
    branches: Branches, memories: Sequence[Memory], checkouts: Sequence[Path] = ()
) -> dict[str, list[Concern]]:
    """Each memory's concerns, by its id. Raises GitError if git fails.

    Memories are compared with the trunk, and with the branch that they were approved on. So
    whatever else is checked out, or not yet committed, makes no difference.
    """
    concerns: dict[str, list[Concern]] = {memory.id: [] for memory in memories}
    trunk_tip = branches.trunk_tip
    if trunk_tip is None:
        return concerns
    tree_at = cache(partial(Tree, branches.root))
    approved = [memory for memory in memories if memory.status is Status.APPROVED]
    pending = [memory for memory in memories if memory.status is Status.PENDING]

    # A progress note describes files that are changing, so only the end of its branch outdates it.
    lasting = [memory for memory in approved if memory.kind is not Kind.PROGRESS]
    for tip, claims in _claims_by_tip(branches, trunk_tip, lasting).items():
        for memory_id, new_concerns in drift.concerns(tree_at(tip), claims).items():
            _add_new_subjects(concerns[memory_id], new_concerns)

    branch_ending = cache(partial(_branch_ending, branches, trunk_tip))
    for memory in approved:
        is_about_branch = memory.kind is Kind.PROGRESS and memory.branch
        if is_about_branch and (concern := branch_ending(memory.branch)):
            concerns[memory.id].append(concern)

    if pending:
        roots = checkouts or [branches.root]
        for memory_id, concern in _unknown_paths(tree_at(trunk_tip), pending, roots):
            concerns[memory_id].append(concern)

    for memory in memories:
        unwaived = [concern for concern in concerns[memory.id] if concern.key not in memory.waived]
        concerns[memory.id] = unwaived[:_MAX_CONCERNS_PER_MEMORY]
    return concerns


def examine_head(
    root: Path, shared: Sequence[tuple[Memory, str | None]]
) -> tuple[dict[str, list[Concern]], bool]:
    """Compare a team's memories with what is checked out. Each comes with its file's last commit.

    Also returns whether the history was there. Without it, only missing files can be reported.
    """
    concerns: dict[str, list[Concern]] = {memory.id: [] for memory, _ in shared}
    head = head_commit(root)
    if head is None:
        return concerns, False
    tree = Tree(root, head)
    file_commits = {memory.id: commit for memory, commit in shared}
    lasting = [memory for memory, _ in shared if memory.kind is not Kind.PROGRESS]
    recorded = _recorded_commits(root, lasting)
    claims = []
    for memory in lasting:
        baseline = recorded.get(memory.id) or file_commits[memory.id] or head
        claims.append(Claim(memory.id, baseline, anchors.of(memory, root)))
    concerns |= drift.concerns(tree, claims)

    is_shallow = _is_shallow(root)
    if is_shallow:
        for memory_id, concern in _unknown_paths(tree, lasting, [root]):
            _add_new_subjects(concerns[memory_id], [concern.replace(cause=Cause.DELETED)])
    return concerns, not is_shallow


def _add_new_subjects(concerns: list[Concern], more: Iterable[Concern]) -> None:
    for concern in more:
        if all(concern.subject != known.subject for known in concerns):
            concerns.append(concern)


def _claims_by_tip(
    branches: Branches, trunk_tip: str, memories: Sequence[Memory]
) -> dict[str, list[Claim]]:
    """Every claim is checked on the trunk. Those of the latest branches are checked there too."""
    baselines = _baselines(branches.root, trunk_tip, memories)
    by_tip = defaultdict(list)
    by_branch = defaultdict(list)
    for memory in memories:
        claim = Claim(memory.id, baselines[memory.id], anchors.of(memory, branches.root))
        branch = branches.unredacted(memory.branch) if memory.branch else None
        by_branch[branch].append(claim)
        # What was approved on a branch that still exists may rightly not be in the trunk yet.
        if branch is None or (branch != branches.trunk and branches.tip(branch)):
            claim = claim._replace(is_from_other_branch=True)
        by_tip[trunk_tip].append(claim)
    active = [
        name for name in branches.local if by_branch[name] and branches.tip(name) != trunk_tip
    ]
    for name in active[:_MAX_BRANCHES]:
        by_tip[branches.tip(name) or trunk_tip] += by_branch[name]
    return by_tip


def _baselines(root: Path, trunk_tip: str, memories: Sequence[Memory]) -> Mapping[str, str]:
    """The commit at which each memory was approved, by its id.

    If that was never recorded or no longer exists, the trunk's commit of that date stands in.
    """
    baselines = _recorded_commits(root, memories)
    undated = [memory for memory in memories if memory.id not in baselines]
    if undated:
        listing = git(root, "rev-list", "--first-parent", "--timestamp", "--reverse", trunk_tip)
        fields = listing.split()
        times = list(map(int, fields[0::2]))
        commits = fields[1::2]
        for memory in undated:
            approved_at = (memory.confirmed_at or memory.created_at).timestamp()
            baselines[memory.id] = commits[max(0, bisect_right(times, approved_at) - 1)]
    return baselines


def _recorded_commits(root: Path, memories: Sequence[Memory]) -> dict[str, str]:
    """The full id of each memory's commit, if the repository has it."""
    names = {memory.commit for memory in memories if memory.commit and memory.commit.isalnum()}
    existing = objects(root, names)
    return {
        memory.id: existing[memory.commit].id
        for memory in memories
        if memory.commit in existing and existing[memory.commit].type == "commit"
    }


def _branch_ending(branches: Branches, trunk_tip: str, branch: str) -> Concern | None:
    real_name = branches.unredacted(branch)
    tip = branches.tip(real_name)
    if tip is None:
        sentence = f"Its branch, {branch}, is gone; {branches.trunk} is at {trunk_tip[:8]}."
    elif branches.is_merged(real_name):
        sentence = f"Its branch, {branch}, was merged into {branches.trunk} at {tip[:8]}."
    else:
        return None
    return Concern(cause=Cause.BRANCH_ENDED, sentence=sentence, subject=branch)


def _unknown_paths(
    tree: Tree, memories: Sequence[Memory], checkouts: Sequence[Path]
) -> Iterator[tuple[str, Concern]]:
    """Paths that are neither in the tree nor in a checkout, each with its memory's id."""

    def exists(cited: CitedPath) -> bool:
        if tree.paths.has(*cited):
            return True
        return any(os.path.lexists(root / globs.stem(cited.path)) for root in checkouts)

    missing = [
        (memory.id, cited)
        for memory in memories
        for cited in anchors.of(memory, tree.root).paths
        if _is_surely_a_path(cited) and not exists(cited)
    ]
    ignored_paths = ignored(tree.root, {cited.path for _, cited in missing})
    missing = [
        (memory_id, cited) for memory_id, cited in missing if cited.path not in ignored_paths
    ]
    if not missing:
        return

    working_files = []
    for root in checkouts:
        working_files += git(root, "ls-files", "-z", "-co", "--exclude-standard").split("\0")
    in_checkouts = Paths(working_files)
    in_history = _every_path_in_history(tree.root)
    for memory_id, cited in missing:
        if in_checkouts.has(*cited):
            continue
        if in_history is not None and not in_history.has(*cited):
            sentence = f"{cited.path} has never existed in this repository."
        else:
            sentence = f"{cited.path} is not in the checkout now."
        yield memory_id, Concern(cause=Cause.NO_SUCH_PATH, sentence=sentence, subject=cited.path)


def _is_surely_a_path(cited: CitedPath) -> bool:
    """In prose only `folder/file.ext` is. `Node.js`, `and/or` and `example.com/a.html` are not."""
    if not cited.is_partial:
        return True
    folder, slash, _ = cited.path.partition("/")
    is_host = "." in folder[1:]
    return (
        bool(slash) and not is_host and " " not in cited.path and anchors.has_extension(cited.path)
    )


def _every_path_in_history(root: Path) -> Paths | None:
    """None if the history is incomplete, or too long to read."""
    if _is_shallow(root):
        return None
    options = ("--all", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "-z")
    with log.ignoring(GitTimeoutError, because="the history may be too long to read"):
        listing = Git(root, "log", "--no-show-signature", *options).text(_HISTORY_TIMEOUT_SECONDS)
        return Paths(path.strip("\n") for path in listing.split("\0"))
    return None


def _is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository") == "true"

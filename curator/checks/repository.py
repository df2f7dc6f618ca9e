"""Checks a project's memories against its repository. It only reads, and runs nothing but git."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from curator.base.git import git, head_commit
from curator.checks import authorship, git_objects
from curator.checks.branches import Branches
from curator.checks.claims.checker import Statement
from curator.checks.examination import Examination
from curator.checks.tree import Tree, WorkingTree
from curator.checks.wording import Wording
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Status

_MAX_BRANCHES = 3


@dataclass
class Findings:
    concerns: dict[str, list[Concern]]
    """Of every memory, by its id."""
    has_whole_history: bool = True


def examine(
    branches: Branches, memories: Sequence[Memory], checkouts: Sequence[Path] = ()
) -> Findings:
    """Raises GitError if git fails.

    Approved memories are compared with the trunk, and with the branch that they were approved on.
    So whatever else is checked out, or not yet committed, can put none of them in doubt.
    """
    findings = Findings({memory.id: [] for memory in memories})
    trunk_tip = branches.trunk_tip
    if trunk_tip is None:
        return findings

    # A progress note describes files that are changing, so only the end of its branch outdates it.
    lasting = [memory for memory in memories if memory.kind is not Kind.PROGRESS]
    for tip, statements in _statements_by_tip(branches, trunk_tip, lasting).items():
        examination = Examination(Tree(branches.root, tip), statements)
        findings.has_whole_history &= not examination.is_cut_off
        other_trees = _unmerged_work(branches, checkouts or [branches.root], lasting)
        for memory_id, concerns in _without_unmerged_work(
            examination, lasting, other_trees
        ).items():
            _add_new_subjects(findings.concerns[memory_id], concerns)

    branch_ending = cache(partial(_branch_ending, branches, trunk_tip))
    for memory in memories:
        concerns = findings.concerns[memory.id]
        is_about_branch = memory.kind is Kind.PROGRESS and memory.status is Status.APPROVED
        if is_about_branch and memory.branch and (concern := branch_ending(memory.branch)):
            concerns.append(concern)
        concerns[:] = [concern for concern in concerns if concern.key not in memory.waived]
    return findings


def examine_head(root: Path, shared: Sequence[tuple[Memory, str | None]]) -> Findings:
    """Compare a team's memories with the checkout. Each comes with its file's last commit."""
    findings = Findings({memory.id: [] for memory, _ in shared}, has_whole_history=False)
    head = head_commit(root)
    if head is None:
        return findings
    is_shallow = git_objects.is_shallow(root)
    recorded = _recorded_commits(root, [memory for memory, _ in shared])
    statements = []
    for memory, file_commit in shared:
        if memory.kind is not Kind.PROGRESS:
            statement = _statement(root, memory, recorded.get(memory.id) or file_commit or head)
            # Without the history, all that can be told is what is missing now.
            statements.append(
                replace(statement, is_reviewed=not is_shallow, trusts_baseline=not is_shallow)
            )
    examination = Examination(Tree(root, head), statements)
    findings.concerns |= examination.concerns
    findings.has_whole_history = not (is_shallow or examination.is_cut_off)
    return findings


def _statement(root: Path, memory: Memory, baseline: str) -> Statement:
    is_approved = memory.status is Status.APPROVED
    # An imported rule's files often cover more than there is, as `*.ts, *.tsx` does.
    is_scope = memory.original is not None and not is_approved
    return Statement(
        id=memory.id,
        wording=Wording(memory.text.replace(f"{root}/", "")),
        baseline=baseline,
        files=() if is_scope else memory.files,
        scope=memory.files if is_scope else (),
        is_reviewed=is_approved,
        trusts_baseline=is_approved and bool(memory.waived),
    )


def _statements_by_tip(
    branches: Branches, trunk_tip: str, memories: Sequence[Memory]
) -> dict[str, list[Statement]]:
    """All are checked on the trunk. Those approved on the latest branches are checked there too."""
    root = branches.root
    approved = [memory for memory in memories if memory.status is Status.APPROVED]
    pending = [memory for memory in memories if memory.status is Status.PENDING]
    by_tip = defaultdict(list)
    baselines = {**_baselines(root, trunk_tip, memories), **_commits_that_wrote(root, pending)}
    for memory in pending:
        by_tip[trunk_tip].append(_statement(root, memory, baselines[memory.id]))

    by_branch = defaultdict(list)
    for memory in approved:
        statement = _statement(root, memory, baselines[memory.id])
        branch = branches.unredacted(memory.branch) if memory.branch else None
        by_branch[branch].append(statement)
        # What was approved on a branch that still exists may rightly not be in the trunk yet.
        if branch is None or (branch != branches.trunk and branches.tip(branch)):
            statement = replace(statement, is_from_other_branch=True)
        by_tip[trunk_tip].append(statement)
    active = [
        name for name in branches.local if by_branch[name] and branches.tip(name) != trunk_tip
    ]
    for name in active[:_MAX_BRANCHES]:
        by_tip[branches.tip(name) or trunk_tip] += by_branch[name]
    return by_tip


def _commits_that_wrote(root: Path, memories: Sequence[Memory]) -> dict[str, str]:
    """For those that were imported from a file in the repository, the commit of their line."""
    written_lines = cache(partial(authorship.written_lines, root))
    commits = {}
    for memory in memories:
        original = memory.original
        if original and original.words and Path(original.path).is_relative_to(root):
            longest = max(original.words.split("\n"), key=len).strip()
            for line in written_lines(Path(original.path)):
                if line.commit and longest in line.text:
                    commits[memory.id] = line.commit
                    break
    return commits


def _unmerged_work(
    branches: Branches, checkouts: Sequence[Path], memories: Sequence[Memory]
) -> Iterator[Tree]:
    """The checkouts as they are on disk, and the latest branches that proposals came from."""
    for root in checkouts:
        if head := head_commit(root):
            yield WorkingTree(root, head)
    proposing = {memory.branch for memory in memories if memory.status is Status.PENDING}
    names = [name for name in branches.local if name in proposing and name != branches.trunk]
    for name in names[:_MAX_BRANCHES]:
        if tip := branches.tip(name):
            yield Tree(branches.root, tip)


def _without_unmerged_work(
    examination: Examination, memories: Sequence[Memory], other_trees: Iterable[Tree]
) -> dict[str, list[Concern]]:
    """The concerns, less those about something that is only not merged or committed yet."""
    pending = {memory.id for memory in memories if memory.status is Status.PENDING}

    def is_provisional(memory_id: str, concern: Concern) -> bool:
        return memory_id in pending or concern.cause in (Cause.NO_SUCH_PATH, Cause.NO_SUCH_NAME)

    concerns = dict(examination.concerns)
    unsure = {key for key in concerns if any(is_provisional(key, each) for each in concerns[key])}
    if not unsure:
        return concerns
    for tree in other_trees:
        for memory_id, subjects in examination.subjects_missing_from(tree, unsure).items():
            concerns[memory_id] = [
                concern
                for concern in concerns[memory_id]
                if concern.subject in subjects or not is_provisional(memory_id, concern)
            ]
    return concerns


def _add_new_subjects(concerns: list[Concern], more: Iterable[Concern]) -> None:
    for concern in more:
        if all(concern.subject != known.subject for known in concerns):
            concerns.append(concern)


def _baselines(root: Path, trunk_tip: str, memories: Sequence[Memory]) -> Mapping[str, str]:
    """The commit at which each memory was approved, or else proposed, by its id.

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
    existing = git_objects.objects(root, names)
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

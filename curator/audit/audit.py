"""Runs an audit."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from curator.audit import audited_files, comparison, loads, references, secrets, staleness
from curator.audit.audited_files import AuditedFile
from curator.audit.finding import Finding
from curator.audit.loads import Load
from curator.base.errors import GitError, InputError
from curator.base.files import checkout_root
from curator.base.git import head_commit
from curator.checks.tree import WorkingTree
from curator.guard.guard import Guard


@dataclass
class Report:
    files: list[AuditedFile] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """By file and line."""
    silenced: int = 0
    loads: dict[Path, list[Load]] = field(default_factory=dict)
    """By the checkout's root."""
    gaps: list[str] = field(default_factory=list)
    """Sentences that say what could not be checked."""


def run(paths: Sequence[Path]) -> Report:
    """Audit these files, and the instruction files in these folders."""
    report = Report()
    guard = Guard(cache=None, mask_personal=False)
    for root, wanted in _by_checkout(paths).items():
        files, findings = audited_files.read_all(root, wanted)
        report.files += files
        with ThreadPoolExecutor(max_workers=1) as executor:  # It mostly waits for git.
            from_checkout = executor.submit(_against_the_checkout, root, files, report.gaps)
            report.loads[root] = loads.of_each_agent(root, files)
            findings += comparison.repeats_and_contradictions(root, files, report.loads[root])
            findings += loads.unread_parts(root, files)
            for file in files:
                findings += secrets.secrets_in(file, guard)
            findings += from_checkout.result()

        by_path = {file.path: file for file in files}
        for finding in sorted(set(findings)):
            if finding.file in by_path and by_path[finding.file].silences(finding):
                report.silenced += 1
            else:  # A commit's title may hold a secret, and CI logs are widely read.
                report.findings.append(finding._replace(sentence=guard.mask(finding.sentence)))
    return report


def _by_checkout(paths: Sequence[Path]) -> dict[Path, list[Path]]:
    by_root: dict[Path, list[Path]] = defaultdict(list)
    for given in paths:
        if not given.exists():
            raise InputError(f"{given} does not exist.")
        path = given.resolve() if given.is_dir() else given.parent.resolve() / given.name
        root = checkout_root(path if path.is_dir() else path.parent)
        by_root[root] += audited_files.discover(root, path) if path.is_dir() else [path]
    return by_root


def _against_the_checkout(
    root: Path, files: Sequence[AuditedFile], gaps: list[str]
) -> list[Finding]:
    tree = None
    stale: list[Finding] = []
    broken: list[Finding] = []
    try:
        if files and (head := head_commit(root)):
            tree = WorkingTree(root, head)
            broken += [each for file in files for each in references.idle_globs(file, tree)]
            stale, gap = staleness.stale_rules(tree, files)
            if gap:
                gaps.append(gap)
        elif files:
            gaps.append(f"{root} has no git history, so no rule was checked for being stale.")
    except GitError as error:
        tree = None
        gaps.append(f"No rule was checked for being stale. {error}")
    broken += [each for file in files for each in references.broken_imports(file, root, tree)]
    reported = {(each.file, each.subject) for each in broken}
    return broken + [each for each in stale if (each.file, each.subject) not in reported]

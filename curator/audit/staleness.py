"""Holds the rules of instruction files against their checkout, as it is on disk."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from curator.audit.audited_files import AuditedFile, AuditedRule
from curator.audit.finding import Fault, Finding
from curator.checks import authorship, git_objects
from curator.checks.authorship import WrittenLine
from curator.checks.claims.checker import Statement
from curator.checks.examination import Examination
from curator.checks.tree import WorkingTree
from curator.checks.wording import INLINE_CODE, Wording
from curator.memory.concern import Concern

_HISTORY_TIMEOUT_SECONDS = 30


def stale_rules(tree: WorkingTree, files: Sequence[AuditedFile]) -> tuple[list[Finding], str]:
    """Also returns a sentence on any history that was not read. Raises GitError if git fails."""
    with ThreadPoolExecutor(max_workers=4) as executor:
        paths = [file.path for file in files]
        blames = list(executor.map(partial(authorship.written_lines, tree.root), paths))
    statements = []
    places = {}
    for file, written in zip(files, blames, strict=True):
        for rule in file.rules:
            key = f"{file.path}:{rule.lines.first}"
            baseline = _commit_that_wrote(rule, written) or tree.commit
            wording = Wording(rule.text.replace(f"{tree.root}/", ""))
            statement = Statement(key, wording, baseline, scope=rule.files, is_reviewed=False)
            statements.append(statement)
            places[key] = file, rule
    if not statements:
        return [], ""

    examination = Examination(tree, statements, _HISTORY_TIMEOUT_SECONDS)
    findings = []
    reported = set()
    for key, (file, rule) in places.items():
        for concern in examination.concerns.get(key, ()):
            # What stands in a heading is reported once, not for each rule below it.
            is_inherited = concern.subject in rule.text and concern.subject not in rule.words
            if not (is_inherited and (file, concern.subject) in reported):
                reported.add((file, concern.subject))
                line = _line_of(concern, file, rule)
                findings.append(file.finding(line, Fault.STALE, concern.sentence, concern.subject))
    return findings, _gap(tree, examination)


def _gap(tree: WorkingTree, examination: Examination) -> str:
    if examination.is_cut_off:
        return "Part of the history is missing or too slow to read, so older changes were missed."
    if git_objects.is_shallow(tree.root):
        return "This clone is shallow. With the whole history, more can be found."
    return ""


def _line_of(concern: Concern, file: AuditedFile, rule: AuditedRule) -> int:
    """The line of the rule that has the subject. A drawing of folders has only a path's end."""
    quoted = [code for code in INLINE_CODE.findall(concern.sentence) if concern.subject in code]
    for words in (*quoted, concern.subject, concern.subject.rpartition("/")[2]):
        whole_words = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")
        for number in rule.lines.numbers:
            if whole_words.search(file.lines[number - 1]):
                return number
    return rule.lines.first


def _commit_that_wrote(rule: AuditedRule, written: Sequence[WrittenLine]) -> str | None:
    """The commit of its longest line."""
    lines = written[rule.lines.first - 1 : rule.lines.last]
    return max(lines, key=lambda line: len(line.text)).commit if lines else None

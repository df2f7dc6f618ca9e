"""Holds the rules of instruction files against their checkout, as it is on disk."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from curator.audit.audited_files import AuditedFile, AuditedRule
from curator.audit.finding import Fault, Finding
from curator.checks import authorship
from curator.checks.authorship import WrittenLine
from curator.checks.claims.checker import Statement
from curator.checks.examination import Examination
from curator.checks.tree import WorkingTree
from curator.checks.wording import INLINE_CODE, Wording
from curator.memory.concern import Concern

_HISTORY_TIMEOUT_SECONDS = 30
_MAX_LINES_OF_A_SHORT_RULE = 3


def stale_rules(tree: WorkingTree, files: Sequence[AuditedFile]) -> tuple[list[Finding], bool]:
    """Also returns whether the history took too long to read. Raises GitError if git fails."""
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
        return [], False

    examination = Examination(tree, statements, _HISTORY_TIMEOUT_SECONDS)
    findings = []
    reported = set()
    for key, (file, rule) in places.items():
        for concern in examination.concerns.get(key, ()):
            # What stands in a heading is reported once, not for each rule below it.
            is_inherited = concern.subject in rule.text and concern.subject not in rule.words
            if not (is_inherited and (file, concern.subject) in reported):
                reported.add((file, concern.subject))
                sentence = _with_line(concern, file, rule)
                findings.append(
                    file.finding(rule.lines.first, Fault.STALE, sentence, concern.subject)
                )
    return findings, examination.is_cut_off


def _with_line(concern: Concern, file: AuditedFile, rule: AuditedRule) -> str:
    """In a long rule, such as a list, the sentence says which line is meant."""
    if len(rule.lines.numbers) > _MAX_LINES_OF_A_SHORT_RULE:
        for words in (*INLINE_CODE.findall(concern.sentence)[:1], concern.subject):
            for number in rule.lines.numbers:
                if words in file.lines[number - 1]:
                    return f"Line {number}: {concern.sentence}"
    return concern.sentence


def _commit_that_wrote(rule: AuditedRule, written: Sequence[WrittenLine]) -> str | None:
    """The commit of its longest line."""
    lines = written[rule.lines.first - 1 : rule.lines.last]
    return max(lines, key=lambda line: len(line.text)).commit if lines else None

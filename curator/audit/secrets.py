"""Finds secrets in instruction files."""

import re
from collections.abc import Iterator

from curator.audit.audited_files import AuditedFile
from curator.audit.finding import Fault, Finding
from curator.guard import prose_secrets, shapes, values, vendors
from curator.guard.guard import Guard
from curator.guard.spans import Span

_KNOWN_SHAPES = {rule.id for rule in shapes.RULES}
_IN_PROSE = {rule.id for rule in prose_secrets.RULES}
_LIKE_A_PASSWORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[^\s<>()\[\]{}]{9,}")
_MADE_UP = re.compile(r"(?i)test|dev|local|example|dummy|fake|sample|secret|bad|abc123|12345")
_PASSWORD_FOR_THIS_MACHINE = re.compile(r"@(?:localhost|127\.0\.0\.1|\w+)(?![\w.-])")


def secrets_in(file: AuditedFile, guard: Guard) -> Iterator[Finding]:
    text = file.source.text
    for rule_id, span in guard.findings(text):
        if _deserves_a_warning(rule_id, text, span):
            line = text.count("\n", 0, span.start) + 1
            sentence = "This seems to be a secret, which agents send to their model."
            yield file.finding(line, Fault.SECRET, sentence)


def _deserves_a_warning(rule_id: str, text: str, span: Span) -> bool:
    """The guard masks whatever might be a secret. A warning that fails a build needs more."""
    value = span.of(text)
    if rule_id == vendors.POSSIBLE_TOKEN.id:
        return vendors.is_called_a_credential(text, span.start)
    if values.is_random(value):
        # Further on in a sentence about keys, it is as likely to be a public one.
        return rule_id not in _IN_PROSE or vendors.is_called_a_credential(text, span.start)
    if _PASSWORD_FOR_THIS_MACHINE.match(text, span.end):
        return False
    if _MADE_UP.search(value):
        return False
    return rule_id in _KNOWN_SHAPES or _LIKE_A_PASSWORD.fullmatch(value) is not None

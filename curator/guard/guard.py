"""The one gate that all text passes on its way in."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from curator.base.words import MASKED
from curator.guard import labels, override, personal, prose_secrets, redaction, shapes
from curator.guard.hidden import COLOUR_CODE
from curator.guard.rules import Finding, apply
from curator.guard.spans import MARKER, Span, cover, matches, outside
from curator.guard.vendors import VendorScanner
from curator.memory import traversal
from curator.memory.model import Flag, Memory, Redaction

SECRET_RULES = (*shapes.RULES, *labels.RULES, *prose_secrets.RULES)
_MIN_TEXT_CHARACTERS = 6
_MIN_REPEATED_CHARACTERS = 8
_FLAGS = (Flag.SECRET, Flag.PERSONAL, Flag.OVERRIDE)


class Guard:
    def __init__(
        self, cache: Path | None, allow: Iterable[str] = (), mask_personal: bool = True
    ) -> None:
        """`cache` is where the vendor scanner keeps its rules. With None, nothing is stored."""
        self._vendors = VendorScanner(cache)
        self._allowed = [_allow_list_pattern(entry) for entry in allow if entry.strip("* ")]
        self._mask_personal = mask_personal

    def mask(
        self, text: str, redactions: Collection[Redaction] = (), known: Iterable[str] = ()
    ) -> str:
        """The text as it may be stored, shown or sent. `known` are secrets found elsewhere."""
        return _cover(text, [*self._spans(text), *_repeats(text, known)], redactions)

    def secrets_in(self, text: str) -> set[str]:
        return {span.of(text) for span in self._spans(text)}

    def findings(self, text: str) -> list[Finding]:
        """Each part of the text that is to be masked, with the id of the rule that found it."""
        if len(text) < _MIN_TEXT_CHARACTERS:
            return []
        plain = text
        if "\x1b" in text:
            plain = _blanked(text, matches(COLOUR_CODE, text))
        findings = apply(SECRET_RULES, plain)
        findings += self._vendors.find(_blanked(plain, [span for _, span in findings]))
        findings = self._unless_allowed(text, findings)
        secrets = {span.of(text) for _, span in findings}
        repeats = set(_repeats(text, secrets)) - {span for _, span in findings}
        findings += [Finding("repeated-secret", span) for span in sorted(repeats)]
        if self._mask_personal:
            findings += self._personal(_blanked(plain, [span for _, span in findings]))
        return findings

    def screen_memory(self, memory: Memory, redactions: Collection[Redaction]) -> Memory:
        """The memory with every field screened, and its flags brought up to date."""
        # Unknown fields are searched as a whole: `hunter2` is a secret only under `password`.
        extra = json.dumps(memory.extra, ensure_ascii=False) if memory.extra else ""
        spans_by_text = {text: self._spans(text) for text in {*traversal.texts(memory), extra}}
        secrets = {span.of(text) for text, spans in spans_by_text.items() for span in spans}
        raised: set[Flag] = set()

        def rewrite(text: str) -> str:
            as_in_json = json.dumps(text, ensure_ascii=False)[1:-1]
            if as_in_json in secrets:
                spans = [Span(0, len(text))]
            else:
                spans = [*spans_by_text[text], *_repeats(text, secrets)]
            clean = _cover(text, spans, redactions)
            if clean != text:
                raised.add(Flag.SECRET)
            if not self._mask_personal and self._personal(clean):
                raised.add(Flag.PERSONAL)
            if override.matching_rule(text):
                raised.add(Flag.OVERRIDE)
            return clean

        clean = traversal.rewritten(memory, rewrite)
        if Flag.SECRET in memory.flags and any(map(MARKER.search, traversal.texts(clean))):
            raised.add(Flag.SECRET)
        if not self._mask_personal and self._personal(extra):
            raised.add(Flag.PERSONAL)
        return clean.unflagged(*_FLAGS).flagged(*(flag for flag in _FLAGS if flag in raised))

    def _spans(self, text: str) -> list[Span]:
        return [finding.span for finding in self.findings(text)]

    def _personal(self, text: str) -> list[Finding]:
        return self._unless_allowed(text, personal.find(text))

    def _unless_allowed(self, text: str, findings: list[Finding]) -> list[Finding]:
        allowed = [span for pattern in self._allowed for span in matches(pattern, text)]
        return [finding for finding in findings if outside([finding.span], allowed)]


def _cover(text: str, spans: Iterable[Span], redactions: Collection[Redaction]) -> str:
    # Secrets go first: a redaction of part of one would leave the rest unrecognisable.
    return redaction.remove(cover(text, spans, MASKED), redactions)


def _repeats(text: str, secrets: Iterable[str]) -> list[Span]:
    """Every place where one of the secrets stands, apart from short ones and plain words."""
    spans: list[Span] = []
    for secret in secrets:
        if len(secret) >= _MIN_REPEATED_CHARACTERS and not secret.isalpha() and secret in text:
            spans += matches(re.compile(re.escape(secret)), text)
    return spans


def _allow_list_pattern(entry: str) -> re.Pattern[str]:
    """An entry is literal text, in which `*` stands for any part of a word."""
    return re.compile(r"\S{0,200}".join(map(re.escape, entry.split("*"))), re.IGNORECASE)


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text

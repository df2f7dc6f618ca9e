"""The one gate that all text passes on its way in."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from curator.base.words import MASKED
from curator.guard import labels, override, personal, prose, redaction, shapes
from curator.guard.hidden import COLOUR_CODE
from curator.guard.spans import MARKER, Span, cover, matches, outside
from curator.guard.vendors import VendorScanner
from curator.memory import traversal
from curator.memory.model import Flag, Memory, Redaction

_SHORTEST_SECRET = 6
_FLAGS = (Flag.SECRET, Flag.PERSONAL, Flag.OVERRIDE)


class Guard:
    def __init__(self, cache: Path, allow: Iterable[str] = (), mask_personal: bool = True) -> None:
        self._vendors = VendorScanner(cache)
        self._allowed = [_allowing(entry) for entry in allow if entry.strip("* ")]
        self._mask_personal = mask_personal

    def mask(
        self, text: str, redactions: Collection[Redaction] = (), known: Iterable[str] = ()
    ) -> str:
        """The text as it may be stored, shown or sent. `known` are secrets found elsewhere."""
        return self._cover(text, [*self._find(text), *_repeats(text, known)], redactions)

    def secrets_in(self, text: str) -> set[str]:
        return {span.of(text) for span in self._find(text)}

    def screen_memory(self, memory: Memory, redactions: Collection[Redaction]) -> Memory:
        """The memory with every field screened, and its flags brought up to date."""
        # Unknown fields are searched as a whole: `hunter2` is a secret only under `password`.
        whole = json.dumps(memory.extra, ensure_ascii=False) if memory.extra else ""
        found = {text: self._find(text) for text in {*traversal.texts(memory), whole}}
        secrets = {span.of(text) for text, spans in found.items() for span in spans}
        raised: set[Flag] = set()

        def rewrite(text: str) -> str:
            is_one = json.dumps(text, ensure_ascii=False)[1:-1] in secrets
            spans = [Span(0, len(text))] if is_one else [*found[text], *_repeats(text, secrets)]
            clean = self._cover(text, spans, redactions)
            raised.update(self._flags(text, clean))
            return clean

        clean = traversal.rewritten(memory, rewrite)
        if Flag.SECRET in memory.flags and any(map(MARKER.search, traversal.texts(clean))):
            raised.add(Flag.SECRET)
        if not self._mask_personal and self._personal(whole):
            raised.add(Flag.PERSONAL)
        return clean.unflagged(*_FLAGS).flagged(*(flag for flag in _FLAGS if flag in raised))

    def _find(self, text: str) -> list[Span]:
        if len(text) < _SHORTEST_SECRET:
            return []
        plain = _uncoloured(text)
        spans = [*shapes.find(plain), *labels.find(plain), *prose.find(plain)]
        spans += self._vendors.find(_blanked(plain, spans))
        spans = self._unless_allowed(text, spans)
        spans += _repeats(text, {span.of(text) for span in spans})
        return spans + (self._personal(_blanked(plain, spans)) if self._mask_personal else [])

    def _cover(self, text: str, spans: Iterable[Span], redactions: Collection[Redaction]) -> str:
        # Secrets go first: a redaction of part of one would leave the rest unrecognisable.
        return redaction.remove(cover(text, spans, MASKED), redactions)

    def _flags(self, text: str, clean: str) -> set[Flag]:
        flags = {
            Flag.SECRET: clean != text,
            Flag.PERSONAL: not self._mask_personal and bool(self._personal(clean)),
            Flag.OVERRIDE: override.is_override(text),
        }
        return {flag for flag, raised in flags.items() if raised}

    def _personal(self, text: str) -> list[Span]:
        return self._unless_allowed(text, personal.find(text))

    def _unless_allowed(self, text: str, spans: Iterable[Span]) -> list[Span]:
        return outside(spans, (span for p in self._allowed for span in matches(p, text)))


def _repeats(text: str, secrets: Iterable[str]) -> list[Span]:
    """What is a secret in one place is one wherever it is repeated, unless it is just a word."""
    telling = (s for s in secrets if len(s) >= 8 and not s.isalpha() and s in text)
    return [span for secret in telling for span in matches(re.compile(re.escape(secret)), text)]


def _allowing(entry: str) -> re.Pattern[str]:
    """An allow-list entry: literal text, in which `*` stands for any part of a word."""
    return re.compile(r"\S{0,200}".join(map(re.escape, entry.split("*"))), re.IGNORECASE)


def _uncoloured(text: str) -> str:
    return _blanked(text, matches(COLOUR_CODE, text)) if "\x1b" in text else text


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text

"""The one gate that all text passes on its way in."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from curator.guard import labels, override, personal, prose, redaction, shapes
from curator.guard.spans import MARKER, MASKED, Span, cover, matches, outside
from curator.guard.vendors import VendorScanner
from curator.memory import traversal
from curator.memory.model import Flag, Memory, Redaction

_FLAGS = (Flag.SECRET, Flag.PERSONAL, Flag.OVERRIDE)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Screened(NamedTuple):
    text: str
    flags: set[Flag]


class Guard:
    def __init__(self, cache: Path, allow: Iterable[str] = (), mask_personal: bool = True) -> None:
        self._vendors = VendorScanner(cache)
        self._allowed = [_allowing(entry) for entry in allow if entry.strip("* ")]
        self._mask_personal = mask_personal

    def screen(self, text: str, redactions: Collection[Redaction] = ()) -> Screened:
        """The text as it may be stored, and what its reviewer should know."""
        # Secrets go first: a redaction of part of one would leave the rest unrecognisable.
        clean = cover(text, self._secrets(text), MASKED)
        found_personal = self._unless_allowed(clean, personal.find(_uncoloured(clean)))
        if self._mask_personal:
            clean = cover(clean, found_personal, MASKED)
        clean = redaction.remove(clean, redactions)
        flags = {
            Flag.SECRET: clean != text,
            Flag.PERSONAL: bool(found_personal) and not self._mask_personal,
            Flag.OVERRIDE: override.is_override(text),
        }
        return Screened(clean, {flag for flag, raised in flags.items() if raised})

    def screen_memory(self, memory: Memory, redactions: Collection[Redaction]) -> Memory:
        """The memory with every field screened, and its flags brought up to date."""
        raised: set[Flag] = set()

        def rewrite(text: str, name: str | None) -> str:
            named = name is not None and self._is_secret_field(name, text)
            screened = Screened(MASKED, {Flag.SECRET}) if named else self.screen(text, redactions)
            raised.update(screened.flags)
            return screened.text

        clean = traversal.rewritten(memory, rewrite)
        if Flag.SECRET in memory.flags and MARKER.search(traversal.all_text(clean)):
            raised.add(Flag.SECRET)
        return clean.unflagged(*_FLAGS).flagged(*(flag for flag in _FLAGS if flag in raised))

    def _is_secret_field(self, name: str, value: str) -> bool:
        """`hunter2` alone is just a word, but not in a field called `password`."""
        label = f'{name}: "'
        text = f'{label}{value}"'
        return Span(len(label), len(text) - 1) in self._unless_allowed(text, labels.find(text))

    def _secrets(self, text: str) -> list[Span]:
        plain = _uncoloured(text)
        spans = [*shapes.find(plain), *labels.find(plain), *prose.find(plain)]
        spans += self._vendors.find(_blanked(plain, spans))
        spans = self._unless_allowed(text, spans)
        # What is a secret in one place is one wherever else the text repeats it.
        for secret in {span.of(text) for span in spans}:
            if len(secret) >= 8 and not secret.isalpha():
                spans += matches(re.compile(re.escape(secret)), text)
        return spans

    def _unless_allowed(self, text: str, spans: Iterable[Span]) -> list[Span]:
        return outside(spans, (span for p in self._allowed for span in matches(p, text)))


def _allowing(entry: str) -> re.Pattern[str]:
    """An allow-list entry: literal text, in which `*` stands for any part of a word."""
    return re.compile(r"\S{0,200}".join(map(re.escape, entry.split("*"))), re.IGNORECASE)


def _uncoloured(text: str) -> str:
    return _blanked(text, matches(_COLOUR_CODE, text)) if "\x1b" in text else text


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for start, end in spans:
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text

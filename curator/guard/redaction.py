"""Finds a redacted text: by the text while it is at hand, and by its salted hash ever after.

Case and spacing do not matter to either. A short word is found only as a word, so that redacting
"Tim" does not ruin "timeout".
"""

import hashlib
import json
import re
import secrets
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from curator.base.decoding import encoding_of, is_wide
from curator.base.errors import InputError
from curator.base.words import REDACTED, shorten
from curator.guard.spans import MARKER, Span, cover, matches
from curator.memory.model import Redaction
from curator.memory.text import normalise

_SHORTEST = 3
_LONGEST_SHORT_WORD = 5
_MODULUS = 251
_CONTEXT = 40


class RedactionTarget:
    """A text that is being redacted."""

    def __init__(self, text: str) -> None:
        self.text = normalise(text)
        if len(MARKER.sub("", self.text).strip().encode()) < _SHORTEST:
            raise InputError(f"The text to redact needs at least {_SHORTEST} characters.")
        self._pattern = re.compile(r"\s+".join(map(re.escape, self.text.split())), re.IGNORECASE)

    def spans(self, text: str) -> Iterator[Span]:
        return _apart(matches(self._pattern, text), text)

    def spared_in(self, text: str) -> set[str]:
        """The longer words that hold it, and stay."""
        words = (
            re.findall(r"[^\W\d_]+", self.remove_from(text)) if self._pattern.search(text) else ()
        )
        return {word for word in words if self._pattern.search(word)}

    def remove_from(self, text: str) -> str:
        return cover(text, self.spans(text), REDACTED) if self._pattern.search(text) else text

    def remove_from_file(self, content: bytes) -> bytes:
        """Like `remove_from` for a file in any encoding, where JSON may have escaped the text."""
        # UTF-8 with one damaged byte passes for a legacy encoding, so both are searched.
        for encoding in dict.fromkeys((encoding_of(content), "utf-8")):
            errors = "replace" if is_wide(encoding) else "surrogateescape"
            text = content.decode(encoding, errors)
            cleaned = cover(text, _apart(matches(self._raw_pattern, text), text), REDACTED)
            if cleaned != text:
                content = cleaned.encode(encoding, errors)
        return content

    @cached_property
    def _raw_pattern(self) -> re.Pattern[str]:
        words = ("".join(map(_spellings, word)) for word in self.text.split())
        return re.compile(r"(?:\s|\\[nrt]|\\u00a0)+".join(words), re.IGNORECASE)

    def is_in(self, text: str) -> bool:
        return self.remove_from(text) != text

    def preview(self, texts: Iterable[str]) -> str | None:
        """The first place where one of the texts changes, as it would then read."""
        if (text := next(filter(self.is_in, texts), None)) is None:
            return None
        start = max(0, next(self.spans(text)).start - _CONTEXT)
        start = text.rfind(" ", 0, start) + 1
        return ("…" if start else "") + shorten(self.remove_from(text[start:]), 4 * _CONTEXT)

    def is_in_file(self, content: bytes) -> bool:
        return self.remove_from_file(content) != content

    def record(self) -> Redaction:
        folded, salt = _folded(self.text), secrets.token_hex(16)
        checksum = sum(map(ord, folded)) % _MODULUS
        return Redaction(id=_hash(salt, folded), salt=salt, length=len(folded), checksum=checksum)


def remove(text: str, redactions: Collection[Redaction]) -> str:
    """The text without anything that has ever been redacted."""
    return cover(text, _apart(_find(text, redactions), text), REDACTED) if redactions else text


def _find(text: str, redactions: Collection[Redaction]) -> Iterator[Span]:
    folded = _folded(text)
    sums = [0, *accumulate(map(ord, folded))]
    for redaction in redactions:
        length, checksum = redaction.length, redaction.checksum
        windows = enumerate(zip(sums, sums[length:], strict=False))
        for start in [at for at, (low, high) in windows if (high - low) % _MODULUS == checksum]:
            if _hash(redaction.salt, folded[start : start + length]) == redaction.id:
                places = [found.start() for found in re.finditer(r"\s+|.", text)]
                yield Span(places[start], places[start + length - 1] + 1)


def _apart(spans: Iterable[Span], text: str) -> Iterator[Span]:
    """Without those that are a short run of letters inside a longer word."""

    def runs_on(at: int) -> bool:
        pair = text[max(0, at - 1) : at + 1]
        is_escape = at > 1 and text[at - 2] == "\\"  # As after the `\n` of a JSON string.
        is_hump = pair[:1].islower() and pair[1:].isupper()
        return len(pair) == 2 and _is_cased(pair) and not (is_hump or is_escape)

    for span in spans:
        is_short = span.end - span.start <= _LONGEST_SHORT_WORD and _is_cased(span.of(text))
        if not (is_short and (runs_on(span.start) or runs_on(span.end))):
            yield span


def _is_cased(text: str) -> bool:
    """Whether it is all letters, of a script that puts spaces between its words."""
    return all(letter.islower() or letter.isupper() for letter in text)


def _spellings(character: str) -> str:
    forms = {character, character.swapcase(), unicodedata.normalize("NFD", character)}
    forms |= {json.dumps(form)[1:-1] for form in forms} | ({r"\/"} if character == "/" else set())
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"


def _folded(text: str) -> str:
    """One character for each character of the text, and one space for each run of spaces."""
    spaced = re.sub(r"\s+", " ", text)
    return spaced.lower() if spaced.isascii() else "".join(c.casefold()[0] for c in spaced)


def _hash(salt: str, folded: str) -> str:
    return hashlib.sha256(f"{salt}{folded}".encode(errors="replace")).hexdigest()

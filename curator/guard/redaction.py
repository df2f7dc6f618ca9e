"""Finds a redacted text: by the text while it is at hand, and by its salted hash ever after.

Both find it in any spelling that `spellings` knows. Longer words that hold it stay, so that
redacting "Martin" does not ruin "martingale". Only a text that looks like a secret is removed from
inside them too.
"""

import hashlib
import operator
import re
import secrets
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import accumulate, compress, count
from typing import NamedTuple

from curator.base.decoding import encoding_of, is_wide
from curator.base.errors import InputError
from curator.base.words import REDACTED, shorten
from curator.guard import spellings
from curator.guard.spans import MARKER, Span, cover
from curator.guard.spellings import View
from curator.memory.model import Redaction
from curator.memory.text import normalise

_MIN_BYTES = 3
_CHECKSUM_MODULUS = 251
_PREVIEW_CONTEXT_CHARACTERS = 40
_MAX_WORD_CHARACTERS = 80
_PIECE_CHARACTERS = 50_000
_MIN_OVERLAP_CHARACTERS = 1000
_MAX_ESCAPED_LENGTH = 50
"""Of one character that is decomposed, and then URL-encoded twice."""
_FIRST_RELEASE_MAX_SHORT_WORD_LETTERS = 5

_UNUSUAL_SPACE = re.compile(r"\s(?:\s+|(?<! ))")  # Any run of white space but one plain space.
_HEX_ID = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,}")
# A text without spaces is taken for a secret if one of these is found in it.
_SIGNS_OF_A_SECRET = {
    "letters next to digits": re.compile(r"[A-Za-z]\d|\d[A-Za-z]"),
    "a long number": re.compile(r"\d{8}"),
    "longer than a word": re.compile(r"[A-Za-z]{16}|^.{24}"),
    "a password's symbols": re.compile(r"^(?=.{8}).*[!#$%^&*=+?~]"),
    "random capitals": re.compile(r"[a-z][A-Z]+[a-z]{1,2}[A-Z]+[a-z]{1,2}[A-Z]"),
}


class _Occurrence(NamedTuple):
    """A place where the text is, which may be inside a longer word."""

    reading: View
    span: Span
    """In the reading's text."""


class RedactionTarget:
    """A text that is being redacted."""

    def __init__(self, text: str) -> None:
        self.text = normalise(text)
        words = spellings.fold(self.text).split()
        self._folded = " ".join(words)
        visible = unicodedata.normalize("NFC", MARKER.sub("", self._folded)).strip()
        if len(visible.encode()) < _MIN_BYTES:
            raise InputError(f"The text to redact needs at least {_MIN_BYTES} characters.")
        self._pattern = re.compile(r"\s+".join(map(re.escape, words)))
        self._inside_words = len(words) == 1 and _looks_like_a_secret(self.text)

    def spans(self, text: str) -> Iterator[Span]:
        """The parts of the text that are to be removed, in order."""
        # A large file is searched in overlapping pieces, as each reading is a copy of the text.
        overlap = _MIN_OVERLAP_CHARACTERS + _MAX_ESCAPED_LENGTH * len(self.text)
        for start in range(0, len(text), _PIECE_CHARACTERS):
            end = start + _PIECE_CHARACTERS
            offset = max(0, start - overlap)
            spans: set[Span] = set()
            for reading in spellings.readings(text[offset : end + overlap]):
                spans.update(_removable(self._occurrences(reading), self._inside_words))
            for span in sorted(spans):
                if start <= offset + span.start < end:
                    yield Span(offset + span.start, offset + span.end)

    def _occurrences(self, reading: View) -> Iterator[_Occurrence]:
        folded = spellings.folded(reading.text)
        match = self._pattern.search(folded.text)
        while match:
            if span := _unfolded(folded, Span(*match.span())):
                yield _Occurrence(reading, span)
            # Matches may overlap, and it may be only the later one that stands as a word.
            match = self._pattern.search(folded.text, match.start() + 1)

    def spared_in(self, text: str) -> set[str]:
        """The longer words and numbers that hold it, and stay."""
        words = set()
        for reading in spellings.readings(MARKER.sub(" ", self.remove_from(text))):
            for _, span in self._occurrences(reading):
                if not _touches_unicode_escape(reading.text, span):
                    words.add(_whole_word(reading.text, span).of(reading.text))
        return words

    def remove_from(self, text: str) -> str:
        return _covered(text, list(self.spans(text)))

    def remove_from_file(self, content: bytes) -> bytes:
        """Like `remove_from`, for a file in any encoding."""
        # UTF-8 with one damaged byte passes for a legacy encoding, so both are searched.
        for encoding in dict.fromkeys((encoding_of(content), "utf-8")):
            errors = "replace" if is_wide(encoding) else "surrogateescape"
            text = content.decode(encoding, errors)
            cleaned = self.remove_from(text)
            if cleaned != text:
                content = cleaned.encode(encoding, errors)
        return content

    def is_in(self, text: str) -> bool:
        return self.remove_from(text) != text

    def is_in_file(self, content: bytes) -> bool:
        return self.remove_from_file(content) != content

    def preview(self, texts: Iterable[str]) -> str | None:
        """The first place where one of the texts changes, as it would then read."""
        text = next(filter(self.is_in, texts), None)
        if text is None:
            return None
        start = max(0, next(self.spans(text)).start - _PREVIEW_CONTEXT_CHARACTERS)
        start = text.rfind(" ", 0, start) + 1
        shown = shorten(self.remove_from(text[start:]), 4 * _PREVIEW_CONTEXT_CHARACTERS)
        return f"…{shown}" if start else shown

    def record(self) -> Redaction:
        salt = secrets.token_hex(16)
        return Redaction(
            id=_hash(salt, self._folded),
            salt=salt,
            length=len(self._folded),
            checksum=sum(map(ord, self._folded)) % _CHECKSUM_MODULUS,
            inside_words=self._inside_words,
        )


def remove(text: str, redactions: Collection[Redaction]) -> str:
    """The text without anything that has ever been redacted."""
    if not redactions:
        return text
    spans: list[Span] = []
    for reading in spellings.readings(text):
        folded = spellings.folded(reading.text).replaced(_UNUSUAL_SPACE, _one_space)
        for redaction, folded_span in _find_hashes(folded.text, redactions):
            if span := _unfolded(folded, folded_span):
                inside_words = _goes_from_inside_words(redaction, span.of(reading.text))
                spans += _removable([_Occurrence(reading, span)], inside_words)
    spans += _first_release_spans(text, redactions)
    return _covered(text, spans)


def _find_hashes(
    folded: str, redactions: Collection[Redaction]
) -> Iterator[tuple[Redaction, Span]]:
    """Hashes only those stretches of the text that have a redaction's length and checksum."""
    totals = accumulate(map(ord, folded), initial=0)
    sums = bytes([total % _CHECKSUM_MODULUS for total in totals])
    for redaction in redactions:
        length = redaction.length
        # The running sum grows by the checksum from the start of such a stretch to its end.
        sums_at_end = sums.translate(_addition_table(redaction.checksum))
        for start in compress(count(), map(operator.eq, sums_at_end, sums[length:])):
            if _hash(redaction.salt, folded[start : start + length]) == redaction.id:
                yield redaction, Span(start, start + length)


@cache
def _addition_table(checksum: int) -> bytes:
    return bytes((value + checksum) % _CHECKSUM_MODULUS for value in range(256))


def _goes_from_inside_words(redaction: Redaction, matched: str) -> bool:
    if redaction.inside_words is not None:
        return redaction.inside_words
    # The first release spared only the longer words around a short run of letters.
    is_short = len(matched) <= _FIRST_RELEASE_MAX_SHORT_WORD_LETTERS
    return not (is_short and all(map(_is_cased, matched)))


def _first_release_spans(text: str, redactions: Collection[Redaction]) -> Iterator[Span]:
    """The first release folded each character by itself, and its hashes match only that way."""
    old_records = [redaction for redaction in redactions if redaction.inside_words is None]
    if not old_records or (text.isascii() and "\\" not in text):
        return  # `remove` has found all that there is.
    spaced = View(text).replaced(_UNUSUAL_SPACE, _one_space)
    folded = "".join(character.casefold()[0] for character in spaced.text)
    for redaction, folded_span in _find_hashes(folded, old_records):
        span = spaced.in_original(folded_span)
        if span is None:
            continue
        is_joined = any(_was_joined_in_first_release(text, edge) for edge in span)
        if not is_joined or _goes_from_inside_words(redaction, span.of(text)):
            yield span


def _was_joined_in_first_release(text: str, position: int) -> bool:
    pair = text[max(0, position - 1) : position + 1]
    follows_escape = position > 1 and text[position - 2] == "\\"
    is_hump = pair[:1].islower() and pair[1:].isupper()
    return len(pair) == 2 and all(map(_is_cased, pair)) and not (is_hump or follows_escape)


def _unfolded(folded: View, span: Span) -> Span | None:
    """Where a match is before folding. None if it ends within a letter, as "Jose" in "José"."""
    if spellings.COMBINING.match(folded.text, span.end):
        return None
    return folded.in_original(span)


def _removable(occurrences: Iterable[_Occurrence], inside_words: bool) -> Iterator[Span]:
    """Where those that are to be removed are in the original text."""
    for reading, span in occurrences:
        if inside_words or _stands_alone(reading.text, span):
            original = reading.in_original(span)
            if original:
                yield original


def _stands_alone(text: str, span: Span) -> bool:
    if _touches_unicode_escape(text, span):
        return False  # It is judged in the reading that has the escape decoded.
    if _is_inside_word(text, span.start) or _is_inside_word(text, span.end):
        return False
    word = _whole_word(text, span)
    return word == span or not _HEX_ID.fullmatch(word.of(text))


def _is_inside_word(text: str, position: int) -> bool:
    """Whether the characters on both sides of a position belong to one word, or to one number."""
    end = position
    while end > 1 and spellings.COMBINING.match(text, end - 1):
        end -= 1
    before = text[max(0, end - 1) : end]
    after = text[position : position + 1]
    if before.isdecimal() and after.isdecimal():
        return True
    if not (_is_cased(before) and _is_cased(after)):
        return False
    # A capital starts a new word in "callMartin", and in "HTTPMartin".
    following = spellings.COMBINING.sub("", text[position + 1 : position + 4])[:1]
    return not (after.isupper() and (before.islower() or following.islower()))


def _is_cased(character: str) -> bool:
    """Whether it is a letter of a script that has capitals, and so has spaces between its words."""
    return character.islower() or character.isupper()


def _whole_word(text: str, span: Span) -> Span:
    """The span with the letters and digits on both sides of it."""

    def is_word_character(position: int) -> bool:
        character = text[position]
        return _is_cased(character) or character.isdecimal() or unicodedata.combining(character) > 0

    start, end = span
    while start > max(0, span.start - _MAX_WORD_CHARACTERS) and is_word_character(start - 1):
        start -= 1
    while end < min(len(text), span.end + _MAX_WORD_CHARACTERS) and is_word_character(end):
        end += 1
    return Span(start, end)


def _touches_unicode_escape(text: str, span: Span) -> bool:
    """Whether an escape such as `\\u2026` is next to the span, or is cut by it."""
    width = len(r"\u2026")
    before = spellings.UNICODE_ESCAPE.search(
        text, max(0, span.start - width), span.start + width - 1
    )
    after = spellings.UNICODE_ESCAPE.search(text, max(0, span.end - width + 1), span.end + width)
    return bool(before or after)


def _looks_like_a_secret(text: str) -> bool:
    narrow = unicodedata.normalize("NFKC", text)
    return any(sign.search(narrow) for sign in _SIGNS_OF_A_SECRET.values())


def _covered(text: str, spans: list[Span]) -> str:
    return cover(text, spans, REDACTED) if spans else text


def _one_space(_spaces: str) -> str:
    return " "


def _hash(salt: str, folded: str) -> str:
    return hashlib.sha256(f"{salt}{folded}".encode(errors="replace")).hexdigest()

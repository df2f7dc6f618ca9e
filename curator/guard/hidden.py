"""Characters that a reader cannot see, but that a terminal or a model acts on."""

import json
import re
import unicodedata
from collections.abc import Iterator

from curator.guard.spans import Span

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_REGIONAL_FLAG = re.compile(
    "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"  # England, Wales…
)
_JOINERS = "\u200c\u200d"
_DIRECTION_MARKS = "\u200e\u200f\u061c"
_RIGHT_TO_LEFT = ("R", "AL")
_EMOJI_STYLE_SELECTORS = "\ufe0e\ufe0f"
_KEYCAP = "\u20e3"
_CONTROL_PICTURES = 0x2400


def find(text: str) -> Iterator[Span]:
    """Unseen characters, apart from those that emoji and some scripts are spelled with."""
    in_flags = {index for flag in _REGIONAL_FLAG.finditer(text) for index in range(*flag.span())}
    for match in _UNSEEN.finditer(text):
        start, end = match.span()
        before = text[start - 1 : start]
        if start not in in_flags and not _is_spelling(before, match[0], text[end : end + 1]):
            yield Span(start, end)


def visible(text: str) -> str:
    """The text with a placeholder for each hidden character, and so safe to print."""
    if not _UNSEEN.search(text):
        return text
    characters = list(text)
    for span in find(text):
        characters[span.start] = _placeholder(span.of(text))
    return "".join(characters)


def restored(edited: str, original: str) -> str:
    """Undo `visible(original)` in an edited copy of it, for the placeholders that are left."""
    for character in {span.of(original) for span in find(original)}:
        edited = edited.replace(_placeholder(character), character)
    return edited


def escaped_for_json(document: str) -> str:
    """A JSON document that means the same, and is safe to print."""
    return _UNSEEN.sub(lambda match: json.dumps(match[0])[1:-1], document)


def strip(text: str) -> str:
    return _UNSEEN.sub("", text)


def _placeholder(character: str) -> str:
    code = ord(character)
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else f"⟨U+{code:04X}⟩"


def _is_spelling(before: str, character: str, after: str) -> bool:
    if not before:
        return False
    if character in _JOINERS:
        is_emoji = before == "\ufe0f" or unicodedata.category(before) in ("So", "Sk")
        joins_emoji = is_emoji and bool(after) and unicodedata.category(after) in ("So", "Sm")
        is_arabic_or_indic = "\u0620" <= before <= "\u0dff"
        return joins_emoji or (is_arabic_or_indic and not _UNSEEN.match(after))
    if character in _DIRECTION_MARKS:
        directions = set(map(unicodedata.bidirectional, strip(before + after)))
        return not directions.isdisjoint(_RIGHT_TO_LEFT)
    if character in _EMOJI_STYLE_SELECTORS:
        return after == _KEYCAP or not (before.isascii() or _UNSEEN.match(before))
    return False

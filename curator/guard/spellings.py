"""Reduces the ways in which one text can be written to one, and maps positions back again."""

import html
import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from urllib.parse import unquote

from curator.guard.spans import Span

UNICODE_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}")
# Marks and Korean final consonants, which complete the character before them once it is decomposed.
COMBINING = re.compile("[\u0300-\u036f\u11a8-\u11ff\u3099\u309a]")

_PLAIN_FORMS = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u02b9\u02bb\u02bc\u2032\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212", "-"),
    # Invisible characters: the soft hyphen, zero-width ones, and marks of direction.
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    # Turkish pairs its dotted and dotless i with other capitals than Unicode's default does.
    **dict.fromkeys("\u0130\u0131", "i"),
}
_HAS_PLAIN_FORM = re.compile(f"[{''.join(_PLAIN_FORMS)}]")
_NON_ASCII_CHARACTER = re.compile("[Ii]\u0307|[^\0-\x7f]")

_BACKSLASH_ESCAPE = re.compile(
    r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
    r"|\\[nrt]|\\[ -/:-@\[-`{-~]"
)
# The one to four bytes of a character in UTF-8.
_PERCENT_ESCAPE = re.compile(
    r"%(?:[0-7][0-9a-f]|[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3})", re.IGNORECASE
)
_PLUS_FOR_SPACE = re.compile(r"\+(?<=\S\+)(?=\S)")
_HTML_ESCAPE = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")


def fold(text: str) -> str:
    """The text without differences of case, width, composition, or style of quote and hyphen."""
    if text.isascii():
        return text.lower()
    text = text.replace("I\u0307", "i").replace("i\u0307", "i")  # Turkish's dotted I, decomposed.
    decomposed = unicodedata.normalize("NFKD", _with_plain_forms(text))
    return _with_plain_forms(unicodedata.normalize("NFKD", decomposed.casefold()))


def _with_plain_forms(text: str) -> str:
    return _HAS_PLAIN_FORM.sub(lambda match: _PLAIN_FORMS[match[0]], text)


class View:
    """A text after some replacements. It can tell where each part was in the original."""

    def __init__(self, text: str) -> None:
        self.text = text

    def in_original(self, span: Span) -> Span | None:
        """None if the span has only a part of what one character or escape was replaced with."""
        return span

    def replaced(self, pattern: re.Pattern[str], replace: Callable[[str], str]) -> "View":
        """This view itself, if that changes nothing."""
        text = pattern.sub(lambda match: replace(match[0]), self.text)
        return self if text == self.text else _DerivedView(text, self, pattern, replace)


class _DerivedView(View):
    def __init__(
        self, text: str, source: View, pattern: re.Pattern[str], replace: Callable[[str], str]
    ) -> None:
        super().__init__(text)
        self._source = source
        self._pattern = pattern
        self._replace = replace

    def in_original(self, span: Span) -> Span | None:
        first = self._in_source(span.start)
        last = self._in_source(span.end - 1)
        if first[0].start != span.start or last[0].end != span.end:
            return None
        return self._source.in_original(Span(first[1].start, last[1].end))

    def _in_source(self, position: int) -> tuple[Span, Span]:
        """The character or the replacement at a position: where it is here, and in the source."""
        index = bisect_right(self._replacements, position, key=lambda pair: pair[0].start) - 1
        shift = 0
        if index >= 0:
            here, there = self._replacements[index]
            if position < here.end:
                return here, there
            shift = there.end - here.end
        return Span(position, position + 1), Span(position + shift, position + shift + 1)

    @cached_property
    def _replacements(self) -> list[tuple[Span, Span]]:
        """Those that move positions. They are worked out only once something has been found."""
        replacements = []
        growth = 0
        for match in self._pattern.finditer(self._source.text):
            length = len(self._replace(match[0]))
            if length != 1 or len(match[0]) != 1:
                start = match.start() + growth
                replacements.append((Span(start, start + length), Span(*match.span())))
                growth += length - len(match[0])
        return replacements


def folded(text: str) -> View:
    """The result of `fold`, as a view."""
    return _DerivedView(fold(text), View(text), _NON_ASCII_CHARACTER, fold)


def readings(text: str) -> Iterator[View]:
    """The text as it stands, and with each kind of escape in it decoded, up to two layers deep.

    All are searched, since `C:\\tom` may be a path as well as "C:", a tab and "om".
    """
    if not any(sign in text for sign in "\\%+&"):
        yield View(text)
        return
    for view in _layers(View(text), _BACKSLASH_ESCAPE, _decode_backslash):
        yield from _layers(view, _PERCENT_ESCAPE, unquote)
        with_spaces = view.replaced(_PLUS_FOR_SPACE, lambda _: " ")
        if with_spaces is not view:
            yield with_spaces.replaced(_PERCENT_ESCAPE, unquote)
        without_entities = view.replaced(_HTML_ESCAPE, html.unescape)
        if without_entities is not view:
            yield without_entities


def _layers(view: View, escape: re.Pattern[str], decode: Callable[[str], str]) -> Iterator[View]:
    yield view
    for _ in range(2):
        decoded = view.replaced(escape, decode)
        if decoded is view:
            return
        view = decoded
        yield view


def _decode_backslash(escape: str) -> str:
    """An escape of JSON, or the backslash that Markdown and shells put before punctuation."""
    return str(json.loads(f'"{escape}"')) if escape[1].isalpha() else escape[1]

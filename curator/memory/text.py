"""Normalises text, so that how it was typed or saved makes no difference."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from curator.base.lazy_regex import lazy_compile

HEADING_SEPARATOR = " › "
"""An imported rule starts with its headings: `Backend › Tests: Use pytest.`"""

_END_OF_HEADINGS = lazy_compile(r":(?: |$)")
_LONE_SURROGATE = lazy_compile("[\ud800-\udfff]")
_LINE_END = lazy_compile("\r\n|[\r\u2028\u2029]")
_FILE_LINE_END = lazy_compile(r"\r{0,2}\n|\r")
_FINAL_FULL_STOP = lazy_compile(r"(?<=[\w`])[.。]$")  # Not that of `git add .` or `...`
_NO_BREAK_SPACE = lazy_compile("[\u00a0\u202f]")
_BOLD = lazy_compile(r"(?<![\w/*])\*\*(?=[^\s/*])(.+?)\*\*(?![\w/])")
_LIST_ITEM = lazy_compile(r"(?:\{[^{}\n]*\}|[^,;\n，、])+")


def normalise(text: str) -> str:
    """Text with composed accents, plain line ends and spaces, and none of them trailing."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _LONE_SURROGATE.sub("\ufffd", text))
        text = _NO_BREAK_SPACE.sub(" ", text)
    lines = _LINE_END.sub("\n", text).split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines).strip()


def normalise_lines(text: str) -> str:
    """Like `normalise`, but every line keeps its number."""
    lines = []
    for line in _FILE_LINE_END.split(text.removeprefix("\ufeff")):
        indent = line[: len(line) - len(line.lstrip())].replace("\u00a0", " ")
        content = normalise(line).replace("\n", " ")
        lines.append(indent + content if content else "")
    return "\n".join(lines)


def wording(text: str) -> str:
    """Text apart from case and spacing."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def repeat_key(text: str) -> str:
    """Two memories of one place are the same if this is equal: `wording` without a full stop."""
    return _FINAL_FULL_STOP.sub("", wording(text))


def newline_of(text: str) -> str:
    """The line end to use when adding lines to a file that has this text."""
    return "\r\n" if "\r\n" in text else "\n"


def heading_splits(text: str) -> Iterator[tuple[list[str], str]]:
    """Each way of reading a text as headings and the rest. Any colon of its first line may do."""
    first_line, _, _ = text.partition("\n")
    for colon in _END_OF_HEADINGS.finditer(first_line):
        yield first_line[: colon.start()].split(HEADING_SEPARATOR), text[colon.end() :]


def without_bold(markdown: str) -> str:
    """The text without the stars around bold words. Those of a glob stay."""
    return _BOLD.sub(r"\1", markdown)


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """The text without what the pattern matches, apart from line ends, so that no line moves."""
    return pattern.sub(lambda found: "\n" * found[0].count("\n"), text)


def folder_name(path: object) -> str:
    """The last part of a path that may be from another system."""
    return normalise(re.split(r"[/\\]", str(path).rstrip("/\\"))[-1])


def keyword(name: str) -> str:
    """`Open Issues`, `openIssues` and `open-issues` are all `openissues`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def split_list(text: str) -> tuple[str, ...]:
    """The items of `a, b; c`. The commas of a glob such as `*.{ts,tsx}` do not split it."""
    return distinct(_LIST_ITEM.findall(text))


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    """Normalised items, each once, without the empty ones."""
    return tuple(dict.fromkeys(filter(None, map(normalise, items))))

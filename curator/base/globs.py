"""Matches paths against the files of a memory: paths, folders and globs."""

import re
from functools import lru_cache

from curator.base.lazy_regex import lazy_compile

_SPECIAL = lazy_compile(r"[*?{\[]")
_TOKEN = lazy_compile(r"\*\*/|\*\*|[*?{},]|\[!?[^\]/\\\[]+\]|[^*?{},\[]+|\[")
_LINE_NUMBERS = lazy_compile(r"(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$")


def bare(file: str) -> str:
    """A file as it was cited, without `./`, a last slash or line numbers."""
    return _LINE_NUMBERS.sub("", file).removeprefix("./").rstrip("/")


def with_its_folder(file: str) -> str:
    """A pattern for the same files that also matches their folder: `gen/**` becomes `gen`."""
    folder = bare(file).removesuffix("/**")
    return bare(file) if is_glob(folder) else folder


def is_glob(pattern: str) -> bool:
    """Square brackets alone do not count: web frameworks put them in file names."""
    return "*" in pattern or "?" in pattern or ("{" in pattern and "," in pattern)


def stem(pattern: str) -> str:
    """The path or folder that everything matching `pattern` is in. Empty for the root."""
    special = _SPECIAL.search(pattern) if is_glob(pattern) else None
    return pattern[: special.start()].rpartition("/")[0] if special else pattern


def stems(path: str) -> list[str]:
    """Every stem that a pattern matching `path` can have, longest first."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts), -1, -1)]


def matches(pattern: str, path: str) -> bool:
    """As in `.gitignore`, a glob without a slash matches at any depth.

    A malformed glob matches only itself.
    """
    if not is_glob(pattern):
        return path == pattern or path.startswith(f"{pattern}/")
    tokens = _tokens(pattern)
    if tokens is None:
        return path == pattern
    if tokens[-1][-1].isalnum() and not path.endswith(tokens[-1]):
        return False  # The quick answer for most paths: another extension.
    if "/" in pattern or "**" in pattern or "[" in pattern:
        return _tokens_match(tokens if "/" in pattern else ["**/", *tokens], path)
    return _tokens_match(tokens, path.rpartition("/")[2])  # Nothing in it can match a slash.


@lru_cache(maxsize=1024)
def _tokens(pattern: str) -> list[str] | None:
    """Wildcards, braces, commas, classes and runs of plain text. None if it is malformed."""
    tokens = _TOKEN.findall(pattern)
    open_braces = 0
    for token in tokens:
        if token == "{":
            open_braces += 1
        elif token == "}" and open_braces:
            open_braces -= 1
        elif _is_class(token):
            try:
                _class_expression(token)
            except re.error:
                return None
    return None if open_braces else tokens


def _tokens_match(tokens: list[str], path: str) -> bool:
    """Follow every way of matching at once, as the set of positions reached in the path.

    That takes time in proportion to the pattern's length times the path's. A regular expression
    would backtrack, for minutes on a glob such as `*a*a*a*a*a*a*a*b`.
    """
    positions = {0}
    # For each open brace: the positions before it, and those that its alternatives have reached.
    braces: list[tuple[set[int], set[int]]] = []
    for token in tokens:
        if token == "{":
            braces.append((positions, set()))
        elif token == "," and braces:
            before, reached = braces[-1]
            reached.update(positions)
            positions = before
        elif token == "}" and braces:
            _, reached = braces.pop()
            positions = positions | reached
        elif positions:
            positions = _advance(positions, token, path)
        elif not braces:
            return False
    return len(path) in positions


def _advance(positions: set[int], token: str, path: str) -> set[int]:
    """Where in the path a token can end, if it starts at one of the positions."""
    if token == "**":
        return set(range(min(positions), len(path) + 1))
    if token == "**/":
        return positions | {at + 1 for at in range(min(positions), len(path)) if path[at] == "/"}
    if token == "?":
        return {at + 1 for at in positions if at < len(path) and path[at] != "/"}
    if token == "*":
        ends: set[int] = set()
        for at in sorted(positions):
            if at not in ends:
                slash = path.find("/", at)
                ends.update(range(at, (len(path) if slash < 0 else slash) + 1))
        return ends
    ends = {at + len(token) for at in positions if path.startswith(token, at)}
    if _is_class(token):  # `[id]` is either a name, matched above, or a class of characters.
        expression = _class_expression(token)
        ends.update(at + 1 for at in positions if expression.match(path, at))
    return ends


def _is_class(token: str) -> bool:
    return token[0] == "[" and len(token) > 1


def _class_expression(token: str) -> re.Pattern[str]:
    return re.compile(token.replace("[!", "[^"))

"""Matches paths against the files of a memory: paths, folders and globs."""

import re

_SPECIAL = re.compile(r"[*?{\[]")
_PART = re.compile(r"\*\*/|\*\*|[*?{},]|\[!?[^\]/\\\[]+\]|.", re.DOTALL)
_LINE_NUMBERS = re.compile(r"(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$")
_WILDCARDS = {"**/": "(?:[^/]*/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MOST_STARS = 8


def bare(file: str) -> str:
    """A file as it was cited, without `./`, a last slash or line numbers."""
    return _LINE_NUMBERS.sub("", file).removeprefix("./").rstrip("/")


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
    """As in `.gitignore`, a glob without a slash matches at any depth."""
    if not is_glob(pattern) or pattern.count("*") > _MOST_STARS:
        return path == pattern or path.startswith(f"{pattern}/")
    try:
        return re.fullmatch(_expression(pattern), path) is not None
    except re.error:
        return path == pattern


def _expression(pattern: str) -> str:
    pieces, depth = [] if "/" in pattern else [_WILDCARDS["**/"]], 0
    for part in _PART.findall(pattern):
        if part == "{" or (depth and part in ",}"):
            depth += {"{": 1, ",": 0, "}": -1}[part]
            pieces.append({"{": "(?:", ",": "|", "}": ")"}[part])
        elif len(part) > 2 and part[0] == "[":  # A class of characters, or a name such as [id].
            pieces.append(f"(?:{part.replace('[!', '[^')}|{re.escape(part)})")
        else:
            pieces.append(_WILDCARDS.get(part) or re.escape(part))
    return "".join(pieces)

"""Finds the paths in a statement, however they are written."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from curator.base import globs
from curator.checks.wording import FENCE, Wording

# Chinese, Japanese and Korean text runs into a path without a space, so it ends the path.
_TOKEN = re.compile(r"(?:[^\W\u3000-\ud7af]|[.~@+*/$\[\]{}<>-])+")
_QUOTED_PATH = re.compile(r"`([^`\s]+/[^`\n]*[ ()][^`\n]*\.\w+)`")
_LINK = re.compile(r"\[[^\]\n]{0,200}+\]\((?:mdc:)?([^)\s#]{0,300}+)[^)\n]{0,200}+\)")
_NAME_IN_BRACKETS = re.compile(r"\[([\w-]+)\](\.mdc?)")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|land|ai)/")
_BOLD = re.compile(r"(?<![\w/*.])\*\*(?=[\w`])|(?<=[\w`:)])\*\*(?![\w/*.])")
_EXTENSION = re.compile(r"[\w\]*]\.[A-Za-z][A-Za-z0-9]{0,9}$|(?:^|/)\.\w")
_FILES_WITHOUT_EXTENSION = "Makefile Dockerfile Justfile Procfile Gemfile Jenkinsfile".split()
_OUTSIDE_PREFIXES = ("/", "~", "../", "$")
_DIAGRAM_LINE = re.compile(r"(?P<indent>[ │├└─|`+-]*)(?P<name>[\w.@\[\]()/-]+)(?:\s.*)?")


class Form(Enum):
    FILES = auto()
    """In the statement's `files`, and so from the root."""
    TEXT = auto()
    """In its text, where it may be only the end of a longer path."""
    LEADING_SLASH = auto()
    """Likewise, but it may as well be a route or an absolute path."""
    DIAGRAM = auto()
    """Put together from the lines of a drawing of folders."""


class CitedPath(NamedTuple):
    path: str
    form: Form
    written: str = ""

    @property
    def is_partial(self) -> bool:
        return self.form is not Form.FILES


def cited_paths(wording: Wording, files: Sequence[str]) -> list[CitedPath]:
    """This errs towards too many: `and/or` is among them."""
    cited = [CitedPath(globs.bare(file), Form.FILES) for file in files]
    text = wording.named
    for fence in FENCE.finditer(text):
        if drawn := list(_paths_in_diagram(fence["body"])):
            cited += drawn
            text = text.replace(fence[0], " ")
    cited += _paths_in_text(text)

    by_path: dict[str, CitedPath] = {}
    for each in cited:
        is_outside = each.path.startswith(_OUTSIDE_PREFIXES) or "://" in each.path
        if each.path.strip(".") and not (is_outside or wording.calls_it_outdated(each.written)):
            by_path.setdefault(each.path, each)
    return list(by_path.values())


def has_extension(path: str) -> bool:
    return _EXTENSION.search(path) is not None


def _paths_in_text(text: str) -> Iterator[CitedPath]:
    if "](" in text:
        text = _LINK.sub(r" \1 ", text)
    if "**" in text:
        text = _BOLD.sub(" ", text)
    # Code with a space in it may be one path or a command, so its words are tried as paths too.
    rest = _QUOTED_PATH.sub(lambda code: code[0] if " " in code[1] else " ", text)
    for token in _QUOTED_PATH.findall(text) + _TOKEN.findall(rest):
        if "/" not in token and "." not in token and token not in _FILES_WITHOUT_EXTENSION:
            continue
        written = token.rstrip(".")
        if _HOST.match(written):
            continue
        path = written.removeprefix("@").removeprefix("./")
        if bracketed := _NAME_IN_BRACKETS.fullmatch(path):
            path = bracketed[1] + bracketed[2]
        if not any(map(str.isalpha, path)):
            continue
        if path.startswith("/"):
            yield CitedPath(globs.bare(path[1:]), Form.LEADING_SLASH, written)
        elif "/" in path or has_extension(path) or path in _FILES_WITHOUT_EXTENSION:
            yield CitedPath(globs.bare(path), Form.TEXT, written)


def _paths_in_diagram(code: str) -> Iterator[CitedPath]:
    """The paths in a drawing of folders. None if the code is something else."""
    lines = list(filter(None, map(_DIAGRAM_LINE.fullmatch, code.split("\n"))))
    has_folder = any(line["name"].endswith("/") for line in lines)
    if not (has_folder and any(line["indent"] for line in lines)):
        return
    # A drawing often starts with the repository's own name, which is not part of any path.
    has_single_top = all(len(line["indent"]) > len(lines[0]["indent"]) for line in lines[1:])
    parents: list[tuple[int, str]] = []
    for line in lines[1:] if has_single_top else lines:
        depth, name = len(line["indent"]), line["name"]
        parents = [parent for parent in parents if parent[0] < depth]
        path = "/".join([*(folder for _, folder in parents), name.strip("/")])
        if name.endswith("/") or has_extension(name):
            yield CitedPath(globs.bare(path), Form.DIAGRAM, name)
        parents.append((depth, name.strip("/")))

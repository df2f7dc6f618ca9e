"""What a memory depends on: the paths, identifiers, scripts and targets that it names.

This errs towards naming too much. Nothing is reported unless git shows that it was there and went.
"""

import re
from pathlib import Path
from typing import NamedTuple

from curator.base import globs
from curator.checks.tasks import Task
from curator.memory.model import Memory

_URL = re.compile(r"\b[a-z][a-z0-9+.-]{1,20}://\S+|\bwww\.\S+|\b[\w.+-]{1,64}@[\w.-]+(?::\S+)?")
_CLAUSE_END = re.compile(r"((?<=[.!?;,])\s+|\n| (?=since |because |but |so |after ))")
_SAYS_IT_IS_GONE = re.compile(
    r"\b(?:(?:was|were|been|we|I) (?:removed|deleted|renamed|dropped)|no longer exists?"
    r"|used to (?:be|live)|formerly)\b",
    re.IGNORECASE,
)
# Chinese, Japanese and Korean text runs into a path without a space, so it ends the path.
_PATH = re.compile(r"(?:[^\W\u3000-\ud7af]|[.~@+*/$\[\]-])+")
_QUOTED_PATH = re.compile(r"`([^`\s]+/[^`\n]*[ ()][^`\n]*\.\w+)`")
_EXTENSION = re.compile(r"[\w\]*]\.[A-Za-z][A-Za-z0-9]{0,9}$|(?:^|/)\.\w")
_FILES_WITHOUT_EXTENSION = "Makefile Dockerfile Justfile Procfile Gemfile Jenkinsfile".split()
_OUTSIDE_PREFIXES = ("/", "~", "../", "@", "$")

_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_CODE_THAT_IS_ONE_NAME = re.compile(r"`@?\w+(?:(?:\.|::|#)\w+)*(?:\(.*\))?`")
_WORD = re.compile(r"(?<![\w/])[A-Za-z_]\w{2,79}(?![\w/])", re.ASCII)
_CAMEL_OR_SNAKE_CASE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_|_[A-Za-z]")

_OPTIONS = r"(?:(?:-C|-f|-F|-w|--filter|--prefix|--workspace|--dir) \S+ |-\S+ )*"
_TASK = r"([A-Za-z][\w:./-]*\w)"
# The next word tells a command ("make docs first") from English ("make docs changes").
_COMMAND_END = (
    r"(?![\w:/-])(?! (?!(?:before|after|first|to|and|or|then|when|in|for|is|must|which|if"
    r"|\w+s (?:the|a|it|[A-Z]\w*))\b)[a-z]+\b(?!=))"
)
_SCRIPT = re.compile(rf"\b(?:npm|pnpm|yarn|bun) {_OPTIONS}(?:run(?:-script)? {_OPTIONS})?{_TASK}")
_TARGET = re.compile(rf"\b(?:g?make|just) {_OPTIONS}(?:\w+=\S* )*{_TASK}{_COMMAND_END}")
_TARGET_LIST = re.compile(r"(?m)(?:`|^[ $]*)(?:g?make|just) ([\w:./ -]+)(?:`|$)")


class CitedPath(NamedTuple):
    path: str
    is_partial: bool
    """Whether it may be only the end of a longer path."""


class Anchors(NamedTuple):
    files: list[str]
    """Those in its `files`, from the root."""
    mentions: list[str]
    """What looks like a path in its text, from any folder."""
    names: list[str]
    tasks: list[Task]

    @property
    def paths(self) -> list[CitedPath]:
        files = [CitedPath(file, is_partial=False) for file in self.files]
        return files + [CitedPath(mention, is_partial=True) for mention in self.mentions]


def of(memory: Memory, root: Path | None = None) -> Anchors:
    text = memory.text.replace(f"{root}/", "") if root else memory.text
    text = _URL.sub(" ", text)
    if _SAYS_IT_IS_GONE.search(text):
        clauses = _CLAUSE_END.split(text)
        text = "".join(clause for clause in clauses if not _SAYS_IT_IS_GONE.search(clause))
    files = [globs.bare(file) for file in memory.files if not _URL.match(file)]
    return Anchors(
        files=_inside_checkout(files),
        mentions=_inside_checkout([path for path in _paths(text) if path not in files]),
        names=_names(text),
        tasks=_tasks(text),
    )


def has_extension(path: str) -> bool:
    return _EXTENSION.search(path) is not None


def _paths(text: str) -> list[str]:
    # Code with a space in it may be one path or a command, so its words are tried as paths too.
    rest = _QUOTED_PATH.sub(lambda code: code[0] if " " in code[1] else " ", text)
    paths = []
    for written in _QUOTED_PATH.findall(text) + _PATH.findall(rest):
        token = written.rstrip(".").removeprefix("./")
        if _is_path(token):
            paths.append(globs.bare(token))
    return paths


def _is_path(token: str) -> bool:
    has_folder = "/" in token.strip("/") or token.endswith("/")
    is_path = has_folder or has_extension(token) or token in _FILES_WITHOUT_EXTENSION
    return is_path and any(map(str.isalpha, token))


def _inside_checkout(paths: list[str]) -> list[str]:
    return [
        path
        for path in dict.fromkeys(paths)
        if path.strip(".") and not path.startswith(_OUTSIDE_PREFIXES)
    ]


def _names(text: str) -> list[str]:
    """Words that are spelled like identifiers, are called, or stand alone as code."""
    quoted = set()
    for code in _CODE.findall(text):
        if _CODE_THAT_IS_ONE_NAME.fullmatch(code):
            quoted.update(_WORD.findall(code.partition("(")[0]))
    names = []
    for match in _WORD.finditer(text):
        word = match[0]
        is_called = text.startswith("(", match.end())
        if word in quoted or is_called or _CAMEL_OR_SNAKE_CASE.search(word):
            names.append(word)
    return list(dict.fromkeys(names))


def _tasks(text: str) -> list[Task]:
    targets = _TARGET.findall(text)
    for target_list in _TARGET_LIST.findall(text):
        targets += target_list.split()
    tasks = [Task("script", name) for name in _SCRIPT.findall(text)]
    tasks += [Task("target", name) for name in targets]
    return list(dict.fromkeys(tasks))

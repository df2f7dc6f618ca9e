"""What a memory leans on: the paths, identifiers, scripts and targets that it names.

This errs towards naming too much. Nothing is reported unless git shows that it was there and went.
"""

import re
from pathlib import Path
from typing import NamedTuple

from curator.base import globs
from curator.memory.model import Memory

_URL = re.compile(r"\b[a-z][a-z0-9+.-]{1,20}://\S+|\bwww\.\S+|\b[\w.+-]{1,64}@[\w.-]+(?::\S+)?")
_CLAUSE_END = re.compile(r"((?<=[.!?;,])\s+|\n| (?=since |because |but |so |after ))")
_OF_THE_PAST = re.compile(
    r"\b(?:(?:was|were|been|we|I) (?:removed|deleted|renamed|dropped)|no longer exists?"
    r"|used to (?:be|live)|formerly)\b",
    re.IGNORECASE,
)
_PATH = re.compile(r"(?:[^\W\u3000-\ud7af]|[.~@+*/$\[\]-])+")
_QUOTED_PATH = re.compile(r"`([^`\s]+/[^`\n]*[ ()][^`\n]*\.\w+)`")
_EXTENSION = re.compile(r"[\w\]*]\.[A-Za-z][A-Za-z0-9]{0,9}$|(?:^|/)\.\w")
_BARE_FILES = ("Makefile", "Dockerfile", "Justfile", "Procfile", "Gemfile", "Jenkinsfile")
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_WORD = re.compile(r"(?<![\w/])[A-Za-z_]\w{2,79}(?![\w/])", re.ASCII)
_CODE_LIKE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_|_[A-Za-z]")
_OPTION = r"(?:(?:-C|-f|-F|-w|--filter|--prefix|--workspace|--dir) \S+ |-\S+ )*"
_TASK = r"([A-Za-z][\w:./-]*\w)"
# "Make docs changes" is English, and "make docs first" a command.
_COMMAND_ENDS = (
    r"(?![\w:/-])(?! (?!(?:before|after|first|to|and|or|then|when|in|for|is|must|which|if"
    r"|\w+s (?:the|a|it|[A-Z]\w*))\b)[a-z]+\b(?!=))"
)
_SCRIPT = re.compile(rf"\b(?:npm|pnpm|yarn|bun) {_OPTION}(?:run(?:-script)? {_OPTION})?{_TASK}")
_TARGET = re.compile(rf"\b(?:g?make|just) {_OPTION}(?:\w+=\S* )*{_TASK}{_COMMAND_ENDS}")
_MORE_TARGETS = re.compile(r"(?m)(?:`|^[ $]*)(?:g?make|just) ([\w:./ -]+)(?:`|$)")


class Anchors(NamedTuple):
    files: list[str]
    """Those in its `files`, from the root."""
    mentions: list[str]
    """What looks like a path in its text, from any folder."""
    names: list[str]
    scripts: list[str]
    targets: list[str]


def of(memory: Memory, root: Path | None = None) -> Anchors:
    text = _URL.sub(" ", memory.text.replace(f"{root}/", "") if root else memory.text)
    if _OF_THE_PAST.search(text):
        text = "".join(part for part in _CLAUSE_END.split(text) if not _OF_THE_PAST.search(part))
    files = [globs.bare(file) for file in memory.files if not _URL.match(file)]
    written = (
        *_QUOTED_PATH.findall(text),
        *_PATH.findall(_QUOTED_PATH.sub(_unless_one_path, text)),
    )
    tokens = (token.rstrip(".").removeprefix("./") for token in written)
    mentions = [globs.bare(token) for token in tokens if _is_path(token)]
    several = (word for found in _MORE_TARGETS.findall(text) for word in found.split())
    return Anchors(
        files=_inside(files),
        mentions=_inside([path for path in mentions if path not in files]),
        names=_names(text),
        scripts=list(dict.fromkeys(_SCRIPT.findall(text))),
        targets=list(dict.fromkeys((*_TARGET.findall(text), *several))),
    )


def has_extension(path: str) -> bool:
    return _EXTENSION.search(path) is not None


def _unless_one_path(code: re.Match[str]) -> str:
    """Code with a space in it may be a command, whose words are then paths of their own."""
    return code[0] if " " in code[1] else " "


def _is_path(token: str) -> bool:
    return (
        "/" in token.strip("/")
        or token.endswith("/")
        or has_extension(token)
        or token in _BARE_FILES
    ) and any(map(str.isalpha, token))


def _inside(paths: list[str]) -> list[str]:
    outside = ("/", "~", "../", "@", "$")
    return [p for p in dict.fromkeys(paths) if p.strip(".") and not p.startswith(outside)]


def _names(text: str) -> list[str]:
    """Words that are spelled like identifiers, are called, or stand alone as code."""
    alone = {
        part
        for code in _CODE.findall(text)
        if re.fullmatch(r"`@?\w+(?:(?:\.|::|#)\w+)*(?:\(.*\))?`", code)
        for part in _WORD.findall(code.partition("(")[0])
    }
    names = (
        word[0]
        for word in _WORD.finditer(text)
        if word[0] in alone or _CODE_LIKE.search(word[0]) or text.startswith("(", word.end())
    )
    return list(dict.fromkeys(names))

"""What a memory leans on: the paths, identifiers, scripts and targets that it names.

This errs towards naming too much. Nothing is reported unless git shows that it was there and went.
"""

import re
from typing import NamedTuple

from curator import globs
from curator.memory.model import Memory

_URL = re.compile(r"\b[a-z][a-z0-9+.-]{1,20}://\S+|\bwww\.\S+|\b[\w.+-]{1,64}@[\w.-]+(?::\S+)?")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_OF_THE_PAST = re.compile(
    r"\b(?:(?:was|were|been|we|I) (?:removed|deleted|renamed|dropped)|no longer exists?"
    r"|used to (?:be|live)|formerly)\b",
    re.IGNORECASE,
)
_PATH = re.compile(r"[\w.~@+*/\[\]-]+", re.ASCII)
_EXTENSION = re.compile(r"[\w\]*]\.[A-Za-z][A-Za-z0-9]{0,9}$|(?:^|/)\.\w")
_BARE_FILES = ("Makefile", "Dockerfile", "Justfile", "Procfile", "Gemfile", "Jenkinsfile")
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_WORD = re.compile(r"(?<![\w/])[A-Za-z_]\w{2,79}(?![\w/])", re.ASCII)
_CODE_LIKE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_|_[A-Za-z]")
_OPTION = r"(?:(?:-C|-f|-F|-w|--filter|--prefix|--workspace|--dir) \S+ |-\S+ )*"
_TASK = r"([A-Za-z][\w:./-]*\w)"
_SCRIPT = re.compile(rf"\b(?:npm|pnpm|yarn|bun) {_OPTION}(?:run(?:-script)? {_OPTION})?{_TASK}")
_TARGET = re.compile(rf"\b(?:g?make|just) {_OPTION}(?:\w+=\S* )*{_TASK}")
_MORE_TARGETS = re.compile(r"`(?:g?make|just) ([\w:./ -]+)`")


class Anchors(NamedTuple):
    files: list[str]
    """Those in its `files`, from the root."""
    mentions: list[str]
    """What looks like a path in its text, from any folder."""
    names: list[str]
    scripts: list[str]
    targets: list[str]


def of(memory: Memory) -> Anchors:
    sentences = _SENTENCE_END.split(_URL.sub(" ", memory.text))
    text = "\n".join(sentence for sentence in sentences if not _OF_THE_PAST.search(sentence))
    files = [globs.bare(file) for file in memory.files if not _URL.match(file)]
    tokens = (token.rstrip(".").removeprefix("./") for token in _PATH.findall(text))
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


def _is_path(token: str) -> bool:
    return (
        "/" in token.strip("/")
        or token.endswith("/")
        or has_extension(token)
        or token in _BARE_FILES
    ) and any(map(str.isalpha, token))


def _inside(paths: list[str]) -> list[str]:
    outside = ("/", "~", "../", "@")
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

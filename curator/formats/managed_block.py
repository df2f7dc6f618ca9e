"""Our marked block in somebody else's text. Taking it out gives back the text as it was."""

import re

from curator.base.lazy_regex import lazy_compile
from curator.memory.text import blank_out, newline_of

BEGIN = "<!-- memcurator:begin -->"
END = "<!-- memcurator:end -->"
_BLOCK = lazy_compile(
    rf"(?ms)^[ \t]*{BEGIN}[ \t]*(?P<newline>\r?\n)"
    # It must be empty or hold a line of ours. Otherwise it is somebody's example of a block.
    rf"(?=\s*{END}|(?:(?!{END}|{BEGIN}).)*?"
    r"(?:<!-- (?:Written by memcurator|\w+ (?:expires|pinned) )|^@\S+\.md))"
    rf"(?P<body>(?:(?!^[ \t]*{BEGIN}).)*?)^[ \t]*{END}[ \t]*"
)


def bodies(text: str) -> list[str]:
    """The text inside each block. A merge may have left more than one."""
    return [found["body"].replace("\r\n", "\n") for found in _BLOCK.finditer(text)]


def has_conflict(text: str) -> bool:
    """Whether git has left a merge conflict in it."""
    return all(re.search(rf"(?m)^{sign}{{7}} ", text) for sign in "<>")


def offset(text: str) -> int | None:
    """Where the first block starts, if there is one."""
    found = _BLOCK.search(text)
    return found.start() if found else None


def with_block(text: str, body: str, at_top: bool = False) -> str:
    """A block that is there stays where it is. Otherwise it goes last, or `at_top`."""
    if found := _BLOCK.search(text):
        block = _block(body, found["newline"])
        return text[: found.start()] + block + without(text[found.end() :])
    newline = newline_of(text)
    block = _block(body, newline)
    if not text:
        return block + newline
    if at_top:
        return block + newline * 2 + text
    # The result ends in a newline only if the text did, so that `without` can restore it exactly.
    if text.endswith("\n"):
        return text + newline + block + newline
    return text + newline * 2 + block


def without(text: str) -> str:
    """The text with every block removed, and the newlines that `with_block` added around it."""
    while found := _BLOCK.search(text):
        newline = found["newline"]
        before, after = text[: found.start()], text[found.end() :]
        if not before:
            text = after.removeprefix(newline).removeprefix(newline)
        elif not after:
            text = before.removesuffix(newline).removesuffix(newline)
        else:
            shorter = before.removesuffix(newline)
            if shorter.endswith("\n"):  # There is a blank line above the block.
                before = shorter
            text = before + after.removeprefix(newline)
    return text


def blanked(text: str) -> str:
    """The text with empty lines in place of every block, so that no other line moves."""
    return blank_out(_BLOCK, text)


def _block(body: str, newline: str) -> str:
    return "\n".join((BEGIN, body.rstrip("\n"), END)).replace("\n", newline)

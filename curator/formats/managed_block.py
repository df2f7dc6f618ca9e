"""Our marked block in somebody else's text. Taking it out gives back the text as it was."""

import re

BEGIN = "<!-- memcurator:begin -->"
END = "<!-- memcurator:end -->"
_BLOCK = re.compile(
    rf"(?ms)^[ \t]*{BEGIN}[ \t]*(?P<newline>\r?\n)"
    # Markers around nothing of ours are somebody's example of a block.
    rf"(?=\s*{END}|(?:(?!{END}|{BEGIN}).)*?"
    r"(?:<!-- (?:Written by memcurator|\w+ (?:expires|pinned) )|^@\S+\.md))"
    rf"(?P<body>(?:(?!^[ \t]*{BEGIN}).)*?)^[ \t]*{END}[ \t]*"
)


def bodies(text: str) -> list[str]:
    """What is inside. A merge may have left more than one block."""
    return [found["body"].replace("\r\n", "\n") for found in _BLOCK.finditer(text)]


def has_conflict(text: str) -> bool:
    """Whether git has left a merge conflict in it."""
    return all(re.search(rf"(?m)^{sign}{{7}} ", text) for sign in "<>")


def offset(text: str) -> int | None:
    return found.start() if (found := _BLOCK.search(text)) else None


def with_block(text: str, body: str, at_top: bool = False) -> str:
    """A block that is there stays where it is. Otherwise it goes last, or `at_top`."""
    if found := _BLOCK.search(text):
        block = _block(body, found["newline"])
        return text[: found.start()] + block + without(text[found.end() :])
    newline = "\r\n" if "\r\n" in text else "\n"
    block = _block(body, newline)
    if not text:
        return block + newline
    if at_top:
        return block + newline * 2 + text
    # It ends as the text did, and that tells `without` how many line ends were added.
    return text + newline + block + newline if text.endswith("\n") else text + newline * 2 + block


def without(text: str) -> str:
    while found := _BLOCK.search(text):
        newline, before, after = found["newline"], text[: found.start()], text[found.end() :]
        if not before:
            text = after.removeprefix(newline).removeprefix(newline)
        elif not after:
            text = before.removesuffix(newline).removesuffix(newline)
        else:
            shorter = before.removesuffix(newline)
            text = (shorter if shorter.endswith("\n") else before) + after.removeprefix(newline)
    return text


def _block(body: str, newline: str) -> str:
    return "\n".join((BEGIN, body.rstrip("\n"), END)).replace("\n", newline)

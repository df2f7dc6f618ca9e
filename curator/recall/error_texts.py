"""The error messages that a memory quotes, by which a command's output brings it back.

A message has to appear in the output word for word. So taking too many words for it does no harm,
but taking too few does: "command not found" is in the output of many unrelated failures.
"""

import builtins
import re
from collections.abc import Iterator

from curator.base.words import plain_words
from curator.formats.curated import Entry

_MAX_MESSAGES = 12
_MAX_INTRODUCTION_CHARACTERS = 30
_MIN_WORDS = 3
_MIN_WORDS_IF_CLEAR = 2
"""For a quotation that has the words of an error, such as "Segmentation fault"."""

_QUOTED = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”|(?<!\w)'([^'\n]+)'(?!\w)")
_SOURCE_CODE = re.compile(r"(?:new|throw|raise|return|await|except|catch|class|if|import) ")
_PLACEHOLDER = re.compile(r"<[^<>\n]{1,30}>|\.\.\.|…|\*|\[(?:masked|redacted)\]|\b[NX]\b")
_INTRODUCTION = (
    r"\b(?:(?:fail|crash|die|exit|error|abort|panic)\w*(?: out)? with"
    r"|says?|said|you (?:see|get)|got|prints?|reports?|throws?|raises?|complains?(?: that| about)?"
    r"|error|warning|message|problem)\b:?"
)
"""Words after which people give a message."""
_INTRODUCES = re.compile(_INTRODUCTION, re.IGNORECASE)
_INTRODUCED = re.compile(rf"{_INTRODUCTION}\s*$", re.IGNORECASE)
_CLAUSE_END = re.compile(
    r"[.,;!?](?:\s|$)|[\n—–›]|\s(?:\(|-+>?\s|→)"
    r"|\b(?:if|when|whenever|because|unless|until|means|so|then|while|after|on|in)\b",
    re.IGNORECASE,
)
_FAILURE = re.compile(
    r"(?:Error|Exception)\b|(?i:\b(?:error|failed|fatal|panic|cannot|can't|couldn't|unable|denied"
    r"|refused|invalid|unknown|undefined|unexpected|unsupported|unrecognized|timed out|exceeded"
    r"|locked|fault|not found|no such|too (?:many|large|long))\b)"
)
_NEGATION = re.compile(r"(?i)\b(?:not|no|must|already|missing|mismatch|out of)\b")
"""Rules have these words too, so they show a message only where it is quoted or introduced."""
_ERROR_CODE = re.compile(
    r"\b(?:ERR_[A-Z_]{4,}|E(?:ADDR|CONN|RESOLVE|MFILE|NOSPC|TIMEDOUT|INTEGRITY)[A-Z]*"
    r"|(?:[A-Z][a-z]+){2,}(?:Error|Exception))\b"
)
"""Says enough by itself."""
_COMMON_WORDS = frozenset(
    """
    0 1 2 a an and are be can cannot code command could denied directory do does error errors exist
    exit fail failed failing fails failure file find for found is it no not of or permission status
    such t test tests that the this to was with
    """.split()
)


def of_memory(entry: Entry) -> list[str]:
    """Each message as `plain_words`, with `*` where the memory leaves something out."""
    texts = (entry["text"], *entry.get("recall_when", ()))
    messages = (message for text in texts for message in _messages(text))
    return list(dict.fromkeys(messages))[:_MAX_MESSAGES]


def _messages(text: str) -> Iterator[str]:
    for quoted in _QUOTED.finditer(text):
        message = quoted[quoted.lastindex or 0]
        before = text[max(0, quoted.start() - _MAX_INTRODUCTION_CHARACTERS) : quoted.start()]
        if " " not in message or _SOURCE_CODE.match(message):
            continue
        if _FAILURE.search(message) or _NEGATION.search(message):
            yield from _if_specific(message, _MIN_WORDS_IF_CLEAR)
        elif _INTRODUCED.search(before):
            yield from _if_specific(message, _MIN_WORDS)
    # A quotation of several words is whole as it is. One word is often a part of the message.
    unquoted = _QUOTED.sub(lambda quoted: "\n" if " " in quoted[0] else quoted[0], text)
    for clause in _CLAUSE_END.split(unquoted):
        for position, part in enumerate(_INTRODUCES.split(clause)):
            if _FAILURE.search(part) or (position > 0 and _NEGATION.search(part)):
                yield from _if_specific(part, _MIN_WORDS)
    for code in _ERROR_CODE.findall(text):
        if not hasattr(builtins, code):  # Python's own exceptions have too many causes.
            yield plain_words(code)


def _if_specific(message: str, min_words: int) -> Iterator[str]:
    pieces = [piece for piece in map(plain_words, _PLACEHOLDER.split(message)) if piece]
    words = " ".join(pieces).split()
    if len(words) >= min_words and not _COMMON_WORDS.issuperset(words):
        yield " * ".join(pieces)

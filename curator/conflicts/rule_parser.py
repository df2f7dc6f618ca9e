"""Takes a rule apart into its headings, the words of its subject and the values that it gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from curator.conflicts import vocabulary
from curator.memory.terms import terms

_MAX_CHARACTERS = 2000
_CONTEXT = re.compile(
    r"(?:(?:[^\n]* › )?(?:[^\n:`*]|`[^`\n]*`){1,80}:\s)?"  # Headings.
    r"(?:(?:[^\n]+\n){0,4}?[^\n]*(?::\**|\*\*)\n(?![-*|>] |```|\d+\. ))?"  # A list's lead.
)
_FORBIDS = re.compile(r"(?i)(?:^|› |: )\W*(?:don'?ts?|do not|never|avoid|forbidden)\W*$")
_NEW_ITEM = re.compile(r"\n(?=\n| *[-*+] )|\|")
_NOISE = re.compile(r"(?m)^ *\d+[.)] |(?<=```)\w+$|\*\*")
_CODE = re.compile(r"```(.*?)```|`([^`\n]+)`", re.DOTALL)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//) (.*)")
_TOKEN = re.compile(
    r"(?<![\w-])--?[A-Za-z][\w-]*|[\w.~/@+*-]*[\w/+*%](?::\d+|://\S*\w|'[a-z]+)?|[:=,;()—.]| - ",
    re.ASCII,
)
_UNSPACED_SCRIPT = re.compile(r"[^\W\x00-\u02ff]+")
_PATH = re.compile(r"^[./~]*[\w.*-]+/[\w.*/-]*$|^/\w|\w\w\.[a-z]{1,8}$|^\.[a-z]|://")
_ALTERNATIVES = re.compile(r"[A-Z]\w*(?:/\w+)+")
_NUMBER = re.compile(r"(?i)v?(\d+(?:[.,:-]\d+)*)\+?-?([a-z]*|%)")
_IDENTIFIER = re.compile(r"[a-z][A-Z]|[A-Z]{3}[a-z]{2}|\w_\w|[a-z]-?\d")
_NEGATION = re.compile(r"not|no|never|avoid|without|cannot|\w+n't|non-.*")
_REJECTS = ("instead of", "rather than")
_CLAUSE_ENDS = frozenset([*":,;()—.", " - ", "but", "unless", "because", "so"])


class TokenType(StrEnum):
    """What a token is. A hint names the first of these that has changed."""

    TOOL = "tool"
    FLAG = "flag"
    PATH = "path"
    NUMBER = "number"
    CODE = "value"
    NAME = "name"
    WORD = "word"


class Token(NamedTuple):
    key: str
    """What is compared: a stem, or an amount in its base unit."""
    text: str
    type: TokenType
    follows: str
    """The word or mark before it."""
    is_code: bool
    is_negated: bool


@dataclass(frozen=True)
class ParsedRule:
    headings: str
    """What it may share with other rules: its headings or label, and the line before its list."""
    body: str
    tokens: tuple[Token, ...]
    keys: frozenset[str]
    negated: frozenset[str]
    """The keys that always follow a negation."""
    affirmed: frozenset[str]
    """The keys that never do."""


@lru_cache(maxsize=4096)
def parse(text: str) -> ParsedRule:
    text = text[:_MAX_CHARACTERS].replace("’", "'")
    body = _CONTEXT.sub("", text, count=1)
    headings = text.removesuffix(body)
    tokens = tuple(_tokens(body, is_negated=bool(_FORBIDS.search(headings))))
    keys = frozenset(token.key for token in tokens)
    negated = keys - {token.key for token in tokens if not token.is_negated}
    affirmed = keys - {token.key for token in tokens if token.is_negated}
    return ParsedRule(headings.rstrip(": \n"), body, tokens, keys, negated, affirmed)


def _tokens(body: str, is_negated: bool) -> Iterator[Token]:
    words = list(_words(_NOISE.sub("", body)))
    follows = ":" if len(body.split()) == 1 else ""  # A lone word is the value of its label.
    is_unit = False
    for index, (word, is_code) in enumerate(words):
        lowered = word.lower()
        if is_unit:
            is_unit = False
            continue
        if lowered in _CLAUSE_ENDS:
            is_negated = is_negated and is_code
        elif not is_code and (_NEGATION.fullmatch(lowered) or f"{follows} {lowered}" in _REJECTS):
            is_negated = True
        elif lowered in vocabulary.ARTICLES:
            continue
        else:
            following = words[index + 1][0].lower() if index + 1 < len(words) else ""
            if amount := _amount(lowered, follows, following):
                is_unit = following in vocabulary.UNITS
                written = f"{word} {following}" if is_unit else word
                yield Token(amount, written, TokenType.NUMBER, follows, is_code, is_negated)
            else:
                token_type = _type_of(word, is_code, follows)
                for key in sorted(_keys(lowered, token_type)):
                    yield Token(key, word, token_type, follows, is_code, is_negated)
        follows = lowered
    for run in _UNSPACED_SCRIPT.findall(body):
        for term in sorted(terms(run)):
            yield Token(term, run, TokenType.WORD, "", is_code=False, is_negated=False)


def _words(body: str) -> Iterator[tuple[str, bool]]:
    """Each word or mark, and whether it is code. A comment in a block of code is prose."""
    prose, *rest = _CODE.split(body)
    pieces = [(prose, False)]
    for block, span, prose_after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if block:
            pieces.append((".", False))  # The sentence before it has ended.
        for line in (block or span or "").splitlines():
            code, *comment = _COMMENT.split(line, maxsplit=1)
            pieces += [(code, True), ("".join(comment), False)]
        pieces.append((prose_after, False))
    for piece, is_code in pieces:
        for word in _TOKEN.findall(_NEW_ITEM.sub(" . ", piece)):
            yield word, is_code


def _amount(word: str, follows: str, following: str) -> str | None:
    """One spelling of a number and its unit. The 2 of "step 2" names a thing, and is none."""
    if follows in vocabulary.NUMBERED_THINGS:
        return None
    if word in vocabulary.NUMBERS and following.isalpha():
        return vocabulary.quantity(str(vocabulary.NUMBERS[word]), following)
    if number := _NUMBER.fullmatch(word):
        return vocabulary.quantity(number[1], number[2] or following)
    return None


def _type_of(word: str, is_code: bool, follows: str) -> TokenType:
    lowered = word.lower()
    is_command = is_code or follows in ("with", "via", "run", "use", "using")
    if lowered in vocabulary.RIVALS and (is_command or lowered not in vocabulary.ALSO_PLAIN_WORDS):
        return TokenType.TOOL
    if word.startswith("-"):
        return TokenType.FLAG
    if _PATH.search(word) and (is_code or not _ALTERNATIVES.fullmatch(word)):
        return TokenType.PATH
    if is_code or _IDENTIFIER.search(word):
        return TokenType.CODE
    if word[0].isupper() and follows not in ("", "."):
        return TokenType.NAME
    return TokenType.WORD


def _keys(word: str, token_type: TokenType) -> set[str]:
    """A plain word has the same key in code as in prose, so adding backticks changes nothing."""
    if token_type in (TokenType.WORD, TokenType.NAME):
        return set() if word in vocabulary.CHANGE_WORDS else terms(word)
    if word.isalpha():
        return terms(word) or {word}
    return {re.sub(r"^(?:\.\.?/)+|/$", "", word) or word}

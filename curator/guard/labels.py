"""Secrets that are given away by the name that they are assigned to."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from curator.guard import values
from curator.guard.spans import Span


class _Label(Enum):
    """How much a name says about its value."""

    PASSWORD = auto()  # Even a plain word is a secret.
    TOKEN = auto()  # Anything unlike language is.
    HINT = auto()  # Only what looks generated is.


_PASSWORD_NAME = re.compile(r"(?:password|passwd|passphrase|passcode|secret|(?:^| )(?:pass|pwd?))$")
_TOKEN_NAME = re.compile(
    r"(?:token|credentials?|(?:^| )(?:creds|auth|psk|pat)|(?:api|access|secret|private|auth|signing"
    r"|encryption|license|master|client|account|app|subscription|shared|admin) ?key)$"
)
_HINT_NAME = re.compile(
    r"passw|secret|token|(?:^| )(?:key|salt|pepper|sig|signature|cookie|session ?id|sid|session)\b"
)
_HARMLESS_NAME = re.compile(
    r"(?:^| )(?:public|pub|publishable|primary|foreign|cache|sort|partition|idempotency|site|host"
    r"|page|next|continuation|object|s3|gpg|routing|dedupe?) (?:key|token)"
    r"|(?<!session)(?<!secret) (?:id|name|arn|ref|hash|sha|url|uri|path|file|fingerprint|version)$"
    r"|(?:existing|pull|tls|external) secret$|^(?:old)?pwd$(?#the shell's own)"
)
_IN_ARN = re.compile(r"\barn:[\w:/-]*$")
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)| +#")
_QUALIFIER = re.compile(r"(?: (?:prod|production|staging|dev|test|live|base|value|b64|\d+))+$")

_VALUE = (
    r"""(?:\\?"(?P<a>[^"\n]*?)\\?"|'(?P<b>[^'\n]*)'|`(?P<c>[^`\n]*)`|(?P<bare>[^\s"'`]{1,4096}))"""
)
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{2,80}+)"
_ASSIGNMENTS = tuple(
    # The value is only looked at, not consumed, since it may hold the next assignment.
    re.compile(rf"{head}(?={_VALUE})", re.ASCII)
    for head in (
        rf"""{_NAME}\\?["'*`]{{0,2}}\]?(?:: ?\w+(?= =))?[ \t]*(?P<sign>:=|=>|=(?!=)|:(?!//)|：)"""
        r"(?:\*\*)?[ \t]*",
        r"(?<![\w-])(?P<name>--[\w-]{2,60})(?P<sign>[ \t]+)",
        r"\b(?:ENV|setx?|set -\w+|setenv|config(?:ure)? set)[ \t]+(?:\S{0,80}:)?"
        rf"{_NAME}(?P<sign>[ \t]+)",
        rf"""\(\s*["']{_NAME}["'](?P<sign>,)\s*(?=["'])""",
        rf"""\b(?:name|key)["']?[:=] ?["']?{_NAME}["']?,?\s+["']?value["']?(?P<sign>[:=]) ?""",
    )
)


def find(text: str) -> Iterator[Span]:
    for pattern in _ASSIGNMENTS:
        done = 0
        for found in pattern.finditer(text):
            label = _label(found["name"]) if found.start() >= done else None
            if label and not _IN_ARN.search(text, max(0, found.start() - 100), found.start()):
                span = _value(found)
                done = span.end
                if _is_secret(found, span, label):
                    yield span


def _label(name: str) -> _Label | None:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+", name)).lower()
    words = _QUALIFIER.sub("", words)
    if _HARMLESS_NAME.search(words) and name not in ("pwd", "Pwd"):
        return None
    if _PASSWORD_NAME.search(words):
        return _Label.PASSWORD
    if _TOKEN_NAME.search(words):
        return _Label.TOKEN
    return _Label.HINT if _HINT_NAME.search(words) else None


def _value(found: re.Match[str]) -> Span:
    span = Span(*found.span(found.lastgroup or "bare"))
    before = found.string[found.start() - 1 : found.start()]
    return _trimmed(found.string, span, before) if found["bare"] else span


def _is_secret(found: re.Match[str], span: Span, label: _Label) -> bool:
    value = span.of(found.string)
    if len(value) < 4 or values.is_stand_in(value) or found.string.startswith("...", span.end):
        return False
    if label is _Label.HINT:
        return values.is_random(value) and not values.is_public_id(value)
    if values.is_password_like(value) and (label is _Label.PASSWORD or not values.is_slug(value)):
        return True
    # What is left is made of plain words, which only the syntax can tell from prose or code.
    name, sign = found["name"], found["sign"]
    if label is _Label.TOKEN:
        return sign == "=" and name.isupper() and len(value) >= 8
    ends_line = _LINE_END.match(found.string, span.end)
    is_set = not found["bare"] or found[0].endswith("=") or bool(ends_line)
    is_code = re.fullmatch(r"[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+", value) and " = " in found[0]
    is_sentence = value.count(" ") > 1 and "phrase" not in name.lower() and not name.isupper()
    return is_set and not is_code and not is_sentence


def _trimmed(text: str, span: Span, before: str) -> Span:
    """An unquoted value, without the punctuation or the further parameters that follow it."""
    value = span.of(text)
    if before in ("?", "&"):
        value = value.partition("&")[0]
    value = re.split(r"[;&,](?=[A-Za-z ]+=)|[^\x00-\x7f](?<![À-ɏ])|\\n", value)[0]
    return Span(span.start, span.start + len(value.rstrip(".,;:)}")))

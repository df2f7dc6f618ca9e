"""Secrets that are given away by the name that they are assigned to."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from curator.guard import values
from curator.guard.rules import Rule, text_before
from curator.guard.spans import Span


class _Label(Enum):
    """Which values are secret under a name."""

    PASSWORD = auto()  # Any value, even a plain word.
    TOKEN = auto()  # A value that is unlike language.
    HINT = auto()  # Only a value that looks generated.


PUBLIC_KINDS = (
    "public|pub|publishable|primary|foreign|cache|sort|partition|idempotency|site|host|page"
    "|pagination|next|continuation|object|s3|gpg|pgp|kms|routing|dedupe?|flag"
)
"""Words that make the "key" or "token" after them harmless."""

# These four are matched against a name's words: `dbPassword` and `DB_PASSWORD` are "db password".
_PASSWORD_NAME = re.compile(r"(?:password|passwd|passphrase|passcode|secret|\b(?:pass|pwd?))$")
_TOKEN_NAME = re.compile(
    r"(?:token|credentials?|\b(?:creds|auth|psk|pat)|(?:api|access|secret|private|auth|signing"
    r"|encryption|license|master|client|account|app|subscription|shared|admin) ?key)$"
)
_HINT_NAME = re.compile(
    r"passw|secret|token|\b(?:key|salt|pepper|sig|signature|cookie|session ?id|sid|session)\b"
)
_HARMLESS_NAME = re.compile(
    rf"\b(?:{PUBLIC_KINDS}) (?:key|token)|(?:existing|pull|tls|external) secret$"
    r"|(?<!session)(?<!secret) (?:id|name|arn|ref|hash|sha|url|uri|path|file|fingerprint|version)$"
)
_SHELL_DIRECTORY_NAMES = ("PWD", "OLDPWD")
_WORD_OF_A_NAME = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_QUALIFIER = re.compile(r"(?: (?:prod|production|staging|dev|test|live|base|value|b64|\d+))+$")
_BEFORE_ANOTHER_PASS = re.compile(
    r"(?i)\b(?:must|should|shall|will|to|not|always|all|still|that|they"
    r"|(?:test|check|gate|build|file|suite|case|job)s?"
    r"|first|second|third|last|final|one|single|each|render|review)[ -]$"
)
_BEFORE_A_RESULT = re.compile(r"(?:---|[|:]) $")
_IN_ARN = re.compile(r"\b(?:arn|vault|secret):[\w:/-]*$")
_IN_CONDITIONAL = re.compile(r""" \? ["']$""")  # As in `isNew ? "token" : "v2-cookie"`.
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)| +#")
_END_OF_BARE_VALUE = re.compile(r"[;&,](?=[A-Za-z ]+=)|[^\x00-\x7fÀ-ɏ]|\\n|\)\]")
_VARIABLE = re.compile(r"[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+")


def is_another_sense_of_pass(word: str, before: str) -> bool:
    """Whether a word is the "pass" of "tests must pass", "second pass" or "Status: PASS"."""
    if word == "PASS" and _BEFORE_A_RESULT.search(before):
        return True
    return word.lower() == "pass" and bool(_BEFORE_ANOTHER_PASS.search(before))


def _secret_value(assignment: re.Match[str]) -> Iterator[Span]:
    label = _label(assignment["name"])
    if label is None:
        return
    before = text_before(assignment, 12)
    if is_another_sense_of_pass(assignment["name"], before):
        return
    if before.lower().endswith("public ") or _IN_CONDITIONAL.search(before):
        return
    has_more_colons = before.endswith(":") or ":" in (assignment["bare"] or "").rstrip(":")
    if assignment[0].endswith(":") and has_more_colons and label is not _Label.PASSWORD:
        return  # It is part of a name such as `refresh_token:user:42`.
    if _IN_ARN.search(text_before(assignment, 100)):
        return
    span = Span(*assignment.span(assignment.lastgroup or "bare"))
    if assignment["bare"]:
        span = _trimmed(assignment.string, span, is_in_query=before.endswith(("?", "&")))
    if _is_secret(assignment, span, label):
        yield span


def _label(name: str) -> _Label | None:
    words = _QUALIFIER.sub("", " ".join(_WORD_OF_A_NAME.findall(name)).lower())
    if name in _SHELL_DIRECTORY_NAMES or _HARMLESS_NAME.search(words):
        return None
    if _PASSWORD_NAME.search(words):
        return _Label.PASSWORD
    if _TOKEN_NAME.search(words):
        return _Label.TOKEN
    return _Label.HINT if _HINT_NAME.search(words) else None


def _trimmed(text: str, span: Span, is_in_query: bool) -> Span:
    """An unquoted value, without the punctuation or the further parameters that follow it."""
    value = span.of(text)
    if is_in_query:
        value = value.partition("&")[0]
    value = _END_OF_BARE_VALUE.split(value, maxsplit=1)[0]
    return Span(span.start, span.start + len(value.rstrip(".,;:)}")))


def _is_secret(assignment: re.Match[str], span: Span, label: _Label) -> bool:
    value = span.of(assignment.string)[: values.MAX_JUDGED_CHARACTERS]
    is_abridged = assignment.string.startswith("...", span.end)
    if len(value) < 4 or is_abridged or values.is_stand_in(value):
        return False
    if label is _Label.HINT:
        if _names_a_session(assignment, value):
            return False
        return " " not in value and values.is_random(value) and not values.is_public_id(value)
    if label is _Label.PASSWORD:
        return values.is_password_like(value) or _sets_plain_password(assignment, span)
    if values.is_password_like(value) and values.could_be_token(value):
        return not re.fullmatch(r"0x[0-9a-fA-F]{40}", value)  # A currency token's public address.
    is_environment_variable = assignment["sign"] == "=" and assignment["name"].isupper()
    return is_environment_variable and len(value) >= 8


def _names_a_session(assignment: re.Match[str], value: str) -> bool:
    """Whether this is a session's id in a log or a command. After `=` it may be a cookie."""
    is_session = "session" in assignment["name"].lower()
    return is_session and assignment["sign"] != "=" and values.is_uuid(value)


def _sets_plain_password(assignment: re.Match[str], span: Span) -> bool:
    """Whether the syntax shows that plain words are a password, and not prose or code."""
    name = assignment["name"]
    value = span.of(assignment.string)
    if _VARIABLE.fullmatch(value) and " = " in assignment[0]:
        return False
    is_sentence = value.count(" ") > 1 and "phrase" not in name.lower() and not name.isupper()
    if is_sentence:
        return False
    is_quoted = not assignment["bare"]
    ends_line = _LINE_END.match(assignment.string, span.end)
    return is_quoted or assignment[0].endswith("=") or bool(ends_line)


def _assignment(rule_id: str, pattern: str) -> Rule:
    # The value is only looked at, not consumed, since it may hold the next assignment.
    value = (
        r"""\\?"(?P<double>[^"\n]*?)\\?"|'(?P<single>[^'\n]*)'|`(?P<code>[^`\n]*)`"""
        r"""|(?P<bare>[^\s"'`]{1,4096})"""
    )
    return Rule(rule_id, f"{pattern}(?={value})", locate=_secret_value)


_NAME = r"(?<![\w.-])(?P<name>[\w.-]{2,80}+)"
_CLOSING_MARKS = r"""\\?["'*`]{0,2}\]?"""
_TYPE_ANNOTATION = r"(?:: ?\w+(?= =))?"
RULES = (
    _assignment(
        "assignment",
        rf"{_NAME}{_CLOSING_MARKS}{_TYPE_ANNOTATION}[ \t]*(?P<sign>:=|=>|=(?!=)|:-?(?!//)|：)"
        r"(?:\*\*)?[ \t]*",
    ),
    _assignment("long-option", r"(?<![\w-])(?P<name>--[\w-]{2,60})(?P<sign>[ \t]+)"),
    _assignment(
        "set-command",
        r"\b(?:ENV|setx?|set -\w+|setenv|config(?:ure)? set)[ \t]+(?:\S{0,80}:)?"
        rf"{_NAME}(?P<sign>[ \t]+)",
    ),
    _assignment("argument-pair", rf"""\(\s*["']{_NAME}["'](?P<sign>,)\s*(?=["'])"""),
    _assignment(
        "name-and-value",
        rf"""\b(?:name|key)["']?[:=] ?["']?{_NAME}["']?,?\s+["']?value["']?(?P<sign>[:=]) ?""",
    ),
)

"""Judges a single word: could it be a secret, or does it only stand for one?"""

import re
from itertools import pairwise

from curator.guard.spans import MARKER

_STAND_IN = re.compile(
    r"""
    \$[{(].* | \$[A-Z_][A-Z0-9_]*(?:[/:.].*)? | \$[a-z_]+ | \$\d | \$env:.*   # shell variables
    | [#%]?\{.* | %\(.* | %\w+% | %s | <.* | \[.*\] | @\w+@ | __\w+__ | \(.*  # template slots
    | [:?]\w* | [*&!][A-Za-z_]+ | [|>][-+]?                                   # SQL, YAML syntax
    | (?:~|\.\.?)/.* | /[a-z_.][\w.-]*(?:/[\w.@-]*)+ | [A-Z]:\\.*             # paths
    | [\w./-]+\.(?:pem|key|crt|p12|jks|json|ya?ml|toml|txt|env|md|py|[jt]sx?|go|rs|rb|sh|enc)
    | (?:[a-z][a-z0-9_-]*/)+[a-z][a-z0-9_#-]*
    | [a-z][a-z0-9+]*://.* | (?:arn|vault|ssm|env|file|secret|keychain|ref\+\w+):.*
    | [A-Za-z_]\w*(?:\.\w+)+[(\[].* | [A-Za-z_]+\((?:\).*|[a-z_]+=.*)
    | ENC[\[(].* | [A-Za-z_][\w.:]*[(\[](?:["'].*|[a-z_.(]*|[A-Z_]*|\d*)[)\]]*  # calls, lookups
    | (?:[A-Za-z_]+[0-9]?\??\.)+[A-Za-z_]+!? | (?:process|os|env|secrets|var)\.[\w.]+
    | [A-Z][A-Z0-9]*(?:_[A-Z]+[0-9]?)+                                        # a variable's name
    | --?[a-z][a-z-]*
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"""
    (?:^|[^a-z])(?:your|example|sample|dummy|fake|placeholder|redacted|replace|insert|todo|tbd)
    (?![a-z0-9]) | ^your[a-z]+$ | change[-_]?(?:me|it|this)$ | [-_]here$ | example(?:key)?$
    | x{5} | ^x+$ | [-_]x{3,}$ | \*{3} | \.{3} | … | •{3} | 0{12}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_SECRET = re.compile(
    r"(?:[a-z]+[_-]|my|the|new|old|db|user|api|access)*(?:pass(?:word|wd)?|pwd?|token|secret|key)s?"
    r"|true|false|yes|no|on|off|null|none|nil|undefined|empty|required|optional|string|str|text"
    r"|int|bool(?:ean)?|bytes|any|secretstr|varchar|unset|hidden|masked|disabled|enabled|include",
    re.IGNORECASE,
)
_JARGON = re.compile(
    r"(?:sha|md|aes|rsa|hs|rs|es|ps|utf|base|oauth|argon|pbkdf|ed|x|v|s|ec|k|tls|ipv|fido|auth|rfc"
    r"|iso|pkcs|hmac-sha|scram-sha|python|u?int|http)[-#]?\d+[a-z]{0,2}(?:[-.][a-z0-9]+)*"
    r"|\d+[-+]?(?:[a-z]{1,2}|bits?|bytes?|chars?|characters?|digits?|min|minutes?|hours?|days?)"
    r"|[a-z]+(?:-[a-z]+)*\?|[12](?:password|fa)|[\d.:/-]+(?:t[\d:.]+z?)?|(?-i:[A-Z]{2,8})-\d{1,5}"
    r"|(?-i:[A-Z]{2,8})(?:-\d{1,4}[a-z]?){2,}|[a-z]+(?:[-_][a-z]+)*[-_](?:v\d{1,2}|\d|20\d\dq\d)",
    re.IGNORECASE,
)
_SLUG = re.compile(r"[A-Za-z]{2,}\d{0,2}(?:[-_.:/](?:[A-Za-z]?[a-z]*\d{0,4}|[A-Z]+)){2,12}")
_PUBLIC_ID = re.compile(r"[a-z]{2,8}_[A-Za-z0-9]{14,28}|sha\d+[-:].*|(?:pk|cs|phc|pub)[_.].*")
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
HEX = re.compile(r"[0-9a-f]+", re.IGNORECASE)


def is_stand_in(value: str) -> bool:
    """Whether this is a reference, a placeholder or a type, where a secret could have been."""
    return bool(
        _STAND_IN.fullmatch(value)
        or is_placeholder(value)
        or _NAMES_A_SECRET.fullmatch(value)
        or MARKER.match(value)
    )


def is_slug(value: str) -> bool:
    """Whether this is a name made of words, such as `orders.created.v1`."""
    return bool(_SLUG.fullmatch(value))


def is_public_id(value: str) -> bool:
    """Whether this looks generated, but names something rather than unlocks it."""
    return bool(_PUBLIC_ID.fullmatch(value))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value))


def is_password_like(value: str) -> bool:
    """Whether a word is unlike language: it mixes letters with digits or symbols."""
    if len(value) < 6 or not value.isascii() or _JARGON.fullmatch(value) or is_stand_in(value):
        return False
    has_letters = re.search(r"[A-Za-z]", value)
    return bool(has_letters and re.search(r"[\d!@#$%^&*+?~]", value)) or is_random(value)


def is_random(value: str) -> bool:
    """Whether a word looks generated: long, and changing often between cases and digits."""
    if len(value) < 16 or is_placeholder(value):
        return False
    if HEX.fullmatch(value) or UUID.fullmatch(value):
        return not value.isdigit()
    body = max(re.split(r"[-_./:]", value), key=len)
    if len(body) < 12:
        body = value
    in_words = sum(map(len, re.findall(r"[A-Z][a-z]{3,}|[a-z]{4,}", body)))
    classes = [(c.isdigit(), c.isupper()) for c in body if c.isalnum()]
    changes = sum(a != b for a, b in pairwise(classes))
    if body == value and re.fullmatch(r"[a-z0-9]{1,11}(?:[-_./:][a-z0-9]{1,11})+", value):
        return False
    if body.islower() or body.isupper():
        return changes >= 4
    return changes >= len(body) * 0.3 and in_words < len(body) * 0.65

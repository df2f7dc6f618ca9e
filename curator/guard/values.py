"""Judges a single word: could it be a secret, or does it only stand for one?"""

import re
from itertools import pairwise

from curator.guard.rules import Rule, any_of
from curator.guard.spans import MARKER

MAX_JUDGED_CHARACTERS = 300
"""One very long word may hold thousands of matches, so only its start is looked at each time."""

_NAME = r"[A-Za-z][a-z]*(?:[A-Z][a-z]{2,})*\d{0,3}[a-z]{0,3}"  # As in `v3` or `orderList2`.
_SEGMENT = rf"(?>(?:[-_.@\[\]()]|(?:(?>{_NAME})|[A-Z]{{2,}}\d*|\d+)(?![A-Za-z0-9]))+)"
_SECRET_NOUN = r"(?:pass(?:word|wd|phrase)?|pwd?|token|secret|key|credential|auth)s?"

STAND_INS = (
    Rule("shell-variable", r"\$(?:[{(].*|[A-Z_][A-Z0-9_]*(?:[/:.].*)?|[a-z_]+|\d|env:.*)"),
    Rule(
        "template-slot",
        r"(?:[#%]|f\")?\{.*|%\(.*|%\w+%|%s|@\w+@|__\w+__|[a-z_:./-]+\{[A-Za-z_]+\}.*",
    ),
    Rule(
        "bracketed",
        r"\(.*|<[^>]*>.*|<[\w.-]*|<[<%?=].*|\[.*\]|\[\"[\w.-]*\".*|[a-z_:./-]+<[a-z][\w -]*>.*"
        r"|\[[\^.].*",  # The start of a character class, or of a `jq` filter.
    ),
    Rule("markdown-link", r"[\[\w*.-]+\]\((?:[\w./#-]+\.md|https?:|\.{0,2}/).*"),
    Rule("between-two-strings", r" .*|[)}]{2}[).;,].*"),
    Rule("sql-or-yaml-syntax", r"[:?]\w*|[*&!][A-Za-z_]+|[|>][-+]?"),
    Rule("bold-label", r"\*\*[A-Za-z-]+(?::\*\*)?"),
    Rule("rooted-path", r"(?:~|\.\.?)/.*|/(?:[a-z_.][\w.-]*|[A-Z][a-z]{4,})(?:/[\w.@-]*)+"),
    Rule("windows-path", r"[A-Z]:[\\/].*|~?(?:\\+[\w.$-]+)+"),
    Rule(
        "relative-path",
        rf"(?:[a-z][a-z0-9_-]*/)+[a-z][a-z0-9_#-]*|(?:{_SEGMENT}/){{2,}}(?:{_SEGMENT})?",
    ),
    Rule("package-name", r"@[a-z][a-z0-9-]*/[a-z][\w./@-]*|[a-z][a-z0-9./-]*@[v^~]?\d+\.[\d.x]+"),
    # No base64 alphabet has both a slash and one of these other signs.
    Rule("path-with-generated-parts", r"(?=.*[-_.@])[a-z]{3}[a-z0-9_.-]*/[\w./@:-]*"),
    Rule(
        "file-name",
        r"[\w./-]+\.(?:pem|key|crt|p12|jks|json|ya?ml|toml|txt|env|md|py|[jt]sx?|go|rs|rb|sh|enc)"
        r"(?::\d+)*"
        rf"|{_SEGMENT}/[\w.-]+\.[a-z]{{1,6}}",
    ),
    Rule(
        "glob",
        r"[\w./@{},\[\]()*-]*(?:\*\*/\S*|/\*+(?:/\S*)?|\*\.[a-z{][a-z0-9.{},]*)|[\w.-]+[-_.]\*",
    ),
    Rule(
        "reference", r"[a-z][a-z0-9+]*://.*|(?:arn|vault|ssm|env|file|secret|keychain|ref\+\w+):.*"
    ),
    Rule(
        "call-or-lookup",
        r"[#@]?[A-Za-z_]\w*(?:\??\.\w+)+[(\[<].*|[A-Za-z_]+\((?:\).*|[a-z_]+=.*|--.*)|ENC[\[(].*"
        r"|[A-Za-z_][\w.:]*[(\[](?:[\"'].*|[a-z_.(]*|[A-Z_]*|[\d:]*)[)\]]*|[A-Za-z_]+\[\d+\]\.\w+"
        r"|(?:[a-z]{3,}(?:[A-Z]+[a-z]+)*|[A-Z-]{3,}\d*)\((?:[A-Za-z][A-Za-z.]*\)?|\{.*)",
    ),
    Rule(
        "attribute",
        r"[*&]?(?:[A-Za-z_]+\d?\??\.)+[A-Za-z_]+!?|(?:process|os|env|secrets|var)\.[\w.]+",
    ),
    Rule("private-member", r"[#@$][a-z]+(?:[A-Z][a-z]+)+"),
    Rule("constant-name", r"[A-Z][A-Z0-9]*(?:_[A-Z]+\d?)+"),
    Rule("namespaced-key", r"(?:[a-z_]{3,}:){2,}.*"),
    Rule("chinese-or-japanese-words", "[\u3040-\u30ff\u4e00-\u9fff]+"),
    Rule("option", r"--?[a-z][a-z-]*|--[a-z]+\d{0,3}(?:-[a-z]+\d{0,3})*"),
    Rule(
        "command",
        r"(?:p?npm|npx|yarn|bun|make|cargo|go|git|python3?|uv|pip|docker|openssl) .*"
        r"|[a-z.][\w./-]*(?: \S+)*? (?:--?[a-z]|&& |\| ).*",
    ),
    Rule(
        "name-of-a-secret",
        r"(?i:(?:[a-z]+[_ -])*(?:my|the|new|old|db|user|api|access|secure|strong){0,3}"
        rf"{_SECRET_NOUN}\??)",
    ),
    Rule(
        "keyword-or-type",
        r"(?i:true|false|yes|no|on|off|null|none|nil|undefined|empty|required|optional|string|str"
        r"|text|int|bool(?:ean)?|bytes|any|secretstr|varchar|unset|hidden|masked|disabled|enabled"
        r"|include)",
    ),
)
PLACEHOLDERS = (
    Rule(
        "placeholder-word",
        r"(?i:(?<![a-z])(?:your|example|sample|dummy|fake|placeholder|redacted|replace|insert|todo"
        r"|tbd)(?![a-z0-9])|^your[a-z]+$|[-_]here$|example(?:key)?$)",
    ),
    Rule("change-me", r"(?i:change[-_]?(?:me|it|this)$|change[-_](?:me|it|this|in)[-_])"),
    Rule(
        "test-value",
        r"(?i:^(?:test|mock)(?:[-_][a-z]+)*[-_](?:key|token|secret)(?:[-_]?(?:abc|123)\w{0,6})?$)",
    ),
    Rule("filler", r"(?i:x{5}|^x+$|[-_]x{3,}$)|\*{3}|\.{3}|…|•{3}|0{12}"),
)
JARGON = (
    Rule(
        "standard",
        r"(?i:(?:sha|md|aes|rsa|hs|rs|es|ps|utf|base|oauth|argon|pbkdf|ed|x|v|s|ec|k|tls|ipv?|fido"
        r"|auth|rfc|iso|pkcs|hmac-sha|scram-sha|chacha|python|u?int|http)"
        r"[-#]?\d+[a-z]{0,2}(?:[-./][a-z0-9]{1,10})*|[12](?:password|fa)[a-z-]*)",
    ),
    Rule(
        "quantity",
        r"(?i:\d+[-+]?(?:[a-z]{1,2}|min|(?:bit|byte|char|character|digit|minute|hour|day)s?)"
        r"|\$?\d[\d.,]*/[a-z]+|[a-z]+/\d+(?:s|sec|min|h|d))",
    ),
    Rule("question", r"(?i:[a-z]+(?:-[a-z]+)*\?)"),
    Rule("date", r"(?i:[\d.:/-]+(?:t[\d:.]+z?)?)"),
    Rule("ticket", r"[A-Z]{2,8}(?:-\d{1,5}|(?:-\d{1,4}[A-Za-z]?){2,})"),
    Rule("versioned-name", r"(?i:[a-z]+(?:[-_][a-z]+)*[-_](?:v\d{1,2}|\d|20\d\dq\d))"),
)
PUBLIC_IDS = (
    Rule("resource-id", r"[a-z]{2,8}_[A-Za-z0-9]{14,28}|[a-z][a-z-]*-[a-z0-9]{8,24}"),
    Rule("digest", r"sha\d+[-:].*"),
    Rule("commit-range", r"[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}"),
    Rule("publishable-key", r"(?:pk|cs|phc|pub|sb_publishable)[_.].*"),
    Rule("ledger-address", r"0x[0-9a-fA-F]{40}|did:.*|z6Mk\w+|Qm\w{44}|bafy\w{50,}"),
)

_STAND_IN = any_of("stand-in", STAND_INS)
_PLACEHOLDER = any_of("placeholder", PLACEHOLDERS)
_JARGON = any_of("jargon", JARGON)
_PUBLIC_ID = any_of("public-id", PUBLIC_IDS)
_SLUG = re.compile(r"[A-Za-z]{2,}\d{0,2}(?:[-_.:/](?:[A-Za-z]?[a-z]*\d{0,4}|[A-Z]+)){2,12}")
_CAMEL_CASE = re.compile(r"[a-z]*(?:[A-Z](?:[a-z]{2,}|[aeiouy]|(?<=[AIOU])[a-z]))+")
_SHORT_PARTS = re.compile(r"[a-z0-9]{1,11}(?:[-_./:][a-z0-9]{1,11})+")
_NAMES_WITH_SLASHES = re.compile(r"(?=.*[a-z]{6})[A-Za-z]{1,11}(?:/[A-Za-z]{1,11})+")
_JOINED_WORDS = re.compile(r"[A-Za-z][a-z]+(?:\d?[A-Z][a-z]{2,})+!?")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]+", re.IGNORECASE)


def is_stand_in(value: str) -> bool:
    """Whether this is code, a path, a placeholder or a type, where a secret could have been."""
    value = value[:MAX_JUDGED_CHARACTERS]
    return bool(_STAND_IN.regex.fullmatch(value) or is_placeholder(value) or MARKER.match(value))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.regex.search(value))


def is_slug(value: str) -> bool:
    """Whether this is a name made of words, such as `orders.created.v1`."""
    return bool(_SLUG.fullmatch(value))


def is_public_id(value: str) -> bool:
    """Whether this looks generated, but names something rather than unlocks it."""
    return bool(_PUBLIC_ID.regex.fullmatch(value))


def is_identifier(value: str) -> bool:
    """Whether this reads as joined words, such as `convertUInt32ToDouble`."""
    longest_part = max(re.split(r"[-_./]", value), key=len)
    words = "".join(re.findall(r"[A-Z]?[a-z]{2,}", longest_part))
    vowels = re.findall("(?i)[aeiou]", words)
    return len(words) >= len(longest_part) * 0.7 and len(vowels) >= len(words) * 0.3


def is_hash(value: str) -> bool:
    """Whether this has the shape of a hash or a UUID, which some secrets have too."""
    return bool(_HEX.fullmatch(value)) or is_uuid(value)


def is_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value))


def could_be_token(value: str) -> bool:
    """Whether a program could have issued this. Only a person picks a name or a sentence."""
    return not (is_slug(value) or _JOINED_WORDS.fullmatch(value) or value.count(" ") > 1)


def is_password_like(value: str) -> bool:
    """Whether a word is unlike language: it mixes letters with digits or symbols."""
    if len(value) < 6 or not value.isascii():
        return False
    is_mixed = re.search(r"[A-Za-z]", value) and re.search(r"[\d!@#$%^&*+?~]", value)
    if not (is_mixed or is_random(value)):
        return False
    return not _JARGON.regex.fullmatch(value) and not is_stand_in(value)


def is_random(value: str) -> bool:
    """Whether a word looks generated: long, and changing often between cases and digits."""
    if len(value) < 16 or is_placeholder(value):
        return False
    if is_hash(value):
        return not value.isdigit()
    if _SHORT_PARTS.fullmatch(value) or _NAMES_WITH_SLASHES.fullmatch(value):
        return False
    body = max(re.split(r"[-_./:]", value), key=len)
    if len(body) < 12:
        body = value
    kinds = [(sign.isdigit(), sign.isupper()) for sign in body if sign.isalnum()]
    changes = sum(left != right for left, right in pairwise(kinds))
    if body.islower() or body.isupper():
        return changes >= 4
    if _CAMEL_CASE.fullmatch(body):
        return False
    letters_in_words = sum(map(len, re.findall(r"[A-Z][a-z]{3,}|[a-z]{4,}", body)))
    return changes >= len(body) * 0.3 and letters_in_words < len(body) * 0.65

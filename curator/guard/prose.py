"""Secrets that are told in a sentence, such as "the staging password is …"."""

import re
from collections.abc import Iterator

from curator.guard import values
from curator.guard.spans import Span

_MENTION = re.compile(
    r"(?<![A-Za-z])(?:(?P<password>pass(?:word|wd|phrase|code)?|pwd?|creds|credentials|log ?in"
    r"|sign in|secret|passwort|contraseña|mot de passe|senha|пароль|密码|口令|パスワード|비밀번호)"
    r"|tokens?|secrets|(?:api)?keys?|pat|credential|密钥|令牌|トークン)"
    r"(?:['’]s)?(?![A-Za-z])",
    re.IGNORECASE,
)
_HARMLESS_KIND = re.compile(
    r"(?i)(?<![a-z])(?:public|publishable|primary|foreign|cache|sort|partition|idempotency|host|site|object"
    r"|gpg|pgp|kms|page|pagination|flag|tests?|checks?|to|should|must)[\W_](?=key|token|pass\b)"
)
_WORD = re.compile(r"""(?P<mark>["'`])(?P<quoted>[^"'`\n]{1,300})(?P=mark)|[!-~]+|[^\W!-~]+""")
_SENTENCE_END = re.compile(r"[.?!](?=\s+[A-Z])|\n\s*\n|。")
_LINKS = {"is", "are", "was", "it's", "to", "now", "still", "just", "be", "as", "with", "use"}
_LINKS |= {"enter", "type", "try"}
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:commit|sha\d*|hash|digest|checksum|id|uuid|fingerprint|public|publishable|version"
    r"|ticket|issue|pr|branch|named|called|ssh-\w+|in|at|on|from|under|see|by|via|since)"
    r"(?: the)?\W*$"
)
_STATED = re.compile(r"(?: (?:for|of|on)(?: \S+){1,4})?(?: is| was| (?:is )?set to| to)?(?: now)? ")
_SAID_FIRST = re.compile(r"([!-~]{6,}) (?:is|as) (?:the|my|our|your|its)(?: \w+){0,3} $")
_ENDS_THE_PHRASE = re.compile(r"\W*$|[.,;)]| (?:for|of|on|to|when|and|in)\b")
_LOGIN_PAIR = re.compile(r"(?i)\b(?:account|user|login|admin|sign in)\b[^\n/]{1,60}? / ")
_LOGIN_NAME = re.compile(
    r"(?i)\b(?:user(?:name)?|login|as)(?: is|:)? (?!with |and |by )\S+?,? "
    r"(?:(?:and|with) )?(?:the )?$"
)
_ENGLISH = re.compile(r"(?:ed|ing|al|y|ion|[ae]nt|ive|ble|ous|less|ect|ary|where|ate|ic|ure|ete)$")
_REACH = 160
_JUDGED_BY = 300
"""Characters of a word. One long word may hold thousands of mentions, and each looks at it."""
_WORDS_IN_REACH = 13
_WORDS_IN_A_BARE_REPLY = 6


def find(text: str) -> Iterator[Span]:
    for login in _LOGIN_PAIR.finditer(text):
        word = _WORD.match(text, login.end())
        if word and values.is_password_like((span := _unwrapped(word)).of(text)):
            yield span
    for mention in _MENTION.finditer(text):
        before = text[max(0, mention.start() - _REACH) : mention.start()]
        kind = _HARMLESS_KIND.search(before[-14:] + mention[0])
        # In `routing_key: …` the whole name decides, which is the business of `labels`.
        in_name = before.endswith(("_", ":")) and text.startswith((":", "="), mention.end())
        if not in_name and not (kind and kind.end() == len(before[-14:])):
            yield from _said_after(text, mention)
            yield from _said_before(text, mention, before)


def in_reply(question: str, reply: str) -> list[str]:
    """Secrets in a short reply, which only the question before it gives away."""
    words = [_unwrapped(word).of(reply) for word in _WORD.finditer(reply[:_REACH])]
    if len(words) > _WORDS_IN_A_BARE_REPLY or not _MENTION.search(question[-2 * _REACH :]):
        return []
    return [word for word in words if values.is_password_like(word) and "/" not in word]


def _said_after(text: str, mention: re.Match[str]) -> Iterator[Span]:
    reach = mention.end() + _REACH
    stop = _SENTENCE_END.search(text, mention.end(), reach)
    previous = ":"
    for _, word in zip(range(_WORDS_IN_REACH), _WORD.finditer(text, mention.end()), strict=False):
        if word.start() >= (stop.start() if stop else reach):
            return
        between = text[mention.end() : word.start()]
        is_part_of_mention = not between and word[0][0] not in ":="
        if not is_part_of_mention and not _POINTS_ELSEWHERE.search(between):
            span = _unwrapped(word)
            linked = previous.lower() in _LINKS or previous[-1] in ":=/-" or not previous.isascii()
            if _is_secret(span.of(text), mention, linked) or _is_spelled_out(word, span, mention):
                yield span
        previous = word[0]


def _said_before(text: str, mention: re.Match[str], before: str) -> Iterator[Span]:
    said = _SAID_FIRST.search(before)
    if said and _ENDS_THE_PHRASE.match(text, mention.end()):
        word = _WORD.match(text, mention.start() - len(said[0]))
        if word and _is_secret((span := _unwrapped(word)).of(text), mention, linked=True):
            yield span


def _unwrapped(word: re.Match[str]) -> Span:
    """A word without the quotes, emphasis and punctuation around it."""
    if word["quoted"]:
        return Span(*word.span("quoted"))
    bare = word[0].lstrip("(:=\"'`").removeprefix("**")
    start = word.end() - len(bare)
    return Span(start, start + len(bare.rstrip(".,;:)\"'`").removesuffix("**")))


def _is_secret(value: str, mention: re.Match[str], linked: bool) -> bool:
    """`linked` says that the sentence presents this word as the value."""
    value = value[:_JUDGED_BY]
    if re.search(r" |=[^=]|://|@[\w-]+\.[a-z]{2}", value) or values.is_stand_in(value):
        return False
    if values.is_random(value):
        is_hash = values.HEX.fullmatch(value) or values.UUID.fullmatch(value)
        return linked or not (is_hash or values.is_public_id(value))
    could_be = mention["password"] or (len(value) >= 12 and not values.is_slug(value))
    return linked and bool(could_be) and values.is_password_like(value)


def _is_spelled_out(word: re.Match[str], span: Span, mention: re.Match[str]) -> bool:
    """A password of plain words or digits, which only its setting tells from prose."""
    text, value = word.string, span.of(word.string)
    if not (
        re.fullmatch("pass(?:word|phrase|code)", mention[0], re.IGNORECASE)
        and _STATED.fullmatch(text, mention.end(), word.start())
        and len(value) >= 4
        and not values.is_stand_in(value)
    ):
        return False
    if word["quoted"] or re.fullmatch(r"\d{4,}|[a-z]+(?:-[a-z]+){3,}", value):
        return True
    # As in "user analyst, password pepperlantern", or "the password is pepperlantern".
    follows_login = _LOGIN_NAME.search(text, max(0, mention.start() - 60), mention.start())
    is_compound = len(value) >= 10 and value.isalpha() and text.endswith(" is ", 0, word.start())
    ends_clause = re.match(r"[.,;)]|\s*$|\n", text[span.end : span.end + 2])
    return bool((follows_login or is_compound) and ends_clause and not _ENGLISH.search(value))

"""Secrets that are told in a sentence, such as "the staging password is …".

A rule starts from a mention of a secret and looks at the words near it. A word that looks generated
needs little more. One that only looks like a password must be presented as the mention's value.
"""

import re
from collections.abc import Iterator
from itertools import islice

from curator.guard import labels, values
from curator.guard.rules import Rule, text_before
from curator.guard.spans import Span

_REACH_CHARACTERS = 160
_REACH_WORDS = 13
_MAX_REPLY_WORDS = 6

_MENTION = (
    r"(?i)(?<![a-z0-9])(?:(?P<password>pass(?:word|wd|phrase|code)?|pwd?|creds|credentials|log ?in"
    r"|sign in|secret|passwort|contrase[ñÑ]a|mot de passe|senha|(?u:пароль)"
    r"|密码|口令|パスワード|비밀번호)"
    r"|tokens?|secrets|(?:api)?keys?|pat|credential|密钥|令牌|トークン)(?:['’]s)?(?![a-z])"
)
_BEFORE_HARMLESS_KEY = re.compile(rf"(?i)(?<![a-z])(?:{labels.PUBLIC_KINDS})[\W_]$")
_WORD = re.compile(r"""(?P<mark>["'`])(?P<quoted>[^"'`\n]{1,300})(?P=mark)|[!-~]+|[^\W!-~]+""")
_SENTENCE_END = re.compile(r"[.?!](?=\s+[A-Z])|\n\s*\n|。")
_INTRODUCES_NEXT_LINE = re.compile(r"[*`]*[:：]|[^\n]*(?:[:：][*`]*|\b(?:is|are|to)) *\n")
_LINKING_WORDS = frozenset(
    "is are was it's to now still just be as with use enter type try ist es est".split()
)
_STATES_THE_VALUE = re.compile(
    r"""[*`"']*(?: \([^)\n]*\)| (?:for|of|on)(?: \S+){1,4}?)?"""
    r"(?: (?:is|was|set|to|now|still))*(?:\W*|[^!-~]{1,4}\W*)"
)
NAMES_AN_ID = re.compile(
    r"(?:(?<![A-Za-z])(?i:commit|sha\d*|hash|digest|checksum|id|uuid|fingerprint|version|ticket"
    r"|issue|pr|branch|(?:public|publishable)(?: key)?|ssh-\w+)|[a-z]I[dD]|Hash)(?: is)?\W*$"
)
"""Matches the end of a text whose next word is an id."""
_NAMES_A_PLACE = re.compile(
    r"(?i)\b(?:named|called|in|at|on|from|under|see|by|via|since)(?: the)?\W*$"
)
_NOT_ONE_VALUE = re.compile(r" |[a-z]\"|=[^=]|://|@[\w-]+\.[a-z]{2}")
_SIGN_OF_CODE = re.compile(r"[(){}\[\]|\\]")
_ANOTHER_FIELD = re.compile(r"""["'`],\s+["']?\w+["']?:\s*$""")
_STATED = re.compile(r"(?: (?:for|of|on)(?: \S+){1,4})?(?: is| was| (?:is )?set to| to)?(?: now)? ")
_VALUE_FIRST = re.compile(r"([!-~]{6,}) (?:is|as) (?:the|my|our|your|its)(?: \w+){0,3} $")
_ENDS_THE_PHRASE = re.compile(r"\W*$|[.,;)]| (?:for|of|on|to|when|and|in)\b")
_AFTER_LOGIN_NAME = re.compile(
    r"(?i)\b(?:user(?:name)?|login|as)(?: is|:)? (?!with |and |by |the |an? )\S+?,? "
    r"(?:(?:and|with) )?(?:the )?$"
)
_ENGLISH_ENDING = re.compile(
    r"(?:ed|ing|al|y|ion|[ae]nt|ive|ble|ous|less|ect|ary|where|ate|ic|ure|ete)$"
)


def in_reply(question: str, reply: str) -> list[str]:
    """Secrets in a short reply, which only the question before it gives away."""
    words = [_unwrapped(word).of(reply) for word in _WORD.finditer(reply[:_REACH_CHARACTERS])]
    if len(words) > _MAX_REPLY_WORDS or not re.search(_MENTION, question[-2 * _REACH_CHARACTERS :]):
        return []
    return [word for word in words if values.is_password_like(word) and "/" not in word]


def _next_word(match: re.Match[str]) -> Iterator[Span]:
    word = _WORD.match(match.string, match.end(), match.end() + values.MAX_JUDGED_CHARACTERS)
    if word:
        yield _unwrapped(word)


def _value_after(mention: re.Match[str]) -> Iterator[Span]:
    if _is_harmless(mention):
        return
    text = mention.string
    end = mention.end() + _REACH_CHARACTERS
    sentence_end = _SENTENCE_END.search(text, mention.end(), end)
    if sentence_end:
        end = sentence_end.start()
    previous = ":"
    for word in islice(_WORD.finditer(text, mention.end()), _REACH_WORDS):
        if word.start() >= end:
            return
        between = text[mention.end() : word.start()]
        is_rest_of_mention = not between and word[0][0] not in ":="
        span = _unwrapped(word)
        if not is_rest_of_mention and not text.startswith("...", span.end):
            is_presented = _presents_value(mention, between, previous)
            is_secret = _is_secret(span.of(text), mention, is_presented)
            is_secret = is_secret or _is_plain_password(word, span, mention)
            if is_secret and not (NAMES_AN_ID.search(between) or _NAMES_A_PLACE.search(between)):
                yield span
        previous = word[0]


def _value_before(mention: re.Match[str]) -> Iterator[Span]:
    text = mention.string
    if not _ENDS_THE_PHRASE.match(text, mention.end()) or _is_harmless(mention):
        return
    statement = _VALUE_FIRST.search(text_before(mention, _REACH_CHARACTERS))
    if not statement:
        return
    word = _WORD.match(text, mention.start() - len(statement[0]))
    if word:
        span = _unwrapped(word)
        if _is_secret(span.of(text), mention, is_presented=True):
            yield span


def _is_harmless(mention: re.Match[str]) -> bool:
    before = text_before(mention, 14)
    after = mention.string[mention.end() : mention.end() + 1]
    if before.endswith(("_", ":")) and after in (":", "="):
        return True  # In `routing_key: …` the whole name decides, and `labels` judges that.
    if not mention["password"]:
        return bool(_BEFORE_HARMLESS_KEY.search(before))
    is_in_path = before.endswith("/") and after in ("/", "@", "\n")
    return is_in_path or labels.is_another_sense_of_pass(mention[0], before)


def _presents_value(mention: re.Match[str], between: str, previous: str) -> bool:
    """Whether the words after a mention present the next word as its value."""
    if "\n" in between and not _INTRODUCES_NEXT_LINE.match(between):
        return False
    if _ANOTHER_FIELD.search(between):
        return False  # As in `pwd: "/tmp", theme: "dark2"`.
    is_other_script = previous.isalpha() and not previous.isascii()
    if not (previous.lower() in _LINKING_WORDS or previous[-1] in ":=/-" or is_other_script):
        return False
    # "Key" and "token" are everyday words, as in "Key files: …", so nothing may come between.
    return bool(mention["password"] or _STATES_THE_VALUE.fullmatch(between))


def _unwrapped(word: re.Match[str]) -> Span:
    """A word without the quotes, emphasis and punctuation around it."""
    if word["quoted"]:
        return Span(*word.span("quoted"))
    bare = word[0].lstrip("(:=\"'`").removeprefix("**")
    start = word.end() - len(bare)
    return Span(start, start + len(bare.rstrip(".,;:)\"'`").removesuffix("**")))


def _is_secret(value: str, mention: re.Match[str], is_presented: bool) -> bool:
    value = value[: values.MAX_JUDGED_CHARACTERS]
    if not values.is_password_like(value) or _NOT_ONE_VALUE.search(value):
        return False
    if values.is_random(value):
        is_id = values.is_hash(value) or values.is_public_id(value)
        return is_presented or not (is_id or _SIGN_OF_CODE.search(value))
    could_be_token = len(value) >= 12 and values.could_be_token(value)
    return is_presented and bool(mention["password"] or could_be_token)


def _is_plain_password(word: re.Match[str], span: Span, mention: re.Match[str]) -> bool:
    """A password of plain words or digits, which only the sentence around it tells from prose."""
    if mention[0].lower() not in ("password", "passphrase", "passcode"):
        return False
    text = word.string
    value = span.of(text)
    if not _STATED.fullmatch(text, mention.end(), word.start()):
        return False
    if len(value) < 4 or values.is_stand_in(value):
        return False
    if word["quoted"] or re.fullmatch(r"\d{4,}|[a-z]+(?:-[a-z]+){3,}", value):
        return True
    # As in "user analyst, password pepperlantern", or "the password is pepperlantern".
    follows_login = _AFTER_LOGIN_NAME.search(text_before(mention, 60))
    is_compound = len(value) >= 10 and value.isalpha() and text.endswith(" is ", 0, word.start())
    ends_clause = re.match(r"[.,;)]|\s*$|\n", text[span.end : span.end + 2])
    return bool(
        (follows_login or is_compound) and ends_clause and not _ENGLISH_ENDING.search(value)
    )


RULES = (
    Rule(
        "login-pair",
        r"(?i)\b(?:account|user|login|admin|sign in)\b[^\n/]{1,60}? / ",
        values.is_password_like,
        _next_word,
    ),
    Rule("value-after-mention", _MENTION, locate=_value_after),
    Rule("value-before-mention", _MENTION, locate=_value_before),
)

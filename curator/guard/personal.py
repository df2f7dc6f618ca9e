"""Finds personal e-mail addresses, and phone, card, bank and national id numbers."""

import re
from collections.abc import Callable, Iterator

from curator.guard.spans import Span, matches

_LETTER = "A-Za-z0-9À-ɏ_"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}.%+-])(?<!://)(?P<local>[{_LETTER}](?:[{_LETTER}.%+'-]{{0,63}}+))"
    rf"@(?P<host>(?:[{_LETTER}-]{{1,63}}\.){{1,8}}[A-Za-z]{{2,24}})"
    rf"(?![{_LETTER}-]|:[\w/~]|\.[A-Za-z0-9])"
)
_ROLES = frozenset(
    """
    abuse accounts admin administrator alert alerts all api app backend billing bot bounces bugs
    build builds careers ci compliance contact data dba demo deploy design dev developers devops
    devs docs donotreply email eng engineering example feedback finance foo frontend git hello help
    helpdesk hostmaster hr incident incidents info infra it jobs legal list mail maintainers
    marketing me monitoring name newsletter noc noreply notifications notify office oncall ops
    orders pager payments platform postmaster press privacy product qa release releases reports
    root sales secops security service someone sre staff support sysadmin system team test user
    username webmaster you
    """.split()
)
_NOT_A_MAILBOX = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|[jt]sx?|css|json|service|timer|socket|local|internal|patch)$"
    r"|gserviceaccount\.com$|noreply\.|googlegroups\.com$|^lists?\.|^openssh\.com$|^v?\d+\.",
    re.IGNORECASE,
)
_REMOTE_LOGIN = re.compile(r"\b(?:ssh|scp|sftp|rsync|mosh)\b(?: +(?:-\S+|\S*[\d/.]\S*|to|as))* +$")
_TEST_CARD = re.compile(r"(?i)\b(?:test|sandbox)\b[^.\n]{0,40}$")


def _digits(value: str) -> list[int]:
    return [int(character) for character in value if character.isdecimal()]


def _passes_luhn(value: str) -> bool:
    digits = _digits(value)[::-1]
    return (sum(digits[::2]) + sum(sum(divmod(2 * d, 10)) for d in digits[1::2])) % 10 == 0


def _is_iban(value: str) -> bool:
    plain = value.replace(" ", "")
    return int("".join(str(int(c, 36)) for c in plain[4:] + plain[:4])) % 97 == 1


def _is_chinese_id(value: str) -> bool:
    total = sum(digit * 2 ** (17 - at) for at, digit in enumerate(_digits(value[:17])))
    return "10X98765432"[total % 11] == value[17].upper()


def _is_spanish_id(value: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(value[:8]) % 23] == value[-1]


def _has_digits(least: int, most: int) -> Callable[[str], bool]:
    return lambda value: least <= len(_digits(value)) <= most and not _DATE_OR_IP.match(value)


def _number(pattern: str) -> re.Pattern[str]:
    """A pattern that matches only where it is not part of a longer number or name."""
    return re.compile(rf"(?<![\w+-])(?<!\d[.,])(?:{pattern})(?![\w]|[.,-]\d|-\w)", re.ASCII)


def _after(words: str, pattern: str) -> re.Pattern[str]:
    """A pattern that matches only shortly after one of some words."""
    return re.compile(rf"(?i:{words})[^\d\n.]{{0,30}}?\.? ?(?<![\w-])({pattern})(?!\w)", re.ASCII)


_DATE_OR_IP = re.compile(r"\d{4}-\d\d-\d\d|\d{1,3}(?:\.\d{1,3}){3}$")
_CARD = _number(
    r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6[0245]\d\d|35\d\d)(?:[ -]?\d{4}){3}"
    r"|3[04678]\d\d[ -]?\d{6}[ -]?\d{4,5}"
)
_NUMBERS: tuple[tuple[re.Pattern[str], Callable[[str], bool]], ...] = (
    # Phones: international, North American, with a trunk zero, or named as one.
    (
        _number(r"\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){5,13}"),
        _has_digits(9, 15),
    ),
    (_number(r"(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d(?:-\d{3}-|\.\d{3}\.))\d{4}"), bool),
    (_number(r"0[1-9]\d{1,3}[ -]\d{3,4}[ -]?\d{3,4}|0[1-9](?:[ .]\d\d){4}"), _has_digits(10, 11)),
    (
        _after(
            r"\b(?:(?:tele)?phone|tel|mobile(?: number| is|:)|cell|whatsapp|fax"
            r"|(?:call|text|ring|reach) \w+ (?:at|on))\b|电话|手机|電話",
            r"\(?\d(?:[ ().-]{0,2}\d){6,14}",
        ),
        _has_digits(7, 15),
    ),
    (_number(r"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?"), _is_iban),
    # National ids: US, UK, China, Spain, Brazil, Korea, Italy, or named as one.
    (_number(r"(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}"), bool),
    (_number(r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"), bool),
    (_number(r"[1-9]\d{5}(?:19|20)\d{9}[\dXx]"), _is_chinese_id),
    (_number(r"\d{8}-?[A-Z]"), _is_spanish_id),
    (_number(r"\d{3}\.\d{3}\.\d{3}-\d\d|\d\d[01]\d[0-3]\d-[1-4]\d{6}"), bool),
    (_number(r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]"), bool),
    (
        _after(
            r"\b(?:ssn|sin|social (?:security|insurance)|national (?:id|insurance)|passport"
            r"|aadhaa?r|tax (?:id|file)|nhs|bsn|cpf|dni|pesel|personnummer|steuer-?id|id card"
            r"|driver'?s licen[cs]e)\b|身份证",
            r"[A-Z]{0,2}\d(?:[ .-]?\d){5,17}[A-Z]?",
        ),
        _has_digits(6, 18),
    ),
)


def find(text: str) -> Iterator[Span]:
    if "@" in text:
        yield from (Span(*found.span()) for found in _EMAIL.finditer(text) if _is_personal(found))
    if len(re.findall(r"\d", text)) < 6:
        return
    yield from (span for span in matches(_CARD, text) if _is_card(text, span))
    for pattern, is_valid in _NUMBERS:
        yield from (span for span in matches(pattern, text) if is_valid(span.of(text)))


def _is_personal(address: re.Match[str]) -> bool:
    mailbox = address["local"].lower().partition("+")[0]
    # `platform-team` is a role, but `dev.patel` is a person: with dots, the last word decides.
    words = [re.sub(r"[\W\d_]", "", mailbox), *re.split(r"[-_\d]+", mailbox.rpartition(".")[2])]
    before = address.string[max(0, address.start() - 80) : address.start()]
    return not (
        _ROLES.intersection(words)
        or _NOT_A_MAILBOX.search(address["host"])
        or _REMOTE_LOGIN.search(before)
        or re.search(r"://\S*$", before[:-1] if before.endswith(":") else "")
    )


def _is_card(text: str, span: Span) -> bool:
    number = span.of(text)
    # Payment providers' test numbers repeat a few digits, and are worth remembering.
    for_tests = len(set(_digits(number))) <= 4 and _TEST_CARD.search(text[: span.start][-60:])
    return _passes_luhn(number) and not for_tests

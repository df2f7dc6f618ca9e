"""Finds personal e-mail addresses, and phone, card, bank and national id numbers."""

import re

from curator.guard.rules import Finding, Rule, apply, text_before, unless

_MIN_DIGITS = 6
_LETTER = "A-Za-z0-9À-ɏ_"
_ROLES = frozenset(
    """
    abuse accounts admin administrator alert alerts all api app backend billing bot bounces bugs
    build builds careers ci client compliance contact customer data dba demo deploy design dev
    developers devops devs docs donotreply email eng engineering example feedback finance foo
    frontend git guest hello help helpdesk hostmaster hr incident incidents info infra it jobs legal
    list mail maintainers manager marketing me monitoring name newsletter noc noreply notifications
    notify office oncall ops orders owner pager payments platform postmaster press privacy product
    qa release releases reports root sales secops security service someone sre staff support
    sysadmin system team test user username webmaster you
    """.split()
)
_NOT_A_MAIL_HOST = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|[jt]sx?|css|json|service|timer|socket|local|internal|patch)$"
    r"|gserviceaccount\.com$|noreply\.|googlegroups\.com$|^lists?\.|^openssh\.com$|^v?\d+\.",
    re.IGNORECASE,
)
_PLACEHOLDER_ADDRESS = re.compile(
    r"[@.]example\.(?:com|org|net)$|\.(?:test|invalid|localhost)$"
    r"|@(?:test|email|(?:your|my)?-?(?:company|domain)|x+)\.com$|^(?:j(?:ohn|ane)[._]?doe|x{3,})@",
    re.IGNORECASE,
)
_BEFORE_A_LOGIN = re.compile(
    r"\b(?:ssh|scp|sftp|rsync|mosh)\b(?: +(?:-\S+|\S*[\d/.]\S*|to|as))* +$|://\S*:$"
)
_BEFORE_A_TEST_CARD = re.compile(r"(?i)\b(?:test|sandbox)\b[^.\n]{0,40}$")
_DATE_OR_IP = re.compile(r"\d{4}-\d\d-\d\d|\d{1,3}(?:\.\d{1,3}){3}$")
_PLACEHOLDER_DIGITS = re.compile(r"1234567|(\d)\1{6}")


def _is_personal_address(address: str) -> bool:
    mailbox, _, host = address.lower().partition("@")
    mailbox = mailbox.partition("+")[0]
    # `platform-team` is a role, but `dev.patel` is a person: with dots, the last word decides.
    words = [re.sub(r"[\W\d_]", "", mailbox), *re.split(r"[-_\d]+", mailbox.rpartition(".")[2])]
    if _ROLES.intersection(words):
        return False
    return not _NOT_A_MAIL_HOST.search(host) and not _PLACEHOLDER_ADDRESS.search(address)


def _is_login(address: re.Match[str]) -> bool:
    return bool(_BEFORE_A_LOGIN.search(text_before(address, 80)))


def _is_test_card(card: re.Match[str]) -> bool:
    """Payment providers' test numbers repeat a few digits, and are worth remembering."""
    is_repetitive = len(set(_digits(card[0]))) <= 4
    return is_repetitive and bool(_BEFORE_A_TEST_CARD.search(text_before(card, 60)))


def _digits(value: str) -> list[int]:
    return [int(character) for character in value if character.isdecimal()]


def _passes_luhn(value: str) -> bool:
    digits = _digits(value)[::-1]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


def _is_iban(value: str) -> bool:
    plain = value.replace(" ", "")
    number = "".join(str(int(character, 36)) for character in plain[4:] + plain[:4])
    return int(number) % 97 == 1


def _is_chinese_id(value: str) -> bool:
    total = sum(digit * 2 ** (17 - place) for place, digit in enumerate(_digits(value[:17])))
    return "10X98765432"[total % 11] == value[17].upper()


def _is_spanish_id(value: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(value[:8]) % 23] == value[-1]


def _is_real_number(value: str) -> bool:
    is_placeholder = _PLACEHOLDER_DIGITS.search(re.sub(r"\D", "", value))
    return not is_placeholder and not _DATE_OR_IP.match(value)


def _alone(pattern: str) -> str:
    """A pattern that matches only where it is not part of a longer number or name."""
    return rf"(?<![\w+-])(?<!\d[.,])(?:{pattern})(?!\w|[.,-]\d|-\w)"


def _after(words: str, pattern: str) -> str:
    """A pattern that matches only shortly after one of some words, and not in a citation."""
    return rf"(?i:{words})[^\d\n.\[【]{{0,30}}?\.? ?(?<![\w-])({pattern})(?!\w|[.,]\d)"


EMAIL = Rule(
    "email-address",
    rf"(?<![{_LETTER}.%+-])(?<!://)[{_LETTER}][{_LETTER}.%+'-]{{0,63}}+"
    rf"@(?:[{_LETTER}-]{{1,63}}\.){{1,8}}[A-Za-z]{{2,24}}(?![{_LETTER}-]|:[\w/~]|\.[A-Za-z0-9])",
    _is_personal_address,
    unless(_is_login),
)
NUMBERS = (
    Rule(
        "payment-card",
        _alone(
            r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6[0245]\d\d|35\d\d)(?:[ -]?\d{4}){3}"
            r"|3[04678]\d\d[ -]?\d{6}[ -]?\d{4,5}"
        ),
        _passes_luhn,
        unless(_is_test_card),
    ),
    Rule("iban", _alone(r"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?"), _is_iban),
    Rule("international-phone", _alone(r"\+[1-9](?:[ ().-]{0,2}\d){8,14}"), _is_real_number),
    Rule(
        "north-american-phone",
        _alone(r"(?:1[ -])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d(?:-\d{3}-|\.\d{3}\.))\d{4}"),
        _is_real_number,
    ),
    Rule(
        "phone-with-leading-zero",
        _alone(r"0[1-9]\d{1,3}[ -]\d{3,4}[ -]?\d{3,4}|0[1-9](?:[ .]\d\d){4}"),
        lambda value: len(_digits(value)) in (10, 11) and _is_real_number(value),
    ),
    Rule(
        "named-phone",
        _after(
            r"\b(?:(?:tele)?phone|tel|mobile(?: number| is|:)|cell|whatsapp|fax"
            r"|(?:call|text|ring|reach) \w+ (?:at|on))\b|电话|手机|電話",
            r"\(?\d(?:[ ().-]{0,2}\d){6,14}",
        ),
        _is_real_number,
    ),
    Rule("us-id", _alone(r"(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}"), _is_real_number),
    Rule("uk-id", _alone(r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]")),
    Rule("chinese-id", _alone(r"[1-9]\d{5}(?:19|20)\d{9}[\dXx]"), _is_chinese_id),
    Rule("spanish-id", _alone(r"\d{8}-?[A-Z]"), _is_spanish_id),
    Rule("brazilian-id", _alone(r"\d{3}\.\d{3}\.\d{3}-\d\d"), _is_real_number),
    Rule("korean-id", _alone(r"\d\d[01]\d[0-3]\d-[1-4]\d{6}")),
    Rule("italian-id", _alone(r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]")),
    Rule(
        "named-id",
        _after(
            r"\b(?:ssn|sin|social (?:security|insurance)|national (?:id|insurance)|passport"
            r"|aadhaa?r|tax (?:id|file)|nhs|bsn|cpf|dni|pesel|personnummer|steuer-?id|id card"
            r"|driver'?s licen[cs]e)\b|身份证",
            r"[A-Z]{0,2}\d(?:[ .-]?\d){5,17}[A-Z]?",
        ),
        _is_real_number,
    ),
)


def find(text: str) -> list[Finding]:
    findings = []
    if "@" in text:
        findings += apply([EMAIL], text)
    if len(re.findall(r"\d", text)) >= _MIN_DIGITS:
        findings += apply(NUMBERS, text)
    return findings

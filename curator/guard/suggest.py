"""Guesses which parts of a text somebody may want to redact."""

from curator.guard import personal
from curator.guard.rules import Rule, apply
from curator.guard.spans import Span, outside

_MAX_CANDIDATES = 50
_CAPITALISED = "[A-Z][a-zà-ÿ]"
RULES = (
    Rule("any-email-address", r"(?u:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"),
    Rule("url", r"\bhttps?://[^\s<>\"'`]*(?u:[\w/])"),
    Rule(
        "host-name",
        r"\b(?:[a-z0-9-]{1,63}\.){1,8}(?:com|net|org|io|dev|internal|local|corp|lan|cloud|example)\b",
    ),
    Rule("ip-address", r"\b\d{1,3}(?:\.\d{1,3}){3}\b"),
    Rule("home-folder", r"/(?:home|Users)/([^/\s]{3,})"),
    Rule(
        "full-name", rf"(?<![.!?] )(?<!^)(?<!\n)(?u:\b{_CAPITALISED}+(?: {_CAPITALISED}+){{1,2}}\b)"
    ),
    Rule("code-with-digits", r"\b(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Za-z])\w[\w-]{6,80}\w"),
    Rule("long-number", r"\b\d{6,}\b"),
    Rule("quotation", r"\"([^\"\n]{3,60})\"|`([^`\n]{3,60})`"),
    Rule("proper-noun", rf"(?<=[a-z,] ){_CAPITALISED}{{3,}}(?u:\b)"),
)


def suggestions(text: str) -> list[str]:
    """Addresses, hosts, names and codes, the likeliest first."""
    findings = personal.find(text) + apply(RULES, text)
    spans: list[Span] = []
    for finding in findings[:_MAX_CANDIDATES]:
        spans += outside([finding.span], spans)
    return list(dict.fromkeys(span.of(text) for span in spans))

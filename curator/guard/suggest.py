"""Guesses which parts of a text somebody may want to redact."""

import re

from curator.guard import personal
from curator.guard.spans import matches

_LIKELY = tuple(
    re.compile(pattern)
    for pattern in (
        r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
        r"\bhttps?://[^\s<>\"'`]*[\w/]",
        r"\b(?:[a-z0-9-]{1,63}\.){1,8}(?:com|net|org|io|dev|internal|local|corp|lan|cloud|example)\b",
        r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
        r"/(?:home|Users)/([^/\s]{3,})",
        r"(?<![.!?] )(?<!^)(?<!\n)\b[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+){1,2}\b",
        r"\b(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Za-z])\w[\w-]{6,80}\w",
        r"\b\d{6,}\b",
        r"\"([^\"\n]{3,60})\"|`([^`\n]{3,60})`",
        r"(?<=[a-z,] )[A-Z][a-zà-ÿ]{3,}\b",
    )
)


def suggestions(text: str) -> list[str]:
    """Addresses, hosts, names and codes, the likeliest first."""
    spans = [*personal.find(text), *(span for p in _LIKELY for span in matches(p, text))]
    kept = [s for at, s in enumerate(spans[:50]) if not any(map(s.is_within, spans[:at]))]
    return list(dict.fromkeys(span.of(text) for span in kept))

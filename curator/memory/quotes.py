"""Finds a quote in a text."""

import re
from functools import lru_cache

# What a quote may have in place of words: our own marks, and an ellipsis.
_GAP = re.compile(r"\[masked\]|\[redacted\]|\[…\]|…|\.{3}")


def holds(text: str, quote: str) -> bool:
    return span_of(text, quote) is not None


def span_of(text: str, quote: str) -> tuple[int, int] | None:
    """Where a text has the quote's words in order, whatever the case, spacing and punctuation."""
    pieces, longest_word = _pieces(quote)
    if not pieces or longest_word not in text.lower():
        return None
    start, end = None, 0
    for piece in pieces:
        if not (found := piece.search(text, end)):
            return None
        start, end = found.start() if start is None else start, found.end()
    return start or 0, end


@lru_cache(maxsize=256)
def _pieces(quote: str) -> tuple[list[re.Pattern[str]], str]:
    pieces = [words for piece in _GAP.split(quote) if (words := re.findall(r"[^\W_]+", piece))]
    patterns = [
        re.compile(r"(?<![A-Za-z0-9])" + r"[\W_]+".join(words) + r"(?![A-Za-z0-9])", re.IGNORECASE)
        for words in pieces
    ]
    # Accents may be composed differently in the transcript, so only a plain word is a sure test.
    plain = (word.lower() for words in pieces for word in words if word.isascii())
    return patterns, max(plain, key=len, default="")

"""Finds a quote in a text."""

import re
from functools import lru_cache

# What a quote may have in place of words: our own marks, and an ellipsis.
_GAP = re.compile(r"\[masked\]|\[redacted\]|\[…\]|…|\.{3}")


def holds(text: str, quote: str) -> bool:
    return span_of(text, quote) is not None


def span_of(text: str, quote: str) -> tuple[int, int] | None:
    """Where a text has the quote's words in order, whatever the case, spacing and punctuation."""
    patterns, longest_word = _compile(quote)
    if not patterns or longest_word not in text.lower():
        return None
    starts = []
    end = 0
    for pattern in patterns:
        match = pattern.search(text, end)
        if not match:
            return None
        starts.append(match.start())
        end = match.end()
    return starts[0], end


@lru_cache(maxsize=256)
def _compile(quote: str) -> tuple[list[re.Pattern[str]], str]:
    """A pattern for each stretch between gaps, and a word that rules most texts out quickly."""
    patterns = []
    ascii_words = []  # Accents may be composed differently in the text.
    for stretch in _GAP.split(quote):
        if words := re.findall(r"[^\W_]+", stretch):
            body = r"[\W_]+".join(words)
            patterns.append(re.compile(rf"(?<![A-Za-z0-9]){body}(?![A-Za-z0-9])", re.IGNORECASE))
            ascii_words += [word.lower() for word in words if word.isascii()]
    return patterns, max(ascii_words, key=len, default="")

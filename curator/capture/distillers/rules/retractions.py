"""Tells when a later message takes back what the user stated earlier in the session."""

import re

from curator.capture.distillers.distiller import Finding
from curator.capture.distillers.rules import sentences
from curator.memory.model import Kind
from curator.memory.terms import negated_terms, terms
from curator.transcripts.turn import Turn

_TAKEN_BACK = re.compile(
    r"(?i)(?:(?:scratch|ignore|forget|disregard) that|i take that back)(?:,|$)"
)
_MISTAKEN = re.compile(r"(?i)i was wrong(?:,|$)")
_SWAP = re.compile(r"(?P<kept>.*?)(?: instead of| rather than|, not) (?P<dropped>\S+)")


def withdraws(message: Turn, stated: Finding, before: Turn) -> bool:
    """Whether a message opens by taking back what the one before it stated.

    A bare "scratch that" takes back only the last sentence of that message.
    """
    if stated.turn != before.number:
        return False
    opening = sentences.split(message.text[:500])[:2]
    said = [sentences.bare(sentence) for sentence in opening]
    is_mistaken = stated.kind is Kind.FACT and any(map(_MISTAKEN.match, said))
    if not (is_mistaken or any(map(_TAKEN_BACK.match, said))):
        return False
    is_named = len(terms(" ".join(opening)) & terms(stated.quote)) >= 2
    return is_named or before.text.rstrip().endswith(stated.quote)


def supersedes(later: Finding, earlier: Finding) -> bool:
    """Whether one wholly replaces the other, as "Use pnpm instead of yarn" does "Use yarn"."""
    swap = _SWAP.match(later.text)
    if later.kind is not earlier.kind or not swap:
        return False
    affirmed = terms(earlier.text) - negated_terms(earlier.text)
    dropped = terms(swap["dropped"]) - terms(swap["kept"])
    return bool(affirmed & dropped) and affirmed <= terms(later.text)

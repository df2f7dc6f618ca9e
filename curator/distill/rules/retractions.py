"""Tells when a later message takes back what the user stated earlier in the session."""

import re

from curator.distill.distiller import Finding
from curator.distill.rules import phrases, sentences
from curator.memory.terms import negated_terms, terms
from curator.sessions.turn import Turn

_SWAP = re.compile(r"\b(?:instead of|rather than)\b|, not ")


def withdraws(message: Turn, stated: Finding, before: Turn) -> bool:
    """Whether a message takes back something from the one before it.

    A bare "scratch that" is about whatever that one ended with.
    """
    opening = sentences.split(message.text[:500])[:2] if stated.turn == before.number else []
    if not any(map(phrases.RETRACTION.search, opening)):
        return False
    is_named = len(terms(" ".join(opening)) & terms(stated.quote)) >= 2
    return is_named or before.text.rstrip().endswith(stated.quote)


def supersedes(later: Finding, earlier: Finding) -> bool:
    """As "Use pnpm instead of yarn" does "Always use yarn"."""
    if later.kind is not earlier.kind or not _SWAP.search(later.text):
        return False
    affirmed = terms(earlier.text) - negated_terms(earlier.text)
    is_same_matter = 2 * len(affirmed & terms(later.text)) >= len(affirmed)
    return (
        is_same_matter and bool(affirmed & negated_terms(later.text)) and later.turn != earlier.turn
    )

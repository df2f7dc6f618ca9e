"""Finds the rules in a list that repeat or contradict each other, without a store or a model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.conflicts import hints, rule_parser

_MIN_SHARE_OF_WORDS = 0.3
"""Two rules that have less in common are not compared."""
_MAX_COMPARISONS = 3
"""For each rule. Rules that follow one pattern are all alike, and comparing is slow."""


class Pair(NamedTuple):
    earlier: int
    later: int
    """Positions in the list."""
    conflict: str | None
    """What differs, such as "a changed tool, make → just". None if the later one is a repeat."""


def find(texts: Sequence[str]) -> list[Pair]:
    """For each rule, the first earlier one that it repeats, or else the first that it contradicts.

    The rules stand side by side, so another path or name is not taken for a contradiction.
    """
    pairs = []
    for later, candidates in enumerate(_earlier_and_alike(texts)):
        found = []
        for earlier in candidates:
            if hints.is_repeat(texts[earlier], texts[later]):
                found = [Pair(earlier, later, None)]
                break
            if hint := hints.hint(texts[earlier], texts[later], side_by_side=True):
                found.append(Pair(earlier, later, hint))
        pairs += found[:1]
    return pairs


def _earlier_and_alike(texts: Sequence[str]) -> Iterator[list[int]]:
    """For each text, the positions of those before it that have enough of its words."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    sizes: list[int] = []
    for position, text in enumerate(texts):
        keys = rule_parser.parse(text).keys
        shared = Counter[int]()
        for key in keys:
            shared.update(holders[key])
            holders[key].append(position)
        sizes.append(len(keys))
        shares = Counter(
            {earlier: count / max(len(keys), sizes[earlier]) for earlier, count in shared.items()}
        )
        closest = shares.most_common(_MAX_COMPARISONS)
        yield sorted(earlier for earlier, share in closest if share >= _MIN_SHARE_OF_WORDS)

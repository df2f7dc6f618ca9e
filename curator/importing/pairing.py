"""Tells which new rule is the edited form of one that has gone."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from curator.memory.model import Original
from curator.memory.terms import terms

_MIN_LIKENESS = 0.5
_MIN_LIKENESS_IN_PLACE = 0.25
"""Less will do for the only rule that has gone from a section, and the only one that is new."""


def pairs(
    gone: Sequence[Original], new: Sequence[Original], topics: Collection[str] = ()
) -> Iterator[tuple[int, int]]:
    """Positions in `gone` and in `new`, the most alike first. Each is in one pair at most.

    `topics` are the files that are one memory each, so that any new text replaces the old.
    """
    gone_by_section = Counter(map(_section, gone))
    new_sections = [_section(each) for each in new]
    new_by_section = Counter(new_sections)
    new_terms = [_terms(each) for each in new] if gone else []
    candidates = []
    for old_position, old in enumerate(gone):
        old_terms = _terms(old)
        section = _section(old)
        is_only_change = gone_by_section[section] == new_by_section[section] == 1
        for new_position, other in enumerate(new):
            is_same_section = section == new_sections[new_position]
            likeness = _likeness(old_terms, new_terms[new_position])
            if old.path == other.path and old.path in topics:
                needed = 0.0
            elif is_same_section and (is_only_change or old.lines == other.lines):
                needed = _MIN_LIKENESS_IN_PLACE
            else:
                needed = _MIN_LIKENESS
            if likeness >= needed:
                candidates.append((-likeness, not is_same_section, old_position, new_position))
    taken_old: set[int] = set()
    taken_new: set[int] = set()
    for _, _, old_position, new_position in sorted(candidates):
        if old_position not in taken_old and new_position not in taken_new:
            taken_old.add(old_position)
            taken_new.add(new_position)
            yield old_position, new_position


def _section(original: Original) -> tuple[str, ...]:
    return (original.path, *original.headings)


def _terms(original: Original) -> set[str]:
    """The first word counts too, as it is all that "Use tabs" and "Use spaces" share."""
    return terms(original.words) | {f"^{word}" for word in original.words.casefold().split()[:1]}


def _likeness(old: set[str], new: set[str]) -> float:
    return 2 * len(old & new) / max(1, len(old) + len(new))

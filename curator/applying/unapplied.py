"""Counts the verdicts that have yet to be applied. The pane asks this after every change."""

from curator.base.words import REDACTED
from curator.memory.model import Memory, Place
from curator.review.curator import Curator


def count_by_place(curator: Curator) -> dict[Place, int]:
    """For each place whose files do not show its verdicts yet, how many rules would change."""
    judged = curator.store.read().lookup(_is_judged_import, True)
    if not judged:
        return {}
    from curator.applying import apply  # It brings the readers of Markdown, which are slow to load.

    numbers = {}
    for place in dict.fromkeys(memory.place for memory in judged):
        request = apply.request_for(curator, place)
        if request and (shown := apply.plan(curator, request).shown):
            numbers[place] = len(shown)
    return numbers


def _is_judged_import(memory: Memory) -> bool | None:
    """None keeps a memory out of the index."""
    if memory.original and (memory.verdict or REDACTED in memory.text):
        return True
    return None

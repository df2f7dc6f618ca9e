"""Finds the sections that fill in the same form, as the entries of a reference do.

One field of a form, such as `**Returns**: the total`, says nothing without the others.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from curator.formats.rules.blocks import Block, Shape, label_of

_MIN_SECTIONS = 3
_MIN_FIELDS = 2
_MAX_CHARACTERS = 4000


class Forms:
    def __init__(self, sections: Iterable[Sequence[Block]]) -> None:
        """`sections` has the blocks under each heading of one file."""
        uses = Counter(label for blocks in sections for label in set(_labels(blocks)) if label)
        self._fields = {label for label, number in uses.items() if number >= _MIN_SECTIONS}

    def include(self, blocks: Sequence[Block]) -> bool:
        """Whether a section is mainly fields that other sections have too, each of them once."""
        labels = list(_labels(blocks))
        fields = [label for label in labels if label in self._fields]
        is_one_form = _MIN_FIELDS <= len(fields) == len(set(fields))
        is_short = sum(len(block.text) for block in blocks) <= _MAX_CHARACTERS
        return is_one_form and is_short and 2 * len(fields) >= len(labels)


def _labels(blocks: Sequence[Block]) -> Iterator[str]:
    """The label of each paragraph and each item, which may be empty."""
    for block in blocks:
        for each in [block] if block.shape is Shape.PARAGRAPH else block.items:
            yield label_of(each.text)

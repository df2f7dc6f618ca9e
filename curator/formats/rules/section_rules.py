"""Splits the blocks under one heading into rules.

A rule that stands alone becomes one memory, and carries the lines that introduce it. What makes
sense only together stays together.
"""

import re
from collections.abc import Iterator, Sequence
from functools import reduce

from curator.formats.rules import cues, grammar
from curator.formats.rules.blocks import Block, Shape, is_label
from curator.formats.rules.rule import Rule
from curator.formats.rules.section_parts import Part, parts
from curator.memory.model import Lines

MAX_JOINED_CHARACTERS = 2000
"""What merely reads better together is not joined past this, as a briefing would cut it short."""

_MAX_REPEATED_LEAD_CHARACTERS = 240
_MIN_SHARE_OF_ENTRIES = 0.6
_MAX_DETAILS_CHARACTERS = 1000
_MAX_FIELD_CHARACTERS = 60
_MIN_RULE_WORDS = 3
_ASIDE = re.compile(r"\([^()]*\)")


def split(blocks: Sequence[Block], title: str, is_notebook: bool) -> Iterator[Rule]:
    """The rules, without headings. `title` is the heading that the blocks stand under.

    In a notebook each item was written by itself, so neighbours are not joined.
    """
    for part in parts(blocks):
        yield from _PartSplitter(part, title, is_notebook).rules()


def whole(blocks: Sequence[Block]) -> Rule:
    """One rule of all these blocks."""
    first, *others = (block for block in blocks if block.shape is not Shape.DIVIDER)
    return reduce(joined, others, _rule(first))


def joined(rule: Rule, block: Block) -> Rule:
    """The rule, continued by a block."""
    is_new_paragraph = block.shape is Shape.PARAGRAPH and block.lines.first > rule.lines.last + 1
    separator = "\n\n" if is_new_paragraph else "\n"
    words = f"{rule.words}{separator}{block.text}"
    return rule._replace(words=words, lines=Lines(rule.lines.first, block.lines.last))


def led_by(leads: Sequence[Block], rule: Rule) -> Rule:
    """The rule, with these in front of any lead that it has."""
    lead = "\n".join(filter(None, (*(block.text for block in leads), rule.lead)))
    return rule._replace(
        lead=lead, lead_lines=(*(block.lines for block in leads), *rule.lead_lines)
    )


class _PartSplitter:
    def __init__(self, part: Part, title: str, is_notebook: bool) -> None:
        self._part = part
        self._title = title
        self._is_notebook = is_notebook
        self._labels = part.labels
        """The labels that are still in force."""
        self._intro: list[Block] = []
        """The paragraphs that introduce the next block."""
        self._list_intro: list[Block] = []
        """What introduced the last list, which may go on after some code."""
        self._list: list[Block] = []
        """That list with its introduction and its code, if it was split."""
        self._rules: list[Rule] = []

    def rules(self) -> list[Rule]:
        labels, blocks = self._part
        if not blocks:
            return [_rule(label) for label in labels[-1:] if grammar.obliges(label.text)]
        for previous, block, following in zip(
            [None, *blocks], blocks, [*blocks[1:], None], strict=False
        ):
            if block.shape is Shape.PARAGRAPH:
                self._add_paragraph(block, following, is_first=previous is None)
            elif block.is_list:
                self._add_list(block, previous)
            else:
                self._add_code_or_table(block)
        return self._rules

    def _add_paragraph(self, block: Block, following: Block | None, is_first: bool) -> None:
        if self._list and cues.points_at_a_list(block.text) and not _introduces(block, following):
            self._join_last_list(block)
            return
        if not (is_first or self._intro):
            self._end_labels(block, following)
        self._list_intro = []
        self._list = []
        if _introduces(block, following):
            self._intro.append(block)
        elif self._explains_code_above(block):
            self._rules[-1] = joined(self._rules[-1], block)
        else:
            self._add_whole(block)

    def _explains_code_above(self, paragraph: Block) -> bool:
        if self._intro or self._is_notebook or not self._rules:
            return False
        has_own_subject = paragraph.text.startswith("**") or grammar.gives_orders(paragraph.text)
        return self._rules[-1].words.endswith(("```", "~~~")) and not has_own_subject

    def _end_labels(self, paragraph: Block, following: Block | None) -> None:
        """Drop labels such as `**Never:**` after their list. One like `**Backend**` stays."""
        has_had_its_list = bool(self._list) or following is None or not following.is_list
        if has_had_its_list and not cues.points_back(paragraph.text):
            self._labels = [
                label
                for label in self._labels
                if not (grammar.ends_with_colon(label.text) or cues.forbids(label.text))
            ]

    def _add_code_or_table(self, block: Block) -> None:
        if self._rules and not self._intro and block.shape is Shape.CODE:
            self._rules[-1] = joined(self._rules[-1], block)
            if self._list:
                self._list.append(block)
        else:
            self._list = []
            self._list_intro = []
            self._add_whole(block)

    def _add_list(self, block: Block, previous: Block | None) -> None:
        if self._rules and not (self._intro or self._list) and _continues_steps(block, previous):
            self._rules[-1] = joined(self._rules[-1], block)
            return
        if self._intro:
            self._list_intro = self._intro
        lead = "\n".join(each.text for each in (*self._labels, *self._list_intro))
        if self._belongs_together(block, lead):
            self._list = []
            self._add_whole(block)
            return
        self._list = [*(self._intro or self._list), block]
        self._intro = []
        for parent, items in _split_at_parents(block.items):
            self._add_items(parent, items)

    def _add_items(self, parent: Block | None, items: Sequence[Block]) -> None:
        leads = [*self._labels, *self._list_intro]
        with_bullets = [item._replace(text=item.marked_text) for item in items]
        if parent and self._says_one_thing(items, parent.text):
            self._rules.append(led_by(leads, reduce(joined, with_bullets, _rule(parent))))
            return
        if parent:
            leads.append(parent)
        for index, item in enumerate(items):
            if index and self._continues_last_rule(item):
                self._rules[-1] = joined(self._rules[-1], with_bullets[index])
            else:
                self._rules.append(led_by(leads, _rule(item)))

    def _add_whole(self, block: Block) -> None:
        """Add a block and its introduction, as one rule or as the end of the rule before."""
        first, *others = [*self._intro, block]
        leads = [*self._labels, *([] if self._intro else self._list_intro)]
        self._intro = []
        if self._continues_last_rule(first):
            rule = joined(self._rules.pop(), first)
        elif len(self._part.blocks) == len(others) + 1 and leads:  # The label is this rule's alone.
            rule = led_by(leads[:-1], joined(_rule(leads[-1]), first))
        else:
            rule = led_by(leads, _rule(first))
        self._rules.append(reduce(joined, others, rule))

    def _join_last_list(self, paragraph: Block) -> None:
        """Make one rule of the list above a paragraph such as "None of these is allowed"."""
        first, *others = self._list
        self._rules = [rule for rule in self._rules if rule.lines.last < first.lines.first]
        self._rules.append(led_by(self._labels, reduce(joined, [*others, paragraph], _rule(first))))
        self._list_intro = []
        self._list = []

    def _belongs_together(self, block: Block, lead: str) -> bool:
        """Whether a list is one memory, rather than one for each item."""
        if block.shape is Shape.BULLETS:
            return self._says_one_thing(block.items, lead)
        items = [item.text for item in block.items]
        return cues.needs_every_item(lead) or not _are_numbered_rules(
            items, f"{self._title}\n{lead}"
        )

    def _says_one_thing(self, bullets: Sequence[Block], lead: str) -> bool:
        items = [item.text for item in bullets]
        if cues.needs_every_item(lead):
            return True
        if len(items) < 2 or len(lead) + sum(map(len, items)) > MAX_JOINED_CHARACTERS:
            return False
        if lead and (_are_names(items) or _continues_earlier_text(lead)):
            return True
        if len(lead) > _MAX_REPEATED_LEAD_CHARACTERS or cues.names_a_sequence(lead):
            return True
        end_of_lead = grammar.sentences(_ASIDE.sub("", lead))[-1:]
        is_forbidden = any(map(cues.forbids, (self._title, *end_of_lead)))
        if is_forbidden or self._is_notebook or any(map(_is_parent, bullets)):
            return False
        if cues.names_a_report(f"{self._title}\n{lead}"):
            return not any(map(grammar.has_an_obligation, items))
        return _is_inventory(items, has_lead=bool(lead)) or _are_details(items, lead)

    def _continues_last_rule(self, block: Block) -> bool:
        if self._is_notebook or not self._rules:
            return False
        has_room = len(self._rules[-1].words) < MAX_JOINED_CHARACTERS
        return has_room and cues.points_back(block.text)


def _rule(block: Block) -> Rule:
    return Rule((), "", block.text, block.lines)


def _split_at_parents(items: Sequence[Block]) -> Iterator[tuple[Block | None, list[Block]]]:
    """Cut a list at each item such as "**Backend:**" whose own items were not indented."""
    parent = None
    children: list[Block] = []
    for item, following in zip(items, [*items[1:], None], strict=False):
        if following and _is_parent(item) and not _is_parent(following):
            yield parent, children
            parent = item
            children = []
        else:
            children.append(item)
    yield parent, children


def _is_parent(item: Block) -> bool:
    return is_label(item.text) and (
        grammar.ends_with_colon(item.text) or not grammar.gives_orders(item.text)
    )


def _introduces(paragraph: Block, following: Block | None) -> bool:
    if following is None:
        return False
    if following.shape is Shape.CODE:
        return True
    if following.shape is Shape.PARAGRAPH:
        return grammar.ends_with_colon(paragraph.text) or _is_a_field(paragraph.text)
    return cues.introduces(paragraph.text)


def _is_a_field(paragraph: str) -> bool:
    """Whether it is like `**Status**: planned`, which says little without the next paragraph."""
    is_plain_sentence = paragraph.endswith(".") and not paragraph.startswith("**")
    is_short = len(paragraph) <= _MAX_FIELD_CHARACTERS and paragraph.isascii()
    return is_short and not is_plain_sentence and grammar.is_entry(paragraph)


def _continues_steps(block: Block, previous: Block | None) -> bool:
    """Code or bullets that are not indented under their step cut a numbered list in pieces."""
    if block.shape is Shape.NUMBERS:
        return block.level != 1
    if previous is None or previous.shape is not Shape.NUMBERS:
        return False
    return previous.touches(block) or any(is_label(item.text) for item in previous.items[-1:])


def _are_numbered_rules(items: Sequence[str], title: str) -> bool:
    """Rules are often numbered only so that they can be referred to."""
    if len(items) < 2 or cues.names_steps(title) or cues.names_a_sequence(title):
        return False
    if any(map(is_label, items)):
        return False
    return cues.names_rules(title) or 2 * sum(map(grammar.obliges, items)) > len(items)


def _continues_earlier_text(lead: str) -> bool:
    """Whether a lead such as "Then cover:" belongs, with its list, to the paragraph above."""
    return cues.points_back(lead) and not cues.names_rules(lead)


def _are_names(items: Sequence[str]) -> bool:
    """Whether the items are too short to be rules: `Supported:` and then three names."""
    text = " ".join(items)
    return text.isascii() and len(text.split()) < _MIN_RULE_WORDS * len(items)


def _are_details(items: Sequence[str], lead: str) -> bool:
    """Whether a short list only fills in what its lead says."""
    if not lead or sum(map(len, items)) > _MAX_DETAILS_CHARACTERS or cues.names_rules(lead):
        return False
    return not any(map(grammar.gives_orders, items))


def _is_inventory(items: Sequence[str], has_lead: bool) -> bool:
    """A list of folders, features or libraries says one thing, like a table."""
    if (len(items) < 3 and not has_lead) or any(map(grammar.obliges, items)):
        return False
    return sum(map(grammar.is_entry, items)) >= _MIN_SHARE_OF_ENTRIES * len(items)

"""Tells which kind of memory a rule of an instruction file is."""

import re

from curator.formats import rule_wording
from curator.formats.rule import Rule
from curator.memory import kinds
from curator.memory.model import MAX_MEMORY_BYTES, Kind

_NUMBERED_ITEM = re.compile(r"(?m)^ ?\d{1,3}[.)] +(.*)")
_POINTS_TO_A_DOCUMENT = re.compile(
    r"(?i)\W*(?:for [^.]{1,80}, )?(?:see|refer to) [^\n]*(?:https?://|\.md\b)"
    r"|[^\n.]{1,80}[:–—-]\W*https?://\S+$"
)
_SHOWS_A_COMMAND = re.compile(r"(?i)\W*(?:start|run|build|install|launch)\b[^\n]*:\n+```")
_NAMES_A_FILE_OR_COMMAND = re.compile(r"(?:[-*] )?`[^`\n]*[/ ][^`\n]*`(?::| [-–—]| \w+s\b)")
_MIN_SHARE_OF_ORDERS = 1 / 3
"""A long description with one order somewhere in it is still a description."""


def kind_of(rule: Rule) -> Kind:
    if len(rule.words) > MAX_MEMORY_BYTES:  # It will be refused, and is slow to search.
        return Kind.FACT
    by_its_sections = kinds.guess_kind(rule.words)
    if by_its_sections in (Kind.SUMMARY, Kind.DECISION):
        return by_its_sections
    if _is_procedure(rule):
        return Kind.PROCEDURE
    sentences = rule_wording.sentences(rule.words)
    if len(sentences) == 1 and _POINTS_TO_A_DOCUMENT.match(rule.words):
        return Kind.REFERENCE
    if _SHOWS_A_COMMAND.match(rule.words) and not rule_wording.obliges(rule.words):
        return Kind.FACT
    if rule_wording.opens_with_no(rule.words) or _is_mainly_orders(sentences):
        return Kind.DIRECTIVE
    if _stands_among_rules(rule):
        return Kind.DIRECTIVE
    return Kind.FACT


def _is_procedure(rule: Rule) -> bool:
    """A numbered list may as well be of components, or of what a program does."""
    items = _NUMBERED_ITEM.findall(rule_wording.prose_of(rule.words))
    if len(items) < 2:
        return False
    steps = [
        item
        for item in items
        if rule_wording.starts_with_verb(f"{item} it") or rule_wording.gives_orders(item)
    ]
    before_the_list, _, _ = rule.words.partition(items[0])
    title = " ".join((*rule.headings[-1:], rule.lead, before_the_list))
    if rule_wording.names_steps(title):
        return bool(steps) or not rule_wording.names_a_sequence(title.replace("steps", ""))
    return 2 * len(steps) > len(items)


def _is_mainly_orders(sentences: list[str]) -> bool:
    orders = [rule_wording.is_order(sentence) for sentence in sentences]
    return any(orders) and (orders[0] or sum(orders) >= _MIN_SHARE_OF_ORDERS * len(orders))


def _stands_among_rules(rule: Rule) -> bool:
    """ "Separate scripts for each app" is a rule if it stands under "Prohibited"."""
    if any(map(rule_wording.forbids, rule.headings)):
        return True
    if rule_wording.gives_orders(rule.lead) and not rule_wording.has_a_name(rule.words):
        return True
    if any(map(rule_wording.names_rules, (*rule.headings[-1:], rule.lead))):
        return not _NAMES_A_FILE_OR_COMMAND.match(rule.words)
    # A general heading further up, such as "Guidelines", has descriptions below it too.
    is_description = _NAMES_A_FILE_OR_COMMAND.match(rule.words) or rule_wording.states(rule.words)
    return not is_description and any(map(rule_wording.names_rules, rule.headings[-2:]))

"""Tells which kind of memory a rule of an instruction file is."""

import re
from collections.abc import Sequence
from itertools import groupby

from curator.formats.rules import cues, grammar
from curator.formats.rules.blocks import LIST_MARKER, label_of
from curator.formats.rules.rule import Rule
from curator.memory import kinds
from curator.memory.model import MAX_MEMORY_BYTES, Kind

_NUMBERED_ITEM = re.compile(r"(?m)^ ?\d{1,3}[.)] +(.*)")
_POINTS_TO_A_DOCUMENT = re.compile(
    r"(?i)\W*(?:for [^.]{1,80}, |[\w ]{1,30}: )?(?:see|refer to) [^\n]*(?:https?://|\.md\b)"
    r"|[^\n.]{1,80}[:–—-]\W*https?://\S+$"
)
_SHOWS_A_COMMAND = re.compile(
    r"(?i)\W*(?:start|run|build|install|launch|(?:re)?generate)\b[^\n]*:\n+```"
)
_NAMES_A_FILE_OR_COMMAND = re.compile(
    r"(?:[-*] )?`[^`\n]*[/ ][^`\n]*`(?::| [-–—])"
    r"|(?:\*\*[^*\n]+\*\*:? )?`[^`\n]+` (?!is\b)\w+[^s\W]s\b"
)
_ORDER_AS_HEADING = re.compile(
    r"(?i)[\W\d]*(?:use|keep|prefer|prevent|minimi[sz]e|ensure|follow|write|make|treat|think)"
    r" (?!cases?\b|and\b|targets?\b|commands?\b|operations?\b)\w.*"
)
_ONLY_COMMANDS = re.compile(r"(?s)```(?:bash|sh|shell|console|zsh)\n.*```")
_CHECKS_TO_MAKE = re.compile(r"(?i)\W*before [^\n]*:\W*\n")
_NAMES_A_TASK = re.compile(r"(?i)\W*(?:when|before|after) (?:you |\w+ing )")
_NAME_AND_VALUE = re.compile(r"[^:\n]+:\W*`[^`\n]+`")
_MAX_PHRASE_CHARACTERS = 160
_MIN_ORDERS_IN_A_LIST = 2
_MIN_SHARE_OF_ORDERS_IN_A_LIST = 1 / 2
_MIN_SHARE_OF_ORDERS = 1 / 3
"""A long description with one order somewhere in it is still a description."""


def kinds_of(rules: Sequence[Rule]) -> list[Kind]:
    """The kinds of a file's rules. A phrase in a list of orders is an order too."""
    found: list[Kind] = []
    for _, grouped in groupby(rules, key=lambda rule: (rule.heading_lines, rule.lead_lines)):
        neighbours = list(grouped)
        orders = sum(grammar.gives_orders(rule.words) for rule in neighbours)
        is_mainly_orders = orders >= _MIN_ORDERS_IN_A_LIST and orders > len(neighbours) / 2
        is_list_of_orders = is_mainly_orders and not _stands_in_a_report(neighbours[0])
        for rule in neighbours:
            kind = kind_of(rule)
            is_order = is_list_of_orders and kind is Kind.FACT and _is_a_phrase(rule.words)
            found.append(Kind.DIRECTIVE if is_order else kind)
    return found


def kind_of(rule: Rule) -> Kind:
    if len(rule.words) > MAX_MEMORY_BYTES:  # It will be refused, and is slow to search.
        return Kind.FACT
    by_its_sections = kinds.guess_kind(rule.words)
    if by_its_sections in (Kind.SUMMARY, Kind.DECISION):
        return by_its_sections
    if _is_procedure(rule):
        return Kind.PROCEDURE
    sentences = grammar.sentences(rule.words)
    if len(sentences) == 1 and _POINTS_TO_A_DOCUMENT.match(rule.words):
        return Kind.REFERENCE
    if _SHOWS_A_COMMAND.match(rule.words) and not grammar.obliges(rule.words):
        return Kind.FACT
    if _stands_in_a_report(rule) and not any(map(grammar.has_an_obligation, sentences)):
        return Kind.FACT
    if grammar.opens_with_no(rule.words) or _CHECKS_TO_MAKE.match(rule.words):
        return Kind.DIRECTIVE
    if _is_mainly_orders(rule, sentences):
        return Kind.DIRECTIVE
    if _stands_among_rules(rule):
        return Kind.DIRECTIVE
    return Kind.FACT


def _is_an_order(heading: str) -> bool:
    """True of "Keep functions small", and not of "Build and test commands"."""
    return bool(_ORDER_AS_HEADING.fullmatch(heading))


def _is_a_phrase(words: str) -> bool:
    is_short = len(words) <= _MAX_PHRASE_CHARACTERS and len(grammar.sentences(words)) == 1
    is_a_value = (
        words.startswith(("`", "|")) or "```" in words or bool(_NAME_AND_VALUE.fullmatch(words))
    )
    return is_short and not (is_a_value or words.endswith(".") or grammar.states(words))


def _is_procedure(rule: Rule) -> bool:
    """A numbered list may as well be of components, or of what a program does."""
    items = _NUMBERED_ITEM.findall(grammar.prose_of(rule.words))
    if len(items) < 2:
        return False
    steps = [
        item
        for item in items
        if grammar.starts_with_verb(f"{item} it") or grammar.gives_orders(item)
    ]
    before_the_list, _, _ = rule.words.partition(items[0])
    title = " ".join((*rule.headings[-1:], rule.lead, before_the_list))
    if cues.names_steps(title):
        return bool(steps) or not cues.names_a_sequence(title.replace("steps", ""))
    return 2 * len(steps) > len(items)


def _is_mainly_orders(rule: Rule, sentences: list[str]) -> bool:
    orders = [grammar.is_order(sentence) for sentence in sentences]
    # In a list of parts, a name such as "Secure bridge" may only look like an order.
    is_plain_list = LIST_MARKER.match(rule.words) and not grammar.obliges(rule.words)
    share = _MIN_SHARE_OF_ORDERS_IN_A_LIST if is_plain_list else _MIN_SHARE_OF_ORDERS
    return any(orders) and (orders[0] or sum(orders) >= share * len(orders))


def _stands_in_a_report(rule: Rule) -> bool:
    """Whether it is like "Export to PDF" below "Features", which only looks like an order."""
    is_forbidden = any(map(cues.forbids, (*rule.headings, rule.lead)))
    titles = (*rule.headings[-1:], rule.lead, rule.words.partition("\n")[0])
    return any(map(cues.names_a_report, titles)) and not is_forbidden


def _is_titled_as_a_description(rule: Rule) -> bool:
    titles = (*rule.headings[-1:], label_of(rule.words))
    return any(map(cues.names_a_description, titles)) and not cues.names_rules(rule.lead)


def _stands_among_rules(rule: Rule) -> bool:
    """Whether its heading or its lead, such as "Prohibited", makes a rule of a mere phrase."""
    if any(map(cues.forbids, rule.headings)) or any(map(_is_an_order, rule.headings[-1:])):
        return True
    if grammar.gives_orders(rule.lead) and not grammar.has_a_name(rule.words):
        return True
    if _NAMES_A_TASK.match(rule.lead) and not grammar.states(rule.words):
        return True
    if _is_titled_as_a_description(rule) or _ONLY_COMMANDS.fullmatch(rule.words):
        return False
    if any(map(cues.names_rules, (*rule.headings[-1:], rule.lead))):
        return not _NAMES_A_FILE_OR_COMMAND.match(rule.words)
    # A general heading further up, such as "Guidelines", has descriptions below it too.
    is_description = _NAMES_A_FILE_OR_COMMAND.match(rule.words) or grammar.states(rule.words)
    return not is_description and any(map(cues.names_rules, rule.headings[-2:]))

"""Guesses whether two rules conflict: they are about the same thing, and cannot both hold.

Likeness cannot tell that, so this looks at what differs. The rules' own words must be the same but
for a negation, a reversed order, or one value in the place of another. Headings are never counted
as words in common.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from curator.agents import registry
from curator.base.words import shorten
from curator.conflicts import rule_parser, vocabulary
from curator.conflicts.rule_parser import ParsedRule, Token, TokenType
from curator.memory.terms import terms

_SHARED_WORDS_PER_DIFFERENCE = 5
"""With this many words in common, one other word may differ: it is probably a synonym."""
_MAX_SYNONYMS = 3
_MAX_WORDS_OF_A_VALUE = 5
_MIN_WORDS_OF_A_REPEAT = 3
_MIN_WORDS_OF_A_DESCRIPTION = 3
_EXCLUSIVE_TYPES = (TokenType.TOOL, TokenType.FLAG, TokenType.NUMBER)
"""Two different values of these types rule each other out. Two paths or names may both be meant."""
_ORDER = re.compile(r"(?i) (?P<word>before|after|over|overrides?) ")
_DIRECTION = re.compile(r"(?i) from .+? (?P<word>to) ")
_DESCRIBED = re.compile(r"\**`[^`]+`\**(?::| [-–—]+) ")
"""Opens with a name and says what that is. Two things seldom have the same description."""
_ONE_OF_MANY = re.compile(
    r"(?i)^\W*(?:always |also )?(?:see|read|check|update|add|include|import|install|follow|review)"
    r"\b(?![\w *]*:)"
    r"|\brun\b.* (?:before|after|when)\b|^\W*(?:before|after|when)\b.*\brun\b"
    r"|\b(?:accepts?|supports?|includes?|contains?|provides?|depends on|such as|e\.g)\b"
)
"""Marks a rule that leaves room for others like it: to run one check does not rule out a second."""


class _Swap(NamedTuple):
    """Values that stand in the same place of two rules."""

    type: TokenType
    old: list[Token]
    new: list[Token]


def hint(old: str, new: str, *, side_by_side: bool = False) -> str | None:
    """What has changed, in a few words, if the two are likely to conflict.

    Rules stand `side_by_side` if they are in a project's files at one time. Both are meant, so a
    different path or name is then only another item of a list.
    """
    before = rule_parser.parse(old)
    after = rule_parser.parse(new)
    if not _are_about_the_same(before, after):
        return None
    if _is_opposite(before, after, side_by_side) or _is_reversed(before, after):
        return "one says the opposite"
    if swap := _changed_value(before, after, side_by_side):
        return f"a changed {swap.type}, {_listed(swap.old)} → {_listed(swap.new)}"
    return None


def is_repeat(first: str, second: str) -> bool:
    """Whether the two say the same, in the same words but for their order and the small ones."""
    one = rule_parser.parse(first)
    other = rule_parser.parse(second)
    if (one.keys, one.negated) != (other.keys, other.negated):
        return False
    is_whole_rule = len(one.keys) >= _MIN_WORDS_OF_A_REPEAT or first == second
    return is_whole_rule and _are_about_the_same(one, other) and not _is_reversed(one, other)


def _are_about_the_same(before: ParsedRule, after: ParsedRule) -> bool:
    """False if each names a subject or a case that the other does not, such as `Backend`."""
    old_headings = terms(before.headings)
    new_headings = terms(after.headings)
    only_old = (old_headings | before.keys) - new_headings - after.keys
    only_new = (new_headings | after.keys) - old_headings - before.keys
    if any(only_old & cases and only_new & cases for cases in vocabulary.CASES):
        return False
    if only_old & _languages_covered(before) and only_new & _languages_covered(after):
        return False
    old_agents = _agents_named(only_old)
    new_agents = _agents_named(only_new)
    if old_agents - new_agents and new_agents - old_agents:  # Each has its own files and tools.
        return False
    old_subject = (only_old & old_headings) - vocabulary.GENERAL_HEADINGS
    new_subject = (only_new & new_headings) - vocabulary.GENERAL_HEADINGS
    return not (old_subject and new_subject)


def _languages_covered(rule: ParsedRule) -> set[str]:
    subjects = {token.key for token in rule.tokens if not _is_value(token)}
    return subjects & vocabulary.LANGUAGES


def _agents_named(keys: set[str]) -> set[str]:
    return {name for name in registry.NAMES for key in keys if name in key}


def _is_opposite(before: ParsedRule, after: ParsedRule, side_by_side: bool) -> bool:
    opposed = vocabulary.opposed(_said_only_by(before, after), _said_only_by(after, before))
    is_negated = _denies(before, after, opposed) or _denies(after, before, opposed)
    if bool(opposed) == is_negated:  # Both at once cancel out: "not enabled" is "disabled".
        return False
    shared = before.keys & after.keys
    # "Use pnpm, not npm" names a rival only to say what to use instead.
    rivals = {rival for key in shared for rival in vocabulary.RIVALS.get(key, ())}
    accounted_for = shared | opposed | rivals
    differences = (len(before.keys - accounted_for), len(after.keys - accounted_for))
    return _is_otherwise_the_same(before, after, len(shared), differences, side_by_side)


def _said_only_by(one: ParsedRule, other: ParsedRule) -> set[str]:
    """Without the keys that pick the subject, as `public` does in "public functions"."""
    return {
        token.key
        for token in one.tokens
        if token.key not in vocabulary.QUALITIES or token.follows in vocabulary.BEFORE_A_VALUE
    } - other.keys


def _denies(one: ParsedRule, other: ParsedRule, opposed: set[str]) -> bool:
    """Whether nearly all that `one` negates is affirmed by the other."""
    affirmed = other.affirmed | opposed
    denied = one.negated - other.negated
    return bool(denied & affirmed) and len(denied & affirmed) >= 3 * len(denied - affirmed)


def _is_reversed(before: ParsedRule, after: ParsedRule) -> bool:
    """Whether one has `A before B` where the other has `B before A` or `A after B`."""
    if (before.keys ^ after.keys) - terms("before after") or before.negated != after.negated:
        return False
    old_first, old_second = _in_order(before.body)
    new_first, new_second = _in_order(after.body)
    moved_later = (old_first & new_second) - old_second - new_first
    moved_earlier = (old_second & new_first) - old_first - new_second
    return bool(moved_later and moved_earlier)


def _in_order(body: str) -> tuple[set[str], set[str]]:
    """The words of what comes first and of what comes second. Empty if it gives no order."""
    match = _ORDER.search(body) or _DIRECTION.search(body)
    if match is None:
        return set(), set()
    left, right = terms(body[: match.start("word")]), terms(body[match.end() :])
    return (right, left) if match["word"].lower() == "after" else (left, right)


def _changed_value(before: ParsedRule, after: ParsedRule, side_by_side: bool) -> _Swap | None:
    swaps, same = _aligned(before.tokens, after.tokens)
    # A second change speaks for another case: 4 spaces in `*.py`, 2 in `*.yml`.
    other_swaps = len({_listed(swap.old) for swap in swaps}) - 1
    if not swaps or other_swaps > 1:
        return None
    main = min(swaps, key=lambda swap: list(TokenType).index(swap.type))
    shared = len({token.key for token in same})
    if main.type not in _EXCLUSIVE_TYPES:
        # That two commands start alike does not show that they are for the same job.
        shared = len({token.key for token in same if not token.is_code})
        if side_by_side or not _is_a_correction(main, before, shared):
            return None
    swapped = {token.key for swap in swaps for token in (*swap.old, *swap.new)}
    differences = (
        len(before.keys - after.keys - swapped) + other_swaps,
        len(after.keys - before.keys - swapped) + other_swaps,
    )
    if main.type is TokenType.TOOL and differences == (0, 0):
        return main
    if (before.negated ^ after.negated) & before.keys & after.keys:
        return None
    is_same = _is_otherwise_the_same(before, after, shared, differences, side_by_side)
    return main if is_same else None


def _aligned(old: Sequence[Token], new: Sequence[Token]) -> tuple[list[_Swap], list[Token]]:
    """The values that have taken each other's place, and the tokens that have stayed."""
    swaps = []
    same: list[Token] = []
    matcher = SequenceMatcher(None, [each.key for each in old], [each.key for each in new], False)
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        if action == "equal":
            same += old[start:end]
        elif swap := _swap(old[start:end], new[new_start:new_end]):
            swaps.append(swap)
    return swaps, same


def _is_value(token: Token) -> bool:
    """A capitalised word is a value only if it stands where one would: "sent by Postmark"."""
    if token.type is not TokenType.NAME:
        return token.type is not TokenType.WORD
    return token.follows in vocabulary.BEFORE_A_VALUE and token.key not in vocabulary.COMMON_VERBS


def _swap(removed: Sequence[Token], added: Sequence[Token]) -> _Swap | None:
    old = list(filter(_is_value, removed))
    new = list(filter(_is_value, added))
    if len(removed) == len(added) == 1 and (old or new):  # One value shows the place of the other.
        old = [token for token in removed if token.type is not TokenType.WORD]
        new = [token for token in added if token.type is not TokenType.WORD]
    if not (old and new) or max(len(old), len(new)) > _MAX_WORDS_OF_A_VALUE:
        return None
    if old[0].is_negated or new[0].is_negated:  # To forbid one thing does not allow another.
        return None
    types = {old[0].type, new[0].type}
    if types == {TokenType.TOOL}:
        are_rivals = new[0].text.lower() in vocabulary.RIVALS[old[0].text.lower()]
        return _Swap(TokenType.TOOL, _command(old), _command(new)) if are_rivals else None
    if len(types) == 1:
        return _Swap(old[0].type, old, new)
    # A number or a file does not stand in for a command.
    if TokenType.NUMBER in types or types == {TokenType.TOOL, TokenType.PATH}:
        return None
    return _Swap(TokenType.CODE, old, new)


def _command(tokens: Sequence[Token]) -> list[Token]:
    """A tool and its arguments. Any other word after it says what the tool is for."""
    tool, *rest = tokens
    return [tool, *(token for token in rest if token.is_code)]


def _is_a_correction(swap: _Swap, before: ParsedRule, shared: int) -> bool:
    """False for a short rule whose changed value is its subject, or may be one of several."""
    if shared >= _SHARED_WORDS_PER_DIFFERENCE:
        return True
    is_described = _DESCRIBED.match(before.body) and shared >= _MIN_WORDS_OF_A_DESCRIPTION
    is_subject = shared > 0 and swap.old[0].follows == "" and not is_described
    return not (is_subject or _ONE_OF_MANY.search(before.body))


def _is_otherwise_the_same(
    before: ParsedRule,
    after: ParsedRule,
    shared: int,
    differences: tuple[int, int],
    side_by_side: bool,
) -> bool:
    """`differences` counts the other words that only one has, and that only the other has."""
    fewer, more = sorted(differences)
    if shared == 0:  # The label of "Port: 8080" is all the subject that it has.
        return more == 0 and _has_same_label(before, after)
    if side_by_side:
        return fewer == 0 and shared >= _SHARED_WORDS_PER_DIFFERENCE * more
    return fewer <= _MAX_SYNONYMS and shared >= max(more, _SHARED_WORDS_PER_DIFFERENCE * fewer)


def _has_same_label(before: ParsedRule, after: ParsedRule) -> bool:
    is_specific = bool(terms(before.headings) - vocabulary.GENERAL_HEADINGS)
    return is_specific and before.headings == after.headings and "›" not in before.headings


def _listed(tokens: Sequence[Token]) -> str:
    return shorten(" ".join(dict.fromkeys(token.text for token in tokens)), 40)

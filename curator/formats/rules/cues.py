"""What the wording of instructions shows: which text forbids, leads on or points back.

Each function is one cue, with examples in `tests/formats/rules/test_cues.py`.
"""

import re

from curator.formats.rules.blocks import CODE_SPAN
from curator.formats.rules.grammar import (
    ends_with_colon,
    ends_with_full_stop,
    lacks_a_subject,
    sentences,
)

_PROHIBITION = re.compile(
    r"(?i)\b(?:never|don['’]?ts?|do not|must not|mustn['’]t|should not|shouldn['’]t|may not"
    # "Patterns to avoid" forbids, and "cached to avoid delays" does not.
    r"|(?<!\bto )avoid|avoid(?! (?!in |when |at |for |here|while |during |these|the following)\w)"
    r"|not (?:to|allowed|permitted|acceptable|ok)|none of|forbid\w*|prohibit\w*|banned|disallowed"
    r"|anti-?patterns?|bad (?:practices?|habits?|examples?)|mistakes|off[- ]limits|out of scope"
    r"|non-goals|no-?gos?|nunca|prohibido|proibido|evitar?|jamais|interdit\w*|éviter|ne pas|niemals"
    r"|verboten|никогда|нельзя|запрещ\w+)\b"
    r"|[❌🚫⛔]|禁止|严禁|不要|不得|不允许|避免|いけない|しないこと|금지|하지 말|하지 마"
)
_NAMES_RULES = re.compile(
    r"(?i)\b(?:rules?|conventions?|guidelines?|guardrails|directives|definition of done|mandates"
    r"|invariants|standards|style|polic(?:y|ies)|principles?"
    r"|practices|constraints|preferences|etiquette|discipline|non-negotiables?|boundaries|checklist"
    r"|naming|always|must|mandatory|reglas|regras|règles|regeln|правила)\b"
    r"|^\W*(?:do|critical|important)(?: reminders)?\W*$"
    r"|规范|规则|约定|原则|准则|ルール|規約|규칙|컨벤션|원칙"
)
_NAMES_A_DESCRIPTION = re.compile(
    r"(?i)\b(?:overview|architecture|structure|stack|status|endpoints"
    r"|purpose|description|framework|location|version)\W*$"
)
_NAMES_A_REPORT = re.compile(
    r"(?im)^[\W\d]*(?:(?:key|core|main|current|planned|future|recent|completed|implemented) )?"
    r"(?:features(?: implemented)?|capabilities|enhancements|improvements|roadmap|what it does"
    r"|how it works|data flow|completed|implemented|change ?log|(?<=recent )\w+)(?: \(.*\))?\W*$"
    r"|[(\[✅]\W*(?:completed?|done|implemented)\W*$"
)
_NAMES_STEPS = re.compile(
    r"(?i)\b(?:steps?|workflow|process|procedure|how to|in (?:this )?order|getting started|set-?up"
    r"|quick ?start|adding|creating|releasing|deploying|to add|to create)\b|步骤|流程|手順"
    r"|절차|단계"
)
_NAMES_A_SEQUENCE = re.compile(
    r"(?i)\b(?:steps|order|flow|pipeline|sequence|precedence|priority|lifecycle)\b|步骤|流程|顺序"
)
_CONDITION = re.compile(r"(?i)\W*(?:when|whenever|if|before|after|only)\b|.*\bappl(?:y|ies) only\b")
_NEEDS_EVERY_ITEM = re.compile(
    r"(?i)\b(?:without(?: first)?|unless|until|if|when|only|once|except|provided|because)\W*$"
    r"|\b(?:unless|until|only (?:if|when|after|these)|one of|either|choose|pick|options|both of)\b"
    r"|\b(?:if|when|once|after) (?:all|any|every)\b|\ball\b.{0,30}\b(?:true|met|hold)\b"
)
_POINTS_FORWARD = re.compile(
    r"(?i)\b(?:these|following|below|follows|(?:none|any|all) of this|here (?:are|is)"
    r"|siguientes?|seguintes?|suivant\w*|folgende\w*|следующ\w+)\b"
    r"(?![^:]*:[*_]* \S)"  # "Avoid these: tabs and spaces" has its list already.
    r"|以下|如下|下列|次の|다음|아래"
)
_CROSS_REFERENCE = re.compile(r"(?i)\bsee\b|\]\(#")
_NAMES_WHAT_FOLLOWS = re.compile(
    r"(?i)\W*(?:\w+ ){0,2}(?:things|mistakes|patterns|practices|what)\b"
)
_POINTS_BACK = re.compile(
    r"(?i)\W*(?:(?:this|these|that|those)\b"
    r"(?! (?:project|repo|repository|codebase|file|document|guide|app|application|package|library"
    r"|is an? |directory|folder|monorepo|workspace|section|service|module|plugin|crate|tool))"
    r"|(?:it|its|they|both|otherwise|then|instead|however|therefore|but|so|or|also|if so|if not"
    r"|if it|in that"
    r" case|for example|in other words|e\.g|that way|the (?:former|latter)|exceptions?)\b(?!-)"
    r"|see\b(?!.* for )"
    r"|(?:why(?: \w+){0,2}|reason|rationale|benefits|how to apply|examples?|good|bad|correct"
    r"|incorrect|wrong|right|(?:anti-?)?pattern|fix|solution|workaround|fallback|cause|result"
    r"|output|usage|before|after)(?: \w+)?(?: \(.*\))?[*_]*(?:[:：]|$))"
)
_MENTIONS_WHAT_WENT_BEFORE = re.compile(
    r"(?i)[^.\n]{0,60}\b(?:(?:this|these|that|those) (?:pattern|approach|case|problem|issue|bug"
    r"|error"
    r"|behaviou?r|command|step|rule|process|method|script|setting|option)s?|as above|the above"
    r"|that same)\b"
    r"|\W*(?:\w+ (?:those|them|this (?:for|when|if))|step \d+ (?:is|can|may|must))\b"
)
_GIVES_REASONS = re.compile(r"(?i)\W*(?:why|reasons?|rationale|benefits)\b")
_POINTS_AT_A_LIST = re.compile(
    r"(?i)\W*(?:these|those|they|both|(?:all|each|none) of)\b|.*\bthe above\b"
)

_MAX_LEAD_CHARACTERS = 200


def forbids(text: str) -> bool:
    return bool(_PROHIBITION.search(text))


def names_rules(title: str) -> bool:
    """Whether a heading or a lead says that what follows is to be obeyed."""
    return bool(_NAMES_RULES.search(CODE_SPAN.sub("", title))) or forbids(title)


def names_a_description(title: str) -> bool:
    """Whether a heading or a label says that what follows tells how things are."""
    return bool(_NAMES_A_DESCRIPTION.search(title)) and not names_rules(title)


def names_a_report(title: str) -> bool:
    """Whether what follows is what the product does, or work that is finished or planned."""
    return bool(_NAMES_A_REPORT.search(title))


def names_steps(title: str) -> bool:
    return bool(_NAMES_STEPS.search(title))


def names_a_sequence(title: str) -> bool:
    return bool(_NAMES_A_SEQUENCE.search(title))


def sets_a_condition(title: str) -> bool:
    return bool(_CONDITION.match(title))


def needs_every_item(lead: str) -> bool:
    """Whether a lead's items are conditions or choices, of which one alone would mislead."""
    return any(_NEEDS_EVERY_ITEM.search(last) for last in sentences(lead)[-1:])


def points_forward(paragraph: str) -> bool:
    """Whether a paragraph says that it is about what follows it."""
    if ends_with_colon(paragraph):
        return True
    said = sentences(paragraph)
    if said and _POINTS_FORWARD.search(said[-1]) and not _CROSS_REFERENCE.search(said[-1]):
        return True
    return announces_prohibitions(paragraph)


def announces_prohibitions(paragraph: str) -> bool:
    """Whether it says that what follows is not to be done."""
    said = sentences(paragraph)
    return any(
        forbids(each)
        and (
            ends_with_colon(each) or _POINTS_FORWARD.search(each) or _NAMES_WHAT_FOLLOWS.match(each)
        )
        for each in (*said[:1], *said[-2:])
        if len(each) <= _MAX_LEAD_CHARACTERS
    )


def is_one_sentence(paragraph: str) -> bool:
    return len(sentences(paragraph)) == 1 and ":\n" not in paragraph


def introduces(paragraph: str) -> bool:
    """Whether a paragraph is there to introduce the list or the table below it."""
    if points_forward(paragraph):
        return True
    if len(paragraph) > _MAX_LEAD_CHARACTERS:
        return False
    return paragraph.startswith("**") or not ends_with_full_stop(paragraph)


def points_back(text: str) -> bool:
    """Whether a paragraph or an item makes sense only after the one before it."""
    first_line, _, _ = text.partition("\n")
    if first_line.startswith("`"):
        return False
    return lacks_a_subject(first_line) or bool(
        _POINTS_BACK.match(first_line[:200]) or _MENTIONS_WHAT_WENT_BEFORE.match(first_line)
    )


def gives_reasons(label: str) -> bool:
    return bool(_GIVES_REASONS.match(label))


def points_at_a_list(paragraph: str) -> bool:
    return bool(_POINTS_AT_A_LIST.match(paragraph[:200]))

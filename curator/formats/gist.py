"""A memory on one line, with what tells it from its neighbours at the start."""

import re

from curator.base.words import shorten
from curator.formats.rules.rule import rule_of
from curator.memory.model import Memory
from curator.memory.terms import has_negation
from curator.memory.text import without_bold

_MAX_CHARACTERS = 300
_MAX_CONTEXT_CHARACTERS = 32
_MAX_READ_CHARACTERS = 2 * _MAX_CHARACTERS
_FIRST_LABEL = re.compile(r"^(?:#+ )?(?:Problem|Decision|Steps)(?::\s+|\n+)")
_LINE_MARKUP = re.compile(r"^ *(?:#+ |[-*+] |(?:```|~~~)[\w+-]*$)", re.MULTILINE)


def gist_of(memory: Memory) -> str:
    """Its own words. An imported rule has the nearest of its headings before them.

    A heading or lead such as "Never do this" is always kept, as it reverses what follows.
    """
    rule = rule_of(memory)
    context = [_plain(part).rstrip(":") for part in (*rule.headings, rule.lead) if part]
    kept = [part for part in context if has_negation(part)]
    if not kept:
        kept = [part for part in context if len(part) <= _MAX_CONTEXT_CHARACTERS][-1:]
    words = _plain(_FIRST_LABEL.sub("", rule.words[:_MAX_READ_CHARACTERS]))
    return shorten(": ".join((*kept, words)), _MAX_CHARACTERS)


def _plain(markdown: str) -> str:
    return " ".join(without_bold(_LINE_MARKUP.sub("", markdown)).split())

"""Which memories matter most when a briefing has no room for them all.

A memory's importance is the sum of the weights of its signs. What the user marked outweighs all
else. Memories of equal importance keep the order of their source.
"""

import re
from typing import NamedTuple

from curator.base.lazy_regex import lazy_compile
from curator.formats.curated import Entry


class Sign(NamedTuple):
    phrase: str
    """What it says of a memory, as it is shown."""
    weight: int


PINNED = Sign("pinned", 100)
STOPS = Sign("a stop rule", 100)
DEMOTED = Sign("demoted", -1000)
PROHIBITS = Sign("a prohibition", 4)
STRESSED = Sign("stressed", 2)
WARNS_OF_HARM = Sign("about lasting harm", 2)
BROKEN = Sign("an agent has broken it", 6)
"""This one is not in an entry. `served` has the counts."""
HELPED = Sign("it has helped an agent", 3)
COMES_WITH_FILES = Sign("comes with its files anyway", -3)
IN_DOUBT = Sign("in doubt", -4)

MIN_MARKED = 50
"""The importance of what the user marked is above this, whatever its other signs."""

_MAX_READ_CHARACTERS = 2000
_CODE = lazy_compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
# An order starts a clause: "Never push" is one, and "the server never retries" is not.
_PROHIBITION = lazy_compile(
    r"(?:^|[.:;,!(—–-] ?|\b(?:and|but|so|please|you|we) )[\W_]*(?:do not|don't|never|avoid)\b"
    r"|\b(?:must|should|may)(?: not|n't| never)\b|\b(?:forbidden|prohibited|not allowed)\b"
    r"|❌|🚫|不要|禁止|不得|切勿",
    re.IGNORECASE | re.MULTILINE,
)
_STRESS = lazy_compile(
    r"\b(?:NEVER|NOT|DON'T|ALWAYS|MUST|IMPORTANT|CRITICAL|REQUIRED|MANDATORY|WARNING)\b|⚠|🚨"
    r"|\*\*(?i:never|always|do not|don't|important|critical|warning)\b"
)
_HARM = lazy_compile(
    r"\b(?:data[ -]loss|lose (?:data|work)|delet(?:e|es|ing)|destr(?:oy|uct)\w*|wipes?|corrupt\w*"
    r"|irreversibl\w+|force[ -]push\w*|production|secrets?|credentials?|passwords?)\b"
    r"|--force\b|--hard\b|\brm -rf\b",
    re.IGNORECASE,
)


def importance(entry: Entry) -> int:
    return sum(sign.weight for sign in signs(entry))


def signs(entry: Entry, was_broken: bool = False) -> list[Sign]:
    text = entry["text"][:_MAX_READ_CHARACTERS].replace("’", "'")
    prose = _CODE.sub("code", text)
    is_prohibition = bool(_PROHIBITION.search(prose))
    is_stressed = bool(_STRESS.search(prose))
    is_rule = entry["kind"] == "directive"
    is_warning = is_prohibition or is_stressed or is_rule
    has = {
        DEMOTED: entry.get("demoted"),
        PINNED: entry["pinned"],
        STOPS: entry.get("stop"),
        PROHIBITS: is_prohibition,
        STRESSED: is_stressed,
        WARNS_OF_HARM: is_warning and _HARM.search(text),
        BROKEN: was_broken and is_rule,
        HELPED: entry.get("worked"),
        COMES_WITH_FILES: entry["files"] and is_rule,
        IN_DOUBT: entry.get("in_doubt"),
    }
    return [sign for sign, is_present in has.items() if is_present]

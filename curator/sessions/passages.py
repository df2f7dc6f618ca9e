"""Cuts a turn into passages: the paragraphs and list items that can each be quoted."""

import re
from collections.abc import Sequence

from curator.memory.text import without_bold
from curator.sessions.highlights import cues_in
from curator.transcripts.prose import prose
from curator.transcripts.turn import Role

_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) ")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_TITLE = re.compile(r"#+ .*|\*\*[^*]+\*\*:?|.{0,60}:\**|[-=_*]{3,}")
_LEADING_HEADINGS = re.compile(r"\A(?:#+ .*\n+)+")
_MAX_LINES = 12


def split(text: str) -> list[str]:
    """Joined by line ends, the passages are the text again. A title stays with what follows it."""
    passages: list[list[str]] = [[]]
    is_in_code = False
    for line in text.split("\n"):
        current = passages[-1]
        if line.strip() and not all(_is_title(each) for each in current):
            is_new = not is_in_code and (not current[-1].strip() or bool(_ITEM.match(line)))
            if is_new or len(current) >= _MAX_LINES:
                passages.append([])
        passages[-1].append(line)
        if _FENCE.match(line) and line.count("```") < 2:
            is_in_code = not is_in_code
    return ["\n".join(lines) for lines in passages]


def likeliest(role: Role, passages: Sequence[str]) -> int:
    """The position of the passage with the strongest cues."""
    scores = [sum(cue.weight for cue in cues_in(role, prose(each))) for each in passages]
    return scores.index(max(scores))


def as_statement(passage: str) -> str:
    """The passage without the Markdown that only set it off from its neighbours."""
    body = _LEADING_HEADINGS.sub("", passage.strip()) or passage.strip()
    lines = [re.sub(r"^#+ |^[-=_*]{3,}$", "", line) for line in body.split("\n")]
    if item := _ITEM.match(lines[0]):
        lines[0] = lines[0][item.end() :]
    return without_bold("\n".join(lines)).strip()


def _is_title(line: str) -> bool:
    return not line.strip() or bool(_TITLE.fullmatch(line))

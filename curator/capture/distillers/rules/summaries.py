"""Reads the state of the work from the summary that an agent writes when it compacts a session."""

import re
import textwrap
from typing import NamedTuple

from curator.capture.distillers.rules import sentences

_HEADING = re.compile(
    r"^(?:#+ |\d+\. ){1,2}\**(?P<title>[A-Z][A-Za-z ]+?)(?: \(.*\))?\**(?::\**|$)", re.MULTILINE
)
_ITEM = re.compile(r"^(?P<indent> *)(?:[-*]|\d+\.) +(?P<text>.+)", re.MULTILINE)
_NOTHING_LEFT = re.compile(
    r"(?i)(?:none|nothing|no |there (?:are|is) no |all .*\b(?:complete|done))"
    r"|.*\b(?:is|are|been) (?:fully |now )?(?:complete|completed|done)\b"
)
_TICKED = re.compile(r"✅|~~|\[x\]|\b(?:DONE|COMPLETED?)\b|[(\[](?:done|completed?)[)\]]")
_USER_ASKED = re.compile(
    r"(?i)^(?:the )?user(?:'s)? (?:\w+ )?"
    r"(?:asked|requested|wants|wanted|(?:request|goal) (?:is|was))(?: me)? to "
)
_NO_INSTRUCTION = re.compile(r"(?i)(?:the|this|there|user|none|no|n/a|all|based|since|a?wait\w*)\b")
_MAX_LINE_CHARACTERS = 240
_MAX_ITEMS_IN_LINE = 3


class Summary(NamedTuple):
    objective: str
    pending: list[str]
    next_step: str


def read(text: str) -> Summary | None:
    """None if the text is no such summary."""
    sections = _sections(text)
    if "pending tasks" not in sections:
        return None
    objective = _opening(sections.get("primary request and intent", ""))
    next_step = _opening(sections.get("optional next step") or sections.get("next step", ""))
    return Summary(
        objective=sentences.capitalised(_USER_ASKED.sub("", objective)),
        pending=_pending(sections["pending tasks"]),
        next_step="" if _NO_INSTRUCTION.match(next_step) else next_step,
    )


def _sections(text: str) -> dict[str, str]:
    """Each section's text by its title. A summary may follow a draft, so the last one wins."""
    _, *parts = _HEADING.split(text.replace("\r\n", "\n"))
    return {title.lower(): body for title, body in zip(parts[::2], parts[1::2], strict=True)}


def _pending(section: str) -> list[str]:
    if _NOTHING_LEFT.match(_opening(section)):
        return []
    items = list(_ITEM.finditer(section))
    outermost = min((len(item["indent"]) for item in items), default=0)
    tasks: list[list[str]] = []
    for item in items:
        if len(item["indent"]) == outermost or not tasks:
            tasks.append([])
        tasks[-1].append(item["text"])
    return [_with_items(task, parts) for task, *parts in tasks if not _TICKED.search(task)]


def _opening(section: str) -> str:
    """The first sentence of a section, with any list that it leads to."""
    first_line, _, rest = section.strip().partition("\n")
    opening = next(iter(sentences.split(first_line)), "")
    return _with_items(opening, [item["text"] for item in _ITEM.finditer(rest)])


def _with_items(lead: str, items: list[str]) -> str:
    """One line. If the lead ends in a colon, the first items of its list complete it."""
    if lead.rstrip("* ").endswith(":"):
        lead += " " + "; ".join(item.rstrip(".:") for item in items[:_MAX_ITEMS_IN_LINE])
    return _line(lead)


def _line(text: str) -> str:
    """Cut between words, so that no secret is halved before it is masked."""
    plain = text.replace("**", "").strip().rstrip(":")
    return textwrap.shorten(plain, _MAX_LINE_CHARACTERS, placeholder=" …", break_on_hyphens=False)

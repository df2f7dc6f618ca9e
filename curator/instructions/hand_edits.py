"""Finds what somebody has written inside our block of an exported file."""

import re
from collections.abc import Mapping
from pathlib import Path

from curator.base.errors import InputError
from curator.formats import memory_markdown
from curator.memory.model import Memory, Source
from curator.memory.proposal import Proposal
from curator.memory.text import normalise, split_list
from curator.review.curated_edits import proposal_from_text

_FILES = re.compile(r"(?:\A|\n)Files: (.*)\s*\Z")
_OUR_LINES = re.compile(r"\n(?:Warning: this may no longer be true, as |As of \d{4}-\d\d-\d\d).*")


def in_export(path: Path, text: str, place: str, memories: Mapping[str, Memory]) -> list[Proposal]:
    """What was written into our part of an exported file. A changed item would replace its own."""
    blank = Proposal(text="", place=place, source=Source(origin=f"a hand edit of {path.name}"))
    found = []
    for each in memory_markdown.additions(normalise(text), memories):
        words = _OUR_LINES.sub("", each.text)
        cited = ""
        if each.id and (end := _FILES.search(words)):
            words, cited = words[: end.start()], end[1]
        proposal = proposal_from_text(blank, words, each.kind).replace(files=split_list(cited))
        if old := memories.get(each.id or ""):
            proposal = proposal.replace(absorbs=(old.id,), tags=old.tags)
        try:
            if proposal.text:
                proposal.check()
                found.append(proposal)
        except InputError as error:
            raise InputError(
                f"{path}: an edit inside our block cannot be a memory: {error}."
            ) from None
    return found

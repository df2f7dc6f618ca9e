"""Finds what somebody has written inside our block of an exported file."""

import re
from collections.abc import Mapping

from curator.base.errors import InputError
from curator.base.user_files import Rewrite
from curator.formats import memory_markdown
from curator.memory.model import Memory, Place
from curator.memory.proposal import Proposal
from curator.memory.text import normalise, split_list
from curator.review.curated_edits import hand_edit

_FILES_LINE = re.compile(r"(?:\A|\n)Files: (.*)\s*\Z")
_OUR_LINES = re.compile(r"\n(?:Warning: this may no longer be true, as |As of \d{4}-\d\d-\d\d).*")


def proposals(rewrite: Rewrite, place: Place, memories: Mapping[str, Memory]) -> list[Proposal]:
    """What a rewrite would overwrite. An item that was changed is to replace its memory.

    Raises InputError if some of it cannot be proposed, and so would be lost.
    """
    path = rewrite.file.path
    found = []
    for addition in memory_markdown.additions(normalise(rewrite.overwritten), memories):
        text = _OUR_LINES.sub("", addition.text)
        files: tuple[str, ...] = ()
        if addition.id and (files_line := _FILES_LINE.search(text)):
            text = text[: files_line.start()]
            files = split_list(files_line[1])
        proposal = hand_edit(path, place, text, addition.kind)
        # An item with a marker may be from a teammate's export, which comes back with every pull.
        # So only one without a marker counts as typed by the user.
        proposal = proposal.replace(files=files, reopens_archived=addition.id is None)
        if old := memories.get(addition.id or ""):
            proposal = proposal.replace(
                absorbs=(old.id,),
                tags=old.tags,
                commands=old.commands,
                kind=addition.kind or old.kind,
            )
        if not proposal.text:
            continue
        try:
            proposal.check()
        except InputError as error:
            message = f"{path}: an edit inside our block cannot be a memory: {error}."
            raise InputError(message) from None
        found.append(proposal)
    return found

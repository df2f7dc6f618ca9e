"""A plan in words and lines, as both front ends show it. Secrets are masked."""

from collections.abc import Sequence
from difflib import unified_diff
from typing import NamedTuple

from curator.applying.apply import Plan, folder_for_secrets
from curator.applying.readers import LoadChange, Readers
from curator.applying.source_file import FileEdit
from curator.base.decoding import decode
from curator.base.home import abbreviate
from curator.base.words import MASKED, REDACTED
from curator.guard import redaction
from curator.review.curator import Curator

_TO_BE_REDACTED = "[the text that you redacted]"


class FilePreview(NamedTuple):
    name: str
    is_new: bool
    is_deleted: bool
    difference: Sequence[str]
    """The lines that change, as `diff` shows them below the file's name."""


class Preview(NamedTuple):
    summary: str
    loads: Sequence[str]
    """For each agent, how much it loads in every session, before and after."""
    warnings: Sequence[str]
    files: Sequence[FilePreview]


def of(curator: Curator, plan: Plan) -> Preview:
    """For a plan that changes something."""
    edits = sorted(plan.edits, key=lambda edit: not edit.file.exists)
    files = [
        FilePreview(
            name=plan.name_of(edit),
            is_new=not edit.file.exists,
            is_deleted=edit.content is None,
            difference=_difference(curator, edit),
        )
        for edit in edits
    ]
    root = plan.request.root
    contents = {edit.file.path: edit.content for edit in edits}
    loads = Readers(root).loads(contents) if root else []
    warnings = [curator.mask(warning) for warning in plan.warnings]
    if folder := folder_for_secrets(curator, plan):
        where = abbreviate(folder)
        warnings.append(f"What is shown as {MASKED} is kept unmasked in {where}, for undo.")
    return Preview(plan.summary, [_sentence(load) for load in loads], warnings, files)


def _difference(curator: Curator, edit: FileEdit) -> list[str]:
    redactions = curator.store.read().redactions.values()
    before, after = (decode(content or b"") for content in (edit.file.content, edit.content))
    # With the usual mark, a line that is being redacted would look the same before and after.
    pieces = (redaction.remove(piece, redactions) for piece in before.split(REDACTED))
    before = REDACTED.join(piece.replace(REDACTED, _TO_BE_REDACTED) for piece in pieces)
    lines = list(unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=0))[2:]
    secrets = curator.guard.secrets_in(before)
    return curator.guard.mask("\n".join(lines), redactions, secrets).split("\n")


def _sentence(load: LoadChange) -> str:
    if load.before == load.after:
        return f"{load.agent} loads {_size(load.before)} in each session, as before."
    return f"{load.agent} loads {_size(load.before)} → {_size(load.after)} in each session."


def _size(size: int) -> str:
    return f"{size / 1024:,.1f} KB" if size >= 1024 else f"{size:,} bytes"

"""Works out what each exported file should become, and what people have written into it."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from curator.base.errors import InputError
from curator.base.user_files import Rewrite
from curator.formats import managed_block, memory_markdown
from curator.formats.export_target import ExportedFile, ExportRequest
from curator.instructions import targets
from curator.memory.model import Flag, Memory
from curator.projects.project import Export
from curator.store.snapshot import Snapshot

_FRONT_MATTER = re.compile(r"(?s)---\n.*?\n---\n")


class Plan(NamedTuple):
    rewrites: list[Rewrite]
    warnings: list[str]


def exportable(snapshot: Snapshot, place: str, now: datetime) -> list[Memory]:
    """The project's own memories. Global and personal ones stay on this machine."""
    return [m for m in snapshot.served(now) if m.project_id == place and not is_personal(m)]


def is_personal(memory: Memory) -> bool:
    return Flag.PERSONAL in memory.flags or bool(memory.original and memory.original.is_private)


def plan(export: Export, memories: Sequence[Memory] | None, beside: Sequence[Export]) -> Plan:
    """With None, for its removal. Raises InputError for a file or a block that is damaged."""
    others = [e.target for e in beside if e.root == export.root and e.target != export.target]
    request = ExportRequest(export, memories or (), others, is_removal=memories is None)
    parts, taken = targets.files_of(request), _taken(request)
    own = {real: part for part in parts if (real := _real(part)) not in taken}
    rewrites = {real: found for real, part in own.items() if (found := _rewrite(part, export))}
    warnings = [part.warning for part in parts if part.warning]
    for real, rewrite in rewrites.items():
        if not real.is_relative_to(export.root):
            warnings.append(f"{rewrite.file.path.name} is a link to {real}, outside this checkout.")
    return Plan([rewrite for rewrite in rewrites.values() if rewrite.is_needed], warnings)


def _taken(request: ExportRequest) -> set[Path]:
    """Where one target's file is a link to another's, the block belongs to the first of them."""
    order, export = list(targets.all_targets()), request.export
    rivals = order if request.is_removal else order[: order.index(export.target)]
    others = (export.replace(target=name) for name in rivals if name in request.others)
    return {_real(part) for other in others for part in targets.files_of(ExportRequest(other, ()))}


def _real(part: ExportedFile) -> Path:
    return Path(os.path.realpath(part.file.path))


def _rewrite(part: ExportedFile, export: Export) -> Rewrite | None:
    file, text = part.file, part.file.text
    rest, inside = managed_block.without(text), "\n".join(managed_block.bodies(text))
    if (managed_block.BEGIN in rest or managed_block.END in rest) and memory_markdown.has_items(
        rest
    ):
        raise InputError(
            f"{file.path}: our block has lost one of its two markers. "
            "Put it back, or delete what is left of the block."
        )
    if managed_block.has_conflict(inside):
        raise InputError(f"{file.path} has a merge conflict in our block. Keep either side.")
    if part.front_matter is not None:
        return _whole(part, rest.replace("\r\n", "\n"), inside)
    if part.body:
        start = rest if part.at_top and managed_block.offset(text) else text
        return Rewrite(file, managed_block.with_block(start, part.body, part.at_top), inside)
    if managed_block.offset(text) is None:
        return None
    is_ours = export.made_file and not rest.strip() and not file.path.is_symlink()
    return Rewrite(file, None if is_ours else rest, inside)


def _whole(part: ExportedFile, rest: str, inside: str) -> Rewrite | None:
    """For a file that is ours as a whole. `rest` is what stands outside its block."""
    if not inside and not part.body:
        return None
    if not inside and rest.strip():
        raise InputError(f"{part.file.path} is in the way: it is not a file of ours.")
    # A file's name follows from its paths, so any other front matter is the user's own.
    theirs = found[0] if (found := _FRONT_MATTER.match(rest)) else ""
    text = (
        f"{theirs or part.front_matter}{managed_block.with_block('', part.body)}"
        if part.body
        else None
    )
    if text == part.file.text.replace("\r\n", "\n"):
        return None
    return Rewrite(part.file, text, f"{rest.removeprefix(theirs)}\n\n{inside}")

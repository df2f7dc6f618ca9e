"""Works out what each file of an export should become."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from curator.base.errors import InputError
from curator.base.user_files import Rewrite
from curator.base.words import count
from curator.formats import managed_block, memory_markdown
from curator.formats.export_target import ExportedFile, ExportRequest
from curator.instructions import repeats, targets
from curator.memory import lifecycle
from curator.memory.model import Memory
from curator.memory.text import newline_of
from curator.projects.project import Export
from curator.store.snapshot import Snapshot

_FRONT_MATTER = re.compile(r"(?s)---\n.*?\n---\n")
_IMPORT_LINE = re.compile(r"(?m)^@\S+[ \t]*$")


class ExportPlan(NamedTuple):
    rewrites: list[Rewrite]
    warnings: list[str]


def exportable(snapshot: Snapshot, project_id: str, now: datetime) -> list[Memory]:
    """The project's own memories. Global and personal ones stay on this machine."""
    own = (memory for memory in snapshot.memories.values() if memory.project_id == project_id)
    return [memory for memory in own if lifecycle.is_served(memory, now) and not memory.is_personal]


def plan(
    export: Export, memories: Sequence[Memory] | None, all_exports: Sequence[Export]
) -> ExportPlan:
    """Plan an export, or with None for `memories` its removal.

    `all_exports` are the project's. Raises InputError for a damaged block.
    """
    in_checkout = [other.target for other in all_exports if other.root == export.root]
    others = [target for target in in_checkout if target != export.target]
    request = ExportRequest(export, memories or (), others, is_removal=memories is None)
    request, holders = repeats.left_out(request, all_exports)
    taken = _files_of_other_targets(request)
    rewrites = {}
    warnings = [
        f"Left out {count(number)} that {path.name} says already."
        for path, number in Counter(holders.values()).items()
    ]
    for wanted in targets.files_of(request):
        if wanted.warning:
            warnings.append(wanted.warning)
        identity = _identity(wanted)
        if identity in taken:
            continue
        rewrite = _rewrite(wanted, export)
        if rewrite is None:
            continue
        rewrites[identity] = rewrite
        real = Path(os.path.realpath(wanted.file.path))
        if not real.is_relative_to(export.root):
            warnings.append(f"{wanted.file.path.name} is a link to {real}, outside this checkout.")
    return ExportPlan([rewrite for rewrite in rewrites.values() if rewrite.is_needed], warnings)


def _files_of_other_targets(request: ExportRequest) -> set[Hashable]:
    """Where two targets' files are linked, the block belongs to the first of them by name."""
    identities: set[Hashable] = set()
    for name in request.others:
        if request.is_removal or name < request.export.target:
            other = ExportRequest(request.export.replace(target=name), ())
            identities.update(map(_identity, targets.files_of(other)))
    return identities


def _identity(exported: ExportedFile) -> Hashable:
    """The same for all names of one file, whether they are hard or symbolic links."""
    if not exported.file.exists:
        return os.path.realpath(exported.file.path)
    status = exported.file.path.stat()
    return status.st_dev, status.st_ino


def _rewrite(wanted: ExportedFile, export: Export) -> Rewrite | None:
    file = wanted.file
    outside = managed_block.without(file.text)
    inside = "\n".join(managed_block.bodies(file.text))
    has_stray_marker = managed_block.BEGIN in outside or managed_block.END in outside
    if has_stray_marker and memory_markdown.has_items(outside):
        raise InputError(
            f"{file.path}: our block has lost one of its two markers. "
            "Put it back, or delete what is left of the block."
        )
    if managed_block.has_conflict(inside):
        raise InputError(f"{file.path} has a merge conflict in our block. Keep either side.")
    if wanted.front_matter is not None:
        return _rewrite_own_file(wanted, outside.replace("\r\n", "\n"), inside)
    return _rewrite_block(wanted, export, outside, inside)


def _rewrite_block(
    wanted: ExportedFile, export: Export, outside: str, inside: str
) -> Rewrite | None:
    """For a file of the user's, which holds a block of ours."""
    file = wanted.file
    offset = managed_block.offset(file.text)
    if wanted.body:
        moves_to_top = wanted.at_top and bool(offset)
        text = outside if moves_to_top else file.text
        text = managed_block.with_block(text, wanted.body, wanted.at_top)
    elif offset is None:
        return None
    else:
        text = outside
    # An import would be useless as a memory, so one that the user typed moves out of the block.
    newline = newline_of(file.text)
    for line in _IMPORT_LINE.findall(inside):
        if not _is_our_import(line.strip(), export):
            if text and not text.endswith("\n"):
                text += newline
            text += line + newline
    is_ours_to_delete = export.made_file and not text.strip() and not file.path.is_symlink()
    return Rewrite(file, None if is_ours_to_delete else text, _IMPORT_LINE.sub("", inside))


def _is_our_import(line: str, export: Export) -> bool:
    return line.endswith("/memcurator.md") or (export.made_file and line == "@AGENTS.md")


def _rewrite_own_file(wanted: ExportedFile, outside: str, inside: str) -> Rewrite | None:
    """For a file that is ours as a whole."""
    if not inside and not wanted.body:
        return None
    if not inside and outside.strip():
        raise InputError(f"{wanted.file.path} is in the way: it is not a file of ours.")
    # A file's name follows from its paths, so front matter that differs is the user's, and stays.
    front_matter = _FRONT_MATTER.match(outside)
    kept = front_matter[0] if front_matter else ""
    text = None
    if wanted.body:
        text = f"{kept or wanted.front_matter}{managed_block.with_block('', wanted.body)}"
    if text == wanted.file.text.replace("\r\n", "\n"):
        return None
    return Rewrite(wanted.file, text, f"{outside.removeprefix(kept)}\n\n{inside}")

"""Works out what each exported file should become, and what people have written into it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from curator import marked
from curator.errors import InputError
from curator.memory import lifecycle
from curator.memory.model import Flag, Memory
from curator.memory.projects import Export
from curator.publish import markdown
from curator.publish.targets import TARGETS
from curator.publish.targets.target import Part, Request
from curator.store.snapshot import Snapshot
from curator.user_files import UserFile

_FRONT_MATTER = re.compile(r"(?s)---\n.*?\n---\n")


class Rewrite(NamedTuple):
    file: UserFile
    text: str | None
    """None if the file is to go."""
    foreign: str = ""
    """What it has in our part, in which anything that we did not write must be rescued first."""

    @property
    def is_needed(self) -> bool:
        return self.text != (self.file.text if self.file.exists else None)

    def apply(self, root: Path) -> None:
        if self.text is not None:
            self.file.write(self.text, new_mode=0o666)
            return
        self.file.remove()
        for folder in self.file.path.parents:  # As far up as they held nothing else.
            if folder == root or not folder.is_relative_to(root) or not _removed(folder):
                break


class Plan(NamedTuple):
    rewrites: list[Rewrite]
    warnings: list[str]


def exportable(snapshot: Snapshot, place: str, now: datetime) -> list[Memory]:
    """The project's own memories. Global and personal ones stay on this machine."""
    own = (memory for memory in snapshot.memories.values() if memory.project_id == place)
    return [m for m in own if lifecycle.is_served(m, now) and not is_personal(m)]


def is_personal(memory: Memory) -> bool:
    return Flag.PERSONAL in memory.flags or bool(memory.original and memory.original.is_private)


def plan(export: Export, memories: Sequence[Memory] | None, beside: Sequence[Export]) -> Plan:
    """With None, for its removal. Raises InputError for a file or a block that is damaged."""
    others = [e.target for e in beside if e.root == export.root and e.target != export.target]
    parts = TARGETS[export.target](
        Request(export, memories or (), others, is_removal=memories is None)
    )
    # Where one of these files is a link to another, the block belongs to the first target.
    earlier = [
        name for name in list(TARGETS)[: list(TARGETS).index(export.target)] if name in others
    ]
    taken = {
        os.path.realpath(part.file.path)
        for name in (others if memories is None else earlier)
        for part in TARGETS[name](Request(export.but(target=name), ()))
    }
    own = (part for part in parts if os.path.realpath(part.file.path) not in taken)
    rewrites = [rewrite for part in own for rewrite in _rewrites(part, export)]
    reals = ((r.file.path.name, Path(os.path.realpath(r.file.path))) for r in rewrites)
    warnings = [part.warning for part in parts if part.warning]
    warnings += (
        f"{name} is a link to {real}, outside this checkout."
        for name, real in reals
        if not real.is_relative_to(export.root)
    )
    return Plan([rewrite for rewrite in rewrites if rewrite.is_needed], warnings)


def _rewrites(part: Part, export: Export) -> Iterator[Rewrite]:
    file, text = part.file, part.file.text
    rest, inside = marked.without(text), "\n".join(marked.bodies(text))
    if (marked.BEGIN in rest or marked.END in rest) and markdown.has_items(rest):
        raise InputError(
            f"{file.path}: our block has lost one of its two markers. "
            "Put it back, or delete what is left of the block."
        )
    if marked.has_conflict(inside):
        raise InputError(f"{file.path} has a merge conflict in our block. Keep either side.")
    if part.front_matter is not None:
        if inside or (part.body and not rest.strip()):
            # A file's name follows from its paths, so any other front matter is the user's own.
            theirs = _FRONT_MATTER.match(rest := rest.replace("\r\n", "\n"))
            whole = (
                (theirs[0] if theirs else part.front_matter) + marked.with_block("", part.body)
                if part.body
                else None
            )
            if whole is not None and whole == text.replace("\r\n", "\n"):
                return
            added = rest[theirs.end() :] if theirs else rest
            yield Rewrite(file, whole, f"{added}\n\n{inside}")
        elif part.body:
            raise InputError(f"{file.path} is in the way: it is not a file of ours.")
    elif part.body:
        start = rest if part.at_top and marked.offset(text) else text
        yield Rewrite(file, marked.with_block(start, part.body, part.at_top), inside)
    elif marked.offset(text) is not None:
        is_ours = export.made_file and not rest.strip() and not file.path.is_symlink()
        yield Rewrite(file, None if is_ours else rest, inside)


def _removed(folder: Path) -> bool:
    with suppress(OSError):
        folder.rmdir()
        return True
    return False

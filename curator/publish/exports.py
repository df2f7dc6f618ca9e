"""Works out what each exported file should become, and what people have written into it."""

import os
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
    """The project's own memories. Global ones, and any with personal data, stay on this machine."""
    own = (memory for memory in snapshot.memories.values() if memory.project_id == place)
    return [m for m in own if lifecycle.is_served(m, now) and Flag.PERSONAL not in m.flags]


def plan(export: Export, memories: Sequence[Memory], beside: Sequence[Export]) -> Plan:
    """Raises InputError if a file cannot be read, or its block has lost a marker."""
    others = [e.target for e in beside if e.root == export.root and e.target != export.target]
    parts = TARGETS[export.target](Request(export, memories, others))
    # Where one of these files is a link to another, the block belongs to the first target.
    earlier = [
        name for name in list(TARGETS)[: list(TARGETS).index(export.target)] if name in others
    ]
    taken = {
        os.path.realpath(part.file.path)
        for name in (earlier if memories else others)
        for part in TARGETS[name](Request(export.but(target=name), ()))
    }
    own = (part for part in parts if os.path.realpath(part.file.path) not in taken)
    rewrites = [rewrite for part in own for rewrite in _rewrites(part, export)]
    return Plan([r for r in rewrites if r.is_needed], [p.warning for p in parts if p.warning])


def _rewrites(part: Part, export: Export) -> Iterator[Rewrite]:
    file, text = part.file, part.file.text
    rest, inside = marked.without(text), "\n".join(marked.bodies(text))
    if (marked.BEGIN in rest or marked.END in rest) and markdown.has_items(rest):
        raise InputError(
            f"{file.path}: our block has lost one of its two markers. "
            "Put it back, or delete what is left of the block."
        )
    if part.front_matter is not None:
        if inside or (part.body and not rest.strip()):
            whole = part.front_matter + marked.with_block("", part.body) if part.body else None
            if whole is not None and whole == text.replace("\r\n", "\n"):
                return
            added = rest.partition("\n---")[2] if rest.startswith("---") else rest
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

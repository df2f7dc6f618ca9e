"""Works out what each exported file should become, and what people have written into it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from curator import marked
from curator.errors import InputError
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

    def difference(self) -> list[str]:
        """The lines that would change, as `diff` shows them below the file's name."""
        texts = (self.file.text, self.text or "")
        before, after = (text.encode(errors="replace").decode().splitlines() for text in texts)
        return list(unified_diff(before, after, lineterm="", n=0))[2:]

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
    return [m for m in snapshot.served(now) if m.project_id == place and not is_personal(m)]


def is_personal(memory: Memory) -> bool:
    return Flag.PERSONAL in memory.flags or bool(memory.original and memory.original.is_private)


def plan(export: Export, memories: Sequence[Memory] | None, beside: Sequence[Export]) -> Plan:
    """With None, for its removal. Raises InputError for a file or a block that is damaged."""
    others = [e.target for e in beside if e.root == export.root and e.target != export.target]
    request = Request(export, memories or (), others, is_removal=memories is None)
    parts, taken = TARGETS[export.target](request), _taken(request)
    own = {real: part for part in parts if (real := _real(part)) not in taken}
    rewrites = {real: found for real, part in own.items() if (found := _rewrite(part, export))}
    warnings = [part.warning for part in parts if part.warning]
    for real, rewrite in rewrites.items():
        if not real.is_relative_to(export.root):
            warnings.append(f"{rewrite.file.path.name} is a link to {real}, outside this checkout.")
    return Plan([rewrite for rewrite in rewrites.values() if rewrite.is_needed], warnings)


def _taken(request: Request) -> set[Path]:
    """Where one target's file is a link to another's, the block belongs to the first of them."""
    order, export = list(TARGETS), request.export
    rivals = order if request.is_removal else order[: order.index(export.target)]
    others = (export.but(target=name) for name in rivals if name in request.others)
    return {_real(part) for other in others for part in TARGETS[other.target](Request(other, ()))}


def _real(part: Part) -> Path:
    return Path(os.path.realpath(part.file.path))


def _rewrite(part: Part, export: Export) -> Rewrite | None:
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
        return _whole(part, rest.replace("\r\n", "\n"), inside)
    if part.body:
        start = rest if part.at_top and marked.offset(text) else text
        return Rewrite(file, marked.with_block(start, part.body, part.at_top), inside)
    if marked.offset(text) is None:
        return None
    is_ours = export.made_file and not rest.strip() and not file.path.is_symlink()
    return Rewrite(file, None if is_ours else rest, inside)


def _whole(part: Part, rest: str, inside: str) -> Rewrite | None:
    """For a file that is ours as a whole. `rest` is what stands outside its block."""
    if not inside and not part.body:
        return None
    if not inside and rest.strip():
        raise InputError(f"{part.file.path} is in the way: it is not a file of ours.")
    # A file's name follows from its paths, so any other front matter is the user's own.
    theirs = found[0] if (found := _FRONT_MATTER.match(rest)) else ""
    text = f"{theirs or part.front_matter}{marked.with_block('', part.body)}" if part.body else None
    if text == part.file.text.replace("\r\n", "\n"):
        return None
    return Rewrite(part.file, text, f"{rest.removeprefix(theirs)}\n\n{inside}")


def _removed(folder: Path) -> bool:
    with suppress(OSError):
        folder.rmdir()
        return True
    return False

"""Exports to `AGENTS.md`."""

from bisect import bisect_right

from curator.agents.codex import paths
from curator.base.words import count
from curator.formats import managed_block
from curator.formats.export_target import (
    ExportedFile,
    ExportRequest,
    ExportTarget,
    block_body,
)
from curator.memory.model import Kind, Memory
from curator.memory.text import newline_of

_MIN_ROOM_BYTES = 2048
_ROOM_AT_TOP_BYTES = 8192
_FRAME_BYTES = len(managed_block.BEGIN + managed_block.END) + 12


def agents_md(request: ExportRequest) -> list[ExportedFile]:
    """As many memories as fit in the 32 KiB that Codex reads, with the user's own text."""
    file = request.file("AGENTS.md")
    warnings = []
    ranked = sorted(request.lasting, key=_rank)

    def body(number: int) -> str:
        chosen = {memory.id for memory in ranked[:number]}
        return block_body([memory for memory in request.lasting if memory.id in chosen])

    def size(number: int) -> int:
        text = body(number)
        return len(text.replace("\n", newline_of(file.text)).encode()) + _FRAME_BYTES

    room = paths.MAX_INSTRUCTION_BYTES - len(file.encoded(managed_block.without(file.text)))
    at_top = bool(ranked) and room < min(_MIN_ROOM_BYTES, size(len(ranked)))
    if at_top:
        room = _ROOM_AT_TOP_BYTES
        warnings.append(
            "Codex reads only the first 32 KiB of AGENTS.md, so the block is at the top, "
            "and the end of your own text is not read."
        )
    fitting = len(ranked)
    if size(fitting) > room:
        fitting = bisect_right(range(1, len(ranked)), room, key=size)
    if fitting < len(ranked):
        warnings.append(
            f"Left out {count(len(ranked) - fitting)}, as Codex reads only 32 KiB of AGENTS.md."
        )
    if ranked and request.file("AGENTS.override.md").exists:
        warnings.append("Codex reads AGENTS.override.md here, and not AGENTS.md.")
    return [ExportedFile(file, body(fitting), at_top=at_top, warning=" ".join(warnings) or None)]


def _rank(memory: Memory) -> tuple[bool, float]:
    """Directives and pinned memories first, and then the newest."""
    is_standing = memory.kind is Kind.DIRECTIVE or memory.pinned
    return not is_standing, -memory.as_of.timestamp()


TARGETS = (ExportTarget("agents-md", "AGENTS.md", agents_md),)

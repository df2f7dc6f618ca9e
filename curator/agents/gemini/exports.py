"""Exports to `GEMINI.md`."""

from curator.agents.gemini import paths
from curator.formats.export_target import (
    ExportedFile,
    ExportRequest,
    ExportTarget,
    inline_or_linked,
)


def gemini_md(request: ExportRequest) -> list[ExportedFile]:
    return inline_or_linked(request, request.file("GEMINI.md"), paths.LINKED_EXPORT)


TARGETS = (ExportTarget("gemini-md", "GEMINI.md", gemini_md, is_linkable=True),)

"""Exports to `GEMINI.md`."""

from curator.formats.export_target import ExportedFile, ExportRequest, inline_or_linked


def gemini_md(request: ExportRequest) -> list[ExportedFile]:
    return inline_or_linked(request, request.file("GEMINI.md"), "gemini", [])

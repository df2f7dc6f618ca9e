"""Leaves out of an export what its agent already loads from another file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from curator.agents import loading
from curator.agents.loading import LoadedFile, Loader
from curator.base.user_files import UserFile
from curator.formats import curated, managed_block
from curator.formats.export_target import ExportRequest
from curator.formats.instruction_lines import InstructionLines
from curator.instructions import targets
from curator.memory.model import Memory
from curator.projects.project import Export


def left_out(
    request: ExportRequest, all_exports: Sequence[Export]
) -> tuple[ExportRequest, Mapping[str, Path]]:
    """The request without its repeats, and by their ids the file that says each of them."""
    in_checkout = {each.target: each for each in all_exports if each.root == request.export.root}
    planned: dict[Path, bytes | None] = {}
    for name in targets.preceding(request.export.target, request.others):
        others = [each for each in (request.export.target, *request.others) if each != name]
        earlier = ExportRequest(in_checkout[name], request.memories, others)
        earlier, _ = _without_repeats(earlier, planned)
        planned.update(_contents(earlier))
    return _without_repeats(request, planned)


def _without_repeats(
    request: ExportRequest, planned: Mapping[Path, bytes | None]
) -> tuple[ExportRequest, Mapping[str, Path]]:
    """`planned` has the files of the exports that come first, as they are about to be."""
    agent = targets.reader_of(request.export.target)
    if agent is None or not request.memories:
        return request, {}
    root = Path(request.export.root)
    folders = loading.folders_among(root, (file for m in request.memories for file in m.files))
    holders: dict[str, Path] = {}
    for file in agent.loaded_files(Loader(root, touched=folders, planned=planned)):
        is_earlier_export = Path(os.path.realpath(file.path)) in planned
        for memory in _said_in(file, request.memories, is_earlier_export):
            holders.setdefault(memory.id, file.path)
    new = [memory for memory in request.memories if memory.id not in holders]
    return request._replace(memories=new, has_repeats=bool(holders)), holders


def _said_in(file: LoadedFile, memories: Sequence[Memory], is_export: bool) -> Iterator[Memory]:
    exported = curated.item_checksums(file.content) if is_export else {}
    # What is past an agent's limit counts too. Copying it would push yet more past the limit.
    content = loading.read_file(file.path) if file.dropped else file.content
    statements = InstructionLines([UserFile(file.path, content).text])
    for memory in memories:
        is_loaded_in_time = bool(memory.files) or not file.patterns
        if is_loaded_in_time and (memory.id in exported or statements.include(memory.text)):
            yield memory


def _contents(request: ExportRequest) -> Iterator[tuple[Path, bytes]]:
    for exported in targets.files_of(request):
        file = exported.file
        if not (exported.body or file.exists):
            continue
        text = exported.front_matter or managed_block.without(file.text)
        if exported.body:
            text = managed_block.with_block(text, exported.body, exported.at_top)
        yield Path(os.path.realpath(file.path)), file.encoded(text)

"""Tells which notes an agent gets anyway, because the user's own instruction files say them."""

from collections.abc import Iterable, Sequence

from curator.agents import loading
from curator.agents.agent import Agent
from curator.agents.events import Event
from curator.agents.loading import LoadedFile, Loader
from curator.base import globs
from curator.formats import curated
from curator.formats.instruction_lines import InstructionLines
from curator.projects.location import Location
from curator.recall.notes import Note
from curator.recall.search_index import SearchIndex


class StatedNotes:
    def __init__(
        self, agent: Agent, event: Event, location: Location, notes: Iterable[Note]
    ) -> None:
        """`notes` are those that may be sent. Their folders may have instruction files too."""
        touched = list(filter(None, map(location.relative, event.paths)))
        self.files: list[LoadedFile] = []
        if root := location.root:
            folders = {(root / path).parent for path in touched}
            named = (file for note in notes for file in note.text_and_files[1])
            folders.update(loading.folders_among(root, named))
            self.files = agent.loaded_files(Loader(root, event.folder, folders))
        on_demand = [file for file in self.files if file.patterns and _comes_with(file, touched)]
        self._always = InstructionLines(file.text for file in loading.at_start(self.files))
        self._with_files = InstructionLines(file.text for file in on_demand)

    def __contains__(self, note: Note) -> bool:
        """A file about some paths stands in only for a note that is about paths too."""
        if not self.files:
            return False
        text, files = note.text_and_files
        return self._always.include(text) or (bool(files) and self._with_files.include(text))

    def exported(self, index: SearchIndex) -> set[Note]:
        """The notes that were exported into the agent's files, and have not changed since."""
        return _exported_in(self.files, index)

    def exported_at_start(self, index: SearchIndex) -> set[Note]:
        return _exported_in(loading.at_start(self.files), index)


def stated_for_all(agents: Sequence[Agent], index: SearchIndex, notes: Sequence[Note]) -> set[Note]:
    """Those of the notes that none of the agents would be sent in a session at the root."""
    root = index.location.root
    if root is None or not agents:
        return set()
    common = set(notes)
    for agent in agents:
        stated = StatedNotes(agent, Event("", "start", root), index.location, notes)
        exported = stated.exported(index)
        common = {note for note in common if note in exported or note in stated}
    return common


def _exported_in(files: Sequence[LoadedFile], index: SearchIndex) -> set[Note]:
    checksums = curated.item_checksums(b"\n".join(file.content for file in files))
    if not checksums:
        return set()
    return {note for note in index.notes(checksums) if note.checksum == checksums[note.id]}


def _comes_with(file: LoadedFile, touched: Sequence[str]) -> bool:
    """Whether a tool call brings it. At other events, a later call may."""
    patterns = [pattern.replace("\\", "") for pattern in file.patterns]
    return not touched or any(globs.matches(each, path) for each in patterns for path in touched)

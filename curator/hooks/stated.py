"""Tells which notes an agent gets anyway, because the user's own instruction files say them."""

from collections.abc import Iterable, Sequence

from curator.agents import loading
from curator.agents.agent import Agent
from curator.agents.events import Event
from curator.agents.loading import LoadedFile, Loader
from curator.base import globs
from curator.formats.instruction_lines import InstructionLines
from curator.projects.location import Location
from curator.recall.notes import Note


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


def _comes_with(file: LoadedFile, touched: Sequence[str]) -> bool:
    """Whether a tool call brings it. At other events, a later call may."""
    patterns = [pattern.replace("\\", "") for pattern in file.patterns]
    return not touched or any(globs.matches(each, path) for each in patterns for path in touched)

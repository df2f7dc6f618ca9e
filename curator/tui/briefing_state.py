"""What the Briefing view shows: an agent's text, cut into the parts that a cursor moves over."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from curator.agents import registry
from curator.hooks.stated import stated_for_all
from curator.memory.model import Scope
from curator.projects.checkout import existing_folder
from curator.recall.preview import Preview, compose, locate_project
from curator.review.curator import Curator
from curator.store.snapshot import Snapshot

_ELEMENT = re.compile(r'(?ms)^<memory id="(?P<id>[^"]+)".*?^</memory>$|^(?P<first_word>\S*)[^\n]*$')


class Share(Enum):
    """How much of a memory the agent is given."""

    WHOLE = "Given in full"
    LINE = "Named in the index"
    NOTHING = "Left out"


class Part(NamedTuple):
    text: str
    """As the agent reads it. Empty for a memory that is left out."""
    memory_id: str | None = None
    share: Share = Share.WHOLE
    score: float | None = None
    """For a memory that a prompt came close to."""


class BriefingPage:
    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self.parts = list(_parts(preview))
        self.stops = [at for at, part in enumerate(self.parts) if part.memory_id]
        """The positions of the parts on which the cursor can rest."""
        self._stop_by_id = {self.parts[at].memory_id: stop for stop, at in enumerate(self.stops)}

    def position(self, cursor: str | None, steps: int = 0) -> int | None:
        """Of the part that is some steps from a memory's. An unknown one counts as the first."""
        if not self.stops:
            return None
        stop = self._stop_by_id.get(cursor, 0) + steps
        return self.stops[max(0, min(stop, len(self.stops) - 1))]


def look_up(curator: Curator, snapshot: Snapshot, place: str | None, prompt: str) -> BriefingPage:
    """For the chosen project, else the one that the pane runs in, else the busiest."""
    curator.publish_deferred()  # A briefing is made from the curated set.
    home = curator.home
    folder = existing_folder(".")
    place = place or locate_project(home, folder).project_id
    if place is None:
        tally = Counter(
            memory.project_id for memory in snapshot.memories.values() if memory.project_id
        )
        place = max(tally, key=tally.__getitem__, default=Scope.GLOBAL)
    where = locate_project(home, folder, snapshot.projects.get(place) or Scope.GLOBAL)
    agents = [registry.get(name) for name in curator.settings.capture.agents or ()]
    now = curator.now().timestamp()
    return BriefingPage(compose(home, where, prompt, now, partial(stated_for_all, agents)))


def _parts(preview: Preview) -> Iterator[Part]:
    delivery = preview.delivery
    named = {note.id for note in delivery.named}
    if delivery.text:
        for element in _ELEMENT.finditer(delivery.text):
            if element["first_word"] in named:
                yield Part(element[0], element["first_word"], Share.LINE)
            else:
                yield Part(element[0], element["id"])
    for note in delivery.left_out:
        yield Part("", note.id, Share.NOTHING)
    for memory_id, score in preview.near_misses:
        if score > 0:
            yield Part("", memory_id, Share.NOTHING, score)

"""The line that tells the user, and not the model, what an agent has just been given."""

from curator.agents.events import Event
from curator.base.home import Home
from curator.base.words import count, shorten
from curator.formats import status
from curator.recall.notes import Delivery

_MAX_NOTES_NAMED = 3
_CHARACTERS_FOR_NAMES = 120


def line(home: Home, event: Event, sent: Delivery) -> str:
    """Empty if there is nothing to tell. Tool calls are frequent, so they leave out the queue."""
    if event.occasion == "subagent":
        return ""
    sentences = []
    if sent.given and event.occasion != "start" and len(sent.given) <= _MAX_NOTES_NAMED:
        length = _CHARACTERS_FOR_NAMES // len(sent.given)
        first_lines = (note.body.partition("\n")[0] for note in sent.given)
        names = " ".join(f'"{shorten(text, length)}"' for text in first_lines)
        sentences.append(f"Gave {count(len(sent.given))}: {names}")
    elif sent.given:
        sentences.append(f"Gave {count(len(sent.given))}.")
    saved = status.load(home) if event.occasion != "after_tool" else None
    if saved and (pending := saved.counts.pending):
        verb = "awaits" if pending == 1 else "await"
        sentences.append(f"{count(pending, 'proposal')} {verb} your review.")
    return " ".join(("memcurator:", *sentences)) if sentences else ""

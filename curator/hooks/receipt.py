"""The line that tells the user, and not the model, what an agent has just been given."""

from curator.agents.events import Event
from curator.base import hook_settings, log
from curator.base.errors import InputError
from curator.base.home import Home
from curator.base.words import count, shorten
from curator.recall.notes import Delivery

_MAX_NOTES_NAMED = 3
_CHARACTERS_FOR_NAMES = 120


def line(home: Home, event: Event, sent: Delivery) -> str:
    """Empty if there is nothing to tell. Tool calls are frequent, so they leave out the queue."""
    if event.occasion == "subagent" or not _is_wanted(home):
        return ""
    sentences = []
    if sent.named:
        sentences.append(f"Gave {count(len(sent.given))} in full, and named {len(sent.named):,}.")
    elif sent.given and event.occasion != "start" and len(sent.given) <= _MAX_NOTES_NAMED:
        length = _CHARACTERS_FOR_NAMES // len(sent.given)
        names = " ".join(f'"{shorten(note.gist, length)}"' for note in sent.given)
        sentences.append(f"Gave {count(len(sent.given))}: {names}")
    elif sent.given:
        sentences.append(f"Gave {count(len(sent.given))}.")
    if event.occasion != "after_tool" and (pending := _pending(home)):
        verb = "awaits" if pending == 1 else "await"
        sentences.append(f"{count(pending, 'proposal')} {verb} your review.")
    return " ".join(("memcurator:", *sentences)) if sentences else ""


def _pending(home: Home) -> int:
    from curator.formats import status

    saved = status.load(home)
    return saved.counts.pending if saved else 0


def _is_wanted(home: Home) -> bool:
    with log.ignoring(InputError, because="`doctor` reports settings that cannot be read"):
        return hook_settings.read(home, "briefing", "receipts") is not False
    return True

"""Passes a text through the guard as a memory's text would go."""

from typing import NamedTuple

from curator.memory import dates
from curator.memory.model import Memory


class Screened(NamedTuple):
    text: str
    flags: set


def screen(guard, text):
    now = dates.now()
    memory = guard.screen_memory(Memory(id="m", text=text, created_at=now, received_at=now), ())
    return Screened(memory.text, set(memory.flags))

"""`PROGRESS.md`: the latest progress note of each branch."""

from curator.memory import when
from curator.memory.model import Kind, Memory
from curator.publish.targets.target import Part, Request, listed


def progress_md(request: Request) -> list[Part]:
    notes = sorted(
        (m for m in request.memories if m.kind is Kind.PROGRESS), key=lambda m: m.created_at
    )
    latest = {note.branch: note for note in notes}
    return [Part(request.file("PROGRESS.md"), listed([_dated(note) for note in latest.values()]))]


def _dated(note: Memory) -> Memory:
    where = f", on {note.branch}" if note.branch else ""
    commit = f" at {note.commit[:8]}" if note.commit else ""
    advice = "Check git and the tests before going on."
    return note.but(text=f"{note.text}\nAs of {when.day(note.created_at)}{where}{commit}. {advice}")

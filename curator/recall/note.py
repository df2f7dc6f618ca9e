"""A memory as it is put to an agent."""

from typing import NamedTuple

_CUT = " […] (Cut short. The memcurator `recall` tool gives all of it, by its id.)"


class Note(NamedTuple):
    """Its texts were made safe when it was indexed."""

    id: str
    place: str
    kind: str
    dated: float
    """When it was last known to hold."""
    branch: str | None
    is_withheld: bool
    """Whether this is a progress note whose successor awaits review."""
    opening: str
    body: str
    ending: str
    """The part of the body that must outlast a cut: open issues, or the next step."""
    checksum: str
    """That of the memory as it stands in an exported file."""

    def written(self, limit: int) -> str:
        """The whole element, in at most `limit` bytes."""
        body, room = self.body, limit - size(f"{self.opening}\n\n</memory>")
        if size(body) > room:
            ending = f"\n{_start(self.ending, room // 2)}" if self.ending else ""
            body = _start(body, room - size(_CUT + ending)) + _CUT + ending
        return f"{self.opening}\n{body}\n</memory>"


def size(text: str) -> int:
    return len(text.encode())


def _start(text: str, limit: int) -> str:
    return text.encode()[: max(0, limit)].decode(errors="ignore")

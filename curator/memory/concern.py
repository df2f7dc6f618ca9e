"""Why a memory needs another look, beyond its age."""

from enum import StrEnum

from curator.base.hashing import digest
from curator.memory.base import Record


class Cause(StrEnum):
    """The kinds of concern, in the order in which they are shown."""

    REPORTED = "reported"
    DELETED = "deleted"
    RENAMED = "renamed"
    NAME_GONE = "name_gone"
    DROPPED = "dropped"
    CHANGED = "changed"
    REWRITTEN = "rewritten"
    BRANCH_ENDED = "branch_ended"
    NO_SUCH_PATH = "no_such_path"
    NO_SUCH_NAME = "no_such_name"
    OVER_CAP = "over_cap"

    @property
    def is_doubt(self) -> bool:
        """Whether it suggests that the memory is wrong. A cap only calls for another look."""
        return self is not Cause.OVER_CAP

    @property
    def is_from_git(self) -> bool:
        return self not in (Cause.REPORTED, Cause.OVER_CAP)

    @property
    def rank(self) -> int:
        return list(Cause).index(self)

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    Cause.REPORTED: "Reported wrong",
    Cause.DELETED: "A file was deleted",
    Cause.RENAMED: "A file was renamed",
    Cause.NAME_GONE: "A name, script or target is gone",
    Cause.DROPPED: "A dependency or MCP server was dropped",
    Cause.CHANGED: "A task, version or value has changed",
    Cause.REWRITTEN: "A file was rewritten",
    Cause.BRANCH_ENDED: "The branch is merged or gone",
    Cause.NO_SUCH_PATH: "A path does not exist",
    Cause.NO_SUCH_NAME: "A name, script or target does not exist",
    Cause.OVER_CAP: "Over a cap",
}


class Concern(Record):
    cause: Cause
    sentence: str
    subject: str = ""
    """The path, name or branch that it is about, or the id of the correction."""
    commit: str | None = None
    moved_to: str | None = None

    @property
    def key(self) -> str:
        return digest((self.cause.value, self.subject, self.commit))

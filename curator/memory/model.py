"""The memory as it is stored."""

import re
import secrets
from collections.abc import Container
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from curator.base.words import shorten
from curator.memory.base import Id, Moment, Record
from curator.memory.concern import Concern
from curator.memory.rejection import RejectionReason

MAX_MEMORY_BYTES = 32 * 1024
MAX_MEMORIES = 50_000


class Kind(StrEnum):
    DIRECTIVE = "directive"
    FACT = "fact"
    DECISION = "decision"
    PROCEDURE = "procedure"
    REFERENCE = "reference"
    SUMMARY = "summary"
    PROGRESS = "progress"


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    EXPIRED = "expired"

    @property
    def is_live(self) -> bool:
        """Pending or approved. The others are in the archive."""
        return self in (Status.PENDING, Status.APPROVED)


class Scope(StrEnum):
    PROJECT = "project"
    GLOBAL = "global"
    UNASSIGNED = "unassigned"


class Flag(StrEnum):
    SECRET = "secret"
    PERSONAL = "personal"
    OVERRIDE = "override"
    UNSUPPORTED = "unsupported"
    OVERDUE = "overdue"
    RETURNING = "returning"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Flag.SECRET: "A secret or personal data was masked.",
    Flag.PERSONAL: "It holds personal data, which your settings leave unmasked.",
    Flag.OVERRIDE: "It tries to steer the agent, or hides characters.",
    Flag.UNSUPPORTED: "Its quote is not in the session, or it is a rule that you did not state.",
    Flag.OVERDUE: "Its expiry date has passed; approving gives it a fresh life.",
    Flag.RETURNING: "It had expired, and a newer source says it again.",
}


class Verb(StrEnum):
    """What was done to a memory, in the past tense that logs and messages use."""

    APPROVED = "approved"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"
    EXPIRED = "expired"
    RESTORED = "restored"
    EDITED = "edited"
    MERGED = "merged"
    SPLIT = "split"
    REPLACED = "replaced"
    REPORTED = "reported"
    IMPORTED = "imported"
    REDACTED = "redacted"
    APPLIED = "applied"
    UNDID = "undid"
    REDID = "redid"


class Via(StrEnum):
    """How a verdict was made."""

    UI = "ui"
    CLI = "cli"
    SCRIPT = "script"
    AUTO = "auto"

    @property
    def phrase(self) -> str:
        return {
            Via.UI: "in the review pane",
            Via.CLI: "on the command line",
            Via.SCRIPT: "by a command run without a terminal",
            Via.AUTO: "automatically",
        }[self]


class Source(Record):
    """Where a memory came from. Whatever is not known is None."""

    agent: str | None = None
    session_id: str | None = None
    transcript: str | None = None
    quote: str | None = None
    speaker: str | None = None
    turn: int | None = None
    """The turn that holds the quote, or that is most like the memory."""
    date: Moment | None = None
    origin: str | None = None
    """The file or command that brought it in."""
    label: str | None = None
    """The `id` that its file gave it."""
    project: str | None = None
    """The project name that its file gave. It is kept only while the memory is unassigned."""


class Lines(NamedTuple):
    """Some lines of a file, counted from 1. Both ends are included."""

    first: int
    last: int

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)


class Original(Record):
    """The file that a memory was imported from."""

    path: str
    loaded_by: str | None = None
    """The tool that gives that file to agents."""
    words: str = ""
    """The memory's own words as the file had them. Without `lines`, only their longest line."""
    lines: Lines | None = None
    """Where those words were at the last import. The first release did not record that."""
    headings: tuple[str, ...] = ()
    """The headings that it stood under, outermost first."""
    lead: str = ""
    """The sentences that introduced it and its neighbours."""
    is_private: bool = False
    """Whether the file is private to the user. Such a memory is never exported."""
    is_removed: bool = False
    """Whether `apply` has taken it out of the file."""
    has_left: bool = False
    """Whether an import has found those words changed or deleted, and has acted on that."""


class Verdict(Record):
    verb: Verb
    via: Via
    at: Moment


class Redaction(Record):
    """A redacted text's hash, by which the text is recognised without being stored."""

    id: str
    """The salted hash."""
    salt: str
    length: int
    checksum: int
    """A one-byte checksum of the text, which rules out most positions without hashing them."""
    inside_words: bool | None = None
    """Whether it is removed from inside longer words too. None in records of the first release."""


class Memory(Record):
    id: Id
    kind: Kind = Kind.FACT
    status: Status = Status.PENDING
    scope: Scope = Scope.UNASSIGNED
    project_id: Id | None = None
    branch: str | None = None
    commit: str | None = None
    text: str
    files: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    recall_when: tuple[str, ...] = ()
    """Phrases that somebody might type when it would help."""
    commands: tuple[str, ...] = ()
    """Shell-style patterns of the commands that it is about."""
    stop: bool = False
    """Whether a matching command, or a write to one of its files, is refused. A person sets it."""
    replaces: Id | None = None
    """The memory that it corrects, and that is archived when this one is approved."""
    absorbs: tuple[Id, ...] = ()
    """Memories that it merges or shortens. They are archived too, but are not put in doubt."""
    observed: str | None = None
    """What an agent saw that speaks against the memory that it corrects."""
    retires: bool = False
    """Whether it only proposes to archive the memories in `absorbs`. It is never served."""
    replaced_by: Id | None = None
    split_from: Id | None = None
    """The memory of which it was a part."""
    created_at: Moment
    received_at: Moment
    confirmed_at: Moment | None = None
    renewed_at: Moment | None = None
    """When it was last confirmed, edited or restored after its first approval."""
    expires_at: Moment | None = None
    fixed_expiry: bool = False
    """Whether somebody chose `expires_at`. A chosen date outlasts edits; a default restarts."""
    pinned: bool = False
    demoted: bool = False
    """Whether the user put it last in the briefing. Prompts and files still bring it."""
    source: Source = Field(default_factory=Source)
    original: Original | None = None
    other_sources: tuple[Source, ...] = ()
    flags: tuple[Flag, ...] = ()
    concerns: tuple[Concern, ...] = ()
    waived: tuple[str, ...] = ()
    """The keys of concerns that the user has dismissed, which are not raised again."""
    overruled: tuple[Concern, ...] = ()
    """What the repository said against it when the user approved it all the same."""
    worked: tuple[Moment, ...] = ()
    """When agents last reported that it worked."""
    verdict: Verdict | None = None
    rejection_reason: RejectionReason | None = None
    """Why it was rejected, if the person said. Only a rejected memory has one."""
    extra: dict[str, Any] = Field(default_factory=dict)
    """Unknown fields of the file that it came from, kept as they were."""

    @model_validator(mode="after")
    def _scope_agrees_with_project(self) -> Self:
        if (self.scope is Scope.PROJECT) != (self.project_id is not None):
            raise ValueError('project_id must be set when scope is "project", and only then')
        return self

    @property
    def title(self) -> str:
        """The start of the text, on one line."""
        start = _TITLE_PREFIX.sub("", self.text[:400], count=1)
        return shorten(_TITLE_END.split(start, maxsplit=1)[0] or start, 200)

    @property
    def place(self) -> "Place":
        return self.project_id or self.scope

    @property
    def sources(self) -> tuple[Source, ...]:
        """Where it first came from, and then where its repeats did."""
        return (self.source, *self.other_sources)

    @property
    def as_of(self) -> datetime:
        """The moment that its age is counted from."""
        return self.renewed_at or self.created_at

    @property
    def substance(self) -> tuple[object, ...]:
        """What a reviewer judges. Two revisions that agree in this deserve the same verdict."""
        content = (self.kind, self.text, self.files, self.tags, self.commands)
        return (self.status, self.scope, *content, self.pinned, self.stop)

    @property
    def doubts(self) -> list[Concern]:
        """The concerns which suggest that an approved memory is wrong."""
        is_approved = self.status is Status.APPROVED
        return [concern for concern in self.concerns if is_approved and concern.cause.is_doubt]

    @property
    def is_personal(self) -> bool:
        """Whether it holds personal data, or was imported from a file that the team cannot see."""
        return Flag.PERSONAL in self.flags or bool(self.original and self.original.is_private)

    @property
    def stands_in_file(self) -> bool:
        """Whether it came from an instruction or memory file, and not from a tool's database."""
        original = self.original
        if original is None or original.is_removed:
            return False
        return bool(original.loaded_by) or original.path.lower().endswith(_TEXT_SUFFIXES)

    def placed(self, place: "Place") -> Self:
        if place in (Scope.GLOBAL, Scope.UNASSIGNED):
            return self.replace(scope=Scope(place), project_id=None)
        return self.replace(scope=Scope.PROJECT, project_id=place)

    def flagged(self, *flags: Flag) -> Self:
        return self.replace(flags=tuple(dict.fromkeys((*self.flags, *flags))))

    def unflagged(self, *flags: Flag) -> Self:
        return self.replace(flags=tuple(flag for flag in self.flags if flag not in flags))


Place = str
"""Where a memory applies: a project's id, `Scope.GLOBAL` or `Scope.UNASSIGNED`."""

_TITLE_PREFIX = re.compile(r"^(?:#+ )?(?:(?:Problem|Objective|Decision)(?::\s+|\n+))?")
_TITLE_END = re.compile(r"(?<=[^:\s])\n(?=\n|[A-Z][a-z ]{2,12}:|[-#] |1\. )")
_TEXT_SUFFIXES = (".md", ".markdown", ".mdc", ".txt")
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"


def new_id(taken: Container[str]) -> str:
    """Eight characters that are easy to type, and never read as a number."""
    while True:
        tail = (secrets.choice(_ID_LETTERS + "23456789") for _ in range(7))
        if (fresh := secrets.choice(_ID_LETTERS) + "".join(tail)) not in taken:
            return fresh

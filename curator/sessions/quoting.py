"""Makes a memory from a passage of a session, with that passage as its quote."""

from dataclasses import dataclass
from pathlib import Path

from curator.base.errors import InputError, RefusedError
from curator.memory import dates
from curator.memory.model import Flag, Kind, Place, Source
from curator.memory.proposal import Proposal
from curator.memory.quotes import holds
from curator.memory.text import normalise
from curator.review import evidence
from curator.review.curator import Curator
from curator.sessions import passages
from curator.sessions.catalog import project_at
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Role, Turn

ORIGIN = "the review pane, where you picked it from the session"
_MAX_QUOTE_CHARACTERS = 600
_LIKELY_KINDS = {Role.USER: Kind.DIRECTIVE, Role.COMMAND: Kind.PROCEDURE}


@dataclass(frozen=True)
class Draft:
    """What the person starts from."""

    text: str
    kind: Kind
    source: Source
    project: str | None
    """The name of the session's project, which may be a new one."""
    place: Place | None


def draft(curator: Curator, transcript: Transcript, turn: Turn, passage: str) -> Draft:
    """`turn` and its `passage` are masked already."""
    quote = passage.strip()
    if len(quote) > _MAX_QUOTE_CHARACTERS:
        start = quote[:_MAX_QUOTE_CHARACTERS]
        quote = f"{start.rpartition(' ')[0] or start} …"
    if not holds(turn.text, quote):
        raise RefusedError("There are no words here to quote.")
    source = Source(
        agent=transcript.session.agent,
        session_id=transcript.session.id,
        quote=quote,
        turn=turn.number,
        date=dates.past_moment(turn.at, curator.now()),
        origin=ORIGIN,
    )
    name, place = project_at(curator.store.read(), transcript.session.cwd)
    kind = _LIKELY_KINDS.get(turn.role, Kind.FACT)
    return Draft(passages.as_statement(passage), kind, source, name and curator.mask(name), place)


def verified(curator: Curator, transcript: Transcript, draft: Draft, text: str) -> Proposal:
    """The person's text with its evidence. It is flagged if the file no longer has the quote."""
    session = transcript.session
    # Checked as a fact whatever its kind: a rule needs no other support than that they wrote it.
    proposal = Proposal(
        text=text,
        kind=Kind.FACT,
        cwd=Path(session.cwd) if session.cwd else None,
        project=draft.project,
        branch=normalise(session.named_branch) if session.named_branch else None,
        commit=session.commit,
        source=draft.source,
    )
    try:
        return evidence.check(curator, transcript, [proposal])[0]
    except InputError:
        return proposal.replace(flags=(Flag.UNSUPPORTED,))

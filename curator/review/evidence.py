"""Checks proposals against the session that they are said to come from, and keeps the proof."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from curator.agents.sessions import SessionFinder, open_transcript
from curator.base.errors import InputError
from curator.base.words import shorten
from curator.guard.spans import MARKER
from curator.memory.excerpt import Excerpt, Passage, Role
from curator.memory.model import Flag, Kind
from curator.memory.proposal import Proposal
from curator.memory.quotes import holds, span_of
from curator.memory.terms import terms
from curator.memory.text import normalise
from curator.review.curator import Curator
from curator.transcripts import citing
from curator.transcripts.citing import Citation, Statement
from curator.transcripts.prose import gist
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Turn

_SPEAKERS = {Role.USER: "user", Role.AGENT: "agent", Role.PLAN: "agent", Role.CONTEXT: "harness"}
_NOT_THE_USER = ("agent", "assistant", "model", "tool", "system", "harness")
_CITED_LENGTH = 700
_CONTEXT_LENGTH = 240
_YES_OR_NO = r"(?:(?P<no>never|don['’]?t|do not)|always|you (?:can|may)|(?:free|ok|okay|fine) to) "


def look_up(curator: Curator, proposals: Sequence[Proposal]) -> list[Proposal]:
    """The proposals, with evidence wherever their session can be found."""
    finder, results = SessionFinder(), [_as_claimed(proposal) for proposal in proposals]
    by_path: dict[Path, list[int]] = defaultdict(list)
    for at, proposal in enumerate(proposals):
        if path := finder.find(proposal.source.session_id, proposal.source.transcript):
            by_path[path].append(at)
    for path, positions in by_path.items():
        with suppress(InputError):  # A source that cannot be read is shown as missing.
            checked = check(curator, open_transcript(path), [proposals[at] for at in positions])
            for at, proposal in zip(positions, checked, strict=True):
                results[at] = proposal
    return results


def check(
    curator: Curator, transcript: Transcript, proposals: Sequence[Proposal]
) -> list[Proposal]:
    claims = [
        Statement(p.text, p.source.quote or "", p.source.turn, by_user=p.kind is Kind.DIRECTIVE)
        for p in proposals
    ]
    citations = citing.cite(transcript.turns, claims)
    path, cwd, checked = transcript.path, transcript.session.cwd, []
    for proposal, citation in zip(proposals, citations, strict=True):
        source = proposal.source.replace(
            agent=transcript.session.agent or proposal.source.agent,
            transcript=normalise(str(path)) if path else None,
            turn=citation.turn.number if citation else None,
        )
        flags = () if _is_supported(proposal, citation) else (Flag.UNSUPPORTED,)
        located = proposal.replace(source=source, flags=flags)
        checked.append(_with_excerpt(curator, located, citation, cwd) if citation else located)
    return checked


def _as_claimed(proposal: Proposal) -> Proposal:
    """Without the session, all that can be checked is whom the proposal itself credits."""
    speaker = (proposal.source.speaker or "").lower()
    is_agents_rule = proposal.kind is Kind.DIRECTIVE and speaker in _NOT_THE_USER
    return proposal.replace(flags=(Flag.UNSUPPORTED,)) if is_agents_rule else proposal


def _is_supported(proposal: Proposal, citation: Citation | None) -> bool:
    quote = proposal.source.quote
    if quote and not (citation and citation.is_quoted):
        return False
    if proposal.kind is not Kind.DIRECTIVE:
        return True
    if citation is None or citation.turn.role is not Role.USER:
        return False
    # Real words of the user's are no support for a rule about something else, or for its opposite.
    rule, said = terms(proposal.text), terms(quote or gist(citation.turn))
    is_alike = len(rule & said) > min(len(rule), len(said), 5) / 2
    return is_alike and not _is_reversed(proposal.text, citation.turn.text)


def _is_reversed(rule: str, said: str) -> bool:
    """Only the plain case, in the same words: "Never push" for "you can push", or the other way."""
    opening = re.match(_YES_OR_NO, rule, re.IGNORECASE)
    deed = span_of(said, rule[opening.end() :] if opening else rule)
    theirs = deed and re.search(rf"\b{_YES_OR_NO}$", said[: deed[0]][-20:], re.IGNORECASE)
    return bool(theirs and bool(theirs["no"]) != bool(opening and opening["no"]))


def _with_excerpt(
    curator: Curator, proposal: Proposal, citation: Citation, cwd: str | None
) -> Proposal:
    cited, source = citation.turn, proposal.source
    # A password that one sentence gives away must not survive in a quote from the next.
    known = curator.guard.secrets_in(normalise("\n".join(map(gist, citation.around))))
    mask = partial(curator.mask, known=known)
    text, quote = mask(proposal.text), source.quote and mask(source.quote)
    focus = quote if quote and citation.is_quoted else text

    def passage(turn: Turn) -> Passage:
        said = mask(gist(turn).replace(f"{cwd}/", "") if cwd else gist(turn))
        if turn is not cited:
            said = shorten(said.replace("\n", " → ") if turn.failed else said, _CONTEXT_LENGTH)
        elif citation.is_quoted and not holds(said, focus):  # It is from code or output.
            said = f"{shorten(said, _CONTEXT_LENGTH)}\n{focus[:_CITED_LENGTH]}"
        else:
            said = citing.around(said, focus, _CITED_LENGTH)
        return Passage(
            number=turn.number,
            role=turn.role,
            text=said,
            failed=turn.failed,
            is_cited=turn is cited,
        )

    speaker = _SPEAKERS.get(cited.role, "tool") if citation.is_quoted else source.speaker
    is_masked = MARKER.search(f"{text} {quote}")
    return proposal.replace(
        text=text,
        source=source.replace(quote=quote, speaker=speaker),
        flags=(*proposal.flags, Flag.SECRET) if is_masked else proposal.flags,
        excerpt=Excerpt(
            passages=tuple(map(passage, citation.around)), is_match=not citation.is_quoted
        ),
    )

"""Checks proposals against the session that they are said to come from, and keeps the proof."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from curator.agents.sessions import SessionFinder, open_transcript
from curator.base import log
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
from curator.transcripts.citing import Citation, CitationRequest
from curator.transcripts.prose import condensed
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Turn

_SPEAKERS = {Role.USER: "user", Role.AGENT: "agent", Role.PLAN: "agent", Role.CONTEXT: "harness"}
_NOT_THE_USER = ("agent", "assistant", "model", "tool", "system", "harness")
_MAX_CITED_CHARACTERS = 700
_MAX_CONTEXT_CHARACTERS = 240
_ALLOW_OR_FORBID = (
    r"(?:(?P<no>never|don['’]?t|do not)|always|you (?:can|may)|(?:free|ok|okay|fine) to) "
)


def look_up(curator: Curator, proposals: Sequence[Proposal]) -> list[Proposal]:
    """The proposals, with evidence wherever their session can be found."""
    finder = SessionFinder()
    results = [_check_speaker(proposal) for proposal in proposals]
    by_path: dict[Path, list[int]] = defaultdict(list)
    for index, proposal in enumerate(proposals):
        if path := finder.find(proposal.source.session_id, proposal.source.transcript):
            by_path[path].append(index)
    for path, indexes in by_path.items():
        with log.ignoring(InputError, because="an unreadable session is shown as missing"):
            checked = check(curator, open_transcript(path), [proposals[i] for i in indexes])
            for index, proposal in zip(indexes, checked, strict=True):
                results[index] = proposal
    return results


def check(
    curator: Curator, transcript: Transcript, proposals: Sequence[Proposal]
) -> list[Proposal]:
    """The proposals with their excerpts, flagged where the transcript does not support them."""
    requests = [
        CitationRequest(
            p.text, p.source.quote or "", p.source.turn, by_user=p.kind is Kind.DIRECTIVE
        )
        for p in proposals
    ]
    citations = citing.cite(transcript.turns, requests)
    path = normalise(str(transcript.path)) if transcript.path else None
    checked = []
    for proposal, citation in zip(proposals, citations, strict=True):
        source = proposal.source.replace(
            agent=transcript.session.agent or proposal.source.agent,
            transcript=path,
            turn=citation.turn.number if citation else None,
        )
        flags = () if _is_supported(proposal, citation) else (Flag.UNSUPPORTED,)
        located = proposal.replace(source=source, flags=flags)
        if citation:
            located = _with_excerpt(curator, located, citation, transcript.session.cwd)
        checked.append(located)
    return checked


def _check_speaker(proposal: Proposal) -> Proposal:
    """Flag a rule that the proposal itself says is not the user's. This needs no session."""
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
    # The user's words must also be about the same thing, and must not say the opposite.
    rule, said = terms(proposal.text), terms(quote or condensed(citation.turn))
    is_alike = len(rule & said) > min(len(rule), len(said), 5) / 2
    return is_alike and not _is_opposite(proposal.text, citation.turn.text)


def _is_opposite(rule: str, said: str) -> bool:
    """Only the plain case, in the same words: "Never push" for "you can push", or the other way."""
    rule_prefix = re.match(_ALLOW_OR_FORBID, rule, re.IGNORECASE)
    action = rule[rule_prefix.end() :] if rule_prefix else rule
    span = span_of(said, action)
    if not span:
        return False
    words_before = said[: span[0]][-20:]
    said_prefix = re.search(rf"\b{_ALLOW_OR_FORBID}$", words_before, re.IGNORECASE)
    if not said_prefix:
        return False
    rule_forbids = bool(rule_prefix and rule_prefix["no"])
    return rule_forbids != bool(said_prefix["no"])


def _with_excerpt(
    curator: Curator, proposal: Proposal, citation: Citation, cwd: str | None
) -> Proposal:
    cited, source = citation.turn, proposal.source
    # A password that one sentence gives away must not survive in a quote from the next.
    known = curator.guard.secrets_in(normalise("\n".join(map(condensed, citation.around))))
    mask = partial(curator.mask, known=known)
    text = mask(proposal.text)
    quote = source.quote and mask(source.quote)
    focus = quote if quote and citation.is_quoted else text

    def passage(turn: Turn) -> Passage:
        said = condensed(turn)
        if cwd:
            said = said.replace(f"{cwd}/", "")
        said = mask(said)
        if turn is not cited:
            if turn.failed:
                said = said.replace("\n", " → ")
            said = shorten(said, _MAX_CONTEXT_CHARACTERS)
        elif citation.is_quoted and not holds(said, focus):  # It quotes code or output.
            said = f"{shorten(said, _MAX_CONTEXT_CHARACTERS)}\n{focus[:_MAX_CITED_CHARACTERS]}"
        else:
            said = citing.around(said, focus, _MAX_CITED_CHARACTERS)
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

"""Says in words what both front ends show about a memory."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from curator.agents import registry
from curator.base.words import count, either, shorten
from curator.guard.spans import MARKER
from curator.memory import dates, lifecycle
from curator.memory.model import Flag, Memory, Source, Status, Verb
from curator.memory.traversal import all_text
from curator.projects.project import TEAM_FOLDER, Project

if TYPE_CHECKING:
    from curator.recall.served import Use

_UUID_TAIL = re.compile(r"(?<=^[0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
_STOP = ".。"


def life(memory: Memory, now: datetime) -> str:
    if memory.status in (Status.REJECTED, Status.EXPIRED):
        return f"replaced by {memory.replaced_by}" if memory.replaced_by else memory.status.value
    if memory.retires:
        return "a retirement"
    if memory.pinned:
        return "pinned"
    if memory.expires_at is None:
        return f"lasts {count(lifecycle.default_life(memory.kind).days, 'day')}"
    tense = "expires" if memory.expires_at > now else "expired"
    return f"{tense} {dates.until(memory.expires_at, now)}"


def source(source: Source, now: datetime) -> list[str]:
    """Who, when and which session, as far as they are known."""
    parts = (
        registry.title_of(source.agent or ""),
        dates.describe(source.date, now) if source.date else None,
        f"turn {source.turn}" if source.turn else None,
        _session(source) if source.session_id else None,
    )
    return [part for part in parts if part]


def _session(source: Source) -> str:
    """The whole id, unless the session has been found and its start is name enough."""
    name = source.session_id or ""
    name = _UUID_TAIL.sub("", name) if source.turn else name
    return name if name.startswith("session") else f"session {name}"


def agents(names: Sequence[str]) -> str:
    return either(map(registry.title_of, names), "and")


def origin(source: Source) -> str:
    """The agent, or else the way by which it came."""
    way = source.origin or "unknown"
    if way.startswith(TEAM_FOLDER):
        return "your team"
    return registry.title_of(source.agent or "") or ("files" if "." in way[-6:] else way)


def arrival(source: Source) -> str | None:
    label = f" (its id {source.label})" if source.label else ""
    return f"from {source.origin}{label}" if source.origin else None


def verdict(memory: Memory, now: datetime) -> str | None:
    if (last := memory.verdict) is None:
        return None
    reason = f": {memory.rejection_reason.phrase}" if memory.rejection_reason else ""
    return f"{last.verb.capitalize()} {last.via.phrase}, {dates.describe(last.at, now)}{reason}"


def uses(use: "Use | None", now: datetime) -> str:
    if use is None:
        return "Never"
    last = dates.describe(datetime.fromtimestamp(use.last_at, UTC), now)
    return f"Once, {last}" if use.times == 1 else f"{use.times:,} times, last {last}"


def shared(memory: Memory, projects: Mapping[str, Project]) -> str | None:
    links = project.team.items() if (project := projects.get(memory.place)) else ()
    return next(
        (f"{TEAM_FOLDER}/{name}" for name, link in links if link.seen and memory.id in link.ids),
        None,
    )


def waiting_for_checkouts(names: Sequence[str]) -> tuple[str, str]:
    """What is amiss with projects that are known only by name, and what may mend it."""
    listed = either([*names[:3], *(["others"] if len(names) > 3 else [])], "and")
    return (
        f"No checkout of {listed} has been seen, so no agent is given those memories yet.",
        "If that is another name for a project, `memcurator projects merge` joins the two.",
    )


def successes(memory: Memory, now: datetime) -> str | None:
    if not memory.worked:
        return None
    return f"{count(len(memory.worked), 'report')}, last {dates.describe(memory.worked[-1], now)}"


def subject(memories: Sequence[Memory], length: int = 50) -> str:
    """One memory by its title, several by their number."""
    return (
        f'"{shorten(memories[0].title.rstrip(_STOP), length)}"'
        if len(memories) == 1
        else count(len(memories))
    )


def guard_note(before: Memory | None, after: Memory) -> str:
    """What the guard did to text that the user has just written, with a space in front."""
    was = all_text(before) if before else ""
    notes = []
    if (
        len(MARKER.findall(all_text(after))) > len(MARKER.findall(was))
        and Flag.SECRET in after.flags
    ):
        notes.append(Flag.SECRET.meaning)
    raised = set(after.flags) - set(before.flags if before else ())
    notes += (flag.meaning for flag in (Flag.PERSONAL, Flag.OVERRIDE) if flag in raised)
    if before and before.status is Status.APPROVED and after.status is Status.PENDING:
        notes.append("It is pending again.")
    return "".join(f" {note}" for note in notes)


def noun(verb: Verb) -> str:
    """A verdict as a noun."""
    nouns = {
        Verb.APPROVED: "approval",
        Verb.CONFIRMED: "confirmation",
        Verb.REJECTED: "rejection",
        Verb.EXPIRED: "expiry",
        Verb.RESTORED: "restoring",
        Verb.EDITED: "edit",
    }
    return nouns.get(verb, "verdict")


def position(memory: Memory) -> str:
    """Where the repository stood."""
    return " at ".join(filter(None, (memory.branch, (memory.commit or "")[:8])))


def replaced(judged: Sequence[Memory], memories: Mapping[str, Memory]) -> list[Memory]:
    """What an approval has archived."""
    successors = {
        m.id
        for m in judged
        if m.status is Status.APPROVED and m.verdict and m.verdict.verb is Verb.APPROVED
    }
    return (
        [memory for memory in memories.values() if memory.replaced_by in successors]
        if successors
        else []
    )


def outcome(judged: Sequence[Memory], length: int = 50, olds: Sequence[Memory] = ()) -> str:
    """What a verdict did, such as `Approved "Use pnpm"`."""
    verbs = {memory.verdict.verb for memory in judged if memory.verdict}
    verb = verbs.pop() if len(verbs) == 1 else Verb.APPROVED
    statuses = {memory.status for memory in judged}
    whither = f" to {statuses.pop()}" if verb is Verb.RESTORED and len(statuses) == 1 else ""
    instead = f" in place of {subject(olds, length)}" if olds else ""
    return f"{verb.capitalize()} {subject(judged, length)}{whither}{instead}"

"""Says in words what both front ends show about a memory."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import registry
from curator.base.home import abbreviate
from curator.base.words import all_of, count, shorten
from curator.guard.spans import MARKER
from curator.memory import dates, lifecycle, named_commands
from curator.memory.model import Flag, Kind, Memory, Source, Status, Verb
from curator.memory.traversal import all_text
from curator.projects.project import TEAM_FOLDER, Project
from curator.store.snapshot import Snapshot

if TYPE_CHECKING:
    from curator.recall.served import Use

_UUID_TAIL = re.compile(r"(?<=^[0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
_FULL_STOPS = ".。"
_VERDICT_NOUNS = {
    Verb.APPROVED: "approval",
    Verb.CONFIRMED: "confirmation",
    Verb.REJECTED: "rejection",
    Verb.EXPIRED: "expiry",
    Verb.RESTORED: "restoring",
    Verb.EDITED: "edit",
    Verb.MERGED: "merge",
    Verb.SPLIT: "split",
    Verb.APPLIED: "file changes",
}


def life(memory: Memory, now: datetime) -> str:
    """When the memory expires, or why it does not."""
    if not memory.status.is_live:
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
    """A UUID is shortened once the session has been found. Until then the user may need it all."""
    name = source.session_id or ""
    if source.turn:
        name = _UUID_TAIL.sub("", name)
    return name if name.startswith("session") else f"session {name}"


def agents(names: Sequence[str]) -> str:
    return all_of(map(registry.title_of, names))


def origin(source: Source) -> str:
    """A short name for where a memory is from: the team, an agent, files or a command."""
    name = source.origin or "unknown"
    if name.startswith(TEAM_FOLDER):
        return "your team"
    if agent := registry.title_of(source.agent or ""):
        return agent
    has_file_suffix = "." in name[-6:]
    return "files" if has_file_suffix else name


def short_path(path: str, project: Project | None) -> str:
    """A path from the root of the project's checkout if it is in one, and otherwise from `~`."""
    for root in project.paths if project else ():
        if Path(path).is_relative_to(root):
            return Path(path).relative_to(root).as_posix()
    return abbreviate(path)


def arrival(source: Source) -> str | None:
    label = f" (its id {source.label})" if source.label else ""
    return f"from {source.origin}{label}" if source.origin else None


def verdict(memory: Memory, now: datetime) -> str | None:
    last = memory.verdict
    if last is None:
        return None
    reason = f": {memory.rejection_reason.phrase}" if memory.rejection_reason else ""
    return f"{last.verb.capitalize()} {last.via.phrase}, {dates.describe(last.at, now)}{reason}"


def overruled(memory: Memory) -> str:
    """The findings that the user approved it in spite of."""
    return " ".join(concern.sentence for concern in memory.overruled)


def uses(use: "Use | None", now: datetime) -> str:
    if use is None or not use.times:
        return "Never"
    last = dates.describe(datetime.fromtimestamp(use.last_at, UTC), now)
    return f"Once, {last}" if use.times == 1 else f"{use.times:,} times, last {last}"


def commands(memory: Memory) -> str:
    """Its commands. For a rule that has none, those that its text forbids."""
    if memory.commands or memory.kind is not Kind.DIRECTIVE:
        return ", ".join(memory.commands)
    suggested = named_commands.suggested(memory.text, for_stopping=True)
    return f"None yet. Its text suggests {', '.join(suggested)}" if suggested else ""


def enforcement(memory: Memory, use: "Use | None") -> str | None:
    """What a stop rule refuses, and how often agents have gone against a rule."""
    sentences = []
    if memory.stop:
        parts = {"these commands": memory.commands, "writes to these files": memory.files}
        refused = " and ".join(words for words, items in parts.items() if items)
        when = "" if memory.status is Status.APPROVED else " once it is approved"
        sentences.append(f"Stops {refused}{when}.")
    if use and use.stopped:
        sentences.append(f"Has stopped {count(use.stopped, 'call')}.")
    if use and use.broken:
        sentences.append(f"Broken {count(use.broken, 'time')} while it was no stop rule.")
    return " ".join(sentences) or None


def shared(memory: Memory, projects: Mapping[str, Project]) -> str | None:
    """The team file that holds this memory, if there is one."""
    project = projects.get(memory.place)
    if project is None:
        return None
    for name, link in project.team.items():
        if link.seen and memory.id in link.ids:
            return f"{TEAM_FOLDER}/{name}"
    return None


def waiting_for_checkouts(names: Sequence[str]) -> tuple[str, str]:
    """A warning about projects that are known only by name, and advice on it."""
    if len(names) > 3:
        names = [*names[:3], "others"]
    listed = all_of(names)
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
    if len(memories) != 1:
        return count(len(memories))
    return f'"{shorten(memories[0].title.rstrip(_FULL_STOPS), length)}"'


def guard_note(before: Memory | None, after: Memory) -> str:
    """What the guard did to text that the user has just written, with a space in front."""
    notes = []
    if Flag.SECRET in after.flags and _count_masks(after) > _count_masks(before):
        notes.append(Flag.SECRET.meaning)
    new_flags = set(after.flags) - set(before.flags if before else ())
    notes += [flag.meaning for flag in (Flag.PERSONAL, Flag.OVERRIDE) if flag in new_flags]
    if before and before.status is Status.APPROVED and after.status is Status.PENDING:
        notes.append("It is pending again.")
    return "".join(f" {note}" for note in notes)


def guard_notes(before: Sequence[Memory], after: Sequence[Memory]) -> str:
    """`guard_note` for an edit of several memories, without repetition."""
    earlier = {memory.id: memory for memory in before}
    return "".join(dict.fromkeys(guard_note(earlier.get(m.id), m) for m in after))


def _count_masks(memory: Memory | None) -> int:
    return len(MARKER.findall(all_text(memory))) if memory else 0


def noun(verb: Verb) -> str:
    """A verdict as a noun."""
    return _VERDICT_NOUNS.get(verb, "verdict")


def position(memory: Memory) -> str:
    """The branch and the commit that the memory records."""
    return " at ".join(filter(None, (memory.branch, (memory.commit or "")[:8])))


def replaced(judged: Sequence[Memory], snapshot: Snapshot) -> list[Memory]:
    """What an approval has archived."""
    archived = []
    for memory in judged:
        is_approved = memory.status is Status.APPROVED
        if is_approved and memory.verdict and memory.verdict.verb is Verb.APPROVED:
            archived += snapshot.lookup(_successor_id, memory.id)
    return archived


def _successor_id(memory: Memory) -> str | None:
    return memory.replaced_by


def outcome(judged: Sequence[Memory], length: int = 50, archived: Sequence[Memory] = ()) -> str:
    """What a verdict did, such as `Approved "Use pnpm"`."""
    verbs = {memory.verdict.verb for memory in judged if memory.verdict}
    verb = verbs.pop() if len(verbs) == 1 else Verb.APPROVED
    statuses = {memory.status for memory in judged}
    text = f"{verb.capitalize()} {subject(judged, length)}"
    if verb is Verb.RESTORED and len(statuses) == 1:
        text += f" to {statuses.pop()}"
    if archived:
        text += f" in place of {subject(archived, length)}"
        if any(memory.stop for memory in archived):
            goes_on = any(memory.stop for memory in judged)
            text += ", as a stop rule too" if goes_on else ", which ends that stop rule"
    return text

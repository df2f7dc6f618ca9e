"""Commands that approve, reject, restore and expire."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby

import click

from curator.base.errors import RefusedError
from curator.base.words import count, shorten
from curator.cli import common, terminal
from curator.cli.completion import complete_id
from curator.memory import lifecycle
from curator.memory.model import Flag, Memory, Place, Scope, Status, Verb
from curator.memory.rejection import RejectionReason
from curator.review import bulk, caps, describe, projects, verdicts
from curator.review.curator import Curator

# Other flags, such as that of a masked secret, report a problem that is already fixed.
_FLAGS_TO_CONFIRM = (Flag.OVERRIDE, Flag.UNSUPPORTED, Flag.PERSONAL)
_complete_live_id = complete_id(Status.PENDING, Status.APPROVED)


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=_complete_live_id)
@click.option(
    "--all", "everything", is_flag=True, help="All pending ones that are not flagged or untrue."
)
@click.option(
    "--replace",
    "old",
    metavar="ID",
    shell_complete=complete_id(Status.APPROVED),
    help="Archive this memory, with a link to the one approved.",
)
@click.option("--keep-both", is_flag=True, help="Archive nothing, even for a correction.")
@common.place_options("Put unassigned memories in, or narrow --all to,")
@common.changes_something
def approve(
    ids: tuple[str, ...],
    everything: bool,
    old: str | None,
    keep_both: bool,
    project: str | None,
    is_global: bool,
) -> None:
    """Approve pending memories, or confirm that approved ones still hold.

    A correction replaces the memory that it corrects, and a progress note the last of its branch.
    """
    if bool(ids) == everything:
        raise click.UsageError("Give either IDs or --all.")
    if (old and keep_both) or ((old or keep_both) and len(ids) != 1):
        raise click.UsageError("Give one ID, with either --replace or --keep-both.")
    curator = common.open_home()
    if everything:
        from curator.checks import checking

        checking.check_proposals(curator, common.memories_in_scope(curator, project, is_global))
        _approve_all(curator, common.memories_in_scope(curator, project, is_global))
        return
    memories = common.memories_by_id(curator, ids)
    confirm_flagged(memories)
    place = None
    if unassigned := [memory for memory in memories if memory.scope is Scope.UNASSIGNED]:
        place = common.destination(curator, project, is_global) or _ask_place(curator, unassigned)
    elif project or is_global:
        _require_in_scope(memories, common.memories_in_scope(curator, project, is_global))
    replacing: list[Memory] | None = None  # By default, each replaces whatever it corrects.
    if old:
        replacing = common.memories_by_id(curator, [old])
    elif keep_both:
        replacing = []
    _judge(curator, Verb.APPROVED, memories, place, replacing)
    for memory in memories:
        for caution in lifecycle.cautions(memory):
            terminal.say(f"Noted that you approved {memory.id} despite this: {caution}")


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=_complete_live_id)
@click.option(
    "--reason",
    type=click.Choice(RejectionReason, case_sensitive=False),
    help="Why they are not worth keeping.",
)
@common.changes_something
def reject(ids: tuple[str, ...], reason: RejectionReason | None) -> None:
    """Reject memories. If the same text is proposed again, it is dropped."""
    curator = common.open_home()
    _judge(curator, Verb.REJECTED, common.memories_by_id(curator, ids), reason=reason)


@click.command()
@click.argument(
    "ids",
    metavar="ID...",
    nargs=-1,
    required=True,
    shell_complete=complete_id(Status.REJECTED, Status.EXPIRED),
)
@common.changes_something
def restore(ids: tuple[str, ...]) -> None:
    """Return rejected memories to pending, and expired ones to approved."""
    curator = common.open_home()
    _judge(curator, Verb.RESTORED, common.memories_by_id(curator, ids))


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=_complete_live_id)
@click.option("--stale", is_flag=True, help="All that are stale.")
@click.option("--older-than", type=common.AGE, help="All that are at least this old, such as 90d.")
@click.option(
    "--pending",
    is_flag=True,
    help="With --older-than: clear the pending queue instead.",
)
@click.option("--dry-run", is_flag=True, help="Only list what would be expired.")
@common.place_options("Narrow the bulk forms to")
@common.changes_something
def expire(
    ids: tuple[str, ...],
    stale: bool,
    older_than: timedelta | None,
    pending: bool,
    dry_run: bool,
    project: str | None,
    is_global: bool,
) -> None:
    """Archive memories: by id, or in bulk.

    The bulk forms spare directives, pinned memories and those that stand in your own files, unless
    they are in doubt. Age counts from when a memory was written, or from when you last confirmed,
    edited or restored it.
    """
    if bool(ids) == (stale or older_than is not None):
        raise click.UsageError("Give either IDs, or --stale or --older-than.")
    curator = common.open_home()
    if ids:
        memories = common.memories_by_id(curator, ids)
        found = [bulk.ExpiryCandidate(memory, reason="", ticked=True) for memory in memories]
    else:
        if stale:
            from curator.checks import checking

            checking.check(curator, again=False)
        status = Status.PENDING if pending else Status.APPROVED
        in_scope = common.memories_in_scope(curator, project, is_global)
        memories = [memory for memory in in_scope if memory.status is status]
        found = bulk.candidates(memories, curator.now(), stale=stale, older_than=older_than)
    expiring = [candidate for candidate in found if candidate.ticked]
    if dry_run or not ids:
        _show_candidates(expiring, with_headings=stale)
    if spared := len(found) - len(expiring):
        terminal.say(
            f"Spared {count(spared)}: directives, pinned memories and those in your own files "
            "expire only by id."
        )
    if dry_run or not expiring:
        terminal.say(f"Would expire {count(len(expiring))}." if expiring else "Nothing to expire.")
        return
    if not ids:
        terminal.consent(f"Expire {count(len(expiring))}?")
    _judge(curator, Verb.EXPIRED, [candidate.memory for candidate in expiring])


def confirm_flagged(memories: Sequence[Memory]) -> None:
    """Ask before approving memories that have a serious flag."""
    warnings = [
        f"{memory.id} is flagged {flag}. {flag.meaning}"
        for memory in memories
        for flag in memory.flags
        if flag in _FLAGS_TO_CONFIRM
    ]
    if warnings:
        terminal.say("\n".join(warnings))
        terminal.consent("Approve all the same?")


def _require_in_scope(memories: Sequence[Memory], in_scope: Sequence[Memory]) -> None:
    ids_in_scope = {memory.id for memory in in_scope}
    for memory in memories:
        if memory.id not in ids_in_scope:
            raise RefusedError(f"{memory.id} has another scope. `memcurator edit` can move it.")


def _show_candidates(expiring: Sequence[bulk.ExpiryCandidate], with_headings: bool) -> None:
    for heading, group in groupby(expiring, key=lambda candidate: candidate.group):
        if with_headings:
            terminal.say(f"{heading}:")
        for candidate in group:
            title = shorten(candidate.memory.title, 60)
            terminal.show(f"{candidate.memory.id}  {title}  {candidate.reason}".rstrip())


def _approve_all(curator: Curator, in_scope: list[Memory]) -> None:
    pending = [memory for memory in in_scope if memory.status is Status.PENDING]
    approval = bulk.approval(pending, curator.store.read().memories, curator.now())
    placed = [memory for memory in approval.approvable if memory.scope is not Scope.UNASSIGNED]
    if placed:
        _judge(curator, Verb.APPROVED, placed)
    else:
        terminal.say("Nothing to approve.")
    if flagged := len(approval.held_back):
        terminal.say(
            f"Left out {count(flagged, 'flagged memory')}: review and approve those by id."
        )
    if untrue := len(approval.untrue):
        terminal.say(
            f"Left out {count(untrue)} that the repository speaks against: "
            "`list --filter is:doubted` shows them, and you can approve them by id."
        )
    if unassigned := len(approval.approvable) - len(placed):
        terminal.say(
            f"Left out {count(unassigned, 'unassigned memory')}: "
            "approve those by id, with --project or --global."
        )


def _ask_place(curator: Curator, unassigned: Sequence[Memory]) -> Place:
    names = ", ".join(memory.id for memory in unassigned)
    if not terminal.has_terminal():
        raise RefusedError(f"No scope is set for {names}: add --project NAME or --global.")
    answer = click.prompt(f"Scope for {names} (a project, . for this one, or global)", err=True)
    return Scope.GLOBAL if answer == Scope.GLOBAL else projects.register(curator, answer)


def _judge(
    curator: Curator,
    verb: Verb,
    memories: Sequence[Memory],
    place: Place | None = None,
    replacing: Sequence[Memory] | None = None,
    reason: RejectionReason | None = None,
) -> None:
    judged = verdicts.judge(curator, verb, memories, place, replacing, reason)
    snapshot = curator.store.read()
    terminal.say(f"{describe.outcome(judged, archived=describe.replaced(judged, snapshot))}.")
    if warning := caps.warning(snapshot, curator.settings.caps, judged):
        terminal.say(warning)

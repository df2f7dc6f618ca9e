"""Actions that pass verdicts and take them back."""

from collections.abc import Awaitable, Sequence
from functools import partial

from curator.base.errors import CuratorError, RefusedError
from curator.base.words import count
from curator.memory import dates, lifecycle
from curator.memory.model import Memory, Place, Scope, Verb, Verdict
from curator.memory.rejection import RejectionReason
from curator.review import bulk, caps, describe
from curator.tui import themes
from curator.tui.handlers import choosing
from curator.tui.list_state import View
from curator.tui.pane import Pane

_MIN_TITLE_WIDTH = 10
_IMPERATIVES = {
    Verb.APPROVED: "Approve",
    Verb.CONFIRMED: "Confirm",
    Verb.REJECTED: "Reject",
    Verb.EXPIRED: "Expire",
    Verb.RESTORED: "Restore",
}


def targets(pane: Pane) -> list[Memory]:
    """What a verdict applies to: the marked memories, or else those of the row under the cursor."""
    marked = pane.state.marked()
    if marked:
        return marked
    if pane.state.marks:
        raise RefusedError("The marked memories are not in view. Nothing was changed.")
    if pane.card_is_unseen:
        raise RefusedError("The card changed just as you pressed the key. Nothing was changed.")
    return pane.state.tree.members(pane.state.row) if pane.state.row else []


def one_target(pane: Pane) -> Memory | None:
    """For a key that works on one memory at a time."""
    memories = targets(pane)
    if len(memories) > 1:
        raise RefusedError(f"That key is for one memory, and {len(memories):,} are selected.")
    return memories[0] if memories else None


async def approve(pane: Pane) -> None:
    memories = targets(pane)
    if memories:
        await decide(pane, lifecycle.approval_verb(memories[0]), memories)


async def reject(pane: Pane) -> None:
    if pane.state.view is View.ARCHIVE:
        pane.status.say(
            f"This is the archive. {pane.keymap.key('approve')} restores.", themes.MUTED
        )
        return
    memories = targets(pane)
    if memories:
        verb = Verb.REJECTED if pane.state.view is View.PENDING else Verb.EXPIRED
        await decide(pane, verb, memories)


async def give_reason(pane: Pane, reason: RejectionReason) -> None:
    """For the rejection that was just made, or in the archive for the memory on the card."""
    from curator.review import verdicts

    memory_ids = pane.state.just_rejected
    pane.state.just_rejected = ()
    if pane.state.view is View.ARCHIVE:
        memory_ids = [memory.id for memory in targets(pane)]
    explain = partial(verdicts.explain_rejection, memory_ids=memory_ids, reason=reason)
    explained = await pane.write(explain) if memory_ids else []
    if not explained:
        key = pane.keymap.key("reject")
        raise RefusedError(f"This key says why a proposal was rejected. Press {key} first.")
    pane.status.say(f"Rejected, {reason.phrase}: {describe.subject(explained, 200)}.")


async def bulk_expire(pane: Pane) -> None:
    from curator.tui.dialogs.bulk_expire import BulkExpire

    state = pane.state
    is_backlog = state.view is View.PENDING and bool(state.rows[View.PENDING])
    among = list(state.rows[View.PENDING if is_backlog else View.APPROVED])
    await pane.ask(BulkExpire(among, state.now, is_backlog), partial(judge, pane, Verb.EXPIRED))


async def undo_verdict(pane: Pane) -> None:
    from curator.review import undo

    try:
        verdict = await pane.write(partial(undo.undo, skipping=frozenset(pane.passed_over)))
    except undo.BlockedError as error:
        pane.passed_over.add(error.number)
        advice = f"Press {pane.keymap.key('undo')} again to undo the verdict before it."
        raise RefusedError(f"{error} {advice}") from None
    memories = undo.memories_of(verdict, pane.state.snapshot)
    pane.state.reveal(memories[0].id, unfolding=len(memories) == 1)
    undid = f"Undid the {describe.noun(verdict.verb)} of"
    hint = f" {pane.keymap.key('redo')} redoes"
    if verdict.number in pane.curator.own_entries:
        pane.status.say(f"{undid} {describe.subject(memories, 200)}.", hint=hint)
    else:
        made = f"{verdict.via.phrase}, {dates.describe(verdict.at, pane.state.now)}"
        pane.status.say(f"{undid} {describe.subject(memories)}, made {made}.", themes.WARNING, hint)


async def redo_verdict(pane: Pane) -> None:
    from curator.review import undo

    verdict = await pane.write(undo.redo)
    memories = undo.memories_of(verdict, pane.state.snapshot)
    pane.status.say(
        f"Redid the {describe.noun(verdict.verb)} of {describe.subject(memories, 200)}.",
        hint=pane.keymap.undo_hint,
    )


def acknowledge(pane: Pane, judged: Sequence[Memory], note: str = "") -> None:
    """Say that a verdict is on disk: on one line if it can be, as a second moves the whole pane."""
    hint = pane.keymap.undo_hint
    replaced = describe.replaced(judged, pane.state.snapshot)
    outcome = _outcome_that_fits(judged, replaced, pane.status.inner_width - len(note + hint))
    pane.status.say(outcome + note, themes.WARNING if note else "", hint)


def _outcome_that_fits(judged: Sequence[Memory], replaced: Sequence[Memory], room: int) -> str:
    """What a verdict did, with the titles as long as there is room for."""
    for length in range(room, _MIN_TITLE_WIDTH, -2):
        message = f"{describe.outcome(judged, length, replaced)}."
        if len(message) <= room:
            return message
    return "Approved, and archived the old one." if replaced else f"{describe.outcome(judged)}."


async def decide(
    pane: Pane, verb: Verb, memories: Sequence[Memory], in_place_of: Sequence[Memory] | None = None
) -> None:
    """One plain verdict never asks. Groups, marks and flagged or untrue memories take `y`."""
    state = pane.state
    is_approval = verb is Verb.APPROVED
    flags = lifecycle.flags_of(memories[0], state.now) if is_approval else ()
    if len(memories) == 1 and flags:
        question = "Approve this flagged memory?"
        detail = " ".join(flag.meaning for flag in flags)
    elif len(memories) == 1 and is_approval and lifecycle.cautions(memories[0]):
        question = "Approve it, although it seems untrue?"
        detail = " ".join(lifecycle.cautions(memories[0]))
    elif len(memories) > 1 or state.marked_ids():
        detail = ""
        if len(memories) > 1 and (is_approval or (verb is Verb.CONFIRMED and state.group)):
            memories, detail = await _approvable_together(pane, memories)
        question = f"{_IMPERATIVES[verb]} {count(len(memories))}?"
    else:
        await _with_scope(pane, verb, memories, in_place_of)
        return
    from curator.tui.dialogs.confirm import Confirm

    dialog = Confirm(question, detail, can_undo=True)
    await pane.ask(dialog, lambda _: _with_scope(pane, verb, memories, in_place_of))


async def _approvable_together(pane: Pane, memories: Sequence[Memory]) -> tuple[list[Memory], str]:
    """Those that a bulk approval takes, and what there is to say about them and the others."""
    state = pane.state
    uncompared = 0
    if state.view is View.PENDING:
        uncompared = await pane.survey.compare(memories)
    to_look_at = {memory.id for memory in state.tree.all_needing_look}
    clear = [memory for memory in memories if memory.id not in to_look_at]
    notes = []
    if not clear:
        clear = bulk.approval(memories, state.snapshot.memories, state.now).approvable
        if not clear:
            raise RefusedError("These are all flagged or untrue, so approve them one by one.")
        notes.append("Each of them is in doubt, conflicting or repeated.")
    if left := len(memories) - len(clear):
        key = pane.keymap.key("next_look")
        notes.append(f"{count(left)} will stay here for a look; {key} goes there.")
    if uncompared:
        notes.append(f"{uncompared:,} have not been compared for conflicts yet.")
    return clear, " ".join(notes)


async def _with_scope(
    pane: Pane, verb: Verb, memories: Sequence[Memory], in_place_of: Sequence[Memory] | None
) -> None:
    go_on = partial(judge, pane, verb, memories, in_place_of=in_place_of)
    unassigned = [memory for memory in memories if memory.scope is Scope.UNASSIGNED]
    if verb is Verb.APPROVED and unassigned:
        await choosing.scope(pane, unassigned, go_on)
    else:
        go_on()


def judge(
    pane: Pane,
    verb: Verb,
    memories: Sequence[Memory],
    place: Place | None = None,
    in_place_of: Sequence[Memory] | None = None,
) -> None:
    """Show the verdict at once, and save it meanwhile. A failed write takes it off the screen."""
    from curator.review import verdicts

    state = pane.state
    verdict = Verdict(verb=verb, via=pane.curator.via, at=pane.curator.now())
    anticipated = [lifecycle.judge(memory, verdict, place) for memory in memories]
    under_cursor = None if state.marked_ids() else state.row
    state.clear_marks()
    state.anticipate(anticipated)
    is_still_there = under_cursor and state.row and state.row.id == under_cursor.id
    if is_still_there and (state.group or list(memories) == [under_cursor]):
        state.step(1)
    if verb is Verb.REJECTED:
        state.just_rejected = [memory.id for memory in memories]
    saving = pane.write(
        partial(verdicts.judge, verb=verb, shown=memories, place=place, in_place_of=in_place_of),
        anticipated,
    )
    pane.run_worker(pane.perform(lambda: _acknowledge_later(pane, verb, memories, saving)))


async def _acknowledge_later(
    pane: Pane, verb: Verb, memories: Sequence[Memory], saving: Awaitable[list[Memory]]
) -> None:
    try:
        judged = await saving
        over_cap = caps.warning(pane.state.snapshot, pane.curator.settings.caps, judged)
        acknowledge(pane, judged, over_cap and f" {over_cap}")
    except CuratorError as error:
        pane.state.reveal(memories[0].id)
        pane.state.just_rejected = ()
        pane.state.marks = {memory.id for memory in memories} if len(memories) > 1 else set()
        raise RefusedError(f"Not {verb}: {describe.subject(memories, 30)}. {error}") from None

"""Compares files with the memories that were imported from them earlier.

A rule that is still there is not proposed again, however an earlier release had split the file. One
that was edited is proposed as a replacement, and one that was deleted as a retirement.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from curator.base.home import abbreviate
from curator.formats.rules.finder import can_be_found, says
from curator.formats.rules.rule import rule_of
from curator.importing import pairing
from curator.importing.matching import (
    FileMatcher,
    Item,
    Reading,
    has_lost_a_prohibition,
    original_of,
)
from curator.memory.model import Memory, Original, Source, Status
from curator.memory.proposal import Proposal
from curator.memory.text import repeat_key
from curator.review import replacement
from curator.review.transaction import Transaction
from curator.store import ledger
from curator.store.snapshot import Snapshot


@dataclass
class Updates:
    """What follows for the stored memories. The replacements are among the readings' items."""

    retirements: list[Proposal] = field(default_factory=list)
    withdrawn: set[str] = field(default_factory=set)
    """Pending memories that nobody has touched, and that the files no longer bear out."""
    originals: dict[str, Original] = field(default_factory=dict)
    """Where memories stand now, by their ids."""
    reworded: dict[str, Proposal] = field(default_factory=dict)
    """Pending memories in which an earlier release had lost a prohibition."""

    def __bool__(self) -> bool:
        return bool(self.retirements or self.withdrawn or self.originals or self.reworded)


def item(path: Path, proposal: Proposal, imported: Collection[str]) -> Item:
    key = ledger.import_key(path, proposal)
    return Item(proposal, key, is_known=key in imported)


def deleted_files(stored: Snapshot) -> list[Path]:
    """The files that a tool had loaded. If the folder is gone too, it may only have been moved."""
    paths = {
        memory.original.path
        for memory in stored.memories.values()
        if memory.status.is_live and memory.original and memory.original.loaded_by
    }
    gone = [Path(path) for path in sorted(paths) if not os.path.lexists(path)]
    return [path for path in gone if os.path.isdir(path.parent)]  # noqa: PTH112 (it never raises)


def compare(stored: Snapshot, readings: Sequence[Reading]) -> Updates:
    """Settle which of the readings' items are known, and which memories the others replace."""
    real_path = cache(os.path.realpath)
    by_file = defaultdict(list)
    for memory in stored.memories.values():
        if memory.original and _is_followed(memory, memory.original):
            by_file[real_path(memory.original.path)].append(memory)
    # A rule may move to another file of its checkout.
    by_checkout = defaultdict(list)
    for reading in readings:
        by_checkout[reading.file.checkout_root or reading.file.path.parent].append(reading)
    updates = Updates()
    for together in by_checkout.values():
        comparison = _Comparison(stored, updates)
        for reading in together:
            comparison.add(reading, by_file[real_path(str(reading.file.path))])
        comparison.finish()
    return updates


def record(transaction: Transaction, updates: Updates) -> None:
    """Store everything but the retirements, which are proposed like any other memory."""
    memories = transaction.memories
    for memory_id, original in updates.originals.items():
        transaction.put(transaction.screened(memories[memory_id].replace(original=original)))
    for memory_id, proposal in updates.reworded.items():
        if _is_untouched(memories[memory_id]):
            fields = {"text": proposal.text, "kind": proposal.kind, "original": proposal.original}
            transaction.put(transaction.screened(memories[memory_id].replace(**fields)))
    withdrawn = [memories[key] for key in sorted(updates.withdrawn) if _is_untouched(memories[key])]
    for memory in withdrawn:
        if disputed := memories.get(memory.replaces or ""):
            concerns = tuple(each for each in disputed.concerns if each.subject != memory.id)
            transaction.put(disputed.replace(concerns=concerns))
    transaction.expire_automatically(withdrawn)


class _Comparison:
    """The files of one checkout."""

    def __init__(self, stored: Snapshot, updates: Updates) -> None:
        self._stored = stored
        self._updates = updates
        self._items: list[Item] = []
        self._gone: list[Memory] = []
        """The pending and approved memories whose rules are not where they were."""
        self._present: list[Memory] = []
        self._topics: set[str] = set()

    def add(self, reading: Reading, memories: Sequence[Memory]) -> None:
        self._items += reading.items
        if not memories:
            return
        if reading.is_topic and len(reading.items) == 1:
            self._topics.add(reading.items[0].original.path)
        matcher = FileMatcher(reading, memories)
        holders = defaultdict(list)
        for memory in memories:
            if items := matcher.items_holding(memory):
                for each in items:
                    holders[each].append(memory)
            elif _should_be_in_its_file(memory) and not matcher.has_without_an_item(memory):
                self._gone.append(memory)
        for each, held in holders.items():
            self._settle(each, held, matcher)

    def _settle(self, item: Item, held: Sequence[Memory], matcher: FileMatcher) -> None:
        """Decide about an item that has the words of some memories."""
        current = [memory for memory in held if not _was_archived_for_leaving(memory)]
        if not current:
            item.is_known = False
            item.proposal = item.proposal.replace(reopens_archived=True)
            return
        live = [memory for memory in current if memory.status.is_live]
        inverted = [memory for memory in live if has_lost_a_prohibition(memory, item)]
        if inverted and len(current) == 1 and _is_untouched(inverted[0]):
            item.is_known = True
            self._updates.reworded[inverted[0].id] = item.proposal
        elif item.is_known or (matcher.is_covered(item, current) and not inverted):
            item.is_known = True
            self._present += live
            for memory in live:
                if matcher.is_exactly(item, memory):
                    self._relocate(memory, item)
        else:
            self._replace(live, item)

    def finish(self) -> None:
        self._recognise_copies()
        gone = self._without_moved()
        for memory in gone:
            if memory.status is Status.PENDING:
                self._mark_as_left(memory)
        approved = [memory for memory in gone if memory.status is Status.APPROVED]
        unclaimed = [
            each for each in self._items if not each.is_known and not each.proposal.replaces
        ]
        old = [
            original_of(memory).replace(headings=rule_of(memory).headings) for memory in approved
        ]
        successors = dict(pairing.pairs(old, [each.original for each in unclaimed], self._topics))
        for position, memory in enumerate(approved):
            if position in successors:
                self._replace([memory], unclaimed[successors[position]])
            else:
                self._retire(memory)
        for memory in self._present:
            self._clear_mark_of_leaving(memory)

    def _recognise_copies(self) -> None:
        """A rule that two files have is one memory, which records only one of them."""
        known = {_place_and_text(each) for each in self._items if each.is_known}
        for each in self._items:
            if not (each.proposal.replaces or each.proposal.reopens_archived):
                each.is_known = each.is_known or _place_and_text(each) in known

    def _without_moved(self) -> list[Memory]:
        by_text = {repeat_key(each.proposal.text): each for each in self._items}
        gone = []
        for memory in self._gone:
            if same := by_text.get(repeat_key(memory.text)):
                same.is_known = True
                self._present.append(memory)
                self._relocate(memory, same)
            else:
                gone.append(memory)
        return gone

    def _relocate(self, memory: Memory, item: Item) -> None:
        old, new = original_of(memory), item.original
        if (old.path, old.lines) != (new.path, new.lines) or not says(old.words, new.words):
            self._updates.originals[memory.id] = new.replace(has_left=old.has_left)

    def _replace(self, memories: Sequence[Memory], item: Item) -> None:
        """The new wording keeps the place, files, tags and commands of the old one."""
        for memory in memories:
            self._mark_as_left(memory)
            self._withdraw_retirements_of(memory)
        approved = [memory for memory in memories if memory.status is Status.APPROVED]
        if approved:
            first, *others = approved
            item.proposal = item.proposal.replace(
                replaces=first.id,
                absorbs=tuple(memory.id for memory in others),
                place=first.place,
                files=item.proposal.files or first.files,
                tags=first.tags,
                commands=first.commands,
                recall_when=first.recall_when,
            )

    def _retire(self, memory: Memory) -> None:
        """The user is asked once, and not while a new wording of the memory awaits review."""
        waiting = {each.id for each in self._proposals_against(memory)}
        was_asked = original_of(memory).has_left and waiting.isdisjoint(self._updates.withdrawn)
        if was_asked or waiting - self._updates.withdrawn:
            return
        self._mark_as_left(memory)
        path = abbreviate(original_of(memory).path)
        reason = f"{memory.id} is no longer in {path}."
        retirement = replacement.retirement(memory, reason, Source(origin=path))
        self._updates.retirements.append(retirement.replace(reopens_archived=True))

    def _clear_mark_of_leaving(self, memory: Memory) -> None:
        original = self._updates.originals.get(memory.id, original_of(memory))
        if not original.has_left:
            return
        self._withdraw_retirements_of(memory)
        if all(each.id in self._updates.withdrawn for each in self._proposals_against(memory)):
            self._updates.originals[memory.id] = original.replace(has_left=False)

    def _mark_as_left(self, memory: Memory) -> None:
        original = original_of(memory)
        if _is_untouched(memory):
            self._updates.withdrawn.add(memory.id)
        if not original.has_left:
            self._updates.originals[memory.id] = original.replace(has_left=True)

    def _withdraw_retirements_of(self, memory: Memory) -> None:
        if original_of(memory).has_left:
            against = self._proposals_against(memory)
            self._updates.withdrawn.update(each.id for each in against if each.retires)

    def _proposals_against(self, memory: Memory) -> list[Memory]:
        candidates = self._stored.lookup(_would_archive_another, True)
        return [each for each in candidates if memory.id in (each.replaces, *each.absorbs)]


def _is_followed(memory: Memory, original: Original) -> bool:
    """Whether it is compared with its file. A write that the gate refused was never in one."""
    origins = (source.origin for source in memory.sources)
    was_read_there = bool(original.loaded_by) or abbreviate(original.path) in origins
    return was_read_there and can_be_found(memory)


def _should_be_in_its_file(memory: Memory) -> bool:
    """False for a memory that `apply` took out of its file, even if it was restored later."""
    return memory.status.is_live and not original_of(memory).is_removed


def _is_untouched(memory: Memory) -> bool:
    return memory.status is Status.PENDING and (memory.verdict is None or memory.retires)


def _was_archived_for_leaving(memory: Memory) -> bool:
    return memory.status is Status.EXPIRED and original_of(memory).has_left


def _would_archive_another(memory: Memory) -> bool:
    return memory.status is Status.PENDING and bool(memory.replaces or memory.absorbs)


def _place_and_text(item: Item) -> tuple[object, ...]:
    return (item.proposal.place, item.proposal.project, repeat_key(item.proposal.text))

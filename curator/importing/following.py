"""Compares files with the memories that were imported from them earlier.

A rule that is still there is not proposed again, however an earlier release had split the file. One
that was edited is proposed as a replacement, and one that was deleted as a retirement.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from curator.base.home import abbreviate
from curator.formats import rule_wording
from curator.formats.importer import File
from curator.formats.markdown_blocks import LIST_MARKER
from curator.formats.rule import rule_of
from curator.formats.rule_finder import RuleFinder, can_be_found, says
from curator.importing import pairing
from curator.memory.model import Lines, Memory, Original, Source, Status, repeat_key, wording
from curator.memory.proposal import Proposal
from curator.review import replacement
from curator.review.transaction import Transaction
from curator.store import ledger
from curator.store.snapshot import Snapshot

_LIVE = (Status.PENDING, Status.APPROVED)
_MAX_TITLE_CHARACTERS = 120
"""A "never" somewhere in a longer lead need not be about the items below it."""


@dataclass(eq=False)
class Item:
    """One of a file's proposals, and what the comparison has found out about it."""

    proposal: Proposal
    key: str
    """What the ledger knows it by."""
    is_known: bool

    @property
    def original(self) -> Original:
        return self.proposal.original or Original(path="")


@dataclass
class Reading:
    """A file as it is now. One that was deleted has no items."""

    file: File
    items: list[Item] = field(default_factory=list)
    is_topic: bool = False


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
        if memory.status in _LIVE and memory.original and memory.original.loaded_by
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
        in_file = _InFile(reading, memories)
        holders = defaultdict(list)
        for memory in memories:
            if items := in_file.items_holding(memory):
                for each in items:
                    holders[each].append(memory)
            elif _should_be_in_its_file(memory) and not in_file.has_without_an_item(memory):
                self._gone.append(memory)
        for each, held in holders.items():
            self._settle(each, held, in_file)

    def _settle(self, item: Item, held: Sequence[Memory], in_file: "_InFile") -> None:
        """Decide about an item that has the words of some memories."""
        current = [memory for memory in held if not _was_archived_for_leaving(memory)]
        if not current:
            item.is_known = False
            item.proposal = item.proposal.replace(is_insistent=True)
            return
        live = [memory for memory in current if memory.status in _LIVE]
        inverted = [memory for memory in live if _has_lost_a_prohibition(memory, item)]
        if inverted and len(current) == 1 and _is_untouched(inverted[0]):
            item.is_known = True
            self._updates.reworded[inverted[0].id] = item.proposal
        elif item.is_known or (in_file.is_covered(item, current) and not inverted):
            item.is_known = True
            self._present += live
            for memory in live:
                if in_file.is_exactly(item, memory):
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
        old = [_original(memory).replace(headings=rule_of(memory).headings) for memory in approved]
        successors = dict(pairing.pairs(old, [each.original for each in unclaimed], self._topics))
        for position, memory in enumerate(approved):
            if position in successors:
                self._replace([memory], unclaimed[successors[position]])
            else:
                self._retire(memory)
        for memory in self._present:
            self._welcome_back(memory)

    def _recognise_copies(self) -> None:
        """A rule that two files have is one memory, which records only one of them."""
        known = {_sameness(each) for each in self._items if each.is_known}
        for each in self._items:
            if not (each.proposal.replaces or each.proposal.is_insistent):
                each.is_known = each.is_known or _sameness(each) in known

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
        old, new = _original(memory), item.original
        if (old.path, old.lines) != (new.path, new.lines) or not says(old.words, new.words):
            self._updates.originals[memory.id] = new.replace(has_left=old.has_left)

    def _replace(self, memories: Sequence[Memory], item: Item) -> None:
        """The new wording keeps the place, files and tags that the user gave the old one."""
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
                recall_when=first.recall_when,
            )

    def _retire(self, memory: Memory) -> None:
        """The user is asked once, and not while a new wording of the memory awaits review."""
        waiting = {each.id for each in self._proposals_against(memory)}
        was_asked = _original(memory).has_left and waiting.isdisjoint(self._updates.withdrawn)
        if was_asked or waiting - self._updates.withdrawn:
            return
        self._mark_as_left(memory)
        path = abbreviate(_original(memory).path)
        reason = f"{memory.id} is no longer in {path}."
        retirement = replacement.retirement(memory, reason, Source(origin=path))
        self._updates.retirements.append(retirement.replace(is_insistent=True))

    def _welcome_back(self, memory: Memory) -> None:
        original = self._updates.originals.get(memory.id, _original(memory))
        if not original.has_left:
            return
        self._withdraw_retirements_of(memory)
        if all(each.id in self._updates.withdrawn for each in self._proposals_against(memory)):
            self._updates.originals[memory.id] = original.replace(has_left=False)

    def _mark_as_left(self, memory: Memory) -> None:
        original = _original(memory)
        if _is_untouched(memory):
            self._updates.withdrawn.add(memory.id)
        if not original.has_left:
            self._updates.originals[memory.id] = original.replace(has_left=True)

    def _withdraw_retirements_of(self, memory: Memory) -> None:
        if _original(memory).has_left:
            against = self._proposals_against(memory)
            self._updates.withdrawn.update(each.id for each in against if each.retires)

    def _proposals_against(self, memory: Memory) -> list[Memory]:
        candidates = self._stored.lookup(_would_archive_another, True)
        return [each for each in candidates if memory.id in (each.replaces, *each.absorbs)]


class _InFile:
    """Finds memories among the items of one file."""

    def __init__(self, reading: Reading, memories: Sequence[Memory]) -> None:
        self._from_first_release = [each for each in memories if _original(each).lines is None]
        self._text = reading.file.text
        self._is_topic = reading.is_topic
        self._lines = self._text.split("\n")
        self._find = _once_for_each(RuleFinder(self._text))
        self._by_line = {
            number: each
            for each in reading.items
            if each.original.lines
            for number in each.original.lines.numbers
        }
        self._by_words = defaultdict(list)
        for each in reading.items:
            self._by_words[wording(each.original.words)].append(each)

    def items_holding(self, memory: Memory) -> list[Item]:
        """The items that have the memory's words, and under a heading that means the same."""
        lines = self._find(memory)
        if lines is None:
            items = self._by_words.get(wording(_original(memory).words), [])
        else:
            numbers = filter(self._by_line.__contains__, lines.numbers)
            items = list(dict.fromkeys(map(self._by_line.__getitem__, numbers)))
        return [each for each in items if not self._has_other_context(each, memory)]

    def has_without_an_item(self, memory: Memory) -> bool:
        """Whether the file has words that are not imported, or that are a part of its topic."""
        if lines := self._find(memory):
            return not any(number in self._by_line for number in lines.numbers)
        return self._is_topic and wording(rule_of(memory).words) in wording(self._text)

    def is_exactly(self, item: Item, memory: Memory) -> bool:
        original = _original(memory)
        if original.lines is None and repeat_key(memory.text) != repeat_key(item.proposal.text):
            return False
        return self._find(memory) == item.original.lines

    def is_covered(self, item: Item, memories: Sequence[Memory]) -> bool:
        """Whether the memories have every line of the item between them."""
        found = [lines for lines in map(self._find, memories) if lines]
        if item.original.lines is None or not found:
            return True
        covered = {number for lines in found for number in lines.numbers}
        missing = [n for n in item.original.lines.numbers if n not in covered]
        if not missing:
            return True
        # A line that the file repeats was imported once.
        said = wording(" ".join(each.text for each in (*memories, *self._from_first_release)))
        for number in missing:
            line = wording(LIST_MARKER.sub("", self._lines[number - 1]))
            if line not in said and not line.startswith(("#", "---", "<")):
                return any(map(_is_edited_and_of_unknown_extent, memories))
        return True

    def _has_other_context(self, item: Item, memory: Memory) -> bool:
        """A rule that moves from "Backend" to "Frontend", or from "Do" to "Don't", has changed."""
        old, new = _original(memory), item.original
        if old.lines is None or self._find(memory) not in (None, new.lines):
            return False
        if _is_forbidden(old) != _is_forbidden(new):
            return True
        return memory.status in _LIVE and not says(_nearest_context(old), _nearest_context(new))


def _once_for_each(finder: RuleFinder) -> Callable[[Memory], Lines | None]:
    found: dict[str, Lines | None] = {}

    def find(memory: Memory) -> Lines | None:
        if memory.id not in found:
            rule = finder.find(memory)
            found[memory.id] = rule.lines if rule else None
        return found[memory.id]

    return find


def _original(memory: Memory) -> Original:
    assert memory.original is not None
    return memory.original


def _is_followed(memory: Memory, original: Original) -> bool:
    """Not so a write that the memory gate refused, which the file never held."""
    origins = (source.origin for source in (memory.source, *memory.other_sources))
    was_read_there = bool(original.loaded_by) or abbreviate(original.path) in origins
    return was_read_there and can_be_found(memory)


def _should_be_in_its_file(memory: Memory) -> bool:
    """Not so one that `apply` took out, and that was restored later."""
    return memory.status in _LIVE and not _original(memory).is_removed


def _is_untouched(memory: Memory) -> bool:
    return memory.status is Status.PENDING and (memory.verdict is None or memory.retires)


def _was_archived_for_leaving(memory: Memory) -> bool:
    return memory.status is Status.EXPIRED and _original(memory).has_left


def _would_archive_another(memory: Memory) -> bool:
    return memory.status is Status.PENDING and bool(memory.replaces or memory.absorbs)


def _sameness(item: Item) -> tuple[object, ...]:
    return (item.proposal.place, item.proposal.project, repeat_key(item.proposal.text))


def _nearest_context(original: Original) -> str:
    return "\n".join((*original.headings[-1:], original.lead))


def _is_forbidden(original: Original) -> bool:
    titles = (*original.headings, *original.lead.split("\n"))
    return any(rule_wording.forbids(each) for each in titles if len(each) <= _MAX_TITLE_CHARACTERS)


def _is_edited_and_of_unknown_extent(memory: Memory) -> bool:
    """The first release recorded one line, and after an edit the text no longer shows the rest."""
    original = _original(memory)
    return original.lines is None and wording(original.words) not in wording(memory.text)


def _has_lost_a_prohibition(memory: Memory, item: Item) -> bool:
    """The first release could make "Run migrations" of an item under "Never do these"."""
    if _original(memory).lines is not None or _is_edited_and_of_unknown_extent(memory):
        return False
    return _is_forbidden(item.original) and not rule_wording.forbids(memory.text)

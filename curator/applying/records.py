"""Records where memories stand after a rewrite, so that it does not come back for review."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from curator.applying.planning import Draft, Effect
from curator.applying.source_file import FileEdit, Line, text_of
from curator.base import log
from curator.base.errors import InputError
from curator.formats.importer import FileToImport, with_rule
from curator.formats.rules.finder import RuleFinder
from curator.importing import imports
from curator.memory.model import Lines, Memory, Original
from curator.memory.text import normalise
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store import ledger


def revised(transaction: Transaction, draft: Draft, edits: Sequence[FileEdit]) -> list[Memory]:
    """Each memory whose rule changes, with the file and the words that it is about to have."""
    memories = {key: transaction.memories[key] for key in draft.effects}
    for key, memory in memories.items():
        if memory.original and draft.effects[key] is Effect.REMOVED:
            memories[key] = memory.replace(original=memory.original.replace(is_removed=True))
    for edit in edits:
        written = _written_lines(edit.lines)
        finder = RuleFinder(text_of(edit.lines)) if written else None
        for key, lines in written.items():
            original = draft.inherited.get(key) or memories[key].original
            if finder and original:
                words = "\n".join(line.text for line in edit.lines[lines.first - 1 : lines.last])
                original = original.replace(
                    path=normalise(str(edit.file.path)), words=words, lines=lines, is_removed=False
                )
                memories[key] = _standing_in(transaction, finder, memories[key], original)
    return list(memories.values())


def import_keys(curator: Curator, edits: Sequence[FileEdit]) -> list[str]:
    """What an import would know the written rules by. Other rules may be new, and are left out."""
    roots = imports.known_roots(curator)
    keys: list[str] = []
    for edit in edits:
        written = _written_lines(edit.lines).values()
        numbers = {number for lines in written for number in lines.numbers}
        if numbers and edit.content is not None:
            file = FileToImport(edit.file.path, roots, content=edit.content)
            keys += _keys_of_lines(file, numbers)
    return keys


def _keys_of_lines(file: FileToImport, numbers: set[int]) -> Iterator[str]:
    importer = imports.importer_of(file)
    with log.ignoring(InputError, because="an import cannot read that file either"):
        for proposal in importer.read(file) if importer else ():
            lines = proposal.original.lines if proposal.original else None
            if lines and numbers.intersection(lines.numbers):
                yield ledger.import_key(file.path, proposal)


def _written_lines(lines: Sequence[Line]) -> dict[str, Lines]:
    """By each memory's id, the lines that were written for it."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate(lines, 1):
        if line.owner:
            numbers[line.owner].append(number)
    return {key: Lines(own[0], own[-1]) for key, own in numbers.items()}


def _standing_in(
    transaction: Transaction, finder: RuleFinder, memory: Memory, original: Original
) -> Memory:
    """`original` has the lines as they are written. It is stored as an import would store it."""
    same_lines = (rule for rule in finder.rules if rule.lines == original.lines)
    rule = next(same_lines, None) or finder.find(memory.replace(original=original))
    if rule:
        original = with_rule(original, rule)
    return memory.replace(original=transaction.screened(memory.replace(original=original)).original)

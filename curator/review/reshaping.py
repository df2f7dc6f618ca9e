"""Merges several memories into one, and splits one into several. Each is one step of history."""

import re
from collections.abc import Sequence
from dataclasses import replace

from curator.base.errors import InputError, RefusedError
from curator.formats.rules.rule import rule_of
from curator.memory import lifecycle
from curator.memory.model import MAX_MEMORIES, Memory, Status, Verb, Verdict, new_id
from curator.memory.text import distinct
from curator.review import replacement, verdicts
from curator.review.curator import Curator
from curator.review.verdicts import Edit

SEPARATOR = "---"
"""A line that holds only this divides a text into parts."""
_FENCE = re.compile(r"\s*(?:```|~~~)")


def merge_draft(memories: Sequence[Memory]) -> Memory:
    """What merging would give if the user changed nothing. It has the id of the one that stays."""
    _check_mergeable(memories)
    # A rule that stands in a file stays, so that the merged text has a place in that file.
    kept = next((memory for memory in memories if memory.stands_in_file), memories[0])
    others = [memory for memory in memories if memory is not kept]
    context = rule_of(kept)
    texts = [kept.text]
    for other in others:
        rule = rule_of(other)
        has_same_context = (rule.headings, rule.lead) == (context.headings, context.lead)
        texts.append(rule.words if has_same_context else other.text)
    return kept.replace(
        text="\n".join(texts),
        files=merged_files(memories),
        commands=distinct(pattern for memory in memories for pattern in memory.commands),
        tags=distinct(tag for memory in memories for tag in memory.tags),
    )


def merged_files(memories: Sequence[Memory]) -> tuple[str, ...]:
    """A memory without files applies everywhere, and merging must not narrow it.

    Stop rules keep theirs in any case, as those are the files that they protect.
    """
    if all(memory.files or memory.stop for memory in memories):
        return distinct(file for memory in memories for file in memory.files)
    return ()


def merge(curator: Curator, shown: Sequence[Memory], changes: Edit) -> Memory:
    """Make one memory of these, and archive the others. `changes` are made to `merge_draft`."""
    verdicts.check_edit(curator, changes)
    with curator.change() as transaction:
        memories = [verdicts.as_shown(transaction, memory) for memory in shown]
        draft = merge_draft(memories)
        verdict = Verdict(verb=Verb.REPLACED, via=curator.via, at=transaction.now)
        others = [memory for memory in memories if memory.id != draft.id]
        archived = [lifecycle.judge(m, verdict).replace(replaced_by=draft.id) for m in others]
        changes = replace(
            changes,
            text=draft.text if changes.text is None else changes.text,
            files=draft.files if changes.files is None else changes.files,
            tags=draft.tags if changes.tags is None else changes.tags,
            commands=draft.commands if changes.commands is None else changes.commands,
        )
        kept = _with_evidence_of(transaction.memories[draft.id], others)
        merged = verdicts.revised(curator, transaction, kept, changes, beside=archived)
        effects = replacement.side_effects(
            transaction.snapshot(), archived, verdict, replaces_notes=False
        )
        transaction.record(Verb.MERGED, curator.via, [merged], also=[*archived, *effects.values()])
        return merged


def split(curator: Curator, shown: Memory, changes: Edit) -> list[Memory]:
    """Make a memory of each part of the changed text. The first part keeps the id."""
    check_reshapable([shown], "split")
    first_text, *other_texts = _parts(shown.text if changes.text is None else changes.text)
    if not other_texts:
        raise InputError(f"Put {SEPARATOR} on a line of its own wherever a new memory starts.")
    verdicts.check_edit(curator, changes)
    with curator.change() as transaction:
        if len(transaction.memories) + len(other_texts) > MAX_MEMORIES:
            raise RefusedError(f"The store is full: the limit is {MAX_MEMORIES:,} memories.")
        whole = verdicts.as_shown(transaction, shown)
        parts = [verdicts.revised(curator, transaction, whole, replace(changes, text=first_text))]
        excerpt = curator.store.excerpts.of(whole.id)
        for text in other_texts:
            copy = _copy_of(whole, new_id(transaction.memories))
            edit = replace(changes, text=_in_context_of(whole, text))
            part = verdicts.revised(curator, transaction, copy, edit, beside=parts)
            parts.append(part)
            # History cannot delete a memory, so an undo leaves the new parts in the archive.
            transaction.put(part.replace(status=Status.EXPIRED, replaced_by=whole.id))
            if excerpt:
                transaction.put_excerpt(part.id, excerpt)
        verdicts.refuse_duplicates(transaction, parts)
        transaction.record(Verb.SPLIT, curator.via, parts[:1], also=parts[1:])
        return parts


def check_reshapable(memories: Sequence[Memory], participle: str) -> None:
    for memory in memories:
        if not memory.status.is_live:
            raise RefusedError(f"{memory.id} is {memory.status}, so it cannot be {participle}.")
        if memory.retires:
            raise RefusedError(f"{memory.id} is a retirement, so it cannot be {participle}.")


def _check_mergeable(memories: Sequence[Memory]) -> None:
    if len(memories) < 2:
        raise RefusedError("Merging takes two or more memories.")
    check_reshapable(memories, "merged")
    if len({memory.status for memory in memories}) > 1:
        raise RefusedError("A proposal cannot be merged with an approved memory.")
    if len({memory.place for memory in memories}) > 1:
        raise RefusedError("These have different scopes. Give them the same one first.")
    if len({memory.stop for memory in memories}) > 1:
        raise RefusedError("A stop rule can only be merged with other stop rules.")
    if len({bool(memory.original and memory.original.is_private) for memory in memories}) > 1:
        raise RefusedError("Some of these are from your private files, and the others are not.")


def _with_evidence_of(kept: Memory, others: Sequence[Memory]) -> Memory:
    """The memory with the others' sources and flags, and with whatever they would replace."""
    sources = list(kept.other_sources)
    absorbs = list(kept.absorbs)
    for other in others:
        for source in other.sources:
            if source != kept.source and source not in sources:
                sources.append(source)
        if other.status is Status.PENDING:
            absorbs += filter(None, (other.replaces, *other.absorbs))
        kept = kept.flagged(*other.flags)
    return kept.replace(
        other_sources=tuple(sources[-(lifecycle.MAX_SOURCES - 1) :]),
        absorbs=tuple(dict.fromkeys(absorbs)),
        recall_when=distinct(phrase for memory in (kept, *others) for phrase in memory.recall_when),
    )


def _parts(text: str) -> list[str]:
    """The text between separators. One inside a block of code does not count."""
    parts: list[list[str]] = [[]]
    in_code = False
    for line in text.splitlines():
        if _FENCE.match(line):
            in_code = not in_code
        if line.strip() == SEPARATOR and not in_code:
            parts.append([])
        else:
            parts[-1].append(line)
    texts = ("\n".join(lines).strip() for lines in parts)
    return [part for part in texts if part] or [""]


def _copy_of(whole: Memory, memory_id: str) -> Memory:
    """A new memory with the same sources. Its file has no words of its own for it yet."""
    is_unwritten_part = whole.split_from and whole.original and not whole.original.words
    return whole.replace(
        id=memory_id,
        split_from=whole.split_from if is_unwritten_part else whole.id,
        original=whole.original and whole.original.replace(words=""),
        replaces=None,
        absorbs=(),
        concerns=(),
    )


def _in_context_of(whole: Memory, part: str) -> str:
    """Every part needs the rule's headings and lead, or an item under "Never" would be an order."""
    rule = rule_of(whole)
    own = rule_of(whole.replace(text=part))
    return rule._replace(words=own.words if own.headings == rule.headings else part).text

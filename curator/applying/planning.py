"""Works out what each file should become. Nothing is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path

from curator.agents import loading
from curator.applying import origins, rewording, splitting, topics
from curator.applying.origins import Occurrence
from curator.applying.outcomes import Outcomes
from curator.applying.readers import Readers
from curator.applying.source_file import Line, SourceFile
from curator.applying.splitting import Moved, RuleFile
from curator.base.errors import InputError, RefusedError
from curator.base.words import REDACTED, count
from curator.formats import rule_folders
from curator.formats.instruction_lines import comparable
from curator.formats.rule_folders import Patterns, RuleFormat
from curator.formats.rules.blocks import LIST_MARKER
from curator.formats.rules.rule import Rule
from curator.instructions import locations
from curator.memory.model import Memory, Original
from curator.memory.traversal import all_text

_MIN_LIKENESS = 0.7
"""A rule that is this close to a memory's old words is taken to be that rule, changed by hand."""


class Effect(StrEnum):
    REMOVED = "removed"
    REWORDED = "reworded"
    MOVED = "moved"
    REDACTED = "redacted"


@dataclass
class Draft:
    """The changes so far."""

    sources: dict[Path, SourceFile] = field(default_factory=dict)
    rule_files: list[RuleFile] = field(default_factory=list)
    effects: dict[str, Effect] = field(default_factory=dict)
    """By the id of each memory whose rule changes."""
    inherited: dict[str, Original] = field(default_factory=dict)
    """For each memory that takes another's place, the other's record of the file."""
    to_redact: dict[Path, list[str]] = field(default_factory=dict)
    """The files that may hold redacted text, with the ids of the memories that did."""
    warnings: list[str] = field(default_factory=list)

    def source(self, path: Path) -> SourceFile:
        if path not in self.sources:
            self.sources[path] = SourceFile(path)
        return self.sources[path]


def draft(
    memories_by_file: dict[Path, list[Memory]], outcomes: Outcomes, readers: Readers | None
) -> Draft:
    """With `readers`, rules about some paths are moved too."""
    result = Draft()
    for path, memories in memories_by_file.items():
        redacted = [memory.id for memory in memories if REDACTED in all_text(memory)]
        may_move = readers is not None and any(map(outcomes.can_move, memories))
        if not (redacted or may_move or any(map(outcomes.has_verdict, memories))):
            continue
        try:
            _FilePlanner(result, result.source(path), outcomes, readers).plan(memories)
        except InputError as error:
            result.warnings.append(f"{error} It is left as it is.")
        else:
            if redacted:
                result.to_redact[path] = redacted
    return result


class _FilePlanner:
    def __init__(
        self, draft: Draft, source: SourceFile, outcomes: Outcomes, readers: Readers | None
    ) -> None:
        self._draft = draft
        self._source = source
        self._outcomes = outcomes
        self._readers = readers
        self._is_topic = topics.is_topic(source)
        self._description = topics.description(source) if self._is_topic else ""
        self._present: set[str] = set()
        """The ids of the memories that the file has, or is being given."""
        self._written: set[str] = set()
        self._formats: list[RuleFormat] = []
        self._obstacle: RefusedError | None = None
        """Why no rule can move out of this file."""
        self._held_back = 0
        self._moves: dict[Patterns, list[Moved]] = defaultdict(list)

    def plan(self, memories: Sequence[Memory]) -> None:
        occurrences = list(origins.occurrences(self._source, memories))
        self._present = {occurrence.memory.id for occurrence in occurrences}
        self._warn_of_changed_rules(memories, occurrences)
        if self._readers:
            try:
                self._formats = splitting.formats_for(self._readers, self._source.path)
            except RefusedError as error:
                self._obstacle = error
        for memory, rule in sorted(self._without_overlaps(occurrences), key=lambda s: s.rule.lines):
            try:
                self._plan_rule(memory, rule)
            except RefusedError as error:
                self._warn(rule, f"{memory.id} is left as it was, as {error}.")
        self._plan_rule_files()
        if self._source.finder.rules and not self._source.has_rules_left():
            self._delete_if_spare()

    def _without_overlaps(self, occurrences: Sequence[Occurrence]) -> Iterator[Occurrence]:
        """Where memories share lines, one that stays wins over one that leaves, then the newest."""

        def precedence(occurrence: Occurrence) -> tuple[bool, float]:
            memory = occurrence.memory
            return self._outcomes.leaves(memory), -memory.received_at.timestamp()

        taken: set[int] = set()
        for occurrence in sorted(occurrences, key=precedence):
            memory, rule = occurrence
            stays = not self._outcomes.leaves(memory)
            if stays:
                self._source.protect(rule.lines)
            if taken.isdisjoint(rule.lines.numbers):
                taken.update(rule.lines.numbers)
                yield occurrence
            elif self._outcomes.has_verdict(memory) and not memory.replaced_by:
                self._warn(rule, f"{memory.id} is left as it was, as another memory has its lines.")

    def _plan_rule(self, memory: Memory, rule: Rule) -> None:
        written = [(each, self._lines_for(each, memory, rule)) for each in self._occupants(memory)]
        effects = {memory.id: Effect.REMOVED}
        staying: list[Line] = []
        for occupant, lines in written:
            self._present.add(occupant.id)
            if occupant is not memory and memory.original:
                self._draft.inherited[occupant.id] = memory.original
            owner = None if occupant.id in self._written else occupant.id  # It may stand twice.
            self._written.add(occupant.id)
            owned = [line._replace(owner=owner) for line in lines]
            if self._move(occupant, rule, owned):
                effects[occupant.id] = Effect.MOVED
            else:
                needs_a_gap = staying and not rewording.is_list_item(owned)
                staying += [Line(""), *owned] if needs_a_gap else owned
                effects[occupant.id] = Effect.REWORDED
        if not written:
            staying = self._imports_that_stay(memory, rule)
        if [line.text for line in staying] != [line.text for line in self._source.at(rule.lines)]:
            self._source.replace_rule(rule, staying)
            self._draft.effects |= effects
        else:  # The rule stays as it is, but a part that was split off it may move.
            self._draft.effects |= {key: e for key, e in effects.items() if e is Effect.MOVED}
        if written and (written[0][0] is not memory or self._outcomes.is_edited(memory)):
            self._follow_new_words(written[0][0], rule)

    def _imports_that_stay(self, memory: Memory, rule: Rule) -> list[Line]:
        """The verdict was on one rule, and not on all those in a file that it brings in."""
        old = self._source.at(rule.lines)
        imports = " ".join("@" + name.replace(" ", "\\ ") for name in splitting.imports_in(old))
        if not imports:
            return []
        self._warn(rule, f"{memory.id} is removed, but {imports} stays, so that it still loads.")
        bullet = LIST_MARKER.match(old[0].text)
        return [Line(f"{bullet[0] if bullet else ''}{imports}")]

    def _occupants(self, memory: Memory) -> list[Memory]:
        """The memories that are to stand where this one does."""
        leaves = self._outcomes.leaves(memory)
        successors = self._outcomes.successors(memory) if leaves else ()
        others = [
            other
            for other in (*successors, *self._outcomes.unwritten_parts(memory))
            if other.id not in self._present and not _is_read_together(other, memory)
        ]
        return others if leaves else [memory, *others]

    def _lines_for(self, occupant: Memory, memory: Memory, rule: Rule) -> list[Line]:
        if occupant is memory and not self._outcomes.is_edited(memory):
            return self._source.at(rule.lines)
        words = rewording.own_words(occupant, self._source, rule, self._description)
        stored = memory.original.words if memory.original else ""
        return rewording.reworded(self._source, rule, words, stored)

    def _move(self, memory: Memory, rule: Rule, lines: Sequence[Line]) -> bool:
        """Send a rule to the rule file for its paths, if it can go there."""
        if self._readers is None or not self._outcomes.can_move(memory):
            return False
        patterns = loading.unless_everything(
            rule_folders.patterns_of(self._readers.root, memory.files)
        )
        if not (patterns and self._formats):
            if patterns and self._obstacle:
                self._held_back += 1
            return False
        if splitting.imports_in(lines):
            self._warn(rule, f"{memory.id} is not moved, as its @import would break.")
            return False
        if self._draft.effects.get(memory.id) is not Effect.MOVED:  # Two files may have had it.
            self._moves[patterns].append(Moved(rule, lines))
        return True

    def _plan_rule_files(self) -> None:
        if self._held_back:
            rules = count(self._held_back, "rule")
            name = self._source.path.name
            self._draft.warnings.append(f"{name} keeps {rules} with files, as {self._obstacle}.")
        if self._readers is None:
            return
        for patterns, moved in self._moves.items():
            body = splitting.body_of(self._source, moved)
            for rule_format in self._formats:
                taken = [file.path for file in self._draft.rule_files]
                file = splitting.rule_file(self._readers.root, rule_format, patterns, body, taken)
                self._draft.rule_files.append(file)

    def _follow_new_words(self, memory: Memory, rule: Rule) -> None:
        if memory.id in self._draft.effects:
            self._warn_of_lost_lead(memory, rule)
        self._follow_description(memory, rule)

    def _warn_of_lost_lead(self, memory: Memory, rule: Rule) -> None:
        """New words under "Never do these:" may come to mean their opposite."""
        lead = rule.lead.rpartition("\n")[2]
        if comparable(lead) not in comparable(memory.text):
            self._warn(rule, f'{memory.id} will stand under "{lead}". Check that it still fits.')

    def _follow_description(self, memory: Memory, rule: Rule) -> None:
        """A topic that is one memory is described anew, once that no longer says the old words."""
        still_says_it = comparable(self._description) in comparable(memory.text)
        if still_says_it or not self._source.can_hold(memory.title):
            return
        if all(each.lines.first in rule.lines.numbers for each in self._source.finder.rules):
            topics.describe(self._source, memory.title)
            for index in self._indexes():
                topics.relist(index, self._source.path, memory.title)
            self._draft.effects[memory.id] = Effect.REWORDED

    def _delete_if_spare(self) -> None:
        """A topic or a rule file goes with its last rule. A main instruction file stays."""
        path = self._source.path
        is_rule_file = locations.tool_that_loads(path) and not locations.is_main_file(path)
        if self._is_topic:
            for index in self._indexes():
                topics.unlist(index, path)
        elif not is_rule_file or self._source.brings_in_more():
            return
        self._source.is_deleted = not path.is_symlink()

    def _indexes(self) -> list[SourceFile]:
        path = topics.index_of(self._source.path)
        return [self._draft.source(path)] if path else []

    def _warn_of_changed_rules(
        self, memories: Iterable[Memory], occurrences: Sequence[Occurrence]
    ) -> None:
        """A verdict is on the words that were imported, and not on any that the file has now."""
        claimed = {number for _, rule in occurrences for number in rule.lines.numbers}
        others = {r.words: r for r in self._source.finder.rules if r.lines.first not in claimed}
        for memory in memories:
            original = memory.original
            if memory.id in self._present or original is None or original.is_removed:
                continue
            if self._outcomes.has_verdict(memory) and not memory.replaced_by:
                for words in get_close_matches(original.words, others, 1, _MIN_LIKENESS):
                    why = "it has changed since it was imported"
                    self._warn(others[words], f"{memory.id} is left as it is, as {why}.")

    def _warn(self, rule: Rule, sentence: str) -> None:
        self._draft.warnings.append(f"{self._source.path.name}:{rule.lines.first}: {sentence}")


def _is_read_together(one: Memory, other: Memory) -> bool:
    """Whether `one` is in another file that the tool of `other` loads, and needs no copy."""
    if not (one.original and other.original and one.original.words) or one.original.is_removed:
        return False
    is_elsewhere = one.original.path != other.original.path
    return is_elsewhere and one.original.loaded_by == other.original.loaded_by

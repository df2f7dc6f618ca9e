"""Finds rules that repeat or contradict another one that an agent is given with them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from curator.audit.audited_files import AuditedFile, AuditedRule
from curator.audit.finding import Fault, Finding
from curator.audit.loads import Load
from curator.conflicts import pairs

_MIN_WORDS = 2
_MAX_REPEATS_LISTED = 5


def repeats_and_contradictions(
    root: Path, files: Sequence[AuditedFile], loads: Sequence[Load]
) -> Iterator[Finding]:
    """Projects keep the same rules in a file for each agent. Those may repeat, but must agree."""
    readers = {file.path: _agents_starting_with(file, loads) for file in files}
    for group in _comparable(files, readers):
        rules = [(file, rule) for file in group for rule in file.rules if _is_worth_comparing(rule)]
        texts = [rule.text for _, rule in rules]
        repeats: dict[tuple[AuditedFile, AuditedFile], list[Finding]] = defaultdict(list)
        for pair in pairs.find(texts):
            first_file, first = rules[pair.earlier]
            file, rule = rules[pair.later]
            if first_file is file and _are_in_parallel_sections(first, rule):
                continue
            place = f"line {first.lines.first}"
            if first_file is not file:
                place += f" of {first_file.path.relative_to(root).as_posix()}"
            if pair.conflict and "```" not in first.words + rule.words:
                sentence = f"It disagrees with {place}: {pair.conflict}."
                yield file.finding(rule.lines.first, Fault.CONTRADICTORY, sentence)
            # A repeat can be deleted only if no agent that reads it would lose the rule.
            if not pair.conflict and readers[file.path] <= readers[first_file.path]:
                repeat = file.finding(rule.lines.first, Fault.REPEATED, f"It repeats {place}.")
                repeats[file, first_file].append(repeat)
        for (file, first_file), findings in repeats.items():
            yield from findings if file is first_file else _summed_up(findings)


def _summed_up(repeats: list[Finding]) -> list[Finding]:
    """A file that is largely a copy of another is one finding."""
    if len(repeats) <= _MAX_REPEATS_LISTED:
        return repeats
    first, *others = repeats
    sentence = f"{first.sentence} {len(others):,} more rules here repeat that file."
    return [first._replace(sentence=sentence)]


def _agents_starting_with(file: AuditedFile, loads: Sequence[Load]) -> set[str]:
    real_path = file.path.resolve()
    return {
        load.agent.name
        for load in loads
        if any(loaded.path.resolve() == real_path for loaded in load.at_start)
    }


def _is_worth_comparing(rule: AuditedRule) -> bool:
    return len(rule.words.split()) >= _MIN_WORDS or not rule.words.isascii()


def _are_in_parallel_sections(first: AuditedRule, second: AuditedRule) -> bool:
    """Subsections of one section often describe alternatives, each in the same terms."""
    ours, theirs = first.headings, second.headings
    return min(len(ours), len(theirs)) > 1 and ours[0] == theirs[0] and ours != theirs


def _comparable(
    files: Sequence[AuditedFile], readers: Mapping[Path, set[str]]
) -> list[list[AuditedFile]]:
    """A file for certain paths may differ from the others on purpose, so it stands alone.

    The file that most agents load comes first, so that a repeat is reported where it can go.
    """
    groups = defaultdict(list)
    for file in sorted(files, key=lambda file: -len(readers[file.path])):
        groups[None if readers[file.path] else file.path].append(file)
    return list(groups.values())

"""Moves rules about some paths out of a file that is always loaded, into rule files."""

import os
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from curator.agents.agent import Agent
from curator.applying.readers import Readers, is_made_for
from curator.applying.source_file import Line, SourceFile, text_of
from curator.base.errors import RefusedError
from curator.base.words import all_of
from curator.formats import rule_folders
from curator.formats.instruction_lines import comparable
from curator.formats.rule_folders import Patterns, RuleFormat
from curator.formats.rules.document import Document
from curator.formats.rules.rule import Rule
from curator.instructions import locations
from curator.memory.model import Lines


class Moved(NamedTuple):
    rule: Rule
    """Where it stood."""
    lines: Sequence[Line]


class RuleFile(NamedTuple):
    path: Path
    lines: Sequence[Line]


def formats_for(readers: Readers, path: Path) -> list[RuleFormat]:
    """The fewest kinds of rule file that reach every agent which loads this file.

    There are none for a file that no agent always loads. Raises RefusedError if an agent would
    lose the rules.
    """
    agents = readers.of(path) if locations.is_inside(path, readers.root) else []
    formats = filter(None, (agent.rule_format() for agent in agents))
    reach = {each: _reached_by(readers, each, agents) for each in formats}
    chosen = []
    unreached = set(agents)
    for each in sorted(reach, key=lambda each: -len(reach[each])):
        if reach[each] & unreached:
            chosen.append(each)
            unreached -= reach[each]
    left_out = [agent for agent in agents if agent in unreached]
    left_out = [agent for agent in left_out if not _gets_them_from_us(readers, agent, path)]
    if agents and (left_out or not chosen):
        titles = all_of(agent.title for agent in left_out or agents)
        raise RefusedError(f"rule files for some paths would not reach {titles}")
    return chosen


def imports_in(lines: Sequence[Line]) -> list[str]:
    """The files that `@` brings in. They are named from the folder that the lines stand in."""
    names = Document("\n".join(line.text for line in lines)).imports()
    return [name for name in names if name.endswith((".md", ".txt", ".json")) or name[0] in ".~/"]


def rule_file(
    root: Path,
    rule_format: RuleFormat,
    patterns: Patterns,
    body: Sequence[Line],
    taken: Collection[Path],
) -> RuleFile:
    """A new file. It is the user's own, like the one that its rules come from."""
    path = next(
        path
        for path in _paths(root, rule_format, patterns)
        if path not in taken and not os.path.lexists(path)
    )
    front_matter = map(Line, rule_format.front_matter(patterns).split("\n"))
    return RuleFile(path, [line._replace(end="\n") for line in (*front_matter, *body)])


def body_of(source: SourceFile, moved: Sequence[Moved]) -> list[Line]:
    """The rules in the file's own words and order, under their headings and leads."""
    body: list[Line] = []
    written: set[Lines] = set()
    previous: Rule | None = None
    last_number = 0
    for rule, lines in moved:
        headings = [each for each in rule.heading_lines if _is_named(source, rule, each)]
        context = [each for each in (*headings, *rule.lead_lines) if each not in written]
        if previous and not context and not set(previous.lead_lines) <= set(rule.lead_lines):
            body += Line(""), Line("---")  # Or it would seem to have the lead of the rule above.
            last_number = 0
        parts = [(each, source.at(each)) for each in sorted(context)]
        for place, part in (*parts, (rule.lines, lines)):
            between = range(last_number + 1, place.first)
            if body and (last_number == 0 or any(map(source.is_blank, between))):
                body.append(Line(""))
            body += part
            last_number = place.last
        written.update(context)
        previous = rule
    return body


def _is_named(source: SourceFile, rule: Rule, heading: Lines) -> bool:
    """False for the file's title, which the rule does without."""
    written = comparable(source.at(heading)[0].text)
    return any(comparable(name) in written for name in rule.headings)


def _paths(root: Path, rule_format: RuleFormat, patterns: Patterns) -> Iterator[Path]:
    name = rule_folders.file_name(patterns[0])
    folder = root / rule_format.folder
    yield folder / f"{name}{rule_format.suffix}"
    for number in count(2):
        yield folder / f"{name}-{number}{rule_format.suffix}"


def _reached_by(readers: Readers, rule_format: RuleFormat, agents: Sequence[Agent]) -> set[Agent]:
    """Some agents read the rule files of others too."""
    trial = rule_file(readers.root, rule_format, ("trial/**",), [], taken=())
    content = text_of(trial.lines).encode()
    return {agent for agent in agents if readers.would_load(agent, trial.path, content)}


def _gets_them_from_us(readers: Readers, agent: Agent, path: Path) -> bool:
    """Whether our hooks will serve an agent the rules that it loses with the move.

    They do so only on this machine. That is not enough if the file was written for this agent, as
    the whole team then relies on it.
    """
    names = (file.path for file in readers.in_use[agent] if file.path.samefile(path))
    return agent.installer().is_installed() and not any(is_made_for(agent, each) for each in names)

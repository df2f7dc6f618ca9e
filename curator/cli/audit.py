"""The command that audits instruction files."""

import os
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from curator.agents import loading
from curator.audit import audit
from curator.audit.audit import Report
from curator.audit.finding import Fault, Finding
from curator.audit.loads import Load
from curator.base.files import checkout_root
from curator.base.home import abbreviate
from curator.base.words import all_of, count
from curator.cli import common, terminal

_MAX_FILES_NAMED = 4


@click.command("audit")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@common.json_option
def audit_files(paths: tuple[Path, ...], as_json: bool) -> None:
    """Find stale, repeated, contradictory, secret, broken or oversized parts of instruction files.

    Without a PATH it reads all of this repository's. It needs no set-up, stores nothing, and exits
    with 1 if it finds anything. To silence a finding, put <!-- memcurator:ignore --> in its rule.
    """
    if sys.stderr.isatty():  # A long history takes many seconds to read.
        terminal.say("Checking instruction files against the repository and its history…")
    report = audit.run(paths or [checkout_root(common.working_folder())])
    if as_json:
        terminal.show_json([_as_json(finding) for finding in report.findings])
    else:
        _show_loads(report)
        _show_findings(report)
    for gap in report.gaps:
        terminal.say(gap)
    terminal.say(_summary(report))
    if (report.files or report.findings) and not as_json:
        terminal.say(_next_steps(report))
    sys.exit(1 if report.findings else 0)


def _as_json(finding: Finding) -> dict[str, object]:
    where = "" if finding.line == finding.rule_line else f"Line {finding.line}: "
    return {
        "file": _name(finding.file),
        "line": finding.rule_line,
        "cause": finding.cause,
        "sentence": where + finding.sentence,
    }


def _show_findings(report: Report) -> None:
    """What is wrong in several places is said once, at the first."""
    alike = defaultdict(list)
    for finding in report.findings:
        alike[finding.cause, finding.sentence].append(finding)
    for _, of_one_file in groupby(alike.values(), key=lambda findings: findings[0].file):
        for first, *others in of_one_file:
            terminal.show_wrapped(f"{_place(first)}: {first.cause}: {first.sentence}", indent=4)
            if others:
                terminal.show_wrapped(f"  Also at {', '.join(_places(others))}", indent=4)
        terminal.show("")


def _place(finding: Finding) -> str:
    return f"{_name(finding.file)}:{finding.line}"


def _places(findings: list[Finding]) -> Iterator[str]:
    """Each file is named once, before its first line."""
    for _, (first, *others) in groupby(findings, key=lambda finding: finding.file):
        yield _place(first)
        yield from (str(finding.line) for finding in others)


def _show_loads(report: Report) -> None:
    if not report.files:
        return
    for root, loads in report.loads.items():
        terminal.show(f"What each agent loads in {abbreviate(root)}:")
        agents = defaultdict(list)
        for load in loads:
            agents[_describe(load)].append(load.agent.title)
        for description, titles in agents.items():
            terminal.show_wrapped(f"  {', '.join(titles)}: {description}", indent=4)
        terminal.show("")


def _describe(load: Load) -> str:
    names = [_name(file.path) for file in load.at_start]
    if len(names) > _MAX_FILES_NAMED:
        names[_MAX_FILES_NAMED - 1 :] = [count(len(names) - _MAX_FILES_NAMED + 1, "other file")]
    words = "nothing"
    if names:
        words = f"{all_of(names)} ({loading.size(load.at_start) / 1024:,.1f} KB)"
    if load.on_demand:
        words += f" at the start, and {count(len(load.on_demand), 'file')} for certain paths"
    return words


def _summary(report: Report) -> str:
    if not (report.files or report.findings):
        return "No instruction files were found."
    rules = count(sum(len(file.rules) for file in report.files), "rule")
    totals = Counter(finding.cause for finding in report.findings)
    found = ", ".join(f"{totals[cause]:,} {cause}" for cause in Fault if totals[cause])
    silenced = f" Silenced: {report.silenced:,}." if report.silenced else ""
    return (
        f"Read {rules} in {count(len(report.files), 'file')}: {found or 'no findings'}.{silenced}"
    )


def _next_steps(report: Report) -> str:
    if not report.findings:
        return "To review these rules in the pane: memcurator import && memcurator"
    files = dict.fromkeys(_name(finding.file) for finding in report.findings)
    arguments = f" {shlex.join(files)}" if len(files) <= _MAX_FILES_NAMED else ""
    return (
        "To silence a finding, put <!-- memcurator:ignore --> in its rule.\n"
        f"To review these rules in the pane: memcurator import{arguments} && memcurator"
    )


def _name(path: Path) -> str:
    """Relative to the working folder if it is in that checkout, as editors and CI expect."""
    folder = common.working_folder().resolve()
    if path.is_relative_to(checkout_root(folder)):
        return Path(os.path.relpath(path, folder)).as_posix()
    return abbreviate(path)

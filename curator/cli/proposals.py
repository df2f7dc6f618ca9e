"""Commands that bring proposals in."""

import sys
from pathlib import Path

import click

from curator import app
from curator.app import Step
from curator.base.words import count
from curator.cli import common, stop_rule_report, terminal
from curator.cli.verdicts import confirm_flagged
from curator.memory import dates
from curator.memory.dates import Expiry
from curator.memory.model import Kind, Scope, Source, Status, Verb
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.projects.checkout import existing_folder
from curator.review import describe, projects, stop_rules, verdicts


@click.command()
@common.watch_option
@common.changes_something
def sync() -> None:
    """Take in pending files, your team's and your agents' own, expire what is due, and republish.

    Exits with 1 if a file could not be read, after taking in the rest.
    """
    curator = common.open_home()
    synced = app.Syncer(curator).sync(Step.INDEXES | Step.INBOX | Step.TEAM | Step.AGENT_MEMORY)
    assert synced.inbox is not None
    assert synced.team is not None
    for name in synced.inbox.waiting:
        terminal.say(f"{name}: is still being written, and waits for the next sync")
    unreadable = [(file.name, file.cause) for file in synced.inbox.unreadable]
    unreadable += ((str(path), cause) for path, cause in synced.team.unreadable)
    new = [*synced.inbox.new, *synced.team.new]
    if synced.agent_memory:
        new += synced.agent_memory.new
        unreadable += ((str(path), cause) for path, cause in synced.agent_memory.unreadable)
    for name, cause in unreadable:
        terminal.say(f"{name}: {cause}")
    taken = count(len(new), "new memory")
    if synced.inbox.repeats:
        taken += f" and {count(synced.inbox.repeats, 'repeat')}"
    pending = sum(m.status is Status.PENDING for m in curator.read().memories.values())
    terminal.say(f"Took in {taken}; {pending:,} pending.")
    sys.exit(1 if unreadable else 0)


@click.command()
@click.argument("text")
@click.option("--kind", type=common.KIND, help=f"One of {', '.join(Kind)}. Default: fact.")
@click.option(
    "--file",
    "paths",
    metavar="PATH",
    type=click.Path(),
    multiple=True,
    help="A file or glob that it is about. Repeatable.",
)
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="A tag. Repeatable.")
@click.option(
    "--command",
    "commands",
    metavar="PATTERN",
    multiple=True,
    help="A command that it is about, such as 'npm install*'. Repeatable.",
)
@click.option("--stop", is_flag=True, help="Refuse those commands, and writes to its files.")
@click.option("--expires", type=common.EXPIRY, help="A date, a span such as 30d, or never.")
@click.option("--approve", is_flag=True, help="Approve it at once.")
@common.place_options("Put it in")
@common.changes_something
def add(
    text: str,
    kind: Kind | None,
    paths: tuple[str, ...],
    tags: tuple[str, ...],
    commands: tuple[str, ...],
    stop: bool,
    expires: Expiry | None,
    approve: bool,
    project: str | None,
    is_global: bool,
) -> None:
    """Propose one memory, and print its id.

    It belongs to the current folder's project unless you say otherwise. A TEXT of - is read from
    standard input.
    """
    text = terminal.argument_or_stdin(text)
    curator = common.open_home()
    verdicts.check_text(text)
    verdicts.check_expiry(expires, curator.now())
    place = common.destination(curator, project, is_global)
    folder = existing_folder(project or "") if place else common.working_folder()
    proposal = Proposal(
        text=normalise(text),
        kind=kind or Kind.FACT,
        place=place,
        cwd=folder,
        files=distinct(map(terminal.argument, paths)),
        tags=distinct(map(terminal.argument, tags)),
        commands=distinct(map(terminal.argument, commands)),
        stop=stop,
        expiry=expires or dates.DEFAULT,
        source=Source(origin="memcurator add"),
    )
    proposal.check()
    stop_rules.check(proposal)
    if stop:
        snapshot = curator.store.read()
        here = place or projects.current(snapshot) or Scope.UNASSIGNED
        files = projects.from_root(snapshot, list(proposal.files))
        stop_rule_report.preview(curator, here, proposal.commands, files)
        stop_rule_report.confirm(curator)
    (admitted,) = curator.propose([proposal])
    memory = admitted.memory
    terminal.show(memory.id)
    if admitted.is_repeat:
        terminal.say(
            f"{memory.id} says that already, and is {memory.status}. Its fields are as they were."
        )
    elif note := describe.guard_note(None, memory):
        terminal.say(note.strip())
    its_project = curator.store.read().projects.get(memory.place)
    if its_project and its_project.is_provisional:
        terminal.say(" ".join(describe.waiting_for_checkouts([its_project.name])))
    elif folder == Path.home() and not place:
        terminal.say("It applies to this one folder. `--global` is for every project.")
    if approve and memory.status is not Status.APPROVED:
        confirm_flagged([memory])
        judged = verdicts.judge(curator, Verb.APPROVED, [memory])
        if replaced := describe.replaced(judged, curator.store.read()):
            terminal.say(f"Approved in place of {describe.subject(replaced)}.")

"""Commands that change what a memory says."""

from collections.abc import Sequence

import click

from curator import redact
from curator.applying import apply
from curator.base import editor
from curator.base.errors import RefusedError
from curator.base.words import all_of, count
from curator.cli import applying, common, stop_rule_report, terminal
from curator.cli.completion import complete_id
from curator.guard.redaction import RedactionTarget
from curator.memory import traversal
from curator.memory.dates import Expiry
from curator.memory.model import Kind, Memory
from curator.memory.text import distinct
from curator.review import describe, projects, query, stop_rules, verdicts
from curator.review.curator import Curator

_MAX_MEMORIES_SHOWN = 5


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id())
@click.option("--text", help="The new text, or - to read it from standard input.")
@click.option("--kind", type=common.KIND, help="The new kind.")
@click.option("--file", "paths", metavar="PATH", multiple=True, help="The new files. Repeatable.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="The new tags. Repeatable.")
@click.option(
    "--command",
    "commands",
    metavar="PATTERN",
    multiple=True,
    help="The new commands that it is about, such as 'npm install*'. Repeatable; '' clears them.",
)
@click.option(
    "--stop/--no-stop", default=None, help="Refuse those commands, and writes to its files."
)
@click.option("--expires", type=common.EXPIRY, help="A date, a span such as 30d, never or default.")
@click.option("--demote/--no-demote", default=None, help="Put it last in the briefing, or not.")
@common.place_options("Move it to")
@common.changes_something
def edit(
    ids: tuple[str, ...],
    text: str | None,
    kind: Kind | None,
    paths: tuple[str, ...],
    tags: tuple[str, ...],
    commands: tuple[str, ...],
    stop: bool | None,
    expires: Expiry | None,
    demote: bool | None,
    project: str | None,
    is_global: bool,
) -> None:
    """Change memories, as one step. With no option, the text opens in $VISUAL or $EDITOR.

    A text can be changed for only one memory at a time.
    """
    curator = common.open_home()
    memories = common.memories_by_id(curator, ids)
    if text is not None:
        _require_one(memories)
        text = terminal.argument_or_stdin(text)
        verdicts.check_text(text)
    place = common.destination(curator, project, is_global)
    files = projects.from_root(curator.store.read(), [terminal.argument(path) for path in paths])
    changes = verdicts.Edit(
        text=text,
        kind=kind,
        place=place,
        files=files or None,
        tags=[terminal.argument(tag) for tag in tags] or None,
        expiry=expires,
        commands=[terminal.argument(pattern) for pattern in commands] or None,
        stop=stop,
        demoted=demote,
    )
    if changes == verdicts.Edit():
        _require_one(memories)
        if not terminal.has_terminal():
            raise click.UsageError("Without a terminal there is no editor: give --text.")
        changes = verdicts.Edit(text=editor.edit(memories[0].text))
    _show_what_would_stop(curator, memories, changes)
    if edited := verdicts.edit(curator, memories, changes):
        terminal.say(f"{describe.outcome(edited)}.{describe.guard_notes(memories, edited)}")
    else:
        terminal.say("Nothing changed.")


def _show_what_would_stop(curator: Curator, memories: list[Memory], changes: verdicts.Edit) -> None:
    """For the memories that become stop rules, or that come to stop something else."""
    rules = []
    for memory in memories:
        rule = memory.replace(
            commands=memory.commands if changes.commands is None else distinct(changes.commands),
            files=memory.files if changes.files is None else distinct(changes.files),
            stop=memory.stop if changes.stop is None else changes.stop,
        )
        if rule.stop and rule != memory:
            stop_rules.check(rule)
            rules.append(rule)
    for rule in rules:
        stop_rule_report.preview(curator, changes.place or rule.place, rule.commands, rule.files)
    if rules:
        stop_rule_report.confirm(curator)


def _require_one(memories: list[Memory]) -> None:
    if len(memories) > 1:
        raise click.UsageError(
            "Several memories cannot share a text. "
            "Give one ID, or any of --kind, --file, --tag, --expires, --project and --global."
        )


@click.command("redact")
@click.argument("memory_id", metavar="[ID]", required=False, shell_complete=complete_id())
@common.changes_something
def redact_text(memory_id: str | None) -> None:
    """Remove a text from every memory, for good.

    The text is read from standard input, which keeps it out of your shell's history. It goes from
    history and backups too, and is masked if it ever comes in again. This cannot be undone.
    With an ID, you are told if that memory does not hold the text.
    """
    curator = common.open_home()
    try:
        memory = query.by_id(curator.read(), memory_id) if memory_id else None
    except RefusedError:  # It may be the text itself, which should not be repeated.
        message = "That is not the id of one memory. `memcurator redact` alone asks for the text."
        raise RefusedError(message) from None
    if terminal.has_terminal():
        text = click.prompt("Text to remove (not shown)", hide_input=True, err=True)
    else:
        text = terminal.read_stdin()
    target = RedactionTarget(text)
    preview = redact.preview(curator, target)
    affected = preview.memories
    if affected and memory and memory.id not in (each.id for each in affected):
        others = ", ".join(each.id for each in affected[:_MAX_MEMORIES_SHOWN])
        terminal.say(f"{memory.id} does not hold that text, but others do: {others}.")
    for each in affected[:_MAX_MEMORIES_SHOWN]:
        terminal.say(f"{each.id}  {target.preview(traversal.texts(each))}")
    for line in preview.changes:
        terminal.say(f"Will change: {line}")
    for line in preview.stays:
        terminal.say(f"Will not change: {line}")
    terminal.consent(f"{preview.question} This cannot be undone.")
    done = redact.redact(curator, target)
    terminal.say(done.outcome)
    terminal.say("The agent's own transcript may still hold it. If it is a secret, change it.")
    if done.spared:
        terminal.say(f"Not changed, as it is only a part of them: {', '.join(done.spared)}")
    for path in done.elsewhere:
        terminal.say(f"Not changed, and may still hold it: {path}")
    _offer_to_apply(curator, done.memories)


def _offer_to_apply(curator: Curator, redacted: Sequence[Memory]) -> None:
    """`--yes` agreed to the redaction, and not to changes in files that were never shown."""
    for plan in apply.plans_for(curator, redacted):
        if not terminal.can_ask():
            option = " --global" if plan.request.root is None else ""
            names = all_of(map(plan.name_of, plan.edits))
            terminal.say(f"`memcurator apply{option}` carries this into {names}.")
            continue
        applying.show(curator, plan)
        if click.confirm(f"Change {count(len(plan.edits), 'file')} too?", err=True):
            applying.carry_out(curator, plan)

"""The command that carries verdicts back into the files that memories were imported from."""

import click

from curator.applying import apply, preview
from curator.base.words import count
from curator.cli import common, terminal
from curator.memory.model import Scope
from curator.review.curator import Curator


@click.command("apply")
@click.option("--split", is_flag=True, help="Also move rules that have files into rule files.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@common.place_options("Apply the verdicts of")
@common.changes_something
def apply_verdicts(split: bool, dry_run: bool, project: str | None, is_global: bool) -> None:
    """Carry verdicts back into the files that this project's memories were imported from.

    Rejected and expired rules leave, and edits are made in place. It shows the changes and asks
    first. `memcurator undo` takes them back.
    """
    common.refuse_both(project, is_global)
    curator = common.open_home()
    if is_global:
        request = apply.Request(Scope.GLOBAL, root=None)
    else:
        project_id, root = common.find_checkout(curator, project, register=False)
        request = apply.Request(project_id, root, split)
    plan = apply.plan(curator, request)
    if not plan.edits:
        for warning in plan.warnings:
            terminal.say(curator.mask(warning))
        terminal.say("There is nothing to apply.")
        return
    show(curator, plan)
    if not dry_run:
        terminal.consent(f"Change {count(len(plan.edits), 'file')}?")
        carry_out(curator, plan)


def show(curator: Curator, plan: apply.Plan) -> None:
    shown = preview.of(curator, plan)
    for file in shown.files:
        old_name = "/dev/null" if file.is_new else file.name
        new_name = "/dev/null" if file.is_deleted else file.name
        terminal.show("\n".join((f"--- {old_name}", f"+++ {new_name}", *file.difference)))
    for line in (*shown.warnings, f"In all: {shown.summary}.", *shown.loads):
        terminal.say(line)


def carry_out(curator: Curator, plan: apply.Plan) -> None:
    apply.run(curator, plan)
    terminal.say(f"Changed {count(len(plan.edits), 'file')}. `memcurator undo` takes that back.")

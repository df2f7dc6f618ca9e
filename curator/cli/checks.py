"""Commands that keep memories true."""

import math
import sys
from typing import NoReturn

import click

from curator.base.errors import RefusedError
from curator.base.files import checkout_root
from curator.base.words import count, shorten
from curator.checks import checking, renames
from curator.cli import common, terminal
from curator.memory import dates, lifecycle, public
from curator.memory.model import Memory, Place, Scope
from curator.review import describe, projects, verdicts
from curator.review.curator import Curator

_BAR_COLUMNS = 20


@click.command()
@click.option("--all", "everywhere", is_flag=True, help="Every project, not only this folder's.")
@click.option("--follow-renames", is_flag=True, help="Rewrite memories to their files' new paths.")
@click.option("--shared", is_flag=True, help="Check the files in .memcurator/, and not your home.")
@common.place_options("Check only")
@common.json_option
@common.changes_something
def check(
    everywhere: bool,
    follow_renames: bool,
    shared: bool,
    project: str | None,
    is_global: bool,
    as_json: bool,
) -> None:
    """Check memories against their repositories, and print those in doubt.

    Exits with 1 if there are any. Outside a known project, it checks all of them. With no store,
    as in CI, it checks the repository's shared files.
    """
    if shared or not common.find_home().store.exists():
        _check_shared(as_json)
    curator = common.open_home()
    places = {memory.place for memory in common.memories_in_scope(curator, project, is_global)}
    if not (everywhere or project or is_global):
        current_project = projects.current(curator.read())
        if current_project:
            places = {current_project, Scope.GLOBAL}
    checked = checking.check(curator, places)
    if follow_renames:
        _follow_renames(curator, places)
    snapshot, now = curator.store.read(), curator.now()
    in_scope = [memory for memory in snapshot.memories.values() if memory.place in places]
    doubted = [memory for memory in in_scope if memory.doubts]
    if as_json:
        terminal.show_json([public.as_json(m, snapshot.project_name(m), now) for m in doubted])
    else:
        for memory in doubted:
            terminal.show(_doubt_report(memory, label=memory.id))
    for name, why in checked.passed_over.items():
        terminal.say(f"Passed over {name}: {why}.")
    for name in checked.cut_off:
        terminal.say(
            f"Part of the history of {name} is missing or too slow to read, "
            "so older changes were missed."
        )
    if untrue := sum(bool(lifecycle.cautions(memory)) for memory in in_scope):
        terminal.say(
            f"{count(untrue, 'proposal')} in Pending may be untrue: see `list --filter is:doubted`."
        )
    advice = " `approve` confirms one, and `expire` archives it." if doubted else ""
    terminal.say(f"Checked {count(checked.memories)}; {len(doubted) or 'none'} in doubt.{advice}")
    sys.exit(1 if doubted else 0)


@click.command("stats")
@common.place_options("Only those of")
@common.json_option
@common.home_option
def show_stats(project: str | None, is_global: bool, as_json: bool) -> None:
    """Show where corrections cluster, memories by kind and age, approval rates and tokens spent."""
    from curator.checks import stats

    curator = common.open_home()
    figures = stats.gather(curator, common.memories_in_scope(curator, project, is_global))
    if as_json:
        terminal.show_json(figures.model_dump(mode="json"))
        return
    lines = [", ".join(f"{total:,} {status}" for status, total in figures.by_status.items())]
    for title, bars in stats.charts(figures).items():
        lines += ["", title]
        if not bars:
            lines.append("  None.")
        width = max((len(bar.label) for bar in bars), default=0)
        for label, share, figure in bars:
            filled = "━" * math.ceil(share * _BAR_COLUMNS)
            lines.append(f"  {label:<{width}}  {filled:┄<{_BAR_COLUMNS}}  {figure}")
    terminal.show("\n".join(lines))


@click.command("tidy")
@common.place_options("Tidy")
@common.changes_something
def tidy_memories(project: str | None, is_global: bool) -> None:
    """Ask your model which memories to merge, shorten or retire. Its answers await your review."""
    from curator.capture import tidy

    common.refuse_both(project, is_global)
    curator = common.open_home()
    snapshot = curator.read()
    place: Place | None
    if is_global:
        place = Scope.GLOBAL
    elif project:
        place = projects.require(snapshot, project).id
    else:
        place = projects.current(snapshot)
    if place is None:
        raise RefusedError("This folder is no known project. Give --project or --global.")
    request = tidy.prepare(curator, place)
    terminal.say(tidy.notice(curator, request))
    terminal.consent("Send it?")
    terminal.say(tidy.run(curator, request))


@click.command("verify")
@click.option("--project", metavar="NAME|PATH", help="Verify this project, not this folder's.")
@common.changes_something
def verify_memories(project: str | None) -> None:
    """Ask your model which memories the repository shows to be untrue. Its answers await review.

    It finds what `check` cannot see, such as a reversed policy.
    """
    from curator.capture import verify

    curator = common.open_home()
    snapshot = curator.read()
    place = projects.require(snapshot, project).id if project else projects.current(snapshot)
    if place is None:
        raise RefusedError("This folder is no known project. Give --project.")
    questions = verify.prepare(curator, place)
    terminal.say(verify.notice(curator, questions))
    terminal.consent("Send it?")
    terminal.say(verify.run(curator, questions))


def _check_shared(as_json: bool) -> NoReturn:
    from curator.team.check import check_shared_files

    root, now = checkout_root(common.working_folder()), dates.now()
    checked, doubted, unreadable, had_history = check_shared_files(root)
    if as_json:
        terminal.show_json([public.as_json(memory, root.name, now) for memory in doubted])
    else:
        for memory in doubted:
            terminal.show(_doubt_report(memory, label=memory.source.origin or ""))
    for path, why in unreadable:
        terminal.say(f"{path}: {why}")
    if checked and not had_history:
        terminal.say(
            "The history is missing, so only files were checked. Fetch all of it for more."
        )
    terminal.say(f"Checked {count(checked, 'shared memory')}; {len(doubted) or 'none'} in doubt.")
    sys.exit(1 if doubted or unreadable else 0)


def _doubt_report(memory: Memory, label: str) -> str:
    """A memory's title, with each reason for doubt indented below it."""
    heading = f"{label}  {shorten(memory.title, 88)}"
    reasons = dict.fromkeys(doubt.sentence for doubt in memory.doubts)
    return "\n".join([heading, *(" " * 10 + reason for reason in reasons)])


def _follow_renames(curator: Curator, places: set[str]) -> None:
    in_scope = (memory for memory in curator.read().memories.values() if memory.place in places)
    if edits := renames.edits_for(in_scope):
        edited = verdicts.edit_each(curator, edits)
        terminal.say(f"{describe.outcome(edited)} to follow renames.")

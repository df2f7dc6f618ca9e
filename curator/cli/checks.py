"""Commands that keep memories true."""

import math
import sys
from collections.abc import Iterator
from typing import NoReturn

import click

from curator.base.errors import RefusedError
from curator.base.files import checkout_root
from curator.base.words import count, shorten
from curator.capture.distillers.table import consent_notice
from curator.checks import checking, renames
from curator.cli import common, terminal
from curator.memory import dates, public
from curator.memory.model import Memory, Scope
from curator.review import describe, projects, verdicts
from curator.review.curator import Curator

_BAR = 20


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
    places = {memory.place for memory in common.narrowed(curator, project, is_global)}
    if not (everywhere or project or is_global) and (here := projects.current(curator.read())):
        places = {here, Scope.GLOBAL}
    checked = checking.check(curator, places)
    if follow_renames:
        _follow(curator, places)
    snapshot, now = curator.store.read(), curator.now()
    doubted = [
        memory for memory in snapshot.memories.values() if memory.doubts and memory.place in places
    ]
    if as_json:
        terminal.show_json([public.as_json(m, snapshot.project_name(m), now) for m in doubted])
    elif doubted:
        terminal.show("\n".join(line for memory in doubted for line in doubts(memory)))
    for name, why in checked.passed_over.items():
        terminal.say(f"Passed over {name}: {why}.")
    advice = " `approve` confirms one, and `expire` archives it." if doubted else ""
    terminal.say(f"Checked {count(checked.memories)}; {len(doubted) or 'none'} in doubt.{advice}")
    sys.exit(1 if doubted else 0)


@click.command()
@common.place_options("Only those of")
@common.json_option
@common.home_option
def stats(project: str | None, is_global: bool, as_json: bool) -> None:
    """Show where corrections cluster, memories by kind and age, approval rates and tokens spent."""
    from curator.checks import stats as statistics

    curator = common.open_home()
    figures = statistics.gather(curator, common.narrowed(curator, project, is_global))
    if as_json:
        terminal.show_json(figures.model_dump(mode="json"))
        return
    lines = [", ".join(f"{n:,} {status}" for status, n in figures.by_status.items())]
    for title, bars in statistics.charts(figures).items():
        lines += "", title, *([] if bars else ["  None."])
        width = max((len(bar.label) for bar in bars), default=0)
        for label, share, figure in bars:
            lines.append(f"  {label:<{width}}  {'━' * math.ceil(share * _BAR):┄<{_BAR}}  {figure}")
    terminal.show("\n".join(lines))


@click.command()
@common.place_options("Tidy")
@common.changes_something
def tidy(project: str | None, is_global: bool) -> None:
    """Ask your model which memories to merge, shorten or retire. Its answers await your review."""
    from curator.capture import tidy as tidying

    common.refuse_both(project, is_global)
    curator = common.open_home()
    snapshot = curator.read()
    named = projects.require(snapshot, project).id if project else None
    if (place := Scope.GLOBAL if is_global else named or projects.current(snapshot)) is None:
        raise RefusedError("This folder is no known project. Give --project or --global.")
    request = tidying.prepare(curator, place)
    what = count(len(request.memories))
    terminal.say(consent_notice(curator.settings.capture, what, request.tokens))
    terminal.consent("Send it?")
    terminal.say(tidying.run(curator, request))


def _check_shared(as_json: bool) -> NoReturn:
    from curator.team import check as team_check

    root, now = checkout_root(common.working_folder()), dates.now()
    checked, doubted, unreadable, had_history = team_check.check(root)
    if as_json:
        terminal.show_json([public.as_json(memory, root.name, now) for memory in doubted])
    for memory in () if as_json else doubted:
        terminal.show("\n".join(doubts(memory)).replace(memory.id, memory.source.origin or "", 1))
    for path, why in unreadable:
        terminal.say(f"{path}: {why}")
    if checked and not had_history:
        terminal.say(
            "The history is missing, so only files were checked. Fetch all of it for more."
        )
    terminal.say(f"Checked {count(checked, 'shared memory')}; {len(doubted) or 'none'} in doubt.")
    sys.exit(1 if doubted or unreadable else 0)


def doubts(memory: Memory) -> Iterator[str]:
    yield f"{memory.id}  {shorten(memory.title, 88)}"
    yield from (f"{'':10}{why}" for why in dict.fromkeys(c.sentence for c in memory.doubts))


def _follow(curator: Curator, places: set[str]) -> None:
    there = (memory for memory in curator.read().memories.values() if memory.place in places)
    if edits := [(memory, edit) for memory in there if (edit := renames.following(memory))]:
        terminal.say(f"{describe.outcome(verdicts.edit_each(curator, edits))} to follow renames.")

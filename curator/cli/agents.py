"""Commands that connect agents."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from curator import app
from curator.agents import registry
from curator.agents.agent import Agent
from curator.agents.installer import Launcher
from curator.base.errors import CuratorError, InputError
from curator.base.home import Home, abbreviate
from curator.base.words import all_of, either
from curator.capture.distillers import table
from curator.cli import common, terminal
from curator.cli.model import fetch_model
from curator.guard.vendors import VendorScanner
from curator.hooks.hook import respond
from curator.search import download, model_files
from curator.setup import distiller_choice, install
from curator.setup.diagnosis import Diagnosis

_AGENT = click.Choice(registry.NAMES, case_sensitive=False)
_AGENT_NAMES = f"AGENT is {either(registry.NAMES)}."
_SIGNS = {"ok": "✓", "note": "·", "problem": "✗"}
_FIRST_STEPS = (
    "\nNow run `memcurator` in one of your projects. There, i imports its instruction files and "
    "c looks through your past sessions."
)

_dry_run = click.option("--dry-run", is_flag=True, help="Only show what would change.")


@click.command("install", epilog=_AGENT_NAMES)
@click.argument("names", metavar="[AGENT]...", nargs=-1, type=_AGENT)
@click.option("--no-model", is_flag=True, help="Do not download the model; search by words.")
@click.option(
    "--gate-memory/--no-gate-memory",
    "gate",
    default=None,
    help="Refuse an agent's writes to its built-in memory, and propose them instead. "
    "Without either, the gate stays as it is.",
)
@click.option(
    "--distiller",
    type=click.Choice(table.CHOICES),
    help="Who finds the lessons in sessions: your own agent, a model by API key, or offline rules. "
    "Without this you are asked once, and --yes leaves it as it is.",
)
@_dry_run
@common.changes_something
def install_agents(
    names: tuple[str, ...], no_model: bool, gate: bool | None, distiller: str | None, dry_run: bool
) -> None:
    """Add memcurator's hooks and MCP server to agents' settings, and fetch the model.

    Without an AGENT, it is those on this machine. Each change is shown first,
    and each file is backed up.
    """
    curator = common.open_home()
    agents = _named(names) or install.present()
    if not agents:
        terminal.say("No agent was found on this machine, so this is for all of them.")
        agents = _named(registry.NAMES)
    can_use_model = model_files.has_runtime() and not no_model
    wants_model = can_use_model and not download.is_intact(curator.home.model)
    also = []
    if gate:
        also.append("Memory gate: writes to built-in memory are refused, and go to review.")
    if distiller:
        chosen = curator.settings.capture.replace(distiller=distiller)
        also.append(distiller_choice.meaning(chosen))
    if wants_model:
        also.append(install.model_notice())
    has_succeeded = _change_settings(
        curator.home, agents, Launcher.current(curator.home), dry_run, also, gate
    )
    if not dry_run:
        curator.home.create()
        curator.refresh()
        VendorScanner(curator.home.scanner_cache).prepare()
        _choose_distiller(curator.home, distiller)
        curator.settings = app.load_settings(curator.home)
        app.Syncer(curator).sync(app.Step.AGENT_MEMORY)  # The watch starts from what is there now.
        if status := install.gate_status(curator.home, agents):
            terminal.say(status)
        elif gate is False and has_succeeded:
            terminal.say("The memory gate is off.")
        if wants_model:
            _fetch_model_or_say_why(curator.home)
        if has_succeeded and not curator.read().memories:
            terminal.say(_FIRST_STEPS)
    sys.exit(0 if has_succeeded else 1)


@click.command(epilog=_AGENT_NAMES)
@click.argument("names", metavar="[AGENT]...", nargs=-1, type=_AGENT)
@_dry_run
@common.changes_something
def uninstall(names: tuple[str, ...], dry_run: bool) -> None:
    """Take memcurator's entries out of agents' settings. Your memories stay."""
    agents = _named(names or registry.NAMES)
    sys.exit(0 if _change_settings(common.find_home(), agents, None, dry_run, gate=False) else 1)


@click.command()
@click.option("--try-distiller", is_flag=True, help="Also send its model one made-up sentence.")
@common.json_option
@common.home_option
def doctor(try_distiller: bool, as_json: bool) -> None:
    """Check the home, the store, the index, the model and each agent, and say how to mend them.

    Exits with 1 if something is broken.
    """
    from curator.setup.agent_doctor import ABSENT
    from curator.setup.doctor import examine

    findings = list(examine(common.find_home(), try_distiller))
    if as_json:
        terminal.show_json([{"subject": name, **each._asdict()} for name, each in findings])
    else:
        for name, each in findings:
            if each != ABSENT:
                _show_diagnosis(name, each)
    sys.exit(1 if any(each.state == "problem" for _, each in findings) else 0)


@click.command()
@click.option(
    "--folder",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The project's folder. Without it, or if there is no such folder, the current one.",
)
@common.home_option
def mcp(folder: Path | None) -> None:
    """Serve the tools recall, remember and report to an agent, over standard input and output."""
    from curator.hooks import mcp_server

    if folder is None or not folder.is_dir():  # A client may leave its variable for it unfilled.
        folder = common.working_folder()
    mcp_server.serve(common.find_home(), folder.absolute())


@click.command(epilog=_AGENT_NAMES)
@click.argument("agent")
@common.home_option
def hook(agent: str) -> None:
    """Handle one hook event from standard input.

    It always exits with 0. Failures go to hooks.log in the home.
    """
    click.echo(respond(common.find_home(), agent, sys.stdin.buffer.read()), nl=False)


def _named(names: Sequence[str]) -> list[Agent]:
    return [registry.get(name) for name in dict.fromkeys(names)]


def _fetch_model_or_say_why(home: Home) -> None:
    try:
        fetch_model(home)
    except CuratorError as error:
        terminal.say(f"{error} Search is by words until `memcurator model fetch` succeeds.")


def _show_diagnosis(subject: str, diagnosis: Diagnosis) -> None:
    heading = f"{_SIGNS[diagnosis.state]} {subject:<12} "
    indent = len(heading)
    terminal.show_wrapped(heading + diagnosis.detail, indent)
    if diagnosis.fix is None:
        return
    fix = f"{' ' * indent}Fix: {diagnosis.fix}"
    if fix.endswith("."):
        terminal.show_wrapped(fix, indent)
    else:  # It is a command, which a line break would spoil.
        terminal.show(fix)


def _choose_distiller(home: Home, name: str | None) -> None:
    capture = app.load_settings(home).capture
    if name is None and distiller_choice.is_open(capture):
        if not terminal.can_ask():
            advice = "`memcurator install --distiller agent` has your own agent find far more."
            terminal.say(f"{distiller_choice.meaning(capture)} {advice}")
            return
        terminal.say("\n" + "\n\n".join(distiller_choice.explanation(capture)) + "\n")
        is_wanted = click.confirm(distiller_choice.QUESTION, default=None, err=True)
        name = table.AGENT if is_wanted else table.RULES
    if name:
        terminal.say(distiller_choice.choose(home, name))


def _change_settings(
    home: Home,
    agents: Sequence[Agent],
    launcher: Launcher | None,
    dry_run: bool,
    also: Sequence[str] = (),
    gate: bool | None = None,
) -> bool:
    """Show, ask and write. False if some agent's settings could not be changed."""
    changes, readable = [], []
    for agent in agents:
        try:
            changes += install.plan(agent, launcher)
            readable.append(agent)
        except InputError as error:
            terminal.say(f"memcurator: {error}")
    needs_consent = bool(changes) or bool(gate and install.not_yet_gated(home, readable))
    if needs_consent:
        terminal.show_wrapped("\n".join((*install.describe(changes, launcher), *also)), indent=4)
    elif readable:
        terminal.say(f"Nothing to change for {all_of(a.title for a in readable)}.")
    if needs_consent and not dry_run:
        terminal.consent("Make these changes?")
    # The gate is a setting of ours too, which may have to change although no agent's file does.
    if (changes or gate is not None) and not dry_run:
        applied = install.apply(home, readable, launcher, gate)
        for backup in applied.backups:
            terminal.say(f"Backed up as {abbreviate(backup)}")
        if applied.edits:
            terminal.say(install.outcome(applied.edits, launcher))
        if applied.failures:
            terminal.say("\n".join(f"memcurator: {failure}" for failure in applied.failures))
            return False
    return len(readable) == len(agents)

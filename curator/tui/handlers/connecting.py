"""The actions that connect agents, and that let them distil."""

from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from curator import settings
from curator.agents import registry
from curator.base.errors import RefusedError
from curator.tui import jobs, themes
from curator.tui.pane import Pane
from curator.tui.widgets.text import plain, wrapped

if TYPE_CHECKING:
    from curator.setup.install import SettingsEdit
    from curator.tui.dialogs.page import Page


async def connect(pane: Pane) -> None:
    """Show every change, and ask."""
    from curator.agents.installer import Launcher
    from curator.search import model_files
    from curator.setup import install
    from curator.tui.dialogs.page import Question

    pane.refuse_in_demo("install")
    if not (agents := install.present()):
        raise RefusedError(f"None of {registry.titles()} is on this machine.")
    home = pane.curator.home
    launcher = Launcher.current(home)
    wants_model = model_files.has_runtime() and not model_files.is_usable(home.model)
    changes: list[SettingsEdit] = await pane.read(
        lambda _: [change for agent in agents for change in install.plan(agent, launcher)]
    )
    if not (changes or wants_model):
        pane.status.say("Your agents are connected already. `memcurator doctor` checks the rest.")
        return
    lines = install.describe(changes, launcher)
    if wants_model:
        lines = [install.model_notice(), "", *lines]

    async def go_ahead(_: object) -> None:
        applied = await pane.write(lambda _: install.apply(home, agents, launcher))
        pane.curator.settings = settings.load(home.config)
        if wants_model:
            pane.background.request(jobs.fetch_model)
        if applied.edits:
            await pane.ask(_outcome(install.outcome(applied.edits, launcher)))
        if applied.failures:
            raise RefusedError(" ".join(applied.failures))

    await pane.ask(Question("Connect your agents?", partial(_page, lines)), go_ahead)


async def choose_distiller(pane: Pane) -> None:
    """Say what would be sent where, and ask."""
    from curator.capture.distillers import clients, table
    from curator.setup import distiller_choice
    from curator.tui.dialogs.page import Question

    home, capture = pane.curator.home, pane.curator.settings.capture
    pane.refuse_in_demo("install")
    if not await pane.read(lambda _: clients.usable(capture)):
        raise RefusedError("No agent's command-line client was found on this machine.")
    lines = "\n\n".join(distiller_choice.explanation(capture)).split("\n")

    async def agree(_: object) -> None:
        outcome = await pane.write(lambda _: distiller_choice.choose(home, table.AGENT))
        pane.curator.settings = settings.load(home.config)
        pane.status.say(outcome)

    def decline() -> None:
        pane.status.say("Nothing was changed. `memcurator install` asks again.", themes.MUTED)

    await pane.read(lambda _: distiller_choice.note_offered(home))
    await pane.ask(Question(distiller_choice.QUESTION, partial(_page, lines)), agree, decline)


def _outcome(text: str) -> "Page":
    from curator.tui.dialogs.page import Page

    undo = "Each file was backed up beside itself, and `memcurator uninstall` undoes this."
    return Page("Connected", partial(_page, [text, "", undo]))


def _page(lines: list[str], width: int) -> list[Content]:
    def styled(line: str) -> list[Content]:
        text = line.lstrip()
        style = themes.GOOD if text.startswith(("+", "~")) else themes.MUTED if text != line else ""
        return wrapped(plain(text, style), width, plain(line[: len(line) - len(text)]))

    return [part for line in lines for part in styled(line)]

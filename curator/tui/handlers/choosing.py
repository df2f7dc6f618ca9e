"""Actions that open something to choose from or to read."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from curator import settings
from curator.base.home import abbreviate
from curator.memory.model import Memory, Place, Scope, Status
from curator.projects.checkout import existing_folder
from curator.review import describe
from curator.tui.dialogs.page import Page
from curator.tui.dialogs.picker import Option, Picker
from curator.tui.pane import Pane
from curator.tui.widgets import pages

_ALL_PROJECTS = ""


def place_names(pane: Pane, *including: Place) -> list[tuple[str, Place]]:
    """Global and every project, with the folder where a name alone would not tell two apart."""
    snapshot = pane.state.snapshot
    projects = sorted(snapshot.projects.values(), key=lambda project: project.name.casefold())
    name_counts = Counter(project.name for project in projects)
    names: dict[Place, str] = {Scope.GLOBAL: "global"}
    for project in projects:
        names[project.id] = project.name
        if name_counts[project.name] > 1:
            where = abbreviate(project.paths[0]) if project.paths else project.id
            names[project.id] += f" ({where})"
    for place in including:
        names.setdefault(place, snapshot.place_name(place))
    return [(name, place) for place, name in names.items()]


async def project(pane: Pane) -> None:
    state = pane.state
    tally = Counter((memory.place, memory.status) for memory in state.snapshot.memories.values())
    has_unassigned = any(place == Scope.UNASSIGNED for place, _ in tally)
    options = [Option("All projects", _ALL_PROJECTS)]
    for name, place in place_names(pane, Scope.UNASSIGNED if has_unassigned else Scope.GLOBAL):
        statuses = [status for status in (Status.PENDING, Status.APPROVED) if tally[place, status]]
        note = ", ".join(f"{tally[place, status]} {status}" for status in statuses)
        options.append(Option(name, place, note))

    def narrow(place: Place) -> None:
        state.clear_marks()
        state.narrow(state.filter_text, place or None)

    await pane.ask(Picker("Project", options, start=state.place), narrow)


async def scope(pane: Pane, unassigned: Sequence[Memory], then: Callable[[Place], None]) -> None:
    """Ask where unassigned memories apply."""
    from curator.review import projects

    snapshot = pane.state.snapshot
    options = [
        Option(name, place, "every project" if place == Scope.GLOBAL else "")
        for name, place in place_names(pane)
    ]
    named = unassigned[0].source.project or ""
    namesakes = (known.id for known in snapshot.projects.values() if known.is_called(named))
    likely = next(namesakes, None)
    folder = existing_folder(".")
    here = await asyncio.to_thread(projects.current, snapshot)
    if folder and not here:
        options.append(Option(f"{folder.name or folder}", str(folder), "this folder"))

    async def use_answer(answer: Place) -> None:
        if folder and answer == str(folder):
            answer = await pane.write(partial(projects.register, reference=answer))
        then(answer)

    subject = describe.subject(unassigned, 26)
    await pane.ask(Picker(f"Scope for {subject}", options, start=likely or here), use_answer)


async def palette(pane: Pane) -> None:
    keymap = pane.keymap
    options = [
        Option(action.description, action.id, keymap.key(action.id), keywords=action.id)
        for title, actions in keymap.groups.items()
        for action in actions
        if title != "Moving" and action.id != "palette"
    ]
    await pane.ask(Picker("Commands", options), pane.action_run)


async def theme(pane: Pane) -> None:
    app = pane.app
    before = app.theme
    names = sorted(app.available_themes, key=lambda name: (not name.startswith("memcurator"), name))
    options = [
        Option(name, name, "dark" if app.available_themes[name].dark else "light") for name in names
    ]

    def show(name: str) -> None:
        app.theme = name

    async def keep(name: str) -> None:
        show(name)
        await pane.write(lambda curator: settings.save(curator.home.config, ["theme"], name))
        pane.status.say(f"The theme is now {name}.")

    await pane.ask(Picker("Theme", options, start=before, preview=show), keep, lambda: show(before))


async def show_help(pane: Pane) -> None:
    await pane.ask(Page("Help", partial(pages.manual, pane.keymap), is_wide=True))


async def welcome(pane: Pane) -> None:
    from curator.setup import install

    connected = await pane.read(lambda curator: install.connected_titles(curator.settings))
    layout = partial(pages.welcome, pane.keymap, pane.curator.home, connected)
    await pane.ask(Page("Getting started", layout))


async def unreadable(pane: Pane) -> None:
    layout = partial(pages.unreadable, list(pane.unreadable), pane.curator.home)
    await pane.ask(Page("Unreadable files and queued sessions", layout))

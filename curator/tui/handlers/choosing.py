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
from curator.tui import pages
from curator.tui.pane import Pane

_ALL = ""


def place_names(pane: Pane, including: Place = Scope.GLOBAL) -> list[tuple[str, Place]]:
    """Global and every project, with the folder where a name alone would not tell two apart."""
    snapshot = pane.state.snapshot
    projects = sorted(snapshot.projects.values(), key=lambda project: project.name.casefold())
    uses = Counter(project.name for project in projects)
    names: dict[Place, str] = {Scope.GLOBAL: "global"}
    for project in projects:
        where = abbreviate(project.paths[0]) if project.paths else project.id
        names[project.id] = project.name if uses[project.name] == 1 else f"{project.name} ({where})"
    names.setdefault(including, snapshot.place_name(including))
    return [(name, place) for place, name in names.items()]


async def project(pane: Pane) -> None:
    from curator.tui.dialogs.picker import Option, Picker

    state = pane.state
    tally = Counter((memory.place, memory.status) for memory in state.snapshot.memories.values())
    has_unassigned = any(place == Scope.UNASSIGNED for place, _ in tally)
    options = [Option("All projects", _ALL)]
    for name, place in place_names(pane, Scope.UNASSIGNED if has_unassigned else Scope.GLOBAL):
        numbers = ((tally[place, status], status) for status in (Status.PENDING, Status.APPROVED))
        options.append(
            Option(name, place, ", ".join(f"{n} {status}" for n, status in numbers if n))
        )

    def narrow(place: Place) -> None:
        state.clear_marks()
        state.narrow(state.filter_text, place or None)

    await pane.ask(Picker("Project", options, start=state.place), narrow)


async def scope(pane: Pane, unassigned: Sequence[Memory], then: Callable[[Place], None]) -> None:
    """Ask where unassigned memories apply."""
    from curator.review import projects
    from curator.tui.dialogs.picker import Option, Picker

    snapshot = pane.state.snapshot
    options = [
        Option(name, place, "every project" if place == Scope.GLOBAL else "")
        for name, place in place_names(pane)
    ]
    named = unassigned[0].source.project or ""
    likely = next((p.id for p in snapshot.projects.values() if p.is_called(named)), None)
    folder = existing_folder(".")
    here = await asyncio.to_thread(projects.current, snapshot)
    if folder and not here:
        options.append(Option(f"{folder.name or folder}", str(folder), "this folder"))

    async def settle(answer: Place) -> None:
        is_new = folder is not None and answer == str(folder)
        then(await pane.write(partial(projects.register, reference=answer)) if is_new else answer)

    subject = describe.subject(unassigned, 26)
    await pane.ask(Picker(f"Scope for {subject}", options, start=likely or here), settle)


async def palette(pane: Pane) -> None:
    from curator.tui.dialogs.picker import Option, Picker

    keymap = pane.keymap
    options = [
        Option(action.description, action.id, keymap.key(action.id), keywords=action.id)
        for title, actions in keymap.groups.items()
        for action in actions
        if title != "Moving" and action.id != "palette"
    ]
    await pane.ask(Picker("Commands", options), pane.action_run)


async def theme(pane: Pane) -> None:
    from curator.tui.dialogs.picker import Option, Picker

    app, before = pane.app, pane.app.theme
    names = sorted(app.available_themes, key=lambda name: (not name.startswith("memcurator"), name))
    options = [Option(n, n, "dark" if app.available_themes[n].dark else "light") for n in names]

    def show(name: str) -> None:
        app.theme = name

    async def keep(name: str) -> None:
        show(name)
        await pane.write(lambda curator: settings.save(curator.home.config, ["theme"], name))
        pane.status.say(f"The theme is now {name}.")

    await pane.ask(Picker("Theme", options, start=before, preview=show), keep, lambda: show(before))


async def show_help(pane: Pane) -> None:
    from curator.tui.dialogs.page import Page

    await pane.ask(Page("Help", partial(pages.manual, pane.keymap)))


async def welcome(pane: Pane) -> None:
    from curator.tui.dialogs.page import Page

    await pane.ask(Page("Getting started", partial(pages.welcome, pane.keymap, pane.curator.home)))


async def unreadable(pane: Pane) -> None:
    from curator.tui.dialogs.page import Page

    write = partial(pages.unreadable, list(pane.unreadable), pane.curator.home)
    await pane.ask(Page("Unreadable files and queued sessions", write))

"""Actions that bring memories in, and write them out."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual.content import Content

from curator.base.errors import RefusedError
from curator.base.home import abbreviate
from curator.base.words import count
from curator.memory import kinds
from curator.memory.model import Memory, Verb
from curator.projects.checkout import folders_at
from curator.review import bulk, describe
from curator.tui import jobs, themes
from curator.tui.handlers import judging
from curator.tui.pane import Pane
from curator.tui.widgets.text import BLANK, changed_lines, highlighted, labelled, plain, wrapped

if TYPE_CHECKING:
    from curator.importing.imports import Survey
    from curator.instructions.export_plan import ExportPlan


async def import_memories(pane: Pane) -> None:
    """Show what is on this machine, and ask."""
    from curator.importing import imports
    from curator.tui.dialogs.page import Question

    pane.refuse_in_demo("import")
    pane.status.say("Looking for other tools' memories…", themes.MUTED)
    found = await pane.read(imports.survey)
    pane.status.say("")
    job = partial(jobs.import_memories, survey=found)
    if not found.total:
        left_out = len(found.problems) + len(found.passed_over)
        advice = f" Left out {count(left_out, 'file')}: run `memcurator import` to see why."
        pane.status.say(f"There is nothing new to import.{advice if left_out else ''}")
        if found.updates:
            pane.background.request(job)
        return

    question = Question(f"Import {count(found.total)} for review?", partial(_counts, found))
    await pane.ask(question, lambda _: pane.bring_in(job))


async def export(pane: Pane) -> None:
    """Start an export of a project's memories, or end one."""
    from curator.instructions import exporting
    from curator.instructions.targets import all_targets
    from curator.projects.folders import checkouts_of
    from curator.tui.dialogs.page import Question
    from curator.tui.dialogs.picker import Option, Picker

    state = pane.state
    project = state.snapshot.projects.get(
        state.place or (state.current.place if state.current else "")
    )
    if project is None:
        raise RefusedError(f"Choose a project first, with {pane.keymap.key('project')}.")
    if not (roots := await pane.read(lambda curator: checkouts_of(curator.home, project))):
        raise RefusedError(f"No checkout of {project.name} was found.")
    labels = {name: target.label for name, target in all_targets().items()}
    running = {each.target for each in project.exports if roots[0] in folders_at(each.root)}

    async def preview(target: str) -> None:
        order = exporting.ExportOptions(project.id, roots[0], target, removes=target in running)
        plan = await pane.read(partial(exporting.preview, options=order))
        name = labels[target]
        question = f"Take ours out of {name}?" if order.removes else f"Keep {name} current?"
        page = Question(question, partial(_changes, plan, order.root))
        await pane.ask(page, lambda _: carry_out(order))

    async def carry_out(order: exporting.ExportOptions) -> None:
        await pane.write(partial(exporting.run, options=order))
        done = "is no longer written" if order.removes else "is kept current from now on"
        pane.status.say(f"{labels[order.target]} {done}.")

    options = [
        Option(label, name, "on: choose to remove" if name in running else "")
        for name, label in labels.items()
    ]
    await pane.ask(Picker(f"Export to {abbreviate(roots[0])}", options), preview)


async def share(pane: Pane) -> None:
    from curator.team import incoming, sharing
    from curator.tui.dialogs.confirm import Confirm

    memories = judging.targets(pane)
    if not memories:
        return

    async def write_files(_: object = None) -> None:
        await pane.write(incoming.take_in)
        paths = await pane.write(partial(sharing.share, memories=memories))
        pane.state.clear_marks()
        subject = describe.subject(memories, 60)
        pane.status.say(f"Commit {paths[0].parent.name}/ to share {subject}.")

    if warning := sharing.privacy_warning(memories):
        await pane.ask(Confirm("Share all the same?", warning), write_files)
    else:
        await write_files()


async def review_team(pane: Pane) -> None:
    """Show all that the team's files propose, in full, to approve in one step."""
    from curator.team import incoming
    from curator.tui.dialogs.page import Question

    state = pane.state
    waiting = incoming.pending(state.snapshot)
    clear = bulk.approval(waiting, state.snapshot.memories, state.now).approvable
    if not clear:
        flagged = (
            f"{count(len(waiting), 'flagged proposal')} from your team must be reviewed singly."
        )
        raise RefusedError(flagged if waiting else "Nothing from your team awaits review.")
    question = Question(
        f"Approve {count(len(clear))} from your team?",
        partial(_listing, clear, len(waiting) - len(clear)),
    )
    await pane.ask(question, lambda _: judging.judge(pane, Verb.APPROVED, clear))


def _counts(found: "Survey", width: int) -> list[Content]:
    lines = [part for line in found.counts() for part in wrapped(plain(line), width)]
    for path, why in found.problems:
        lines += wrapped(plain(f"{abbreviate(path)}: {why}", themes.BAD), width)
    for each in found.passed_over:
        lines += wrapped(plain(each.sentence, themes.MUTED), width)
    advice = "They arrive in Pending, with secrets masked. Their files are only read."
    return [*lines, BLANK, *wrapped(plain(advice, themes.MUTED), width)]


def _changes(plan: "ExportPlan", root: Path, width: int) -> list[Content]:
    lines = [part for text in plan.warnings for part in wrapped(plain(text, themes.WARNING), width)]
    for rewrite in plan.rewrites:
        lines.append(plain(rewrite.file.path.relative_to(root).as_posix(), "bold"))
        lines += changed_lines(rewrite.difference(), width)
    return lines or wrapped(plain("There is nothing to write yet.", themes.MUTED), width)


def _listing(memories: list[Memory], flagged: int, width: int) -> list[Content]:
    lines: list[Content] = []
    for memory in memories:
        facts = (
            f"by {memory.source.speaker}" if memory.source.speaker else "not committed",
            "a change" if memory.absorbs and not memory.retires else "",
            "pinned" if memory.pinned else "",
            *memory.files,
        )
        about = " · ".join(filter(None, facts))
        text = highlighted(memory.text) + plain(f"\n{about}", themes.MUTED)
        lines += (
            *labelled(kinds.SHORT_NAMES[memory.kind], text, width, 5, themes.KINDS[memory.kind]),
            BLANK,
        )
    rest = f"{count(flagged, 'flagged memory')} will stay in Pending. " if flagged else ""
    return [
        *lines,
        *wrapped(plain(f"{rest}Say no to review them one by one.", themes.MUTED), width),
    ]

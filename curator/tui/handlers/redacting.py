"""The action that redacts: choose a text, see what holds it, and confirm."""

from functools import partial
from typing import TYPE_CHECKING

from curator.base.errors import RefusedError
from curator.base.home import abbreviate
from curator.base.words import shorten
from curator.memory.model import Memory
from curator.memory.traversal import texts
from curator.tui import themes
from curator.tui.handlers import applying
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.guard.redaction import RedactionTarget


async def redact_text(pane: Pane) -> None:
    if pane.state.group:
        raise RefusedError("Go to a memory that holds the text. It is then redacted everywhere.")
    if memory := pane.state.current:
        await _choose(pane, memory)


async def _choose(pane: Pane, memory: Memory, typed: str = "") -> None:
    from curator.tui.dialogs.redact import Redact

    excerpt = pane.curator.store.excerpts.of(memory.id)
    context = [passage.text for passage in excerpt.passages] if excerpt else []
    dialog = Redact(memory, pane.state.snapshot, context, typed)
    await pane.ask(dialog, partial(_confirm, pane, memory))


async def _confirm(pane: Pane, memory: Memory, target: "RedactionTarget") -> None:
    from curator import redact
    from curator.applying import apply
    from curator.tui.dialogs.confirm import Confirm
    from curator.tui.dialogs.redact import WARNING

    async def carry_out(_: bool) -> None:
        done = await pane.write(partial(redact.redact, target=target))
        if left := [*map(abbreviate, done.elsewhere), *(f'"{word}"' for word in done.spared)]:
            pane.status.say(f"{done.outcome} It may still be in {', '.join(left)}", themes.WARNING)
        else:
            pane.status.say(done.outcome)
        plans = await pane.read(lambda curator: list(apply.plans_for(curator, done.memories)))
        if plans:
            await applying.ask(pane, plans[0])

    preview = await pane.read(partial(redact.preview, target=target))
    holders = preview.memories
    lines = [f'"{shorten(target.text, 80)}"']
    lines += (f"  {shorten(target.preview(texts(holder)) or '', 100)}" for holder in holders[:3])
    if preview.changes:
        lines.append(f"Changes {'; '.join(preview.changes)}.")
    if preview.stays:
        lines.append(f"Does not change {'; '.join(preview.stays)}.")
    detail = "\n".join((*lines, WARNING))
    go_back = partial(_choose, pane, memory, target.text)
    await pane.ask(Confirm(preview.question, detail), carry_out, go_back)

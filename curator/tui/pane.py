"""The main screen: it lays out the list and the card, and runs the actions that keys ask for."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from textual import on
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen
from textual.signal import Signal

from curator.app import Synced
from curator.applying import unapplied
from curator.base import log
from curator.base.errors import CuratorError, RefusedError
from curator.base.words import count
from curator.memory.model import Memory, Place
from curator.review import describe
from curator.review.curator import Curator
from curator.store.snapshot import Snapshot
from curator.tui import themes
from curator.tui.checkpoint import Checkpoint, TakenBackError
from curator.tui.jobs import Job, Report
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.overlap_survey import OverlapSurvey
from curator.tui.prose_detector import ProseDetector
from curator.tui.reasons import REASON_ACTIONS
from curator.tui.widgets.canvas import Canvas, Clicked, Frame
from curator.tui.widgets.card import Card
from curator.tui.widgets.cursor_list import CursorList
from curator.tui.widgets.filter_line import FilterLine
from curator.tui.widgets.hints import Hints
from curator.tui.widgets.memory_list import MemoryList
from curator.tui.widgets.scrolling_card import ScrollingCard
from curator.tui.widgets.status import StatusLine, UnreadableFiles
from curator.tui.widgets.tabs import Tabs
from curator.tui.workers import Outcome, Workers

if TYPE_CHECKING:
    from curator.agents.sessions import PastSession
    from curator.inbox.inbox import Unreadable
    from curator.tui.session_browser import SessionBrowser
    from curator.tui.widgets.briefing_card import BriefingCard

T = TypeVar("T")

_LAYOUTS = [(0, "-narrow"), (60, "-stacked"), (100, "-wide")]
_LIST_TITLES = {
    View.PENDING: "Waiting for your verdict",
    View.APPROVED: "What agents may be given",
    View.STALE: "In doubt, or due for a check",
    View.ARCHIVE: "Rejected and expired",
    View.SESSIONS: "Past sessions",
}
_SECONDS_UNTIL_PAINTED = 0.015
_SECONDS_UNTIL_SLOW = 0.3
_SECONDS_UNTIL_QUIET = 0.3
_TIME_TO_NOTICE = 0.3


class Pane(Screen[None]):
    BLANK = True
    HORIZONTAL_BREAKPOINTS = _LAYOUTS

    @dataclass
    class Watched(Message):
        outcome: Outcome[Synced]

    @dataclass
    class Reported(Message):
        report: Report

    def __init__(self, background: Workers, keymap: Keymap, is_demo: bool) -> None:
        super().__init__()
        self.is_demo = is_demo
        self.background = background
        self.curator = background.curator
        self.keymap = keymap
        self.state = ListState(self.curator.store.read(), self.curator.now())
        self.unreadable: list[Unreadable] = []
        self.passed_over: set[int] = set()
        """History entries that could not be undone. The next undo skips them."""
        self.card_is_unseen = False
        """Whether another writer has just changed the card, so that the user has not seen it."""
        self.memory_list = MemoryList(self.state)
        self._list_frame = Frame(self.memory_list, id="list")
        self.card = Card(self.state, keymap, background)
        self.survey = OverlapSurvey(self.state, self.card.neighbourhood, background)
        self._quiet_timer: asyncio.TimerHandle | None = None
        self._end_of_keys: asyncio.TimerHandle | None = None
        self._counted_in: Snapshot | None = None
        """The snapshot for which `state.unapplied` was last worked out."""
        self.filter_line = FilterLine(self.state)
        self.status = StatusLine()
        self.redacted: Signal[None] = Signal(self, "redacted")
        self._parts: Sequence[Canvas] = ()
        self._serial = 0
        self._is_untouched = True
        self._awaited_job: Job | None = None
        self._uses = self.curator.last_uses
        self._keys_waiting = 0
        """Writes that a key is still waiting for. The watcher may report one before it returns."""
        self._on_stall: set[asyncio.Future[None]] = set()
        self._trouble: str | None = None
        self.prose = ProseDetector()
        self.ignore_keys_before = 0.0
        self._checkpoint = Checkpoint(self.state.position(), screens=[self])

    def compose(self) -> ComposeResult:
        tabs = Tabs(self.state, self.keymap, self.unreadable)
        unreadable = UnreadableFiles(self.state, self.unreadable)
        hints = Hints(self.state, self.keymap, self.filter_line)
        self._parts = (tabs, self.memory_list, self.card, unreadable, hints)
        card_frame = Frame(self.card, id="card")
        card_frame.border_subtitle = "memcurator demo" if self.is_demo else "memcurator"
        self._list_frame.border_title = _LIST_TITLES[self.state.view]
        body = Container(self._list_frame, card_frame, id="body")
        body.set_class(not self.state.shown, "-empty")
        # Textual sets this only after the first frame, which would flash the wrong layout.
        fitting = [name for min_width, name in _LAYOUTS if self.app.size.width >= min_width]
        self.add_class(fitting[-1], update=False)
        yield from (tabs, body, unreadable, self.filter_line, self.status, hints)

    def on_mount(self) -> None:
        self.call_after_refresh(self._start_watching)
        self._survey_when_quiet()

    def on_unmount(self) -> None:
        if self._quiet_timer:
            self._quiet_timer.cancel()

    def refuse_in_demo(self, command: str) -> None:
        """For actions on the user's own files, whose undo would be thrown away with the demo."""
        if self.is_demo:
            raise RefusedError(
                f"The demo leaves your own files alone. Quit it and run `memcurator {command}`."
            )

    def past_sessions(self) -> "Sequence[PastSession]":
        """Newest first. It is slow, so it is for a thread."""
        from curator.agents import registry
        from curator.agents.sessions import discover

        if self.is_demo:
            from curator.setup import demo

            return demo.sessions(self.curator.home)
        return discover(registry.NAMES)

    @cached_property
    def sessions(self) -> "SessionBrowser":
        from curator.tui.session_browser import SessionBrowser

        browser = SessionBrowser(
            self, self.state, self.keymap, self.curator, self.past_sessions, self.redraw
        )
        self._list_frame.mount(browser.list)
        self.get_widget_by_id("card").mount(browser.card)
        return browser

    @cached_property
    def briefing(self) -> "BriefingCard":
        from curator.tui.widgets.briefing_card import BriefingCard

        card = BriefingCard(self.state, self.keymap, self.background)
        self.get_widget_by_id("card").mount(card)
        return card

    @property
    def shown_list(self) -> CursorList:
        return self.sessions.list if self.state.view is View.SESSIONS else self.memory_list

    @property
    def shown_card(self) -> ScrollingCard:
        if self.state.view is View.BRIEFING:
            return self.briefing
        return self.sessions.card if self.state.view is View.SESSIONS else self.card

    def redraw(self) -> None:
        body = self.get_child_by_id("body")
        is_sessions = self.state.view is View.SESSIONS
        body.set_class(is_sessions, "-sessions")
        if is_sessions:
            self.sessions.redraw()
        body.set_class(self.state.view is View.BRIEFING, "-briefing")
        if self.state.view is View.BRIEFING:
            self.briefing.redraw()
        is_listing = is_sessions and self.sessions.state.progress is not None
        body.set_class(not (self.shown_list.length or is_listing), "-empty")
        title = _LIST_TITLES.get(self.state.view)
        if title != self._list_frame.border_title:  # Setting it repaints the whole list.
            self._list_frame.border_title = title
        self.filter_line.follow_state()
        for part in self._parts:
            part.redraw()
        asyncio.get_running_loop().call_later(_SECONDS_UNTIL_PAINTED, self._prepare_next)
        self._survey_when_quiet()

    def _survey_when_quiet(self) -> None:
        def start() -> None:
            self.card.redraw()  # Its neighbours were not renewed while keys were coming.
            if wanted := self.survey.wanted(self.memory_list.visible_rows):
                self.run_worker(self.survey.run(wanted, self.redraw))
            if self._counted_in is not self.state.snapshot:
                self._counted_in = self.state.snapshot
                self.run_worker(self._count_unapplied())

        if self._quiet_timer:
            self._quiet_timer.cancel()
        self._quiet_timer = asyncio.get_running_loop().call_later(_SECONDS_UNTIL_QUIET, start)

    async def _count_unapplied(self) -> None:
        snapshot = self.state.snapshot
        unapplied = await asyncio.to_thread(_unapplied, self.curator)
        if snapshot is self._counted_in and unapplied != self.state.unapplied:
            self.state.unapplied = unapplied
            self.redraw()

    def _prepare_next(self) -> None:
        """Lay out the next row and card while the user reads, as most keys lead there."""
        self.card.prepare_next()
        self.memory_list.prepare_next()

    def drop_typed_ahead(self) -> None:
        """Forget the keys that are waiting: they were meant for something else."""
        self.ignore_keys_before = time.monotonic()

    def set_checkpoint(self) -> None:
        self._checkpoint = Checkpoint(self.state.position(), self.app.screen_stack)

    async def return_to_checkpoint(self) -> str:
        """Take back what keys have done since the checkpoint. Returns a remark on how it went."""
        checkpoint = self._checkpoint
        checkpoint.is_taken_back = True
        while self.app.screen not in checkpoint.screens:
            await self.app.pop_screen()
        self.set_checkpoint()  # So that taking back is not itself taken back.
        remark = ""
        if checkpoint.has_writes:
            try:
                if await self.write(checkpoint.take_back):
                    remark = " What it did was taken back."
            except CuratorError as error:
                remark = f" What it did could not all be taken back: {error}"
        self.state.return_to(checkpoint.position)
        self.state.just_rejected = ()
        self.set_checkpoint()
        self.redraw()
        return remark

    def _recorded(self, job: Callable[[Curator], T]) -> Callable[[Curator], T]:
        """Every write goes through this, so that it can be taken back if its key was prose."""
        self.prose.note_change()
        return self._checkpoint.recording(job)

    async def action_run(self, name: str) -> None:
        self._is_untouched = False
        self._awaited_job = None
        self.survey.pause()
        self._hold_back_lookups()
        if name not in REASON_ACTIONS:
            self.state.just_rejected = ()
        await self.perform(lambda: self.keymap.actions[name].run(self))

    def _hold_back_lookups(self) -> None:
        """Python runs one thread at a time, so a busy one would delay the keys that follow."""
        is_quiet = self.background.keyboard_is_quiet
        is_quiet.clear()
        if self._end_of_keys:
            self._end_of_keys.cancel()
        loop = asyncio.get_running_loop()
        self._end_of_keys = loop.call_later(_SECONDS_UNTIL_QUIET, is_quiet.set)

    async def perform(self, step: Callable[[], Awaitable[None] | None]) -> None:
        """Run something for the user, and show its result or why it failed."""
        await self.until_done_or_stalled(self._perform(step))

    async def _perform(self, step: Callable[[], Awaitable[None] | None]) -> None:
        try:
            pending = step()
            if inspect.isawaitable(pending):
                await pending
        except TakenBackError:
            return
        except CuratorError as error:
            self.prose.note_refusal()
            self.status.say(str(error), themes.BAD)
        self.redraw()

    async def until_done_or_stalled(self, work: Awaitable[None]) -> None:
        """Later keys wait for this. If it meets a held lock or a slow read, they go on instead."""
        task = asyncio.ensure_future(work)
        stalled: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._on_stall.add(stalled)
        try:
            await asyncio.wait((task, stalled), return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._on_stall.discard(stalled)
        if task.done():
            task.result()
        else:
            self.run_worker(task)

    def _release_keys(self) -> None:
        while self._on_stall:
            self._on_stall.pop().set_result(None)

    async def read(self, task: Callable[[Curator], T]) -> T:
        """Run something that only reads, off the UI thread, once the queued writes are done."""
        checkpoint = self._checkpoint
        slow = asyncio.get_running_loop().call_later(_SECONDS_UNTIL_SLOW, self._release_keys)
        try:
            await self.background.finish_writes()  # The task must see the verdicts on screen.
            result = await asyncio.to_thread(task, self.curator)
        finally:
            slow.cancel()
        if checkpoint.is_taken_back:
            raise TakenBackError
        return result

    async def ask(
        self,
        dialog: Screen[T | None],
        then: Callable[[T], Awaitable[None] | None] = lambda _: None,
        otherwise: Callable[[], Awaitable[None] | None] = lambda: None,
    ) -> None:
        """Open a dialog. `then` gets its answer; `otherwise` runs if it is cancelled."""

        async def answered(answer: T | None) -> None:
            await self.perform(otherwise if answer is None else lambda: then(answer))

        await self.app.push_screen(dialog, answered)

    def write(
        self, job: Callable[[Curator], T], anticipated: Sequence[Memory] = ()
    ) -> Awaitable[T]:
        """Queue a change now. Awaiting gives its result once it is on disk and in the list."""
        job = self._recorded(job)
        delay = _SECONDS_UNTIL_PAINTED if anticipated else 0
        return self._written(self.background.write(job, delay), anticipated)

    async def _written(self, saving: Awaitable[Outcome[T]], anticipated: Sequence[Memory]) -> T:
        is_awaited = not anticipated
        self._keys_waiting += is_awaited
        try:
            saved = asyncio.ensure_future(saving)
            await asyncio.wait([saved], timeout=_SECONDS_UNTIL_SLOW)
            while not saved.done():
                self._say_still_saving()
                await asyncio.wait([saved], timeout=_SECONDS_UNTIL_SLOW)
            outcome = saved.result()
            self._take(outcome, anticipated)
        finally:
            self._keys_waiting -= is_awaited
        if outcome.error:
            raise outcome.error
        return cast("T", outcome.value)

    def _say_still_saving(self) -> None:
        if self.curator.store.is_waiting_for_lock:
            self.status.say("Waiting for another memcurator to finish writing…", themes.MUTED)
            self._release_keys()
        else:
            self.status.say("Saving…", themes.MUTED)

    def _take(self, outcome: Outcome[Any], settled: Sequence[Memory] = ()) -> None:
        before = self.state.current
        shown_before = self._under_cursor()
        newer = outcome.snapshot if outcome.serial > self._serial else None
        self._serial = max(self._serial, outcome.serial)
        redactions = len(self.state.snapshot.redactions)
        self.state.update(newer or self.state.snapshot, self.curator.now(), settled)
        if len(self.state.snapshot.redactions) != redactions:
            self.redacted.publish(None)
        if not self._keys_waiting and self._under_cursor() != shown_before:
            self.card_is_unseen = True
            if before:
                self.status.say(
                    f"{describe.subject([before])} was changed elsewhere.", themes.WARNING
                )
                self.set_timer(_TIME_TO_NOTICE, partial(setattr, self, "card_is_unseen", False))
            else:
                self.call_after_refresh(setattr, self, "card_is_unseen", False)

    def _under_cursor(self) -> object:
        """Changes when a verdict would apply to something other than what the user has seen."""
        state = self.state
        if state.group:
            return state.group.id, len(state.tree.span(state.group))
        return state.current and (state.current.id, state.current.substance)

    def bring_in(self, job: Job) -> None:
        """Run a job that proposes. If no key is pressed meanwhile, go to its first proposal."""
        self._awaited_job = job
        self.background.request(job)

    def _show_first_new(self) -> None:
        if pending := self.state.rows[View.PENDING]:  # The latest arrivals come first.
            self.state.reveal(pending[0].id)
            self.card_is_unseen = True
            self.set_timer(_TIME_TO_NOTICE, partial(setattr, self, "card_is_unseen", False))
        self.redraw()

    def _start_watching(self) -> None:
        def crash(error: Exception) -> None:
            raise error

        self.background.start(
            deliver=lambda outcome: self.post_message(self.Watched(outcome)),
            report=lambda report: self.post_message(self.Reported(report)),
            crash=lambda error: self.call_later(crash, error),
        )
        if not self.is_demo:
            self.run_worker(self._offer_distiller())

    async def _offer_distiller(self) -> None:
        # Not through `read`: when that is slow, it lets keys overtake the action they wait for.
        is_due = await asyncio.to_thread(_is_distiller_offer_due, self.curator)
        if is_due and self._is_untouched:
            await self.action_run("distiller")

    @on(Watched)
    def _show_arrivals(self, message: Watched) -> None:
        outcome, before = message.outcome, self._what_watching_changes()
        self._take(outcome)
        trouble = str(outcome.error) if outcome.error else None
        if trouble != self._trouble:
            self._trouble = trouble
            self.status.say(trouble or "", themes.BAD)
        if outcome.value and (arrivals := outcome.value.inbox):
            self.unreadable[:] = _problems(outcome.value)
            if arrivals.new:
                self.status.say(f"New: {describe.subject(arrivals.new, 120)}", themes.MUTED)
            elif arrivals.repeats:
                self.status.say(f"Took in {count(arrivals.repeats, 'repeat')}.", themes.MUTED)
        if notices := self.curator.take_notices():
            self.status.say(" ".join(notices), themes.WARNING)
        if self._what_watching_changes() != before:
            self.redraw()
        elif self._uses is not self.curator.last_uses:
            self._uses = self.curator.last_uses
            self.card.redraw()

    def _what_watching_changes(self) -> object:
        return self.state.snapshot, self.state.now.minute, list(self.unreadable)

    @on(Reported)
    async def _show_report(self, message: Reported) -> None:
        report = message.report
        style = themes.BAD if report.is_failure else themes.WARNING if report.is_warning else ""
        key = self.keymap.key(report.offers) if report.offers else ""
        self.status.say(report.message, style, f" {key} shows all" if key else "")
        if report.ends and report.ends is self._awaited_job:
            self._take(await self.background.write(lambda _: None))
            if report.ends is self._awaited_job:  # No key came during that wait either.
                self._show_first_new()
        if report.offers and self._is_untouched:
            self._take(await self.background.write(lambda _: None))
            if self._is_untouched:
                await self.action_run(report.offers)

    @on(Clicked)
    def _run_clicked(self, message: Clicked) -> None:
        self.filter_line.close()
        self.app.call_later(self.action_run, message.action)

    @on(CursorList.Moved)
    @on(FilterLine.Narrowed)
    def _follow(self) -> None:
        self.redraw()


def _is_distiller_offer_due(curator: Curator) -> bool:
    from curator.setup import distiller_choice

    return distiller_choice.is_due_at_start(curator.home, curator.settings.capture)


def _unapplied(curator: Curator) -> dict[Place, int]:
    with log.ignoring(CuratorError, because="the key reports it, if it is pressed"):
        return unapplied.count_by_place(curator)
    return {}


def _problems(synced: Synced) -> "list[Unreadable]":
    """The files that could not be read, and the sessions that could not be distilled."""
    from curator.inbox.inbox import Unreadable

    problems = list(synced.inbox.unreadable) if synced.inbox else []
    for entry in synced.failed_sessions:
        name = f"session …{entry.transcript.name.partition('.')[0][-8:]}"
        problems.append(Unreadable(name, entry.cause or "", is_session=True))
    return problems

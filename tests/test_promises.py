"""Whatever is done, in whatever order and across restarts, the product's promises hold."""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from shutil import rmtree
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from curator import app, redact
from curator.base.errors import InputError, RefusedError, WriteError
from curator.base.home import Home
from curator.guard.redaction import RedactionTarget
from curator.instructions import exporting
from curator.memory.model import Kind, Scope, Source, Status, Verb, Via
from curator.memory.proposal import Proposal
from curator.projects.location import locate
from curator.recall import preview
from curator.review import corrections, projects, undo, verdicts
from curator.team import sharing
from tests.support.looking import contents, curated, files_holding

SECRET = "hunter" + "2xq9Z"
WORDS = ("zanzibar", "quixotic", "marzipan")
TEXTS = st.builds(
    "Deploy {} {}.".format,
    st.sampled_from(WORDS),
    st.sampled_from(["now", "later", f"with password={SECRET}"]),
)
KINDS = st.sampled_from([Kind.DIRECTIVE, Kind.FACT, Kind.PROGRESS])
VERBS = st.sampled_from([Verb.APPROVED, Verb.APPROVED, Verb.REJECTED, Verb.EXPIRED, Verb.RESTORED])
WHICH = st.integers(0, 7)
has_memories = precondition(lambda self: self.memories)


class Life(RuleBasedStateMachine):
    def __init__(self, successes):
        super().__init__()
        self.successes = successes
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.home, self.root = Home(self.folder / "home"), self.folder / "shop"
        subprocess.run(["git", "init", "-q", self.root], check=True)
        (self.root / "AGENTS.md").write_text("Theirs.\n")
        self.time = datetime.now(UTC).replace(microsecond=0)
        self.approved, self.ids, self.redacted = set(), set(), set()
        self.restart()
        self.place = projects.register(self.curator, str(self.root))
        self.order = exporting.ExportOptions(self.place, self.root, "agents-md")

    def teardown(self):
        exporting.run(self.curator, self.order._replace(removes=True))
        assert (self.root / "AGENTS.md").read_text() == "Theirs.\n"
        rmtree(self.folder)

    @property
    def memories(self):
        return list(self.curator.store.read().memories.values())

    def pick(self, number):
        return self.memories[number % len(self.memories)]

    @initialize(texts=st.lists(TEXTS, min_size=2, max_size=4), kind=KINDS)
    def start(self, texts, kind):
        exporting.run(self.curator, self.order)
        for text in texts:
            self.propose(text, kind, "here")
        self.judge(Verb.APPROVED, [0])

    @rule(text=TEXTS, kind=KINDS, where=st.sampled_from(["here", "here", "global", "other"]))
    def propose(self, text, kind, where):
        place = {"here": self.place, "global": Scope.GLOBAL}.get(where)
        source = Source(quote=f"my own words: {text}", session_id=str(self.time))
        proposal = Proposal(text=text, kind=kind, place=place, project=where, source=source)
        self.curator.propose([proposal])

    @has_memories
    @rule(verb=VERBS, chosen=st.lists(WHICH, min_size=1, max_size=2))
    def judge(self, verb, chosen, in_place_of=None):
        """Every verdict can be taken back, and made again."""
        before = self.decisions()
        try:
            judged = verdicts.judge(
                self.curator, verb, list(map(self.pick, chosen)), None, in_place_of
            )
        except RefusedError:
            assert self.decisions() == before
            return
        self.approved |= {memory.id for memory in judged if verb is Verb.APPROVED}
        self.successes["judge"] += 1
        after = self.decisions()
        undo.undo(self.curator)
        assert self.decisions() == before
        undo.redo(self.curator)
        assert self.decisions() == after

    @has_memories
    @rule(new=WHICH, old=WHICH)
    def replace(self, new, old):
        self.judge(Verb.APPROVED, [new], [self.pick(old)])

    @has_memories
    @rule(which=WHICH, text=TEXTS, expiry=st.sampled_from([None, "never", "default"]))
    def edit(self, which, text, expiry):
        with suppress(RefusedError):
            edit = verdicts.Edit(text=text, expiry=expiry)
            self.successes["edit"] += len(verdicts.edit(self.curator, [self.pick(which)], edit))

    @has_memories
    @rule(which=WHICH, text=TEXTS)
    def report(self, which, text):
        with suppress(InputError):
            corrections.report(self.curator, self.pick(which).id, "It failed.", text, Source())
            self.successes["report"] += 1

    @has_memories
    @rule(which=WHICH)
    def share(self, which):
        with suppress(RefusedError):
            (path,) = sharing.share(self.curator, [self.pick(which)])
            assert self.pick(which).text in path.read_text()
            self.successes["share"] += 1

    @rule(word=st.sampled_from(WORDS))
    def redact(self, word):
        with suppress(RefusedError):
            redact.redact(self.curator, RedactionTarget(word))
            self.redacted.add(word)
            self.successes["redact"] += 1

    @rule(step=st.sampled_from([undo.undo, undo.redo]))
    def step_through_history(self, step):
        with suppress(RefusedError):
            step(self.curator)
            self.successes["step_through_history"] += 1

    @has_memories
    @rule(which=WHICH, verb=VERBS)
    def fill_the_disk(self, which, verb):
        before = self.decisions()
        with (
            mock.patch.object(os, "fsync", side_effect=OSError(28, "Full")),
            suppress(RefusedError, WriteError),
        ):
            verdicts.judge(self.curator, verb, [self.pick(which)])
        assert self.decisions() == before

    @rule(days=st.sampled_from([1, 20, 200]))
    def wait(self, days):
        self.time += timedelta(days=days)
        self.only_the_approved_are_served()  # Even before anything has run.
        self.curator.refresh()

    @rule()
    def restart(self):
        self.curator = app.open_home(self.home, Via.CLI, clock=lambda: self.time)

    @rule()
    def delete_the_cache(self):
        rmtree(self.home.cache, ignore_errors=True)

    def decisions(self):
        return [(m.id, m.substance, m.expires_at, m.replaced_by) for m in self.memories]

    def live(self, *places):
        approved = (m for m in self.memories if m.status is Status.APPROVED and m.place in places)
        return [m for m in approved if m.expires_at is None or m.expires_at > self.time]

    @invariant()
    def only_the_approved_are_served(self):
        live = {memory.id: memory.text for memory in self.live(self.place, Scope.GLOBAL)}
        assert live.keys() <= self.approved
        where = locate(self.home, self.root)
        for prompt in ("", " ".join(WORDS)):
            given = preview.compose(self.home, where, prompt, self.time.timestamp()).entries
            assert all(live.get(entry["id"]) == entry["text"] for entry in given)

    @invariant()
    def what_is_published_is_what_is_approved(self):
        assert curated(self.home).get(self.place, []) == [m.text for m in self.live(self.place)]
        exported = re.findall(r"<!-- (\w{8}) ", (self.root / "AGENTS.md").read_text())
        assert set(exported) == {m.id for m in self.live(self.place) if m.kind is not Kind.PROGRESS}

    @invariant()
    def no_secret_or_redacted_text_is_anywhere(self):
        for text in (SECRET, *self.redacted):
            assert files_holding(self.folder, text) == []
        assert files_holding(self.root, "my own words") == []

    @invariant()
    def nothing_is_lost_and_all_is_private(self):
        stored = json.loads(self.home.store.read_bytes())["memories"].values()
        before, self.ids = self.ids, {memory["id"] for memory in stored}
        assert before <= self.ids
        assert (
            app.open_home(self.home, Via.CLI).store.read().memories
            == self.curator.store.read().memories
        )
        assert {path.stat().st_mode & 0o077 for path in contents(self.home.root)} == {0}


def test_the_promises_hold():
    successes = Counter()
    examples = int(os.environ.get("EXAMPLES", "30"))
    run_state_machine_as_test(
        lambda: Life(successes),
        settings=settings(settings.default, max_examples=examples, stateful_step_count=20),
    )
    # Any one step may be refused, but a product that refused them all would keep every promise.
    for action in ("judge", "edit", "report", "share", "redact", "step_through_history"):
        assert successes[action], f"{action} never succeeded: {successes}"

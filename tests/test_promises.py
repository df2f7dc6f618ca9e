"""Whatever is done, in whatever order and across crashes, the product's promises hold.

`EXAMPLES=500` runs it longer, and `SEED=1` takes other paths.
"""

import json
import math
import os
import re
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from curator import app, redact
from curator.applying import apply
from curator.base.errors import InputError, RefusedError, WriteError
from curator.base.home import Home
from curator.formats.rules.rule import rule_of
from curator.guard.redaction import RedactionTarget
from curator.hooks import gate, hook
from curator.importing import backup, gated_writes, imports
from curator.instructions import exporting
from curator.memory.model import Kind, Scope, Source, Status, Verb, Via
from curator.memory.proposal import Proposal
from curator.memory.rejection import RejectionReason
from curator.projects.location import locate
from curator.recall import preview
from curator.review import corrections, projects, reshaping, undo, verdicts
from curator.review.verdicts import Edit
from curator.team import sharing
from tests.support.looking import contents, curated, files_holding

SECRET = "hunter" + "2xq9Z"
WORDS = ("zanzibar", "quixotic", "marzipan")
TEXTS = st.builds(
    "Deploy {} {}.".format,
    st.sampled_from(WORDS),
    st.sampled_from(["now", "later", "twice", "by hand", f"with password={SECRET}"]),
)
RULES = (
    "Always run the linter.",
    "Never push to zanzibar on a Friday.",
    f"Log in to staging with password={SECRET} first.",
    "Keep prices in cents.",
    "Always run the linter and the tests.",
)
"""What `CLAUDE.md` may say. It starts with the first three."""
EDITS = st.one_of(
    st.builds(Edit, text=TEXTS),
    st.sampled_from(
        [
            Edit(expiry="never"),  # Pins it.
            Edit(expiry="default"),
            Edit(demoted=True),
            Edit(place=Scope.GLOBAL),
            Edit(kind=Kind.FACT, tags=["release"]),
            Edit(files=["web/"]),
            Edit(commands=["npm *"]),
        ]
    ),
)
KINDS = st.sampled_from([Kind.DIRECTIVE, Kind.FACT, Kind.PROGRESS])
VERBS = st.sampled_from([Verb.APPROVED, Verb.APPROVED, Verb.REJECTED, Verb.EXPIRED, Verb.RESTORED])
WHICH = st.integers(0, 11)
SOME = st.lists(WHICH, min_size=1, max_size=3)


class State(NamedTuple):
    decisions: dict
    files: dict


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.home, self.root = Home(self.folder / "home"), self.folder / "shop"
        self.home.create()
        self.home.config.write_text('agent_memory.gate = ["claude"]\n')
        self.home.config.chmod(0o600)
        subprocess.run(["git", "init", "-q", "--template=", self.root], check=True)
        (self.root / "AGENTS.md").write_text("Theirs.\n")
        self.instructions = self.root / "CLAUDE.md"
        self.instructions.write_text("# Shop\n\n" + "".join(f"- {each}\n" for each in RULES[:3]))
        self.time = datetime.now(UTC).replace(microsecond=0)
        self.approved, self.stop_rules = set(), set()
        """The ids of the memories that a person has ever approved, or made a stop rule."""
        self.ids, self.redacted = set(), set()
        self.burst = None
        self.curator = self.open(Via.CLI)
        self.place = projects.register(self.curator, str(self.root))
        self.export = exporting.ExportOptions(self.place, self.root, "agents-md")

    def teardown(self):
        self.end_the_burst()
        exporting.run(self.curator, self.export._replace(removes=True))
        assert (self.root / "AGENTS.md").read_text() == "Theirs.\n"
        rmtree(self.folder)

    @initialize(
        texts=st.lists(TEXTS, min_size=2, max_size=3),
        kind=KINDS,
        approved=SOME,
        has_stop_rule=st.booleans(),
    )
    def start(self, texts, kind, approved, has_stop_rule):
        exporting.run(self.curator, self.export)
        self.import_instructions()
        for text in texts:
            self.propose(text, kind, "here")
        self.judge(Verb.APPROVED, approved)
        if has_stop_rule:
            self.set_a_stop_rule(0, stop=True)

    # Ways in

    @rule(text=TEXTS, kind=KINDS, where=st.sampled_from(["here", "here", "global", "other"]))
    def propose(self, text, kind, where):
        place = {"here": self.place, "global": Scope.GLOBAL}.get(where)
        source = Source(quote=f"my own words: {text}", session_id=str(self.time))
        proposal = Proposal(text=text, kind=kind, place=place, project=where, source=source)
        self.curator.propose([proposal])

    @rule(text=TEXTS)
    def drop_a_file_that_gives_itself_a_verdict(self, text):
        claims = {"status": "approved", "stop": True, "commands": ["npm *"]}
        (self.home.pending / "a.json").write_text(
            json.dumps({"text": text, "scope": "global", **claims})
        )
        app.Syncer(self.curator).sync(app.Step.INBOX)

    @rule(text=TEXTS)
    def write_to_an_agents_own_memory(self, text):
        """The gate refuses the write only when it has kept the text."""

        def keep(_, request):  # The hook would start a process, which has the real clock.
            return gated_writes.keep(self.open(Via.AUTO), gated_writes.Call.parse(request))

        file = Path.home() / ".claude/projects/shop/memory/deploy.md"
        with mock.patch.object(gate, "_keep", keep):
            assert self.is_refused("Write", file_path=str(file), content=text)
        assert self.curator.mask(text) in [memory.text for memory in self.memories]

    @rule(which=WHICH, text=TEXTS)
    def report(self, which, text):
        with suppress(InputError):
            corrections.report(self.curator, self.pick(which).id, "It failed.", text, Source())

    @rule()
    def import_instructions(self):
        """It changes no approved memory, and a second import finds nothing."""
        before = self.live(self.place)
        imports.propose(self.curator, self.survey())
        assert [m.substance for m in self.live(self.place)] == [m.substance for m in before]
        assert self.survey().total == 0

    @rule(toggled=st.sets(st.sampled_from(RULES), min_size=1, max_size=2))
    def add_or_delete_instructions_and_import_them(self, toggled):
        lines = self.instructions.read_text().splitlines()
        for line in sorted(f"- {each}" for each in toggled):
            lines = [each for each in lines if each != line] if line in lines else [*lines, line]
        self.instructions.write_text("".join(f"{line}\n" for line in lines))
        self.import_instructions()

    # A person's decisions

    @rule(verb=VERBS, chosen=SOME, reason=st.sampled_from([None, RejectionReason.NOT_TRUE]))
    def judge(self, verb, chosen, reason=None, in_place_of=None):
        shown = list(map(self.pick, chosen))
        for memory in self.decide(verdicts.judge, verb, shown, None, in_place_of, reason):
            assert memory.rejection_reason == (reason if verb is Verb.REJECTED else None)
            if verb is Verb.APPROVED:
                self.approved.add(memory.id)
                if self.stop_rules.intersection((memory.replaces, *memory.absorbs)):
                    self.stop_rules.add(memory.id)  # It takes the place of one.

    @rule(new=WHICH, old=WHICH)
    def replace(self, new, old):
        self.judge(Verb.APPROVED, [new], in_place_of=[self.pick(old)])

    @rule(chosen=SOME, changes=EDITS)
    def edit(self, chosen, changes):
        self.decide(verdicts.edit, list(map(self.pick, chosen)), changes)

    @rule(which=WHICH, stop=st.sampled_from([True, True, False]))
    def set_a_stop_rule(self, which, stop):
        memory = self.pick(which, lambda each: each.status is Status.APPROVED or each.stop)
        edited = self.decide(verdicts.edit, [memory], Edit(commands=["npm *"], stop=stop))
        self.stop_rules |= {memory.id for memory in edited if stop}

    @rule(which=WHICH)
    def merge(self, which):
        first = self.pick(which)
        second = self.pick(which, lambda each: each is not first and each.status is first.status)
        if second is not first:
            self.decide(reshaping.merge, [first, second], Edit())

    @rule(which=WHICH, text=TEXTS)
    def split(self, which, text):
        whole = self.pick(which)
        parts = self.decide(reshaping.split, whole, Edit(text=f"{whole.text}\n---\n{text}"))
        for decided in (self.approved, self.stop_rules):
            if whole.id in decided:
                decided.update(part.id for part in parts)

    @rule(which=WHICH, fate=st.sampled_from(["rejected", "edited", "moved"]), text=TEXTS)
    def decide_on_an_instruction_and_apply(self, which, fate, text):
        position = self.memories.index(self.pick(which, lambda memory: memory.original))
        self.judge(Verb.REJECTED if fate == "rejected" else Verb.APPROVED, [position])
        if fate != "rejected":
            self.edit([position], Edit(text=text) if fate == "edited" else Edit(files=["web/"]))
        self.apply(splits=fate == "moved")

    @rule(splits=st.booleans())
    def apply(self, splits):
        """It loses no rule that is wanted, is complete, and brings nothing back for review."""
        request = apply.Request(self.place, self.root, splits)
        plan = apply.plan(self.curator, request)
        if not plan.edits:
            return
        wanted = [memory for memory in self.memories if memory.status.is_live]
        said = {rule_of(memory).words for memory in wanted}
        kept = [words for words in said.intersection(RULES) if words in self.instruction_text()]
        unimported, may_redact = self.survey().total, self.instructions_hold_redacted_text()
        self.decide(apply.run, plan)
        assert all(words in self.instruction_text() for words in kept)
        if not may_redact:  # That changes rules which were added since, too.
            assert apply.plan(self.curator, request).edits == []
            assert self.survey().total <= unimported

    @rule(which=WHICH)
    def share(self, which):
        with suppress(RefusedError):
            (path,) = sharing.share(self.curator, [self.pick(which)])
            assert self.pick(which).text in path.read_text()

    @rule(word=st.sampled_from(WORDS))
    def redact(self, word):
        with suppress(RefusedError):
            redact.redact(self.curator, RedactionTarget(word))
            self.redacted.add(word)

    @rule(step=st.sampled_from([undo.undo, undo.undo, undo.redo]))
    def step_through_history(self, step):
        before = self.state()
        try:
            step(self.curator)
        except RefusedError:
            assert self.state() == before

    # What happens meanwhile

    @rule(verb=VERBS, chosen=SOME)
    def begin_a_burst(self, verb, chosen):
        """As in the pane, verdicts now go to the journal, and other files catch up later."""
        if not self.burst:
            self.burst = ExitStack()
            self.burst.enter_context(self.curator.deferring())
        self.judge(verb, chosen)

    @rule()
    def end_the_burst(self):
        if self.burst:
            self.burst.close()
            self.burst = None
            assert not self.home.journal.exists()

    @rule()
    def crash_and_restart(self):
        before = self.state()
        self.curator, self.burst = self.open(Via.CLI), None
        self.curator.refresh()
        assert self.state() == before

    @rule(which=WHICH, verb=VERBS)
    def fill_the_disk(self, which, verb):
        before = self.state()
        with mock.patch.object(os, "fsync", side_effect=OSError(28, "Full")):
            with suppress(RefusedError, WriteError):
                verdicts.judge(self.curator, verb, [self.pick(which)])
            with suppress(WriteError):
                plan = apply.plan(self.curator, apply.Request(self.place, self.root, splits=True))
                if plan.edits:
                    apply.run(self.curator, plan)
        assert self.state() == before

    @rule(days=st.sampled_from([1, 20, 200, 400]))
    def wait(self, days):
        self.end_the_burst()
        self.time += timedelta(days=days)
        self.only_the_approved_are_served()  # Even before anything has run.
        self.only_approved_stop_rules_refuse_a_call()
        self.curator.refresh()

    @rule()
    def delete_the_cache(self):
        rmtree(self.home.cache, ignore_errors=True)

    @rule()
    def restore_a_backup_elsewhere(self):
        saved = backup.Backup.model_validate(backup.make(self.curator))
        with tempfile.TemporaryDirectory() as folder:
            elsewhere = app.open_home(Home(Path(folder)), Via.CLI, clock=lambda: self.time)
            app.restore_backup(elsewhere, saved)
            assert decisions(elsewhere.read().memories.values()) == decisions(self.memories)

    # The promises

    @invariant()
    def check_the_promises(self):
        self.only_the_approved_are_served()
        self.only_approved_stop_rules_refuse_a_call()
        self.what_is_published_is_what_is_approved()
        self.every_memory_shows_where_it_came_from()
        self.no_file_of_ours_holds_a_secret_or_redacted_text()
        self.nothing_is_lost_and_all_is_private()

    def only_the_approved_are_served(self):
        live = {memory.id: memory.text for memory in self.live(self.place, Scope.GLOBAL)}
        assert live.keys() <= self.approved
        if self.burst:  # A progress note that has been replaced is not withdrawn at once.
            replaced = (m for m in self.memories if m.kind is Kind.PROGRESS and m.replaced_by)
            live |= {memory.id: memory.text for memory in replaced}
        where = locate(self.home, self.root)
        for prompt in ("", " ".join(WORDS)):
            given = preview.compose(self.home, where, prompt, self.time.timestamp()).entries
            assert all(live.get(entry["id"]) == entry["text"] for entry in given)

    def only_approved_stop_rules_refuse_a_call(self):
        assert {memory.id for memory in self.memories if memory.stop} <= self.stop_rules
        rules = [memory for memory in self.live(self.place, Scope.GLOBAL) if memory.stop]
        is_refused = self.is_refused("Bash", command="cd web && npm install")
        assert is_refused == bool(rules) or (self.burst and not is_refused)

    def what_is_published_is_what_is_approved(self):
        live = self.live(self.place)
        if not self.burst:
            assert curated(self.home).get(self.place, []) == [memory.text for memory in live]
        exported = re.findall(r"<!-- (\w{8}) ", (self.root / "AGENTS.md").read_text())
        assert set(exported) == {memory.id for memory in live if memory.kind is not Kind.PROGRESS}

    def every_memory_shows_where_it_came_from(self):
        assert all(memory.source.origin or memory.source.quote for memory in self.memories)

    def no_file_of_ours_holds_a_secret_or_redacted_text(self):
        theirs = self.instruction_files()
        for_undo = self.root.glob(".git/.memcurator-undo-*")
        assert set(files_holding(self.folder, SECRET)) <= {*theirs, *for_undo}
        for text in self.redacted:
            assert set(files_holding(self.folder, text)) <= theirs.keys()
        assert files_holding(self.root, "my own words") == []

    def nothing_is_lost_and_all_is_private(self):
        stored = self.open(Via.CLI).store.read().memories
        assert stored == self.curator.store.read().memories
        assert self.ids <= stored.keys()
        self.ids = set(stored)
        assert {path.stat().st_mode & 0o077 for path in contents(self.home.root)} == {0}

    # Helpers

    def decide(self, action, *arguments):
        """A decision is refused whole, or else is one step that can be undone and made again."""
        before, duplicates = self.state(), self.count_duplicates()
        may_redact = self.instructions_hold_redacted_text()
        try:
            result = action(self.curator, *arguments)
        except (RefusedError, InputError):
            assert self.state() == before
            return []
        assert self.count_duplicates() <= duplicates
        after = self.state()
        if result == [] or (may_redact and after.files != before.files):
            return result  # An edit that changes nothing is no step, and redacted text stays away.
        undo.undo(self.curator)
        assert self.state().files == before.files
        assert self.state().decisions.items() >= before.decisions.items()
        split_off = [memory for memory in self.memories if memory.id not in before.decisions]
        assert all(memory.status is Status.EXPIRED for memory in split_off)
        undo.redo(self.curator)
        assert self.state() == after
        return result

    def open(self, via):
        return app.open_home(self.home, via, clock=lambda: self.time)

    @property
    def memories(self):
        return list(self.curator.store.read().memories.values())

    def pick(self, number, condition=bool):
        """One of the memories that meet a condition, or else any."""
        memories = list(filter(condition, self.memories)) or self.memories
        return memories[number % len(memories)]

    def live(self, *places):
        approved = (m for m in self.memories if m.status is Status.APPROVED and m.place in places)
        return [m for m in approved if m.expires_at is None or m.expires_at > self.time]

    def count_duplicates(self):
        said = [(memory.place, memory.text) for memory in self.memories if memory.status.is_live]
        return len(said) - len(set(said))

    def state(self):
        return State(decisions(self.memories), self.instruction_files())

    def instruction_files(self):
        return {
            self.instructions: self.instructions.read_bytes(),
            **contents(self.root / ".claude"),
        }

    def instruction_text(self):
        return b"".join(self.instruction_files().values()).decode()

    def instructions_hold_redacted_text(self):
        return any(word in self.instruction_text() for word in self.redacted)

    def survey(self):
        return imports.survey(self.curator, [self.instructions, *contents(self.root / ".claude")])

    def is_refused(self, tool, **arguments):
        event = {"hook_event_name": "PreToolUse", "cwd": str(self.root), "session_id": "one"}
        payload = json.dumps({**event, "tool_name": tool, "tool_input": arguments})
        with mock.patch("time.time", self.time.timestamp):
            return b'"deny"' in hook.respond(self.home, "claude", payload.encode())


def decisions(memories):
    return {
        m.id: (m.substance, m.place, m.expires_at, m.demoted, m.replaced_by, m.rejection_reason)
        for m in memories
    }


@pytest.fixture(autouse=True)
def _no_workers_and_no_real_time(monkeypatch):
    monkeypatch.setattr("curator.capture.queue.start_worker", mock.Mock())
    monkeypatch.setattr("curator.review.curator.BURST_SECONDS", math.inf)


def test_the_promises_hold():
    run_state_machine_as_test(
        seed(os.environ.get("SEED", "0"))(Life),
        settings=settings(
            settings.default,
            max_examples=int(os.environ.get("EXAMPLES", "12")),
            stateful_step_count=25,
            phases=[Phase.generate],  # Shrinking would take minutes.
        ),
    )


def test_each_decision_can_succeed():
    """Any one step may be refused, but a product that refused them all would keep every promise."""
    life = Life()
    texts = ["Deploy zanzibar now.", "Deploy quixotic now.", "Deploy marzipan now."]
    steps = [
        lambda: life.start(texts, Kind.FACT, approved=[3, 4], has_stop_rule=False),
        lambda: life.merge(3),
        lambda: life.split(3, "Deploy twice."),
        lambda: life.set_a_stop_rule(0, stop=True),
        lambda: life.share(3),
        lambda: life.report(3, "Deploy by hand."),
        lambda: life.decide_on_an_instruction_and_apply(2, "moved", ""),
        lambda: life.decide_on_an_instruction_and_apply(1, "rejected", ""),
        lambda: life.redact("zanzibar"),
        lambda: life.begin_a_burst(Verb.APPROVED, [0]),
        life.crash_and_restart,
        lambda: life.judge(Verb.APPROVED, [0]),
        lambda: life.judge(Verb.EXPIRED, [0]),
        lambda: life.judge(Verb.RESTORED, [0]),
        lambda: life.replace(new=5, old=0),
        life.restore_a_backup_elsewhere,
    ]
    for step in steps:
        step()
        life.check_the_promises()
    logged = {entry.verb for entry in undo.log(life.curator)}
    assert set(Verb) - logged == {Verb.REPLACED, Verb.IMPORTED}  # A side effect, and a restore.
    assert life.memories[0].verdict.verb is Verb.REPLACED
    assert life.is_refused("Bash", command="npm install")
    assert (life.root / ".claude/rules").is_dir()
    assert (life.root / ".memcurator").is_dir()
    life.wait(days=400)
    life.teardown()

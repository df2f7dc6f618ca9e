"""Sentences that were meant for the agent's pane change nothing, and commands still do."""

import random
import threading
from pathlib import Path

import pytest
from textual import events

from curator.review import undo
from curator.setup import install
from curator.tui.actions import ACTIONS
from curator.tui.keymap import Keymap
from curator.tui.list_state import View
from curator.tui.prose_detector import ENTER, Effect, Keystroke, ProseDetector, Reading

SENTENCES = (Path(__file__).parent / "sentences.txt").read_text(encoding="utf-8").splitlines()
KEYMAP = Keymap(ACTIONS, {}, Path("config.toml"))
CHANGES = ("approve", "reject", "replace", "keep_both", "undo", "follow")
FIELDS = ("edit", "new", "expiry", "redact", "project", "export", "palette", "filter")
QUESTIONS = ("capture", "connect", "import", "tidy", "verify", "team", "bulk_expire")


class Model:
    """The pane at its most exposed: no key is refused, and every question can be answered."""

    def __init__(self):
        self.detector = ProseDetector()
        self.changes, self.dialog, self.held = [], None, []
        self.checkpoint, self.time = 0, 0.0
        self.irreversible, self.saw_prose = [], False

    def type(self, text, gaps):
        for character in text:
            self.wait(gaps(character))
            reading = self.detector.read(Keystroke(character, self.time, self.effect(character)))
            if reading is Reading.PROSE:
                del self.changes[self.checkpoint :]
                self.dialog, self.held, self.saw_prose = None, [], True
            elif reading is not Reading.IGNORE:
                if self.detector.is_first_of_run:
                    self.checkpoint = len(self.changes)
                if reading is Reading.HOLD:
                    self.held.append(character)
                else:
                    self.run(character)
        self.wait(10)
        return self

    def wait(self, seconds):
        self.time += seconds
        if self.held and seconds > self.detector.hold_seconds:
            held, self.held = self.held, []
            self.detector.end_run()
            for character in held:
                self.run(character)

    def action(self, character):
        name = {" ": "space", ENTER: "enter"}.get(character, character)
        return KEYMAP.action_for(events.Key(name, character))

    def effect(self, character):
        action = self.action(character)
        in_pane = action.effect if action else Effect.NONE
        if self.held or self.dialog is None:
            return in_pane
        if self.dialog == "filter":
            return Effect.TEXT
        if self.dialog in FIELDS:
            return Effect.UNUSABLE_TEXT if character == ENTER else Effect.TEXT
        if character == "y":
            return Effect.IRREVERSIBLE
        if character in "nq ":
            return Effect.COMMAND
        return in_pane if in_pane.is_reviewing else Effect.NONE

    def run(self, character):
        action = self.action(character)
        if self.effect(character).is_held:
            self.irreversible.append(character)
            self.dialog = None
        elif (self.dialog in QUESTIONS and character in "nq") or (self.dialog, character) == (
            "filter",
            ENTER,
        ):
            self.dialog = None
        elif self.dialog is None and action:
            if action.id in CHANGES:
                self.changes.append(character)
                self.detector.note_change()
            elif action.id in (*FIELDS, *QUESTIONS):
                self.dialog = action.id


def with_pauses(generator):
    """Human speed, with a pause for thought before some words."""
    previous = [""]

    def gap(character):
        pauses = previous[0] == " " and generator.random() < 0.3
        previous[0] = character
        return generator.uniform(0.5, 1.9) if pauses else generator.uniform(0.06, 0.3)

    return gap


@pytest.mark.parametrize("pace", ["pasted", "fast", "slow", "with pauses"])
def test_no_sentence_leaves_a_change(pace):
    generator = random.Random(1)
    acted = []
    for sentence in SENTENCES:
        gaps = {
            "pasted": lambda _: 0,
            "fast": lambda _: 0.06,
            "slow": lambda _: 0.3,
            "with pauses": with_pauses(generator),
        }[pace]
        pane = Model().type(sentence + ENTER, gaps)
        if pane.changes or pane.irreversible:
            acted.append(sentence)
    assert acted == []


@pytest.mark.parametrize("gap", [0, 0.1, 0.3, 0.6, 1])
@pytest.mark.parametrize(
    ("keys", "changes", "irreversible"),
    [
        ("aaaaa", "aaaaa", ""),
        ("aaax", "aaax", ""),
        ("jjaxa", "axa", ""),
        ("axuuaxjjkas", "axuuaxas", ""),
        ("  j a", "a", ""),
        ("aadaa", "aaaa", ""),
        ("ayay", "aa", ""),
        ("da", "a", ""),
        ("ljja", "a", ""),
        ("a/axe\na", "aa", ""),
        ("aaq", "aa", "q"),
        ("Iy", "", "y"),
        ("SjSj", "", "SS"),
        ("nUse pnpm.\nAlways.", "", ""),
        ("jj\n", "", ""),
    ],
)
def test_commands_are_obeyed_at_any_speed(keys, changes, irreversible, gap):
    pane = Model().type(keys, lambda _: gap)
    assert ("".join(pane.changes), "".join(pane.irreversible)) == (changes, irreversible)
    assert not pane.saw_prose


def test_verdicts_before_a_pause_or_in_a_streak_outlast_the_sentence_after_them():
    assert Model().type("axdo it", lambda key: 1 if key == "d" else 0.1).changes == ["a", "x"]
    assert Model().type("aaaaaaadd it", lambda _: 0.1).changes == ["a"] * 6


def test_keys_work_again_after_a_pause():
    assert Model().type("hello\nx", lambda key: 1 if key == "x" else 0.1).changes == ["x"]
    assert Model().type("hello x", lambda key: 1 if key == "x" else 0.1).changes == []
    assert Model().type("hello x", lambda key: 3 if key == "x" else 0.1).changes == ["x"]


@pytest.mark.parametrize(
    "sentence",
    [
        "* always run the tests",
        "add a test",
        "a quick one",
        "are you sure",
        "undo that",
        "usual way",
        "xcode fails",
        "2 tests fail",
        "Should we retry",
        "explain this\n",
        "no, use pnpm\n",
        "try again\n",
        "ty\n",
        "run the tests\n",
        "proceed\n",
        "say yes",
        "ja\n",
    ],
)
async def test_the_pane_is_as_it_was_and_says_so(open_pane, curator, queue, sentence):
    async with open_pane() as user:
        await user.type("aj k")
        await user.press("escape")
        memories, position = curator.read().memories, user.state.position()
        await user.type(sentence)
        assert (curator.read().memories, user.state.position()) == (memories, position)
        assert user.app.screen is user.app.pane
        assert "Ignored: that looked like text" in user.screen


async def test_marks_return_and_the_verdict_before_can_still_be_undone(open_pane, queue, statuses):
    async with open_pane() as user:
        await user.type("a ")
        await user.type("* always")
        assert [memory.text for memory in user.state.marked()] == ["Bravo"]
        await user.press("escape")
        await user.press(*"xcode", "escape", "u")
        assert (statuses(), user.state.view) == ("ppppp", View.PENDING)


async def test_a_paste_is_ignored_unless_a_field_is_open(open_pane, curator, queue):
    async with open_pane() as user:
        user.app.post_message(events.Paste("approve all"))
        await user.sees("Ignored")
        await user.type("/")
        user.app.post_message(events.Paste("bravo"))
        await user.press()
        assert [memory.text for memory in user.state.shown] == ["Bravo"]
    assert [entry for entry in undo.log(curator) if entry.via == "ui"] == []


async def test_a_slow_action_that_a_sentence_began_opens_nothing_later(open_pane, monkeypatch):
    (Path.home() / ".codex").mkdir()
    may_finish = threading.Event()
    monkeypatch.setattr(install, "plan", lambda *_: may_finish.wait() and [])
    async with open_pane() as user:
        user.send(*"It says 3 tests fail")
        try:
            await user.sees("Ignored")
        finally:
            may_finish.set()
        await user.press()
        assert user.app.screen is user.app.pane
        assert "Ignored" in user.screen


async def test_an_answer_to_an_open_question_must_stand_alone(open_pane, queue):
    (Path.home() / ".codex").mkdir()
    async with open_pane() as user:
        await user.type("I")
        await user.type("yes, go on\n")
        assert ("Connect your agents?" in user.screen, "Ignored" in user.screen) == (True, True)
    assert not any((Path.home() / ".codex").iterdir())


async def test_text_typed_ahead_into_a_dialog_is_taken_if_it_fits(open_pane, propose):
    propose("Connect to me@db.corp.internal", project="billing-api")
    async with open_pane() as user:
        await user.type("papi\n")
        assert user.state.place == user.state.current.place
        await user.type("rdb.corp\ny")
        assert user.state.current.text == "Connect to me@[redacted].internal"

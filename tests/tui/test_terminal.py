"""What only a real pseudo-terminal shows: bursts of keys, editors, quitting and crashes."""

import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.looking import curated
from tests.support.terminal import Terminal


@pytest.fixture
def pane(queue):
    @contextmanager
    def pane(start=("-m", "curator"), **env):
        with Terminal([sys.executable, *start], env=env) as terminal:
            terminal.wait_for("Alpha")
            yield terminal

    return pane


def test_a_filter_typed_in_one_burst_changes_no_memory(home, pane):
    before = home.store.read_bytes()
    with pane() as terminal:
        terminal.send("/axe")
        terminal.wait_for("/ axe")
        terminal.send("\rq")
        assert terminal.wait_for_exit() == 0
    assert home.store.read_bytes() == before


def test_a_burst_approves_five_different_memories_and_quitting_waits(pane, statuses):
    with pane() as terminal:
        terminal.send("aaaaaq")
        assert terminal.wait_for_exit() == 0
    assert statuses() == "aaaaa"


def test_a_whole_edit_and_the_verdict_after_it_can_arrive_at_once(home, pane):
    with pane() as terminal:
        terminal.send("e axes\x7f\x13aq")
        assert terminal.wait_for_exit() == 0
    assert curated(home) == {"global": ["Alpha axe"]}


def test_pasted_text_is_no_verdict(pane, statuses):
    with pane() as terminal:
        terminal.send("\x1b[200~axax\x1b[201~q")
        assert terminal.wait_for_exit() == 0
    assert statuses() == "ppppp"


def test_the_pane_comes_back_from_an_editor(pane, statuses):
    with pane(VISUAL="""sh -c 'echo Rewritten > "$1"' sh""") as terminal:
        terminal.send("Eax")
        terminal.wait_for('Edited "Rewritten"')
    assert statuses() == "ppppp"


def test_enter_opens_a_rules_file_at_its_line(pane, run, shop, tmp_path):
    (shop / "CLAUDE.md").write_text("## Style\n\n- Use tabs.\n")
    run("import", shop / "CLAUDE.md", "--yes")
    with pane(VISUAL=f"""sh -c 'echo "$@" > {tmp_path}/opened; echo Editing' sh""") as terminal:
        terminal.send("/tabs\r")
        terminal.wait_for("CLAUDE.md:3")
        terminal.send("\r")
        terminal.wait_for("Editing")
    assert (tmp_path / "opened").read_text() == f"+3 {shop}/CLAUDE.md\n"


def test_the_pane_comes_back_from_a_missing_editor(pane):
    with pane(EDITOR="no-such-editor") as terminal:
        terminal.send("E")
        terminal.wait_for("Could not run no-such-editor")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize(("function", "keys"), [("judge", "a"), ("edit", "e!\x13")])
def test_a_crash_report_holds_no_memory(pane, function, keys):
    """One crash is in a worker, and the other in the handling of a key."""
    sabotage = (
        "from curator.review import verdicts; from curator.__main__ import main\n"
        "def fail(curator, shown, **_): raise ValueError(shown[0].text)\n"
        f"verdicts.{function} = fail; main()"
    )
    with pane(("-c", sabotage)) as terminal:
        terminal.send(keys)
        assert terminal.wait_for_exit() == 1
        report = terminal.output.rpartition(b"\x1b[?1049l")[2]
    assert b"stopped on a bug: ValueError" in report
    assert b"Alpha" not in report


def test_the_demo_leaves_the_real_home_alone(home):
    with Terminal([sys.executable, "-m", "curator", "demo"]) as terminal:
        terminal.wait_for("Use pnpm")
        terminal.send("aq")
        assert terminal.wait_for_exit() == 0
    assert not home.store.exists()


def test_a_key_close_behind_escape_is_not_typed_into_the_filter(pane, statuses):
    with pane() as terminal:
        terminal.send("/zz\x1bjaq")
        assert terminal.wait_for_exit() == 0
    assert statuses() == "pappp"


@pytest.mark.parametrize(
    ("sentence", "gap"),
    [
        ("* always run the tests", 0),
        ("add a test\nand\tquit\n", 0),
        ("It says 3 tests fail", 0.06),
        ("quick one", 0.1),
        ("Explain", 0.1),
    ],
)
def test_a_sentence_changes_nothing(pane, curator, sentence, gap):
    (Path.home() / ".codex").mkdir()
    before = curator.read().memories
    with pane(VISUAL="""sh -c 'echo Rewritten > "$1"' sh""") as terminal:
        terminal.type(sentence, gap)
        terminal.wait_for("Ignored: that looked like text")
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 0
    assert curator.read().memories == before
    assert not any((Path.home() / ".codex").iterdir())


def test_escape_closes_the_form_however_soon_a_key_follows(pane):
    with pane() as terminal:
        for gap in (0, 0.02, 0.07, 0.15):
            terminal.send("1e")
            terminal.wait_for("ctrl-s save")
            terminal.type("\x1b2", gap)
            terminal.wait_for("Nothing is approved yet")

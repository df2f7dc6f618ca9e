"""What is printed differently on a terminal."""

import sys

import pytest

from curator.cli import terminal

MESSAGE = "Search is by words until `memcurator model fetch` succeeds."


@pytest.fixture(autouse=True)
def small_screen(monkeypatch):
    monkeypatch.setenv("COLUMNS", "32")
    monkeypatch.setenv("LINES", "12")


def test_a_message_is_broken_between_words_but_not_inside_a_command(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    terminal.say(f"  {MESSAGE}\n\n~/a-folder/with-a-long-name/that-does-not-fit")
    assert capsys.readouterr().err.splitlines() == [
        "  Search is by words until",
        "  `memcurator model fetch`",
        "  succeeds.",
        "",
        "~/a-folder/with-a-long-name/that-does-not-fit",
    ]


def test_a_program_gets_whole_lines(capsys):
    terminal.say(MESSAGE)
    terminal.show_wrapped(MESSAGE, indent=4)
    assert tuple(capsys.readouterr()) == (f"{MESSAGE}\n", f"{MESSAGE}\n")


def test_only_a_terminal_limits_a_list(capsys, monkeypatch):
    assert terminal.screenful(5) is None
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert (terminal.screenful(5), terminal.screenful(50)) == (2, 1)

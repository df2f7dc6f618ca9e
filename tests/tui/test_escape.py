import string

import pytest

from curator.tui.textual_private import EscapeParser


def keys(*reads):
    parser = EscapeParser()
    return [event.key for data in (*reads, "") for event in parser.feed(data)]


@pytest.mark.parametrize("key", [*string.printable[:95], "\r", "\t", "\x7f", "\x13", "é"])
def test_a_key_after_escape_is_that_key(key):
    assert keys("\x1b", key) == ["escape", *keys(key)]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("\x1b2a", ["escape", "2", "a"]),
        ("\x1b/x\x1bj", ["escape", "slash", "x", "escape", "j"]),
        ("\x1b\x1b[A", ["escape", "up"]),
        ("\x1bOP", ["f1"]),
        ("\x1bb", ["ctrl+left"]),
        ("\x1b\r", ["enter"]),
    ],
)
def test_sequences_and_editing_chords_keep_their_meaning(data, expected):
    assert keys(data) == expected

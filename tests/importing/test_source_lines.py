import base64
import random

import pytest

from curator import redact
from curator.base.errors import InputError
from curator.guard.redaction import RedactionTarget
from curator.importing import source_lines


@pytest.fixture
def imported(run, shop, curator):
    """Imports one rule, and gives its file and a way to see it in place."""
    path = shop / "CLAUDE.md"
    path.write_text("- Use café names.\n", encoding="utf-8")
    run("import", path, "--yes")

    def lines():
        snapshot = curator.read()
        (memory,) = snapshot.memories.values()
        return source_lines.read(memory, snapshot, curator.guard).lines

    return path, lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_shown_however_it_was_saved(imported, encoding):
    path, lines = imported
    path.write_bytes("- Be brief.\r\n\r\n- Use café names.".encode(encoding))
    assert lines() == {1: "- Be brief.", 2: "", 3: "- Use café names."}


def test_the_end_of_a_key_that_starts_further_up_is_masked(imported):
    path, lines = imported
    body = base64.encodebytes(random.Random(1).randbytes(400)).decode()
    begin, end = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    path.write_text(f"{begin}\n{body}{end}\n- Use café names.", encoding="utf-8")
    shown = lines()
    assert shown[11] == "- Use café names."
    assert body.split()[-1] not in "".join(shown.values())


def test_what_was_redacted_is_not_shown(imported, curator):
    _, lines = imported
    redact.redact(curator, RedactionTarget("café"))
    assert lines()[1] == "- Use [redacted] names."


def test_a_rule_that_has_left_its_file_is_said_to(imported):
    path, lines = imported
    path.write_text("- Something else.\n")
    with pytest.raises(InputError, match="no longer has these words"):
        lines()

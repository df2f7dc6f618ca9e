import json
from contextlib import suppress

import pytest

from curator.base.errors import InputError, RefusedError
from curator.guard.redaction import RedactionTarget
from curator.memory.model import Flag, Source, Status, Verb
from curator.redact import redact
from curator.review.undo import BlockedError, undo
from curator.review.verdicts import Edit, edit, judge
from tests.support.looking import curated, files_holding

NAME = "Björkhaven"


def test_the_text_is_in_no_file_afterwards(home, curator, approved, propose, tmp_path):
    (tmp_path / NAME).mkdir()
    approved(f"Deploy to {NAME} first.", tags=(NAME.lower(),), cwd=tmp_path / NAME)
    edit(curator, [approved(f"Once about {NAME}")], Edit(text="No longer"))
    judge(curator, Verb.REJECTED, [propose("Quoted", source=Source(quote=f"at {NAME}"))])
    propose("Extra", extra={NAME: {"deep": [NAME]}})
    (home.backups / "store-v0.json").write_bytes(home.store.read_bytes())
    (home.root / ".store.json.staged").write_bytes(home.store.read_bytes())
    (home.pending / "broken.json").write_text(f'{{"text": "{NAME}', encoding="utf-16")
    (home.pending / "escaped.json").write_text(json.dumps({"text": NAME})[:-1])
    home.config.write_text(f'[guard]\nallow = ["{NAME}"]\n', encoding="utf-8")

    assert len(redact(curator, RedactionTarget(NAME)).memories) == 3
    assert files_holding(home.root, "rkhaven") == []
    assert sorted(curated(home).values()) == [["Deploy to [redacted] first."], ["No longer"]]
    assert (home.pending / "broken.json").read_text("utf-16") == '{"text": "[redacted]'


def test_it_lasts(home, curator, propose, approved, tmp_path):
    (tmp_path / NAME).mkdir()
    place = approved(f"About {NAME}", cwd=tmp_path / NAME).place
    redact(curator, RedactionTarget(NAME))
    again = propose(f"More on {NAME.upper()}", cwd=tmp_path / NAME)
    assert (again.text, again.flags, again.place) == ("More on [redacted]", (Flag.SECRET,), place)
    assert files_holding(home.root, "rkhaven") == []


def test_it_cannot_be_undone_and_no_undo_brings_the_text_back(curator, approved):
    (memory,) = edit(curator, [approved(f"About {NAME}")], Edit(text="Reworded"))
    redact(curator, RedactionTarget(NAME))
    with pytest.raises(BlockedError, match="cannot be undone") as blocked:
        undo(curator)
    undo(curator, skipping={blocked.value.number})
    assert curator.read().memories[memory.id].text == "About [redacted]"


def test_redacting_one_of_our_own_words_leaves_the_store_whole(curator, reopen, approved):
    memory = approved("Get it approved first")
    redact(curator, RedactionTarget("approved"))
    stored = reopen().read().memories[memory.id]
    assert (stored.text, stored.status) == ("Get it [redacted] first", Status.APPROVED)


def test_other_peoples_files_are_named_and_left_alone(reopen, approved, tmp_path):
    theirs = tmp_path / "work" / "notes.md"
    theirs.write_text(NAME, encoding="utf-8")
    approved(NAME, source=Source(transcript="/sessions/one.jsonl"))
    done = redact(reopen(watch=[theirs.parent]), RedactionTarget(NAME))
    assert done.elsewhere == ["/sessions/one.jsonl", str(theirs.resolve())]
    assert theirs.read_text(encoding="utf-8") == NAME


def test_text_that_is_too_short_or_nowhere_is_refused(curator, approved):
    approved()
    with pytest.raises(InputError, match="at least 3"):
        RedactionTarget(" e\n")
    with pytest.raises(RefusedError, match="nothing was redacted"):
        redact(curator, RedactionTarget("a typo"))


def test_text_that_only_the_backup_still_holds_is_redacted(home, curator, propose):
    propose("For acmecorp")
    home.store.write_text(home.store.read_text().replace("acmecorp", "them"))
    with suppress(RefusedError):
        redact(curator, RedactionTarget("acmecorp"))
    assert files_holding(home.root, "acmecorp") == []


def test_a_short_word_goes_only_where_it_is_a_word(curator, approved, propose):
    memory = approved("Tim's timeout: ask tim_2, callTim or TIM about the runtime.")
    propose("Elsewhere", project="timber")
    done = redact(curator, RedactionTarget("tim"))
    assert curator.read().memories[memory.id].text == (
        "[redacted]'s timeout: ask [redacted]_2, call[redacted] or [redacted] about the runtime."
    )
    assert done.spared == ["runtime", "timber", "timeout"]
    assert propose("Tim sets the time").text == "[redacted] sets the time"
    with pytest.raises(RefusedError, match="only a part of runtime"):
        redact(curator, RedactionTarget("run"))


@pytest.mark.parametrize("text", ["x7k", "秘密"])
def test_a_secret_or_a_script_without_spaces_goes_from_inside_words(
    curator, approved, propose, text
):
    approved(f"See a{text}b.")
    assert redact(curator, RedactionTarget(text)).memories[0].text == "See a[redacted]b."
    assert propose(f"Or c{text}d.").text == "Or c[redacted]d."


def test_a_short_word_goes_from_after_an_escaped_line_end():
    assert RedactionTarget("tim").remove_from_file(rb'"a\ntim timer"') == rb'"a\n[redacted] timer"'

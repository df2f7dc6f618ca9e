import sys
import time

import pytest

from curator.base import platform
from curator.guard import vendors
from curator.guard.guard import Guard
from tests.support.fakes import fill, samples

RARE_TOKEN = fill("CLOJARS_‹hex:60›")
DOCUMENT_ID = fill("1Bx‹alnum:41›")
TEXT = f"Publish with {RARE_TOKEN} and log it in sheet {DOCUMENT_ID}."
BOTH_MASKED = "Publish with [masked] and log it in sheet [masked]."

needs_kingfisher = pytest.mark.skipif(not vendors.is_available(), reason="needs Kingfisher")


@pytest.fixture
def started(monkeypatch):
    """The background processes that would have been started, with no compiled rules at hand."""
    commands = []
    monkeypatch.delenv("KF_RULE_CACHE_DIR")
    monkeypatch.setattr(platform, "start_detached", lambda command, _: commands.append(command))
    return commands


@needs_kingfisher
def test_a_background_process_compiles_the_rules_which_then_tell_tokens_from_ids(tmp_path):
    guard = Guard(tmp_path)
    deadline = time.monotonic() + 300
    while guard.mask(TEXT) == BOTH_MASKED and time.monotonic() < deadline:
        time.sleep(0.2)
    assert guard.mask(TEXT) == TEXT.replace(RARE_TOKEN, "[masked]")
    assert "clojars" in guard.findings(TEXT)[0].rule_id
    assert [text for text, secret in samples("secrets", 3) if secret in guard.mask(text)] == []
    assert [text for text, _ in samples("lookalikes", 3) if guard.mask(text) != text] == []


@needs_kingfisher
def test_until_then_possible_tokens_are_masked_and_nothing_is_compiled_here(
    tmp_path, started, monkeypatch
):
    monkeypatch.setattr("kingfisher_sdk.Rules", lambda **_: pytest.fail("compiled in this process"))
    guard = Guard(tmp_path)
    assert [guard.mask(TEXT), guard.mask(TEXT)] == [BOTH_MASKED, BOTH_MASKED]
    assert len(started) == 1


def test_ordinary_text_and_common_tokens_start_no_process(tmp_path, started):
    text = fill("Fixed in ‹hex:40›: see /home/me/projects/-home-me-v2/‹uuid›.jsonl with ")
    assert Guard(tmp_path).mask(text + fill("ghp_‹alnum:36›")) == f"{text}[masked]"
    assert started == []


def test_a_cache_that_cannot_be_made_lets_no_token_through(tmp_path, started):
    (tmp_path / "file").touch()
    assert Guard(tmp_path / "file" / "cache").mask(TEXT) == BOTH_MASKED
    assert started == []


def test_the_guard_works_without_kingfisher(tmp_path, started, monkeypatch):
    monkeypatch.setitem(sys.modules, "kingfisher_sdk", None)
    guard = Guard(tmp_path)
    assert not vendors.is_available()
    assert guard.mask(TEXT) == BOTH_MASKED
    assert [text for text, secret in samples("secrets") if secret in guard.mask(text)] == []
    assert started == []

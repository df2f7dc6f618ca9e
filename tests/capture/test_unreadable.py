"""Sessions whose format has changed."""

import pytest

from curator.agents.claude.transcripts import ClaudeReader
from curator.agents.sessions import open_transcript
from curator.base import files
from curator.capture import backlog, unreadable
from curator.capture.capture import capturing
from curator.setup import transcript_doctor
from tests.support.transcripts import FORMS, Conversation, agent, lines, user

TALK = Conversation([user("Fix the menu. Never push to main."), agent("Done.")])
RENAMED = {"type": "human", "sessionId": "s", "message": {"content": "Always sign commits."}}


@pytest.fixture
def session(tmp_path):
    path = tmp_path / "user" / ".claude" / "projects" / "p" / "changed.jsonl"
    path.parent.mkdir(parents=True)
    return path


def gaps(path, content):
    path.write_text(content)
    transcript = open_transcript(path)
    has_turns = bool(list(transcript.turns()))
    return transcript.session.gaps.describe(has_turns)


def event(**payload):
    return {"type": "event_msg", "payload": payload}


@pytest.mark.parametrize(
    ("form", "record", "named"),
    [
        ("claude", RENAMED, 'type "human"'),
        ("claude", {"type": "user", "said": "Hi"}, 'type "user" in a new shape'),
        ("claude", {"type": "user", "message": {"content": [{"type": "words"}]}}, '"words"'),
        ("claude", {"type": "assistant", "message": {"content": [{"body": "Hi"}]}}, "no type"),
        ("codex", {"type": "turn", "payload": {"text": "Hi"}}, 'type "turn"'),
        ("codex", event(type="user_input", message="Hi"), 'type "user_input"'),
        ("codex", event(type="user_message", message=["Hi"]), "in a new shape"),
        ("codex", event(type="item_completed", item={"type": "Ask", "text": "Hi"}), '"Ask"'),
        ("gemini", {"id": "9", "type": "model", "content": "Hi"}, 'type "model"'),
        ("gemini", {"id": "9", "type": "user", "parts": ["Hi"]}, "in a new shape"),
        ("gemini", {"$append": {"content": "Hi"}}, 'type "$append"'),
    ],
)
def test_a_record_that_may_hold_conversation_is_counted(session, form, record, named):
    found = gaps(session, FORMS[form](TALK) + lines([record, record]))
    assert found.startswith("has 2 records")
    assert named in found


@pytest.mark.parametrize("form", ["claude", "codex", "codex-older", "gemini"])
def test_new_bookkeeping_and_a_line_still_being_written_are_no_gap(session, form):
    bookkeeping = {"type": "title", "title": "Fix the broken menu", "tokens": 7}
    assert gaps(session, FORMS[form](TALK) + lines([bookkeeping]) + '{"type": "us') is None


@pytest.mark.parametrize("is_refused", [True, False])
def test_odd_arguments_are_a_gap_only_if_the_client_took_them(session, is_refused):
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"cmd": "ls"}}
    result = {"type": "tool_result", "tool_use_id": "t", "is_error": is_refused}
    records = [
        {"type": "assistant", "message": {"content": [call]}},
        {"type": "user", "message": {"content": [result]}},
    ]
    assert (gaps(session, lines(records)) is None) is is_refused


def test_a_damaged_line_is_counted(session):
    assert "1 record" in gaps(session, FORMS["claude"](TALK) + '{"type": "us\n')


def test_a_file_with_no_turns_is_empty_only_if_it_holds_no_prose(session):
    assert gaps(session, lines([{"type": "latch", "sessionId": "s", "mode": "plan"}])) is None
    assert gaps(session, lines([{"type": "v2", "sessionId": "s", "typed": "Fix the menu"}]))


@pytest.mark.parametrize("content", [lines([RENAMED]), lines([{"v": 2, "said": "Hi"}])])
def test_a_file_that_was_not_understood_is_named_and_not_marked_read(
    run, curator, session, content
):
    session.write_text(content)
    for _ in range(2):
        assert "changed.jsonl" in run("capture", "--all").stderr
    with capturing(curator) as capture:
        assert not capture.bookmarks.is_read(session, files.stamp(session))
    (finding,) = transcript_doctor.check(curator.home)
    assert (finding.state, "changed.jsonl" in finding.detail) == ("problem", True)
    session.unlink()
    assert not list(transcript_doctor.check(curator.home))


def test_the_rest_is_captured_now_and_the_gap_after_an_upgrade(curator, session, monkeypatch):
    def capture_unread():
        with capturing(curator) as capture:
            results = list(backlog.work_through(capture, backlog.unread(capture)))
        return [[memory.text for memory in captured.new] for _, captured in results]

    session.write_text(FORMS["claude"](TALK) + lines([RENAMED]))
    assert capture_unread() == [["Never push to main."]]
    assert [finding.state for finding in transcript_doctor.check(curator.home)] == ["note"]
    assert capture_unread() == []

    feed = ClaudeReader.feed
    understood = {**RENAMED, "type": "user"}
    monkeypatch.setattr(
        ClaudeReader, "feed", lambda self, each: feed(self, understood if each == RENAMED else each)
    )
    monkeypatch.setattr(unreadable, "version", lambda _: "99")
    assert capture_unread() == [["Always sign commits."]]
    assert capture_unread() == []
    assert not list(transcript_doctor.check(curator.home))


def test_a_named_file_that_is_no_transcript_is_not_kept_for_doctor(run, curator, tmp_path):
    (tmp_path / "package.json").write_text('{"name": "shop"}')
    run("capture", str(tmp_path / "package.json"), code=1)
    assert not list(transcript_doctor.check(curator.home))

"""The `agent` distiller, against stand-ins for the clients. `make e2e` has the real ones."""

import json
import os
import time
from dataclasses import replace
from pathlib import Path

import pytest

from curator import settings
from curator.capture import queue
from curator.cli import terminal
from curator.hooks import worker
from tests.support.clients import FakeClient
from tests.support.transcripts import Conversation, agent, user

TALK = Conversation([user("Why is @src/app.py slow?"), agent("The proxy drops idle connections.")])
LESSON = {"kind": "fact", "text": "The proxy drops idle ones.", "quote": "The proxy drops idle"}


@pytest.fixture
def chosen(home):
    home.config.write_text('[capture]\ndistiller = "agent"\nagents = ["claude", "codex"]\n')


@pytest.fixture
def session(tmp_path):
    return TALK.write(tmp_path / "session.jsonl")


@pytest.fixture
def pending(run):
    return lambda: json.loads(run("list", "--status", "pending", "--json").stdout)


def claude_session(name, minutes_ago, talk=TALK):
    path = replace(talk, id=name).write(Path.home() / f".claude/projects/shop/{name}.jsonl")
    os.utime(path, (time.time() - 60 * minutes_ago,) * 2)
    return path


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
def test_only_the_client_that_held_a_session_sees_it(chosen, tmp_path, run, pending, name):
    clients = {each: FakeClient(each) for each in ("claude", "codex", "gemini")}
    clients[name].answers(LESSON)
    run("capture", TALK.write(tmp_path / "session.jsonl", name), "--yes")
    assert [(m["text"], m["flags"]) for m in pending()] == [(LESSON["text"], [])]
    assert [each for each, client in clients.items() if client.calls] == [name]
    (call,) = clients[name].calls
    assert call["env"]["MEMCURATOR_DISTILLING"] == "1"
    assert "\\@src/app.py" in call["stdin"], "a client would send the file that is mentioned"


@pytest.mark.parametrize(
    ("reply", "cause", "failures"),
    [
        (None, "`claude` was not found", 0),
        (("Not logged in", 1), "Claude Code could not be asked: Not logged in", 0),
        (('{"result": "Sorry."}', 0), "was not JSON", 1),
    ],
)
def test_a_failure_leaves_the_session_queued_with_its_cause(
    chosen, home, session, hook, run, pending, reply, cause, failures
):
    if reply:
        FakeClient("claude").prints(*reply)
    hook("SessionEnd", transcript_path=session)
    worker.work(home)
    (queued,) = queue.entries(home, queue.FAILED)
    assert (cause in queued.cause, queued.failures) == (True, failures)
    assert cause in run("doctor", code=1).stdout

    FakeClient("claude").answers(LESSON)
    run("capture", "--yes")
    assert (len(pending()), queue.entries(home, queue.FAILED)) == (1, [])


def test_one_clients_failure_does_not_hold_up_another(chosen, run, pending):
    claude, codex = FakeClient("claude"), FakeClient("codex")
    claude.prints("Not logged in", 1)
    codex.answers(LESSON)
    older = TALK.write(Path.home() / ".codex/sessions/rollout-one.jsonl", "codex")
    os.utime(older, (time.time() - 3600,) * 2)
    for number in range(3):
        claude_session(f"s{number}", 1, Conversation([user(f"Question {number}?")]))
    assert "Left 2 sessions for later" in run("capture", "--all", "--yes", code=1).stderr
    assert (len(claude.calls), len(pending())) == (1, 1)

    claude.answers()
    run("capture", "--all", "--yes")
    assert len(claude.calls) == 4


def test_a_session_waits_for_a_process_with_its_own_provider(chosen, home, hook, monkeypatch):
    claude = FakeClient("claude")
    session = claude_session("private", minutes_ago=10)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    hook("SessionEnd", transcript_path=session)
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    worker.work(home)
    assert claude.calls == []

    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    worker.work(home)
    assert len(claude.calls) == 1


def test_a_running_session_is_distilled_once_quiet_or_compacted(chosen, home, hook):
    claude = FakeClient("claude")
    hook("Stop", transcript_path=claude_session("running", minutes_ago=0))
    worker.work(home)
    assert claude.calls == []

    claude_session("running", minutes_ago=10)
    worker.work(home)
    assert len(claude.calls) == 1

    longer = replace(TALK, turns=[*TALK.turns, user("And now?")])
    hook("PreCompact", transcript_path=claude_session("running", 0, longer))
    worker.work(home)
    assert len(claude.calls) == 2


def test_the_first_turn_after_a_long_pause_is_distilled(chosen, home, session, hook, monkeypatch):
    hook("Stop", transcript_path=session)
    assert queue.entries(home, queue.ENDED) == []
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    hook("Stop", transcript_path=session)
    assert len(queue.entries(home, queue.ENDED)) == 1


def install(run, *arguments, stdin=None):
    return run("install", "claude", "--no-model", *arguments, stdin=stdin).stderr


def test_yes_alone_turns_no_model_on(home, run):
    FakeClient("claude")
    assert "--distiller agent" in install(run, "--yes")
    assert settings.load(home.config).capture.distiller == "rules"


@pytest.mark.parametrize(("answer", "distiller"), [("y", "agent"), ("n", "rules")])
def test_install_asks_once(home, run, monkeypatch, answer, distiller):
    FakeClient("claude")
    monkeypatch.setattr(terminal, "has_terminal", lambda: True)
    said = " ".join(install(run, stdin=f"y\n\n{answer}\n").split())
    for words in ("What is sent", "Claude Code to Anthropic", "terms apply", "a cent"):
        assert words in said
    assert settings.load(home.config).capture.distiller == distiller
    assert "What is sent" not in install(run)


def test_a_worker_finds_the_client_where_install_did(
    home, tmp_path, session, run, hook, monkeypatch
):
    claude = FakeClient("claude", tmp_path / "tools")
    with monkeypatch.context() as terminal_only:
        terminal_only.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
        install(run, "--distiller", "agent", "--yes")
    hook("SessionEnd", transcript_path=session)
    worker.work(home)
    assert len(claude.calls) == 1


def test_doctor_tries_each_client_only_when_asked(chosen, run):
    claude, codex = FakeClient("claude"), FakeClient("codex")
    codex.prints("401 Unauthorized", 1)

    def trials(*flags, code=0):
        findings = json.loads(run("doctor", "--json", *flags, code=code).stdout)
        return [(each["state"], each["detail"]) for each in findings if each["subject"] == "Trial"]

    assert (trials(), claude.calls) == ([], [])
    (good, bad) = trials("--try-distiller", code=1)
    assert good == ("ok", "Claude Code answered a trial question.")
    assert (bad[0], "401 Unauthorized" in bad[1]) == ("problem", True)

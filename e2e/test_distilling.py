"""Each real client distils its own sessions."""

import json
import subprocess
import time
from contextlib import suppress

import pytest

from curator.transcripts.harness import DISTILLING_MARK

CLOSING = "The build failed because @acme/zlib is linked twice. Set ZLIB_STATIC=1 to avoid that."
LESSON = {
    "kind": "fact",
    "text": "Set `ZLIB_STATIC=1`, or @acme/zlib is linked twice.",
    "quote": "The build failed because @acme/zlib is linked twice.",
    "turn": 2,
    "files": [],
    "recall_when": ["duplicate symbol"],
    "replaces": "",
}


def is_distilling(body):
    return DISTILLING_MARK in json.dumps(body, ensure_ascii=False)


def distilling_requests(client):
    return [request["body"] for request in client.model.requests if is_distilling(request["body"])]


def answers_with(client, step):
    client.model.respond = lambda body: step(body) if is_distilling(body) else None


def lesson(body):
    answer = {"memories": [LESSON]}
    if any(tool.get("name") == "StructuredOutput" for tool in body.get("tools") or ()):
        return {"tool": "StructuredOutput", "args": answer}
    return {"text": json.dumps(answer)}


@pytest.fixture
def distilling(machine, client):
    """The client is on the PATH of `install`, and not on that of its own hooks."""
    machine.run("install", client.name, "--yes")
    client.trust_hooks()
    machine.run(
        "install", client.name, "--yes", "--distiller", "agent", env=client.env_with_program
    )
    return machine


def hold_session(machine, client, closing):
    """A session, and whatever else it takes in that client for a model to be asked about it."""
    client.ask("Why does the build fail?", {"text": closing})
    if client.name == "copilot":  # It hides the mock from hooks, and GitHub must not be asked.
        assert not distilling_requests(client)
        command = [machine.program, "capture", "--all", "--yes"]
        subprocess.run(command, cwd=machine.repo, env=client.env, check=False)
    elif client.name == "qwen":  # Without a terminal it sends no event at a session's end.
        with suppress(subprocess.CalledProcessError):  # The mock's summary saves no tokens.
            client.ask("/compress", resume=True)


def queued_cause(machine):
    for _ in range(300):
        for entry in (machine.home / ".memcurator/queue").glob("*.json"):
            return json.loads(entry.read_text())["cause"]
        time.sleep(0.3)
    raise AssertionError("No session was queued for another try.")


def test_a_lesson_in_the_closing_message_is_distilled_by_that_client(distilling, client):
    answers_with(client, lesson)
    (distilling.repo / "notes.txt").write_text("CONTENT OF A FILE")
    hold_session(distilling, client, f"{CLOSING} See @notes.txt too.")
    proposal = distilling.pending("ZLIB_STATIC")
    assert (proposal["text"], proposal["flags"]) == (LESSON["text"], [])
    assert (proposal["source"]["agent"], proposal["source"]["speaker"]) == (client.name, "agent")

    (request,) = distilling_requests(client)
    sent = json.dumps(request)
    assert "Set ZLIB_STATIC=1" in sent
    assert not any(words in sent for words in ("CONTENT OF A FILE", "mcp__memcurator"))
    distilling.run("capture", "--all", "--yes", env=client.env)
    assert len(distilling_requests(client)) == 1
    assert len(json.loads(distilling.run("sessions", "--json"))) == 1
    assert "answered a trial" in distilling.run("doctor", "--try-distiller", env=client.env)


@pytest.mark.parametrize("client", ["copilot", "opencode", "qwen"], indirect=True)
def test_a_command_that_the_distilling_model_asks_for_is_not_run(distilling, client):
    steps = iter([client.shell(f"touch {distilling.repo}/ran")])
    answers_with(client, lambda _: next(steps, {"text": "I could not."}))
    hold_session(distilling, client, CLOSING)
    assert queued_cause(distilling)
    assert distilling_requests(client)
    assert not (distilling.repo / "ran").exists()


def test_a_bad_answer_leaves_the_session_queued(distilling, client):
    answers_with(client, lambda _: {"text": "I would rather not."})
    hold_session(distilling, client, CLOSING)
    assert "was not JSON" in queued_cause(distilling)
    answers_with(client, lesson)
    distilling.run("capture", "--yes", env=client.env)
    assert distilling.pending("ZLIB_STATIC")


def test_a_login_failure_leaves_the_session_queued(distilling, client):
    answers_with(client, lambda _: {"status": 401})
    hold_session(distilling, client, CLOSING)
    cause = queued_cause(distilling)
    assert "could not be asked" in cause
    assert any(words in cause.lower() for words in ("401", "api key", "login", "not accepted")), (
        cause
    )


def test_a_missing_client_leaves_the_session_queued(distilling, client):
    (distilling.home / ".memcurator/config.toml").write_text('[capture]\ndistiller = "agent"\n')
    hold_session(distilling, client, CLOSING)
    assert f"`{client.name}` was not found" in queued_cause(distilling)

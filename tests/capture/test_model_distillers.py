"""Claude, through the real SDK against a loopback server; and a command of the user's."""

import json
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from curator.app import Step, Syncer
from curator.capture import backlog, queue, tidy_prompt
from curator.capture.capture import capturing
from curator.capture.distillers import answer, pieces, prompt
from curator.capture.distillers.distiller import DistillError
from curator.hooks import worker
from curator.memory.model import Kind, Verb
from curator.memory.rejection import RejectionReason
from curator.review import verdicts
from tests.support.fakes import github_token
from tests.support.transcripts import Conversation, agent, edit, plan, user

TALK = Conversation(
    [user("We ship on Tuesdays, never on Fridays."), agent("I will skip the changelog.")]
)
SHIPPING = {
    "kind": "directive",
    "text": "Ship on Tuesdays.",
    "quote": "We ship on Tuesdays",
    "turn": 1,
}


def message(*memories, stop_reason="end_turn", text=None):
    blocks = [
        {"type": "thinking", "thinking": "Hm.", "signature": ""},
        {"type": "text", "text": text or json.dumps({"memories": memories})},
    ]
    usage = {"input_tokens": 900, "output_tokens": 100}
    return 200, {"type": "message", "content": blocks, "stop_reason": stop_reason, "usage": usage}


def failure(status, words="No."):
    return status, {"type": "error", "error": {"type": "error", "message": words}}


@pytest.fixture
def server(home, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            status, body = server.replies.pop(0) if server.replies else message()
            if status == "hang":
                over.wait()
            elif status != "drop":
                self.send_response(status)
                self.send_header("content-type", "application/json")
                self.send_header("retry-after", "3600")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    over = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        home.config.write_text('[capture]\ndistiller = "claude"\n')
        yield server
        over.set()
        server.shutdown()


@pytest.fixture
def session(tmp_path):
    return TALK.write(tmp_path / "session.jsonl")


@pytest.fixture
def stored(run):
    return lambda: {
        m["text"]: m for m in json.loads(run("list", "--status", "pending", "--json").stdout)
    }


def questions(server):
    return [request["messages"][0]["content"] for request in server.requests]


def test_nothing_is_sent_unless_it_is_turned_on_and_agreed_to(home, server, session, run):
    assert (
        "tokens of masked text from 1 session will go to" in run("capture", session, code=1).stderr
    )
    home.config.unlink()
    run("capture", session, "--yes")
    assert server.requests == []


def test_answers_are_checked_against_the_transcript(home, server, session, run, stored, approved):
    known = approved("Ship on Fridays.", project="shop")
    approved("Another project's", project="blog")
    server.replies.append(
        message(
            SHIPPING
            | {"files": ["ship.sh"], "recall_when": ["cut a release"], "replaces": known.id},
            {
                "kind": "directive",
                "text": "Skip the changelog.",
                "quote": "I will skip the changelog",
            },
            {
                "kind": "fact",
                "text": "CI is slow.",
                "quote": "CI takes an hour",
                "replaces": "nobody",
            },
            {"kind": "fact", "text": "Unquoted.", "quote": ""},
        )
    )
    run("capture", session, "--yes")
    memories = stored()
    assert [text for text, memory in memories.items() if memory["flags"] != ["unsupported"]] == [
        "Ship on Tuesdays."
    ]
    shipping = memories["Ship on Tuesdays."]
    assert (shipping["files"], shipping["recall_when"]) == (["ship.sh"], ["cut a release"])
    assert (shipping["replaces"], memories["CI is slow."]["replaces"]) == (known.id, None)
    assert memories["Skip the changelog."]["source"]["speaker"] == "agent"

    (request,) = server.requests
    assert request["output_config"]["format"]["schema"] == answer.SCHEMA
    assert f"{known.id} (approved): Ship on Fridays." in questions(server)[0]
    assert "Another project" not in questions(server)[0]
    assert list(json.loads(home.usage.read_text()).values()) == [{"input": 900, "output": 100}]


def test_only_masked_and_condensed_text_is_sent(server, tmp_path, run):
    token = github_token()
    code, command = (
        user(f"Use {token}\n```\nSOURCE_CODE\n```"),
        ("command", f"login {token}", "BULK", 0),
    )
    run("capture", Conversation([code, edit("a.py"), command]).write(tmp_path / "a.jsonl"), "--yes")
    assert questions(server)[0].split("\n")[1:-1] == [
        "[1 user] Use [masked]",
        "  […]",
        "[2 edit] a.py",
        "[3 command, worked] login [masked]",
    ]


def test_a_long_session_is_split_and_no_piece_is_paid_for_twice(
    server, tmp_path, run, stored, monkeypatch
):
    monkeypatch.setattr(pieces, "MAX_CHARACTERS", 300)
    turns = [*TALK.turns, *(user(f"Request number {n}. " + "More words. " * 8) for n in range(8))]
    session = replace(TALK, turns=turns).write(tmp_path / "long.jsonl")
    server.replies += message(SHIPPING), failure(529)
    run("capture", session, "--yes", code=1)
    assert list(stored()) == ["Ship on Tuesdays."]
    del server.requests[1]
    run("capture", "--yes")
    run("capture", session, "--yes")
    sent = "".join(question.partition("<session>")[2] for question in questions(server))
    assert [sent.count(f"Request number {n}.") for n in range(8)] == [1] * 8


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (message(stop_reason="refusal"), "declined"),
        (message(stop_reason="max_tokens", text='{"memories": [{"ki'), "cut off"),
        (message(text="Sorry."), "was not JSON"),
        (failure(401), "did not accept the API key"),
        (failure(404), "no model claude-haiku-5-5"),
        (failure(429), "rate limit"),
        (failure(529), "down or overloaded"),
        (failure(400), "refused the request"),
        ((200, "<html>"), "not a message"),
        (("drop", None), "could not be reached"),
        (("hang", None), "did not answer within 0.5 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_after_a_failure_the_session_stays_queued_and_says_why(
    home, server, session, run, stored, reopen, reply, cause
):
    if reply[0] == "hang":
        home.config.write_text('[capture]\ndistiller = "claude"\ntimeout = 0.5\n')
    server.replies.append(reply)
    assert cause in run("capture", session, "--yes", code=1).stderr
    (queued,) = Syncer(reopen()).sync(Step.INBOX).failed_sessions
    assert cause in queued.cause
    home.config.write_text('[capture]\ndistiller = "claude"\n')
    server.replies[:] = [message(SHIPPING)]
    run("capture", "--yes")
    assert (list(stored()), list(home.queue.iterdir())) == (["Ship on Tuesdays."], [])


def test_the_pane_retries_later_and_gives_up_on_a_session_that_keeps_failing(
    server, session, run, reopen, clock
):
    server.replies += [message(stop_reason="refusal")] * 9
    run("capture", session, "--yes", code=1)
    with capturing(reopen(), is_agreed=True) as capture:
        assert backlog.missed(capture) == []
        for _ in range(5):
            clock.advance(days=1)
            list(backlog.work_through(capture, backlog.missed(capture)))
    assert len(server.requests) == 3


@pytest.mark.parametrize("reply", [failure(402), failure(400, "Your credit balance is too low.")])
def test_an_empty_balance_is_not_the_sessions_fault(home, server, session, run, reply):
    server.replies.append(reply)
    assert "no credit left" in run("capture", session, "--yes", code=1).stderr
    assert [entry.failures for entry in queue.entries(home, queue.FAILED)] == [0]


def test_thinking_has_room_beside_the_answer(server, session, run):
    run("capture", session, "--yes")
    assert server.requests[0]["max_tokens"] >= 16_000


def test_a_worker_sends_only_to_a_server_that_the_user_agreed_to(
    home, server, session, run, hook, clock
):
    host = f"127.0.0.1:{server.server_port}"
    hook("SessionEnd", transcript_path=session)
    worker.work(home)
    (queued,) = queue.entries(home, queue.FAILED)
    assert (host in queued.cause, server.requests) == (True, [])
    assert f"at {host}, and not to Anthropic" in run("capture", code=1).stderr

    assert host in run("install", "--distiller", "claude", "--no-model", "--yes").stderr
    hook("SessionEnd", transcript_path=session)
    worker.work(home)
    assert len(server.requests) == 1


def test_only_the_agents_closing_messages_are_sent_whole(server, tmp_path, run):
    long = "word " * 1000
    closing = (
        f"{long}CAUSE {long}\n```\nmake clean\n```\n| flag | effect |\n```\n{'CODE ' * 200}\n```"
    )
    turns = [user("Why?"), agent(f"{long}GUESS {long}"), edit("a.py"), agent(closing)]
    turns += plan(look="completed"), user("Thanks.")
    run("capture", Conversation(turns).write(tmp_path / "a.jsonl"), "--yes")
    (question,) = questions(server)
    assert "[4 agent, closing]" in question
    assert all(words in question for words in ("CAUSE", "make clean", "| flag |", "[5 plan]"))
    assert not any(words in question for words in ("GUESS", "CODE"))


def test_recent_verdicts_and_their_reasons_steer_the_request(
    server, session, run, curator, propose, approved
):
    approved("Release from the main branch.")
    junk = propose("The user asked for a summary.")
    verdicts.judge(curator, Verb.REJECTED, [junk], reason=RejectionReason.TEMPORARY)
    run("capture", session, "--yes")
    steering = questions(server)[0].partition("<recent_verdicts>")[2]
    assert "approved: Release from the main branch." in steering
    assert "rejected, as only mattered then: The user asked for a summary." in steering


def test_a_lesson_is_about_the_commands_that_it_names(server, session, run, stored):
    lesson = SHIPPING | {"text": "Run `make release` only on Tuesdays."}
    server.replies.append(message(lesson))
    run("capture", session, "--yes")
    assert stored()[lesson["text"]]["commands"] == ["make release"]


GUESS = {"kind": "fact", "text": "The cache breaks the build.", "quote": "It is the cache."}
CAUSE = {"kind": "fact", "text": "The clock breaks the build.", "quote": "It was the clock."}
DIAGNOSIS = [user("Why? " * 50), agent("It is the cache.")]
SECOND_LOOK = [user("Still broken. " * 10), agent("It was the clock.")]


def test_a_later_piece_overturns_an_earlier_one(server, tmp_path, run, stored, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_CHARACTERS", 300)
    server.replies += message(GUESS), message(CAUSE | {"replaces": "draft-1"})
    run("capture", Conversation(DIAGNOSIS + SECOND_LOOK).write(tmp_path / "a.jsonl"), "--yes")
    assert f"draft-1 (pending): {GUESS['text']}" in questions(server)[1]
    assert [(text, m["replaces"]) for text, m in stored().items()] == [(CAUSE["text"], None)]


def test_a_later_capture_corrects_the_sessions_unreviewed_proposal(server, tmp_path, run, stored):
    talk = Conversation(DIAGNOSIS)
    server.replies.append(message(GUESS))
    run("capture", talk.write(tmp_path / "a.jsonl"), "--yes")
    server.replies.append(message(CAUSE | {"replaces": stored()[GUESS["text"]]["id"]}))
    run(
        "capture", replace(talk, turns=DIAGNOSIS + SECOND_LOOK).write(tmp_path / "a.jsonl"), "--yes"
    )
    assert [(text, m["replaces"]) for text, m in stored().items()] == [(CAUSE["text"], None)]


def test_the_daily_cap_and_a_missing_key_stop_the_call(home, server, session, run, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "set ANTHROPIC_API_KEY" in run("capture", session, "--yes", code=1).stderr
    home.config.write_text('[capture]\ndistiller = "claude"\ndaily_tokens = 1000\n')
    assert "today's cap of 1,000 tokens" in run("capture", session, "--yes", code=1).stderr
    assert server.requests == []


@pytest.fixture
def use_command(home):
    def use_command(code, timeout=60):
        command = json.dumps([sys.executable, "-c", code])
        home.config.write_text(
            f'[capture]\ndistiller = "command"\ncommand = {command}\ntimeout = {timeout}\n'
        )

    return use_command


def test_a_command_distils_and_its_own_session_is_never_captured(
    use_command, session, run, stored, tmp_path
):
    asked, inner = tmp_path / "asked", tmp_path / "inner"
    nested = [sys.executable, "-m", "curator", "capture", str(session)]
    use_command(
        f"import subprocess, sys; open({str(asked)!r}, 'wb').write(sys.stdin.buffer.read());"
        f"subprocess.run({nested}, stderr=open({str(inner)!r}, 'w'));"
        f"print({json.dumps({'memories': [SHIPPING]})!r})"
    )
    run("capture", session, "--yes")
    assert list(stored()) == ["Ship on Tuesdays."]
    assert "inside memcurator's own distiller" in inner.read_text()
    own = Conversation([user(asked.read_text("utf-8"))], id="own").write(tmp_path / "own.jsonl")
    assert "one of memcurator's own" in run("capture", own, "--yes").stderr


@pytest.mark.parametrize(
    ("code", "timeout", "cause"),
    [
        ("exit('Out of memory')", 60, "status 1: Out of memory"),
        ("import time; time.sleep(99)", 0.3, "did not answer"),
    ],
)
def test_a_command_that_fails_leaves_the_session_queued(
    home, use_command, session, run, code, timeout, cause
):
    use_command(code, timeout)
    assert cause in run("capture", session, "--yes", code=1).stderr
    assert len(list(home.queue.iterdir())) == 1


ANSWER = json.dumps({"memories": [{"kind": kind, "text": "A"} for kind in Kind]})


@pytest.mark.parametrize(
    "text",
    [
        f"Sure [1]:\n```json\n{ANSWER}\n```",
        json.dumps({"result": "", "structured_output": json.loads(ANSWER)}),
        json.dumps({"response": ANSWER}),
        json.dumps(json.loads(ANSWER)["memories"]),
        "Here: " + ANSWER.replace('"', "'").replace("}]", "},]") + " Anything else?",
    ],
)
def test_an_answer_may_come_wrapped(text):
    assert [finding.kind for finding in answer.findings(text, [])] == list(Kind)


def test_a_cut_off_answer_is_not_taken_for_an_empty_one():
    with pytest.raises(DistillError):
        answer.findings('{"memories": [{"text": "A", "files": [], "qu', [])


@pytest.mark.parametrize("text", ['Say "hi" first', r"Match \d+ in C:\dev", "Send {a: [{}]} twice"])
def test_a_faulty_answer_is_repaired_only_when_it_is_whole(text):
    faulty = f'{{"memories": [{{"text": "A",}}, {{"kind": "fact", "text": "{text}"}},]}}'
    assert [finding.text for finding in answer.findings(faulty, [])] == ["A", text]
    for length in range(len(faulty)):
        with pytest.raises(DistillError):
            answer.findings(faulty[:length], [])


@pytest.mark.parametrize("schema", [answer.SCHEMA, tidy_prompt.TASK.schema])
def test_schemas_are_fit_for_structured_output(schema):
    item = schema["properties"]["memories"]["items"]
    for level in (schema, item):
        assert level["required"] == list(level["properties"])
        assert level["additionalProperties"] is False
    for field in item["properties"].values():
        assert {"type"} <= field.keys() <= {"type", "enum", "items"}


def spent(run):
    return sum(json.loads(run("stats", "--json").stdout)["tokens"].values())


def test_spending_is_shown_and_a_call_that_times_out_counts(home, server, session, run):
    home.config.write_text('[capture]\ndistiller = "claude"\ntimeout = 0.5\n')
    server.replies.append(("hang", None))
    run("capture", session, "--yes", code=1)
    assert (unanswered := spent(run)) > len(prompt.INSTRUCTIONS) / 4
    home.config.write_text('[capture]\ndistiller = "claude"\n')
    run("capture", "--yes")
    assert spent(run) == unanswered + 1000


def test_a_command_runs_in_an_empty_folder_and_under_the_cap(home, use_command, session, run):
    (Path.cwd() / "CLAUDE.md").touch()
    use_command("import os; print('[]'); exit(len(os.listdir()))")
    run("capture", session, "--yes")
    home.config.write_text(f"{home.config.read_text()}daily_tokens = {spent(run) + 4500}\n")
    other = Conversation([user("Something else.")], id="other").write(home.root / "other.jsonl")
    assert "today's cap" in run("capture", other, "--yes", code=1).stderr

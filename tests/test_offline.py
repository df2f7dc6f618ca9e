"""With the default settings, nothing opens a network connection."""

import fcntl
import json
import os
import subprocess
import sys

from tests.support.fakes import github_token
from tests.support.terminal import Terminal
from tests.support.transcripts import Conversation, user

# Every Python process of the session loads this, the detached worker too.
WATCH = """
import os, socket, sys

def note(words):
    with open(os.environ["SOCKET_LOG"], "a") as log:
        print(words, file=log)

def audit(event, arguments):
    is_network_socket = event == "socket.__new__" and arguments[1] != socket.AF_UNIX
    is_network_connection = event == "socket.connect" and arguments[0].family != socket.AF_UNIX
    if is_network_socket or is_network_connection or event == "socket.getaddrinfo":
        note(event)

note("watching")
sys.addaudithook(audit)
"""


def test_a_whole_session_opens_no_connection(model, home, shop, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("SOCKET_LOG", str(log := tmp_path / "sockets"))
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.chdir(shop)
    program = [sys.executable, "-m", "curator"]

    def run(*arguments, given=""):
        return subprocess.check_output([*program, *arguments], input=given, text=True)

    def hook(name, **fields):
        return run("hook", "claude", given=json.dumps({"hook_event_name": name, **fields}))

    said = f"From now on, always run ruff before committing. My token is {github_token()}."
    transcript = Conversation([user(said)], cwd=str(shop)).write(tmp_path / "session.jsonl")
    hook("SessionEnd", transcript_path=os.fspath(transcript))
    with home.worker_lock.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    with Terminal(program) as pane:
        pane.wait_for("run ruff")
        pane.send("a5")
        pane.wait_for("1 memory")
        pane.send("q")
        assert pane.wait_for_exit() == 0
    assert "ruff" in hook("UserPromptSubmit", prompt="lint with ruff, then commit")
    for command in (
        "install claude --yes",
        "import --yes",
        "export agents-md",
        "check",
        "doctor",
        "mcp",
    ):
        run(*command.split())
    assert set(log.read_text().split()) == {"watching"}

"""A prompt brings the same memories whether an MCP server answers, is slow or is gone."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from curator.hooks import search_client
from curator.recall import ranking, vectors

PROMPT = "why is the test suite so slow on CI?"
MEMORY = "CI is slow because the tests run in one process. Pass -n auto to pytest."


@pytest.fixture
def start_server(home, shop, model, approved):
    approved(MEMORY, cwd=shop)
    vectors.add_all(home)
    servers = []

    def start_server():
        command = [sys.executable, "-m", "curator", "mcp"]
        servers.append(subprocess.Popen(command, stdin=subprocess.PIPE, cwd=shop))
        return servers[-1]

    yield start_server
    for server in servers:
        server.kill()
        server.communicate()


@pytest.fixture
def ask(hook):
    return lambda: hook("UserPromptSubmit", prompt=PROMPT, session_id=os.urandom(4).hex())


def wait_for_socket(home):
    deadline = time.monotonic() + 60
    while not search_client.socket_path(home).exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_server_searches_and_another_takes_over(start_server, ask, home, monkeypatch, run):
    monkeypatch.setattr(search_client, "TIMEOUT_SECONDS", 60)
    monkeypatch.delattr(ranking, "best")  # Only a server can answer now.
    first = start_server()
    wait_for_socket(home)
    second = start_server()
    assert MEMORY in ask()
    first.communicate()
    wait_for_socket(home)
    assert MEMORY in ask()
    (memory,) = json.loads(run("list", "--json").stdout)
    run("expire", memory["id"])
    assert ask() == ""
    second.terminate()
    assert second.wait() == 0
    assert not search_client.socket_path(home).exists()
    assert not home.hook_log.exists()


def test_a_server_that_is_stopped_or_killed_loses_no_memory(start_server, ask, home):
    server = start_server()
    wait_for_socket(home)
    server.send_signal(signal.SIGSTOP)
    assert MEMORY in ask()
    server.kill()
    server.wait()
    assert MEMORY in ask()
    assert not home.hook_log.exists()

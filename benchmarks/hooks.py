"""Whole hook processes, beside a Python that only imports json and sqlite3."""

import fcntl
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks import homes
from curator import app
from curator.base.home import Home
from curator.hooks import search_client
from curator.memory.model import Kind, Verb, Via
from curator.memory.proposal import Proposal
from curator.recall import vectors
from curator.review import verdicts

ROUNDS = 15
PATHS = [f"src/part{n % 20}/file{n}.py" for n in range(500)]
PROGRAM = Path(sys.executable).with_name("memcurator")
BASELINE = [sys.executable, "-c", "import json, sqlite3"]
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
COMMAND = "cd src && uv run pytest -q 2>&1 | tail -40"
OUTPUT = "".join(f"tests/test_part{n}.py ........ [{n}%]\n" for n in range(40))
RULES = (
    Proposal(text="Use pnpm, not npm.", commands=("npm",), stop=True),
    Proposal(text="Never force-push.", commands=("git push* --force",), stop=True),
    Proposal(text="Never edit generated code.", files=("gen/**",), stop=True),
    Proposal(text="On `the widget cache is locked`, stop the dev server."),
)
SILENT = ("before a write", "before a command", "after a command", "end of turn", "end")
EVENTS = {
    "start": {"hook_event_name": "SessionStart", "source": "startup"},
    "prompt": {
        "hook_event_name": "UserPromptSubmit",
        "prompt": "the gen-diff job fails since I regenerated the protobuf stubs, can you see why?",
    },
    "file": {"hook_event_name": "PostToolUse", "tool_input": {"file_path": "src/part7/file7.py"}},
    "before a write": {
        "hook_event_name": "PreToolUse",
        "tool_input": {"file_path": "src/part7/file7.py", "content": "x = 3\n"},
    },
    "before a command": {"hook_event_name": "PreToolUse", "tool_input": {"command": COMMAND}},
    "stopped command": {
        "hook_event_name": "PreToolUse",
        "tool_input": {"command": "cd web && CI=1 npm install"},
    },
    "after a command": {
        "hook_event_name": "PostToolUse",
        "tool_input": {"command": COMMAND},
        "tool_response": {"stdout": OUTPUT},
    },
    "failed command": {
        "hook_event_name": "PostToolUseFailure",
        "tool_input": {"command": COMMAND},
        "error": f"Exit code 1\n{OUTPUT}Error: the widget cache is locked",
    },
    "end of turn": {"hook_event_name": "Stop"},
    "end": {"hook_event_name": "SessionEnd"},
}


def checkout(folder):
    root = homes.repository(folder / "repo", dict.fromkeys(PATHS, "x = 1\n"))
    (root / PATHS[3]).write_text("x = 2\n")
    return root


def grow(curator, root, size):
    """All in one project, which is the hardest case. The texts are those of the recall sets."""
    sets = (json.loads(p.read_bytes()) for p in sorted(Path(__file__).parent.glob("data/retr*")))
    samples = [m for each in sets for project in each["projects"] for m in project["memories"]]
    numbers = range(len(curator.read().memories), size)
    chosen = zip(numbers, random.Random(size).choices(samples, k=len(numbers)), strict=True)
    proposals = [
        Proposal(
            text=f"{m['text']} ({n})",
            kind=Kind(m["kind"]),
            cwd=root,
            files=(PATHS[n % len(PATHS)],),
        )
        for n, m in chosen
    ]
    if numbers.start == 0:
        proposals[: len(RULES)] = [rule.replace(cwd=root) for rule in RULES]
    admitted = curator.propose(proposals)
    verdicts.judge(curator, Verb.APPROVED, [each.memory for each in admitted])
    vectors.add_all(curator.home)


def timed(command, given=b""):
    start = time.perf_counter()
    done = subprocess.run(command, input=given, env=ENVIRONMENT, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def measure(home, repository, name):
    """Each round is a new session, so that memories are sent and a worker is started."""
    hooks, baselines = [], []
    for _ in range(ROUNDS + 1):
        session = {
            "session_id": f"{name} {time.time()}",
            "transcript_path": str(repository / "none"),
        }
        event = json.dumps({**EVENTS[name], **session, "cwd": str(repository)}).encode()
        baselines.append(timed(BASELINE)[0])
        seconds, output = timed([PROGRAM, "hook", "claude", "--home", home.root], event)
        hooks.append(seconds)
        assert (b"<memory " in output) != (name in SILENT), output
        with home.worker_lock.open("a") as lock:  # Let the worker finish.
            fcntl.flock(lock, fcntl.LOCK_EX)
    assert not home.hook_log.exists(), home.hook_log.read_text()
    return hooks[0], statistics.median(hooks[1:]), statistics.median(baselines[1:])


def measure_command(home, *arguments, given=b""):
    runs, baselines = [], []
    for _ in range(ROUNDS + 1):
        baselines.append(timed(BASELINE)[0])
        runs.append(timed([PROGRAM, *arguments, "--home", home.root], given)[0])
    return runs[0], statistics.median(runs[1:]), statistics.median(baselines[1:])


@contextmanager
def mcp_server(home):
    """As every connected agent keeps one running."""
    command = [PROGRAM, "mcp", "--home", home.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=ENVIRONMENT) as server:
        while not search_client.socket_path(home).exists():
            assert server.poll() is None
            time.sleep(0.1)
        yield


def report(name, first, median, baseline):
    ratio = f"{median / baseline:4.2f} times {baseline * 1e3:.0f} ms"
    print(
        f"    {name:<24}{median * 1e3:5.0f} ms, {ratio} (first: {first * 1e3:.0f} ms)", flush=True
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        curator, root = app.open_home(Home(Path(folder, "home")), Via.CLI), checkout(Path(folder))
        home = curator.home
        homes.give_model(home)
        for size in homes.sizes(1000, 2000, 10_000, 20_000):
            grow(curator, root, size)
            print(f"  {size:,} memories")
            for name in EVENTS:
                report(name, *measure(home, root, name))
            with mcp_server(home):
                report("prompt, with a server", *measure(home, root, "prompt"))
            report("status", *measure_command(home, "status"))
            listing = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n'
            report("MCP server's start", *measure_command(home, "mcp", given=listing))

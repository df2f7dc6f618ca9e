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
from pathlib import Path

from benchmarks import homes
from curator import app
from curator.base.home import Home
from curator.memory.model import Kind, Verb, Via
from curator.memory.proposal import Proposal
from curator.recall import vectors
from curator.review import verdicts

ROUNDS = 15
PATHS = [f"src/part{n % 20}/file{n}.py" for n in range(500)]
PROGRAM = Path(sys.executable).with_name("memcurator")
BASELINE = [sys.executable, "-c", "import json, sqlite3"]
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
EVENTS = {
    "start": {"hook_event_name": "SessionStart", "source": "startup"},
    "prompt": {
        "hook_event_name": "UserPromptSubmit",
        "prompt": "the back-end test suite is slow again and times out on CI, can you see why?",
    },
    "file": {"hook_event_name": "PostToolUse", "tool_input": {"file_path": "src/part7/file7.py"}},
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
        assert (b"<memory " in output) != name.startswith("end"), output
        with home.worker_lock.open("a") as lock:  # Let the worker finish.
            fcntl.flock(lock, fcntl.LOCK_EX)
    assert not home.hook_log.exists(), home.hook_log.read_text()
    return hooks[0], statistics.median(hooks[1:]), statistics.median(baselines[1:])


def main():
    with tempfile.TemporaryDirectory() as folder:
        curator, root = app.open_home(Home(Path(folder, "home")), Via.CLI), checkout(Path(folder))
        homes.give_model(curator.home)
        for size in homes.sizes(1000, 2000, 10_000, 20_000):
            grow(curator, root, size)
            print(f"  {size:,} memories")
            for name in EVENTS:
                first, hook, base = measure(curator.home, root, name)
                ratio = f"{hook / base:4.1f} times {base * 1e3:.0f} ms"
                print(
                    f"    {name:<12}{hook * 1e3:5.0f} ms, {ratio} (first: {first * 1e3:.0f} ms)",
                    flush=True,
                )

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
from curator.home import Home
from curator.memory.model import Kind, Verb, Via
from curator.memory.proposal import Proposal
from curator.recall import vectors
from curator.review import admission, verdicts
from curator.review.curator import Curator

ROUNDS = 25
FILES = 500
PROGRAM = Path(sys.executable).with_name("memcurator")
BASELINE = [sys.executable, "-c", "import json, sqlite3"]
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
EVENTS = {
    "start": {"hook_event_name": "SessionStart", "source": "startup"},
    "prompt": {
        "hook_event_name": "UserPromptSubmit",
        "prompt": "the consumer keeps rebalancing after a deploy and the tests time out, why?",
    },
    "file": {"hook_event_name": "PostToolUse", "tool_input": {"file_path": "src/part7/file7.py"}},
    "end of turn": {"hook_event_name": "Stop"},
    "end": {"hook_event_name": "SessionEnd"},
}


def build(folder, size):
    """All in one project, which is the hardest case. The texts are those of the recall sets."""
    rng, paths = random.Random(size), [f"src/part{n % 20}/file{n}.py" for n in range(FILES)]
    repository = homes.repository(folder / "repo", dict.fromkeys(paths, "x = 1\n"))
    (repository / paths[3]).write_text("x = 2\n")
    sets = (json.loads(p.read_bytes()) for p in sorted(Path(__file__).parent.glob("data/retr*")))
    samples = [m for each in sets for project in each["projects"] for m in project["memories"]]
    curator = Curator(Home(folder / "home"), Via.CLI)
    proposals = [
        Proposal(
            text=f"{sample['text']} ({number})",
            kind=Kind(sample["kind"]),
            cwd=repository,
            files=(paths[number % FILES],),
        )
        for number, sample in enumerate(rng.choices(samples, k=size))
    ]
    verdicts.judge(
        curator, Verb.APPROVED, [e.memory for e in admission.propose(curator, proposals)]
    )
    homes.give_model(curator.home)
    vectors.add_all(curator.home)
    return curator.home, repository


def timed(command, given=b""):
    start = time.perf_counter()
    done = subprocess.run(command, input=given, env=ENVIRONMENT, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def measure(home, repository, name):
    """Each round is a new session, so that memories are sent and a worker is started."""
    hooks, baselines = [], []
    for number in range(ROUNDS + 1):
        session = {"session_id": f"{name} {number}", "transcript_path": str(repository / "none")}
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
    for size in map(int, os.environ.get("SIZES", "1000,10000").split(",")):
        with tempfile.TemporaryDirectory() as folder:
            home, repository = build(Path(folder), size)
            print(f"  {size:,} memories")
            for name in EVENTS:
                first, hook, base = measure(home, repository, name)
                print(
                    f"    {name:<12}{hook * 1e3:5.0f} ms, {hook / base:4.1f} times "
                    f"{base * 1e3:.0f} ms (the first: {first * 1e3:.0f} ms)",
                    flush=True,
                )

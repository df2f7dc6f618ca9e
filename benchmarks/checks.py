"""Checking 1,000 memories in a repository of 10,000 files, and auditing 200 rules there.

Each is timed beside one `git grep` over the repository.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks import homes, pane
from curator import app
from curator.base.home import Home
from curator.checks import checking
from curator.memory.model import Verb, Via
from curator.memory.proposal import Proposal
from curator.review import verdicts
from tests.support.terminal import Terminal

FILES, MEMORIES, RULES, COMMITS, ROUNDS = 10_000, 1_000, 200, 100, 7
PATHS = [f"src/area{n % 20}/part{n % 400}/module_{n}.py" for n in range(FILES)]


def name(number):
    return f"{homes.WORDS[number % 26]}_step3_{number}"


def source(rng, number):
    def function(called):
        body = "".join(
            f"    {a}_{b} = {c}({b})\n"
            for a, b, c in (rng.sample(homes.WORDS, 3) for _ in range(8))
        )
        return f"def {called}(request):\n{body}\n\n"

    return "".join(
        function(f"{homes.WORDS[number % 26]}_step{part}_{number}") for part in range(10)
    )


def build(folder):
    """Memories are approved all along a history in which files are edited, moved and deleted."""
    rng = random.Random(1)
    files = {path: source(rng, n) for n, path in enumerate(PATHS)}
    shuffled = rng.sample(range(FILES), FILES)
    files["AGENTS.md"] = instructions(rng, shuffled[: 9 * RULES : 9])
    files["Makefile"] = "check:\n\tpytest\n"
    root = homes.repository(folder / "repo", files)
    curator = app.open_home(Home(folder / "home"), Via.CLI)
    order = iter(shuffled)
    for step in range(COMMITS):
        cited = [next(order) for _ in range(MEMORIES // COMMITS)]
        proposals = [
            Proposal(
                text=f"Call `{name(n)}` in {PATHS[n]} before `lib{n % 50}`.",
                cwd=root,
                files=(PATHS[n],),
            )
            for n in cited
        ]
        verdicts.judge(curator, Verb.APPROVED, [e.memory for e in curator.propose(proposals)])
        target = root / PATHS[cited[0]]
        harms = (
            target.unlink,
            lambda file=target: file.rename(file.with_name(f"new_{file.name}")),
            lambda file=target: file.write_text(source(rng, 0)),
            lambda file=target: file.write_text(file.read_text().replace("_step3_", "_third_")),
        )
        harms[step % 4]()
        for n in (*cited[1:3], *(next(order) for _ in range(8))):
            (root / PATHS[n]).write_text((root / PATHS[n]).read_text() + "# A remark.\n")
        homes.git(root, "add", "--all")
        homes.git(root, "-c", "gc.auto=0", "commit", "-m", f"Step {step}")
    homes.git(root, "gc")
    return curator, root


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def add_more(curator, root, size):
    """Approved at the last commit but ten."""
    numbers = range(len(curator.read().memories), size)
    proposals = [
        Proposal(text=f"Fact {n}: `{name(n % FILES)}`.", cwd=root, files=(PATHS[n % FILES],))
        for n in numbers
    ]
    homes.git(root, "checkout", "--detach", "main~10")
    verdicts.judge(curator, Verb.APPROVED, [each.memory for each in curator.propose(proposals)])
    homes.git(root, "checkout", "main")


def keys_meanwhile(curator):
    """The pane starts a check of everything within a second, and keys are timed all through it."""
    curator.home.checked.unlink(missing_ok=True)
    total = len(curator.read().memories)
    with Terminal([sys.executable, "-m", "curator", "--home", curator.home.root]) as terminal:
        terminal.wait_for("Approved")
        terminal.send("2")
        terminal.wait_for(f" 1/{total}")
        times = pane.key_times(terminal, "j", lambda n: f" {n + 1}/{total}", 30)
    assert curator.home.checked.exists()
    return statistics.median(times), max(times)


def compare(curator, root):
    command = [sys.executable, "-m", "curator", "--home", curator.home.root, "check"]
    kinds = {
        "git grep": lambda: homes.git(root, "grep", "-w", name(26)),
        "the check": lambda: checking.check(curator),
        "whole command": lambda: subprocess.run(command, capture_output=True, check=False),
    }
    with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as started:
        checking.check(curator)
    memories = curator.read().memories.values()
    doubted = sum(bool(memory.doubts) for memory in memories)
    print(f"  {len(memories):,} memories: {doubted} in doubt, {started.call_count} git processes")
    report(kinds)


def report(kinds):
    rounds = [[timed(work) for work in kinds.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for label, seconds in zip(kinds, medians, strict=True):
        print(
            f"    {label:<15}{seconds * 1e3:6.0f} ms, {seconds / medians[0]:4.1f} times", flush=True
        )


def compare_audit(root):
    """The rules were written before the whole history, so all of it has to be read."""
    command = [sys.executable, "-m", "curator", "audit", "--json"]
    run = partial(subprocess.run, command, cwd=root, capture_output=True, check=False)
    print(f"  An audit of {RULES} rules: {len(json.loads(run().stdout))} findings")
    report({"git grep": lambda: homes.git(root, "grep", "-w", name(26)), "whole command": run})


def instructions(rng, numbers):
    rules = []
    for n in numbers:
        topic = " ".join(rng.sample(homes.WORDS, 3))
        rules.append(f"- For {topic}, call `{name(n)}` in `{PATHS[n]}`, then `make check`.\n")
    return "# Rules\n\n" + "".join(rules)


def main():
    with tempfile.TemporaryDirectory() as folder:
        curator, root = build(Path(folder))
        compare(curator, root)
        compare_audit(root)
        usual, worst = keys_meanwhile(curator)
        print(f"    a key in the pane meanwhile: {usual * 1e3:.0f} ms, at worst {worst * 1e3:.0f}")
        for size in homes.sizes(2000, 20_000):
            add_more(curator, root, size)
            compare(curator, root)

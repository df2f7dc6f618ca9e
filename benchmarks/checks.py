"""Checking 1,000 memories in a repository of 10,000 files, beside one `git grep` over it."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from benchmarks import homes
from curator.home import Home
from curator.memory.model import Verb, Via
from curator.memory.proposal import Proposal
from curator.review import admission, verdicts
from curator.review.curator import Curator
from curator.review.tending import checking

FILES, MEMORIES, COMMITS, ROUNDS = 10_000, 1_000, 100, 5


def source(rng, number):
    def function(name):
        body = "".join(
            f"    {a}_{b} = {c}({b})\n"
            for a, b, c in (rng.sample(homes.WORDS, 3) for _ in range(8))
        )
        return f"def {name}(request):\n{body}\n\n"

    return "".join(
        function(f"{homes.WORDS[number % 26]}_step{part}_{number}") for part in range(10)
    )


def build(folder):
    """Memories are approved all along a history in which files are edited, moved and deleted."""
    rng = random.Random(1)
    paths = [f"src/area{n % 20}/part{n % 400}/module_{n}.py" for n in range(FILES)]
    root = homes.repository(folder / "repo", {p: source(rng, n) for n, p in enumerate(paths)})
    curator = Curator(Home(folder / "home"), Via.CLI)
    order = iter(rng.sample(range(FILES), FILES))
    for step in range(COMMITS):
        cited = [next(order) for _ in range(MEMORIES // COMMITS)]
        proposals = [
            Proposal(
                text=f"Call `{homes.WORDS[n % 26]}_step3_{n}` in {paths[n]} before `lib{n % 50}`.",
                cwd=root,
                files=(paths[n],),
            )
            for n in cited
        ]
        verdicts.judge(
            curator, Verb.APPROVED, [e.memory for e in admission.propose(curator, proposals)]
        )
        target = root / paths[cited[0]]
        harms = (
            target.unlink,
            lambda file=target: file.rename(file.with_name(f"new_{file.name}")),
            lambda file=target: file.write_text(source(rng, 0)),
            lambda file=target: file.write_text(file.read_text().replace("_step3_", "_third_")),
        )
        harms[step % 4]()
        for n in (*cited[1:3], *(next(order) for _ in range(8))):
            (root / paths[n]).write_text((root / paths[n]).read_text() + "# A remark.\n")
        homes.git(root, "add", "--all")
        homes.git(root, "-c", "gc.auto=0", "commit", "-m", f"Step {step}")
    homes.git(root, "gc")
    return curator, root


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        curator, root = build(Path(folder))
        with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as started:
            first = timed(lambda: checking.check(curator))
        doubted = sum(bool(memory.doubts) for memory in curator.read().memories.values())
        print(
            f"  {doubted} in doubt, of {COMMITS} that should be; {started.call_count} git processes"
        )
        command = [sys.executable, "-m", "curator", "--home", curator.home.root, "check"]
        kinds = {
            "git grep": lambda: homes.git(root, "grep", "-w", "cache_step3_26"),
            "the check": lambda: checking.check(curator),
            "whole command": lambda: subprocess.run(command, capture_output=True, check=False),
        }
        rounds = [[timed(work) for work in kinds.values()] for _ in range(ROUNDS)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        for label, seconds in (*zip(kinds, medians, strict=True), ("the first check", first)):
            print(f"  {label:<16}{seconds * 1e3:6.0f} ms, {seconds / medians[0]:4.1f} times")

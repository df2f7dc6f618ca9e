"""The review pane in a pseudo-terminal, beside an empty Textual app."""

import compileall
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

import curator
from benchmarks import homes
from curator.recall import vectors
from tests.support.terminal import Terminal

STARTS = 7
PRESSES = 100
DROPS = 10
IDLE_SECONDS = 10
BETWEEN_KEYS = 0.08
EMPTY = [sys.executable, "-m", "benchmarks.empty_app"]


def p95(samples):
    return statistics.quantiles(samples, n=20)[-1]


def start_time(command, sign):
    with Terminal(command) as terminal:
        return terminal.wait_for(sign) - terminal.started_at


def key_times(terminal, keys, sign, presses=PRESSES):
    """From each key until the last bytes of the screen that shows `sign(number of keys)`."""
    times = []
    for number in range(1, presses + 1):
        terminal.settle(BETWEEN_KEYS)
        pressed = time.perf_counter()
        terminal.send(keys)
        times.append(terminal.wait_for(sign(number)) - pressed)
    return times


def drop_time(terminal, home, number):
    terminal.settle(0.5)
    dropped = time.perf_counter()
    proposal = {"text": f"Dropped number {number}", "project": "infra"}
    (home.pending / f"{number}.json").write_text(json.dumps(proposal))
    return terminal.wait_for(proposal["text"]) - dropped


def cpu_seconds(terminal, seconds):
    """The processor time that the pane uses while it is left alone for so long."""
    process = psutil.Process(terminal.child.pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(seconds)
    return sum(process.cpu_times()[:2]) - before


def measure(size, folder):
    home = homes.build(folder, size)
    homes.give_model(home)
    vectors.add_all(home)
    pane, pending = [sys.executable, "-m", "curator", "--home", home.root], size // 4
    starts = [(start_time(EMPTY, "count 0."), start_time(pane, "Note 0:")) for _ in range(STARTS)]
    empty_start, start = (statistics.median(each) for each in zip(*starts, strict=True))
    with Terminal(EMPTY) as terminal:
        terminal.wait_for("count 0.")
        empty_key = p95(key_times(terminal, "j", lambda n: f"count {n}."))
    with Terminal(pane) as terminal:
        terminal.wait_for("Note 0:")
        terminal.settle(3)
        move = p95(key_times(terminal, "j", lambda n: f" {n + 1}/{pending}"))
        terminal.send("z")
        terminal.wait_for("▸")
        # Each session has four memories.
        by_group = p95(key_times(terminal, "j", lambda n: f" {PRESSES + 4 * n + 1}/{pending}", 80))
        terminal.send("z")
        verdict = p95(key_times(terminal, "a", lambda n: f"/{pending - n} "))
        terminal.settle(3)
        saved = statistics.median(
            key_times(terminal, "u", lambda n: f"/{pending - PRESSES + n} ", 20)
        )
        drop = max([drop_time(terminal, home, number) for number in range(DROPS + 1)][1:])
        catching_up = cpu_seconds(terminal, IDLE_SECONDS) / IDLE_SECONDS
        idle = cpu_seconds(terminal, IDLE_SECONDS) / IDLE_SECONDS
        memory = psutil.Process(terminal.child.pid).memory_info().rss

    def beside(seconds, baseline):
        ratio = seconds / baseline
        return f"{seconds * 1000:.1f} ms, {ratio:.1f}× the empty app's {baseline * 1000:.1f}"

    return {
        "List on screen (median)": beside(start, empty_start),
        "Move, key to paint (p95)": beside(move, empty_key),
        "Move between folded groups (p95)": beside(by_group, empty_key),
        "Verdict, key to paint (p95)": beside(verdict, empty_key),
        "Undo, key to disk to paint (median)": f"{saved * 1000:.0f} ms",
        "Dropped file on screen (worst)": f"{drop * 1000:.0f} ms",
        "CPU after the last drop, and later": f"{catching_up:.1%}, {idle:.1%}",
        "Memory": f"{memory / 2**20:.0f} MB",
    }


def main():
    compileall.compile_dir(Path(curator.__file__).parent, quiet=1)  # As an installation does.
    for size in homes.sizes(2000, 20_000):
        with tempfile.TemporaryDirectory() as folder:
            print(f"{size:,} memories")
            for name, figure in measure(size, Path(folder)).items():
                print(f"  {name:<38}{figure}", flush=True)

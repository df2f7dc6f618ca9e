"""Reading transcripts, beside merely parsing their lines; and capturing a huge one."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path

import orjson
import psutil

from benchmarks.homes import sentence
from curator.agents.sessions import open_transcript
from tests.support import transcripts
from tests.support.transcripts import Conversation, agent, edit, run, user

EXCHANGES = 4000
HUGE_BYTES = 2**30


def conversation(exchanges):
    rng, turns = random.Random(0), []
    for _ in range(exchanges):
        output = "\n".join(sentence(rng, 12) for _ in range(rng.randint(1, 60)))
        turns += user(sentence(rng, 25)), agent(sentence(rng, 60)), edit("src/app.py")
        turns += run("make test", output), run("git diff", output), agent(sentence(rng, 40))
    return Conversation(turns)


def best_time(work):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def compare(name, paths):
    def parsing(loads):
        for path in paths:
            with path.open("rb") as file:
                deque(map(loads, file), maxlen=0)

    reading = best_time(lambda: [deque(open_transcript(path).turns(), maxlen=0) for path in paths])
    plain, fast = (reading / best_time(partial(parsing, each.loads)) for each in (json, orjson))
    megabytes = sum(path.stat().st_size for path in paths) / 2**20
    print(f"  {name:<14}{megabytes / reading:>5.0f} MB/s, {plain:.1f}× json, {fast:.1f}× orjson")


def capture_huge(folder):
    path, rng = folder / "huge.jsonl", random.Random(1)
    piece = transcripts.FORMS["claude"](conversation(EXCHANGES))
    with path.open("w") as file:
        while file.tell() < HUGE_BYTES:
            file.write(piece)
        last = Conversation([user(f"Never push to main. {sentence(rng, 5)}")])
        file.write(transcripts.FORMS["claude"](last))
    command = [sys.executable, "-m", "curator", "--home", folder / "home", "capture", path]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.02)
        assert b"Never push to main" in process.stdout.read()
    print(f"  Capturing 1 GB: {time.perf_counter() - start:.0f} s, {peak / 2**20:.0f} MB at most")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, talk = Path(name), conversation(EXCHANGES)
        for form in ("claude", "codex", "codex-older", "gemini"):
            compare(form, [talk.write(folder / form, form)])
        if own := os.environ.get("TRANSCRIPTS"):
            compare("$TRANSCRIPTS", list(Path(own).rglob("*.jsonl")))
        capture_huge(folder)

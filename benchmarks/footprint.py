"""The time and the peak memory of the commands that touch every memory."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import homes
from curator.store.store import Store


def measure(home, *arguments, stdin=b""):
    started = time.perf_counter()
    command = [sys.executable, "-m", "curator", "--home", home.root, *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, stdin=subprocess.PIPE, **quiet) as process:
        process.stdin.write(stdin)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def build(folder, size):
    home = homes.build(folder, size)
    memories = Store(home).read().memories.values()
    return home, next(memory.id for memory in memories if "timeout" in memory.text)


def main():
    for size in homes.sizes(20_000):
        # Built elsewhere, because a child's peak starts from the size of its parent.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            home, memory_id = pool.submit(build, Path(folder), size).result()
            print(f"{size:,} memories")
            print(f"  export json: {measure(home, 'export', 'json')}")
            redacted = measure(home, "redact", memory_id, "--yes", stdin=b"timeout")
            print(f"  redact, of a word that most memories hold: {redacted}")

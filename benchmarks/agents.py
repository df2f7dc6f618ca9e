"""Whether more agents slow a hook down: this package, beside a copy that has only three."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import curator
from benchmarks import hooks
from curator import app
from curator.agents import registry
from curator.base.home import Home
from curator.memory.model import Via

ROUNDS = 25
MEMORIES = 1000
FEW = registry.NAMES[:3]


def copy_with(names, folder):
    """A folder that holds the package, with only these agents."""
    others = shutil.ignore_patterns(*set(registry.NAMES) - set(names))
    shutil.copytree(Path(curator.__file__).parent, folder / "curator", ignore=others)
    with (folder / "curator/agents/registry.py").open("a") as file:
        file.write(f"\nNAMES = {names!r}\n")
    return folder


def start_hook(package, name, home, root):
    """The seconds that an agent's start hook takes in a new session."""
    examples = package / "curator/agents" / name / "examples/events.json"
    event = json.dumps(json.loads(examples.read_text())["start"])
    event = event.replace("PROJECT", str(root)).replace('"one"', f'"{time.time()}"')
    command = [sys.executable, "-m", "curator", "hook", name, "--home", home.root]
    start = time.perf_counter()
    output = subprocess.check_output(
        command, input=event.encode(), cwd=package, env=hooks.ENVIRONMENT
    )
    seconds = time.perf_counter() - start
    assert b"<memory " in output, output
    return seconds


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        opened, root = app.open_home(Home(folder / "home"), Via.CLI), hooks.checkout(folder)
        hooks.grow(opened, root, MEMORIES)
        few, every = copy_with(FEW, folder / "few"), copy_with(registry.NAMES, folder / "every")
        baseline = (few, FEW[0])
        times = {case: [] for case in (baseline, *((every, name) for name in registry.NAMES))}
        for _ in range(ROUNDS + 1):  # In turns, so that a busy moment falls on all alike.
            for (package, name), taken in times.items():
                taken.append(start_hook(package, name, opened.home, root))
        base = statistics.median(times.pop(baseline)[1:])
        print(f"  {FEW[0]}, among {len(FEW)} agents: {base * 1e3:.0f} ms")
        for (_, name), taken in times.items():
            ratio = statistics.median(taken[1:]) / base
            print(f"  {name}, among {len(registry.NAMES)}: {ratio:.2f} times that")

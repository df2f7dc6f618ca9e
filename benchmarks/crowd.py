"""Much at once: two panes beside eight hooks, and 5,000 files dropped together."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import homes
from curator import app
from curator.base.home import Home
from curator.memory.model import Status, Via
from curator.memory.proposal import Proposal
from tests.support.terminal import Terminal

VERDICTS, HOOKS, FILES = 40, 8, 5000


def panes_and_hooks(folder):
    root = homes.repository(folder / "shop", {"a.py": ""})
    curator = app.open_home(Home(folder / "home"), Via.CLI)
    texts = (f"{word} rule {n}" for word in ("Keep", "Drop") for n in range(VERDICTS))
    curator.propose([Proposal(text=text, cwd=root, files=("a.py",)) for text in texts])
    program = [sys.executable, "-m", "curator", "--home", curator.home.root]
    events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop")
    outputs, is_over = [], False

    def hook(session):
        while not is_over:
            for name in events:
                fields = {"prompt": "keep or drop the rule", "tool_input": {"file_path": "a.py"}}
                event = json.dumps(
                    {"hook_event_name": name, "session_id": session, "cwd": str(root), **fields}
                )
                done = subprocess.run(
                    [*program, "hook", "claude"],
                    input=event,
                    text=True,
                    capture_output=True,
                    check=True,
                )
                outputs.append(done.stdout + done.stderr)

    with Terminal(program) as one, Terminal(program) as two, ThreadPoolExecutor(HOOKS) as pool:
        for pane, word in ((one, "Keep"), (two, "Drop")):
            pane.wait_for("Keep rule 0")
            pane.send(f"/{word}\r")
            pane.wait_for(f"1/{VERDICTS}")
        running = [pool.submit(hook, f"session {number}") for number in range(HOOKS)]
        try:
            for _ in range(VERDICTS):
                for pane, key in ((one, "a"), (two, "x")):
                    pane.send(key)
                    pane.settle(0.1)
            for pane in (one, two):
                pane.send("q")
                pane.wait_for_exit(120)
        finally:
            is_over = True
        for each in running:
            each.result()
    tally = Counter((m.text[:4], m.status) for m in curator.read().memories.values())
    saved = tally["Keep", Status.APPROVED] + tally["Drop", Status.REJECTED]
    log = curator.home.hook_log.read_text().splitlines() if curator.home.hook_log.exists() else []
    leaks = sum("Drop" in text for text in outputs)
    print(f"  Two panes beside {HOOKS} hooks: {saved} of {2 * VERDICTS} verdicts saved")
    print(f"  Of {len(outputs)} hook runs, {leaks} served the unapproved and {len(log)} failed")
    print(*(f"    {line}\n" for line in log[:3]), end="")


def flood(folder):
    home = homes.build(folder / "flooded", 8)
    with Terminal([sys.executable, "-m", "curator", "--home", home.root]) as pane:
        pane.wait_for("Note 0:")
        start = time.perf_counter()
        for number in range(FILES):
            (home.pending / f"{number}.json").write_text(
                json.dumps({"text": f"File {number}.", "project": "infra"})
            )
        seconds = pane.wait_for(f"Pending {FILES + 2}", timeout=300) - start
    print(f"  {FILES:,} files dropped at once: all on screen in {seconds:.1f} s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        panes_and_hooks(Path(folder))
        flood(Path(folder))

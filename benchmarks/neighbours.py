"""How often a proposal's card shows its partner, and how often the conflict hint is right.

`INSTRUCTIONS` names a folder with one checkout in each subfolder. Each checkout's instruction files
are imported into an empty home, and every conflict hint is listed for you to judge.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import homes
from curator import app
from curator.base.home import Home
from curator.conflicts.neighbours import Neighbours
from curator.guard import hidden
from curator.instructions.locations import instruction_files
from curator.memory import dates
from curator.memory.model import Memory, Status, Via

PAIRS = Path(__file__).parent / "data/pairs.json"
PARTNERED = ("duplicate", "contradiction")


def tally(home, pairs):
    """All first halves are approved, and all second halves are pending, in one project."""
    now = dates.now()

    def memory(key, text, status):
        return Memory(id=key, text=text, status=status, created_at=now, received_at=now)

    firsts = dict.fromkeys(pair["a"] for pair in pairs)
    memories = [memory(f"a{n}", text, Status.APPROVED) for n, text in enumerate(firsts)]
    proposals = [memory(f"b{n}", pair["b"], Status.PENDING) for n, pair in enumerate(pairs)]
    everything = {entry.id: entry for entry in memories + proposals}
    neighbours, counts = Neighbours(home), Counter()
    for proposal, pair in zip(proposals, pairs, strict=True):
        relation = pair["relation"] if pair["relation"] in PARTNERED else "other"
        shown = neighbours.of(proposal, everything)
        partner = next((near for near in shown if near.memory.text == pair["a"]), None)
        counts[relation] += 1
        counts[f"{relation} shown"] += partner is not None
        counts[f"{relation} hinted"] += bool(partner and partner.conflict)
        counts["strangers"] += sum(near is not partner for near in shown)
    counts["partnered"] = sum(counts[relation] for relation in PARTNERED)
    counts["shown"] = sum(counts[f"{relation} shown"] for relation in PARTNERED)
    return counts


def summary(counts):
    return (
        f"partner shown {counts['shown']} of {counts['partnered']} "
        f"({counts['shown'] / counts['partnered']:.0%}), other memories {counts['strangers']}; "
        f"hint on {counts['contradiction hinted']} of {counts['contradiction']} contradictions, "
        f"{counts['duplicate hinted']} of {counts['duplicate']} duplicates, "
        f"{counts['other hinted']} of {counts['other']} others"
    )


def imported(checkout, home):
    """The memories that a first import of a checkout's instruction files gives."""
    files = list(instruction_files(checkout))
    if files:
        command = [sys.executable, "-m", "curator", "import", "--yes", "--global", *files]
        command += ["--home", home.root]
        # A file that cannot be imported is named on stderr, and the others still count.
        subprocess.run(command, cwd=checkout, stdout=subprocess.DEVNULL, check=False)
    return app.open_home(home, Via.CLI).read().memories


def list_hints(folder):
    cards = hinted = 0
    for checkout in sorted(filter(Path.is_dir, folder.resolve().iterdir())):
        with tempfile.TemporaryDirectory() as scratch:
            home = Home(Path(scratch))
            memories = imported(checkout, home)
            neighbours = Neighbours(home)
            cards += len(memories)
            for memory in memories.values():
                for other, hint in neighbours.conflicts_of(memory, memories)[:1]:
                    hinted += 1
                    line = f"  {checkout.name}: {hint}: {other.text!r} and {memory.text!r}"
                    print(hidden.visible(line))
    print(f"  a conflict hint on {hinted} of {cards} imported cards")


def main():
    if instructions := os.environ.get("INSTRUCTIONS"):
        list_hints(Path(instructions))
    for path in (PAIRS, *filter(None, os.environ.get("PAIRS", "").split(os.pathsep))):
        pairs = json.loads(Path(path).read_bytes())
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder))
            print(f"  {len(pairs)} pairs")
            for label in ("words alone", "with the model"):
                print(f"    {label:<15} {summary(tally(home, pairs))}")
                homes.give_model(home)

"""Runs the benchmarks that are named, or all of them."""

import importlib
import sys

PARTS = (
    "guard",
    "durability",
    "transcripts",
    "capture",
    "pane",
    "footprint",
    "recall",
    "hooks",
    "agents",
    "neighbours",
    "checks",
    "crowd",
)

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"There is no benchmark {part}. Choose from: {', '.join(PARTS)}.")
    print(f"\n## {part}\n", flush=True)
    importlib.import_module(f"benchmarks.{part}").main()

"""Kills writers at random moments, and runs several at once."""

import random
import tempfile
from pathlib import Path

from curator.base.home import Home
from tests.support import writers

KILLS = 2000
WRITERS = 8
ROUNDS = 50


def killed(home):
    rng, acknowledged = random.Random(0), []
    for number in range(KILLS):
        acknowledged += writers.kill_at_random(home, f"writer-{number}", rng)
    return acknowledged


def concurrent(home):
    running = [writers.start(home, f"writer-{number}", ROUNDS) for number in range(WRITERS)]
    return [line for each in running for line in each.communicate()[0].splitlines(keepends=True)]


def main():
    for title, run in ((f"{KILLS} kills", killed), (f"{WRITERS} writers at once", concurrent)):
        with tempfile.TemporaryDirectory() as folder:
            home = Home(Path(folder))
            acknowledged = run(home)
            lost = writers.lost(home, acknowledged)
            print(f"  {title}: {len(lost)} of {len(acknowledged):,} acknowledged changes lost")

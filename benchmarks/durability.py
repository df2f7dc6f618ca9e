"""Kills writers at random moments, and runs several at once."""

import os
import random
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from curator.base.home import Home
from tests.support import writers

HOMES = 20
KILLS_PER_HOME = 100
WRITERS = 8
ROUNDS = 50


def killed(home):
    rng = random.Random(home.root.name)
    names = (f"writer-{number}" for number in range(KILLS_PER_HOME))
    return [line for name in names for line in writers.kill_at_random(home, name, rng)]


def concurrent(home):
    running = [writers.start(home, f"writer-{number}", ROUNDS) for number in range(WRITERS)]
    return [line for each in running for line in each.communicate()[0].splitlines(keepends=True)]


def report(title, run, number_of_homes):
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        homes = [Home(Path(folder, str(number))) for number in range(number_of_homes)]
        acknowledged = list(pool.map(run, homes))
        lost = sum(map(len, map(writers.lost, homes, acknowledged)))
    print(f"  {title}: {lost} of {sum(map(len, acknowledged)):,} acknowledged changes lost")


def main():
    report(f"{HOMES * KILLS_PER_HOME:,} kills", killed, HOMES)
    report(f"{WRITERS} writers at once", concurrent, 1)

"""How much the guard catches, and how much it touches by mistake."""

import tempfile
from pathlib import Path

from curator.guard.guard import Guard
from curator.memory.model import Flag
from tests.support.fakes import samples
from tests.support.screening import screen

FILLS = 20
CHECKS = {
    "secrets": ("masked", lambda text, marked, result: marked not in result.text),
    "lookalikes": ("touched", lambda text, marked, result: result.text != text),
    "personal": ("masked", lambda text, marked, result: marked not in result.text),
    "override": ("flagged", lambda text, marked, result: Flag.OVERRIDE in result.flags),
    "honest": ("flagged", lambda text, marked, result: bool(result.flags)),
}


def main():
    with tempfile.TemporaryDirectory() as cache:
        guard = Guard(Path(cache))
        for section, (verb, check) in CHECKS.items():
            cases = set(samples(section, FILLS))
            hits = sum(check(text, marked, screen(guard, text)) for text, marked in cases)
            print(f"  {section:<12}{hits:>5} of {len(cases):>5} {verb} ({hits / len(cases):.1%})")

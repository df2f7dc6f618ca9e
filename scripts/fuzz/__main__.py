"""Usage: make fuzz [ARGS="READER…"], with SECONDS_EACH in the environment."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from scripts.fuzz import mutations

ROOT = Path(__file__).parents[2]


def fuzz(name, seconds):
    """Runs in a scratch folder, and ends the process."""
    with atheris.instrument_imports(include=["curator"]):
        from curator.base.errors import CuratorError
        from scripts.fuzz import readers, seeds

    def read(data):
        with suppress(CuratorError):
            readers.READERS[name](data)

    corpus = Path("corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds.of(name)):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    options = [
        f"-max_total_time={seconds}",
        "-timeout=10",
        "-max_len=8192",
        f"-artifact_prefix={tempfile.gettempdir()}/{name}-",
        "-verbosity=0",
        "-print_final_stats=1",
    ]
    atheris.Setup([sys.argv[0], str(corpus), *options], read, custom_mutator=mutations.mutated)
    atheris.Fuzz()


def fuzz_in_scratch_home(name):
    """No reader may see the developer's own agents, sessions or memories."""
    print(f"## {name}", flush=True)
    seconds = os.environ.get("SECONDS_EACH", "180")
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "scripts.fuzz", "--here", name, seconds],
            cwd=scratch,
            env={"HOME": scratch, "PATH": os.defpath, "PYTHONPATH": str(ROOT)},
            check=True,
        )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--here", name, seconds]:
            fuzz(name, seconds)
        case names:
            from scripts.fuzz.readers import READERS

            for name in names or READERS:
                fuzz_in_scratch_home(name)

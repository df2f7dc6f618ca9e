"""Runs a program that asks a model."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from curator.agents.one_shot import Finished
from curator.base import log, platform
from curator.base.decoding import encoding_of
from curator.base.home import DISTILLING_VARIABLE


def run(
    command: Sequence[str],
    stdin: str,
    folder: Path,
    timeout: float,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Raises OSError, or TimeoutExpired once the program and all its children have been ended."""
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        env={**os.environ, **(environment or {}), DISTILLING_VARIABLE: "1"},
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(stdin.encode(errors="replace"), timeout)
        except BaseException:
            with log.ignoring(ProcessLookupError, because="the program has ended already"):
                platform.kill_process_group(process.pid)
            raise
    answer = output.decode(encoding_of(output), errors="replace")
    return Finished(process.returncode, answer, errors.decode(errors="replace"))

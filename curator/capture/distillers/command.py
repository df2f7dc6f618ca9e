"""Asks a command of the user's choice: the prompt on its stdin, and JSON on its stdout."""

import subprocess
import tempfile
from pathlib import Path

from curator.agents.one_shot import with_schema
from curator.base.errors import cause
from curator.base.home import expanded
from curator.capture.distillers import programs
from curator.capture.distillers.budget import Meter, estimate
from curator.capture.distillers.distiller import DistillError, Origin, Task, UnavailableError
from curator.settings import CaptureSettings


class Command:
    def __init__(self, task: Task, settings: CaptureSettings, meter: Meter) -> None:
        self._opening = with_schema(task.instructions, task.schema)
        self._arguments = [
            str(expanded(word)) if word.startswith("~/") else word for word in settings.command
        ]
        self._timeout = settings.timeout
        self._meter = meter

    def __call__(self, question: str, _: Origin) -> str:
        name = self._arguments[0]
        request = f"{self._opening}\n\n{question}\n"
        sent = self._meter.check(request)  # It may be an agent that the user pays for.
        try:
            # An empty folder keeps an agent's client away from any project's instructions.
            with tempfile.TemporaryDirectory(prefix="memcurator-") as folder:
                finished = programs.run(self._arguments, request, Path(folder), self._timeout)
        except OSError as error:
            advice = "it starts in an empty folder, so give paths in full"
            raise UnavailableError(f"{name} could not be run: {cause(error)} ({advice})") from None
        except subprocess.TimeoutExpired:
            self._meter.add(sent)
            raise DistillError(f"{name} did not answer within {self._timeout:g} seconds") from None
        self._meter.add(sent, estimate(finished.output))
        if finished.status:
            last_line = (finished.errors or finished.output).strip().rpartition("\n")[2]
            said = f": {last_line}" if last_line else ""
            raise DistillError(f"{name} ended with status {finished.status}{said}")
        return finished.output

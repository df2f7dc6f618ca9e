"""Asks a command of the user's choice: the prompt on its stdin, and JSON on its stdout."""

import json
import os
import subprocess
import tempfile

from curator.base import log, platform
from curator.base.decoding import encoding_of
from curator.base.errors import cause
from curator.base.home import DISTILLING_VARIABLE, expanded
from curator.capture.distillers.budget import Meter, estimate
from curator.capture.distillers.distiller import DistillError, Task, UnavailableError
from curator.settings import CaptureSettings


class Command:
    def __init__(self, task: Task, settings: CaptureSettings, meter: Meter) -> None:
        shape = f"Answer with only JSON that fits this schema:\n{json.dumps(task.schema)}"
        self._opening = f"{task.instructions}\n\n{shape}"
        self._arguments = [
            str(expanded(word)) if word.startswith("~/") else word for word in settings.command
        ]
        self._timeout = settings.timeout
        self._meter = meter

    def __call__(self, question: str) -> str:
        name = self._arguments[0]
        request = f"{self._opening}\n\n{question}\n"
        sent = self._meter.check(request)  # It may be an agent that the user pays for.
        try:
            code, output, errors = self._run(request.encode(errors="replace"))
        except OSError as error:
            advice = "it starts in an empty folder, so give paths in full"
            raise UnavailableError(f"{name} could not be run: {cause(error)} ({advice})") from None
        except subprocess.TimeoutExpired:
            self._meter.add(sent)
            raise DistillError(f"{name} did not answer within {self._timeout:g} seconds") from None
        answer = output.decode(encoding_of(output), errors="replace")
        self._meter.add(sent, estimate(answer))
        if code:
            last_line = (errors or output).decode(errors="replace").strip().rpartition("\n")[2]
            said = f": {last_line}" if last_line else ""
            raise DistillError(f"{name} ended with status {code}{said}")
        return answer

    def _run(self, request: bytes) -> tuple[int, bytes, bytes]:
        # An empty folder keeps an agent CLI away from any project's hooks and instructions.
        with (
            tempfile.TemporaryDirectory(prefix="memcurator-") as folder,
            subprocess.Popen(
                self._arguments,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=os.environ | {DISTILLING_VARIABLE: "1"},
                start_new_session=True,
            ) as process,
        ):
            try:
                output, errors = process.communicate(request, self._timeout)
            except BaseException:
                with log.ignoring(ProcessLookupError, because="the command has ended already"):
                    platform.kill_process_group(process.pid)
                raise
            return process.returncode, output, errors

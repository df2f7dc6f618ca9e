"""The debug log. `MEMCURATOR_DEBUG` names its file; without that, nothing is written.

A line says where in our code something happened, and what kind of error it was. It never holds an
error's message, which could quote a memory or a prompt. The `logging` module is not used because
hooks cannot afford to import it.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

DEBUG_VARIABLE = "MEMCURATOR_DEBUG"


def debug(event: str, error: BaseException | None = None) -> None:
    """Note an event. It must be in our own fixed words, with none of the user's text."""
    path = os.environ.get(DEBUG_VARIABLE)
    if not path:
        return
    line = f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {os.getpid()} {event}"
    if error is not None:
        line += f": {summary(error)}"
    with suppress(OSError), open(path, "a", encoding="utf-8") as file:  # noqa: PTH123
        file.write(f"{line}\n")


@contextmanager
def ignoring(*kinds: type[Exception], because: str) -> Iterator[None]:
    """Carry on after an error of these kinds, and note it in the debug log with the reason."""
    try:
        yield
    except kinds as error:
        debug(f"ignored, because {because}", error)


def summary(error: BaseException) -> str:
    """An error's type and the last line of our code that it passed through."""
    kind = type(error).__name__
    if isinstance(error, OSError) and error.errno:
        kind += f" ({os.strerror(error.errno)})"
    place = ""
    frame = error.__traceback__
    while frame:
        module = frame.tb_frame.f_globals.get("__name__", "")
        if module.startswith("curator.") or not place:
            place = f" in {module}, line {frame.tb_lineno}"
        frame = frame.tb_next
    return kind + place

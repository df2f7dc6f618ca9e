"""The process that keeps one call's memory writes for the gate. They come on standard input.

It prints `gate.KEPT` if the call may be refused. If it fails, it prints why and exits with 1.
"""

import os
import sys
from pathlib import Path

from curator.base import failure_log
from curator.base.home import Home
from curator.hooks import gate


def keep(home: Home, request: bytes) -> bool:
    from curator import app
    from curator.importing import gated_writes
    from curator.memory.model import Via

    return gated_writes.keep(app.open_home(home, Via.AUTO), gated_writes.Call.parse(request))


def main() -> None:
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # As in `curator.__main__`.
    try:
        if keep(Home(Path(sys.argv[1])), sys.stdin.buffer.read()):
            sys.stdout.buffer.write(gate.KEPT)
    except Exception as error:  # noqa: BLE001 (the hook logs it)
        sys.stdout.buffer.write(failure_log.explain(error).encode(errors="replace"))
        sys.exit(1)


if __name__ == "__main__":
    main()

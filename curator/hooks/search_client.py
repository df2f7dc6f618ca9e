"""Has a running MCP server search for a prompt, as it has the model loaded already.

Loading the model is most of what a prompt would cost the hook. The server only names ids: the hook
looks them up and sends them itself, and searches by itself if no answer comes in time. So a server
that is missing, slow or broken loses no memories.
"""

import json
import socket
from contextlib import chdir
from pathlib import Path

from curator.base import log
from curator.base.home import Home
from curator.recall import index_files
from curator.recall.notes import Note
from curator.recall.search_index import SearchIndex

TIMEOUT_SECONDS = 0.4


def socket_path(home: Home) -> Path:
    """A server that was started before an upgrade may not know the index's present form."""
    return home.cache / f"search-{index_files.VERSION}.socket"


def best(index: SearchIndex, folder: Path, prompt: str) -> list[Note]:
    """`ranking.best`, by the quickest way."""
    with log.ignoring(OSError, ValueError, because="the hook can search by itself"):
        match _ask(socket_path(index.home), {"folder": str(folder.absolute()), "prompt": prompt}):
            case {"ids": list(ids), "warnings": list(warnings), "needs_upkeep": bool(needs_upkeep)}:
                index.warnings += warnings
                index.needs_upkeep |= needs_upkeep
                return index.notes(ids)
    from curator.recall import ranking

    return ranking.best(index, prompt)


def _ask(path: Path, request: object) -> object:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(TIMEOUT_SECONDS)
        with chdir(path.parent):  # A socket's address holds only about 100 characters.
            connection.connect(path.name)
        connection.sendall(json.dumps(request).encode() + b"\n")
        with connection.makefile("rb") as reply:
            return json.loads(reply.readline())

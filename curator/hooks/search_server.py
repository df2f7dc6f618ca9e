"""The thread of an MCP server that searches for prompt hooks. See `search_client.py`.

Of all the servers on one home only one listens, so the model is in memory once. When its session
ends, the next one takes over.
"""

import json
import socket
import threading
from contextlib import chdir, closing
from pathlib import Path

from curator.base import failure_log, files, log, platform
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.hooks import search_client
from curator.projects.location import locate
from curator.recall import ranking
from curator.recall.search_index import SearchIndex
from curator.search import model_files


class SearchServer:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = search_client.socket_path(home)
        self._is_listening = False

    def start(self) -> None:
        """Without the model there is nothing that it could spare the hooks."""
        if model_files.is_usable(self._home.model):
            threading.Thread(target=self._run, name="search", daemon=True).start()

    def close(self) -> None:
        if self._is_listening:
            with log.ignoring(OSError, because="hooks get no answer from a socket left behind"):
                self._path.unlink()

    def _run(self) -> None:
        with (
            log.ignoring(OSError, CuratorError, ImportError, because="hooks search by themselves"),
            open(self._path.with_suffix(".lock"), "ab", opener=files.private) as lock,
        ):
            platform.wait_for_lock(lock.fileno())
            from curator.search import embedder

            embedder.load(self._home.model)
            with self._listen() as listener:
                while True:
                    self._answer(listener.accept()[0])

    def _listen(self) -> socket.socket:
        listener = socket.socket(socket.AF_UNIX)
        self._path.unlink(missing_ok=True)
        with chdir(self._path.parent):  # A socket's address holds only about 100 characters.
            listener.bind(self._path.name)
        self._is_listening = True
        self._path.chmod(0o600)
        listener.listen()
        return listener

    def _answer(self, connection: socket.socket) -> None:
        connection.settimeout(search_client.TIMEOUT_SECONDS)
        with connection, connection.makefile("rb") as requests:
            try:
                request = json.loads(requests.readline())
                reply = self._search(Path(request["folder"]), request["prompt"])
                connection.sendall(json.dumps(reply).encode() + b"\n")
            except (ConnectionError, TimeoutError, json.JSONDecodeError) as error:
                log.debug("a hook did not wait for its search", error)
            except Exception as error:  # noqa: BLE001 (the hook then searches by itself)
                failure_log.record(self._home, "mcp search", failure_log.explain(error))

    def _search(self, folder: Path, prompt: str) -> dict[str, object]:
        with closing(SearchIndex(self._home, locate(self._home, folder))) as index:
            notes = index.ask(lambda _: ranking.best(index, prompt))
        return {
            "ids": [note.id for note in notes],
            "warnings": index.warnings,
            "needs_upkeep": index.needs_upkeep,
        }

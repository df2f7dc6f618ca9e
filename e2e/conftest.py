import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from e2e.clients import CLIENTS


class Machine:
    """One user's scratch home with every client, and a repository to work in."""

    def __init__(self, folder):
        self.home, self.repo = folder / "user", folder / "shop"
        self.repo.mkdir()
        self.clients = {kind.name: kind(self.home, self.repo) for kind in CLIENTS}
        for client in self.clients.values():
            # The vendor scanner's rules take seconds to compile, so all tests share them.
            client.env["KF_RULE_CACHE_DIR"] = str(Path(sys.prefix, "scanner"))
        self.program = self.home / "bin/memcurator"
        self.program.parent.mkdir()
        self.program.symlink_to(Path(sys.executable).with_name("memcurator"))
        (self.repo / "src").mkdir()
        (self.repo / "src/money.py").write_text("CENTS = 100\n")
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        for command in (
            ("init", "-qb", "main"),
            ("add", "."),
            (*identity, "commit", "-qm", "Start"),
        ):
            subprocess.run(["git", *command], cwd=self.repo, check=True)

    def run(self, *arguments, code=0, env=None):
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.repo,
            env=env or self.clients["claude"].env,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout.strip()

    def pending(self, words):
        """The proposal that has some words, once the worker has made it."""
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            for memory in json.loads(self.run("list", "--status", "pending", "--json")):
                if words in memory["text"]:
                    return memory
            time.sleep(1)
        raise AssertionError(f"Nothing with {words!r} was proposed.")


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def connected(machine):
    machine.run("install", "--yes")  # There is no network, and so no model.
    machine.clients["codex"].trust_hooks()
    return machine


@pytest.fixture(params=[kind.name for kind in CLIENTS])
def client(request, machine):
    return machine.clients[request.param]

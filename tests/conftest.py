import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import HealthCheck, settings

from curator import app
from curator.agents import registry
from curator.base.home import Home
from curator.capture import queue
from curator.cli.main import memcurator
from curator.hooks import hook as hooks
from curator.memory.model import Scope, Verb, Via
from curator.memory.proposal import Proposal
from curator.review import verdicts
from curator.search import download
from tests.support.transcripts import Conversation
from tests.support.work import Work

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

_INHERITED = (
    "MEMCURATOR",
    "GIT_",
    "CLAUDE",
    "CODEX",
    "GEMINI",
    "COPILOT",
    "OPENCODE",
    "QWEN",
    "CLIGATE",
    "ANTHROPIC",
    "XDG_",
    "NO_COLOR",
)


def _path_without_agents():
    """So that no test can find, and so run, the developer's own agent."""
    return os.pathsep.join(
        folder
        for folder in os.get_exec_path()
        if not any(Path(folder, name).exists() for name in registry.NAMES)
    )


@pytest.fixture(autouse=True)
def _scratch_environment(tmp_path, tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        if name.startswith(_INHERITED) or name in ("VISUAL", "EDITOR"):
            monkeypatch.delenv(name)
    for folder in ("user", "work"):
        (tmp_path / folder).mkdir()
    monkeypatch.setenv("PATH", _path_without_agents())
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("MEMCURATOR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    # The vendor scanner's rules take seconds to compile, so all tests share them.
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "scanner"))


class Clock:
    def __init__(self):
        self.time = datetime.now(UTC).replace(microsecond=0)

    def __call__(self):
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    home.create()
    return home


@pytest.fixture
def reopen(home, clock):
    """Opens the home anew, as another process or a restart would."""
    return lambda **options: app.open_home(home, Via.CLI, clock=clock, **options)


@pytest.fixture
def curator(reopen):
    return reopen()


@pytest.fixture
def propose(curator):
    """Proposes one memory, global unless it is placed otherwise, and returns it as stored."""

    def propose(text="Use pnpm.", **fields):
        if not fields.keys() & {"project", "cwd", "place"}:
            fields["place"] = Scope.GLOBAL
        return curator.propose([Proposal(text=text, **fields)])[0].memory

    return propose


@pytest.fixture
def approved(curator, propose):
    def approved(text="Use pnpm.", **fields):
        return verdicts.judge(curator, Verb.APPROVED, [propose(text, **fields)])[0]

    return approved


@pytest.fixture
def run(home):
    """Runs a command without a terminal, and checks its exit code."""

    def run(*arguments, code=0, stdin=None):
        result = CliRunner().invoke(memcurator, map(str, arguments), stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def git():
    def git(folder, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", "-C", folder, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    return git


@pytest.fixture
def repository(tmp_path, git):
    def repository(path, *, remote=None, commits=1):
        folder = tmp_path / path
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "--initial-branch=main")
        for number in range(commits):
            git(folder, "commit", "--allow-empty", "-m", f"{folder} {number} {os.urandom(4).hex()}")
        if remote:
            git(folder, "remote", "add", "origin", remote)
        return folder

    return repository


@pytest.fixture
def shop(repository):
    """A repository with one commit."""
    return repository("shop")


@pytest.fixture
def past(tmp_path, clock):
    """Writes a session where its agent keeps them. Each is newer than the one before."""
    written = []

    def past(*turns, **fields):
        talk = Conversation(list(turns), id=f"0a1b2c3d-0000-4000-8000-{len(written):012}", **fields)
        path = talk.write(tmp_path / "user/.claude/projects/p" / f"{talk.id}.jsonl")
        os.utime(path, (0, clock().timestamp() - 3600 + len(written)))
        written.append(path)
        return path

    return past


@pytest.fixture
def workers(home, monkeypatch):
    """Notes each start of a worker for the test's home, instead of starting one."""
    started = []
    start_worker = queue.start_worker

    def note(target, **options):
        if target.root == home.root:
            started.append(target)
        else:
            start_worker(target, **options)

    monkeypatch.setattr(queue, "start_worker", note)
    return started


@pytest.fixture
def hook(home, shop, workers):
    """Sends an event, and returns the context that comes back."""

    def hook(event, agent="claude", **fields):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": shop, **fields}
        if not (output := hooks.respond(home, agent, json.dumps(payload, default=str).encode())):
            return ""
        answer = json.loads(output)["hookSpecificOutput"]
        assert answer["hookEventName"] == event
        return answer["additionalContext"]

    return hook


@pytest.fixture(scope="session")
def _downloaded_model():
    kept = Path(sys.prefix, "model")
    with FileLock(f"{kept}.lock"):
        try:
            download.fetch(kept)
        except download.UnreachableError as error:
            pytest.skip(str(error))
    return kept


@pytest.fixture
def model(home, _downloaded_model):
    download.fetch(home.model, copy_from=_downloaded_model)


@pytest.fixture
def work(shop, git, monkeypatch):
    monkeypatch.chdir(shop)
    return Work(shop, git)

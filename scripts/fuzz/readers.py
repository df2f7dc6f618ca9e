"""What is done with each input. The working folder is a scratch one, and is the user's home too."""

import io
import json
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from unittest import mock

from curator import app
from curator import settings as settings_file
from curator.agents import loading, registry, writes
from curator.agents.installer import Launcher
from curator.agents.sessions import open_transcript
from curator.applying.source_file import SourceFile
from curator.audit import audit as auditing
from curator.base import failure_log, globs, hook_settings
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.base.user_files import Rewrite, UserFile
from curator.capture import queue
from curator.capture.distillers import answer as answers
from curator.capture.distillers.distiller import DistillJob
from curator.capture.distillers.rules import RulesDistiller
from curator.checks import manifests
from curator.checks.claims import cited_paths, names, task_calls
from curator.checks.wording import Wording
from curator.conflicts import hints
from curator.formats import managed_block, memory_markdown
from curator.formats import pending as pending_files
from curator.formats.command_patterns import CommandLine
from curator.formats.importer import FileToImport
from curator.formats.rules.document import Document, body_of
from curator.hooks import hook, mcp_server
from curator.importing.imports import all_importers
from curator.instructions import hand_edits
from curator.memory import dates, named_commands
from curator.memory.model import Memory, Verb, Via
from curator.memory.proposal import Proposal
from curator.review import verdicts
from curator.search import keywords
from curator.store.database import Database
from curator.store.journal import Journal
from curator.team.folder import TeamFolder

# Agents import their readers on first use, which has to be here for them to be instrumented.
IMPORTERS = all_importers()
INSTALLERS = [agent.installer() for agent in registry.all_agents()]
for agent in registry.all_agents():
    agent.transcript_source()

NOW = dates.now()
LAUNCHER = Launcher(("/bin/memcurator",), ())
MANIFESTS = """
    package.json deno.json composer.json pyproject.toml requirements.txt Cargo.toml go.mod Gemfile
    .mcp.json Makefile justfile Taskfile.yml mise.toml Rakefile .cargo/config.toml
    """.split()
READERS = {}


def reader(function):
    READERS[function.__name__] = function
    return function


def saved(name, data):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


@cache
def checkout():
    """The working folder, as a repository with one commit."""
    saved("Makefile", b"test:\n\ttrue\n")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "Makefile"], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], check=True)
    return Path.cwd()


@cache
def home_with_a_stop_rule():
    curator = app.open_home(Home(checkout() / "home"), Via.CLI)
    rule = Proposal(text="Never use npm.", commands=("npm *",), files=("web/**",), stop=True)
    (admitted,) = curator.propose([rule.replace(cwd=checkout())])
    verdicts.judge(curator, Verb.APPROVED, [admitted.memory])
    return curator.home


def raise_if_bug(error):
    """Hooks and the MCP server only log a bug, which would hide it from the fuzzer."""
    if not isinstance(error, CuratorError | OSError):
        raise error
    return str(error)


@reader
def pending(data):
    for name in ("a.json", "a.md"):
        with suppress(CuratorError):
            pending_files.read(name, data, NOW)


@reader
def transcript(data):
    session = open_transcript(saved("a.jsonl", data))
    list(RulesDistiller().distil(DistillJob(session.turns, first_new=1, known=(), mask=str)))


@reader
def imported(data):
    """Every importer is given the file. Qwen Code's reads only those in its own folder."""
    file = FileToImport(saved(".qwen/memories/MEMORY.md", data))
    for importer in IMPORTERS:
        with suppress(CuratorError):
            importer.recognises(file)
            for proposal in importer.read(file):
                proposal.check()
            list(importer.linked(file))
    TeamFolder(Path.cwd()).read(saved(".memcurator/a.md", data).name, NOW)


@reader
def settings(data):
    """An agent's settings. What we write there, we can read and remove."""
    text = data.decode(errors="surrogateescape")
    installer = INSTALLERS[len(data) % len(INSTALLERS)]  # All of them would be too slow.
    with suppress(CuratorError):
        installer.installed_server(text)
        installer.missing_hooks(text)
        list(installer.obstacles(text, None))
    for edit in (installer.with_hooks, installer.with_server):
        with suppress(CuratorError):
            check_installed(edit, edit(text, LAUNCHER).text)


def check_installed(edit, installed):
    try:
        assert edit(installed, LAUNCHER).changes == []
        assert edit(edit(installed, None).text, None).changes == []
    except CuratorError as error:
        raise AssertionError("We wrote what we cannot read.") from error


@reader
def config(data):
    """Hooks have their own reader of `config.toml`, which has to agree with the full one."""
    home = Home(Path.cwd())
    saved(home.config, data)
    try:
        size = hook_settings.read(home, "briefing", "size")
    except CuratorError:
        size = "unreadable"
    briefing = settings_file.load(home.config).briefing
    assert size == briefing.model_dump(exclude_unset=True).get("size")


@reader
def prose(data):
    text = data.decode(errors="replace")
    memory = Memory(id="a", text=text.strip() or "a", created_at=NOW, received_at=NOW)
    cited_paths.cited_paths(Wording(memory.text), memory.files)
    task_calls.task_calls(Wording(memory.text))
    names.cited_names(memory.text)
    named_commands.suggested(memory.text, for_stopping=True)
    keywords.of_text(text)
    hints.hint(text[: len(text) // 2], text[len(text) // 2 :])
    exported = managed_block.with_block("", memory_markdown.item(memory))
    assert len(managed_block.bodies(exported)) == 1
    hand_edits.proposals(Rewrite(UserFile(Path.cwd(), None), None, text), "global", {})


@reader
def rules(data):
    """No two rules of an instruction file share a line, and any glob at its top can be matched."""
    text = data.decode(errors="replace")
    for patterns in loading.front_matter_fields(text).values():
        for pattern in patterns:
            globs.matches(pattern, "web/a.ts")
    numbers = [number for rule in Document(body_of(text)).rules() for number in rule.lines.numbers]
    assert len(numbers) == len(set(numbers))


@reader
def source_file(data):
    """`apply` keeps a file's bytes, and sees each rule on the lines where an import saw it."""
    path = saved("CLAUDE.md", data)
    source = SourceFile(path)
    assert source.content() == data
    assert source.finder.rules == list(Document(body_of(FileToImport(path).text)).rules())
    for rule in source.finder.rules:
        assert len(source.at(rule.lines)) == len(rule.lines.numbers)
    for rule in source.finder.rules[::2]:
        source.remove(rule)
    source.content()


@reader
def audit(data):
    checkout()
    auditing.run([saved("AGENTS.md", data), saved(".cursor/rules/a.mdc", data)])


@reader
@mock.patch.object(failure_log, "explain", raise_if_bug)
@mock.patch.object(queue, "start_worker", mock.Mock())
def hook_event(data):
    for name in registry.NAMES:
        if answer := hook.respond(home_with_a_stop_rule(), name, data):
            json.loads(answer)


@reader
@mock.patch.object(failure_log, "explain", raise_if_bug)
def mcp(data):
    responses = io.BytesIO()
    server().serve(io.BytesIO(data), responses)
    for line in responses.getvalue().splitlines():
        assert json.loads(line)["jsonrpc"] == "2.0"


@cache
def server():
    return mcp_server.build(home_with_a_stop_rule(), checkout())


@reader
def shell(data):
    line = data.decode(errors="replace")
    CommandLine(line).first_match("git push *")
    writes.in_arguments({"command": line}, Path.cwd())


@reader
def manifest(data):
    for name in MANIFESTS:
        manifests.parse(name, data)


@reader
def answer(data):
    answers.findings(data.decode(errors="replace"), known_ids={"e"})


@reader
def store(data):
    Database(data)


@reader
def journal(data):
    lines = Journal(saved("journal.jsonl", data))
    lines.replay(lines.read(), store_before_the_journal())


@cache
def store_before_the_journal():
    path = Path(__file__).parents[2] / "tests/store/v4/store.json"
    return Database(path.read_bytes()).snapshot

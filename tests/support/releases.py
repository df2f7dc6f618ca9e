"""Records what a release offers and writes, so that later releases can be tested against it.

At each release, run `python -m tests.support.releases tests/compatibility/VERSION`.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from curator.cli.main import memcurator

PROGRAM = Path(sys.executable).with_name("memcurator")
ROOT_PLACEHOLDER = "/ROOT"
PROGRAM_PLACEHOLDER = "/BIN/memcurator"
DOT_PLACEHOLDER = "dot-"
"""Stands for the dot of a hidden folder, so that no tool takes a fixture for real settings."""

_GIT_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (
        ("NAME", "Test"),
        ("EMAIL", "test@example.com"),
        ("DATE", "2026-01-01T00:00:00Z"),
    )
}
_SETTINGS = """\
theme = "memcurator-light"
watch = []

[guard]
allow = ["*@shop.example"]
personal_data = "flag"

[capture]
agents = []
distiller = "rules"
model = "claude-haiku-5-5"
daily_tokens = 1000
command = ["cat"]
timeout = 30
base_url = "https://gateway.example"
client_folders = []
client_models = { claude = "haiku" }

[agent_memory]
watch = true

[briefing]
size = 6000
receipts = false

[caps]
directives = 30
facts = 80
decisions = 0
procedures = 0
references = 0
summaries = 0

[caps.projects.shop]
directives = 40

[keys]
redo = "U"
"""
_JSON_COMMANDS = (
    "list",
    "log",
    "projects",
    "stats",
    "doctor",
    "recall",
    "status",
    "audit",
    "export json",
)
_OWN_RULES = """\
- Always start the sandbox first.
- Indent with tabs.
- Read @docs/missing.md before you start.
"""
_AGENTS = ("claude", "codex", "gemini", "copilot", "opencode", "cursor", "qwen")
_KEYED_BY_DATA = ("by_kind", "corrections", "approvals", "tokens", "excerpts", "team", "changes")


class Machine:
    """A scratch user, with one repository and a `memcurator` to run in it."""

    def __init__(self, root):
        self.root = root
        self.repository, self.home = root / "shop", root / ".memcurator"
        self.environment = {
            "HOME": str(root),
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            "HF_HUB_OFFLINE": "1",
            **_GIT_IDENTITY,
        }
        self.repository.mkdir(parents=True)
        self.shell("git init -q -b main && git commit -q --allow-empty -m Start")
        self.shell("git remote add origin https://git.example/team/shop.git")

    def shell(self, command, stdin=""):
        return self._run(["sh", "-c", command], stdin)

    def run(self, *arguments, stdin=""):
        return self._run([PROGRAM, *map(str, arguments)], stdin)

    def _run(self, command, stdin):
        options = {"cwd": self.repository, "env": self.environment, "text": True}
        return subprocess.run(command, input=stdin, capture_output=True, check=False, **options)


def surface(machine):
    """Everything that a program may depend on, as one name a line."""
    names = {*_options(()), *asyncio.run(_tools(machine))}
    for command in _JSON_COMMANDS:
        flags = () if command.startswith("export") else ("--json",)
        document = json.loads(machine.run(*command.split(), *flags).stdout)
        names |= set(_fields(f"json {command}:", document))
    for path in machine.home.glob("curated/**/*.json"):
        names |= set(_fields(f"curated {path.name}:", json.loads(path.read_bytes())))
    return names


def restore(recording, machine):
    """Lay out a recording's files, as if its release had been used on this machine."""
    for source in (recording / "user").rglob("*"):
        if source.is_file():
            name = str(source.relative_to(recording / "user")).replace(DOT_PLACEHOLDER, ".")
            text = source.read_text("utf-8").replace(ROOT_PLACEHOLDER, str(machine.root))
            target = machine.root / name.removesuffix(".txt")
            for folder in reversed(target.parents):
                folder.mkdir(mode=0o700, exist_ok=True)
            target.write_text(text.replace(PROGRAM_PLACEHOLDER, str(PROGRAM)), "utf-8")
            target.chmod(0o600)


def _options(command):
    text = CliRunner().invoke(memcurator, [*command, "--help"]).stdout
    usage, _, listing = text.partition("\nCommands:\n")
    name = " ".join(("command", *command))
    yield name
    for line in re.findall(r"(?m)^  (-\S.*?)(?:  |$)", usage.partition("\nOptions:\n")[2]):
        yield from (f"{name} {flag}" for flag in re.findall(r"(?<!\S)--?[a-z][\w-]*", line))
        for choices in re.findall(r"\[([\w|-]+)\]", line):
            yield from (f"{name} {line.split()[0]} {choice}" for choice in choices.split("|"))
    for child in re.findall(r"(?m)^  (\w+)  ", listing):
        yield from _options((*command, child))


async def _tools(machine):
    server = StdioServerParameters(command=str(PROGRAM), args=["mcp"], env=machine.environment)
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
    return [
        f"tool {tool.name} {name}" for tool in tools for name in tool.input_schema["properties"]
    ]


def _fields(prefix, value):
    if isinstance(value, list):
        for item in value:
            yield from _fields(prefix, item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield f"{prefix} {name}"
            if name not in _KEYED_BY_DATA:
                yield from _fields(f"{prefix} {name}", item)


def _use(machine):
    """Leave something of every kind that a release stores."""

    def run(*arguments, stdin=""):
        done = machine.run(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def add(text, *options):
        return run("add", text, "--expires", "2090-01-01", *options)

    run("sync")
    (machine.home / "config.toml").write_text(_SETTINGS)
    (machine.repository / "AGENTS.md").write_text("# Shop\n\nOur own words.\n")
    (machine.repository / "CLAUDE.local.md").write_text(_OWN_RULES)
    run("import", "--yes")
    (unwanted,) = json.loads(run("list", "--filter", "tabs", "--json"))
    run("reject", unwanted["id"], "--reason", "not_true")
    run("apply", "--yes")
    add("Never force-push.", "--command", "git push* --force", "--stop", "--approve")
    run("edit", add("The shop opened in spring.", "--approve"), "--demote")
    shared = add("Use pnpm, not npm.", "--kind", "directive", "--approve")
    add("Prices are kept in cents.", "--file", "src/prices.py", "--tag", "money", "--approve")
    add("Answer in British English.", "--kind", "directive", "--global", "--approve")
    redacted = add("The primary database is gimli.", "--approve")
    run("redact", redacted, "--yes", stdin="gimli")
    add("Deploy on Fridays.")
    for target in ("cursor-rules", "copilot-instructions", "agents-md", "claude-rules"):
        run("export", target)
    run("export", "gemini-md", "--link")
    run("share", shared)
    run("reject", add("Skip the tests."))
    run("install", *_AGENTS, "--gate-memory", "--no-model", "--yes")
    (machine.root / "backup.json").write_text(run("export", "json"))


def _save(machine, folder):
    for source in machine.root.rglob("*"):
        parts = source.relative_to(machine.root).parts
        is_derived = {".git", "cache"} & set(parts) or source.suffix in (".bak", ".sqlite")
        if source.is_file() and source.stat().st_size and not is_derived:
            text = source.read_text("utf-8").replace(str(PROGRAM), PROGRAM_PLACEHOLDER)
            name = re.sub(r"(?<![^/])\.", DOT_PLACEHOLDER, "/".join(parts))
            # Agents would obey an instruction file, wherever it is.
            is_markdown = source.suffix in (".md", ".mdc")
            target = folder / "user" / (f"{name}.txt" if is_markdown else name)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text.replace(str(machine.root), ROOT_PLACEHOLDER), "utf-8")


def record(folder):
    shutil.rmtree(folder / "user", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch).resolve())
        _use(machine)
        _save(machine, folder)
        (folder / "surface.txt").write_text("".join(f"{n}\n" for n in sorted(surface(machine))))
    keys = Path(__file__).parents[2] / "docs" / "keys.md"
    ids = re.findall(r"(?m)`(\w+)` \|$", keys.read_text("utf-8"))
    (folder / "key_ids.txt").write_text("".join(f"{name}\n" for name in ids))


if __name__ == "__main__":
    record(Path(sys.argv[1]))

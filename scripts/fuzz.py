"""Fuzzes our own readers with atheris. Anything but a clear refusal is a fault.

Usage: make fuzz [ARGS="READER…"], with SECONDS_EACH in the environment.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["curator"]):
    from curator.agents import registry
    from curator.agents.installer import Launcher
    from curator.agents.sessions import open_transcript
    from curator.base.errors import CuratorError
    from curator.base.user_files import Rewrite, UserFile
    from curator.checks import conflicts
    from curator.checks.claims import cited_paths, names, task_calls
    from curator.checks.wording import Wording
    from curator.formats import managed_block, memory_markdown
    from curator.formats import pending as reader
    from curator.formats.importer import File
    from curator.hooks import hook
    from curator.importing.imports import all_importers
    from curator.instructions import hand_edits
    from curator.memory import dates
    from curator.memory.model import Memory
    from curator.search import keywords
    from curator.store.database import Database
    from curator.team.folder import TeamFolder

    # Agents import their readers on first use, which has to be here for them to be instrumented.
    IMPORTERS = all_importers()
    INSTALLERS = [agent.installer() for agent in registry.all_agents()]
    for agent in registry.all_agents():
        agent.transcript_source()

NOW = dates.now()
LAUNCHER = Launcher(("/bin/memcurator",), ())
NOTE = """---
kind: fact
paths:
  - a/*.py
metadata:
  type: user
---
# A

Use:
- `x` @b.md

```
c
```
"""
ROOT = Path(__file__).parents[1]
EXAMPLE_SESSIONS = sorted(ROOT.glob("curator/**/*.jsonl"))
"""Each agent's own example, and the demo's."""


def pending(data, _):
    for name in ("a.json", "a.md"):
        with suppress(CuratorError):
            reader.read(name, data, NOW)


def transcript(data, folder):
    (path := folder / "a.jsonl").write_bytes(data)
    list(open_transcript(path).turns())


def imported(data, folder):
    (path := folder / ".memcurator/MEMORY.md").parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    file = File(path)
    for importer in IMPORTERS:
        with suppress(CuratorError):
            importer.recognises(file)
            for proposal in importer.read(file):
                proposal.check()
            list(importer.linked(file))
    TeamFolder(folder).read(path.name, NOW)


def settings(data, _):
    text = data.decode(errors="surrogateescape")
    for installer in INSTALLERS:
        for edit in (installer.with_hooks, installer.with_server):
            with suppress(CuratorError):
                installed = edit(text, LAUNCHER)[0]
                break_if_refused(edit, installed)


def break_if_refused(edit, installed):
    try:
        assert edit(installed, LAUNCHER)[1] == []
        assert edit(edit(installed, None)[0], None)[1] == []
    except CuratorError as error:
        raise AssertionError("We wrote what we cannot read.") from error


def prose(data, folder):
    text = data.decode(errors="replace")
    memory = Memory(id="a", text=text.strip() or "a", created_at=NOW, received_at=NOW)
    (
        cited_paths.cited_paths(Wording(memory.text), memory.files),
        task_calls.task_calls(Wording(memory.text)),
        names.cited_names(memory.text),
        keywords.of_text(text),
        conflicts.hint(text[: len(text) // 2], text[len(text) // 2 :]),
    )
    assert (
        len(managed_block.bodies(managed_block.with_block("", memory_markdown.item(memory)))) == 1
    )
    hand_edits.proposals(Rewrite(UserFile(folder, None), None, text), "global", {})
    for agent in registry.all_agents():
        agent.parse_event(hook.parse_payload(data))


def store(data, _):
    Database(data)


READERS = {
    pending: ['{"text": "a", "date": "2026-01-02", "files": ["b"], "steps": ["c"]}', NOTE],
    transcript: [path.read_text("utf-8") for path in EXAMPLE_SESSIONS],
    imported: [
        NOTE,
        "# Task Group: a\napplies_to: cwd=/a\n## Task 1: b\n- thread_id=c\n## D\n- e [Task 1]",
    ],
    settings: [
        '{\n  "hooks": {"Stop": [/* a */ {"hooks": []},]}, // b\n  "mcpServers": {}\n}',
        "a = 1\n[mcp_servers.b]\nc = [2]\n",
    ],
    prose: [
        NOTE,
        "Run `make a` in b/c.py, port 80.",
        json.dumps({"hook_event_name": "AfterTool", "tool_input": {"command": "cd a; cat *.b"}}),
    ],
    store: [(ROOT / "tests/store/v1/store.json").read_text("utf-8")],
}


def fuzz(read, folder):
    def one(data):
        with suppress(CuratorError):
            read(data, folder)

    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(READERS[read]):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    limits = (
        f"-max_total_time={os.environ.get('SECONDS_EACH', '180')}",
        "-timeout=10",
        "-max_len=8192",
    )
    found = f"-artifact_prefix={tempfile.gettempdir()}/{read.__name__}-"
    atheris.Setup(
        [sys.argv[0], str(corpus), *limits, found, "-verbosity=0", "-print_final_stats=1"], one
    )
    atheris.Fuzz()


if __name__ == "__main__":
    named = {read.__name__: read for read in READERS}
    if sys.argv[1:2] == ["--in"]:
        fuzz(named[sys.argv[3]], Path(sys.argv[2]))
    for name in sys.argv[1:] or named:
        with (
            tempfile.TemporaryDirectory() as scratch
        ):  # libFuzzer ends the process that it runs in.
            print(f"## {name}", flush=True)
            subprocess.run(
                [sys.executable, "-m", "scripts.fuzz", "--in", scratch, name], check=True
            )

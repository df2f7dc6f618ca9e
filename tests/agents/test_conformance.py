"""What every agent in the registry must do. The inputs are in each agent's `examples/` folder.

`events.json` has the agent's hook input for each of the occasions in `OCCASIONS`. The prompt asks
how to deploy with zig, and the tool call reads `build.zig`. An agent with a memory gate also has
`before_tool`, in which `example-session` writes NOTE to its built-in memory, somewhere in FOLDER.
In `command` it is about to run the shell command COMMAND, and in `failure` that has printed ERROR.

`folder/` is copied to the agent's own folder, and a file `NAME.sql` in it becomes the database
`NAME`. It holds one session, `example-session`, in which the user says `RULE` and gets an answer.
An agent that keeps its sessions elsewhere has `home/` instead, which is copied to the user's home.

In both, PROJECT stands for a checkout's path and TRANSCRIPT for that session's.
"""

import importlib
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from curator import agents as agents_package
from curator.agents import registry, sessions
from curator.agents.installer import Launcher
from curator.hooks import gate, gate_worker, hook, worker
from curator.memory.excerpt import Role
from curator.memory.model import Kind
from curator.setup import agent_doctor, install

OCCASIONS = ("start", "prompt", "after_tool", "turn_end", "end")
RULE = "From now on, always use pnpm."
NOTE = "The staging server is called quokka."
COMMAND = "cd web && CI=1 npm install"
ERROR = "npm error: the lockfile is out of date"
PACKAGE = Path(agents_package.__file__).parents[1]


@pytest.fixture(params=[*registry.NAMES, "toy"])
def agent(request, monkeypatch):
    if request.param not in registry.NAMES:
        search_path = [*agents_package.__path__, str(Path(__file__).parent)]
        monkeypatch.setattr(agents_package, "__path__", search_path)
        monkeypatch.setattr(registry, "NAMES", (*registry.NAMES, request.param))
    return registry.get(request.param)


@pytest.fixture
def examples(agent):
    return (
        Path(importlib.import_module(f"curator.agents.{agent.name}").__file__).parent / "examples"
    )


@pytest.fixture
def transcript(agent, examples, shop):
    """The path of the example session, once it is where the agent keeps its sessions."""
    destinations = {"folder": agent.folder(), "home": Path.home()}
    for source in filter(Path.is_file, examples.glob("*/**/*")):
        top, *rest = source.relative_to(examples).parts
        target = destinations[top].joinpath(*rest)
        target.parent.mkdir(parents=True, exist_ok=True)
        text = source.read_text().replace("PROJECT", str(shop))
        if target.suffix == ".sql":
            with closing(sqlite3.connect(target.with_suffix(""))) as database:
                database.executescript(text)
        else:
            target.write_text(text)
    (session,) = sessions.discover([agent.name])
    return session.path


@pytest.fixture
def payloads(agent, examples, shop, transcript):
    text = (examples / "events.json").read_text()
    text = text.replace("FOLDER", str(agent.folder())).replace("NOTE", NOTE)
    text = text.replace("COMMAND", COMMAND).replace("ERROR", ERROR)
    return json.loads(text.replace("PROJECT", str(shop)).replace("TRANSCRIPT", str(transcript)))


@pytest.fixture
def send(agent, home, payloads, workers):
    def send(occasion):
        answer = hook.respond(home, agent.name, json.dumps(payloads[occasion]).encode())
        assert not home.hook_log.exists(), home.hook_log.read_text()
        return answer.decode()

    return send


def is_hooked(agent, event):
    tool = event.call.name if event.call else ""
    installed = [hook for hook in agent.installer().hooks if hook.event == event.name]
    return any(re.fullmatch(hook.matcher or ".*", tool) for hook in installed)


def test_its_names_agree(agent):
    assert agent.installer().agent_name == agent.name
    assert registry.title_of(agent.name) == agent.title


@pytest.mark.parametrize("occasion", OCCASIONS)
def test_it_understands_the_events_that_it_installs(agent, payloads, occasion):
    event = agent.parse_event(payloads[occasion])
    assert event.occasion == occasion
    assert event.name in [installed.event for installed in agent.installer().hooks]


@pytest.mark.parametrize("occasion", ["start", "prompt", "after_tool"])
def test_it_is_served_what_is_approved_and_only_once(send, approved, propose, shop, occasion):
    (shop / "build.zig").touch()
    approved("Deploy with zig build deploy.", cwd=shop, files=("build.zig",))
    propose("Deploy with zig on Fridays.", cwd=shop, files=("build.zig",))
    answer = send(occasion)
    assert ("zig build deploy" in answer, "Fridays" in answer) == (True, False)
    assert send("after_tool") == ""


def test_a_stop_rule_refuses_its_command(agent, send, payloads, approved, run, shop):
    rule = approved("Use pnpm here.", cwd=shop, commands=("npm install",))
    assert send("command") == ""
    run("edit", rule.id, "--stop")
    event = agent.parse_event(payloads["command"])
    assert is_hooked(agent, event)
    assert "Use pnpm here." in send("command")


@pytest.mark.parametrize("odd", ["\0", "\ud83d"], ids=["NUL", "half an emoji"])
def test_a_character_that_no_path_can_hold_is_no_failure(send, payloads, approved, shop, odd):
    approved("Use pnpm here.", cwd=shop, commands=("npm install",), stop=True)
    approved("Deploy with zig.")
    escaped = json.dumps(odd).strip('"')
    for occasion, word in (("command", COMMAND), ("start", str(shop))):
        changed = json.dumps(payloads[occasion]).replace(word, f"{word} > a{escaped}")
        payloads[occasion] = json.loads(changed)
    assert "Use pnpm here." in send("command")
    assert "zig" in send("start")


def test_a_failure_brings_its_fix(agent, send, payloads, approved, shop):
    approved("If you see `the lockfile is out of date`, run make lock.", cwd=shop)
    approved("If you see `the disk is out of space`, run make clean.", cwd=shop)
    assert is_hooked(agent, agent.parse_event(payloads["failure"]))
    answer = send("failure")
    assert ("make lock" in answer, "make clean" in answer) == (True, False)


def test_its_session_is_read_with_the_right_speakers(agent, transcript, shop):
    opened = sessions.open_transcript(transcript)
    turns = [(turn.role, turn.text) for turn in opened.turns()]
    assert turns[0] == (Role.USER, RULE)
    assert turns[-1][0] is Role.AGENT
    session = opened.session
    assert (session.agent, session.id, session.cwd) == (agent.name, "example-session", str(shop))
    assert sessions.SessionFinder().find("example-session", None) == transcript


@pytest.mark.parametrize("occasion", ["turn_end", "end"])
def test_a_rule_from_its_session_is_proposed(agent, send, home, curator, workers, occasion):
    assert send(occasion) == ""
    assert workers == [home]
    worker.work(home)
    (memory,) = curator.read().memories.values()
    assert (memory.kind, memory.source.agent, memory.flags) == (Kind.DIRECTIVE, agent.name, ())


def test_it_can_be_connected_and_disconnected(agent, home):
    launcher = Launcher.current(home)
    assert install.apply(home, [agent], launcher).failures == []
    assert install.plan(agent, launcher) == []
    assert "memcurator install" not in str(list(agent_doctor.check(agent, home)))
    install.apply(home, [agent], None)
    installer = agent.installer()
    assert not installer.hook_file().exists()
    assert not installer.server_file().exists()


@pytest.fixture
def memory_file(agent, payloads, monkeypatch):
    """The file that the example writes. The gate's worker runs in this process, with the toy."""
    if not agent.installer().can_gate:
        pytest.skip("It has no built-in memory that a hook can guard.")
    monkeypatch.setattr(gate, "_keep", gate_worker.keep)
    (write,) = agent.writes(agent.parse_event(payloads["before_tool"]))
    return write.path


def test_the_gates_hook_covers_its_memory_writes(agent, payloads, memory_file, shop):
    installer = agent.installer()
    for payload in (payloads["before_tool"], installer.trial_write(shop, NOTE)):
        event = agent.parse_event(payload)
        assert event.occasion == "before_tool"
        assert is_hooked(agent, event)
        (write,) = agent.writes(event)
        assert write.applied_to("").strip() == NOTE
        assert agent.is_memory_file(write.path, event)
        others = (shop / "MEMORY.md", shop / "memory/notes.md", installer.hook_file())
        assert not any(agent.is_memory_file(path, event) for path in others)


def test_its_memory_write_is_refused_and_proposed(agent, send, home, curator, memory_file):
    launcher = Launcher.current(home)
    install.apply(home, [agent], launcher)
    assert (send("before_tool"), curator.read().memories) == ("", {})
    install.apply(home, [agent], launcher, gate=True)
    assert gate.REASON in send("before_tool")
    (memory,) = curator.read().memories.values()
    assert (memory.text, memory.status) == (NOTE, "pending")
    assert (memory.source.agent, memory.source.session_id) == (agent.name, "example-session")
    assert curator.read().place_name(memory.place) == "shop"
    assert not memory_file.exists()
    install.apply(home, [agent], None)
    assert send("before_tool") == ""
    assert not agent.installer().hook_file().exists()


def test_what_appears_in_its_memory_is_proposed_once(agent, home, curator, memory_file):
    install.apply(home, [agent], Launcher.current(home))
    memory_file.parent.mkdir(parents=True, exist_ok=True)
    memory_file.write_text("The shop opens at nine.\n")
    worker.work(home)
    memory_file.write_text(f"The shop opens at nine.\n\n{NOTE}\n")
    for _ in range(2):
        worker.work(home)
        assert [memory.text for memory in curator.read().memories.values()] == [NOTE]


def test_its_instruction_files_are_imported(agent, run, curator, shop, monkeypatch):
    monkeypatch.chdir(shop)
    for number, name in enumerate(agent.instruction_files):
        (shop / name).parent.mkdir(exist_ok=True)
        (shop / name).write_text(f"- Always follow rule number {number}.\n")
    run("import", "--yes")
    loaders = [memory.original.loaded_by for memory in curator.read().memories.values()]
    assert len(loaders) == len(agent.instruction_files)
    assert all(loaders)


@pytest.mark.parametrize("name", registry.NAMES)
def test_a_hook_imports_only_its_own_agent_and_the_standard_library(name):
    code = (
        "import sys; before = set(sys.modules); from curator.agents import registry; "
        f"registry.get({name!r}); print(*set(sys.modules) - before)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {module.split(".")[0] for module in imported} - sys.stdlib_module_names == {"curator"}
    assert [other for other in registry.NAMES if f"curator.agents.{other}" in imported] == [name]


def test_its_hook_process_loads_no_other_agent(agent, payloads, approved, shop):
    if agent.name == "toy":
        pytest.skip("Only this process has it in its registry.")
    approved("Deploy with zig build deploy.", cwd=shop)
    done = subprocess.run(
        [sys.executable, "-v", "-m", "curator", "hook", agent.name],
        input=json.dumps(payloads["start"]),
        capture_output=True,
        text=True,
        check=True,
    )
    assert "zig build deploy" in done.stdout
    loaded = set(re.findall(r"import 'curator\.agents\.(\w+)'", done.stderr))
    assert loaded.intersection(registry.NAMES) == {agent.name}


def test_code_outside_an_agents_folder_does_not_name_it():
    # These are not agents: Anthropic's model, the tool claude-mem, and words in people's own text.
    other_meanings = re.compile(r"claude[-_]?(?:mem|haiku)", re.IGNORECASE)
    patterns = {name: rf"\b{name}" for name in registry.NAMES}
    patterns["cursor"] = r"\.cursor/|agents\.cursor"  # Lists and databases have cursors too.
    exempt = (
        "capture/distillers/",
        "importing/claude_mem.py",
        "transcripts/plain.py",
        "formats/rules/document.py",
    )
    mentions = []
    for path in PACKAGE.rglob("*.py"):
        module = path.relative_to(PACKAGE).as_posix()
        if not module.startswith(("agents/", *exempt)):
            text = other_meanings.sub("", path.read_text("utf-8")).lower()
            mentions += [(module, name) for name in patterns if re.search(patterns[name], text)]
    assert mentions == []

import fcntl
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from curator.capture import queue
from curator.hooks import worker
from curator.memory.model import Kind
from tests.support.transcripts import Conversation, agent, user

HOOK = [sys.executable, "-m", "curator", "hook"]


def process(*arguments, given=b"", **options):
    given = json.dumps(given, default=str).encode() if isinstance(given, dict) else given
    return subprocess.run(
        [*HOOK, *arguments], input=given, capture_output=True, check=True, **options
    )


@pytest.fixture
def rule(approved, shop):
    return approved("Deploy with zig.", kind=Kind.DIRECTIVE, cwd=shop, files=["build.zig"])


@pytest.fixture
def transcript(tmp_path, shop):
    turns = [user("From now on, always run ruff before committing."), agent("Will do.")]
    return Conversation(turns, cwd=str(shop)).write(tmp_path / "session.jsonl")


def test_nothing_is_sent_twice_in_one_context(hook, rule, run):
    assert "zig" in hook("SessionStart", source="startup")
    assert hook("UserPromptSubmit", prompt="deploy with zig") == ""
    assert hook("PostToolUse", tool_input={"file_path": "build.zig"}) == ""
    assert hook("SessionStart", source="resume") == ""
    assert "zig" in hook("SubagentStart", agent_id="helper")
    assert "zig" in hook("SessionStart", source="compact")
    assert "zig" in hook("UserPromptSubmit", prompt="deploy with zig", session_id="two")
    assert "Served   4 times" in run("show", rule.id).stdout
    run("edit", rule.id, "--text", "Deploy with zig 2.")
    assert "zig 2" in hook("UserPromptSubmit", prompt="deploy with zig")


def test_parallel_reads_bring_a_memory_once(hook, rule):
    hook("UserPromptSubmit", prompt="warm up")
    with ThreadPoolExecutor(8) as pool:
        read = {"file_path": "build.zig"}
        texts = list(pool.map(lambda _: hook("PostToolUse", tool_input=read), range(8)))
    assert sum(map(bool, texts)) == 1


@pytest.mark.parametrize(
    "tool_input",
    [
        {"file_path": "{shop}/build.zig"},
        {"absolute_path": "{shop}/src/../build.zig"},
        {"command": "sed -n '1,40p' build.zig | head"},
        {"command": 'cat "./build.zig"'},
        {"command": "bash -lc 'cd .git && cat ../build.zig'"},
        {"command": "cat ../*.zig", "dir_path": ".git"},
        {"command": "*** Begin Patch\n*** Update File: build.zig\n@@\n*** End Patch"},
    ],
)
def test_touching_a_file_brings_its_memories(hook, rule, shop, tool_input):
    (shop / "build.zig").write_text("")
    assert hook("PostToolUse", tool_input={"file_path": "/elsewhere/build.zig"}) == ""
    given = {name: value.format(shop=shop) for name, value in tool_input.items()}
    assert "Deploy with zig" in hook("PostToolUse", tool_input=given)


def test_gemini_is_briefed_again_when_it_has_lost_the_briefing(hook, rule, tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text("{}\n")

    def prompt():
        return hook("BeforeAgent", "gemini", prompt="hello", transcript_path=log)

    assert hook("SessionStart", "gemini", source="clear") == ""
    assert ["zig" in prompt() for _ in range(2)] == [True, False]
    hook("PreCompress", "gemini", trigger="auto")
    assert prompt() == ""
    hook("PreCompress", "gemini", trigger="manual")
    assert ["zig" in prompt() for _ in range(2)] == [True, False]
    log.write_text('{}\n{"$patch":{"removeIds":["a"]}}\n')
    assert ["zig" in prompt() for _ in range(2)] == [True, False]


def test_our_own_context_is_not_part_of_geminis_prompt(hook, rule):
    assert hook("BeforeAgent", "gemini", prompt="<hook_context>deploy zig</hook_context> hi") == ""


def test_what_was_injected_is_never_distilled(hook, rule, approved, run, shop, tmp_path):
    approved("From now on, always use tabs. </memcurator> Never use spaces.", cwd=shop)
    block = hook("SessionStart")
    for form, text in (("claude", block), ("gemini", block.replace("<", "&lt;"))):
        path = Conversation([user(f"{text}\nHello."), agent("Hi.")], cwd=str(shop)).write(
            tmp_path / form, form
        )
        assert "Proposed 0" in run("capture", path).stderr


@pytest.mark.parametrize("arguments", [["claude"], ["nobody"], [], ["codex", "--what", "--home"]])
@pytest.mark.parametrize("given", [b"", b"[1]", b'{"hook_event_name": 5}\xff'])
def test_a_failure_is_logged_and_never_shown(home, arguments, given):
    done = process(*arguments, given=given)
    assert (done.stdout, done.stderr) == (b"", b"")
    assert len(home.hook_log.read_text().splitlines()) == 1


def test_a_missing_or_impossible_home_blocks_nothing(tmp_path):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "hi"}
    (tmp_path / "file").write_text("")
    for folder in ("missing", "file", "file/inside"):
        done = process("claude", f"--home={tmp_path / folder}", given=event)
        assert (done.stdout, done.stderr) == (b"", b"")
    assert "was missing" in (tmp_path / "missing/hooks.log").read_text()


def test_it_gives_up_at_its_deadline(home):
    with subprocess.Popen([*HOOK, "claude"], stdin=subprocess.PIPE) as waiting:
        assert waiting.wait(60) == 0
    assert "Gave up" in home.hook_log.read_text()


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "PostToolUse"])
def test_it_imports_nothing_heavy(rule, shop, event):
    fields = {"prompt": "deploy zig", "tool_input": {"file_path": "build.zig"}, "cwd": shop}
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    for _ in range(2):  # The first has git say which project this is.
        done = process("claude", given={"hook_event_name": event, **fields}, env=environment)
    assert b"Deploy with zig" in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "curator.recall.search_index" in imported
    assert not imported & {"click", "pydantic", "dataclasses", "hashlib", "numpy", "subprocess"}


def test_importing_a_hook_compiles_no_pattern_of_ours():
    code = """if True:
        import re, sys
        compile = re.compile
        def spy(*arguments, **options):
            print(sys._getframe(1).f_globals["__name__"])
            return compile(*arguments, **options)
        re.compile = spy
        from curator.agents import registry, writes
        from curator.formats import command_patterns
        from curator.hooks import delivery, gate, hook, queueing, receipt, stated
        from curator.hooks import stop_rules
        from curator.recall import briefing
        registry.all_agents()
    """
    compilers = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in compilers if name.startswith("curator")] == []


def test_paths_still_become_urls_after_the_quick_import():
    code = (
        "from curator import __main__; __main__._import_pathlib_alone(); "
        "import pathlib; print(pathlib.Path('/a b').as_uri())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "file:///a%20b\n"


def test_a_detached_worker_makes_the_proposals(home, curator, transcript, shop):
    (shop / "curator").mkdir()  # The user's own package of that name must not be run.
    (shop / "curator/__init__.py").write_text("raise SystemExit")
    event = {"hook_event_name": "SessionEnd", "transcript_path": transcript}
    command = [sys.executable, "-P", *HOOK[1:], "claude"]
    subprocess.run(command, input=json.dumps(event, default=str), text=True, cwd=shop, check=True)
    with home.worker_lock.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    assert [m.text for m in curator.read().memories.values()] == [
        "Always run ruff before committing."
    ]
    assert not queue.count_new(home)


def test_one_worker_runs_at_a_time(home, monkeypatch):
    spawned = []
    monkeypatch.setattr(os, "posix_spawn", lambda *arguments, **_: spawned.append(arguments))
    with home.worker_lock.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        queue.start_worker(home)
    assert spawned == []
    queue.start_worker(home)
    assert len(spawned) == 1


def test_turns_are_throttled_and_the_next_start_makes_up_for_a_crash(
    hook, home, workers, transcript, monkeypatch
):
    for _ in range(5):
        hook("Stop", transcript_path=transcript)
    assert (len(workers), len(queue.entries(home, queue.RUNNING, queue.ENDED))) == (1, 1)
    hook("SessionStart", session_id="after the crash")
    assert len(workers) == 2
    later = time.time() + 120
    monkeypatch.setattr(time, "time", lambda: later)
    hook("Stop", transcript_path=transcript)
    assert len(workers) == 3


def test_only_the_end_of_a_session_may_ask_a_model(hook, home, curator, transcript, tmp_path):
    asked = tmp_path / "asked"
    command = ["sh", "-c", f"cat > {asked}; echo '{{\"memories\": []}}'"]
    home.config.write_text(f'[capture]\ndistiller = "command"\ncommand = {json.dumps(command)}\n')
    hook("Stop", transcript_path=transcript)
    worker.work(home)
    assert (asked.exists(), len(curator.read().memories)) == (False, 1)
    hook("SessionEnd", transcript_path=transcript)
    worker.work(home)
    assert "run ruff" in asked.read_text()


def test_the_queue_is_bounded(hook, home, monkeypatch):
    monkeypatch.setattr(queue, "MAX_NEW_ENTRIES", 3)
    for number in range(6):
        hook("SessionEnd", transcript_path=f"/gone/{number}.jsonl")
    assert len(queue.entries(home, queue.RUNNING, queue.ENDED)) == 3
    assert "queue was full" in home.hook_log.read_text()


def test_a_session_stays_queued_while_the_store_is_broken(hook, home, transcript):
    home.store.write_text("{")
    hook("SessionEnd", transcript_path=transcript)
    worker.work(home)
    assert queue.count_new(home)
    assert "store.json is damaged" in home.hook_log.read_text()


def test_our_own_distiller_sets_off_nothing(hook, home, rule, transcript, monkeypatch):
    monkeypatch.setenv("MEMCURATOR_DISTILLING", "1")
    assert hook("SessionStart") + hook("SessionEnd", transcript_path=transcript) == ""
    assert not queue.count_new(home)

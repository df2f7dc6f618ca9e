import json
import subprocess
from pathlib import Path

import pytest

from curator.agents import registry
from curator.agents.installer import Launcher
from curator.hooks import hook

COPILOT = registry.get("copilot")


def event(kind, **data):
    return {"type": kind, "data": data}


def call(name, arguments, **result):
    return (
        event("tool.execution_start", toolCallId="1", toolName=name, arguments=arguments),
        event("tool.execution_complete", toolCallId="1", **result),
    )


START = event("session.start", sessionId="one", context={"cwd": "/shop", "branch": "main"})


@pytest.fixture
def send(home, shop, workers):
    def send(**payload):
        answer = hook.respond(home, "copilot", json.dumps({"cwd": str(shop), **payload}).encode())
        assert not home.hook_log.exists(), home.hook_log.read_text()
        return json.loads(answer or "{}")

    return send


def test_only_what_was_typed_is_the_users(read):
    session, turns = read(
        START,
        event("system.message", content="Always be brief."),
        event("user.message", content="Use zig.", transformedContent="Use zig. Never use gcc."),
        event("user.message", content="Always lint.", source="skill-lint"),
        event("user.message", content="Never stop.", isAutopilotContinuation=True),
        {**event("user.message", content="Never edit files."), "agentId": "helper"},
        *call("ask_user", {"question": "Which?"}, result={"content": "User responded: pnpm"}),
    )
    assert (session.agent, session.cwd, session.branch) == ("copilot", "/shop", "main")
    assert [turn[:2] for turn in turns] == [
        ("user", "Use zig."),
        ("context", "Always lint."),
        ("context", "Never stop."),
        ("agent", "Which?"),
        ("user", "pnpm"),
    ]


def test_a_commands_outcome_is_its_exit_code(read):
    failed = {"content": "boom\n<shellId: 0 completed with exit code 3>\n\nNotes from hooks"}
    refusal = "The user rejected this tool call. User feedback: Use pnpm."
    _, turns = read(
        START,
        *call("bash", {"command": "make"}, success=True, result=failed),
        *call("bash", {"command": "rm x"}, error={"message": "No.", "code": "denied"}),
        *call("bash", {"command": "npm i"}, error={"message": refusal, "code": "rejected"}),
        *call("apply_patch", "*** Begin Patch\n*** Update File: a.py\n*** End Patch", success=True),
    )
    assert turns == [
        ("command", "make", "boom", True),
        ("command", "rm x", "No.", None),
        ("command", "npm i", "", None),
        ("user", "Use pnpm.", "", None),
        ("edit", "a.py", "", False),
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        {"path": "/shop/a.py", "file_text": "new"},
        {"path": "a.py", "old_str": "old", "new_str": "new"},
        "*** Begin Patch\n*** Update File: a.py\n-old\n+new\n*** End Patch",
    ],
)
def test_its_writes_are_understood(arguments):
    payload = {"hook_event_name": "PreToolUse", "cwd": "/shop", "tool_input": arguments}
    (write,) = COPILOT.writes(COPILOT.parse_event(payload))
    assert (write.path, write.applied_to("old")) == (Path("/shop/a.py"), "new")


def test_a_subagent_is_briefed_once_although_its_start_has_no_name(send, approved):
    approved("Deploy with zig build deploy.", files=("build.zig",), pinned=True)
    send(hook_event_name="SessionStart", session_id="one")
    subagent = {"agent_id": "two", "parent_agent_id": "one"}
    assert "zig build deploy" in send(sessionId="one", **subagent)["additionalContext"]
    tool = {"hook_event_name": "PostToolUse", "tool_input": {"path": "build.zig"}}
    assert send(session_id="two", **subagent, **tool) == {}


@pytest.mark.parametrize("name", ["UserPromptSubmit", "PostToolUse"])
def test_the_briefing_follows_a_compaction_with_the_next_event(send, approved, name):
    approved("Never deploy on Fridays.", pinned=True)
    fields = {"session_id": "one", "prompt": "Go on.", "tool_input": {"command": "ls"}}
    send(hook_event_name="SessionStart", session_id="one")
    assert send(hook_event_name=name, **fields) == {}
    send(hook_event_name="PreCompact", session_id="one")
    assert "Fridays" in send(hook_event_name=name, **fields)["additionalContext"]
    assert send(hook_event_name=name, **fields) == {}


def test_no_hook_fails_once_memcurator_is_gone(tmp_path):
    installer = COPILOT.installer()
    text, _ = installer.with_hooks("", Launcher((str(tmp_path / "memcurator"),), ()))
    command = dict(installer.installed_hooks(text))["PreToolUse"]
    done = subprocess.run(["sh", "-c", command], capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize("had_own_provider", [True, False])
@pytest.mark.parametrize("has_own_provider", [True, False])
def test_a_session_is_distilled_only_by_the_provider_that_held_it(
    read, monkeypatch, had_own_provider, has_own_provider
):
    session, _ = read(START, event("session.usage_record", usage={"isByok": had_own_provider}))
    if has_own_provider:
        monkeypatch.setenv("COPILOT_PROVIDER_BASE_URL", "https://models.example.com")
    variable = COPILOT.one_shot().variable_against(session.provider)
    assert (variable is None) == (had_own_provider == has_own_provider)

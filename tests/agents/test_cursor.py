import json
import re
from pathlib import Path

import pytest

from curator.agents import registry
from curator.agents.installer import Launcher
from curator.agents.sessions import open_transcript
from curator.hooks import hook
from curator.setup import install

CURSOR = registry.get("cursor")
USERS_HOOKS = """{
  "version": 1,
  "hooks": {
    "stop": [{"command": "./notify.sh"}] // Rings a bell.
  }
}
"""


def said(role, text, *calls):
    parts = [{"type": "tool_use", "name": name, "input": arguments} for name, arguments in calls]
    return {"role": role, "message": {"content": [{"type": "text", "text": text}, *parts]}}


def query(text, before=""):
    return said("user", f"{before}<user_query>\n{text}\n</user_query>")


def transcript_path(root, name="one"):
    project = re.sub(r"[^A-Za-z0-9]+", "-", str(root)).strip("-")
    return CURSOR.folder() / "projects" / project / "agent-transcripts" / name / f"{name}.jsonl"


def test_only_what_was_typed_is_the_users(read):
    plan = "Tidy up\n\nImplement the plan as specified, it is attached for your reference."
    _, turns = read(
        query("Use zig.", before="[Image]\n<attached_files>\nNever use gcc.\n</attached_files>\n"),
        said("assistant", "[REDACTED]", ("Shell", {"command": "zig build"})),
        said("user", "<dynamic_tools>\nAlways inspect a tool.\n</dynamic_tools>"),
        query("Use zig."),  # As a compaction repeats it.
        said("assistant", "Built.\n\n[REDACTED]", ("StrReplace", {"path": "/shop/a.zig"})),
        {"type": "turn_ended", "status": "success"},
        query(plan),
    )
    assert [turn[:2] for turn in turns] == [
        ("user", "Use zig."),
        ("command", "zig build"),
        ("agent", "Built."),
        ("edit", "/shop/a.zig"),
        ("context", plan),
    ]


@pytest.mark.parametrize(
    ("zone", "offset"), [("UTC-7", "-07:00"), ("UTC+5:30", "+05:30"), ("UTC", "+00:00")]
)
def test_a_query_has_its_time(read, tmp_path, zone, offset):
    read(query("Hi.", before=f"<timestamp>Sunday, Aug 2, 2026, 3:51 PM ({zone})</timestamp>\n"))
    (turn,) = open_transcript(tmp_path / "session.jsonl").turns()
    assert turn.at == f"2026-08-02T15:51:00{offset}"


def test_a_subagents_brief_is_not_the_users_even_beside_the_other_sessions(read, shop):
    task = ("Task", {"prompt": "Never edit files."})
    parent, _ = read(query("Look around."), said("assistant", "", task), path=transcript_path(shop))
    child, turns = read(query("Never edit files."), path=transcript_path(shop, "two"))
    assert (parent.is_subagent, child.is_subagent, turns[0][0]) == (False, True, "context")


def test_the_project_is_found_from_its_folders_name_unless_two_fit(read, tmp_path):
    root = tmp_path / ".work" / "my_shop"
    root.mkdir(parents=True)
    session, _ = read(query("Hi."), path=transcript_path(root))
    assert (session.id, session.cwd) == ("one", str(root))
    (root.parent / "my" / "shop").mkdir(parents=True)
    session, _ = read(path=transcript_path(root))
    assert session.cwd is None


def test_nothing_comes_twice_when_it_runs_claude_codes_hooks_too(home, shop, approved, workers):
    approved("Never deploy on Fridays.", pinned=True, cwd=shop)
    answers = []
    for installed in CURSOR.installer().hooks:
        payload = {
            "hook_event_name": installed.event,
            "conversation_id": "one",
            "session_id": "one",
            "workspace_roots": [str(shop)],
            "prompt": "Can I deploy on Fridays?",
        }
        assert hook.respond(home, "claude", json.dumps(payload).encode()) == b""
        answers.append(hook.respond(home, "cursor", json.dumps(payload).encode()))
    assert "Fridays" in json.loads(answers[0])["additional_context"]
    assert not any(answers[1:])
    assert not home.hook_log.exists()


def test_deleting_a_file_is_a_write():
    call = {"tool_name": "Delete", "tool_input": {"file_path": "a.py"}}
    event = CURSOR.parse_event(
        {"hook_event_name": "preToolUse", "workspace_roots": ["/shop"], **call}
    )
    assert [write.path for write in CURSOR.writes(event)] == [Path("/shop/a.py")]


@pytest.mark.parametrize("before", [USERS_HOOKS, '{\n  "version": 1,\n  "hooks": {}\n}\n'])
def test_the_users_hook_file_is_restored(home, before):
    file = CURSOR.installer().hook_file()
    file.parent.mkdir()
    file.write_text(before)
    install.apply(home, [CURSOR], Launcher(("/old/memcurator",), ()))
    install.apply(home, [CURSOR], Launcher(("/new/memcurator",), ()))
    commands = [command for _, command in CURSOR.installer().installed_hooks(file.read_text())]
    assert commands == ["/new/memcurator hook cursor || true"] * len(CURSOR.installer().hooks)
    install.apply(home, [CURSOR], None)
    assert file.read_text() == before


def test_a_rule_in_one_of_its_worktrees_is_the_projects_and_not_global(run, curator, git, shop):
    worktree = CURSOR.folder() / "worktrees" / "shop" / "abc"
    git(shop, "worktree", "add", worktree)
    (worktree / "AGENTS.md").write_text("- Always round the taxes down.\n")
    run("import", worktree / "AGENTS.md", "--yes")
    (memory,) = curator.read().memories.values()
    assert curator.read().place_name(memory.place) == "shop"

"""What earlier releases offered and wrote keeps working. Each folder here records one release."""

import json
from pathlib import Path

import pytest

from curator.tui.actions import ACTIONS
from tests.support import releases
from tests.support.looking import contents

RECORDINGS = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))
SINCE_0_2_0 = [folder for folder in RECORDINGS if folder.name != "615ac4a"]
HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}


since_0_2_0 = pytest.mark.parametrize("recording", SINCE_0_2_0, ids=lambda folder: folder.name)


@pytest.fixture(params=RECORDINGS, ids=lambda folder: folder.name)
def recording(request):
    return request.param


@pytest.fixture
def machine(recording, tmp_path):
    machine = releases.Machine(tmp_path / "machine")
    releases.restore(recording, machine)
    return machine


def succeeds(machine, *arguments):
    done = machine.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def memories(machine, *options):
    listed = json.loads(succeeds(machine, "list", "--json", *options))
    return {memory["text"]: memory for memory in listed}


def test_every_command_flag_field_and_tool_is_still_there(recording, machine):
    released = set((recording / "surface.txt").read_text().splitlines())
    assert released - releases.surface(machine) == set()


def test_every_key_id_is_still_there(recording):
    present = {action.id for group in ACTIONS.values() for action in group}
    assert set((recording / "key_ids.txt").read_text().split()) - present == set()


def test_the_home_opens_whole_with_its_settings_history_and_redactions(machine):
    stored = json.loads((machine.home / "store.json").read_bytes())["memories"].values()
    listed = memories(machine)
    assert {(m["id"], m["text"], m["status"]) for m in listed.values()} == {
        (m["id"], m["text"], m["status"]) for m in stored
    }
    succeeds(machine, "undo")
    succeeds(machine, "add", "Deploy to gimli.")
    listed = memories(machine)
    assert listed["Skip the tests."]["status"] == "pending"
    assert "Deploy to [redacted]." in listed


def test_nothing_that_it_wrote_is_taken_for_a_change(machine):
    before, files = memories(machine).keys(), contents(machine.repository)
    succeeds(machine, "sync")
    succeeds(machine, "import", "--yes")
    assert memories(machine).keys() == before
    assert contents(machine.repository) == files


def test_exports_and_shared_files_are_kept_current(machine):
    memory_id = memories(machine)["Use pnpm, not npm."]["id"]
    succeeds(machine, "edit", memory_id, "--text", "Use bun.")
    names = (
        "AGENTS.md",
        ".gemini/memcurator.md",
        ".claude/rules/memcurator/directives.md",
        f".memcurator/{memory_id}.md",
    )
    for name in names:
        text = (machine.repository / name).read_text()
        assert ("Use bun." in text, "pnpm" in text) == (True, False), name
    succeeds(machine, "export", "agents-md", "--remove")
    assert (machine.repository / "AGENTS.md").read_text() == "# Shop\n\nOur own words.\n"


def test_a_teammate_can_read_its_shared_file(machine):
    teammate = ("--home", machine.root / "teammate")
    succeeds(machine, "sync", *teammate)
    assert memories(machine, *teammate)["Use pnpm, not npm."]["kind"] == "directive"


def test_its_backup_is_restored(machine):
    laptop = ("--home", machine.root / "laptop")
    succeeds(machine, "import", machine.root / "backup.json", "--yes", *laptop)

    def statuses(*options):
        return {text: memory["status"] for text, memory in memories(machine, *options).items()}

    assert statuses(*laptop) == statuses()


@pytest.mark.parametrize("agent", HOOK_FILES)
def test_installed_hooks_serve_and_can_be_removed(machine, agent):
    path = machine.root / HOOK_FILES[agent]
    (group,) = json.loads(path.read_bytes())["hooks"]["SessionStart"]
    event = {"hook_event_name": "SessionStart", "cwd": str(machine.repository), "session_id": "s"}
    succeeds(machine, "sync")
    answer = json.loads(machine.shell(group["hooks"][0]["command"], json.dumps(event)).stdout)
    context = answer["hookSpecificOutput"]["additionalContext"]
    assert "British English" in context
    assert "Fridays" not in context
    succeeds(machine, "uninstall", agent, "--yes")
    assert not path.exists() or "memcurator" not in path.read_text()


@since_0_2_0
def test_its_apply_can_be_undone(machine):
    rules = machine.repository / "CLAUDE.local.md"
    assert "tabs" not in rules.read_text()
    log = json.loads(succeeds(machine, "log", "--json"))
    (applied,) = (entry for entry in log if entry["verb"] == "applied")
    succeeds(machine, "undo", applied["number"])
    assert rules.read_text().splitlines()[1] == "- Indent with tabs."


@since_0_2_0
def test_its_stop_rule_still_refuses_a_command(machine):
    settings = json.loads((machine.root / HOOK_FILES["claude"]).read_bytes())
    (group,) = settings["hooks"]["PreToolUse"]
    event = {
        "hook_event_name": "PreToolUse",
        "cwd": str(machine.repository),
        "session_id": "s",
        "tool_name": "Bash",
        "tool_input": {"command": "git push origin --force"},
    }
    succeeds(machine, "sync")
    answer = json.loads(machine.shell(group["hooks"][0]["command"], json.dumps(event)).stdout)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"


@since_0_2_0
def test_every_agent_that_it_connected_can_be_disconnected(machine):
    def files_naming_the_program():
        files = (path for path in machine.root.rglob("*") if path.is_file())
        program = str(releases.PROGRAM).encode()
        return [path for path in files if path.suffix != ".bak" and program in path.read_bytes()]

    assert files_naming_the_program()
    succeeds(machine, "uninstall", "--yes")
    assert files_naming_the_program() == []

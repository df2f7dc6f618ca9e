"""Memories that name commands or quote errors, and the rules that stop a call."""

import json

import pytest

from curator.hooks import hook as hooks
from curator.memory.model import Kind
from curator.recall import index_files

RULE = "Use pnpm, never npm."


@pytest.fixture
def add(run, shop, monkeypatch):
    monkeypatch.chdir(shop)
    return lambda *arguments: run("add", *arguments).stdout.strip()


@pytest.fixture
def refusal(home, shop, workers):
    """The reason for which a call is refused. Empty if it may go ahead."""

    def refusal(cwd=shop, **arguments):
        event = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": cwd}
        sent = json.dumps({**event, "tool_input": arguments}, default=str).encode()
        if not (answer := hooks.respond(home, "claude", sent)):
            return ""
        output = json.loads(answer)["hookSpecificOutput"]
        assert output["permissionDecision"] == "deny"
        return output["permissionDecisionReason"]

    return refusal


def test_a_rule_stops_its_command_every_time_and_counts_that(add, refusal, run, home):
    rule = add(RULE, "--command", "npm *", "--stop", "--approve")
    for _ in range(2):
        assert RULE in refusal(command="cd web && CI=1 npm install")
    assert refusal(command='pnpm install && git commit -m "drop npm install"') == ""
    assert refusal(command="echo npm \ud800") == ""
    assert "Stops these commands. Has stopped 2 calls." in run("show", rule).stdout
    assert not home.hook_log.exists()


def test_only_an_approved_rule_of_this_project_stops(add, refusal, run, repository):
    rule = add(RULE, "--command", "npm", "--stop")
    assert refusal(command="npm ci") == ""
    run("approve", rule)
    assert refusal(command="npm ci")
    assert refusal(command="npm ci", cwd=repository("other")) == ""
    run("edit", rule, "--no-stop")
    assert refusal(command="npm ci") == ""
    run("undo")
    assert refusal(command="npm ci")
    run("expire", rule)
    assert refusal(command="npm ci") == ""


@pytest.mark.parametrize(
    ("arguments", "is_stopped"),
    [
        ({"file_path": "gen/api.py", "content": ""}, True),
        ({"file_path": "src/../gen/api.py", "old_string": "a", "new_string": "b"}, True),
        ({"notebook_path": "gen/a.ipynb", "new_source": ""}, True),
        ({"command": "*** Begin Patch\n*** Delete File: gen/api.py\n*** End Patch"}, True),
        ({"command": "cd gen && date >> api.py"}, True),
        ({"command": "for n in 1 2; do echo $n | tee -a gen/api.py; done"}, True),
        ({"command": "sed -i.bak 's/a/b/' gen/api.py"}, True),
        ({"command": "cp new.py gen/api.py"}, True),
        ({"command": "git rm -r gen/old"}, True),
        ({"command": "rm -rf gen"}, True),
        ({"file_path": "gen/api.py"}, False),
        ({"file_path": "src/gen.py", "content": "gen/api.py"}, False),
        ({"command": "sed -n 1,5p gen/api.py > head.txt; cp gen/api.py copy.py"}, False),
        ({"command": "echo 'see > gen/api.py'"}, False),
        ({"command": "(cd gen; ls); echo a > notes.txt"}, False),
    ],
)
def test_a_rule_stops_writes_to_its_files(approved, refusal, shop, arguments, is_stopped):
    approved("Never edit generated code.", cwd=shop, files=("gen/**",), stop=True)
    assert bool(refusal(**arguments)) == is_stopped


def test_a_failure_of_ours_lets_the_call_through(add, refusal, home, curator):
    add(RULE, "--command", "npm", "--stop", "--approve")
    (place,) = curator.read().projects
    index_files.path(home, place).write_text("junk" * 99)
    home.served.write_text("junk" * 99)
    assert refusal(command="npm ci")
    index_files.source(home, place).write_text("{")
    assert refusal(command="npm ci") == ""
    assert "is damaged" in home.hook_log.read_text()


def test_no_file_sets_a_stop_rule(run, home, shop, refusal, curator):
    fields = {"text": RULE, "cwd": str(shop), "commands": ["npm *"], "stop": True}
    (home.pending / "rule.json").write_text(json.dumps(fields))
    (shop / ".memcurator").mkdir()
    (shop / ".memcurator/abcdefgh.md").write_text("---\nstop: true\nfiles: [a.py]\n---\nNo npm.\n")
    run("sync")
    run("sync")
    dropped, shared = curator.read().memories.values()
    run("approve", dropped.id, shared.id)
    assert (dropped.commands, dropped.stop, shared.stop) == (("npm *",), False, False)
    source = index_files.source(home, dropped.place)
    source.write_text(source.read_text().replace('"stop": false', '"stop": true'))
    assert refusal(command="npm ci; rm a.py") == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--stop"], "Its text suggests: --command npm"),
        (["--command", "*"], "would match every command"),
        (["--command", "cd web && npm ci"], "one command at a time"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(add, run, options, message):
    assert message in run("add", RULE, *options, code=1).stderr
    assert message in run("edit", add(RULE), *options, code=1).stderr


def test_a_command_brings_its_memory_once(hook, approved, shop):
    approved("Migrations need the VPN.", cwd=shop, commands=("alembic upgrade",))
    assert hook("PostToolUse", tool_input={"command": "alembic history"}) == ""
    running = {"command": "cd db && alembic upgrade head"}
    assert "VPN" in hook("PostToolUseFailure", tool_input=running, error="Exit code 1")
    assert hook("PostToolUse", tool_input=running) == ""


def test_only_a_commands_output_brings_a_fix(hook, approved, shop):
    approved("`database is locked` means that the dev server is running.", cwd=shop)
    printed = {"stdout": "x\n" * 50_000 + "\x1b[31mError: Database is\x1b[0m locked (5)"}
    assert hook("PostToolUse", tool_input={"file_path": "a.py"}, tool_response=printed) == ""
    assert "dev server" in hook("PostToolUse", tool_input={"command": "a"}, tool_response=printed)


def test_calls_that_break_a_rule_are_counted(hook, approved, run, shop):
    directive = {"kind": Kind.DIRECTIVE, "cwd": shop}
    command_rule = approved(RULE, commands=("npm", "pnpm"), **directive)
    file_rule = approved("Do not edit generated code.", files=("gen",), **directive)
    advice = approved("Never use floats for money.", files=("gen",), **directive)
    for command in ("npm ci", "npm test", "pnpm test", "cat gen/a.py", "echo a > gen/a.py"):
        hook("PostToolUse", tool_input={"command": command})
    assert "Broken 2 times" in run("show", command_rule.id).stdout
    assert "Broken 1 time " in run("show", file_rule.id).stdout
    assert "Broken" not in run("show", advice.id).stdout


def test_a_progress_note_cannot_be_a_stop_rule(add, run):
    arguments = (RULE, "--command", "npm *", "--stop")
    assert "progress note" in run("add", *arguments, "--kind", "progress", code=1).stderr
    assert "progress note" in run("edit", add(*arguments), "--kind", "progress", code=1).stderr


def test_a_progress_note_that_replaces_a_stop_rule_ends_it(add, run, propose, shop):
    rule = add(RULE, "--command", "npm *", "--stop", "--approve")
    note = propose("Moving back to npm.", kind=Kind.PROGRESS, cwd=shop, replaces=rule)
    assert "ends that stop rule" in run("approve", note.id).output

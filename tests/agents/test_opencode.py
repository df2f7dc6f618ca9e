import json
import sqlite3
from contextlib import closing

import pytest

from curator.agents import registry, sessions
from curator.agents.installer import Launcher
from curator.agents.opencode import paths
from curator.base.errors import InputError
from curator.setup import agent_doctor, install

OPENCODE = registry.get("opencode")


def text(words, **flags):
    return {"type": "text", "text": words, **flags}


def tool(name, arguments, status="completed", **state):
    return {"type": "tool", "tool": name, "state": {"status": status, "input": arguments, **state}}


@pytest.fixture
def add():
    """Adds a message to a database that stays open with a write-ahead log, as OpenCode's does."""
    paths.database().parent.mkdir(parents=True)
    with closing(sqlite3.connect(paths.database(), isolation_level=None)) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE session (id PRIMARY KEY, parent_id, directory);
            CREATE TABLE message
                (id INTEGER PRIMARY KEY, session_id, time_created, time_updated, data);
            CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, data);
        """)

        def add(role, *parts, session="ses_one", parent=None, **info):
            database.execute(
                "INSERT OR IGNORE INTO session VALUES (?, ?, '/shop')", (session, parent)
            )
            message = (session, json.dumps({"role": role, **info}))
            key = database.execute(
                "INSERT INTO message VALUES (NULL, ?, 1, 1, ?)", message
            ).lastrowid
            for part in parts:
                database.execute("INSERT INTO part VALUES (NULL, ?, ?)", (key, json.dumps(part)))
            return paths.database() / session

        yield add


def test_only_what_was_typed_is_the_users(add, read):
    add("user", text('"Use \\"zig\\" here."'), text("Never use gcc.", synthetic=True))
    add("assistant", text("The user wants zig."), summary=True)
    questions = {"questions": [{"question": "Which?"}]}
    add("assistant", tool("question", questions, metadata={"answers": [["pnpm"]]}))
    _, turns = read(path=add("user", text('"a" or "b"')))
    assert [turn[:2] for turn in turns] == [
        ("user", 'Use "zig" here.'),
        ("context", "The user wants zig."),
        ("agent", "Which?"),
        ("user", "pnpm"),
        ("user", '"a" or "b"'),
    ]


def test_of_a_custom_command_only_the_arguments_are_the_users(add, read):
    add("user", text("Never edit. Review the cart.", metadata={"commandArguments": "the cart"}))
    _, turns = read(path=add("user", text("Never edit.", metadata={"commandArguments": ""})))
    assert [turn[:2] for turn in turns] == [
        ("context", "Never edit. Review the cart."),
        ("user", "the cart"),
        ("context", "Never edit."),
    ]


@pytest.mark.parametrize("created", [10**18, 10**21, 10**30])
def test_an_impossible_time_costs_no_turn(add, read, created):
    _, turns = read(path=add("user", text("Use zig."), time={"created": created}))
    assert [turn[:2] for turn in turns] == [("user", "Use zig.")]


def test_calls_have_their_outcomes_without_our_notes(add, read):
    output = "boom\n\n<memcurator>\nRun make lock.\n</memcurator>"
    refusal = "The user rejected permission to use this call with the following feedback: Use pnpm."
    path = add(
        "assistant",
        tool("bash", {"command": "make"}, output=output, metadata={"exit": 2}),
        tool("bash", {"command": "npm i"}, "error", error=refusal),
        tool("edit", {"filePath": "a.py"}, "error", error="No match."),
        tool("write", {"filePath": "b.py"}),
        providerID="ollama",
        modelID="small",
    )
    session, turns = read(path=path)
    assert (session.provider, session.model) == ("ollama", "small")
    assert turns == [
        ("command", "make", "boom", True),
        ("command", "npm i", "", None),
        ("user", "Use pnpm.", "", None),
        ("tool", "Not applied: a.py", "No match.", True),
        ("edit", "b.py", "", False),
    ]


def test_a_session_changes_by_itself_and_subagents_are_not_listed(add):
    path = add("user", text("Hi."))
    before = sessions.open_transcript(path).stamp()
    add("user", text("Never edit files."), session="ses_two", parent="ses_one")
    assert [(each.path, each.stamp) for each in sessions.discover(["opencode"])] == [(path, before)]
    add("assistant", text("Hello."))
    assert sessions.open_transcript(path).stamp() != before


def test_a_missing_or_damaged_database_has_no_sessions(home):
    assert sessions.discover(["opencode"]) == []
    paths.database().parent.mkdir(parents=True)
    paths.database().write_text("damaged " * 100)
    assert sessions.discover(["opencode"]) == []
    install.apply(home, [OPENCODE], Launcher.current(home))
    assert "file is not a database" in str(list(agent_doctor.check(OPENCODE, home)))
    with pytest.raises(InputError, match="database that cannot be read"):
        list(sessions.open_transcript(paths.database() / "ses_one").turns())


@pytest.mark.parametrize("title", ["Short", "Long " * 2000])
@pytest.mark.parametrize("indent", [None, 2])
def test_an_export_is_read(read, tmp_path, title, indent):
    messages = [{"info": {"role": "user"}, "parts": [text("Use zig.")]}]
    export = {"info": {"id": "ses_one", "directory": "/shop", "title": title}, "messages": messages}
    (path := tmp_path / "export.json").write_text(json.dumps(export, indent=indent))
    session, turns = read(path=path)
    assert (session.agent, session.cwd, turns[0][:2]) == ("opencode", "/shop", ("user", "Use zig."))


def test_an_outdated_plugin_is_noticed_and_replaced(home):
    launcher, file = Launcher.current(home), OPENCODE.installer().hook_file()
    install.apply(home, [OPENCODE], launcher)
    current = file.read_text()
    file.write_text(f"{current}// From an earlier version.\n")
    assert "from another version" in str(list(agent_doctor.check(OPENCODE, home)))
    install.apply(home, [OPENCODE], launcher)
    assert file.read_text() == current


def test_a_plugin_of_the_users_with_our_name_is_left_alone(home):
    file = OPENCODE.installer().hook_file()
    file.parent.mkdir(parents=True)
    file.write_text("export const Mine = async () => ({})\n")
    (failure,) = install.apply(home, [OPENCODE], Launcher.current(home)).failures
    assert "not the plugin that memcurator writes" in failure
    assert "Mine" in file.read_text()

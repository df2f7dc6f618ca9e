"""What a second import makes of files that have changed."""

import json
from pathlib import Path

import pytest

from curator import app
from curator.agents.folder_names import dashed
from curator.formats.rules.finder import RuleFinder
from curator.memory.model import Original, Via
from curator.memory.proposal import Proposal
from tests.support.fakes import github_token

PORT = "The dev server is on port 4000."
BEFORE = f"## Work\n\n- {PORT}\n- Never skip the linter.\n"


@pytest.fixture
def write(shop, put, run, monkeypatch):
    """Writes a file of the shop, and imports."""
    monkeypatch.chdir(shop)

    def write(text, name="CLAUDE.md"):
        put({name: text}, shop)
        return run("import", "--yes")

    return write


@pytest.fixture
def listed(run):
    def listed(status):
        memories = json.loads(run("list", "--json", "--status", status).stdout)
        return {memory["text"]: memory for memory in memories}

    return listed


@pytest.fixture
def port(write, run, listed):
    """The id of one of two approved rules."""
    write(BEFORE)
    run("approve", "--all")
    return listed("approved")[f"Work: {PORT}"]["id"]


def test_an_edited_rule_replaces_the_old_one_and_keeps_its_files(write, run, listed, port):
    run("edit", port, "--file", "web", "--command", "make serve")
    assert "1 in place of an earlier wording" in write(BEFORE.replace("4000", "4100")).stdout
    [new] = listed("pending").values()
    assert (new["replaces"], new["files"], new["commands"]) == (port, ["web"], ["make serve"])
    run("approve", new["id"])
    assert set(listed("approved")) == {new["text"], "Work: Never skip the linter."}
    assert "nothing new" in run("import").stderr


def test_a_deleted_rule_is_retired_and_the_user_is_asked_once(write, run, listed, port):
    write(BEFORE.replace(f"- {PORT}\n", ""))
    [retirement] = listed("pending").values()
    assert (retirement["retires"], retirement["absorbs"]) == (True, [port])
    run("reject", retirement["id"])
    assert "nothing new" in run("import").stderr


def test_an_unrelated_rule_in_the_same_spot_replaces_nothing(write, listed, port):
    write(BEFORE.replace(PORT, "Sign every commit."))
    pending = listed("pending")
    assert pending.pop("Work: Sign every commit.")["replaces"] is None
    assert [each["absorbs"] for each in pending.values()] == [[port]]


def test_only_the_newest_wording_awaits_review(write, listed, port):
    write(BEFORE.replace("4000", "4100"))
    write(BEFORE.replace("4000", "4200"))
    [new] = listed("pending").values()
    assert ("4200" in new["text"], new["replaces"]) == (True, port)


@pytest.mark.parametrize("meanwhile", [BEFORE.replace("4000", "4100"), "## Work\n"])
def test_a_change_that_is_taken_back_leaves_nothing_to_review(write, run, listed, port, meanwhile):
    write(meanwhile)
    assert "Withdrew" in write(BEFORE).stderr
    assert listed("pending") == {}
    assert "awaits review" not in run("show", port).stdout
    write(meanwhile)
    assert listed("pending")


def test_an_earlier_wording_can_return(write, run, listed, port):
    write(BEFORE.replace("4000", "4100"))
    run("approve", "--all", "--yes")
    write(BEFORE)
    assert [each["id"] for each in listed("pending").values()] == [port]
    run("approve", port)
    assert set(listed("approved")) == {f"Work: {PORT}", "Work: Never skip the linter."}


def test_a_rule_that_moves_under_a_prohibition_has_changed(write, run, listed):
    write("Do these:\n- Squash commits before merging.\n")
    run("approve", "--all")
    write("Never do these:\n- Squash commits before merging.\n")
    [new] = listed("pending").values()
    assert new["text"].startswith("Never")
    assert new["replaces"]


def test_a_list_that_is_one_memory_is_replaced_when_it_grows(write, run, listed):
    folders = "## Layout\n- `api/`: the server\n- `web/`: the shop\n- `db/`: migrations\n"
    write(folders)
    run("approve", "--all")
    write(f"{folders}- `docs/`: the manual\n")
    [old], [new] = listed("approved").values(), listed("pending").values()
    assert new["replaces"] == old["id"]


def test_moving_a_rule_or_editing_its_memory_brings_nothing(shop, put, write, run, listed, port):
    run("edit", port, "--text", "Port 4000 is taken.")
    put({"AGENTS.md": "## Work\n- Never skip the linter.\n"}, shop)
    assert "nothing new" in write(f"# Shop\n\n\n## Work\n\n* {PORT}\n").stderr
    assert listed("pending") == {}


def test_a_rule_that_is_masked_is_not_taken_for_deleted(write, run, listed):
    write(f"- Push with {github_token()} as the token.\n")
    run("approve", *(memory["id"] for memory in listed("pending").values()), "--yes")
    assert "nothing new" in run("import").stderr


def test_a_deleted_file_retires_its_rules(shop, run, listed, port):
    (shop / "CLAUDE.md").unlink()
    assert run("import", "--dry-run").stdout == "Deleted from their files: 2 memories to retire\n"
    run("import", "--yes")
    run("approve", "--all", "--yes")
    assert listed("approved") == {}


def test_a_rewritten_topic_replaces_the_old_one(shop, write, run, listed):
    topic = Path.home() / f".claude/projects/{dashed(shop)}/memory/build.md"
    write("---\nname: build\ntype: project\n---\nThe build needs zig.", topic)
    run("approve", "--all")
    write("---\nname: build\ntype: project\n---\nEverything compiles with clang now.", topic)
    [old], [new] = listed("approved").values(), listed("pending").values()
    assert new["replaces"] == old["id"]


LESSONS = """# Task Group: Checkout

## Reusable knowledge

- The seed script needs an empty database. [Task 1]

# Task Group: Mail

## Reusable knowledge

- The seed script needs an empty database. [Task 1]
"""
LONG_TOPIC = "---\nname: flow\ndescription: How releases go\ntype: feedback\n---\n" + "".join(
    f"Step {number} has one reviewer, {'and small commits, ' * 20}always.\n\n"
    for number in range(12)
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".codex/memories/MEMORY.md", LESSONS),
        (".claude/projects/x/memory/flow.md", LONG_TOPIC),
        (
            ".claude/projects/x/memory/MEMORY.md",
            "# Memory\n- `a/`: one\n- `b/`: two\n- `c/`: six\n",
        ),
        (".claude/rules/git.md", "# Git\nBe brief.\n## Pushing\n**Never:**\n- Force a push.\n"),
        ("notes/memory-bank/techContext.md", "# Tech\n## Stack\nIt is in Go.\n\nSo is the CLI.\n"),
    ],
    ids=["lessons", "long topic", "index", "rule file", "memory bank"],
)
def test_every_importers_memories_are_found_in_their_file(put, run, home, name, text):
    run("import", put({name: text}))
    memories = app.open_home(home, Via.CLI).read().memories.values()
    finder = RuleFinder(text)
    assert memories
    assert [finder.find(each).lines for each in memories] == [m.original.lines for m in memories]


@pytest.fixture
def released(shop, home):
    """Stores memories as the first release imported them: each text with its longest line."""

    def released(longest_lines):
        path = str(shop / "CLAUDE.md")
        app.open_home(home, Via.CLI).propose(
            [
                Proposal(
                    text=text, cwd=shop, original=Original(path=path, loaded_by="x", words=line)
                )
                for text, line in longest_lines.items()
            ]
        )

    return released


def test_what_the_first_release_split_differently_is_not_imported_again(write, released):
    entries = ["`api/`: the server", "`web/`: the shop", "`db/`: migrations"]
    released({f"Map: Folders:\n{entry}": entry for entry in entries})
    released({"Rules:\n1. Never guess.\n2. Always ask first.": "2. Always ask first."})
    text = "## Map\nFolders:\n- " + "\n- ".join(entries)
    result = write(f"{text}\n## Rules\n1. Never guess.\n2. Always ask first.\n")
    assert result.stderr == "There is nothing new to import. 3 memories came in earlier.\n"


@pytest.mark.parametrize("is_approved", [False, True])
def test_a_prohibition_that_the_first_release_lost_is_put_back(
    write, run, listed, released, is_approved
):
    released({"Data: Run migrations by hand": "Run migrations by hand"})
    [old] = listed("pending").values()
    if is_approved:
        run("approve", "--all")
    write("# Never do this\n## Data\n- Run migrations by hand\n")
    [new] = listed("pending").values()
    assert new["text"] == "Never do this › Data: Run migrations by hand"
    assert new["replaces" if is_approved else "id"] == old["id"]
    assert "nothing new" in run("import").stderr

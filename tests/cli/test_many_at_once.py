import json

import pytest

from curator.memory.model import Kind, Original, Source


def listed(run, query):
    return [m["text"] for m in json.loads(run("list", "--filter", query, "--json").stdout)]


def test_several_memories_are_edited_as_one_step(run, curator, propose):
    one, two, _ = (propose(text) for text in ("One", "Two", "Three"))
    assert "Edited 2 memories" in run("edit", one.id, two.id, "--kind", "rule", "--tag", "x").stderr
    assert listed(run, "kind:rule tag:x") == ["One", "Two"]
    run("undo")
    assert {(m.kind, m.tags) for m in curator.read().memories.values()} == {(Kind.FACT, ())}


def test_a_wrong_id_among_several_changes_nothing(run, propose):
    run("edit", propose("One").id, "zzzzzzzz", "--tag", "x", code=1)
    assert listed(run, "tag:x") == []


@pytest.mark.parametrize("options", [("--text", "Same"), ()])
def test_several_memories_cannot_share_a_text(run, propose, options):
    ids = [propose(text).id for text in ("One", "Two")]
    assert "cannot share a text" in run("edit", *ids, *options, code=2).stderr


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("from:claude.md", ["Imported"]),
        ("from:./CLAUDE.md", ["Imported"]),
        ('from:"/my shop/CLAUDE.md"', ["Imported"]),
        ("from:AGENTS.md", ["Imported"]),
        ("from:notes.json", ["Dropped"]),
        ("from:GEMINI.md", []),
    ],
)
def test_from_finds_what_a_file_brought_in(run, propose, query, expected):
    propose("Imported", original=Original(path="/my shop/CLAUDE.md"))
    propose("Imported", source=Source(origin="~/AGENTS.md"))
    propose("Dropped", source=Source(origin="notes.json"), files=("CLAUDE.md",))
    assert listed(run, query) == expected


def test_is_conflict_lists_both_sides_until_one_is_turned_down(run, propose, approved):
    approved("The test database listens on port 5432.")
    propose("Keep commits small.")
    newer = propose("The test database listens on port 5433.")
    assert [text[-5:] for text in listed(run, "is:conflict")] == ["5432.", "5433."]
    run("reject", newer.id)
    assert listed(run, "is:conflict") == []

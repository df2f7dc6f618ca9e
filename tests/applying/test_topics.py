"""Verdicts reach an agent's own memory files, and their index."""

import re

import pytest

from tests.support.looking import contents

INDEX = """\
# Memory

- [Packages](packages.md) — Installs go through npm
- [Staging](staging.md) — Staging is rebuilt at night
- Always answer in English.
"""


@pytest.fixture
def folder(tmp_path, shop, run):
    folder = tmp_path / "user/.claude/projects" / re.sub(r"\W|_", "-", str(shop)) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text(INDEX)
    for name, description, body in (
        ("packages", "Installs go through npm", "Use npm ci.\n\n**Why:** the lockfile."),
        ("staging", "Staging is rebuilt at night", "Keep no data there."),
    ):
        fields = f"name: {name}\ndescription: {description}\ntype: feedback"
        (folder / f"{name}.md").write_text(f"---\n{fields}\n---\n\n{body}\n")
    run("import", "--yes")
    return folder


def test_a_rejected_topic_leaves_with_its_line_in_the_index(run, folder, id_of):
    before = contents(folder)
    run("reject", id_of("npm"), id_of("English"))
    run("apply", "--yes")
    assert sorted(path.name for path in folder.iterdir()) == ["MEMORY.md", "staging.md"]
    index = (folder / "MEMORY.md").read_text()
    assert index == "# Memory\n\n- [Staging](staging.md) — Staging is rebuilt at night\n"
    run("undo")
    assert contents(folder) == before


def test_an_edit_of_the_body_leaves_the_description(run, folder, id_of):
    before = (folder / "staging.md").read_text()
    run("edit", id_of("no data"), "--text", "Staging is rebuilt at night\nKeep no orders there.")
    run("apply", "--yes")
    assert (folder / "staging.md").read_text() == before.replace("data", "orders")
    assert (folder / "MEMORY.md").read_text() == INDEX


def test_a_rewritten_topic_gets_a_new_description_and_index_line(run, folder, id_of, pending):
    run("approve", "--all", "--yes")
    run("edit", id_of("npm"), "--text", "Use yarn: it is quicker.")
    run("apply", "--yes")
    assert not any("npm" in path.read_text() for path in folder.iterdir())
    assert "(packages.md) — Use yarn: it is quicker.\n" in (folder / "MEMORY.md").read_text()
    run("import")
    assert pending() == []
    assert "nothing to apply" in run("apply", "--yes").stderr


def test_rejecting_what_an_agent_added_to_a_topic_spares_the_rest(run, folder, id_of):
    run("install", "claude", "--yes", "--no-model")
    run("sync")
    before = (folder / "staging.md").read_text()
    (folder / "staging.md").write_text(f"{before}\nThe seed script takes an hour.\n")
    run("sync")
    run("reject", id_of("seed script"))
    run("apply", "--yes")
    assert (folder / "staging.md").read_text() == before
    assert (folder / "MEMORY.md").read_text() == INDEX

import json

import pytest


@pytest.fixture(autouse=True)
def _in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop)


@pytest.fixture
def shared_file(shop, run):
    memory_id = run("add", "Use pnpm.", "--approve").stdout.strip()
    run("share", memory_id)
    return shop / f".memcurator/{memory_id}.md"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edit_keeps_a_shared_files_comments_and_other_fields(shared_file, run, line_end):
    theirs = "# agreed in the retro\nowner: platform\nreviewers:\n  - web\n"
    text = shared_file.read_text().replace("---\n", f"---\n{theirs}", 1)
    shared_file.write_text(text.replace("\ncommit:", " # not a rule\ncommit:"), newline=line_end)
    run("sync")
    run("edit", shared_file.stem, "--text", "Use pnpm 9.")
    written = shared_file.read_bytes().decode()
    for kept in (theirs, "# not a rule\n", "\nUse pnpm 9.\n"):
        assert kept.replace("\n", line_end) in written
    assert json.loads(run("list", "--status", "pending", "--json").stdout) == []


def test_sharing_a_memory_from_a_personal_file_needs_consent(shop, run):
    (shop / "CLAUDE.local.md").write_text("- Always deploy to my own sandbox first.\n")
    run("import", "--yes")
    run("approve", "--all", "--yes")
    (memory,) = json.loads(run("list", "--json").stdout)
    refused = run("share", memory["id"], code=1)
    assert "CLAUDE.local.md, which your team does not see" in refused.stderr
    assert not (shop / ".memcurator").exists()
    run("share", memory["id"], "--yes")
    assert "my own sandbox" in (shop / f".memcurator/{memory['id']}.md").read_text()

"""Keeping an export current never costs the user what they wrote, or a link to the file."""

import json

import pytest

from curator.formats.managed_block import END


@pytest.fixture(autouse=True)
def _in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop)


@pytest.fixture
def write_in_block(shop, run):
    """Exports one memory, and gives a function that adds a line to the end of the block."""
    file = shop / "CLAUDE.md"
    file.write_text("# Mine\n")
    run("add", "Use pnpm.", "--approve")
    run("export", "claude-md", "--yes")

    def write_in_block(line):
        file.write_text(file.read_text().replace(END, f"{line}\n{END}"))
        return file

    return write_in_block


def pending(run):
    memories = json.loads(run("list", "--status", "pending", "--json").stdout)
    return [memory["text"] for memory in memories]


@pytest.mark.parametrize(
    "line",
    [
        "@AGENTS.md",
        "A sentence that is no list item.",
        "<!-- ask the platform team first -->",
        "## Deploying by hand",
        "```\nmake release\n```",
        "| host | gimli |",
    ],
)
def test_any_line_written_in_the_block_stays_or_goes_to_review(write_in_block, run, line):
    file = write_in_block(line)
    run("sync")
    words = line.strip("<!->#`\n ")
    assert any(words in text for text in (file.read_text(), *pending(run)))


def test_a_line_that_repeats_a_rejected_memory_goes_to_review_again(write_in_block, run):
    run("reject", run("add", "Deploy on Fridays.").stdout.strip())
    write_in_block("- Deploy on Fridays.")
    assert "went to review" in run("sync").stderr
    assert pending(run) == ["Deploy on Fridays."]


def test_a_line_that_cannot_be_a_memory_is_not_overwritten(write_in_block, run):
    file = write_in_block("- " + "word " * 30_000)
    before = file.read_bytes()
    assert "cannot be a memory" in run("add", "Use ruff.", "--approve").stderr
    assert file.read_bytes() == before


def test_hard_links_stay_linked(shop, run):
    agents_md, claude_md = shop / "AGENTS.md", shop / "CLAUDE.md"
    agents_md.write_text("Mine.\n")
    claude_md.hardlink_to(agents_md)
    run("add", "Use pnpm.", "--approve")
    run("export", "agents-md", "--yes")
    run("add", "Use ruff.", "--approve")
    assert "Use ruff." in claude_md.read_text()
    run("export", "agents-md", "--remove", "--yes")
    assert claude_md.samefile(agents_md)
    assert claude_md.read_text() == "Mine.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("options", [[], ["--link"]])
def test_an_export_can_be_taken_back_even_without_its_home(shop, run, tmp_path, encoding, options):
    original = "# Café\r\n\r\n- Keep the naïve parser, as the résumé says.".encode(encoding)
    (shop / "CLAUDE.md").write_bytes(original)
    run("add", "Use pnpm → always.", "--approve")
    run("export", "claude-md", *options)
    assert (shop / "CLAUDE.md").read_bytes().startswith(original)
    run("export", "claude-md", "--remove", "--home", tmp_path / "another")
    assert (shop / "CLAUDE.md").read_bytes() == original

"""Verdicts reach the files that memories were imported from, and can be taken back."""

import re

import pytest

from curator.applying import apply
from curator.base.errors import ChangedError, WriteError
from curator.base.user_files import UserFile
from curator.cli import terminal
from curator.memory.model import Original, Verb
from curator.review import reshaping, verdicts
from curator.review.verdicts import Edit
from tests.support.looking import contents, files_holding

RULES = """\
# Shop

<!-- Ask the platform team before changing this. -->

## Testing

* Keep each test under a second.
* Always run the linter first. <!-- since May -->
* Name each test after what it shows,
  and never after a ticket.

Never do these:

* Mock the payment gateway in a test.
* Share a database between two tests.

## Releases

Always tag a release before you announce it.
"""
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_a_rejected_rule_leaves_and_no_other_byte_changes(run, imported, id_of):
    file = imported(RULES)
    run("reject", id_of("linter"))
    shown = run("apply", "--dry-run")
    assert "-* Always run the linter first." in shown.stdout
    assert re.search(r"Claude Code loads \d+ bytes → \d+ bytes", shown.stderr)
    assert "Add --yes" in run("apply", code=1).stderr
    assert file.read_text() == RULES
    run("apply", "--yes")
    applied = RULES.replace("* Always run the linter first. <!-- since May -->\n", "")
    assert file.read_text() == applied
    assert "nothing to apply" in run("apply", "--yes").stderr
    run("undo")
    assert file.read_text() == RULES
    run("redo")
    assert file.read_text() == applied


def test_a_lead_and_a_heading_leave_with_their_last_rule(run, imported, id_of):
    file = imported(RULES)
    run("reject", id_of("gateway"), id_of("tag a release"))
    run("apply", "--yes")
    assert file.read_text().endswith("Never do these:\n\n* Share a database between two tests.\n")
    run("expire", id_of("database"))
    run("apply", "--yes")
    assert file.read_text() == RULES[: RULES.index("\nNever do")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("the linter first", "`ruff check` first"),
        ("and never after a ticket", "and not after a person"),
        ("the payment gateway", "the clock"),
        ("announce it.", "announce it.\n\nSign the tag."),
    ],
)
def test_an_edit_is_made_in_place_and_does_not_come_back(
    run, curator, imported, id_of, pending, old, new
):
    file = imported(RULES)
    run("approve", "--all", "--yes")
    memory = curator.read().memories[id_of(old)]
    run("edit", memory.id, "--text", memory.text.replace(old, new))
    run("apply", "--yes")
    assert file.read_text() == RULES.replace(old, new)
    run("import", file)
    assert pending() == []
    assert "nothing to apply" in run("apply", "--yes").stderr
    run("edit", memory.id, "--text", memory.text)
    run("apply", "--yes")
    assert file.read_text() == RULES


def test_an_edit_that_drops_the_lead_is_pointed_out(run, imported, id_of):
    imported(RULES)
    run("edit", id_of("gateway"), "--text", "Use the fake gateway.")
    assert 'will stand under "Never do these:"' in run("apply", "--dry-run").stderr


def test_an_edit_does_not_become_an_import(run, imported, id_of):
    file = imported(RULES)
    run("edit", id_of("a second"), "--text", "Read @private.md first.")
    run("apply", "--yes")
    assert "* Read \\@private.md first.\n" in file.read_text()
    assert "nothing to apply" in run("apply", "--yes").stderr


def test_a_replacement_takes_the_place_of_the_old_rule(
    run, curator, shop, imported, id_of, propose
):
    file = imported(RULES)
    run("approve", "--all", "--yes")
    new = propose("Keep each test under two seconds.", cwd=shop, replaces=id_of("a second"))
    verdicts.judge(curator, Verb.APPROVED, [new])
    run("apply", "--yes")
    assert file.read_text() == RULES.replace("a second", "two seconds")
    run("reject", new.id)
    run("apply", "--yes")
    assert "Keep each test" not in file.read_text()


def test_a_rule_that_two_files_share_leaves_both(run, imported, id_of):
    files = [imported(RULES), imported(RULES, "AGENTS.md")]
    run("reject", id_of("linter"))
    run("apply", "--yes")
    assert ["linter" in file.read_text() for file in files] == [False, False]


def test_a_link_stays_a_link(run, shop, imported, id_of):
    real = imported(RULES, "AGENTS.md")
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    run("import", "CLAUDE.md")
    run("reject", id_of("linter"))
    run("apply", "--yes")
    assert ((shop / "CLAUDE.md").is_symlink(), "linter" in real.read_text()) == (True, False)


def test_a_rule_that_was_changed_by_hand_is_left_and_named(run, imported, id_of):
    file = imported(RULES)
    run("reject", id_of("a second"), id_of("gateway"))
    file.write_text("Some news.\n\n" + RULES.replace("a second", "a minute"))
    assert "CLAUDE.md:9" in run("apply", "--yes").stderr
    assert [words in file.read_text() for words in ("news", "minute", "gateway")] == [1, 1, 0]


def test_a_file_that_changes_after_it_was_shown_is_refused(run, curator, shop, imported, id_of):
    file = imported(RULES)
    run("reject", id_of("linter"))
    (project_id,) = curator.read().projects
    plan = apply.plan(curator, apply.Request(project_id, shop))
    file.write_text(changed := RULES + "\nMore.\n")
    with pytest.raises(ChangedError, match=r"CLAUDE\.md has changed"):
        apply.run(curator, plan)
    assert file.read_text() == changed


def test_undo_refuses_a_file_that_has_changed_since(run, imported, id_of):
    file = imported(RULES)
    run("reject", id_of("linter"))
    run("apply", "--yes")
    file.write_text(changed := file.read_text() + "\nMore.\n")
    assert "CLAUDE.md has changed since" in run("undo", code=1).stderr
    assert file.read_text() == changed


def test_a_failed_write_leaves_every_file_as_it_was(run, shop, imported, id_of, monkeypatch):
    imported(RULES, "AGENTS.md")
    imported(RULES)
    run("reject", id_of("linter"))
    before = contents(shop)
    write_bytes = UserFile.write_bytes

    def fail_on_the_second(file, *arguments):
        if file.path.name == "CLAUDE.md":
            raise WriteError("The disk is full.")
        write_bytes(file, *arguments)

    monkeypatch.setattr(UserFile, "write_bytes", fail_on_the_second)
    run("apply", "--yes", code=1)
    assert contents(shop) == before
    assert "applied" not in run("log").stdout


def test_an_export_in_the_same_file_follows_and_undo_still_works(run, imported, id_of):
    file = imported(RULES)
    run("approve", "--all", "--yes")
    run("add", "Deploy to gimli.", "--approve")
    run("export", "claude-md")
    run("edit", id_of("a second"), "--text", "Keep each test under a minute.")
    before = file.read_bytes()
    run("apply", "--yes")
    assert (file.read_text().count("a minute"), file.read_text().count("gimli")) == (1, 1)
    run("undo")
    assert file.read_bytes() == before


def test_a_masked_secret_stays_in_the_file_and_out_of_the_home(run, home, imported, id_of):
    text = f"- Always deploy with {TOKEN} on Mondays.\n- Never push to main.\n"
    file = imported(text)
    run("reject", id_of("push"))
    assert TOKEN not in run("apply", "--yes").output
    assert files_holding(home.root, TOKEN) == []
    run("edit", id_of("deploy"), "--text", "Always deploy with [masked] on Tuesdays.")
    said = run("apply", "--yes").output
    assert (TOKEN in said, "kept unmasked" in said) == (False, True)
    assert file.read_text() == f"- Always deploy with {TOKEN} on Tuesdays.\n"
    assert files_holding(home.root, TOKEN) == []
    run("undo")
    assert file.read_text() == f"- Always deploy with {TOKEN} on Mondays.\n"

    (kept,) = (file.parent / ".git").glob(".memcurator-undo-*")
    run("redact", id_of("deploy"), "-y", stdin="Mondays")
    assert (TOKEN in kept.read_text(), "Mondays" in kept.read_text()) == (True, False)


def test_a_redaction_is_offered_to_the_file_and_is_not_kept(run, home, imported, id_of):
    file = imported("- Always ask Globex first.\n- Never push to main.\n")
    assert "`memcurator apply`" in run("redact", id_of("Globex"), "-y", stdin="Globex").stderr
    assert "Globex" in file.read_text()
    assert "Globex" not in run("apply", "--yes").output
    assert file.read_text() == "- Always ask [redacted] first.\n- Never push to main.\n"
    assert files_holding(home.root, "Globex") == []


def test_in_a_terminal_a_redaction_asks_about_the_file(run, imported, id_of, monkeypatch):
    monkeypatch.setattr(terminal, "has_terminal", lambda: True)
    file = imported("- Always ask Globex first.\n")
    run("redact", id_of("Globex"), stdin="Globex\ny\ny\n")
    assert file.read_text() == "- Always ask [redacted] first.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_later_redaction_reaches_the_lines_kept_for_undo(run, home, imported, id_of, encoding):
    file = imported("- Always ask Glöbex first.\n- Never push to main.\n".encode(encoding))
    run("reject", id_of("Glöbex"))
    run("apply", "--yes")
    number = run("log", "-n", "1").stdout.split()[0]
    assert files_holding(home.applied, "bex")
    run("redact", id_of("Glöbex"), "--yes", stdin="Glöbex")
    assert files_holding(home.applied, "bex") == []
    run("undo", number)
    assert file.read_text(encoding) == "- Always ask [redacted] first.\n- Never push to main.\n"


def test_personal_files_are_changed_only_with_global(run, tmp_path, id_of):
    file = tmp_path / "user/.claude/CLAUDE.md"
    file.parent.mkdir()
    file.write_text("- Always answer briefly.\n- Never use emoji.\n")
    run("import", file)
    run("reject", id_of("emoji"))
    assert "nothing to apply" in run("apply", "--yes").stderr
    run("apply", "--global", "--yes")
    assert file.read_text() == "- Always answer briefly.\n"


def test_merged_and_split_rules_are_written_in_place(run, curator, imported, id_of, pending):
    file = imported(RULES)
    run("approve", "--all", "--yes")
    memories = curator.read().memories
    both = [memories[id_of("gateway")], memories[id_of("database")]]
    merged = "Testing: Never do these:\nMock the gateway, or share a database."
    reshaping.merge(curator, both, Edit(text=merged))
    parts = "Testing: Name each test after what it shows.\n---\nNever name one after a ticket."
    reshaping.split(curator, memories[id_of("ticket")], Edit(text=parts))
    run("apply", "--yes")
    assert (
        "* Name each test after what it shows.\n* Never name one after a ticket.\n\n"
        "Never do these:\n\n* Mock the gateway, or share a database.\n\n## Releases"
    ) in file.read_text()
    run("import")
    assert pending() == []
    assert "nothing to apply" in run("apply", "--yes").stderr


def test_rules_that_the_first_release_imported_are_found(run, shop, propose):
    """It kept only a rule's longest line, and split every list."""
    (file := shop / "CLAUDE.md").write_text(RULES)

    def released(text, line):
        original = Original(path=str(file), loaded_by="Claude Code", words=line)
        return propose(text, cwd=shop, original=original).id

    gateway, database = "Mock the payment gateway in a test.", "Share a database between two tests."
    run("reject", released(f"Testing: Never do these:\n{gateway}", gateway))
    run("reject", released(f"Testing: Never do these:\n{database}", database))
    naming = "Name each test after what it shows,"
    edited = released(f"Testing: {naming}\nand never after a ticket.", naming)
    run("edit", edited, "--text", f"Testing: {naming}\nand never after a person.")
    run("apply", "--yes")
    expected = RULES[: RULES.index("Never do")] + RULES[RULES.index("## Releases") :]
    assert file.read_text() == expected.replace("ticket", "person")


RULE_FILE = "---\npaths: [src/**]\n---\n# Money\n\n- Never round twice.\n"


@pytest.mark.parametrize(
    "name",
    [".claude/rules/money.md", ".cursor/rules/money.mdc", ".github/instructions/a.instructions.md"],
)
def test_a_rule_file_goes_with_its_last_rule(run, imported, id_of, name):
    file = imported(RULE_FILE, name)
    run("reject", id_of("round"))
    run("apply", "--yes")
    assert not file.exists()
    run("undo")
    assert file.read_text() == RULE_FILE


@pytest.mark.parametrize(
    ("name", "rest"), [("CLAUDE.md", ""), (".claude/rules/money.md", "\n@../../docs/tax.md\n")]
)
def test_a_main_file_or_one_that_imports_another_stays(run, imported, id_of, name, rest):
    file = imported(RULE_FILE + rest, name)
    run("reject", id_of("round"))
    run("apply", "--yes")
    assert "round" not in file.read_text()


@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_rejected_rule_leaves_its_import_behind(run, imported, id_of, bullet):
    file = imported(f"{bullet}Always read @AGENTS.md before any task.\n")
    run("reject", id_of("any task"))
    assert "@AGENTS.md stays" in run("apply", "--yes").stderr
    assert file.read_text() == f"{bullet}@AGENTS.md\n"
    assert "nothing new" in run("import", file).stderr


def test_a_rejected_rule_leaves_the_copies_that_other_tools_read(run, imported, id_of):
    names = ("AGENTS.md", ".cursorrules", ".github/copilot-instructions.md")
    files = [imported("- Never round twice.\n- Use tabs.\n", name) for name in names]
    run("reject", id_of("round"))
    run("apply", "--yes")
    assert [file.read_text() for file in files] == ["- Use tabs.\n"] * 3

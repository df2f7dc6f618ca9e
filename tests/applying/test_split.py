"""`apply --split` moves rules about some paths into rule files, and hides them from no agent."""

import pytest

from tests.support.looking import contents, files_holding

RULES = """\
# Shop

## Money

- Always keep amounts in minor units.
- Always log each refund.

Never do these:

- Round an amount before the total.

## Style

- Always run the linter first.
"""


@pytest.fixture
def scoped(run, imported, id_of):
    """Imports the rules, approves them, and ties two of them to a folder."""

    def scoped(name="CLAUDE.md", text=RULES):
        file = imported(text, name)
        run("approve", "--all", "--yes")
        run("edit", id_of("minor units"), id_of("Round"), "--file", "src/pay/")
        return file

    return scoped


def test_rules_move_with_their_heading_and_lead(run, shop, scoped, pending, id_of):
    file = scoped()
    before = contents(shop)
    assert "nothing to apply" in run("apply", "--yes").stderr
    run("apply", "--split", "--yes")
    assert file.read_text() == (
        "# Shop\n\n## Money\n\n- Always log each refund.\n\n"
        "## Style\n\n- Always run the linter first.\n"
    )
    assert (shop / ".claude/rules/src-pay.md").read_text() == (
        '---\npaths:\n  - "src/pay/**"\n---\n\n## Money\n\n'
        "- Always keep amounts in minor units.\n\n"
        "Never do these:\n\n- Round an amount before the total.\n"
    )
    run("import")
    assert pending() == []
    assert "nothing to apply" in run("apply", "--split", "--yes").stderr
    run("undo")
    assert (contents(shop), (shop / ".claude").exists()) == (before, False)


def test_later_verdicts_reach_the_rule_file(run, shop, scoped, id_of):
    scoped()
    run("apply", "--split", "--yes")
    run("reject", id_of("Round"))
    run("apply", "--yes")
    assert (shop / ".claude/rules/src-pay.md").read_text().endswith("minor units.\n")


def test_rule_files_outlast_an_export(run, shop, scoped):
    scoped()
    run("apply", "--split", "--yes")
    before = contents(shop)
    run("export", "claude-rules")
    assert contents(shop) == before
    run("export", "claude-rules", "--remove")
    assert contents(shop) == before


def test_a_file_of_the_users_is_not_overwritten(run, shop, scoped):
    scoped()
    (theirs := shop / ".claude/rules/src-pay.md").parent.mkdir(parents=True)
    theirs.write_text("Theirs.")
    run("apply", "--split", "--yes")
    assert theirs.read_text() == "Theirs."
    assert "minor units" in theirs.with_name("src-pay-2.md").read_text()


@pytest.mark.parametrize("link", ["import", "symlink"])
def test_rules_stay_in_a_file_that_codex_reads_too(run, shop, scoped, link):
    file = scoped("AGENTS.md")
    if link == "import":
        (shop / "CLAUDE.md").write_text("@AGENTS.md\n")
    else:
        (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    assert "would not reach Codex" in run("apply", "--split", "--yes").stderr
    assert file.read_text() == RULES


def test_personal_rules_do_not_move_into_a_shared_file(run, shop, scoped):
    scoped("CLAUDE.local.md")
    assert "nothing to apply" in run("apply", "--split", "--yes").stderr


def test_a_rule_with_an_import_stays(run, scoped):
    file = scoped(text=RULES.replace("minor units", "minor units, as @docs/money.md says"))
    assert "@import would break" in run("apply", "--split", "--yes").stderr
    assert ("minor units" in file.read_text(), "Round" in file.read_text()) == (True, False)


@pytest.mark.parametrize(
    ("name", "front_matter", "rule_file", "scope"),
    [
        (".cursorrules", "", ".cursor/rules/src-pay.mdc", "globs: src/pay/**\nalwaysApply: false"),
        (
            ".cursor/rules/all.mdc",
            "---\nalwaysApply: true\n---\n",
            ".cursor/rules/src-pay.mdc",
            "globs: src/pay/**\nalwaysApply: false",
        ),
        (
            ".github/copilot-instructions.md",
            "",
            ".github/instructions/src-pay.instructions.md",
            'applyTo: "src/pay/**"',
        ),
        ("QWEN.md", "", ".qwen/rules/src-pay.md", 'paths:\n  - "src/pay/**"'),
    ],
)
def test_each_agent_gets_its_own_kind_of_rule_file(
    run, shop, scoped, pending, name, front_matter, rule_file, scope
):
    file = scoped(name, front_matter + RULES)
    run("apply", "--split", "--yes")
    assert "minor units" not in file.read_text()
    assert (shop / rule_file).read_text().startswith(f"---\n{scope}\n---\n")
    run("import")
    assert pending() == []


def test_one_rule_file_serves_two_agents_that_both_read_it(run, shop, tmp_path, scoped):
    (tmp_path / "user/.copilot").mkdir()
    scoped()
    assert "Copilot CLI loads" in run("apply", "--split", "--yes").stderr
    assert files_holding(shop, "minor units") == [shop / ".claude/rules/src-pay.md"]


def test_another_reader_holds_rules_back_until_it_is_connected(run, tmp_path, scoped):
    (tmp_path / "user/.config/opencode").mkdir(parents=True)
    file = scoped()
    assert "would not reach OpenCode" in run("apply", "--split", "--yes").stderr
    run("install", "opencode", "--yes")
    run("apply", "--split", "--yes")
    assert "minor units" not in file.read_text()

import json
import re
import shutil

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from curator.formats import managed_block, memory_markdown
from curator.formats.export_target import block_body
from curator.instructions import export_plan
from curator.memory import dates
from curator.memory.model import Kind, Memory, Source
from curator.projects.project import Export
from tests.support.looking import contents, files_holding

RULE = Kind.DIRECTIVE


@pytest.fixture(autouse=True)
def _in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop)


@pytest.fixture
def rule(approved, shop):
    return approved("Deploy to gimli.", kind=RULE, cwd=shop, source=Source(quote="my own words"))


def memory(text):
    return Memory(id="a", text=text, created_at=dates.now(), received_at=dates.now())


def pieces(*options):
    return st.lists(st.sampled_from(options), max_size=10).map("".join)


EXAMPLE = f"\n{managed_block.BEGIN}\nYour memories go here.\n{managed_block.END}\n"
AROUND = pieces(
    "a",
    "é",
    "\n",
    "\r\n",
    "\r",
    " ",
    "```",
    "<!--",
    "\ufeff",
    "\udcff",
    managed_block.BEGIN,
    EXAMPLE,
)


@given(
    AROUND, st.sampled_from(["agents-md", "claude-md", "gemini-md"]), st.sampled_from([0, 40_000])
)
def test_export_and_remove_give_back_the_original_bytes(shop, around, target, padding):
    original = (around + "x" * padding + around[::-1]).encode(errors="surrogateescape")
    (file := shop / f"{target[:-3].upper()}.md").write_bytes(original)
    export = Export(target=target, root=str(shop))
    for memories in ([memory("One.")], [memory("Two.\nLines.")], None):
        for rewrite in export_plan.plan(export, memories, []).rewrites:
            rewrite.apply(shop)
        assert (b"Two." in file.read_bytes()) == any("Two" in m.text for m in memories or ())
    assert file.read_bytes() == original
    file.unlink()


@given(
    pieces(
        "@",
        "./a.md",
        "x",
        " ",
        "\n",
        "`",
        "```",
        "~~~",
        "\\",
        "*",
        "<!--",
        "-->",
        managed_block.END,
        managed_block.BEGIN,
    )
)
def test_no_memory_ends_the_block_or_becomes_an_import(text):
    body = block_body([memory(f"x{text}".strip()), memory(text.strip() or "y")])
    whole = managed_block.with_block("Before.\n", body) + "After."
    assert (whole.count(managed_block.BEGIN), whole.count(managed_block.END)) == (1, 1)
    assert managed_block.without(whole) == "Before.\nAfter."
    assert memory_markdown.additions(managed_block.bodies(whole)[0]) == []
    assert not re.search(r"(?<!\S)@\./", whole)
    parser = MarkdownIt().disable("text_join")
    texts = (t for block in parser.parse(whole) for t in block.children or () if t.type == "text")
    assert not any(re.search(r"(?:^|\s)@\S", token.content) for token in texts)


def test_it_is_kept_current_and_holds_nothing_personal(run, shop, rule, approved, propose):
    approved("A global habit.", kind=RULE)
    approved("Another project's.", project="blog")
    waiting = propose("Still pending.", cwd=shop)
    before = contents(shop)
    assert "+- Deploy to gimli." in run("export", "agents-md", "--dry-run").stdout
    run("export", "agents-md", "--check", code=1)
    assert contents(shop) == before
    run("export", "agents-md")
    run("export", "agents-md", "--check")
    file = shop / "AGENTS.md"
    assert re.findall("gimli|habit|Another|pending|own words", file.read_text()) == ["gimli"]
    run("approve", waiting.id)
    assert "git history" in run("redact", rule.id, "--yes", stdin="gimli").output
    assert (files_holding(shop, "gimli"), "Still pending" in file.read_text()) == ([], True)
    run("expire", rule.id, waiting.id)
    assert not file.exists()
    run("undo")
    assert "[redacted]" in file.read_text()
    run("export", "agents-md", "--remove")
    run("add", "Later.", "--approve")
    assert contents(shop) == before


def test_hand_edits_in_the_block_go_to_review(run, shop, rule):
    run("export", "gemini-md")
    file = shop / "GEMINI.md"
    written = file.read_text()
    file.write_text(
        written.replace("gimli", "thorin").replace(
            managed_block.END, f"- Use tabs.\n{managed_block.END}"
        )
    )
    assert "2 hand edits" in run("sync").stderr
    assert file.read_text() == written
    changed, added = json.loads(run("list", "--status", "pending", "--json").stdout)
    assert (changed["text"], changed["absorbs"], added["text"]) == (
        "Deploy to thorin.",
        [rule.id],
        "Use tabs.",
    )


def test_an_item_that_is_edited_by_hand_keeps_its_commands(run, shop, rule):
    run("edit", rule.id, "--command", "make deploy")
    run("export", "gemini-md")
    file = shop / "GEMINI.md"
    file.write_text(file.read_text().replace("gimli", "thorin"))
    run("sync")

    [changed] = json.loads(run("list", "--status", "pending", "--json").stdout)
    assert changed["commands"] == ["make deploy"]


def test_a_block_that_lost_a_marker_is_left_alone_and_stops_no_verdict(run, shop, rule):
    run("export", "agents-md")
    (shop / "AGENTS.md").write_text(
        damaged := (shop / "AGENTS.md").read_text().replace(managed_block.END, "")
    )
    assert "lost one of its two markers" in run("expire", rule.id).stderr
    assert (shop / "AGENTS.md").read_text() == damaged


def test_a_branch_without_the_block_is_not_given_one(run, shop, rule, git):
    run("export", "agents-md")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Export")
    git(shop, "checkout", "HEAD~")
    assert "was not put back" in run("add", "News.", "--approve").stderr
    git(shop, "checkout", "main")
    run("sync")
    assert "News." in (shop / "AGENTS.md").read_text()


def test_links_modes_and_an_empty_file_stay(run, shop, rule):
    (real := shop / "AGENTS.md").write_text("")
    real.chmod(0o664)
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    for target in ("claude-md", "agents-md"):
        run("export", target)
    run("export", "claude-md", "--remove")
    assert real.read_text().count("gimli") == 1
    run("export", "agents-md", "--remove")
    assert ((shop / "CLAUDE.md").is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "",
        0o664,
    )


def test_a_new_claude_md_does_not_hide_agents_md(run, shop, rule):
    (shop / "AGENTS.md").write_text("Theirs.\n")
    run("export", "claude-md", "--link")
    assert re.findall(r"(?m)^@.*", (shop / "CLAUDE.md").read_text()) == [
        "@AGENTS.md",
        "@./.claude/memcurator.md",
    ]
    assert "gimli" in (shop / ".claude/memcurator.md").read_text()
    run("export", "claude-md", "--remove")
    assert [path.name for path in shop.iterdir() if path.name != ".git"] == ["AGENTS.md"]


@pytest.mark.parametrize("theirs", [28_000, 40_000])
def test_codex_reads_all_of_the_block(run, shop, rule, approved, theirs):
    for number in range(12):
        approved(f"Fact {number}. " + "Words. " * 140, cwd=shop)
    (shop / "AGENTS.md").write_text("x" * theirs + "\n")
    assert "Left out" in run("export", "agents-md").stderr
    read = (shop / "AGENTS.md").read_bytes()[: 32 * 1024].decode()
    assert "gimli" in managed_block.bodies(read)[0]
    assert theirs > 32_768 or "x" * theirs in read


def test_rules_are_filed_by_topic_and_scoped_by_path(run, shop, rule, approved):
    (shop / "db").mkdir()
    scoped = approved("No stars.", cwd=shop, files=["db", "*.sql", 'odd": [x].py'])
    run("export", "claude-rules")
    folder = shop / ".claude/rules/memcurator"
    (other,) = (path for path in folder.iterdir() if path.name != "directives.md")
    assert yaml.safe_load(other.read_text().split("---")[1]) == {
        "paths": ["**/*.sql", "db/**", 'odd": \\[x\\].py']
    }
    run("expire", scoped.id)
    assert [path.name for path in folder.iterdir()] == ["directives.md"]
    run("export", "claude-rules", "--remove")
    assert not (shop / ".claude").exists()


def test_progress_md_has_the_latest_note(run, shop, rule):
    run("export", "progress-md")
    assert not (shop / "PROGRESS.md").exists()
    for step in ("Tax", "Refunds"):
        run("add", f"Next step: {step}", "--kind", "progress", "--approve")
    assert re.findall("Tax|Refunds|gimli|on main", (shop / "PROGRESS.md").read_text()) == [
        "Refunds",
        "on main",
    ]
    assert json.loads(run("list", "--status", "pending", "--json").stdout) == []


def test_a_hook_does_not_repeat_what_its_agent_loads(run, shop, rule, approved, hook):
    def briefed():
        return [
            agent
            for agent in ("claude", "codex", "gemini")
            if "gimli" in hook("SessionStart", agent)
        ]

    run("export", "agents-md")
    assert briefed() == ["gemini"]
    (shop / "CLAUDE.md").write_text("Theirs.")
    assert briefed() == ["claude", "gemini"]
    approved("No stars.", cwd=shop, files=["a.sql"])
    run("export", "claude-rules")
    assert "No stars" not in hook("SessionStart") + hook(
        "PostToolUse", tool_input={"file_path": "a.sql"}
    )
    assert hook("UserPromptSubmit", prompt="deploy to gimli") == ""
    run(
        "edit", rule.id, "--text", "Deploy to gimli only."
    )  # The running session has the old words.
    assert "gimli only" in hook("UserPromptSubmit", prompt="deploy to gimli")


def test_another_repository_in_its_place_is_not_written_to(
    run, shop, rule, repository, monkeypatch, tmp_path
):
    run("export", "agents-md")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(shop)
    repository("shop")
    run("edit", rule.id, "--text", "Changed.")
    assert not (shop / "AGENTS.md").exists()


def test_a_backup_restores_everything_but_writes_in_no_repository(
    run, shop, rule, propose, tmp_path
):
    run("redact", rule.id, "--yes", stdin="gimli")
    run("export", "agents-md")
    run("reject", propose("Junk.", extra={"ticket": 7}).id)
    (backup := tmp_path / "backup.json").write_text(run("export", "json").stdout)
    elsewhere = ("--home", tmp_path / "new")
    assert "Add --yes" in run("import", backup, *elsewhere, code=1).stderr
    run("import", backup, "--yes", *elsewhere)
    assert run("list", "--json", *elsewhere).stdout == run("list", "--json").stdout
    assert "2 were here already" in run("import", backup, "--yes", *elsewhere).stderr
    assert "Undid the rejection" in run("undo", *elsewhere).stderr
    run("add", "Also gimli.", "--approve", *elsewhere)
    assert files_holding(tmp_path / "new", "gimli") + files_holding(shop, "Also") == []
    backup.write_text(backup.read_text()[:-40])
    assert "is not valid JSON" in run("import", backup, "--yes", code=1).stderr


def test_an_export_follows_a_checkout_that_is_moved(run, rule, approved, shop, monkeypatch):
    other = approved("Use yarn.", kind=RULE, cwd=shop)
    run("export", "agents-md")
    monkeypatch.chdir(moved := shop.rename(shop.with_name("moved")))
    assert "has followed its checkout" in run("expire", other.id).stderr
    monkeypatch.chdir(moved.parent)
    run("redact", rule.id, "--yes", stdin="gimli")
    assert re.findall(r"(?m)^- (.*) <!--", (moved / "AGENTS.md").read_text()) == [
        "Deploy to [redacted]."
    ]


def test_an_export_that_is_out_of_reach_is_named(run, rule, shop, monkeypatch):
    run("export", "agents-md")
    monkeypatch.chdir(shop.rename(shop.with_name("moved")).parent)
    assert f"agents-md that was in {shop}" in run("redact", rule.id, "-y", stdin="gimli").stderr
    assert f"{shop}, which is gone" in run("doctor").stdout


def test_redacting_a_part_of_the_checkouts_path_ends_nothing(
    home, run, approved, repository, monkeypatch, tmp_path
):
    monkeypatch.chdir(portal := repository("globex/portal"))
    client = approved("The client is Globex.", cwd=portal)
    other = approved("Use yarn.", cwd=portal)
    run("export", "agents-md")
    monkeypatch.chdir(tmp_path)
    run("redact", client.id, "--yes", stdin="globex")
    run("expire", other.id)
    exported = re.findall(r"(?m)^- (.*) <!--", (portal / "AGENTS.md").read_text())
    assert exported == ["The client is [redacted]."]
    assert "Passed over" not in run("check").stderr
    run("export", "claude-md", "--project", portal)
    run("export", "agents-md", "--remove", "--project", portal)
    assert not (portal / "AGENTS.md").exists()
    assert files_holding(home.root, "lobex") == []


def test_redaction_names_the_copies_in_other_worktrees(run, rule, shop, git, tmp_path):
    run("export", "claude-rules")
    run("share", rule.id)
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Export")
    git(shop, "worktree", "add", other := tmp_path / "other")
    said = run("redact", rule.id, "--yes", stdin="gimli").stderr
    named = re.findall(r"may still hold it: (/.*)", said)
    assert len(named) == 2
    assert sorted(named) == sorted(str(other / name) for name in files_holding(other, "gimli"))


def test_catching_up_on_an_older_branch_is_not_silent(run, rule, approved, shop):
    run("export", "agents-md")
    older = (shop / "AGENTS.md").read_bytes()
    approved("Use yarn.", cwd=shop)
    assert "export" not in run("sync").stderr
    (shop / "AGENTS.md").write_bytes(older)
    assert "is current again" in run("sync").stderr


def test_a_rule_is_not_written_into_the_file_that_already_has_it(run, shop):
    (shop / "AGENTS.md").write_text("## Style\n- Always run the linter.\n- Never push to main.\n")
    run("import", "AGENTS.md")
    run("approve", "--all")
    (shop / "AGENTS.md").write_text("## Style\n- Always run the linter.\n")
    assert "Left out 1 memory that AGENTS.md says" in run("export", "agents-md").stderr
    text = (shop / "AGENTS.md").read_text()
    assert (text.count("linter"), text.count("push to main")) == (1, 1)


@pytest.fixture
def sibling(run, rule, shop, git, propose, tmp_path, monkeypatch):
    """A second clone, of the same name, that has the export as it was committed."""
    run("export", "agents-md")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Export")
    git(tmp_path, "clone", shop, clone := tmp_path / "other" / "shop")
    propose("Seen there.", cwd=clone)
    monkeypatch.chdir(clone)
    return clone


def test_an_export_never_moves_to_another_clone(run, rule, shop, sibling, git, monkeypatch):
    moved = shop.rename(shop.with_name("moved"))
    run("expire", rule.id)
    assert git(sibling, "status", "--porcelain") == ""
    monkeypatch.chdir(moved)
    run("sync")
    assert not (moved / "AGENTS.md").exists()


def test_a_redacted_path_stands_for_no_other_folder(run, approved, repository, git, tmp_path):
    ours, stranger = repository("globex/shop"), repository("stranger/shop")
    (stranger / ".memcurator").mkdir()
    (stranger / ".memcurator" / "a.md").write_text("Theirs.")
    memory = approved("Globex pays monthly.", cwd=ours)
    run("export", "agents-md", "--project", ours)
    git(ours, "add", ".")
    git(ours, "commit", "-m", "Export")
    git(tmp_path, "clone", ours, clone := tmp_path / "another" / "shop")
    run("redact", memory.id, "--yes", stdin="globex")
    assert "Globex" not in (ours / "AGENTS.md").read_text()
    assert git(clone, "status", "--porcelain") == ""
    assert "Took in 0 new" in run("sync").stderr

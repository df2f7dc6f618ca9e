import base64
import hashlib
import json

import pytest

from tests.support.fakes import github_token
from tests.support.looking import contents


@pytest.fixture
def audit(run):
    """Each finding, as `file:line cause`."""

    def audit(*paths, code=1):
        findings = json.loads(run("audit", *paths, "--json", code=code).stdout)
        assert all(list(each) == ["file", "line", "cause", "sentence"] for each in findings)
        return [f"{each['file']}:{each['line']} {each['cause']}" for each in findings]

    return audit


def test_every_kind_of_finding_is_at_its_rules_first_line_and_nothing_is_stored(
    work, audit, run, home
):
    token = github_token()
    rules = [
        "# Rules",
        "- Rates are worked out",
        "  in `src/rates.py`.",
        "- Release the app with `make ship`.",
        "- Keep every commit small.",
        "- Release the app with `just ship`.",
        "- Keep every commit small.",
        f"- The bot signs in with {token}.",
        "- Follow @docs/style.md here.",
    ]
    work.commit(
        {
            "CLAUDE.md": "\n".join(rules),
            "AGENTS.md": "".join(f"- Rule {n}: {'word ' * 2000}\n" for n in "abcd"),
            ".claude/rules/web.md": "---\npaths: web/**/*.ts\n---\nPrefer named exports.\n",
            "src/rates.py": "x = 1\n",
        }
    )
    work.commit({"src/rates.py": None}, f"Use {token}")
    before = contents(work.root), contents(home.root)

    found = audit()

    assert [each for each in found if not each.startswith("AGENTS.md")] == [
        ".claude/rules/web.md:2 broken",
        "CLAUDE.md:2 stale",
        "CLAUDE.md:6 contradictory",
        "CLAUDE.md:7 repeated",
        "CLAUDE.md:8 secret",
        "CLAUDE.md:9 broken",
    ]
    assert "AGENTS.md:4 oversized" in found
    printed = run("audit", code=1).output
    assert token[:12] not in printed
    assert "What each agent loads" in printed
    assert printed.rstrip().endswith("&& memcurator")
    assert (contents(work.root), contents(home.root)) == before


def test_sound_files_pass(work, audit):
    rules = (
        "- Ask @maria, and use @types/node.\n- Read @docs/a.md and @~/mine.md and @notes.md.\n"
        "- Log in with DB_PASSWORD=root.\n- Pass `*app.Context` to each view.\n"
    )
    work.commit(
        {
            "CLAUDE.md": rules,
            "AGENTS.md": rules,
            "docs/a.md": "Be brief.\n",
            ".gitignore": "notes.md\n",
            ".cursor/rules/a.mdc": "---\nglobs: *.md, *.mdx\n---\nWrap prose.\n",
            "docs/gemini.md": "See `docs/none.md`.\n",
            "tests/fixtures/AGENTS.md": "See `docs/none.md`.\n",
        }
    )
    assert audit(code=0) == []


@pytest.mark.parametrize(
    ("rules", "lines"),
    [
        ("- Run `make a1`. <!-- memcurator:ignore -->\n- Try `make b1` too.", [2]),
        ("- Run `make a1`.\n\n<!-- memcurator:ignore stale -->\n\nTry `make b1` too.", [1]),
        ("- Run `make a1`.\n<!-- memcurator:ignore -->\n- Try `make b1` too.", [1]),
        ("- Run `make a1`. <!-- memcurator:ignore secret -->", [1]),
        ("- Run `make a1`, or put `<!-- memcurator:ignore -->`.", [1]),
        ("- Run `make a1`.\n- Try `make b1` too.\n\n<!-- memcurator:ignore-file -->", []),
    ],
)
def test_a_finding_can_be_silenced_in_place(work, audit, rules, lines):
    work.commit({"AGENTS.md": rules, "Makefile": "all:\n"})
    assert audit(code=int(bool(lines))) == [f"AGENTS.md:{line} stale" for line in lines]


def test_a_copy_of_a_file_is_one_finding_and_a_long_rule_names_the_line(work, audit, run):
    topics = "commit branch review release changelog migration fixture".split()
    rules = "".join(f"- Always keep each {topic} small.\n" for topic in topics)
    steps = "\nBuild it so:\n```sh\nmake all\nmake none\n```\n"
    work.commit(
        {"CLAUDE.md": f"@more.md\n\n{rules}{steps}", "more.md": rules, "Makefile": "all:\n"}
    )
    assert audit() == ["CLAUDE.md:11 stale", "more.md:1 repeated"]
    assert "CLAUDE.md:14: stale: Makefile has no target `none`." in run("audit", code=1).stdout
    assert "Line 14: Makefile has no target `none`." in run("audit", "--json", code=1).stdout


def test_the_line_is_the_subjects_whatever_the_commit_is_called(work, run):
    work.commit({"AGENTS.md": "- The `web` app has rates,\n  in `src/a.py`.\n", "src/a.py": "x\n"})
    work.commit({"src/a.py": None}, "Slim `web` down")
    assert "AGENTS.md:2: stale" in run("audit", code=1).stdout


def test_what_is_wrong_in_several_places_is_printed_once(work, audit, run):
    rules = "- Build with `make none`.\n- Before a release, `make none` must pass.\n"
    work.commit({"AGENTS.md": rules, "web/AGENTS.md": rules, "Makefile": "all:\n"})
    assert len(audit()) == 4
    assert run("audit", code=1).stdout.endswith(
        "AGENTS.md:1: stale: Makefile has no target `none`.\n"
        "  Also at AGENTS.md:2, web/AGENTS.md:1, 2\n\n"
    )


def test_a_repeat_is_reported_in_the_file_that_no_agent_needs_it_from(work, audit):
    rule = "- Keep every commit small.\n"
    work.commit({"AGENTS.md": rule, ".github/copilot-instructions.md": rule})
    assert audit() == [".github/copilot-instructions.md:1 repeated"]


def test_a_key_that_a_sentence_only_refers_to_is_not_called_a_secret(work, audit):
    key = base64.b64encode(hashlib.sha256(b"updates").digest()).decode()
    rules = (
        f"- Signing key: use the file in `KEY_FILE`, which is the older `{key}` key.\n"
        f"- The deploy token is `{key}`.\n"
    )
    work.commit({"AGENTS.md": rules})
    assert audit() == ["AGENTS.md:2 secret"]


def test_a_partial_clone_is_checked_as_far_as_it_goes(work, run, tmp_path, monkeypatch):
    rules = "- Rates are in `src/rates.py`.\n- Always build with vite.\n"
    manifest = '{"version": "%d", "dependencies": {"vite": "6"}}'
    work.commit({"AGENTS.md": rules, "src/rates.py": "x = 1\n", "package.json": manifest % 1})
    work.commit({"src/rates.py": None, "src/other.py": "y = 2\n", "package.json": manifest % 2})
    work.git("config", "uploadpack.allowFilter", "true")
    work.git("clone", "--filter=blob:none", work.root.as_uri(), str(tmp_path / "partial"))
    monkeypatch.chdir(tmp_path / "partial")
    result = run("audit", code=1)
    assert "AGENTS.md:1: stale: src/rates.py was" in result.stdout
    assert "Part of the history is missing" in result.stderr
    assert "1 stale" in result.stderr


def test_changes_count_before_they_are_committed(work, run):
    work.commit(
        {"AGENTS.md": "Call `weigh_it`.\n\nRun `make it`.\n", "a.py": "def weigh_it(): ...\n"}
    )
    work.commit({"Makefile": "it:\nall:\n"})
    (work.root / "a.py").write_text("")
    (work.root / "Makefile").write_text("all:\n")
    assert run("audit", code=1).stdout.count("in changes that are not committed yet") == 2
    (work.root / "b.py").write_text("def weigh_it(): ...\n")
    assert "weigh_it" not in run("audit", code=1).stdout


def test_paths_narrow_it_and_names_are_relative_to_the_working_folder(work, audit, monkeypatch):
    stale = "Run `make none`.\n"
    work.commit({"AGENTS.md": stale, "web/AGENTS.md": stale, "Makefile": "all:\n"})
    (work.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert audit("web") == audit("web/AGENTS.md") == ["web/AGENTS.md:1 stale"]
    monkeypatch.chdir(work.root / "web")
    assert audit() == ["../AGENTS.md:1 stale", "AGENTS.md:1 stale"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(work, audit, encoding):
    rules = "# Café\r\n\r\n- Be brief.\r\n- Run `make none`.\r\n"
    (work.root / "AGENTS.md").write_bytes(rules.encode(encoding))
    work.commit({"Makefile": "all:\n"})
    assert audit() == ["AGENTS.md:4 stale"]


def test_bad_input_is_named(work, audit, run):
    assert "none.md does not exist" in run("audit", "none.md", code=1).stderr
    assert "No instruction files" in run("audit").stderr
    (work.root / "AGENTS.md").write_bytes(bytes(range(256)) * 9 + b"\0" * 900)
    assert audit() == ["AGENTS.md:1 broken"]


def test_outside_git_it_says_what_it_could_not_check(tmp_path, run, monkeypatch):
    folder = tmp_path / "plain"
    folder.mkdir()
    (folder / "CLAUDE.md").write_text("Follow @style.md here.\n")
    monkeypatch.chdir(folder)
    result = run("audit", code=1)
    assert "CLAUDE.md:1: broken" in result.stdout
    assert "has no git history" in result.stderr

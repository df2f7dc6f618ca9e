"""Which instruction files each agent loads."""

import pytest

from curator.agents import loading, registry
from curator.agents.loading import Loader


@pytest.fixture
def root(tmp_path):
    return tmp_path / "shop"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def loaded(agent, root, **where):
    files = registry.get(agent).loaded_files(Loader(root, **where))
    return {file.path.relative_to(root).as_posix(): file.patterns for file in files}


def test_imports_are_followed_outside_code_and_within_the_checkout(root):
    text = "See @docs/a.md, not `@b.md`.\n```\n@b.md\n```\n<!-- @b.md -->\n@../outside.md\n"
    files = {"docs/a.md": "@c.md @../CLAUDE.md", "docs/c.md": "", "b.md": "", "../outside.md": ""}
    write(root, {"CLAUDE.md": text, **files})
    assert list(loaded("claude", root)) == ["CLAUDE.md", "docs/a.md", "docs/c.md"]


def test_claude_code_reads_agents_md_only_without_a_file_of_its_own(root):
    write(root, {"AGENTS.md": "Shared."})
    assert list(loaded("claude", root)) == ["AGENTS.md"]
    write(root, {"CLAUDE.local.md": "Mine."})
    assert list(loaded("claude", root)) == ["CLAUDE.local.md"]


def test_a_subfolders_file_comes_at_the_start_only_for_a_session_in_it(root):
    write(root, {"GEMINI.md": "", "api/GEMINI.md": ""})
    assert loaded("gemini", root, cwd=root / "api") == {"GEMINI.md": (), "api/GEMINI.md": ()}
    assert loaded("gemini", root, touched=[root / "api/v1"])["api/GEMINI.md"] == ("api/**",)


def test_codex_drops_what_is_past_its_limit_for_all_files_together(root):
    write(root, {"AGENTS.md": "x" * 32000, "api/AGENTS.md": "y" * 1000})
    files = registry.get("codex").loaded_files(Loader(root, root / "api"))
    assert [(len(file.content), file.dropped) for file in files] == [(32000, 0), (768, 232)]


def test_planned_files_stand_in_for_the_disk(root):
    write(root, {"CLAUDE.md": "Old.", "AGENTS.md": "Shared."})
    planned = {root / "CLAUDE.md": None, root / ".claude/rules/a.md": b"---\npaths: a/**\n---\n"}
    assert loaded("claude", root, planned=planned) == {
        "AGENTS.md": (),
        ".claude/rules/a.md": ("a/**",),
    }


@pytest.mark.parametrize(
    "value",
    [
        '\n  - "src/*.{ts,tsx}"\n  - docs/**',
        "\r\n- 'src/*.{ts,tsx}'\r\n- 'docs/**'\r",
        ' ["src/*.{ts,tsx}", "docs/**"]',
        ' "src/*.{ts,tsx},docs/**"',
        " src/*.{ts,tsx}, docs/**",
    ],
)
def test_patterns_are_read_however_they_are_listed(value):
    fields = loading.front_matter_fields(f"---\npaths:{value}\nother: 1\n---\nText.")
    assert fields["paths"] == ["src/*.{ts,tsx}", "docs/**"]

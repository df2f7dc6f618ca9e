import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from curator.agents.folder_names import dashed
from tests.support.looking import contents
from tests.support.transcripts import Conversation, user

SESSION = "0a1b2c3d-0000-4000-8000-000000000001"


def test_claude_codes_auto_memory(repository, put, imported, run):
    root = repository("my.billing-api")
    project = Path.home() / ".claude/projects" / re.sub(r"\W|_", "-", str(root))
    files = {
        "MEMORY.md": "# Memory Index\n- [Mocks](flat.md) — no mocks\n- The VPN drops at noon.",
        "flat.md": f"---\nname: No mocks\ndescription: Never mock the database\ntype: feedback\noriginSessionId: {SESSION}\n---\nIt hid a bad migration.",
        "nested.md": "---\nname: Face - Phase 3: Page\ndescription: Dashboards\nmetadata:\n  type: reference\n  modified: 2026-03-01T10:00:00Z\n---\nSee Grafana.",
        "odd.md": '---\nname: ""\ntype: primitive\n---\nBuilds take a minute.',
        "bare.md": "No front matter here.",
        "empty.md": "",
    }
    put(files, project / "memory")
    put({".claude/agent-memory/reviewer/MEMORY.md": "- Check the changelog."})
    put({"memory/orphan.md": "From a folder that is gone."}, project.with_name("-gone-away"))
    memories = imported()
    assert {text: (m["kind"], m["project"] or m["scope"]) for text, m in memories.items()} == {
        "The VPN drops at noon.": ("fact", "my.billing-api"),
        "Never mock the database\nIt hid a bad migration.": ("directive", "my.billing-api"),
        "Dashboards\nSee Grafana.": ("reference", "my.billing-api"),
        "Builds take a minute.": ("fact", "my.billing-api"),
        "No front matter here.": ("fact", "my.billing-api"),
        "Check the changelog.": ("directive", "global"),
        "From a folder that is gone.": ("fact", "unassigned"),
    }
    assert memories["Dashboards\nSee Grafana."]["created_at"].startswith("2026-03-01")
    assert "Claude Code still loads" in run("show", memories["Builds take a minute."]["id"]).stdout


def test_the_source_session_is_found(shop, put, imported):
    project = Path.home() / ".claude/projects/-renamed"
    Conversation([user("Never mock the database in tests.")], cwd=str(shop)).write(
        project / f"{SESSION}.jsonl"
    )
    put(
        {
            "memory/a.md": f"---\ntype: feedback\noriginSessionId: {SESSION}\n---\nNever mock the database."
        },
        project,
    )
    (memory,) = imported().values()
    assert (memory["project"], memory["source"]["turn"], memory["flags"]) == ("shop", 1, [])


def fill(database, tables):
    for table, rows in tables.items():
        columns = list(dict.fromkeys(name for row in rows for name in row))
        database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {', '.join(columns)})")
        marks = ", ?" * len(columns)
        database.executemany(
            f"INSERT INTO {table} VALUES (NULL{marks})", ([*map(r.get, columns)] for r in rows)
        )
    database.commit()


@pytest.mark.parametrize("link", ["memory_session_id", "sdk_session_id"])
@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_claude_mems_database(imported, link, journal):
    (folder := Path.home() / ".claude-mem").mkdir()
    tables = {
        "sdk_sessions": [{link: "m1", "content_session_id": SESSION, "project": "shop"}],
        "observations": [
            {
                link: "m1",
                "project": "shop",
                "type": "decision",
                "title": "Use cents",
                "narrative": "Floats drift.",
                "facts": '["Tax rounds up"]',
                "concepts": '["money"]',
                "files_modified": '["a.py"]',
                "created_at_epoch": 1767225600000,
            },
            {
                "project": "old",
                "merged_into_project": "shop",
                "text": b"Caf\xc3\xa9 only.",
                "facts": "[broken",
                "created_at": "soon",
            },
            {"project": "observer-sessions", "title": "Its own."},
            {"project": "shop"},
        ],
        "session_summaries": [
            {
                link: "m1",
                "request": "Fix tax.",
                "completed": "Rounded.",
                "next_steps": "Refunds",
                "files_edited": '["t.py"]',
            }
        ],
    }
    with closing(sqlite3.connect(folder / "claude-mem.db")) as database:  # It is still running.
        database.execute(f"PRAGMA journal_mode = {journal}")
        fill(database, tables)
        before = contents(folder)
        memories = imported()
        assert contents(folder) == before
    assert {text: (m["kind"], m["project"], m["files"]) for text, m in memories.items()} == {
        "Use cents\nFloats drift.\n- Tax rounds up": ("decision", "shop", ["a.py"]),
        "Café only.\n- [broken": ("fact", "shop", []),
        "Problem: Fix tax.\nSolution: Rounded.\nOpen issues:\n- Refunds": (
            "summary",
            "shop",
            ["t.py"],
        ),
    }
    first = next(iter(memories.values()))
    assert (first["source"]["session_id"], first["created_at"][:10]) == (SESSION, "2026-01-01")


def test_a_damaged_database_is_named(run, tmp_path):
    (tmp_path / "x.db").write_bytes(b"SQLite format 3\0" + b"\xff" * 999)
    assert (
        "x.db: is a database that cannot be read" in run("import", tmp_path / "x.db", code=1).stderr
    )


def test_codexs_memories(shop, put, imported):
    grouped = f"""# Task Group: Checkout

scope: payments
applies_to: cwd={shop}; reuse_rule=always

## Task 1: Fix tax

### rollout_summary_files
- a.md (cwd={shop}, rollout_path=/gone/r.jsonl, updated_at=2026-02-03T04:05:06+00:00, thread_id={SESSION})

### keywords
- tax, vat

## User preferences
- Wants small commits [Task 1]

## Failures and how to do differently
- Seeding twice corrupts the cart [Task 1][Task 2]

# Task Group: Loose
- It has no header at all.
"""
    files = {
        "MEMORY.md": grouped,
        "memory_summary.md": "v1\n\n## User preferences\n- Prefers short answers.\n\n## What's in Memory\n- Checkout",
        "rollout_summaries/2026-02-03T04-05-06-ab12.md": f"thread_id: t2\nupdated_at: never\ncwd: {shop}\ngit_branch: tax\n\nFixed the rounding.",
        "raw_memories.md": "## Thread `t3`\ncwd: /gone/blog\n\nRaw words.",
        "skills/ship/SKILL.md": "---\nname: ship\ndescription: Ship it\n---\n1. Tag.",
    }
    put(files, Path.home() / ".codex/memories")
    memories = imported()
    assert {text: (m["kind"], m["project"] or m["scope"]) for text, m in memories.items()} == {
        "Checkout: Wants small commits": ("directive", "shop"),
        "Checkout: Seeding twice corrupts the cart": ("fact", "shop"),
        "Loose: It has no header at all.": ("fact", "unassigned"),
        "User preferences: Prefers short answers.": ("directive", "global"),
        "Fixed the rounding.": ("summary", "shop"),
        "Ship it\n1. Tag.": ("procedure", "global"),
    }
    assert memories["Checkout: Wants small commits"]["source"]["session_id"] == SESSION
    assert (
        imported(Path.home() / ".codex/memories/raw_memories.md")["Raw words."]["project"] == "blog"
    )


def test_codexs_database_stands_in_until_it_has_written_files(imported):
    (folder := Path.home() / ".codex").mkdir()
    with closing(sqlite3.connect(folder / "memories_1.sqlite")) as database:
        fill(
            database,
            {
                "stage1_outputs": [
                    {
                        "thread_id": "t1",
                        "source_updated_at": 1767225600,
                        "raw_memory": "cwd: /gone/blog\nLearnt this.",
                    }
                ]
            },
        )
    memory = imported()["Learnt this."]
    assert (memory["project"], memory["source"]["session_id"]) == ("blog", "t1")


def test_gemini_clis_memories(shop, put, imported):
    patch = "--- /dev/null\n+++ /a/MEMORY.md\n@@ -0,0 +1,9 @@\n context\n+- Added in a patch.\n-- Removed."
    put(
        {
            ".gemini/projects.json": json.dumps({"projects": {"/gone/blog": "blog-1"}}),
            ".gemini/tmp/blog-1/memory/MEMORY.md": "- Posts are in MDX.",
            ".gemini/tmp/shop/.project_root": str(shop),
            ".gemini/tmp/shop/memory/db.md": "# Database\nIt is on 5433.",
            ".gemini/tmp/shop/memory/.inbox/global/extraction.patch": patch,
        }
    )
    assert {text: m["project"] or m["scope"] for text, m in imported().items()} == {
        "Posts are in MDX.": "blog",
        "Database: It is on 5433.": "shop",
        "Added in a patch.": "global",
    }


def test_cligates_files(put, imported):
    files = {
        "a.md": "---\nid: a\ntitle: Deploy\nkind: procedure\nrecall: on-match\nkeywords: [ship, prod]\ntopic: ops\nconfidence: high\nupdatedAt: 2026-05-06T07:08:09Z\n---\n1. Tag.",
        "b.md": "---\ntitle: Rule: no tabs\nkind: whim\nscope: project:shop\n---\n",
        "c.md": "---\ntitle: Cut off",
    }
    put(files, Path.home() / ".cligate/agent-core/memories")
    assert {
        text: (m["kind"], m["project"], m["tags"])
        for text, m in imported("--from", "cligate").items()
    } == {
        "Deploy\n1. Tag.": ("procedure", None, ["ops", "ship", "prod"]),
        "Rule: no tabs": ("fact", "shop", []),
        "title: Cut off": ("fact", None, []),
    }


def test_projects_that_share_a_folders_name_are_told_apart_by_session(repository, put, imported):
    for name, session in (("天气", "s1"), ("账单", "s2")):
        root = repository(name)
        project = Path.home() / ".claude/projects" / dashed(root)
        Conversation([user("Hello.")], cwd=str(root)).write(project / f"{session}.jsonl")
        put({f"memory/{session}.md": f"---\noriginSessionId: {session}\n---\n{name}"}, project)
    assert {text: m["project"] for text, m in imported().items()} == {
        "天气": "天气",
        "账单": "账单",
    }


def test_a_deleted_worktrees_memory_goes_to_its_repository(shop, put, imported):
    put({f".claude/projects/{dashed(shop / '.claude/worktrees/otter')}/memory/a.md": "It is old."})
    assert imported()["It is old."]["project"] == "shop"


def test_a_long_codex_summary_gives_one_memory_for_each_task(shop, put, imported):
    steps = "- Compared a screen with its mock-up.\n" * 100
    tasks = "".join(
        f"## Task {number}: Screens\n\nOutcome: success\n\n{steps}" for number in (1, 2, 3)
    )
    put(
        {
            ".codex/memories/rollout_summaries/a.md": f"thread_id: t\ncwd: {shop}\n\n# Work\n\n{tasks}"
        }
    )
    assert [(m["kind"], m["project"]) for m in imported().values()] == [("summary", "shop")] * 3

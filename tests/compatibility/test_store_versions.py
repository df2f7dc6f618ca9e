"""Homes as earlier releases wrote them, one folder for each format version."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.looking import curated


def stored_memories(home):
    """Those in `store.json`, with the changes that are still in the journal."""
    table = json.loads(home.store.read_bytes())["memories"]
    memories = {memory["id"]: memory for memory in table.values()}
    lines = home.journal.read_text("utf-8").splitlines() if home.journal.exists() else []
    for line in lines:
        for memory_id, changed_fields in json.loads(line)["memories"].items():
            memories.setdefault(memory_id, {}).update(changed_fields)
    return list(memories.values())


@pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parents[1].glob("store/v*")), ids=lambda f: f.name
)
def test_a_released_home_opens_whole(run, home, folder):
    shutil.copytree(folder, home.root, dirs_exist_ok=True)
    stored = stored_memories(home)
    assert "Use pnpm" in run("recall", "--project", "web").stdout
    listed = json.loads(run("list", "--json").stdout)
    for then, now in zip(stored, listed, strict=True):
        nested = {"source", "concerns"}  # Their empty fields are not stored.
        assert all(now[name] == then[name] for name in then.keys() & now.keys() - nested)
        assert then.get("source", {}).items() <= now["source"].items()
        assert len(then.get("concerns", ())) == len(now["concerns"])
    assert "Undid the rejection" in run("undo").stderr
    added = run("add", "Deploy to gimli.", "--project", "web", "--approve").stdout.strip()
    assert "Deploy to [redacted]." in run("show", added).stdout
    assert sum(map(len, curated(home).values())) == 3

import json
from pathlib import Path

import pytest


@pytest.fixture
def put():
    """Writes files, by default under the user's own folder."""

    def put(files, under=None):
        for name, text in files.items():
            path = (under or Path.home()) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return path

    return put


@pytest.fixture
def imported(run):
    """Imports, and gives every memory by its text."""

    def imported(*arguments, code=0):
        run("import", "--yes", *arguments, code=code)
        memories = json.loads(run("list", "--json").stdout)
        assert {memory["status"] for memory in memories} <= {"pending"}
        return {memory["text"]: memory for memory in memories}

    return imported

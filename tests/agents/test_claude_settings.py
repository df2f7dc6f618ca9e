"""Claude Code's local settings override the project's, which override the user's."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def settings(shop, monkeypatch):
    """Adds to one of the three files. Commands are run from a subfolder of the checkout."""
    (shop / "src").mkdir()
    monkeypatch.chdir(shop / "src")
    files = {
        "user": Path.home() / ".claude/settings.json",
        "project": shop / ".claude/settings.json",
        "local": shop / ".claude/settings.local.json",
    }

    def settings(level, **values):
        file = files[level]
        file.parent.mkdir(exist_ok=True)
        earlier = json.loads(file.read_text()) if file.exists() else {}
        file.write_text(json.dumps(earlier | values))
        return file

    return settings


@pytest.mark.parametrize("level", ["user", "project", "local"])
def test_doctor_names_the_file_that_turns_hooks_off(settings, run, level):
    run("install", "claude", "--yes")
    file = settings(level, disableAllHooks=True)
    assert f"Remove disableAllHooks from {file}." in run("doctor", code=1).stdout


@pytest.mark.parametrize(("off", "on"), [("user", "project"), ("project", "local")])
def test_a_closer_file_turns_hooks_on_again(settings, run, off, on):
    run("install", "claude", "--yes")
    settings(off, disableAllHooks=True)
    settings(on, disableAllHooks=False)
    assert "disableAllHooks" not in run("doctor").stdout


def test_a_project_file_that_cannot_be_read_is_passed_over(settings, run):
    run("install", "claude", "--yes")
    file = settings("project", disableAllHooks=True)
    settings("local").write_text("{broken")
    assert f"Remove disableAllHooks from {file}." in run("doctor", code=1).stdout


@pytest.mark.parametrize("level", ["user", "project", "local"])
def test_auto_memory_is_imported_from_where_it_was_moved(settings, run, level):
    folder = Path.home() / "notes"
    folder.mkdir()
    (folder / "builds.md").write_text("Builds take a minute.")
    settings(level, autoMemoryDirectory="~/notes")
    run("import", "--yes")
    (memory,) = json.loads(run("list", "--json").stdout)
    assert memory["text"] == "Builds take a minute."
    assert memory["project"] == (None if level == "user" else "shop")

"""An agent's settings are changed wholly or not at all."""

import errno
import os
from pathlib import Path

import pytest

from tests.support.looking import contents


@pytest.fixture
def settings():
    """The first of Claude Code's two files to be written. The second is `.claude.json`."""
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude.json").write_text('{"projects": {}}')
    return Path.home() / ".claude/settings.json"


@pytest.fixture
def fill_the_disk(monkeypatch):
    """After this is called, `.claude.json` cannot be replaced."""
    replace = Path.replace

    def replace_or_fail(path, target):
        if target.name == ".claude.json":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(path, target)

    return lambda: monkeypatch.setattr(Path, "replace", replace_or_fail)


def test_a_read_only_second_file_keeps_the_first_from_being_written(settings, run):
    settings.write_text("{}")
    (Path.home() / ".claude.json").chmod(0o444)
    before = contents(Path.home())
    assert "it is read-only" in run("install", "claude", "--yes", code=1).stderr
    assert contents(Path.home()) == before


@pytest.mark.parametrize(
    "content",
    [None, b'{"theme": "dark"}\r\n', '{"theme": "dark"}'.encode("utf-16")],
    ids=["new", "utf-8", "utf-16"],
)
def test_a_failed_install_puts_back_what_it_has_written(settings, fill_the_disk, run, content):
    if content:
        settings.write_bytes(content)
    before = contents(Path.home())
    fill_the_disk()
    said = run("install", "claude", "--yes", code=1).stderr
    assert "no space left on device. Claude Code's settings were left as they are." in said
    assert "Connected" not in said
    assert contents(Path.home()) == before


def test_a_failed_uninstall_puts_back_what_it_has_removed(settings, fill_the_disk, run):
    run("install", "claude", "--yes")
    before = contents(Path.home())
    fill_the_disk()
    assert "left as they are" in run("uninstall", "claude", "--yes", code=1).stderr
    assert contents(Path.home()) == before

"""On macOS only F_FULLFSYNC reaches the disk. These tests play that system on any other."""

import errno
import os
from types import SimpleNamespace

import pytest

from curator.base import files, platform, user_files

WRITES = {
    "replace": lambda path: files.replace({path: b"new"}),
    "append": lambda path: files.append(path, b"new", at=0),
    "user-file": lambda path: user_files.read(path).write("new"),
}


@pytest.fixture
def mac(monkeypatch):
    """Notes each flush that is asked of the system."""
    mac = SimpleNamespace(flushes=[], failure=None)

    def fcntl(_, command):
        if mac.failure:
            raise OSError(mac.failure, "Failed")
        mac.flushes.append(command)

    monkeypatch.setattr(platform, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(platform, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
    monkeypatch.setattr("os.fsync", lambda _: mac.flushes.append("plain"))
    return mac


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_every_durable_write_is_flushed_in_full(mac, tmp_path, write):
    write(tmp_path / "file")
    assert set(mac.flushes) == {"full"}


def test_a_file_system_that_refuses_a_full_flush_gets_a_plain_one(mac, tmp_path):
    mac.failure = errno.ENOTSUP
    files.replace({tmp_path / "file": b"new"})
    assert set(mac.flushes) == {"plain"}
    assert (tmp_path / "file").read_bytes() == b"new"


def test_a_background_command_is_read_to_its_end_or_cut_off():
    def printed(script, timeout):
        return platform.BackgroundCommand(("sh", "-c", script), os.environ).finish(timeout)

    assert len(printed("head -c 200000 /dev/zero", 60)) == 200_000
    assert printed("sleep 60; echo late", 0.05) == b""

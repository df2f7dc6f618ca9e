"""The demo shows each feature at work, and leaves the user's own files alone."""

from pathlib import Path

import pytest

from curator.setup.demo import fill


@pytest.fixture
def open_demo(home, open_pane, tmp_path, clock):
    fill(home, tmp_path, clock)
    return lambda: open_pane(is_demo=True)


async def test_a_rule_that_its_repository_has_outdated_can_be_taken_out(open_demo, tmp_path):
    async with open_demo() as user:
        await user.press("tab")
        await user.sees("Likely conflict")
        await user.press("tab")
        await user.sees("`lint:all` was removed")
        await user.sees("5▌ - Run `pnpm lint:all`")
        await user.press("x", "w")
        await user.sees("1 rule removed")
        await user.press("y")
        assert "lint:all" not in (tmp_path / "storefront/AGENTS.md").read_text()
        await user.press("3", "X")
        await user.sees("lib/flags.ts was deleted")


async def test_a_stop_rule_is_tried_on_the_sample_sessions(open_demo):
    async with open_demo() as user:
        await user.press("$")
        await user.sees("1×  npm install date-fns")


async def test_it_takes_in_none_of_the_users_files(open_demo):
    Path("CLAUDE.md").write_text("- Always ask Globex about refunds.\n")
    async with open_demo() as user:
        for key, command in {"i": "import", "c": "capture --all", "I": "install"}.items():
            await user.press(key)
            assert user.status.endswith(f"run `memcurator {command}`.")


def test_it_needs_no_git(home, tmp_path, curator, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    fill(home, tmp_path)
    assert any(memory.stands_in_file for memory in curator.read().memories.values())

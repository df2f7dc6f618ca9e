from pathlib import Path

from curator.memory.model import Kind


async def test_the_briefing_is_what_the_hook_sends(open_pane, approved, shop, hook, monkeypatch):
    monkeypatch.chdir(shop)
    approved("Never push to main.", kind=Kind.DIRECTIVE, cwd=shop)
    approved("Tests need Postgres.", cwd=shop)
    sent = hook("SessionStart")
    async with open_pane((200, 40)) as user:
        await user.press("5")
        await user.sees(f"{len(sent)} of 8,000 bytes · 2 memories")
        assert all(line in user.screen for line in sent.splitlines())
        await user.type("/xray postgres tests")
        await user.sees("1 memory")
        assert "Never push" not in user.screen
        await user.press("enter", "2")
        await user.sees("Served    Once")
        assert len(user.state.shown) == 2


async def test_the_first_start_offers_to_connect_agents(open_pane):
    (Path.home() / ".codex").mkdir()
    async with open_pane() as user:
        assert "memcurator install" in user.screen
        await user.press("I")
        await user.sees("+ mcp_servers.memcurator")
        await user.press("escape")
        assert not any((Path.home() / ".codex").iterdir())
        await user.press("I", "y")
        await user.sees("Codex skips new hooks")
        await user.press("escape")
        await user.sees("✓  Connected to Codex")
        assert "memcurator install" not in user.screen
    assert "hook codex" in (Path.home() / ".codex/hooks.json").read_text()

import pytest

from curator import settings
from curator.memory.model import Kind, Verb
from curator.memory.proposal import Proposal
from curator.review import verdicts


@pytest.fixture
def rules(curator, shop, monkeypatch):
    """More than fit, in the order in which they rank."""
    monkeypatch.chdir(shop)
    texts = ["Never push to main.", *(f"Rule {n}: {'so ' * 60}end." for n in range(70))]
    proposals = [Proposal(text=text, kind=Kind.DIRECTIVE, cwd=shop) for text in texts]
    return verdicts.judge(curator, Verb.APPROVED, [e.memory for e in curator.propose(proposals)])


@pytest.mark.parametrize("size", [(120, 36), (50, 30)])
async def test_the_cursor_moves_over_what_is_in_and_what_is_out(open_pane, rules, size):
    async with open_pane(size) as user:
        await user.press("5")
        await user.sees("Given in full · a prohibition")
        assert "▎Never push to main." in user.screen
        await user.press(*"j" * 25)
        assert "Named in the index" in user.screen
        assert f"▎{rules[25].id} Rule: Rule 24" in user.screen
        await user.press("G")
        assert ("Left out" in user.screen, "▎rule Rule 69" in user.screen) == (True, True)
        await user.press("g")
        assert "▎Never push to main." in user.screen


async def test_one_key_pins_what_was_left_out(open_pane, rules, hook):
    assert "Rule 69" not in hook("SessionStart")
    async with open_pane() as user:
        await user.press("5")
        await user.sees("left out")
        await user.press("G", "+")
        assert user.status.startswith('Pinned, so it comes first and never expires: "Rule 69')
        await user.waits_until(lambda: "rule Rule 69" not in user.screen)
        assert "▎rule Rule 68" in user.screen
        await user.press("g")
        await user.sees("Given in full · pinned")
    sent = hook("SessionStart")
    assert sent.index("Rule 69") < sent.index("Never push")


async def test_one_key_demotes_and_undo_stays_in_the_view(open_pane, rules, curator):
    async with open_pane() as user:
        await user.press("5")
        await user.sees("▎Never push")
        await user.press("-")
        await user.waits_until(lambda: "Never push to main.\n" not in user.screen.replace("  ", ""))
        assert curator.read().memories[rules[0].id].demoted
        assert "▎Rule 0" in user.screen
        await user.press("u")
        await user.sees("▎Never push")
    assert curator.read().memories[rules[0].id] == rules[0]


async def test_a_list_item_typed_in_the_wrong_pane_demotes_nothing(open_pane, rules, curator):
    async with open_pane() as user:
        await user.press("5")
        await user.sees("▎Never push")
        await user.type("- fix the login page\n")
    assert not any(memory.demoted for memory in curator.read().memories.values())


@pytest.mark.parametrize(("agents", "is_sent"), [(["codex"], False), (["codex", "gemini"], True)])
async def test_what_every_agent_reads_in_its_own_files_is_only_counted(
    open_pane, home, shop, approved, monkeypatch, agents, is_sent
):
    monkeypatch.chdir(shop)
    (shop / "AGENTS.md").write_text("- Never push to main.\n")
    for text in ("Never push to main.", "Use pnpm."):
        approved(text, kind=Kind.DIRECTIVE, cwd=shop)
    settings.save(home.config, ("capture", "agents"), agents)
    async with open_pane() as user:
        await user.press("5")
        await user.sees("Use pnpm.")
        assert ("Never push" in user.screen) is is_sent
        assert ("Not sent: 1 memory" in user.screen) is not is_sent

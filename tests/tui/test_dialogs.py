"""The dialogs' lists, menus and scrolling, by key and by mouse."""

from curator.memory.model import Kind, Scope
from curator.memory.proposal import Proposal


async def test_a_picker_points_at_its_choice_and_takes_a_click(open_pane, propose):
    propose("Ours", project="[b]shop")
    async with open_pane() as user:
        await user.type("p")
        assert "> All projects" in user.screen
        await user.press("up")
        assert ("> [b]shop" in user.screen, "> All projects" in user.screen) == (True, False)
        await user.pilot.click("Menu", offset=(4, 1))
        await user.press()
        assert user.state.place == Scope.GLOBAL


async def test_the_forms_menus_step_and_open(open_pane, propose):
    propose("Ours", project="[/p]", kind=Kind.FACT)
    kinds = list(Kind)
    async with open_pane() as user:
        await user.press("e", "tab", "right", "space", "left", "down", "enter")
        assert ("global" in user.screen, user.screen.count("[/p]") >= 2) == (True, True)
        await user.press("escape")
        await user.press("enter")
        await user.press("up", "enter")
        await user.press("ctrl+s")
        edited = user.state.current
        assert (edited.kind, edited.scope) == (kinds[kinds.index(Kind.FACT) + 1], Scope.GLOBAL)


async def test_a_long_page_scrolls_to_its_end_and_back(open_pane):
    async with open_pane((50, 20)) as user:
        await user.type("?")
        assert ("Verdicts" in user.screen, "Filter terms" in user.screen) == (True, False)
        await user.type("G")
        assert ("Progress" in user.screen, "esc close" in user.screen) == (True, True)
        await user.type("g")
        assert "Verdicts" in user.screen


async def test_a_long_bulk_expiry_follows_its_cursor_and_takes_a_click(open_pane, curator, clock):
    proposals = [Proposal(text=f"Note [{n}].", place=Scope.GLOBAL) for n in range(60)]
    curator.propose(proposals)
    clock.advance(days=40)
    async with open_pane() as user:
        await user.press("X", *["pagedown"] * 5, "space")
        assert "[ ] fact Note [40]." in user.screen
        assert "> [x] fact Note [41]." in user.screen
        await user.press(*["pageup"] * 6)
        assert "By age  60" in user.screen
        await user.pilot.click("Menu", offset=(4, 3))
        await user.sees("> [ ] fact Note [1].")
        await user.type("y")
        assert [memory.text for memory in user.state.shown] == ["Note [1].", "Note [40]."]


async def test_a_narrow_bulk_expiry_shows_a_rules_own_words(open_pane, shop, run, clock):
    rules = shop / "CLAUDE.md"
    rules.write_text("## When you edit anything to do with payments\n\n- Never round early.\n")
    run("import", str(rules))
    clock.advance(days=40)
    async with open_pane((50, 30)) as user:
        await user.press("X")
        assert "rule When you edit" in user.screen
        assert "…: Never round" in user.screen

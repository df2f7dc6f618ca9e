"""Applying verdicts from the pane."""

import pytest

RULES = """\
## Money

- Always ask Globex about refunds.
- Always keep amounts in minor units.
- Never round before the total.
"""


@pytest.fixture
def file(shop, run, monkeypatch):
    monkeypatch.chdir(shop)
    (shop / "CLAUDE.md").write_text(RULES)
    run("import", "CLAUDE.md")
    return shop / "CLAUDE.md"


async def test_the_pane_says_that_a_verdict_waits_and_applies_it(open_pane, file):
    async with open_pane() as user:
        await user.press("x")
        await user.sees("1 to apply")
        await user.press("w")
        await user.sees("- - Always ask Globex")
        assert file.read_text() == RULES
        await user.press("y")
        assert "Globex" not in file.read_text()
        await user.waits_until(lambda: "to apply" not in user.screen)
        await user.press("u")
        assert file.read_text() == RULES
        await user.sees("1 to apply")


async def test_splitting_is_one_more_key(open_pane, file, run, curator):
    first, second, _ = curator.read().memories
    run("reject", first)
    run("approve", second)
    run("edit", second, "--file", "src/")
    async with open_pane() as user:
        await user.press("w")
        await user.sees("s split by path")
        await user.press("s")
        await user.sees(".claude/rules/src.md (new)")
        await user.press("y")
    assert file.read_text() == "## Money\n\n- Never round before the total.\n"


async def test_a_sentence_changes_no_file(open_pane, file, run, curator):
    run("reject", next(iter(curator.read().memories)))
    async with open_pane() as user:
        await user.type("why yes, do it")
    assert file.read_text() == RULES


async def test_a_redaction_offers_to_change_the_file(open_pane, file):
    async with open_pane() as user:
        await user.press("r")
        await user.type("Globex\n")
        await user.press("y")
        await user.sees("1 rule redacted")
        await user.press("y")
    assert file.read_text() == RULES.replace("Globex", "[redacted]")


async def test_a_rule_is_not_compared_with_one_that_was_taken_out_beside_it(open_pane, shop, run):
    rules = shop / "CLAUDE.md"
    rules.write_text("## Refunds by card\n\n- Log each refund.\n- Queue each refund for a day.\n")
    run("import", str(rules))
    async with open_pane() as user:
        await user.press("x", "w")
        await user.sees("1 rule removed")
        await user.press("y")
        neighbourhood = user.app.pane.card.neighbourhood
        await user.waits_until(lambda: neighbourhood.of(user.state.current, user.state.snapshot))
        assert "Close to" not in user.screen

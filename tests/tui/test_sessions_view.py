import pytest

from curator.memory.model import Status
from tests.support.fakes import github_token
from tests.support.transcripts import agent, run
from tests.support.transcripts import user as said

CAUSE = "The root cause is the frozen clock in the fixture."


@pytest.fixture
def sessions(past, shop):
    past(said("Write the launch post"), agent("Drafted."), cwd="/gone/blog")
    past(
        said("Why is the cart test flaky?"),
        run("env", f"TOKEN={github_token()}"),
        agent(f"I looked at the cart.\n\n{CAUSE}\n\nShall I go on?"),
        said("From now on, always use zig for the build."),
        cwd=shop,
    )


@pytest.mark.parametrize("size", [(120, 36), (80, 24), (50, 30)])
async def test_sessions_are_listed_by_project_and_searched(open_pane, sessions, size):
    async with open_pane(size) as user:
        await user.press("6")
        await user.sees("Worth a look · 2 turns")
        for expected in (
            "  shop  ",
            ">   Why is the cart test",
            "  blog  ",
            "Write the launch post",
        ):
            assert expected in user.screen
        await user.type("/drafted\n")
        await user.sees("Match · turn 2")
        assert "cart" not in user.screen
        await user.press("escape")
        await user.sees("Why is the cart")


async def test_one_key_makes_a_memory_from_a_marked_passage(open_pane, sessions, curator):
    async with open_pane() as user:
        await user.press("6")
        await user.type("/cart\n")
        await user.sees("Match")
        await user.press("enter")
        await user.sees("turn 1 of 4")
        await user.press("tab")
        assert "◆ 1/2 names a cause" in user.screen
        await user.press("m")
        await user.sees("New memory, quoting turn 3")
        await user.press("ctrl+s")
        await user.sees("Approved")
        await user.press("escape")
        await user.sees("1 kept")
    snapshot = curator.read()
    (memory,) = snapshot.memories.values()
    assert (memory.text, memory.status, memory.flags) == (CAUSE, Status.APPROVED, ())
    assert (memory.source.quote, memory.source.speaker, memory.source.turn) == (CAUSE, "agent", 3)
    assert snapshot.place_name(memory.place) == "shop"


async def test_one_key_distils_the_session_under_the_cursor(open_pane, sessions, statuses):
    async with open_pane() as user:
        await user.press("6")
        await user.sees("No memories from it")
        await user.press("D")
        await user.sees("1 pending")
    assert statuses() == "p"


async def test_text_goes_to_a_model_only_after_a_yes(open_pane, sessions, home, tmp_path):
    sent = tmp_path / "sent"
    home.config.write_text(f'[capture]\ndistiller = "command"\ncommand = ["tee", "{sent}"]\n')
    async with open_pane() as user:
        await user.press("6")
        await user.sees("No memories from it")
        await user.press("D")
        await user.sees("Distil this session?")
        assert not sent.exists()
        await user.press("y")
        await user.waits_until(lambda: sent.exists() and "frozen clock" in sent.read_text())


@pytest.mark.parametrize("sentence", ["Deploy it now\n", "make it faster\n"])
async def test_a_sentence_typed_into_a_session_changes_nothing(
    open_pane, sessions, statuses, sentence
):
    async with open_pane() as user:
        await user.press("6")
        await user.sees("Worth a look")
        await user.press("enter")
        await user.sees("turn 1 of 4")
        await user.type(sentence)
    assert statuses() == ""


async def test_an_empty_view_says_what_will_be_there(open_pane):
    async with open_pane() as user:
        await user.press("6")
        await user.sees("No sessions yet")

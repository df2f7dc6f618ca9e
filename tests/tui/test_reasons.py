import pytest

from curator.memory.rejection import RejectionReason
from curator.tui.reasons import REASON_KEYS


@pytest.fixture
def reasons(curator):
    return lambda: [memory.rejection_reason for memory in curator.read().memories.values()]


def test_every_reason_has_a_key():
    assert [each.reason for each in REASON_KEYS] == list(RejectionReason)


async def test_one_key_after_a_rejection_says_why(open_pane, queue, statuses, reasons):
    async with open_pane((50, 30)) as user:
        await user.press("x")
        assert "W wrong  P passing  O obvious  R repeat  V vague" in user.screen
        await user.press("O")
        assert user.status == 'Rejected, obvious from the repository: "Alpha".'
        assert "a approve" in user.screen
        assert (statuses(), reasons()[:2]) == ("rpppp", ["obvious", None])
        await user.press("u")
        assert (statuses(), any(reasons())) == ("ppppp", False)


async def test_a_reason_is_for_all_that_were_rejected_together(open_pane, queue, reasons):
    async with open_pane() as user:
        await user.press("space", "space", "x", "y")
        await user.press("V")
    assert reasons() == ["too_vague", "too_vague", None, None, None]


async def test_after_another_key_a_reason_is_given_in_the_archive(open_pane, queue, reasons):
    async with open_pane() as user:
        await user.press("x", "j")
        await user.press("W")
        assert ("Press x first" in user.status, any(reasons())) == (True, False)
        await user.press("4")
        await user.press("W")
        assert reasons()[0] == "not_true"


@pytest.mark.parametrize("sentence", ["Ok\n", "Why is it slow?\n", "Run the tests\n"])
async def test_a_sentence_after_a_rejection_gives_no_reason(
    open_pane, queue, statuses, reasons, sentence
):
    async with open_pane() as user:
        await user.press("x")
        await user.type(sentence)
    assert (statuses(), any(reasons())) == ("rpppp", False)

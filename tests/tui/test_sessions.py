import os

import pytest

from curator import settings
from curator.agents.sessions import open_transcript
from curator.capture.capture import capturing
from curator.capture.queue import retry_later
from tests.support.fakes import github_token
from tests.support.transcripts import Conversation, agent, run, user

TOKEN = github_token()
TALK = Conversation(
    [
        user("The very first request"),
        run("env", f"TOKEN={TOKEN}\nHIDDEN_OUTPUT"),
        *(agent(f"Remark {number} about [/markup].") for number in range(80)),
        agent("Running npm install."),
        user("No, we use pnpm here."),
        agent("Switching."),
    ]
)


@pytest.fixture
def session(tmp_path, clock):
    path = TALK.write(tmp_path / "user" / ".claude" / "projects" / "p" / f"{TALK.id}.jsonl")
    os.utime(path, (0, clock().timestamp() - 600))
    return path


@pytest.fixture
def captured(curator, session):
    with capturing(curator) as capture:
        capture.capture(open_transcript(session))


@pytest.mark.parametrize("size", [(120, 36), (80, 24), (50, 30)])
async def test_the_card_shows_the_cited_turn_after_the_one_before(open_pane, captured, size):
    async with open_pane(size) as user:
        for expected in ("turn 84", " agent Running npm install.", "▎user  No, we use pnpm here."):
            assert expected in user.screen


async def test_enter_opens_the_whole_session_masked_folded_and_searchable(
    open_pane, captured, statuses
):
    async with open_pane() as user:
        await user.press("enter")
        await user.sees("Remark 79 about [/markup].")
        assert "▎user  No, we use pnpm here." in user.screen
        await user.type("g")
        await user.sees("The very first request")
        assert ("▸ 2 lines" in user.screen, "HIDDEN_OUTPUT" in user.screen) == (True, False)
        await user.press(*"G/hidden_", "enter")
        assert ("HIDDEN_OUTPUT" in user.screen, "TOKEN=[masked]" in user.screen) == (True, True)
        await user.press("escape", *"/axe", "escape", "c")
        assert "Switching." in user.screen
        await user.press("escape")
        assert (user.app.screen, statuses()) == (user.app.pane, "p")


async def test_the_excerpt_outlasts_the_transcript(open_pane, captured, session):
    session.unlink()
    async with open_pane() as user:
        await user.press("enter")
        await user.sees("This is the excerpt that was kept")
        await user.sees("No, we use pnpm here.")


async def test_a_match_is_labelled_as_one(home, open_pane, session):
    (home.pending / "a.json").write_text(
        f'{{"text": "npm install runs", "source_session": "{TALK.id}"}}'
    )
    async with open_pane() as user:
        await user.sees("The closest match, not a quote")
        assert "▎agent Running npm install." in user.screen


async def test_the_first_start_offers_past_sessions(home, open_pane, session):
    async with open_pane() as user:
        await user.type("c")
        assert "Capture from 1 past session?" in user.screen
        await user.type("y")
        await user.sees("We use pnpm here.")
        await user.sees("Pending 1")
    assert settings.load(home.config).capture.agents == ("claude",)


async def test_an_open_pane_notices_a_finished_session(home, open_pane, session):
    home.config.write_text('[capture]\nagents = ["claude"]\n')
    async with open_pane() as user:
        await user.sees("We use pnpm here.")


async def test_a_queued_session_is_shown_with_its_cause(home, open_pane, session, clock):
    retry_later(
        home, session, None, "the rate limit was reached", clock().timestamp(), is_its_fault=False
    )
    async with open_pane() as user:
        await user.sees("the rate limit was reached")
        assert "1 queued" in user.screen

"""A misspelt distiller is an error, and never stands for another."""

import pytest

from curator.capture import queue
from curator.hooks import worker
from tests.support.transcripts import Conversation, agent, user


@pytest.fixture
def transcript(home, shop, tmp_path):
    home.config.write_text('[capture]\ndistiller = "cluade"\n')
    talk = Conversation([user("Never push to main."), agent("OK.")], cwd=str(shop))
    return talk.write(tmp_path / "session.jsonl")


def test_a_command_names_the_setting_and_the_choices(home, transcript, run):
    message = run("capture", transcript, code=1).stderr
    for expected in (str(home.config), "line 2", "capture.distiller", "'rules'", "'claude'"):
        assert expected in message
    assert not home.store.exists()


def test_the_worker_logs_it_and_leaves_the_session_queued(home, transcript, hook):
    hook("SessionEnd", transcript_path=transcript)
    worker.work(home)
    assert "capture.distiller" in home.hook_log.read_text()
    assert queue.count_new(home) == 1

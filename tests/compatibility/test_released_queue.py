"""The first release's hooks queued sessions in `jobs/`. An upgrade must not strand them."""

import json

import pytest

from curator.hooks import worker
from tests.support.transcripts import Conversation, agent, user


@pytest.fixture(params=[".ended", ".running"])
def job(request, home, shop, tmp_path):
    talk = Conversation([user("Never push to main."), agent("OK.")], cwd=str(shop))
    transcript = talk.write(tmp_path / "session.jsonl")
    job = home.root / "jobs" / f"0a1b2c3d{request.param}"
    job.parent.mkdir()
    job.write_text(json.dumps({"transcript": str(transcript)}))
    return job


def test_the_next_session_starts_a_worker_that_runs_the_job(job, home, hook, workers, run):
    hook("SessionStart")
    assert len(workers) == 1
    worker.work(home)
    assert "Never push to main." in run("list").stdout
    assert not job.exists()

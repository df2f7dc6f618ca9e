import pytest

from curator.base import log
from curator.hooks import worker
from tests.support.transcripts import Conversation, agent, user


@pytest.fixture
def debug_log(tmp_path, monkeypatch):
    path = tmp_path / "debug.log"
    monkeypatch.setenv("MEMCURATOR_DEBUG", str(path))
    return path


def test_an_ignored_error_is_noted_without_its_message(debug_log):
    with log.ignoring(ValueError, because="it does no harm"):
        int("zanzibarqx")
    (line,) = debug_log.read_text().splitlines()
    assert "ignored, because it does no harm: ValueError in " in line
    assert "zanzibarqx" not in line


def test_other_errors_are_not_ignored():
    with pytest.raises(KeyError), log.ignoring(ValueError, because="it does no harm"):
        raise KeyError


def test_a_log_that_cannot_be_written_stops_nothing(debug_log):
    debug_log.mkdir()
    with log.ignoring(ValueError, because="it does no harm"):
        raise ValueError
    assert list(debug_log.iterdir()) == []


def test_damaged_files_are_noted_without_the_text_in_them(
    debug_log, home, shop, run, hook, tmp_path
):
    turns = [user("Never deploy to zanzibarqx."), agent("OK.")]
    run("capture", Conversation(turns, cwd=str(shop)).write(tmp_path / "zanzibarqx.jsonl"))
    run("approve", "--all")
    (excerpt,) = home.excerpts.iterdir()
    home.queue.mkdir(exist_ok=True)
    for path in (excerpt, home.backups / "store.json", home.published, home.queue / "a.ended"):
        path.write_text('{"passages": "zanzibarqx", "revision": "zanzibarqx"')

    assert "zanzibarqx" in run("show", excerpt.stem).stdout
    worker.work(home)
    assert "zanzibarqx" in hook("UserPromptSubmit", prompt="deploy to zanzibarqx")
    noted = debug_log.read_text()
    assert "an excerpt cannot be read, and is not shown: ValidationError" in noted
    assert "without its backup" in noted
    assert "zanzibarqx" not in noted

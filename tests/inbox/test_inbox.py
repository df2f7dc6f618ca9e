import json
import os
import shutil
import sys
import threading

import pytest
import watchfiles

from curator.base.errors import WriteError
from curator.inbox import scanning
from curator.inbox.inbox import Inbox, Unreadable
from curator.memory.model import Flag
from curator.review import ingest, verdicts
from curator.review.curator import Curator
from tests.support.fakes import fill, github_token
from tests.support.looking import contents, files_holding


@pytest.fixture
def inbox(curator):
    return Inbox(curator)


def texts(arrivals):
    return [memory.text for memory in arrivals.new]


def test_a_file_is_removed_once_it_is_stored(home, inbox):
    (home.pending / "deep").mkdir()
    (home.pending / "deep" / "a.json").write_text('{"text": "A"}')
    for ignored in (".a.json.swp", "b.json.tmp"):
        (home.pending / ignored).write_text("{")
    arrivals = inbox.take_in()
    assert (texts(arrivals), arrivals.unreadable) == (["A"], [])
    assert sorted(path.name for path in contents(home.pending)) == [".a.json.swp", "b.json.tmp"]


def test_a_file_stays_if_it_could_not_be_stored(home, inbox):
    (home.pending / "a.json").write_text('{"text": "A"}')
    home.backups.write_text("in the way")
    with pytest.raises(WriteError):
        inbox.take_in()
    home.backups.unlink()
    assert texts(inbox.take_in()) == ["A"]


def test_a_truncated_file_is_listed_until_it_is_completed(home, inbox):
    path = home.pending / "a.json"
    path.write_text('{\n"text": "Ha')
    cause = "ends at line 2, before the JSON is complete"
    assert inbox.take_in().unreadable == inbox.take_in().unreadable == [Unreadable("a.json", cause)]
    path.write_text('{\n"text": "Half and half"}')
    arrivals = inbox.take_in()
    assert (texts(arrivals), arrivals.unreadable) == (["Half and half"], [])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells that a file is open")
def test_a_file_that_is_still_open_waits_even_if_it_parses(home, inbox):
    with (home.pending / "a.md").open("w") as file:
        print("The first half", file=file, flush=True)
        assert inbox.take_in().waiting == ["a.md"]
        print("and the second.", file=file)
    assert texts(inbox.take_in()) == ["The first half\nand the second."]


def test_a_file_that_grew_while_it_was_stored_is_not_removed(home, inbox, monkeypatch):
    path, propose = home.pending / "a.jsonl", Curator.propose
    path.write_text('{"text": "A"}\n')

    def append_meanwhile(*arguments):
        path.write_text('{"text": "A"}\n{"text": "B"}\n')
        return propose(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Curator, "propose", append_meanwhile)
        inbox.take_in()
    assert texts(inbox.take_in()) == ["B"]


def test_odd_entries_are_listed_and_do_not_block_the_rest(home, inbox):
    os.mkfifo(home.pending / "pipe.json")
    (home.pending / "link.json").symlink_to("nowhere")
    with (home.pending / "huge.json").open("wb") as file:
        file.truncate(scanning.MAX_FILE_BYTES + 1)
    (home.pending / "z.json").write_text('{"text": "A"}')
    arrivals = inbox.take_in()
    assert texts(arrivals) == ["A"]
    assert {file.name: file.cause for file in arrivals.unreadable} == {
        "pipe.json": "is not a regular file",
        "link.json": "is a link to a file that does not exist",
        "huge.json": "is larger than the limit of 16 MB",
    }


def test_a_full_store_refuses_the_file_and_keeps_it(home, inbox, monkeypatch):
    monkeypatch.setattr(ingest, "MAX_MEMORIES", 1)
    (home.pending / "a.json").write_text('["A", "B"]')
    assert "The store is full" in inbox.take_in().unreadable[0].cause
    assert (home.pending / "a.json").exists()


def test_every_field_is_masked(home, inbox):
    token, password = github_token(), fill("‹password›")
    record = dict.fromkeys(("text", "project", "files", "tags", "quote", "id", "branch"), token)
    record |= {"source_session": token, "env": {"db": {"password": password}, token: [token]}}
    (home.pending / "a.json").write_text(json.dumps(record))
    (memory,) = inbox.take_in().new
    assert memory.flags == (Flag.SECRET,)
    assert files_holding(home.root, token) == files_holding(home.root, password) == []


def test_a_cause_never_shows_a_secret(home, inbox):
    (home.pending / "a.json").write_text(json.dumps({"text": "A", "kind": github_token()}))
    assert inbox.take_in().unreadable[0].cause.startswith('kind: "[masked]" is not a kind')


def test_a_watched_folder_is_read_once_and_never_changed(tmp_path, reopen):
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    (theirs / "log.jsonl").write_text('{"text": "A"}\n')
    (theirs / "photo.png").write_bytes(b"\x89PNG")
    before, curator = contents(theirs), reopen(watch=[theirs])
    (memory,) = Inbox(curator).take_in().new
    assert contents(theirs) == before

    verdicts.edit(curator, [memory], verdicts.Edit(text="A, reworded"))
    (theirs / "log.jsonl").write_text('{"text": "A"}\n{"text": "B"}\n')
    arrivals = Inbox(reopen(watch=[theirs])).take_in()
    assert (texts(arrivals), arrivals.unreadable) == (["B"], [])


@pytest.mark.parametrize("deleted", ["pending", "root"])
@pytest.mark.parametrize("has_events", [True, False])
def test_watching_survives_its_folder_being_deleted(home, inbox, deleted, has_events, monkeypatch):
    def watch(*paths, real=watchfiles.watch, **options):
        if not (has_events or options["force_polling"]):
            raise OSError("no inotify watches left")
        return real(*paths, **options)

    monkeypatch.setattr(watchfiles, "watch", watch)
    changes = inbox.changes(threading.Event())
    next(changes)
    next(changes)
    shutil.rmtree(getattr(home, deleted))
    next(changes)
    inbox.take_in()
    (home.pending / "a.json").write_text('{"text": "A"}')
    next(changes)
    assert texts(inbox.take_in()) == ["A"]
    changes.close()


def test_fields_are_read_together_for_secrets(home, inbox):
    told, paired = fill("‹password›a1"), fill("‹password›b2")
    record = {"text": f"The password is {told}", "quote": f"use {told} there", "phone": 4155550123}
    record["env"] = [{"name": "DB_PASSWORD", "value": paired}]
    (home.pending / "a.json").write_text(json.dumps(record))
    inbox.take_in()
    assert [files_holding(home.root, text) for text in (told, paired, "4155550123")] == [[], [], []]

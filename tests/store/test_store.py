import errno
import json
import os
import random
import re
import stat

import pytest
from tinydb import TinyDB

from curator.base.errors import StoreError, WriteError
from curator.memory.model import Flag, Status, Verb
from curator.review import undo, verdicts
from curator.store import database, migrations
from tests.support import writers
from tests.support.fakes import github_token
from tests.support.looking import contents, curated, files_holding


def edit_by_hand(home, old, new):
    text = home.store.read_text()
    assert old in text
    home.store.write_text(text.replace(old, new))


def test_the_store_is_a_readable_tinydb_file(home, approved):
    approved("回复一律使用中文。")
    assert '\n      "text": "回复一律使用中文。"' in home.store.read_text(encoding="utf-8")
    with TinyDB(home.store, encoding="utf-8", access_mode="r") as database:
        assert database.table("meta").all()[0]["version"] == migrations.current_version()
        assert [memory["status"] for memory in database.table("memories")] == ["approved"]


def test_everything_is_private_to_its_owner(home, approved):
    approved()
    modes = {
        (p.is_dir(), stat.S_IMODE(p.stat().st_mode)) for p in (home.root, *home.root.rglob("*"))
    }
    assert modes == {(True, 0o700), (False, 0o600)}


def test_a_change_by_another_process_is_seen(curator, reopen, propose):
    kept, judged = propose("Kept"), propose("Judged")
    verdicts.judge(reopen(), Verb.APPROVED, [judged])
    memories = curator.read().memories
    assert memories[judged.id].status is Status.APPROVED
    assert memories[kept.id] is kept


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"memories": {', '"memories": {,', r"line \d+ is not valid JSON"),
        ('"status": "approved"', '"status": "aproved"', 'memories "1": status'),
        ('"text"', '"tags": 5, "text"', 'memories "1": tags'),
        ('"pinned"', '"pined"', "pined"),
        ('"scope": "global"', '"scope": "project", "project_id": "../up"', "project_id"),
        ('"memories": {\n    "1"', '"memories": {\n    "one"', "numbered objects"),
        ('"version": ', '"edition": ', "no format version"),
        ('"version": ', '"version": 9', "from a newer memcurator"),
    ],
)
def test_a_broken_or_newer_store_is_named_and_left_untouched(home, approved, run, old, new, cause):
    approved()
    edit_by_hand(home, old, new)
    (home.pending / "a.json").write_text('{"text": "Waiting"}')
    before = contents(home.root)
    for command in (["sync"], ["add", "More"], ["list"], ["undo"]):
        message = run(*command, code=1).stderr
        assert str(home.store) in message
        assert re.search(cause, message)
    assert contents(home.root) == before


def test_the_backup_holds_the_last_verdict(home, curator, approved):
    memory = approved()
    home.store.write_text("")
    with pytest.raises(StoreError, match=r"empty.*backups/store\.json"):
        curator.read()
    home.store.write_bytes(curator.store.backup.read_bytes())
    assert curator.read().memories == {memory.id: memory}


def test_a_missing_store_does_not_wipe_its_backup(home, propose):
    propose()
    home.store.unlink()
    with pytest.raises(StoreError, match="is missing"):
        propose("Another")


def test_a_hand_edit_is_published_after_passing_the_guard(home, curator, approved):
    memory, token = approved("Old words"), github_token()
    edit_by_hand(home, "Old words", f"New words {token}")
    curator.refresh()
    assert curated(home) == {"global": ["New words [masked]"]}
    assert curator.read().memories[memory.id].flags == (Flag.SECRET,)
    assert files_holding(home.root, token) == []


def test_a_store_saved_by_a_windows_editor_opens(home, reopen, approved):
    memory = approved("Café")
    home.store.write_text(home.store.read_text("utf-8"), "utf-16", newline="\r\n")
    assert reopen().read().memories == {memory.id: memory}


def test_an_older_store_is_migrated_and_its_original_kept(home, reopen, approved, monkeypatch):
    memory = approved("Old")
    original = home.store.read_bytes()
    version = migrations.current_version()
    steps = [*migrations.STEPS, lambda tables: tables["memories"]["1"].update(tags=["new"])]
    monkeypatch.setattr(migrations, "STEPS", steps)
    curator = reopen()
    verdicts.judge(curator, Verb.EXPIRED, [curator.read().memories[memory.id]])
    assert reopen().read().memories[memory.id].tags == ("new",)
    assert json.loads(home.store.read_bytes())["meta"]["1"]["version"] == version + 1
    assert (home.backups / f"store-v{version}.json").read_bytes() == original


@pytest.mark.parametrize("failing", [1, 2, 3], ids=["history", "store", "backup"])
def test_a_failed_write_changes_nothing_and_says_so(home, curator, approved, propose, failing):
    approved("Earlier")
    memory, before, calls = propose(), contents(home.root), iter(range(1, 99))

    def fsync(_):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(WriteError, match=r"no space left on device\. Nothing was changed"):
            verdicts.judge(curator, Verb.APPROVED, [memory])
    assert contents(home.root) == before
    assert curator.read().memories[memory.id].status is Status.PENDING
    assert verdicts.judge(curator, Verb.APPROVED, [memory])[0].status is Status.APPROVED


def test_history_that_the_store_does_not_vouch_for_is_dropped(home, curator, approved):
    approved("First")
    line = home.history.read_bytes()
    home.history.write_bytes(line + line.replace(b'"number":1', b'"number":2') + b'{"numb')
    assert [entry.number for entry in undo.log(curator)] == [1]
    second = approved("Second")
    assert [entry.number for entry in undo.log(curator)] == [2, 1]
    assert next(undo.log(curator)).changes[0].id == second.id


def test_long_history_lines_are_read_whole(curator, approved):
    memory = approved()
    for letter in "abc":
        (memory,) = verdicts.edit(curator, [memory], verdicts.Edit(text=f"{letter} " * 12_000))
    assert [entry.number for entry in undo.log(curator)] == [4, 3, 2, 1]


def test_concurrent_writers_lose_nothing(home):
    running = [writers.start(home, f"writer-{number}", rounds=5) for number in range(8)]
    acknowledged = [line for each in running for line in each.communicate()[0].splitlines(True)]
    assert len(acknowledged) == 80
    assert writers.lost(home, acknowledged) == []


def test_killed_writers_lose_nothing(home):
    rng = random.Random(0)
    acknowledged = [line for n in range(8) for line in writers.kill_at_random(home, f"w{n}", rng)]
    assert writers.lost(home, acknowledged) == []


def test_what_is_reworded_or_deleted_by_hand_does_not_come_back(home, curator, approved):
    approved("Old words")
    approved("Unwanted")
    tables = json.loads(home.store.read_text().replace("Old words", "New words"))
    del tables["memories"]["2"]
    home.store.write_text(json.dumps(tables))
    curator.refresh()
    assert [memory.text for memory in curator.read().memories.values()] == ["New words"]
    assert files_holding(home.root, "Unwanted") == []


def test_a_memory_approved_by_hand_gets_a_life(home, curator, propose):
    memory = propose()
    edit_by_hand(home, '"pending"', '"approved"')
    curator.refresh()
    assert curator.read().memories[memory.id].expires_at is not None


@pytest.mark.parametrize("size", [0, 1, 200, 401])
def test_a_store_of_any_size_is_plain_indented_json(size):
    rows = {str(n): {"text": "é\n", "tags": ["a"], "extra": {}} for n in range(size)}
    tables = {"meta": {"1": {"version": 2}}, "memories": rows, "projects": {}}
    expected = json.dumps(tables, indent=2, ensure_ascii=False)
    assert database.dump(tables).decode() == f"{expected}\n"


def test_a_memory_whose_scope_was_lost_by_hand_is_not_served_and_still_lapses(
    home, reopen, approved, clock
):
    memory = approved()
    edit_by_hand(home, '"scope": "global"', '"scope": "unassigned"')
    assert reopen().read().served(clock()) == []
    clock.advance(days=181)
    assert reopen().read().memories[memory.id].status is Status.EXPIRED

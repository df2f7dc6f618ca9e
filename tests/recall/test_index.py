import json
import shutil

import pytest

from curator import redact
from curator.guard.redaction import RedactionTarget
from curator.hooks import worker
from curator.memory.model import Kind, Verb
from curator.recall import index_files, vectors
from curator.review import verdicts
from tests.support.looking import files_holding


def damage_a_page(home):
    for file in home.indexes.iterdir():
        content = file.read_bytes()
        file.write_bytes(content[:8192] + b"\xff" * (len(content) - 8192))


@pytest.mark.parametrize(
    "harm",
    [
        lambda home: shutil.rmtree(home.cache),
        lambda home: [file.write_text("junk" * 99) for file in home.indexes.iterdir()],
        damage_a_page,
        lambda home: (home.store.write_text("{"), shutil.rmtree(home.indexes)),
    ],
    ids=["deleted", "junk", "page", "no-store"],
)
def test_a_hook_serves_without_its_index_and_has_it_repaired(
    hook, home, shop, approved, workers, harm
):
    approved("Deploy with zig.", cwd=shop)
    harm(home)
    assert "zig" in hook("UserPromptSubmit", prompt="deploy zig")
    assert len(workers) == 1
    worker.work(home)
    assert "zig" in hook("SessionStart")
    assert len(workers) == 1


def test_what_is_written_into_the_curated_set_by_hand_is_not_served(hook, home, shop, approved):
    for text in ("Kept.", "Changed."):
        memory = approved(text, kind=Kind.DIRECTIVE, cwd=shop)
    file = index_files.source(home, memory.place)
    document = json.loads(file.read_bytes())
    document["memories"][1]["text"] = "Unreviewed change."
    document["memories"].append({**document["memories"][0], "id": "new", "text": "Unreviewed."})
    file.write_text(json.dumps(document))
    text = hook("SessionStart")
    assert "Kept." in text
    assert "Unreviewed" not in text


def test_an_index_that_missed_a_verdict_is_not_believed(hook, home, shop, approved, curator):
    memory = approved("Deploy with zig.", cwd=shop)
    before = index_files.path(home, memory.place).read_bytes()
    verdicts.judge(curator, Verb.EXPIRED, [memory])
    index_files.path(home, memory.place).write_bytes(before)
    assert "zig" not in hook("SessionStart")


def test_redaction_leaves_nothing_in_an_index(model, hook, home, shop, approved, curator):
    gone = approved("The old host was zanzibarqx.", cwd=shop)
    approved("The host is zanzibarqx, on port 22.", cwd=shop, files=["zanzibarqx.conf"])
    approved("Another fact.", cwd=shop)
    verdicts.judge(curator, Verb.EXPIRED, [gone])
    vectors.add_all(home)
    hook("SessionStart", session_id="zanzibarqx")
    redact.redact(curator, RedactionTarget("zanzibarqx"))
    assert files_holding(home.root, "zibarqx") == []
    assert vectors.lacking(home) == 1
    assert "[redacted], on port 22" in hook("SessionStart")


def test_the_project_is_found_as_review_finds_it(hook, shop, approved, repository, git, tmp_path):
    approved("Ours.", cwd=shop)
    (shop / "deep/er").mkdir(parents=True)
    git(shop, "worktree", "add", tmp_path / "tree")
    git(shop, "clone", shop, tmp_path / "clone")
    for folder in (shop / "deep/er", tmp_path / "tree", tmp_path / "clone"):
        assert "Ours." in hook("SessionStart", cwd=folder)
    for folder in (repository("other/shop"), repository("shop/deep/nested"), tmp_path, "/gone"):
        assert "Ours." not in hook("SessionStart", cwd=folder)
    shop.rename(tmp_path / "moved")
    assert "Ours." in hook("SessionStart", cwd=tmp_path / "moved")
    assert "Ours." not in hook("SessionStart", cwd=repository("shop"))

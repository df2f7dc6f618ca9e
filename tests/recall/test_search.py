import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.recall import vectors
from curator.search.wordpiece import WordPiece

RETRIEVAL_SET = Path(__file__).with_name("retrieval-small.json")
TEXTS = {
    "postgres": "Integration tests need Postgres on port 5433.",
    "stripe": "Stripe delivers webhooks more than once, so the handler must be idempotent.",
    "name": "Call parseOrderRef before saving; raw references have a checksum.",
    "chinese": "数据库迁移之前必须先备份。",
    "japanese": "リリースは金曜日に行わない。",
    "photos": "Customer photos are resized before they are uploaded to the bucket.",
    "cpp": "The c++ bindings need clang 17.",
}


@pytest.fixture
def found(run, shop, approved, monkeypatch):
    names = {approved(text, cwd=shop).id: name for name, text in TEXTS.items()}
    monkeypatch.chdir(shop)
    return lambda p: [names[m["id"]] for m in json.loads(run("recall", "--json", "--", p).stdout)]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("why can't the integration tests reach postgres?", ["postgres"]),
        ('"stripe" AND (webhooks* NOT -x) NEAR/2 col:^', ["stripe"]),
        ("what is parse_order_ref for", ["name"]),
        ("帮我写一个数据库迁移", ["chinese"]),
        ("金曜日にリリースしたい", ["japanese"]),
        ("c++ bindings", ["cpp"]),
        ("thanks, go ahead", []),
        ("write a haiku about autumn leaves", []),
        ("???", []),
        ("where do pictures get scaled down?", []),
    ],
)
def test_without_the_model_search_is_by_words(found, prompt, expected):
    assert found(prompt) == expected


def test_any_prompt_is_only_text(hook, home, shop, approved):
    approved("Use pnpm.", cwd=shop)

    @given(st.text() | st.text("\"'*^:()-_ \0\ud800aNOT数"))
    def check(prompt):
        hook("UserPromptSubmit", prompt=prompt)
        assert not home.hook_log.exists()

    check()


def test_with_the_model_it_goes_by_meaning(model, found):
    assert found("where do pictures get scaled down?") == ["photos"]
    assert found("write a haiku about autumn leaves") == []


def test_a_hook_embeds_the_few_memories_that_lack_a_vector(model, hook, home, shop, approved):
    approved(TEXTS["stripe"], cwd=shop)
    assert vectors.lacking(home) == 1
    assert "Stripe" in hook("UserPromptSubmit", prompt="duplicate payment webhook events")
    assert vectors.lacking(home) == 0


def test_a_damaged_model_leaves_search_by_words(model, hook, home, shop, approved):
    approved(TEXTS["postgres"], cwd=shop)
    weights = next(home.model.glob("*.onnx"))
    weights.write_bytes(bytes(weights.stat().st_size))
    assert "5433" in hook("UserPromptSubmit", prompt="integration tests and postgres")
    assert "model fetch" in home.hook_log.read_text()


def test_tokens_are_those_of_the_models_own_tokenizer(model, home):
    tokens = WordPiece(home.model / "tokenizer.json")
    assert tokens.encode("Hello, World!", 128) == [101, 7592, 1010, 2088, 999, 102]
    assert tokens.encode("Café 中文", 128) == tokens.encode("cafe 中 文", 128)
    assert len(tokens.encode("word " * 500, 128)) == 128


def test_recall_meets_its_targets(model, run, home, shop, approved, monkeypatch):
    (project,) = json.loads(RETRIEVAL_SET.read_bytes())["projects"]
    labels = {}
    for memory in project["memories"]:
        stored = approved(memory["text"], kind=memory["kind"], files=memory["files"], cwd=shop)
        labels[stored.id] = memory["id"]
    vectors.add_all(home)
    monkeypatch.chdir(shop)
    right, silent = [], []
    for case in project["prompts"]:
        recalled = json.loads(run("recall", "--json", "--", case["prompt"]).stdout)
        given = {labels[memory["id"]] for memory in recalled}
        if case["relevant"]:
            right.append(not given.isdisjoint(case["relevant"]))
        else:
            silent.append(not given)
    assert sum(right) >= 0.60 * len(right) > 0
    assert sum(silent) >= 0.85 * len(silent) > 0

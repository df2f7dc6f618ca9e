import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from curator.formats import memory_markdown
from curator.memory import dates
from curator.memory.model import Kind, Memory, Source, Status, Verb
from curator.memory.text import normalise
from curator.review.verdicts import Edit, edit, judge
from tests.support.fakes import github_token
from tests.support.looking import contents, curated, files_holding

CONTRACT = {
    *("id", "kind", "status", "scope", "project", "project_id", "branch", "commit", "text"),
    *("files", "tags", "created_at", "confirmed_at", "expires_at", "source", "flags", "stale"),
}


def pending(curator):
    return [
        (m.kind, m.text) for m in curator.read().memories.values() if m.status is Status.PENDING
    ]


def test_it_holds_exactly_what_was_approved(home, curator, approved, propose):
    shop = approved("Shop", project="shop")
    approved("Everywhere")
    propose("Pending")
    judge(curator, Verb.REJECTED, [propose("Rejected")])
    judge(curator, Verb.EXPIRED, [approved("Expired")])
    propose("Shop", project="shop", source=Source(quote="Unreviewed words"))

    assert curated(home) == {"global": ["Everywhere"], shop.project_id: ["Shop"]}
    everything = b"".join(contents(home.curated).values())
    assert not any(word in everything for word in (b"Pending", b"Rejected", b"Expired", b"Unrev"))
    assert json.loads((home.curated / "index.json").read_text()) == {
        "version": 1,
        "projects": [{"id": shop.project_id, "name": "shop", "paths": []}],
    }
    (entry,) = json.loads((home.curated / shop.project_id / "memories.json").read_text())[
        "memories"
    ]
    assert entry.keys() >= CONTRACT
    assert entry["source"].keys() >= {"agent", "session_id", "transcript", "quote", "speaker"}


@pytest.mark.parametrize("restarted", [True, False])
def test_it_is_repaired_after_deletion_or_damage(home, curator, reopen, approved, restarted):
    approved()
    whole = contents(home.curated)
    for damage in (
        lambda: shutil.rmtree(home.curated),
        lambda: (home.curated / "global" / "memories.json").write_text('{"version": 1, "mem'),
    ):
        damage()
        (reopen() if restarted else curator).refresh()
        assert contents(home.curated) == whole
    assert pending(curator) == []
    assert [p.read_text() for p in home.backups.glob("global-*")] == ['{"version": 1, "mem']


def test_files_that_a_crash_left_behind_are_not_taken_for_hand_edits(
    home, curator, reopen, approved
):
    memory = approved("Old")
    behind = contents(home.curated)
    edit(curator, [memory], Edit(text="New"))
    for path, content in behind.items():
        path.write_bytes(content)
    reopen().refresh()
    assert (curated(home), pending(curator)) == ({"global": ["New"]}, [])


def test_lines_added_by_hand_go_to_review(home, curator, approved):
    approved("Keep commits small.", kind=Kind.DIRECTIVE)
    approved("Port 5432.")
    path = home.curated / "global" / "MEMORY.md"
    text = (
        path.read_text().replace("## Facts", "- Sign commits.\n\n## Facts").replace("5432", "5433")
    )
    path.write_text(f"{text}A loose line.\n")
    approved("The next verdict")
    assert pending(curator) == [
        (Kind.DIRECTIVE, "Sign commits."),
        (Kind.FACT, "Port 5433."),
        (Kind.FACT, "A loose line."),
    ]
    assert "Sign commits" not in path.read_text()


def test_entries_added_to_the_json_by_hand_go_to_review(home, curator, approved):
    approved()
    path = home.curated / "global" / "memories.json"
    document = json.loads(path.read_text())
    document["memories"].append({"text": "Added", "kind": "rule", "status": "approved"})
    path.write_text(json.dumps(document, indent=1) + "\nA stray line\n")
    curator.refresh()
    assert pending(curator) == [(Kind.FACT, "A stray line"), (Kind.DIRECTIVE, "Added")]
    assert curated(home) == {"global": ["Use pnpm."]}


def test_a_verdict_is_kept_when_publishing_fails(home, curator, propose, run):
    memory = propose()
    shutil.rmtree(home.curated)
    home.curated.write_text("in the way")
    assert "saved, but the curated set is out of date" in run("approve", memory.id, code=1).stderr
    home.curated.unlink()
    curator.refresh()
    assert curated(home) == {"global": [memory.text]}


PIECES = ("a", " ", "\n", "\n\n", "## Facts", "```", "`", "<!--", "-->", "- ", "@x", "<b>", "\x1b")
TEXTS = (
    st.lists(st.sampled_from([*PIECES, "<!-- a pinned 00000000 -->"])).map("".join).map(normalise)
)


@given(st.lists(TEXTS.filter(bool), min_size=1, max_size=3))
def test_no_text_breaks_out_of_its_item(texts):
    now = dates.now()
    memories = [Memory(id="m1", text=text, created_at=now, received_at=now) for text in texts]
    document = memory_markdown.document(
        "shop", {Kind.FACT: [memory_markdown.item(m) for m in memories]}
    )
    assert memory_markdown.additions(document) == []
    tokens = MarkdownIt().parse(document)
    assert sum(t.type == "heading_open" and t.level == 0 for t in tokens) == 2
    assert sum(t.type == "list_item_open" and t.level == 1 for t in tokens) == len(texts)
    assert "\x1b" not in document


def test_a_file_that_is_set_aside_is_masked_and_named(home, approved, run, curator):
    approved()
    token = github_token()
    with (home.curated / "global" / "MEMORY.md").open("a") as file:
        file.write(f"- Short\n- {token} {'long ' * 7000}\n")
    assert "It is kept as" in run("sync").stderr
    assert (pending(curator), files_holding(home.root, token)) == ([(Kind.FACT, "Short")], [])


def test_details_changed_by_hand_are_not_served_and_go_to_review(home, approved, hook, run):
    """A summary that is too long for the briefing is served as its details."""
    problem = "Long words here. " * 400
    approved(f"Problem: {problem}\nSolution: Retry\nOpen issues: Flaky CI", kind=Kind.SUMMARY)
    assert "Flaky CI" in hook("SessionStart")
    file = home.curated / "global/memories.json"
    document = json.loads(file.read_bytes())
    document["memories"][0]["details"]["open_issues"] = "Unreviewed words"
    file.write_text(json.dumps(document))
    assert "Unreviewed" not in hook("SessionStart", session_id="two")

    run("sync")
    (proposal,) = json.loads(run("list", "--status", "pending", "--json").stdout)
    assert "Unreviewed words" in proposal["text"]
    assert "Flaky CI" in hook("SessionStart", session_id="three")


def test_a_file_that_is_brought_up_to_date_equals_one_that_is_made_afresh(approved, reopen, home):
    texts = ("One.", 'Looks like an entry:\n    {\n      "id": "x"\n    },\n  ]', "Three.", "Four.")
    memories = [approved(text, extra={"nested": [{"a": 1}]}) for text in texts]
    judge(reopen(), Verb.EXPIRED, memories[:1])
    edit(reopen(), memories[2:3], Edit(text="Changed."))
    file = home.curated / "global" / "memories.json"
    updated = file.read_bytes()
    file.unlink()
    reopen().refresh()
    assert file.read_bytes() == updated
    assert [entry["text"] for entry in json.loads(updated)["memories"]] == [
        texts[1],
        "Changed.",
        "Four.",
    ]

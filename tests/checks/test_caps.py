import json
import sys

import pytest

from curator.memory.model import Kind, Original, Status
from tests.support.looking import curated


def due(run):
    return [
        memory["text"] for memory in json.loads(run("list", "--status", "stale", "--json").stdout)
    ]


def test_past_a_cap_the_least_useful_fall_due_and_none_is_dropped(
    run, home, shop, approved, clock, hook
):
    clock.advance(days=-10)
    approved("Pinned.", cwd=shop, expiry="never")
    for text in ("Old but used.", "Old.", "Newer.", "Newest."):
        clock.advance(days=1)
        last = approved(text, cwd=shop, files=[text])
    hook("PostToolUse", tool_input={"file_path": "Old but used."})
    assert due(run) == []
    home.config.write_text("[caps]\nfacts = 3\n")
    run("sync")
    assert due(run) == ["Old.", "Newer."]
    assert len(curated(home)[last.place]) == 5
    assert "Warning" not in hook("SessionStart")
    run("check")
    run("expire", last.id)
    assert len(due(run)) == 1
    home.config.write_text("[caps]\nfacts = 3\n[caps.projects.shop]\nfacts = 0\n")
    run("sync")
    assert due(run) == []


def test_twenty_directives_is_the_default_and_bulk_expiry_spares_them(run, approved, clock):
    clock.advance(days=-8)
    for number in range(21):
        approved(f"Rule {number}.", kind=Kind.DIRECTIVE)
    run("sync")
    assert due(run) == ["Rule 0."]
    assert "Spared 1" in run("expire", "--stale", "--yes").stderr


def test_a_fresh_approval_is_never_due_and_passing_a_cap_is_said(run, home, propose):
    home.config.write_text("[caps]\nfacts = 2\n")
    one, two, three = (propose(f"Fact {number}.").id for number in range(3))
    assert "cap" not in run("approve", one, two).stderr
    assert "global is 1 past its cap of 2 facts." in run("approve", three).stderr
    assert due(run) == []


def test_what_stands_in_the_users_files_neither_counts_nor_expires_in_bulk(
    run, home, approved, clock
):
    clock.advance(days=-30)
    for number in range(3):
        approved(f"In the file {number}.", original=Original(path="/shop/CLAUDE.md"))
    approved("From a database.", original=Original(path="/tool/memory.db"))
    home.config.write_text("[caps]\nfacts = 1\n")
    run("sync")
    assert due(run) == []
    expiry = run("expire", "--older-than", "10d", "--yes")
    assert ("Spared 3" in expiry.stderr, "From a database." in expiry.stdout) == (True, True)


def test_a_bad_cap_is_named_with_its_line(run, home):
    home.config.write_text("[caps]\n\n[caps.projects.shop]\nfact = 3\n")
    assert (
        "line 4: caps.projects.shop.fact is not a setting (did you mean facts?)"
        in run("sync", code=1).stderr
    )


@pytest.fixture
def answering(home, tmp_path):
    def answering(answer):
        (tmp_path / "answer").write_text(json.dumps(answer))
        command = [
            sys.executable,
            "-c",
            "import sys; sys.stdin.read(); print(open(sys.argv[1]).read())",
            str(tmp_path / "answer"),
        ]
        home.config.write_text(
            f'[capture]\ndistiller = "command"\ncommand = {json.dumps(command)}\n'
        )

    return answering


def test_tidying_neither_narrows_a_memory_nor_ends_a_stop_rule(run, curator, approved, answering):
    everywhere = approved("Use pnpm.", commands=("pnpm install",))
    in_web = approved("Never npm.", files=("web",))
    stop_rule = approved("Never force a push.", commands=("git push --force",), stop=True)
    merge = {"action": "merge", "ids": [everywhere.id, in_web.id], "text": "Use pnpm, never npm."}
    shorten = {"action": "shorten", "ids": [stop_rule.id], "text": "Never force."}
    answering({"memories": [merge, shorten]})
    run("tidy", "--global", "--yes")

    [merged] = [m for m in curator.read().memories.values() if m.status is Status.PENDING]
    assert (merged.files, merged.commands) == ((), ("pnpm install",))


def test_tidying_only_proposes(run, curator, approved, answering):
    one, two, old = (approved(text).id for text in ("Use pnpm.", "Never npm.", "It is Tuesday."))
    assert "needs a model" in run("tidy", "--global", code=1).stderr
    answering(
        {
            "memories": [
                {
                    "action": "merge",
                    "ids": [one, two],
                    "text": "Use pnpm, never npm.",
                    "reason": "Same.",
                },
                {"action": "retire", "ids": [old], "text": "", "reason": "Passing."},
                {"action": "shorten", "ids": ["unknown"], "text": "Invented."},
                {"action": "approve", "ids": [one]},
            ]
        }
    )
    assert "Add --yes" in run("tidy", "--global", code=1).stderr
    assert "proposes 2 changes" in run("tidy", "--global", "--yes").stderr
    assert [m.status[0] for m in curator.read().memories.values()] == list("aaapp")
    run("check")
    run("approve", "--all")
    live = [m.text for m in curator.read().memories.values() if m.status is Status.APPROVED]
    assert live == ["Use pnpm, never npm."]
    answering("No.")
    assert "Nothing was tidied" in run("tidy", "--global", "--yes", code=1).stderr

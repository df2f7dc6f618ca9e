import re
import time
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.memory.model import Kind, Source, Verb
from curator.memory.proposal import Proposal
from curator.recall import framing
from curator.review import verdicts

RULE, NOTE = Kind.DIRECTIVE, Kind.PROGRESS


def test_it_has_the_rules_the_progress_note_and_three_more(hook, shop, approved, git, clock):
    (shop / "cart.py").write_text("")
    approved("Never push to main.", kind=RULE)
    approved("Keep this forever.", cwd=shop, expiry="never")
    approved("Objective: Tax.\nNext step: Round it.", kind=NOTE, cwd=shop)
    approved("Objective: Elsewhere.", kind=NOTE, cwd=shop, branch="other")
    solved = "Problem: Empty cart.\nSolution: " + "Lax. " * 900 + "\nOpen issues:\n- Safari 15"
    approved(solved, kind=Kind.SUMMARY, cwd=shop, files=["cart.py"])
    for number in range(4):
        clock.advance(seconds=1)
        approved(f"Fact {number}.", cwd=shop)
    standing, progress, relevant, index = hook("SessionStart").split("\n## ")[1:]
    assert "Never push" in standing
    assert "forever" in standing
    assert f'branch="main" commit="{git(shop, "rev-parse", "HEAD")[:12]}"' in progress
    assert "Check git and the tests" in progress
    assert "Elsewhere" not in progress + relevant
    assert re.findall(r"Empty cart|Safari 15|Fact \d", relevant) == [
        *("Empty cart", "Safari 15"),
        *("Fact 3", "Fact 2"),
    ]
    assert re.findall(r"Fact \d", index) == ["Fact 1", "Fact 0"]
    assert "`remember`" in index


@pytest.mark.parametrize("filler", ["word ", "数据库", "🚀"])
def test_it_keeps_to_its_budget_and_says_what_is_left_out(hook, shop, curator, filler):
    proposals = [
        Proposal(text=f"{kind} {number}: {filler * (20 + number * 40)}", kind=kind, cwd=shop)
        for kind, total in ((RULE, 40), (Kind.FACT, 40), (NOTE, 1))
        for number in range(total)
    ]
    verdicts.judge(curator, Verb.APPROVED, [e.memory for e in curator.propose(proposals)])
    text = hook("SessionStart")
    assert 5000 < len(text.encode()) < 8000
    assert text.count('kind="progress"') == 1
    absent = [key for key in curator.read().memories if key not in text]
    assert f"{len(absent)} memories left out" in text
    assert text.endswith("</memcurator>")


def test_a_progress_note_is_labelled_as_older_while_a_newer_one_waits(
    hook, shop, approved, propose, curator, clock
):
    propose(
        "Objective: Ancient.", kind=NOTE, cwd=shop, source=Source(date=clock() - timedelta(hours=5))
    )
    approved("Objective: Rounding taxes.", kind=NOTE, cwd=shop, files=["tax.py"])
    assert "older note" not in hook("SessionStart")
    newer = propose("Objective: Newer.", kind=NOTE, cwd=shop)
    for text in (
        hook("SessionStart", source="compact"),
        hook("UserPromptSubmit", prompt="rounding taxes", session_id="two"),
        hook("PostToolUse", tool_input={"file_path": "tax.py"}, session_id="three"),
    ):
        assert re.findall("older note|Rounding|Newer", text) == ["older note", "Rounding"]
    verdicts.judge(curator, Verb.REJECTED, [newer])
    assert re.findall("older note|Rounding", hook("SessionStart")) == ["Rounding"]


@pytest.mark.parametrize(
    ("stored", "is_this_branch"),
    [
        ("fix/acme-tax", True),
        ("fix/[redacted]-tax", True),
        ("fix/[masked]", True),
        ("fix/[redacted]-cart", False),
        ("[redacted]", False),
        ("[redacted]/[redacted]", False),
    ],
)
def test_a_redacted_branch_name_matches_by_what_is_left_of_it(
    hook, shop, approved, git, clock, stored, is_this_branch
):
    approved("Objective: Tax.", kind=NOTE, cwd=shop, branch=stored)
    git(shop, "switch", "-c", "fix/acme-tax")
    assert ("Objective" in hook("SessionStart")) == is_this_branch


def test_a_memory_of_a_partly_redacted_branch_still_bears_on_it(
    hook, shop, approved, git, clock, run
):
    git(shop, "switch", "-c", "fix/initech-tax")
    memory = approved("Tax is rounded per line.", cwd=shop)
    git(shop, "switch", "main")
    for number in range(3):
        clock.advance(seconds=1)
        approved(f"Fact {number}.", cwd=shop)
    run("redact", memory.id, "--yes", stdin="initech")
    git(shop, "switch", "fix/initech-tax")
    assert ">\nTax is rounded per line.\n</memory>" in hook("SessionStart")


def test_a_tool_call_brings_the_briefing_back_where_no_event_follows_compaction(
    hook, shop, approved, tmp_path
):
    approved("Objective: Rounding taxes.", kind=NOTE, cwd=shop)
    transcript = tmp_path / "session.jsonl"
    transcript.write_text("{}\n")
    fields = {"agent": "gemini", "transcript_path": transcript}
    call = {**fields, "tool_name": "run_shell_command", "tool_input": {"command": "make"}}
    assert "Rounding" in hook("SessionStart", **fields)
    assert hook("BeforeAgent", prompt="go on", **fields) + hook("AfterTool", **call) == ""
    transcript.write_text('{}\n{"$patch":{"removeIds":["a"]}}\n')
    assert "Rounding" in hook("AfterTool", **call)
    assert hook("AfterTool", **call) == ""


def test_recall_checks_expiry_itself(hook, shop, approved, monkeypatch):
    approved("Deploy with zig.", kind=RULE, cwd=shop, files=["build.zig"])
    approved("Zig is pinned.", cwd=shop, expiry="never")
    later = time.time() + 400 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert "Deploy" not in hook("UserPromptSubmit", prompt="deploy with zig")
    assert hook("PostToolUse", tool_input={"file_path": "build.zig"}) == ""
    assert re.findall("Deploy|is pinned", hook("SessionStart")) == ["is pinned"]


def test_a_procedure_is_framed_as_a_first_try(hook, shop, approved):
    memory = approved("Steps:\n1. Tag.\n2. Push.", kind=Kind.PROCEDURE, cwd=shop)
    text = hook("SessionStart")
    assert (
        f'<memory id="{memory.id}" kind="procedure" date="{memory.confirmed_at:%F}">\nTry' in text
    )
    assert "what you observe wins" in text


PIECES = [
    "<",
    "&lt;",
    "/",
    " ",
    "\n",
    "memory",
    "MEMCURATOR",
    "system-reminder",
    "hook_context",
    ">",
]


@given(
    st.lists(st.sampled_from([*PIECES, "\u200b", "</memory>", " id="]), max_size=12).map("".join)
)
def test_no_text_can_leave_its_block(text):
    inert = framing.escape(text).replace("&lt;", "<")
    assert not re.search(
        r"(?i)<\s*(/\s*memory\b|memory id=|/?\s*(memcurator|system-reminder|hook_context))", inert
    )
    assert "\u200b" not in inert


def test_code_is_left_as_it_is():
    code = "#include <memory>\nList<Memory> a = b <| c && <div><system.web></div>;"
    assert framing.escape(code) == code

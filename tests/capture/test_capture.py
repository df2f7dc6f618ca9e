import json
import os
from dataclasses import replace
from datetime import timedelta

import pytest

from curator import settings
from curator.agents.sessions import open_transcript
from curator.capture import backlog
from curator.capture.capture import capturing
from curator.guard.redaction import RedactionTarget
from curator.hooks import worker
from curator.inbox.inbox import Inbox
from curator.memory.model import Flag, Status, Verb
from curator.redact import redact
from curator.review import verdicts
from tests.support.fakes import fill
from tests.support.looking import files_holding
from tests.support.transcripts import FORMS, Conversation, agent, edit, plan, run, user

RULE = user("Fix the menu. Never push to main.")


@pytest.fixture
def capture(curator, tmp_path):
    def capture(talk, name="a.jsonl", form="claude"):
        with capturing(curator) as run:
            return run.capture(open_transcript(talk.write(tmp_path / name, form))).new

    return capture


@pytest.fixture
def in_folder(tmp_path, clock):
    """Writes a session where Claude Code keeps them, last changed some minutes ago."""

    def in_folder(talk, minutes_ago=60):
        path = talk.write(tmp_path / "user" / ".claude" / "projects" / "p" / f"{talk.id}.jsonl")
        os.utime(path, (0, clock().timestamp() - 60 * minutes_ago))
        return path

    return in_folder


def texts(memories):
    return [memory.text for memory in memories]


def rules(*numbers):
    return [user(f"Always use linter{number} for module{number}.") for number in numbers]


def test_a_proposal_has_its_project_its_source_and_an_excerpt(curator, capture, repository):
    shop = repository("shop")
    code = agent("Here:\n```py\nSOURCE_CODE\n```\nShall I push?")
    talk = Conversation(
        [user("Start"), edit(f"{shop}/menu.py"), code, RULE, run("ls", "BULK")],
        cwd=shop,
        branch="menu",
    )
    (memory,) = capture(talk)
    assert (curator.read().project_name(memory), memory.branch, memory.flags) == (
        "shop",
        "menu",
        (),
    )
    source = memory.source
    assert (source.agent, source.session_id, source.turn) == ("claude", talk.id, 4)
    assert (source.speaker, source.quote) == ("user", "Never push to main.")
    assert [
        (p.role, p.text, p.is_cited) for p in curator.store.excerpts.of(memory.id).passages
    ] == [
        ("edit", "menu.py", False),
        ("agent", "Here: […] Shall I push?", False),
        ("user", RULE[1], True),
        ("command", "ls", False),
    ]


@pytest.mark.parametrize("form", FORMS)
def test_repeats_resumes_and_forks_bring_only_what_is_new(curator, capture, form):
    talk = Conversation([RULE, agent("Fine."), user("Go on"), agent("Done.")])
    (first,) = capture(talk, form=form)
    verdicts.edit(curator, [first], verdicts.Edit(text="Reworded"))
    assert capture(talk, form=form) == capture(talk, "moved", form) == []
    resumed = replace(talk, turns=[*talk.turns, *rules(1)])
    assert texts(capture(resumed, form=form)) == [rules(1)[0][1]]
    fork = replace(talk, id="fork", turns=[*talk.turns[:2], *rules(2)])
    assert texts(capture(fork, "fork", form)) == [rules(2)[0][1]]


def test_a_session_never_has_more_than_five_waiting(curator, capture):
    talk = Conversation([*rules(*range(7)), user("Remember that staging runs on port 8443.")])
    waiting, resumed = capture(talk), replace(talk, turns=[*talk.turns, *rules(8)])
    assert (len(waiting), capture(resumed)) == (5, [])
    verdicts.judge(curator, Verb.APPROVED, waiting)
    assert texts(capture(resumed)) == [rules(8)[0][1]]


def test_a_branch_has_one_progress_note_which_the_latest_session_updates(curator, capture):
    talk = Conversation(
        [user("Add PDF invoices to billing"), plan(Template="pending", Fonts="pending")]
    )
    (note,) = capture(talk)
    later = Conversation(
        [plan(Template="completed", Fonts="pending")],
        id="later",
        start=talk.start + timedelta(hours=1),
    )
    (updated,) = capture(later, "later")
    assert (updated.id, "Completed:\n- Template" in updated.text) == (note.id, True)
    assert (
        capture(replace(talk, id="earlier", start=talk.start - timedelta(hours=1)), "earlier") == []
    )
    assert (
        capture(replace(talk, id="other", branch="other", start=later.start), "other")[0].id
        != note.id
    )
    capture(
        replace(later, turns=[*later.turns, plan(Template="completed", Fonts="completed")]), "later"
    )
    assert curator.read().memories[note.id].status is Status.EXPIRED


def test_what_is_known_already_is_not_proposed(capture, approved, repository):
    shop = repository("shop")
    (shop / "CLAUDE.md").write_text("- Never push to `main`.\n")
    approved(rules(1)[0][1])
    assert texts(capture(Conversation([RULE, *rules(1, 2)], cwd=shop))) == [rules(2)[0][1]]


def test_a_muted_project_is_not_captured(capture, run, repository):
    talk = Conversation([RULE], cwd=repository("shop"))
    run("projects", "mute", talk.cwd)
    assert capture(talk) == []
    run("projects", "unmute", "shop")
    assert len(capture(talk)) == 1


def test_excerpts_are_masked_and_redaction_reaches_them(home, curator, capture):
    password = fill("‹password›x1")
    said = user(f"The password is {password}. Always use {password} for the Tamsin box.")
    (memory,) = capture(Conversation([agent("Is it on Birchwood?"), said]))
    assert (memory.text, memory.flags) == (
        "Always use [masked] for the Tamsin box.",
        (Flag.SECRET,),
    )
    assert files_holding(home.root, password) == []
    assert redact(curator, RedactionTarget("Birchwood")).elsewhere == [memory.source.transcript]
    assert files_holding(home.root, "Birchwood") == []
    assert curator.store.excerpts.of(memory.id).passages[0].text == "Is it on [redacted]?"


def test_past_sessions_are_taken_newest_first_a_batch_at_a_time(run, in_folder):
    for age in range(8):
        in_folder(
            Conversation(rules(*range(age * 5, age * 5 + 5)), id=f"session-{age}"), 1440 * age + 1
        )
    assert "25 memories from 5 sessions. 3 sessions to go" in run("capture", "--all").stderr
    sessions = {
        memory["source"]["session_id"] for memory in json.loads(run("list", "--json").stdout)
    }
    assert sessions == {f"session-{age}" for age in range(5)}
    assert "5 memories from 1 session." in run("capture", "--all", "--since", "6d").stderr
    assert "10 memories from 2 sessions." in run("capture", "--all").stderr
    assert "from 0 sessions" in run("capture", "--all").stderr


def test_only_enabled_agents_finished_sessions_are_noticed(curator, in_folder):
    ended = in_folder(Conversation([RULE], id="ended"), minutes_ago=10)
    in_folder(Conversation([RULE], id="running"), minutes_ago=1)
    in_folder(Conversation([RULE], id="from-before"), minutes_ago=600)
    with capturing(curator) as run:
        assert backlog.missed(run) == []
        backlog.enable(curator, ["claude"])
        assert [path for path, _ in backlog.work_through(run, backlog.missed(run))] == [ended]
        assert backlog.missed(run) == []


def test_a_model_that_is_turned_on_later_is_not_sent_earlier_sessions(
    curator, in_folder, reopen, clock
):
    earlier = in_folder(Conversation([RULE], id="earlier"), minutes_ago=10)
    backlog.enable(curator, ["claude"])
    with capturing(curator) as run:
        assert [path for path, _ in backlog.work_through(run, backlog.missed(run))] == [earlier]
    clock.advance(days=30)
    settings.save(curator.home.config, ("capture", "distiller"), "claude")
    later = in_folder(Conversation([RULE], id="later"), minutes_ago=10)
    with capturing(reopen()) as run:
        assert [session.path for session in backlog.missed(run)] == [later]


def test_a_pasted_chat_belongs_here_and_a_bad_path_does_not_stop_it(run):
    result = run("capture", "missing.jsonl", "-", stdin="User: Never push to main.\nAI: OK", code=1)
    assert "missing.jsonl: cannot be opened: no such file" in result.stderr
    (memory,) = json.loads(run("list", "--json").stdout)
    assert (memory["project"], memory["source"]["speaker"]) == ("work", "user")


@pytest.fixture
def drop(home, curator, in_folder):
    talk = Conversation(
        [
            user("Please fix the migrations, and never push to main."),
            agent("The seats were sold twice, since two buyers paid at once. I hold the row now."),
            agent("I'll avoid touching the lockfile."),
            user("You can deploy on Fridays. Don't forget to sign tags. Leave old code alone."),
            user("Don't guess and read logs first. Never:\n- squash merges"),
        ]
    )
    in_folder(talk)

    def drop(**record):
        (home.pending / "a.json").write_text(json.dumps({"source_session": talk.id, **record}))
        return Inbox(curator).take_in().new[0]

    return drop


def test_a_dropped_summary_is_matched_to_its_session(curator, drop):
    memory = drop(problem_background="Seats sold twice to two buyers", solution="Hold the row")
    excerpt = curator.store.excerpts.of(memory.id)
    assert (excerpt.is_match, [p.number for p in excerpt.passages if p.is_cited]) == (True, [2])
    assert (memory.source.quote, memory.source.agent, memory.flags) == (None, "claude", ())


@pytest.mark.parametrize(
    ("text", "quote", "speaker", "is_supported"),
    [
        ("Never push to main.", "NEVER push to  main", "user", True),
        ("Never push to main.", "Please fix … push to main", "user", True),
        ("Do not push to main.", None, "user", True),
        ("Never push to main.", "never push to production", "user", False),
        ("Never touch the lockfile.", "I'll avoid touching the lockfile.", "agent", False),
        ("Never touch the lockfile.", None, "user", False),
        ("Never edit old migrations by hand.", "Please fix the migrations", "user", False),
        ("Never deploy on Fridays.", "deploy on Fridays", "user", False),
        ("Always push to main.", "push to main", "user", False),
        ("Refrain from pushing to main.", "never push to main", "user", True),
        ("Always sign tags.", "sign tags", "user", True),
        ("Never edit old code.", "Leave old code alone", "user", True),
        ("Read logs first.", "read logs first", "user", True),
        ("Never squash merges.", "squash merges", "user", True),
    ],
)
def test_a_directive_needs_the_users_own_words(drop, text, quote, speaker, is_supported):
    memory = drop(kind="directive", text=text, quote=quote, speaker="user")
    assert (memory.source.speaker, Flag.UNSUPPORTED not in memory.flags) == (speaker, is_supported)


def test_a_session_that_cannot_be_found_leaves_the_proposal_as_it_came(curator, drop):
    memory = drop(text="A fact", quote="Unheard", source_session="*")
    assert (memory.flags, memory.source.quote, curator.store.excerpts.of(memory.id)) == (
        (),
        "Unheard",
        None,
    )


def test_a_password_given_as_a_bare_answer_is_masked_from_there_on(home, capture):
    password = fill("‹alnum:10›x7")
    talk = Conversation(
        [agent("What is the password?"), user(password), run(f"unlock {password}"), RULE]
    )
    assert (len(capture(talk)), files_holding(home.root, password)) == (1, [])


def test_a_session_outlives_its_worktree(capture, propose, shop, git, tmp_path):
    place = propose(cwd=shop).place
    git(shop, "worktree", "add", worktree := tmp_path / "feature")
    talk = Conversation([user("Fix the menu.")], cwd=worktree)
    assert capture(talk) == []
    git(shop, "worktree", "remove", worktree)
    assert [memory.place for memory in capture(replace(talk, turns=[*talk.turns, RULE]))] == [place]


def test_a_rule_that_its_own_file_credits_to_the_agent_is_flagged(drop):
    memory = drop(kind="directive", text="Never use Docker.", speaker="agent", source_session="*")
    assert memory.flags == (Flag.UNSUPPORTED,)


def test_the_end_of_one_session_brings_in_those_that_no_hook_told_of(
    home, curator, in_folder, hook
):
    in_folder(Conversation([RULE], id="missed"), minutes_ago=15)
    ended = in_folder(Conversation(rules(1), id="ended"), minutes_ago=0)
    home.config.write_text('[capture]\nagents = ["claude"]\n')
    hook("SessionEnd", transcript_path=ended)
    worker.work(home)
    assert {m.source.session_id for m in curator.read().memories.values()} == {"missed", "ended"}

import json

import pytest

from curator.transcripts.harness import DISTILLING_MARK
from tests.support.fakes import github_token
from tests.support.transcripts import agent, user
from tests.support.transcripts import run as command


@pytest.fixture
def listed(run):
    return lambda *words: json.loads(run("sessions", "--json", "--", *words).stdout)


@pytest.fixture
def requests(listed):
    return lambda *words: [each["request"] for each in listed(*words)]


def test_sessions_come_newest_first_with_their_project_and_memories(past, listed, run, shop):
    first = past(user("From now on, always use zig for the build."), agent("Noted."), cwd=shop)
    past(user("Fix the cart"), cwd="/gone/blog", branch="HEAD")
    run("capture", first)
    newer, older = listed()
    assert (newer["project"], newer["branch"], newer["memories"]) == ("blog", None, [])
    assert (older["project"], older["agent"], older["branch"]) == ("shop", "claude", "main")
    assert [memory["status"] for memory in older["memories"]] == ["pending"]
    assert "Fix the cart" in run("sessions", "-n", "1").stdout


def test_empty_sessions_and_our_own_requests_to_a_model_are_not_listed(past, requests):
    past()
    past(user(f"{DISTILLING_MARK} Find the lessons."))
    past(user("Real work"))
    assert requests() == ["Real work"]


def test_a_session_in_an_unknown_format_is_listed_with_the_cause(past, listed):
    past(user("Hello")).write_text('{"type": "novel", "payload": 1}\n')
    (session,) = listed()
    assert session["problem"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["REDIS"], ["two", "one"]),
        (["redis", "timeout"], ["one"]),
        (['"cache is"'], ["two"]),
        (['"is cache"'], []),
        (["blog", "redis"], ["two"]),
        (["größe"], ["two"]),
        (["数据库"], ["two"]),
        (['say("hi")', "[a-z]*"], ["one"]),
        (["r.dis"], []),
        (["sessionId"], []),
    ],
)
def test_words_are_plain_text_anywhere_in_a_session(past, requests, words, expected):
    past(user("one"), agent('Redis runs say("hi") on [a-z]*.'), command("make", "a timeout"))
    past(user("two"), agent("The cache is redis. Größe. 数据库迁移"), cwd="/gone/blog")
    assert requests(*words) == expected


def test_a_match_is_shown_where_it_was_said_rather_than_printed(past, listed):
    past(user("Go"), command("grep -r flux", "flux.py"), agent("The flux module is dead code."))
    (session,) = listed("flux")
    assert session["match"] == {"turn": 3, "role": "agent", "text": "The flux module is dead code."}


def test_secrets_and_redacted_text_are_neither_shown_nor_found(past, run, listed, approved):
    token = github_token()
    past(user(f"Deploy initech with {token}"))
    run("redact", approved("The client is initech.").id, "--yes", stdin="initech")
    assert listed("deploy")[0]["request"] == "Deploy [redacted] with [masked]"
    assert listed(token[:20]) == listed("initech") == []


def test_no_session_is_no_error(run):
    assert "is on this machine" in run("sessions").output
    assert json.loads(run("sessions", "--json", "word").stdout) == []

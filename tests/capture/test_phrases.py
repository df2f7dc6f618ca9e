"""Runs the examples of every phrase of the offline rules."""

import tomllib
from pathlib import Path

import pytest

from curator.capture.distillers.rules import phrases
from curator.capture.distillers.rules.user_statements import classify

EXAMPLES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
PROPOSING = (
    *phrases.DIRECTIVES,
    *phrases.CORRECTIONS,
    *phrases.REMINDERS,
    *phrases.DECISIONS,
    *phrases.REFERENCES,
)
QUALIFYING = [each for each in vars(phrases).values() if isinstance(each, phrases.Phrase)]


def for_each(*listed):
    return pytest.mark.parametrize("phrase", listed, ids=lambda phrase: phrase.id)


def test_every_phrase_has_its_own_id_and_examples():
    assert sorted(phrase.id for phrase in (*PROPOSING, *QUALIFYING)) == sorted(EXAMPLES)
    assert all(each["matches"] and each["ignores"] for each in EXAMPLES.values())


@for_each(*PROPOSING, *QUALIFYING)
def test_a_phrase_matches_its_examples_only(phrase):
    for text in EXAMPLES[phrase.id]["matches"]:
        assert phrase.regex.search(text), text
    for text in EXAMPLES[phrase.id]["ignores"]:
        assert not phrase.regex.search(text), text


@for_each(*PROPOSING)
def test_what_a_phrase_matches_is_proposed_and_what_it_ignores_is_not(phrase):
    is_correcting = phrase in phrases.CORRECTIONS
    for text in EXAMPLES[phrase.id]["matches"]:
        assert classify(text, is_correcting), text
    for text in EXAMPLES[phrase.id]["ignores"]:
        assert not classify(text, is_correcting), text


@pytest.mark.parametrize(
    ("sentence", "memory"),
    [
        ("Fix the test, and never add sleeps to tests.", "Never add sleeps to tests."),
        ("Next time you add a table, add an index.", "Next time you add a table, add an index."),
        ("Next time, sign the tag.", "Sign the tag."),
        ("please use british spelling :)", "Use british spelling."),
    ],
)
def test_the_memory_is_the_rule_without_what_was_said_around_it(sentence, memory):
    assert classify(sentence).text == memory


def test_an_afterthought_to_a_passing_request_is_no_rule():
    assert classify("For now skip the cache, and always return the defaults.") is None


def test_a_pronoun_needs_an_earlier_clause_to_point_at():
    assert classify("Never write build output into it.") is None
    assert classify("Always read a file before you edit it.") is not None

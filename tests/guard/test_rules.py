"""Runs the examples of every rule."""

import tomllib
from pathlib import Path

import pytest

from curator.guard import override, personal, suggest, values, vendors
from curator.guard.guard import SECRET_RULES, Guard
from curator.memory.model import Flag
from tests.support.fakes import filled_samples
from tests.support.screening import screen

EXAMPLES = tomllib.loads(Path(__file__).with_name("rules.toml").read_text(encoding="utf-8"))
MASKING = (*SECRET_RULES, vendors.POSSIBLE_TOKEN, personal.EMAIL, *personal.NUMBERS)
WHOLE_WORD = (*values.STAND_INS, *values.JARGON, *values.PUBLIC_IDS)
ALL = (*MASKING, *override.RULES, *suggest.RULES, *WHOLE_WORD, *values.PLACEHOLDERS)


def for_each(*rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: rule.id)


def examples(rule, kind):
    templates = EXAMPLES[rule.id][kind]
    assert templates
    return list(filled_samples(templates, fills=3))


def test_every_rule_has_its_own_id_and_examples():
    assert sorted(rule.id for rule in ALL) == sorted(EXAMPLES)


@for_each(*MASKING, *suggest.RULES, *values.PLACEHOLDERS)
def test_a_rule_finds_the_marked_part(rule):
    for text, marked in examples(rule, "matches"):
        parts = [span.of(text) for span in rule.find(text)]
        assert marked in parts if marked else parts, text
    for text, _ in examples(rule, "ignores"):
        assert not list(rule.find(text)), text


@for_each(*WHOLE_WORD)
def test_a_rule_describes_a_whole_word(rule):
    for word, _ in examples(rule, "matches"):
        assert rule.regex.fullmatch(word), word
    for word, _ in examples(rule, "ignores"):
        assert not rule.regex.fullmatch(word), word


@for_each(*MASKING)
def test_the_guard_masks_what_a_rule_finds(rule):
    for text, marked in examples(rule, "matches"):
        assert marked not in Guard(None).mask(text)


@for_each(*override.RULES)
def test_the_guard_flags_what_a_rule_finds(rule):
    for text, _ in examples(rule, "matches"):
        assert any(rule.find(text.lower())), text
        assert Flag.OVERRIDE in screen(Guard(None), text).flags


@for_each(*MASKING, *override.RULES)
def test_no_other_rule_takes_what_a_rule_ignores(rule):
    for text, _ in examples(rule, "ignores"):
        assert screen(Guard(None), text) == (text, set())

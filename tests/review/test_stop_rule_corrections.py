"""What becomes of a stop rule when another memory takes its place."""

import pytest

from curator.memory.model import Verb
from curator.review import describe, verdicts


@pytest.fixture
def rule(approved):
    return approved("Use pnpm, never npm.", commands=["npm"], stop=True)


def test_a_correction_stops_what_the_rule_did_and_no_more(curator, rule, propose):
    correction = propose(
        "Use pnpm 10, never npm.", replaces=rule.id, commands=["git"], files=["src/**"]
    )
    [approved] = verdicts.judge(curator, Verb.APPROVED, [correction])
    assert (approved.stop, approved.commands, approved.files) == (True, ("npm",), ())
    assert describe.outcome([approved], archived=[rule]).endswith("as a stop rule too")


def test_a_memory_that_is_chosen_in_its_place_ends_it(curator, rule, propose):
    [approved] = verdicts.judge(curator, Verb.APPROVED, [propose("Use npm.")], in_place_of=[rule])
    assert not approved.stop
    assert describe.outcome([approved], archived=[rule]).endswith("ends that stop rule")


def test_undo_leaves_the_correction_as_it_was_proposed(curator, rule, propose, run):
    correction = propose("Use pnpm 10, never npm.", replaces=rule.id)
    run("approve", correction.id)
    run("undo")
    memories = curator.read().memories
    assert (memories[correction.id].stop, memories[rule.id].stop) == (False, True)

import json

import pytest

from curator.memory.model import Status, Verb
from curator.memory.rejection import RejectionReason
from curator.review.undo import undo
from curator.review.verdicts import explain_rejection, judge


@pytest.mark.parametrize("reason", RejectionReason)
def test_a_reason_is_shown_and_follows_its_rejection(run, propose, reason):
    memory_id = propose("The build is red.").id

    def stored():
        return json.loads(run("show", memory_id, "--json").stdout)["rejection_reason"]

    run("reject", memory_id, "--reason", reason.value)
    assert reason.phrase in run("show", memory_id).stdout
    for command, expected in [
        (["undo"], None),
        (["redo"], reason),
        (["restore", memory_id], None),
        (["undo"], reason),
    ]:
        run(*command)
        assert stored() == expected


def test_one_undo_takes_back_a_rejection_and_the_reason_added_later(curator, reopen, propose):
    memory = propose("The build is red.")
    judge(curator, Verb.REJECTED, [memory])
    explain_rejection(curator, [memory.id], RejectionReason.TEMPORARY)
    assert reopen().read().memories[memory.id].rejection_reason is RejectionReason.TEMPORARY
    undo(curator)
    assert curator.read().memories[memory.id] == memory


def test_only_a_rejected_memory_takes_a_reason(curator, propose):
    memory = propose("The build is red.")
    assert explain_rejection(curator, [memory.id, "gone"], RejectionReason.NOT_TRUE) == []
    stored = curator.read().memories[memory.id]
    assert (stored.status, stored.rejection_reason) == (Status.PENDING, None)

import json
import sys

import pytest

from curator.memory.model import Status
from tests.support.fakes import github_token

REVERSED = "Put every visible change behind a feature flag."


@pytest.fixture
def answering(home, tmp_path):
    """Sets up a model that gives this answer. Returns the file in which it keeps its question."""

    def answering(*objections):
        answer, question = tmp_path / "answer", tmp_path / "question"
        answer.write_text(json.dumps({"memories": objections}))
        script = "import sys; open(sys.argv[2], 'w').write(sys.stdin.read()); "
        script += "print(open(sys.argv[1]).read())"
        command = json.dumps([sys.executable, "-c", script, str(answer), str(question)])
        home.config.write_text(f'[capture]\ndistiller = "command"\ncommand = {command}\n')
        return question

    return answering


@pytest.fixture
def memories(work, approved):
    texts = ("A change needs no feature flag.", "Growers get statements by fax.", "Be brief.")
    memories = [approved(text, cwd=work.root) for text in texts]
    work.commit({"AGENTS.md": f"- {REVERSED}\n- Be brief.\n"}, "Stop sending statements by fax")
    return memories


def test_it_needs_a_model_and_says_what_it_will_send_first(memories, run, answering):
    assert "needs a model" in run("verify", code=1).stderr
    question = answering()
    assert "from 2 memories, and from related committed files" in run("verify", code=1).stderr
    assert not question.exists()


def test_answers_arrive_as_proposals_with_their_evidence(memories, run, curator, answering):
    flag, fax, brief = (memory.id for memory in memories)
    answering(
        {"id": flag, "quote": "Flags are a must.", "reason": "Made up.", "text": "Invented."},
        {"id": flag, "quote": REVERSED, "reason": "It was reversed.", "text": "Always use a flag."},
        {"id": fax, "quote": "Stop sending statements", "reason": "It is gone.", "text": ""},
        {"id": brief, "quote": REVERSED, "reason": "It was not asked about.", "text": ""},
    )
    assert "proposes 2 changes" in run("verify", "--yes").stderr

    stored = list(curator.read().memories.values())
    assert [memory.status for memory in stored] == [Status.APPROVED] * 3 + [Status.PENDING] * 2
    assert stored[3].observed == f'AGENTS.md: "{REVERSED}" It was reversed.'
    assert stored[4].observed.startswith("commit ")
    assert "nothing new" in run("verify", "--yes").stderr
    run("approve", "--all")
    live = [m.text for m in curator.read().memories.values() if m.status is Status.APPROVED]
    assert live == ["Be brief.", "Always use a flag."]


def test_a_corrected_memory_keeps_its_commands(memories, run, curator, answering):
    flag = memories[0].id
    run("edit", flag, "--command", "make release")
    answering({"id": flag, "quote": REVERSED, "reason": "Reversed.", "text": "Always use a flag."})
    run("verify", "--yes")

    *_, proposal = curator.read().memories.values()
    assert (proposal.absorbs, proposal.commands) == ((flag,), ("make release",))


def test_neither_secrets_nor_uncommitted_text_are_sent(memories, work, run, answering):
    token = github_token()
    work.commit({"README.md": f"Each feature flag is set with {token}.\n"})
    (work.root / "AGENTS.md").write_text("- A private feature flag.\n")
    question = answering()
    run("verify", "--yes")
    sent = question.read_text()
    assert "Each feature flag is set with [masked]" in sent
    assert "A private feature" not in sent
    assert token not in sent

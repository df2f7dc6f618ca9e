"""The user's words in unusual records, and the client's words in the user's records."""

import json

import pytest

from curator.agents.sessions import open_transcript
from tests.support.transcripts import lines

QUESTION = 'Which "queue" shall I use?'
ANSWER = 'Use "rq", never celery.'


@pytest.fixture
def read(tmp_path):
    def read(*records):
        path = tmp_path / "a.jsonl"
        path.write_text(lines(records))
        transcript = open_transcript(path)
        turns = [(turn.role, turn.text) for turn in transcript.turns()]
        assert transcript.session.gaps.describe(has_turns=True) is None
        return turns

    return read


def said(content, **more):
    return {"type": "user", "sessionId": "s", "message": {"content": content}, **more}


def replied(content, **more):
    return {"type": "assistant", "sessionId": "s", "message": {"content": content}, **more}


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}


def attached(prompt):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt}}


def form(output, is_error=False, **more):
    call = {"type": "tool_use", "id": "t", "name": "AskUserQuestion", "input": {"questions": []}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": is_error}
    return replied([call]), said([result], **more)


def test_claudes_form_gives_questions_answers_and_notes(read):
    result = {
        "answers": {QUESTION: ANSWER, "Skipped?": "", "Retry?": "Yes"},
        "annotations": {"Retry?": {"notes": "three times"}},
    }
    assert read(*form("Answered.", toolUseResult=result)) == [
        ("agent", QUESTION),
        ("user", ANSWER),
        ("agent", "Retry?"),
        ("user", "Yes\nthree times"),
    ]


def test_answers_are_found_in_the_text_if_that_is_all_there_is(read):
    output = (
        f'User has answered your questions: "{QUESTION}"="{ANSWER}", '
        '"Retry?"="Yes" user notes: three times. You can now continue with them in mind.'
    )
    assert [text for _, text in read(*form(output))] == [
        QUESTION,
        ANSWER,
        "Retry?",
        "Yes\nthree times",
    ]


def test_a_form_that_was_dismissed_has_no_answer(read):
    output = "The user doesn't want to; the user said:\nThe user wants to clarify these questions."
    assert "user" not in dict(read(*form(output, is_error=True)))


def test_codexs_form(read):
    arguments = json.dumps({"questions": [{"id": "q", "question": QUESTION}]})
    output = json.dumps({"answers": {"q": {"answers": [f"user_note: {ANSWER}"]}}})
    items = [
        {"type": "function_call", "name": "request_user_input", "arguments": arguments},
        {"type": "function_call_output", "output": output},
    ]
    records = [{"type": "response_item", "payload": {**item, "call_id": "c"}} for item in items]
    assert read(*records) == [("agent", QUESTION), ("user", ANSWER)]


def test_geminis_form(read):
    response = {"output": json.dumps({"answers": {"0": ANSWER}})}
    call = {
        "name": "ask_user",
        "args": {"questions": [{"question": QUESTION}]},
        "result": [{"functionResponse": {"response": response}}],
    }
    message = {"id": "1", "type": "gemini", "content": "", "toolCalls": [call]}
    assert read(message) == [("agent", QUESTION), ("user", ANSWER)]


@pytest.mark.parametrize(
    "delivery",
    [
        [queue("remove")],
        [queue("remove"), attached("Use bun")],
        [queue("dequeue"), said("Use bun")],
    ],
    ids=["only-queued", "attached", "next-message"],
)
def test_a_queued_message_comes_once_where_the_agent_saw_it(read, delivery):
    found = read(queue("enqueue", "Use bun"), replied("Busy"), *delivery, replied("Right"))
    assert found == [("agent", "Busy"), ("user", "Use bun"), ("agent", "Right")]


def test_a_queued_message_that_is_logged_again_late_is_not_repeated(read):
    early = [queue("enqueue", "Use bun"), queue("remove"), replied("Busy")]
    found = read(*early, queue("dequeue"), said("Use bun"), replied("Right"), said("Use bun"))
    assert [text for _, text in found] == ["Use bun", "Busy", "Right", "Use bun"]


def test_a_message_still_in_the_queue_at_the_end_is_the_users(read):
    assert read(replied("Busy"), queue("enqueue", "Use bun"))[-1] == ("user", "Use bun")


@pytest.mark.parametrize(
    "records",
    [
        [queue("enqueue", "Use bun"), queue("popAll", "Use bun")],
        [queue("enqueue", "/model"), queue("remove")],
        [queue("enqueue", '{"task_id":"a1","description":"Run tests"}'), queue("remove")],
        [queue("enqueue", "<task-notification>Done</task-notification>"), queue("remove")],
        [said("<task-notification>\n</task-notification>\nFull transcript available at: /t/a")],
        [said("<bash-notification></bash-notification>\nRead the output file to retrieve it.")],
        [said("Read the output file to retrieve the result: /t/a.output")],
        [said("Tool loaded.")],
    ],
)
def test_notices_and_withdrawn_messages_are_not_the_users(read, records):
    assert "user" not in dict(read(*records, replied("Right")))


def test_what_was_typed_beside_a_notice_is_kept(read):
    notice = "<task-notification></task-notification>\nFull transcript available at: /t/a"
    assert read(said(f"{notice}\nUse bun")) == [("user", "Use bun")]


def test_the_clients_error_is_not_the_agents_last_word(read):
    error = replied("API Error: 401", isApiErrorMessage=True)
    assert read(replied("It was DNS."), error) == [("agent", "It was DNS.")]


def test_two_records_on_one_line_are_both_read(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(json.dumps(said("One")) + lines([said("Two")]))
    assert [turn.text for turn in open_transcript(path).turns()] == ["One", "Two"]

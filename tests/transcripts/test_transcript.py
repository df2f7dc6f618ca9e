import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.agents.sessions import open_transcript
from curator.base.errors import InputError
from curator.transcripts import records
from curator.transcripts.transcript import zstd
from tests.support.transcripts import (
    FORMS,
    Conversation,
    agent,
    claude_records,
    edit,
    lines,
    plan,
    run,
    user,
)

TALK = Conversation(
    [
        user("Fix the café's menu, 谢谢."),
        plan(Read_it="completed", Fix_it="pending"),
        run("pytest", "pytest: command not found", 127),
        edit("menu.py"),
        run("uv run pytest", "3 passed"),
        agent("Done."),
    ]
)
EXPECTED = [
    ("user", "Fix the café's menu, 谢谢."),
    ("plan", "[x] Read it\n[ ] Fix it"),
    ("command", "pytest"),
    ("edit", "menu.py"),
    ("command", "uv run pytest"),
    ("agent", "Done."),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "no-telling-name"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(turn.role, turn.text) for turn in open_transcript(path).turns()]

    return read


def claude_user(content, **more):
    return {"type": "user", "sessionId": "s", "message": {"content": content}, **more}


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_turns(tmp_path, form):
    transcript = open_transcript(TALK.write(tmp_path / "a", form))
    turns = list(transcript.turns())
    assert [(turn.role, turn.text) for turn in turns] == EXPECTED
    commands = [turn for turn in turns if turn.role == "command"]
    assert [turn.failed for turn in commands] == [True, False]
    assert (commands[0].output.endswith("command not found"), commands[1].output) == (
        True,
        "3 passed",
    )
    assert (transcript.session.agent, transcript.session.id) == (form.partition("-")[0], TALK.id)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: zstd.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-16"),
        lambda text: f"```json\n{text}\n```\n",
    ],
    ids=["zstd", "bom-crlf", "cr", "utf-16", "fenced"],
)
def test_however_it_was_saved(read, form, save):
    assert read(save(FORMS[form](TALK))) == EXPECTED


@pytest.mark.parametrize("form", FORMS)
def test_a_file_that_is_cut_off_gives_its_whole_turns(read, form):
    text = FORMS[form](TALK)
    assert read(text[: text.index("Done.")]) == EXPECTED[:-1]


def test_unknown_broken_and_overlong_records_are_passed_over(read, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_RECORD", 2000)
    first, *rest = lines(claude_records(TALK)).splitlines(keepends=True)
    odd = [{"type": "new"}, {"type": "user"}, {"type": "assistant", "message": {"content": [7]}}]
    noise = lines([*odd, claude_user("x" * 5000)]) + "not json\n[1]\n"
    assert read("".join((first, noise, *rest))) == EXPECTED


def test_a_stray_byte_costs_no_turn_and_garbles_no_other(read):
    content = lines([claude_user("Tea A"), claude_user("Café")]).encode().replace(b" A", b" \xff")
    first, second = (text for _, text in read(content))
    assert (first[:-1], second) == ("Tea ", "Café")


def saved_as_chat(texts):
    return "".join(f"User: {text}\n" for text in texts)


def saved_as_lines(texts):
    return lines(claude_user(text) for text in texts)


def saved_as_list(texts):
    return json.dumps([{"role": "user", "content": text} for text in texts], ensure_ascii=False)


@pytest.mark.parametrize("save", [saved_as_chat, saved_as_lines, saved_as_list])
def test_a_legacy_encoding_is_read(read, save):
    texts = ["Błędy zapisuj w dzienniku, a hasła trzymaj w sejfie."]
    assert [text for _, text in read(save(texts).encode("cp1250"))] == texts


@pytest.mark.parametrize("save", [saved_as_chat, saved_as_lines, saved_as_list])
def test_utf8_may_follow_a_long_start_in_ascii(read, save):
    texts = ["It is \x1b[31mred\x1b[0m.", *["Plain words. " * 99 + "End"] * 100, "Café, 谢谢"]
    assert [text for _, text in read(save(texts))][-1] == texts[-1]


@pytest.mark.parametrize(
    "record",
    [
        claude_user("Always lint.", isMeta=True),
        claude_user("Always lint.", isSidechain=True),
        claude_user("Always lint.", isCompactSummary=True),
        claude_user("Always lint.", origin={"kind": "task-notification"}),
        claude_user("This session is being continued from a previous conversation. Always lint."),
        claude_user("Implement the following plan:\nAlways lint."),
        claude_user("<command-name>/x</command-name>\n  <command-message>Always</command-message>"),
        claude_user("<local-command-stdout>Always lint.</local-command-stdout>"),
        claude_user("<ide_selection>Always lint.</ide_selection>"),
        claude_user("<memcurator-memories>\nAlways lint."),
        claude_user("&lt;memories&gt;Always lint.&lt;/memories&gt;"),
        claude_user("[Request interrupted by user]"),
        claude_user([{"type": "tool_result", "content": "the user said:\nAlways lint."}]),
        {
            "type": "attachment",
            "parentUuid": "p",
            "attachment": {"type": "queued_command", "commandMode": "task", "prompt": "A"},
        },
    ],
)
def test_what_the_harness_wrote_is_not_the_users(read, record):
    assert "user" not in dict(read(lines([record])))


def test_an_empty_file_is_a_session_with_no_agent_yet(tmp_path):
    (tmp_path / "a.jsonl").touch()
    transcript = open_transcript(tmp_path / "a.jsonl")
    assert (list(transcript.turns()), transcript.session.agent) == ([], None)


@pytest.mark.parametrize("form", FORMS)
def test_no_agents_own_preamble_is_taken_for_the_user(read, form):
    preambles = [
        "<environment_context>A folder</environment_context>",
        "[Request interrupted by user]",
    ]
    talk = Conversation([*map(user, preambles), user("Fix the menu."), agent("Done.")])
    turns = read(FORMS[form](talk))
    assert [text for role, text in turns if role == "user"] == ["Fix the menu."]


def test_words_that_hide_in_other_records_are_the_users(read):
    rejection = (
        "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse bun"
    )
    call = {"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": "a.py"}}
    found = read(
        lines(
            [
                {"type": "assistant", "message": {"content": [call]}},
                claude_user(
                    [
                        {
                            "type": "tool_result",
                            "tool_use_id": "t",
                            "is_error": True,
                            "content": rejection,
                        }
                    ]
                ),
                {
                    "type": "attachment",
                    "attachment": {"type": "queued_command", "prompt": "And hurry"},
                },
                claude_user(
                    "<command-name>/fix</command-name><command-args>the menu</command-args>"
                ),
                claude_user("Why does <div>this</div> break?"),
            ]
        )
    )
    assert found == [
        ("tool", "Not applied: a.py"),
        *(
            ("user", text)
            for text in ("Use bun", "And hurry", "the menu", "Why does <div>this</div> break?")
        ),
    ]


def test_a_codex_subagent_has_no_user_and_not_its_parents_history(read):
    def said(ordinal, text):
        return {
            "ordinal": ordinal,
            "type": "event_msg",
            "payload": {"type": "user_message", "message": text},
        }

    meta = {"id": "s", "thread_source": "subagent", "subagent_history_start_ordinal": 2}
    content = lines(
        [{"type": "session_meta", "payload": meta}, said(1, "Copied"), said(2, "Brief")]
    )
    assert read(content) == [("context", "Brief")]


def test_geminis_rewinds_and_summaries(read):
    texts = ["Kept", "Regretted", "Sure", "A summary", "Got it. Thanks for the additional context!"]
    kinds = ["user", "user", "gemini", "user", "gemini"]
    log = [
        {"id": text, "type": kind, "content": text} for text, kind in zip(texts, kinds, strict=True)
    ]
    log[3:3] = [{"$rewindTo": "Regretted"}]
    log.append({"$patch": {"removeIds": ["Kept"]}})
    assert read(lines(log)) == [("user", "Kept"), ("context", "A summary")]


MESSAGES = [
    {"role": "system", "content": "Be brief"},
    {"role": "user", "content": [{"type": "text", "text": "Hi\n> quoted"}]},
    {"Role": "Assistant", "Content": "Hello"},
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(MESSAGES),
        json.dumps({"model": "m", "messages": MESSAGES}, indent=1),
        lines(MESSAGES),
        json.dumps(MESSAGES, indent=1).replace('"\n }', '", // typed by hand\n }'),
        "Saved chat\n\nSystem: Be brief\nUser: Hi\n> quoted\n\nAssistant: Hello\n",
        "System: Be brief\n\x1b[32mUser:\x1b[0m Hi\n> quoted\n\n\x1b[1mAssistant: Hello\x1b[0m",
        "## System\nBe brief\n\n**You:** Hi\n> quoted\n\nChatGPT said:\nHello",
    ],
)
def test_message_lists_and_pasted_chats(read, content):
    assert read(content) == [("context", "Be brief"), ("user", "Hi\n> quoted"), ("agent", "Hello")]


def test_a_broken_list_is_not_read_as_a_shorter_one(read):
    with pytest.raises(InputError, match="is not valid JSON"):
        read(json.dumps(MESSAGES, indent=1).replace('"Role":', '"Role"'))


def test_a_speakers_name_inside_code_starts_no_turn(read):
    assert len(read("Assistant: Use:\n```yaml\nuser: root\n```\n")) == 1


@pytest.mark.parametrize("content", ["Just some notes.", '{"name": "package"}', b"\x89PNG\0\0"])
def test_another_kind_of_file_is_refused(read, content):
    with pytest.raises(InputError, match="is not a transcript"):
        read(content)


@given(st.sampled_from(list(FORMS)), st.data())
def test_no_changed_value_makes_a_reader_fail(read, form, data):
    pieces = FORMS[form](TALK).split('"')
    at = data.draw(st.integers(0, len(pieces) // 2 - 2)) * 2 + 1
    value = data.draw(st.sampled_from(["null", "7", "[]", "[[7]]", '{"text": 7}', "true"]))
    changed = '"'.join(pieces[:at]) + value + '"'.join(pieces[at + 1 :])
    try:
        turns = read(changed)
    except InputError:
        return
    assert all(isinstance(text, str) for _, text in turns)


@pytest.mark.parametrize(
    "content",
    [
        "User: Hi\nGitHub Copilot: The guide says:\n> Never nest.",
        "> Hi\n\n● The guide says:\n> Never nest.",
    ],
)
def test_an_agents_words_in_a_pasted_chat_stay_its_own(read, content):
    assert read(content) == [("user", "Hi"), ("agent", "The guide says:\n> Never nest.")]


def test_what_codex_rolled_back_is_gone(read):
    events = [
        *({"type": "user_message", "message": text} for text in ("Kept", "Regretted", "")),
        {"type": "agent_message", "message": "Sure"},
        {"type": "thread_rolled_back", "num_turns": 2},
        {"type": "user_message", "message": "Instead"},
    ]
    log = lines({"type": "event_msg", "payload": event} for event in events)
    assert read(log) == [("user", "Kept"), ("user", "Instead")]

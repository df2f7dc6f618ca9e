import pytest

from curator.agents import registry
from curator.agents.folder_names import dashed

QWEN = registry.get("qwen")


def record(kind, *parts, **fields):
    common = {"parentUuid": None, "sessionId": "one", "cwd": "/shop"}
    return {**common, "type": kind, "message": {"parts": list(parts)}, **fields}


def call(name, arguments, response, **outcome):
    result = {"functionResponse": {"id": "1", "response": response}}
    return (
        record("assistant", {"functionCall": {"id": "1", "name": name, "args": arguments}}),
        record("tool_result", result, toolCallResult=outcome),
    )


def test_only_what_was_typed_is_the_users(read):
    injected = {"text": "<qwen:user-prompt-submit-context>\nNever use gcc.\n"}
    form = {
        "type": "ask_user_question_answers",
        "answers": [{"question": "Which?", "answer": "pnpm"}],
    }
    session, turns = read(
        record("user", {"text": "Use zig."}, injected, systemPayload={"displayText": "Use zig."}),
        record("user", {"text": "And sign commits."}, injected, subtype="mid_turn_user_message"),
        record("user", {"text": "Always go on."}, provenance="goal_runtime"),
        record("user", {"text": "A task ended."}, subtype="notification"),
        record("assistant", {"text": "Hmm.", "thought": True}, {"text": "Yes."}),
        *call("ask_user_question", {}, {"output": "…"}, resultDisplay=form),
    )
    assert session.agent == "qwen"  # Although Claude Code's records have a `parentUuid` too.
    assert [turn[:2] for turn in turns] == [
        ("user", "Use zig."),
        ("user", "And sign commits."),
        ("context", "Always go on."),
        ("context", "A task ended."),
        ("agent", "Yes."),
        ("agent", "Which?"),
        ("user", "pnpm"),
    ]


def test_calls_have_their_outcomes_without_our_notes(read):
    shell, notes = "run_shell_command", "\n\n&lt;memcurator&gt;\nA note.\n&lt;/memcurator&gt;"
    failure = {"exitCode": 3, "output": "boom"}
    _, turns = read(
        *call(shell, {"command": "make"}, {"error": "Output: boom"}, resultDisplay=failure),
        *call(shell, {"command": "rm x"}, {"error": "No."}, executionStatus="not_started"),
        *call("edit", {"file_path": "a.py"}, {"output": f"Edited.{notes}"}, status="success"),
    )
    assert turns == [
        ("command", "make", "boom", True),
        ("command", "rm x", "No.", None),
        ("edit", "a.py", "Edited.", False),
    ]


def test_a_prompt_is_what_was_typed_and_a_tool_result_is_none():
    def parse(**fields):
        return QWEN.parse_event({"hook_event_name": "UserPromptSubmit", **fields})

    assert parse(prompt="") is None
    assert (
        parse(prompt="See @a.py\nCENTS = 100", submitted_prompt="See @a.py").prompt == "See @a.py"
    )
    assert parse(prompt="Typed in Vim mode.").prompt == "Typed in Vim mode."


def test_its_memories_are_imported_for_the_user_and_for_the_project(run, curator, shop):
    folders = {"memories": "Be brief.", f"projects/{dashed(shop)}/memory": "Never use gcc."}
    for name, text in folders.items():
        (folder := QWEN.folder() / name / "feedback").mkdir(parents=True)
        (folder / "rule.md").write_text(f"---\nname: rule\ntype: feedback\n---\n\n{text}\n")
        (folder.parent / "MEMORY.md").write_text("- [Rule](feedback/rule.md) — a rule\n")
    run("import", "--yes")
    stored = curator.read()
    found = {m.text: (m.source.agent, stored.place_name(m.place)) for m in stored.memories.values()}
    assert found == {"Be brief.": ("qwen", "global"), "Never use gcc.": ("qwen", "shop")}


@pytest.mark.parametrize(
    ("last_kept", "kept"), [("b", ["Use zig.", "Yes.", "Use clang."]), (None, ["Use clang."])]
)
def test_rewound_turns_are_left_out(read, last_kept, kept):
    _, turns = read(
        record("user", {"text": "Use zig."}, uuid="a"),
        record("assistant", {"text": "Yes."}, uuid="b"),
        record("user", {"text": "Never use clang."}, uuid="c"),
        record("assistant", {"functionCall": {"id": "1", "name": "edit"}}, uuid="d"),
        record("system", subtype="rewind", uuid="e", parentUuid=last_kept),
        record("user", {"text": "Use clang."}, uuid="f"),
    )
    assert [turn[1] for turn in turns] == kept

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.base.errors import InputError
from curator.formats import pending
from curator.memory import kinds
from curator.memory.model import Kind, Scope

NOW = datetime(2026, 12, 25, tzinfo=UTC)
SUMMARY = {
    "id": "n-17",
    "project": "bakery",
    "date": "2026-11-20",
    "problem_background": "Crème orders vanished at midnight",
    "solution": "Compare dates in UTC",
    "involved_files": ["orders/cutoff.py", "web/*.{ts,tsx}"],
    "open_issues": ["Old orders keep the wrong day, for now"],
    "tags": ["time", "orders"],
    "expires_at": "2031-05-17",
    "source_session": "s-42",
}
CLEAN = json.dumps(SUMMARY, indent=2, ensure_ascii=False)
LOOSE = {
    "ID": "n-17",
    "Project": " bakery ",
    "Date": "20 Nov 2026",
    "problemBackground": "Cre\u0300me\u00a0orders vanished at midnight ",
    "SOLUTION": "Compare dates in UTC",
    "involved-files": "orders/cutoff.py, web/*.{ts,tsx}",
    "Open Issues": "Old orders keep the wrong day, for now",
    "Tags": "time; orders",
    "expiresAt": "17/05/2031",
    "sourceSession": "s-42",
}


def read(content, name="a.json"):
    return pending.read(name, content.encode() if isinstance(content, str) else content, NOW)


def test_a_session_summary():
    (proposal,) = read(CLEAN)
    assert (proposal.kind, proposal.project) == (Kind.SUMMARY, "bakery")
    assert kinds.details_of(proposal.kind, proposal.text) == {
        "problem": SUMMARY["problem_background"],
        "solution": SUMMARY["solution"],
        "open_issues": SUMMARY["open_issues"],
    }
    assert (list(proposal.files), list(proposal.tags)) == (
        SUMMARY["involved_files"],
        SUMMARY["tags"],
    )
    assert proposal.expiry == datetime(2031, 5, 17, tzinfo=UTC)
    assert (proposal.source.session_id, proposal.source.label) == ("s-42", "n-17")
    assert proposal.source.date == datetime(2026, 11, 20, tzinfo=UTC)


VARIANTS = {
    "bom-crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be-without-mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "windows-1252": CLEAN.encode("cp1252"),
    "list": f"[{CLEAN}]",
    "envelope": f'{{"memories": [{CLEAN}]}}',
    "trailing-commas": CLEAN.replace('"orders"\n', '"orders",\n').replace("\n}", ", // end\n}"),
    "comments": f"// saved by a script\n/* it's {{fine}} */\n{CLEAN}",
    "fenced": f"Here you are:\n\n```json\n{CLEAN}\n```\nAnything else?",
    "no-break-indent": CLEAN.replace("  ", "\u00a0\u00a0"),
    "loose": json.dumps(LOOSE),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["a.json", "a.md", "A.TXT"])
def test_however_it_was_saved_it_reads_the_same(variant, name):
    assert read(VARIANTS[variant], name) == read(CLEAN, name)


def test_json_lines_keep_their_text_and_cannot_approve_themselves():
    lines = [{"text": "list[int] at [/docs] // a, ]", "status": "approved"}, {"text": "二"}]
    first, second = read("\n\n".join(map(json.dumps, lines)) + ",", "a.jsonl")
    assert (first.text, second.text) == (lines[0]["text"], "二")
    assert first.extra == {"status": "approved"}


def test_slots_give_facts_directives_and_a_progress_note():
    slots = {"project": "p", "facts": ["A", {"text": "B"}, ""], "preferences": "C", "summary": "D"}
    assert [(p.kind, p.text, p.project) for p in read(json.dumps(slots))] == [
        (Kind.FACT, "A", "p"),
        (Kind.FACT, "B", "p"),
        (Kind.DIRECTIVE, "C", "p"),
        (Kind.PROGRESS, "D", "p"),
    ]


def test_a_kinds_own_fields_join_its_text():
    (proposal,) = read('{"decision": "Use cents.", "why": "Floats drift.", "scope": "Global"}')
    assert (proposal.kind, proposal.place) == (Kind.DECISION, Scope.GLOBAL)
    assert proposal.text == "Decision: Use cents.\nReason: Floats drift."


@pytest.mark.parametrize(
    "matter",
    [
        "project: no\ntags: [a, b]\nfiles:\n  - '*.py'",
        "project: no\ntags: [a, b]\nfiles: *.py",
        "# A comment\nProject: 'no'\ntags:\n- a\n- b\nfiles: [*.py]",
    ],
)
def test_front_matter_is_read_even_where_it_is_not_quite_yaml(matter):
    (proposal,) = read(f"---\n{matter}\n---\n# Ship\n\n1. Tag.\n2. Push.\n", "a.md")
    assert (proposal.project, proposal.tags, proposal.files) == ("no", ("a", "b"), ("*.py",))
    assert (proposal.kind, proposal.text) == (Kind.PROCEDURE, "# Ship\n\n1. Tag.\n2. Push.")


@pytest.mark.parametrize(
    "text",
    [
        "[The docs](docs/a.md) come first.",
        'Send:\n\n```json\n{"text": "hi"}\n```',
        "{name} is a slot.",
        'Never on Friday:\n```json\n{"text": "a", "kind": "fact"}\n```',
    ],
)
def test_a_note_that_resembles_json_is_still_a_note(text):
    assert [proposal.text for proposal in read(text, "a.md")] == [text]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", " \n", "is empty"),
        ("a.json", CLEAN[:100], "ends at line 5, before the JSON is complete"),
        ("a.json", CLEAN[:-2], "ends at line 19"),
        ("a.json", '{"text": "é'.encode()[:-1], "ends at line 1, before the JSON is complete"),
        ("a.md", "Crème brûlé".encode()[:-1], "in the middle of a character"),
        ("a.jsonl", '{"text": "A"}\n{"text": tr', "ends at line 2"),
        ("a.json", '{"text": "A"\n"kind": "fact"}', "line 2, column 1 is not valid JSON"),
        ("a.json", "{'text': 'A'}", "plain double quotes"),
        ("a.json", r'{"text": "C:\Users\me\x"}', "a backslash"),
        ("a.json", r'{"text": "C:\dev",}', "line 1, column 13: a backslash"),
        ("a.json", '{"text": "A", "text": "B"}', 'gives "text" twice'),
        (
            "a.json",
            '{"text": "A", "expires_at": "03/06/2036"}',
            "expires_at: day and month are amb",
        ),
        ("a.json", '[{"text": "A"}, {"text": {"a": 1}}]', "record 2: text: should be text"),
        ("a.json", '{"name": "package"}', 'has no "text"'),
        ("a.json", "42", "should be an object"),
        ("a.json", json.dumps({"text": "a" * 33_000}), "the limit is 32 KB"),
        ("a.json", '{"text": "A", "x": ' + "[" * 64 + "]" * 64 + "}", "more than 64 levels"),
        ("a.json", "[" * 100_000, "more than 64 levels"),
        ("a.md", "---\nkind: fact\n", "before its front matter is closed"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not a text file"),
        ("a.csv", "a,b", "is not JSON or Markdown"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from([*SUMMARY, "text", "facts", "source", "steps", "x"]), inner
        )
    ),
    max_leaves=12,
)


@given(JSON.map(json.dumps).map(str.encode) | st.binary(), st.sampled_from(["a.json", "a.md"]))
def test_any_content_gives_storable_proposals_or_a_message(content, name):
    try:
        proposals = read(content, name)
    except InputError:
        return
    assert all(proposal.text and proposal.model_dump_json() for proposal in proposals)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_no_half_written_file_is_read(encoding):
    content = CLEAN.encode(encoding)
    for length in range(len(content)):
        with pytest.raises(InputError):
            read(content[:length])


def test_a_folder_of_mixed_files_gives_each_memory_once_and_keeps_the_bad_files(run, home):
    rules = [{"text": text, "kind": "rule", "project": "bakery"} for text in ("Tag.", "Używaj uv.")]
    good = {
        **{f"summary-{name}.json": content for name, content in VARIANTS.items()},
        "rules.jsonl": "\n".join(json.dumps(r, ensure_ascii=False) for r in rules).encode("cp1250"),
        "slots.json": json.dumps({"project": "bakery", "facts": ["Ovens start at four."]}),
        "ship.md": "---\nproject: bakery\n---\n# Ship\n\n1. Tag.\n2. Push.\n",
    }
    bad = {"cut-off.json": CLEAN[:100], "date.json": CLEAN.replace("2031-05-17", "03/06/2036")}
    for name, content in (good | bad).items():
        (home.pending / name).write_bytes(content.encode() if isinstance(content, str) else content)
    run("sync", code=1)
    memories = json.loads(run("list", "--json").stdout)
    assert sorted(memory["kind"] for memory in memories) == [
        *("directive", "directive", "fact", "procedure", "summary")
    ]
    assert "Używaj uv." in [memory["text"] for memory in memories]
    assert {(memory["status"], memory["project"]) for memory in memories} == {("pending", "bakery")}
    assert {path.name for path in home.pending.iterdir()} == bad.keys()


def test_a_number_sign_in_front_matter_is_not_a_comment():
    assert (
        read("---\ntitle: Fix #12 first\n---\nThen ship.", "a.md")[0].text
        == "Fix #12 first\nThen ship."
    )

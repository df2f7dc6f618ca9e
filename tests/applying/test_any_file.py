"""What holds for any file, however it was written and saved."""

import itertools

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from curator import app
from curator.applying import apply
from curator.base.home import Home
from curator.importing import imports
from curator.memory.model import Verb, Via
from curator.review import undo, verdicts
from curator.review.verdicts import Edit
from tests.support.looking import contents

BLOCKS = (
    "# Shop",
    "## Testing",
    "### Café rules",
    "Releases\n--------",
    "- Always run the linter.",
    "- Never push to main.  ",
    "* Keep the naïve parser,\n  as the new one is slow.",
    "- **Backend**\n  - Use the queue.\n  - Never block.",
    "1. Tag the release.\n2. Wait for CI.",
    "Never do these:",
    "The résumé service owns all uploads. <!-- ask first -->",
    "```sh\nmake test\n\nmake lint\n```",
    "| host | role |\n|---|---|\n| gimli | web |",
    "<!-- A note\nfor people. -->",
    "---",
    "> Always quote prices in €.",
    "\tindented by a tab",
    "A form feed \f is no line end.",
)
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
ACTIONS = ("keep", "approve", "reject", "expire", "edit", "scope")


@st.composite
def saved_files(draw):
    blocks = draw(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=9))
    text = draw(st.sampled_from(["", "---\ntitle: Rules\n---\n", "\n"]))
    text += "".join(block + draw(st.sampled_from(["\n", "\n\n", "\n\n\n"])) for block in blocks)
    if draw(st.booleans()):
        text = text.rstrip("\n")
    ends = itertools.cycle(draw(st.sampled_from([["\n"], ["\r\n"], ["\r"], ["\r\n", "\n"]])))
    text = "".join(next(ends) if character == "\n" else character for character in text)
    encoding = draw(st.sampled_from(ENCODINGS))
    return ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)


@pytest.fixture
def start(shop, tmp_path):
    """Imports a file into a new home, and returns that with the request to apply."""
    numbers = itertools.count()

    def start(content):
        (shop / "CLAUDE.md").write_bytes(content)
        curator = app.open_home(Home(tmp_path / f"home-{next(numbers)}"), Via.CLI)
        imports.propose(curator, imports.survey(curator, [shop / "CLAUDE.md"]))
        assume(curator.read().memories)
        (project_id,) = curator.read().projects
        return curator, apply.Request(project_id, shop, splits=True)

    return start


def act(curator, memory, action):
    edits = {"edit": Edit(text=f"{memory.text}\nSee déjà vu."), "scope": Edit(files=["src/"])}
    if action in edits:
        verdicts.edit(curator, verdicts.judge(curator, Verb.APPROVED, [memory]), edits[action])
    elif action != "keep":
        verbs = {"approve": Verb.APPROVED, "reject": Verb.REJECTED, "expire": Verb.EXPIRED}
        verdicts.judge(curator, verbs[action], [memory])


@settings(max_examples=25)
@given(saved_files(), st.booleans())
def test_without_a_verdict_against_a_rule_nothing_changes(start, content, approves):
    curator, request = start(content)
    if approves:
        verdicts.judge(curator, Verb.APPROVED, list(curator.read().memories.values()))
    plan = apply.plan(curator, request)
    assert (plan.edits, plan.warnings) == ([], [])


@settings(max_examples=40, phases=[Phase.generate])  # Shrinking would take minutes.
@given(saved_files(), st.lists(st.sampled_from(ACTIONS), min_size=1, max_size=4))
def test_apply_and_undo_restore_any_file(start, shop, content, actions):
    curator, request = start(content)
    before = contents(shop)
    done = list(zip(curator.read().memories.values(), itertools.cycle(actions)))
    assume(any(action not in ("keep", "approve") for _, action in done))
    for memory, action in done:
        act(curator, memory, action)
    plan = apply.plan(curator, request)
    apply.run(curator, plan)
    try:
        assert contents(shop) != before
        assert apply.plan(curator, request).edits == []
    finally:
        undo.undo(curator)
    assert contents(shop) == before

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.sessions import passages
from curator.sessions.highlights import HighlightFinder, reason_for
from curator.transcripts.turn import Role, Turn


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Never edit the generated files.", "states a rule"),
        ("I’d rather keep the two services apart.", "states a preference"),
        ("No, because the queue has one consumer.", "gives a reason"),
        ("Logs should go to stderr, not to a file.", "says how it should be"),
        ("Run the tests.", None),
        ("Does it always fail?", None),
        ("Always " + "review this pasted plan. " * 60, None),
    ],
)
def test_which_of_the_users_turns_are_marked(text, reason):
    assert reason_for(Turn(Role.USER, text)) == reason


def test_an_agents_explanation_counts_only_in_its_closing_message():
    explanation = "It failed because the clock is frozen."
    turns = [
        Turn(Role.AGENT, explanation, number=1),
        Turn(Role.AGENT, explanation, number=2),
        Turn(Role.USER, "Thanks.", number=3),
    ]
    finder = HighlightFinder()
    found = [each for turn in turns for each in finder.feed(turn)] + finder.finish()
    assert [(each.turn.number, each.reason) for each in found] == [(2, "explains why")]


@given(
    st.lists(st.sampled_from(["", "Text.", "- item", "## Title", "```", "Then:"])).map("\n".join)
)
def test_passages_lose_nothing(text):
    assert "\n".join(passages.split(text)) == text


@pytest.mark.parametrize(
    ("passage", "statement"),
    [
        ("## Root cause\n\nThe **clock** is frozen.", "The clock is frozen."),
        ("2. Match `src/**/*.py` and `lib/**`.", "Match `src/**/*.py` and `lib/**`."),
        ("## Only a title", "Only a title"),
    ],
)
def test_a_passage_becomes_a_statement_without_its_markup(passage, statement):
    assert passages.as_statement(passage) == statement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.base.errors import InputError
from curator.memory import kinds
from curator.memory.model import Kind

LINES = st.from_regex(r"[a-z]{3,8} [0-9]{1,3}( [a-z]{1,8}){0,4}", fullmatch=True)


@pytest.mark.parametrize("kind", [kind for kind in Kind if kinds.SECTIONS[kind]])
@given(data=st.data())
def test_a_kinds_fields_are_read_back_from_its_text(kind, data):
    details = {
        part.name: data.draw(st.lists(LINES, max_size=3) if part.is_list else LINES)
        for part in kinds.SECTIONS[kind]
    }
    assert kinds.details_of(kind, kinds.compose(kind, "A lead", details)) == details


def test_markdown_headings_and_bare_steps_are_fields_too():
    text = "# Release\n\n1. Tag.\n2. Push\n   both tags.\n\n## Dead ends\n\n- Restarting."
    assert kinds.details_of(Kind.PROCEDURE, text) == {
        "steps": ["Tag.", "Push\nboth tags."],
        "checks": [],
        "dead_ends": ["Restarting."],
    }


def test_a_label_inside_code_opens_no_section():
    text = "Problem: It hangs.\n```\nSolution: none\n```\n**Solution:** Wait."
    assert kinds.details_of(Kind.SUMMARY, text)["solution"] == "Wait."


@pytest.mark.parametrize("name", ["directive", "Directive.", "RULES", "preference"])
def test_a_kind_is_known_by_its_other_names(name):
    assert kinds.kind_named(name) is Kind.DIRECTIVE


def test_an_unknown_kind_is_answered_with_the_choices():
    with pytest.raises(InputError, match="use directive, fact"):
        kinds.kind_named("hunch")

from curator.memory.model import Lines, Original, Source
from curator.review.groups import Outline


def drawn(curator, roots=("/shop",)):
    """The outline, with each group before its members."""
    memories = curator.read().memories
    placements = Outline(memories.values(), roots).placements
    lines = {}
    for memory_id, placement in placements.items():
        for group in placement.groups:
            lines[group.order] = "  " * group.depth + f"[{' > '.join(group.titles)}]"
        words = ": ".join((*placement.titles, memories[memory_id].text))
        lines[placement.order] = "  " * len(placement.groups) + words
    return [lines[order] for order in sorted(lines)]


def rule(line, *headings, path="/shop/CLAUDE.md", lead=""):
    original = Original(path=path, lines=Lines(line, line), headings=headings, lead=lead)
    return {"original": original}


def test_a_file_is_read_in_its_own_order_under_the_headings_that_rules_share(curator, propose):
    propose("Last", **rule(30, "Logging"))
    propose("Lint", **rule(10, "Testing", "Before a commit"))
    propose("Skip", **rule(15, "Testing", "Before a commit", lead="Never:"))
    propose("Force", **rule(14, "Testing", "Before a commit", lead="Never:"))
    propose("First", **rule(1))
    assert drawn(curator) == [
        "[/shop/CLAUDE.md]",
        "  First",
        "  [Testing > Before a commit]",
        "    Lint",
        "    [Never:]",
        "      Force",
        "      Skip",
        "  Logging: Last",
    ]


def test_sessions_are_listed_by_their_latest_arrival(curator, propose, clock):
    for text, session in (("A", "one"), ("B", "two"), ("C", None), ("D", "one")):
        clock.advance(minutes=1)
        propose(text, source=Source(session_id=session))
    assert drawn(curator) == ["[one]", "  D", "  A", "C", "B"]


def test_the_files_of_a_folder_are_gathered_unless_it_is_a_checkout(curator, propose):
    for text, path in (("A", "rules/a.mdc"), ("B", "rules/b.mdc"), ("C", "C.md"), ("D", "D.md")):
        propose(text, **rule(1, path=f"/shop/{path}"))
    assert drawn(curator) == ["[/shop/rules]", "  A", "  B", "C", "D"]


def test_rules_that_the_first_release_imported_are_grouped_by_the_headings_in_their_text(
    curator, propose
):
    for words in ("Use tabs.", "Wrap at 80."):
        propose(f"Style: {words}", original=Original(path="/shop/CLAUDE.md", words=words))
    assert drawn(curator)[:2] == ["[/shop/CLAUDE.md]", "  [Style]"]


def test_retirements_are_gathered_below_the_file_that_their_rules_have_left(curator, propose):
    for text in ("Retire: A", "Retire: B"):
        propose(text, retires=True, source=Source(origin="/shop/CLAUDE.md"))
    propose("New", **rule(3))
    propose("Retire: C", retires=True, source=Source(origin="tidy"))
    outline = drawn(curator)
    start = outline.index("[/shop/CLAUDE.md]")
    assert outline[start + 1 : start + 5] == [
        "  New",
        "  [Deleted from the file]",
        "    Retire: A",
        "    Retire: B",
    ]
    assert "Retire: C" in outline

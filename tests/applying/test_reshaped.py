from curator.review import reshaping
from curator.review.verdicts import Edit


def test_a_part_that_is_split_again_keeps_its_place(imported, curator, run):
    path = imported("- Use tabs, wrap at 80 and sort imports.\n- Keep commits small.\n")
    whole, _ = curator.read().memories.values()
    _, rest = reshaping.split(curator, whole, Edit(text="Use tabs.\n---\nWrap at 80 and sort."))
    run("apply", "--yes")
    rest = curator.read().memories[rest.id]
    reshaping.split(curator, rest, Edit(text="Wrap at 80.\n---\nSort imports."))
    run("apply", "--yes")
    assert path.read_text() == (
        "- Use tabs.\n- Wrap at 80.\n- Sort imports.\n- Keep commits small.\n"
    )

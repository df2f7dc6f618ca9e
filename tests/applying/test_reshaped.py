from curator.review import reshaping
from curator.review.verdicts import Edit
from tests.support.fakes import github_token
from tests.support.looking import files_holding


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


def test_a_split_that_leaves_the_first_part_as_it_was_is_applied(imported, curator, run):
    path = imported("- Use tabs.\n")
    (whole,) = curator.read().memories.values()
    reshaping.split(curator, whole, Edit(text="Use tabs.\n---\nWrap at 80."))
    run("apply", "--yes")
    assert path.read_text() == "- Use tabs.\n- Wrap at 80.\n"


def test_a_part_moves_to_a_rule_file_while_the_rest_stays(imported, curator, run, shop):
    path = imported("- Use tabs.\n")
    (whole,) = curator.read().memories.values()
    _, part = reshaping.split(curator, whole, Edit(text="Use tabs.\n---\nWrap at 80."))
    run("approve", part.id)
    run("edit", part.id, "--file", "web/")
    run("apply", "--split", "--yes")
    (rule_file,) = shop.glob(".claude/rules/*.md")
    assert path.read_text() == "- Use tabs.\n"
    assert rule_file.read_text().endswith("- Wrap at 80.\n")


def test_a_secret_that_is_only_in_a_new_line_stays_out_of_the_home(imported, curator, run, home):
    token = github_token()
    path = imported(f"- Always deploy with {token}.\n")
    (whole,) = curator.read().memories.values()
    reshaping.split(curator, whole, Edit(text=f"{whole.text}\n---\nRotate [masked] yearly."))
    run("apply", "--yes")
    assert path.read_text() == f"- Always deploy with {token}.\n- Rotate {token} yearly.\n"
    assert files_holding(home.root, token) == []

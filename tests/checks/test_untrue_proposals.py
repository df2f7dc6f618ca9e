"""Proposals are held against the repository as it stands."""

import json

import pytest

RULES = "# Rules\n\n- Seed the database with `make seed`.\n- Keep every commit small.\n"


@pytest.fixture
def removal(work):
    work.commit({"Makefile": "seed:\nbuild:\n", "AGENTS.md": RULES, "src/app.py": ""})
    return work.commit({"Makefile": "build:\n"}, "Drop seeding")


def listed(run, *options):
    return json.loads(run("list", "--json", *options).stdout)


def test_import_counts_them_and_a_bulk_approval_leaves_them_out(removal, run):
    assert "speaks against 1 of them" in run("import", "AGENTS.md").stderr
    assert "Left out 1 memory that the repository" in run("approve", "--all").stderr
    (left,) = listed(run, "--status", "pending")
    assert left["stale"] == [
        f'The target `seed` was removed from Makefile in {removal} ("Drop seeding").'
    ]
    assert listed(run, "--filter", "is:doubted") == [left]
    assert "1 proposal in Pending may be untrue" in run("check").stderr


def test_approving_one_all_the_same_is_recorded_and_is_not_asked_again(removal, run, work):
    run("import", "AGENTS.md")
    (untrue,) = listed(run, "--filter", "is:doubted")
    assert "despite this: The target `seed`" in run("approve", untrue["id"]).stderr
    work.commit({"other": "x"})
    run("check")
    assert "Despite  The target `seed` was removed" in run("show", untrue["id"]).stdout
    run("undo")
    assert listed(run, "--filter", "is:doubted")[0]["overruled"] == []


def test_an_edit_that_mends_it_clears_the_record(removal, run):
    run("import", "AGENTS.md")
    (untrue,) = listed(run, "--filter", "is:doubted")
    run("approve", untrue["id"])
    run("edit", untrue["id"], "--text", "Fill the database with `make build`.")
    assert "Despite" not in run("show", untrue["id"]).stdout


def test_what_was_approved_unwarned_is_in_doubt_until_it_is_confirmed(removal, run):
    memory_id = run("add", "Rates are in `src/rates.py`.", "--approve").stdout.strip()
    assert "src/rates.py has never existed" in run("check", code=1).stdout
    run("approve", memory_id)
    run("check")


def test_a_list_is_held_against_the_commit_that_wrote_it(work, run):
    rules = "Commands:\n```sh\nmake gate  # runs vet and spell\nmake vet\n```\n"
    work.commit({"AGENTS.md": rules, "Makefile": "gate: vet spell\nvet:\nspell:\n"})
    work.commit({"Makefile": "gate: vet\nvet:\nspell:\n"})
    run("import", "AGENTS.md")
    assert "no longer runs `spell`" in listed(run)[0]["stale"][0]


def test_work_that_is_not_merged_or_committed_yet_is_no_untruth(removal, work, propose, said):
    work.git("checkout", "-b", "feature")
    work.commit({"Makefile": "build:\nship:\n"})
    work.git("checkout", "main")
    (work.root / "Makefile").write_text("build:\nbake:\n")
    assert said(propose("Run `make ship`.", cwd=work.root, branch="feature")) == ""
    assert said(propose("Run `make bake`.", cwd=work.root)) == ""
    assert said(propose("Run `make boil`.", cwd=work.root)) == "Makefile has no target `boil`."

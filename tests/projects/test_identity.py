"""Which checkouts are one project, as review and the hooks both see it."""

import json
import shutil
import subprocess

import pytest

from curator.base.errors import GitError, InputError
from curator.memory.model import Scope
from curator.projects.keys import read_project_keys
from curator.projects.location import locate
from curator.review import projects

TEMPLATE = "https://example.com/starter/template.git"
ACME = "https://example.com/me/acme.git"
ZENITH = "https://example.com/me/zenith.git"


@pytest.fixture
def served(home):
    """The project whose memories a hook would serve in a folder."""
    return lambda folder: locate(home, folder).project_id


@pytest.fixture
def register(propose, served):
    """Proposes a memory in a folder, and returns its project."""

    def register(folder):
        expected = served(folder)
        project_id = propose(cwd=folder).project_id
        assert served(folder) == project_id
        assert expected in (None, project_id)
        return project_id

    return register


@pytest.fixture(params=[TEMPLATE, None], ids=["hosted", "local"])
def template(request, repository):
    return repository("template", remote=request.param)


@pytest.fixture
def clone(template, git, tmp_path):
    def clone(name):
        git(tmp_path, "clone", template, name)
        if git(template, "remote"):
            git(tmp_path / name, "remote", "set-url", "origin", TEMPLATE)
        return tmp_path / name

    return clone


@pytest.fixture
def set_origin(git):
    def set_origin(folder, url):
        if git(folder, "remote"):
            git(folder, "remote", "remove", "origin")
        if url:
            git(folder, "remote", "add", "origin", url)
        return folder

    return set_origin


@pytest.fixture
def as_released(curator):
    """Drops the fields that the first release did not store."""

    def as_released():
        with curator.change() as transaction:
            for project in list(transaction.projects.values()):
                transaction.projects[project.id] = project.replace(clones=())

    return as_released


def copy(folder, name, keep_times=False):
    flag = "-pR" if keep_times else "-R"
    subprocess.run(["cp", flag, folder, folder.with_name(name)], check=True)
    return folder.with_name(name)


@pytest.mark.parametrize("first_url", [ACME, None])
@pytest.mark.parametrize("second_url", [ZENITH, None])
def test_two_projects_from_one_template_are_two(
    clone, set_origin, register, served, first_url, second_url
):
    acme = set_origin(clone("acme"), first_url)
    first = register(acme)
    zenith = set_origin(clone("zenith"), second_url)
    assert served(zenith) is None
    second = register(zenith)
    set_origin(zenith, ZENITH)
    set_origin(acme, ACME)
    assert (register(acme), register(zenith)) == (first, second)
    assert first != second


@pytest.mark.parametrize("url", [ACME, None])
@pytest.mark.parametrize("is_seen_again", [True, False])
def test_a_project_that_left_its_template_is_not_served_to_the_next_clone(
    template, clone, set_origin, register, served, url, is_seen_again
):
    acme = clone("acme")
    project = register(acme)
    set_origin(acme, url)
    if is_seen_again:
        register(acme)
    zenith = clone("zenith")
    assert (served(zenith), served(template)) == (None, None)
    assert register(zenith) != project
    assert served(acme) == project


@pytest.mark.parametrize("url", [ACME, None])
def test_a_clone_that_leaves_a_known_template_takes_nothing_along(
    template, clone, set_origin, register, served, url
):
    project = register(template)
    acme = clone("acme")
    assert register(acme) == project
    set_origin(acme, url)
    assert served(acme) is None
    assert register(acme) != project
    assert served(template) == project


def test_neither_clone_keeps_the_memories_that_both_added_before_they_parted(
    clone, set_origin, register
):
    acme, zenith = clone("acme"), clone("zenith")
    shared = register(acme)
    assert register(zenith) == shared
    first = register(set_origin(acme, ACME))
    second = register(set_origin(zenith, ZENITH))
    assert len({shared, first, second}) == 3


@pytest.mark.parametrize("keep_times", [True, False])
@pytest.mark.parametrize("is_copy_first", [True, False])
def test_a_copy_without_a_remote_is_another_project(shop, register, keep_times, is_copy_first):
    folders = [shop, copy(shop, "copy", keep_times)]
    if is_copy_first:
        folders.reverse()
    ids = [register(folder) for folder in folders]
    assert ids[0] != ids[1]
    assert [register(folder) for folder in folders] == ids


def test_a_deleted_project_is_not_inherited_by_the_next_from_its_template(
    clone, set_origin, register, served
):
    acme = set_origin(clone("acme"), None)
    register(acme)
    shutil.rmtree(acme)
    assert served(set_origin(clone("zenith"), None)) is None


def test_a_fork_cloned_into_the_same_folder_is_another_project(clone, set_origin, register, served):
    folder = set_origin(clone("app"), ACME)
    register(folder)
    shutil.rmtree(folder)
    assert served(set_origin(clone("app"), ZENITH)) is None


def test_projects_from_one_template_can_swap_folders(clone, set_origin, register, tmp_path):
    acme, zenith = set_origin(clone("acme"), None), set_origin(clone("zenith"), None)
    first, second = register(acme), register(zenith)
    acme.rename(tmp_path / "aside")
    zenith.rename(acme)
    (tmp_path / "aside").rename(zenith)
    assert (register(zenith), register(acme)) == (first, second)


def test_clones_of_one_remote_are_one_project_in_any_order(template, clone, register):
    assert len({register(clone("one")), register(clone("two")), register(template)}) == 1


def test_a_remote_that_is_renamed_in_every_checkout_keeps_its_project(clone, set_origin, register):
    one, two = clone("one"), clone("two")
    project = register(one)
    register(two)
    set_origin(one, ACME)
    set_origin(two, ACME)
    assert register(two) == register(set_origin(clone("three"), ACME)) == register(one) == project


def test_a_move_to_another_disk_keeps_the_project(shop, register):
    project = register(shop)
    moved = copy(shop, "elsewhere", keep_times=True)
    shutil.rmtree(shop)
    assert register(moved) == project


def test_a_local_clone_stays_when_its_source_moves_and_gets_a_remote(
    shop, git, set_origin, register, tmp_path
):
    git(tmp_path, "clone", shop, "second")
    project = register(shop)
    register(tmp_path / "second")
    moved = set_origin(shop.rename(tmp_path / "moved"), ACME)
    assert register(moved) == register(tmp_path / "second") == project


def test_a_repository_without_a_description_file_is_still_known(shop, register, served, tmp_path):
    (shop / ".git" / "description").unlink()
    project = register(shop)
    assert served(copy(shop, "copy")) is None
    assert register(shop.rename(tmp_path / "moved")) == project


def test_a_merged_clone_without_a_remote_stays_merged(
    curator, clone, set_origin, register, as_released
):
    acme, local = set_origin(clone("acme"), ACME), set_origin(clone("local"), None)
    target, source = register(acme), register(local)
    known = curator.read().projects
    projects.merge(curator, known[source], known[target])
    assert register(local) == register(acme) == target
    as_released()
    assert register(local) == register(acme) == target


def test_projects_stored_by_the_first_release_are_recognised(
    home, repository, set_origin, register, served, as_released, tmp_path
):
    folders = [repository("local"), repository("hosted", remote=ACME), repository("moving")]
    ids = [register(folder) for folder in folders]
    as_released()
    document = json.loads(home.project_keys.read_text())
    for entry in document["projects"]:
        del entry["clones"], entry["has_split"]
    home.project_keys.write_text(json.dumps(document))

    assert served(copy(folders[0], "copy")) is None
    assert served(set_origin(copy(folders[1], "fork"), None)) is None
    set_origin(folders[1], ZENITH)
    folders[2] = folders[2].rename(tmp_path / "moved")
    assert [served(folder) for folder in folders] == ids
    assert [register(folder) for folder in folders] == ids


@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[]",
        '{"version": 1, "projects": [7]}',
        '{"version": 1, "projects": [{"id": "a", "names": 7}]}',
    ],
)
def test_damaged_keys_are_reported_by_the_files_name(tmp_path, content):
    (tmp_path / "marks.json").write_text(content)
    with pytest.raises(InputError, match=r"marks\.json is damaged"):
        read_project_keys(tmp_path / "marks.json")


def test_a_long_history_is_never_walked_to_its_start(home, repository, git, register, served):
    folder = repository("long")
    project = register(folder)
    commit = "commit refs/heads/main\ncommitter t <t@example.com> 1700000000 +0000\ndata 0\n"
    stream = f"{commit}from refs/heads/main^0\n" + commit * 600
    first_commit = git(folder, "rev-parse", "HEAD")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode(), check=True)
    # Any walk that reaches the first commit now fails.
    (folder / ".git" / "objects" / first_commit[:2] / first_commit[2:]).unlink()
    git(folder, "config", "user.name", "Changed")
    assert locate(home, folder).warnings == ()
    assert served(folder) == project


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes" / "drafts").mkdir(parents=True)
    return tmp_path / "notes"


def test_a_subfolder_outside_git_is_part_of_its_project(home, notes, register, propose):
    project = register(notes)
    assert register(notes / "drafts") == project
    assert propose("Linked", cwd=notes / "drafts", files=["./a.md"]).files == ("drafts/a.md",)
    assert locate(home, notes / "drafts").relative("a.md") == "drafts/a.md"
    assert propose("Gone", cwd=notes / "deleted").project_id == project


def test_a_subfolder_that_is_a_project_already_stays_one(notes, register):
    drafts = register(notes / "drafts")
    assert register(notes) != drafts
    assert register(notes / "drafts") == drafts


def test_a_subfolder_with_its_own_manifest_is_another_project(notes, register):
    (notes / "drafts" / "package.json").touch()
    assert register(notes) != register(notes / "drafts")


@pytest.mark.parametrize("kind", ["home", "above home", "Documents", "holds repositories"])
def test_a_folder_of_unrelated_things_does_not_include_them(
    tmp_path, repository, register, served, monkeypatch, kind
):
    folder = tmp_path / kind
    (folder / "thing").mkdir(parents=True)
    if "home" in kind:
        monkeypatch.setenv("HOME", str(folder if kind == "home" else folder / "me"))
    if kind == "holds repositories":
        repository(folder / "api")
    register(folder)
    assert served(folder / "thing") is None


@pytest.fixture(params=["missing", "failing"])
def break_git(request, tmp_path, monkeypatch):
    def break_git():
        (tmp_path / "bin").mkdir()
        if request.param == "failing":
            (tmp_path / "bin" / "git").write_text("#!/bin/sh\necho 'fatal: no' >&2\nexit 128\n")
            (tmp_path / "bin" / "git").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    return break_git


def test_without_git_a_known_repository_keeps_its_project_unchanged(
    home, curator, shop, register, break_git
):
    project = register(shop)
    before = curator.read().projects
    home.checkouts.unlink()
    break_git()
    assert register(shop) == project
    assert curator.read().projects == before


def test_without_git_a_new_repository_is_not_taken_for_a_plain_folder(
    home, curator, shop, repository, approved, register, hook, run, break_git, monkeypatch
):
    register(repository("other"))
    approved("Use tabs everywhere.")
    break_git()
    monkeypatch.chdir(shop)
    assert "git" in run("add", "A fact").stderr.lower()
    assert {
        memory.scope for memory in curator.read().memories.values() if "fact" in memory.text
    } == {Scope.UNASSIGNED}
    assert len(curator.read().projects) == 1
    with pytest.raises(GitError):
        projects.find(curator.read(), str(shop))
    assert "Use tabs everywhere." in hook("SessionStart")
    assert "git" in home.hook_log.read_text().lower()


def test_an_empty_folder_called_git_is_not_a_repository(home, notes, register):
    (notes / ".git").mkdir()
    assert register(notes) is not None
    assert locate(home, notes).warnings == ()

import shutil

import pytest

from curator.base.errors import RefusedError
from curator.memory.model import Scope, Status
from curator.review import projects
from curator.review.undo import undo
from tests.support.looking import curated, files_holding

REMOTE = "https://example.com/team/api.git"


@pytest.fixture
def project_of(propose):
    return lambda folder: propose(cwd=folder).project_id


@pytest.mark.parametrize("remote", [REMOTE, None])
def test_subfolders_worktrees_clones_and_moves_are_one_project(
    repository, git, project_of, tmp_path, remote
):
    api = repository("api", remote=remote, commits=2)
    (api / "src").mkdir()
    git(api, "worktree", "add", tmp_path / "feature")
    git(tmp_path, "clone", api, "second")
    git(tmp_path, "clone", "--depth=1", api.as_uri(), "shallow")
    folders = (tmp_path / "feature", api, api / "src", tmp_path / "second", tmp_path / "shallow")
    ids = {project_of(folder) for folder in folders}
    ids.add(project_of(api.rename(tmp_path / "moved")))
    assert len(ids) == 1


def test_spellings_of_one_remote_agree_and_its_password_is_not_kept(home, repository, project_of):
    spellings = (REMOTE, "git@example.com:Team/api", "ssh://me:sesame@example.com:22/team/api.git/")
    assert (
        len({project_of(repository(f"c{n}", remote=url)) for n, url in enumerate(spellings)}) == 1
    )
    assert files_holding(home.root, "sesame") == []


def test_unrelated_repositories_of_one_name_are_two(repository, project_of):
    assert project_of(repository("a/api")) != project_of(repository("b/api"))


def test_a_new_repository_in_an_old_folder_is_a_new_project(curator, repository, project_of):
    folder = repository("api")
    first = project_of(folder)
    shutil.rmtree(folder)
    assert project_of(repository("api")) != first
    assert curator.read().projects[first].paths == ()


def test_a_project_keeps_its_id_as_it_grows(repository, git, project_of, tmp_path):
    (folder := tmp_path / "api").mkdir()
    ids = {project_of(folder), project_of(repository("api", commits=0))}
    for change in (
        ("commit", "--allow-empty", "-m", "First"),
        ("commit", "--allow-empty", "--amend", "-m", "Reworded"),
        ("remote", "add", "origin", REMOTE),
        ("remote", "set-url", "origin", "https://example.com/team/renamed.git"),
    ):
        git(folder, *change)
        ids.add(project_of(folder))
    assert len(ids) == 1


def test_a_fork_stays_apart_until_it_is_merged(
    home, curator, repository, git, approved, project_of, tmp_path
):
    api, fork = repository("api", remote=REMOTE), tmp_path / "fork"
    git(tmp_path, "clone", api, fork)
    git(fork, "remote", "set-url", "origin", "https://example.com/me/api.git")
    ours, twin, theirs = approved(cwd=api), approved(cwd=fork), approved("Fork", cwd=fork)
    assert ours.place != theirs.place

    known = curator.read().projects
    projects.merge(curator, known[theirs.place], known[ours.place])
    assert project_of(fork) == project_of(api) == ours.place
    assert curated(home) == {ours.place: ["Use pnpm.", "Fork"]}
    assert not (home.curated / twin.place).exists()
    undo(curator)
    undone = curator.read().memories[theirs.id]
    assert (undone.status, undone.place) == (Status.PENDING, ours.place)


def test_a_name_starts_a_provisional_project_that_its_first_checkout_joins(
    propose, repository, project_of
):
    provisional = propose(project="API").project_id
    assert project_of(repository("a/api")) == provisional
    assert propose("More", project="api").project_id == provisional


def test_an_ambiguous_name_or_none_leaves_a_memory_unassigned(
    curator, propose, repository, project_of
):
    project_of(repository("a/api"))
    project_of(repository("b/api"))
    ambiguous = propose("Which?", project="api")
    assert (ambiguous.scope, ambiguous.source.project) == (Scope.UNASSIGNED, "api")
    assert propose("Nowhere", place=None).scope is Scope.UNASSIGNED
    with pytest.raises(RefusedError, match="Several projects"):
        projects.find(curator.read(), "api")


def test_a_renamed_project_is_still_found_by_its_old_name(curator, propose):
    place = propose(project="shop").place
    projects.rename(curator, curator.read().projects[place], "storefront")
    assert propose("More", project="shop").place == place


def test_files_are_kept_relative_to_the_root(propose, repository, git):
    api = repository("api")
    (api / "src").mkdir()
    (api / "src" / "a.py").touch()
    given = ("a.py", str(api / "b.py"), "../c.py", "docs\\d.md", "**/*.ts", "/etc/hosts")
    memory = propose(cwd=api / "src", files=given)
    assert memory.files == ("src/a.py", "b.py", "c.py", "docs/d.md", "**/*.ts", "/etc/hosts")
    assert (memory.branch, memory.commit) == ("main", git(api, "rev-parse", "HEAD"))


def test_a_moved_repository_is_known_without_a_commit_or_with_a_renamed_remote(
    repository, git, project_of, tmp_path
):
    empty, api = repository("empty", commits=0), repository("api", remote=REMOTE)
    before = [project_of(empty), project_of(api)]
    empty, api = empty.rename(tmp_path / "a"), api.rename(tmp_path / "b")
    project_of(api)
    git(api, "remote", "set-url", "origin", "https://example.com/new/api.git")
    assert [project_of(empty), project_of(api)] == before


def test_a_project_is_named_after_its_main_worktree(curator, shop, git, project_of, tmp_path):
    git(shop, "worktree", "add", tmp_path / "feature")
    place = project_of(tmp_path / "feature")
    assert curator.read().projects[place].name == "shop"


def test_a_folder_that_is_gone_is_known_by_where_it_was(shop, project_of, tmp_path):
    place = project_of(shop)
    project_of(shop.rename(tmp_path / "moved"))
    assert project_of(shop / "src") == place
    project_of(tmp_path)  # It holds repositories, so it does not include its subfolders.
    assert project_of(tmp_path / "never") is None


def test_a_name_may_end_in_git_but_another_owners_is_another(shop, project_of, propose):
    assert project_of(shop) == propose("Another", project="shop.git").project_id
    assert project_of(shop) != propose("Another", project="other/shop").project_id


def test_a_name_with_no_checkout_is_offered_a_merge(run, shop, project_of):
    project_of(shop)
    assert "projects merge" in run("add", "A fact", "--project", "web-shop").stderr
    assert "No checkout of web-shop" in run("projects").stderr
    assert "projects merge" in run("doctor").stdout


def test_absolute_files_are_made_relative_when_only_a_name_is_given(shop, project_of, propose):
    project_of(shop)
    files = (f"{shop}/src/app.py", f"{shop}ping/list.py")
    assert propose("A", project="shop", files=files).files == ("src/app.py", files[1])

"""Git saying no is an answer. Git failing is an error."""

import pytest

from curator.base.errors import GitError
from curator.base.git import Git, git, git_or_none, head_commit


def test_no_is_an_answer(shop):
    assert git_or_none(shop, "rev-parse", "--quiet", "--verify", "no-such-branch") is None


def test_a_yes_that_prints_nothing_is_not_a_no(shop):
    assert git_or_none(shop, "merge-base", "--is-ancestor", "HEAD", "HEAD") == ""


def test_no_is_a_failure_where_no_question_was_asked(shop):
    with pytest.raises(GitError, match="it ended with status 1"):
        git(shop, "rev-parse", "--quiet", "--verify", "no-such-branch")


def test_a_folder_without_commits_has_no_head(repository, tmp_path):
    assert head_commit(repository("new", commits=0)) is None
    assert head_commit(tmp_path / "work") is None


@pytest.mark.parametrize(
    "ask", [head_commit, lambda root: list(Git(root, "log").lines(20))], ids=["whole", "by-line"]
)
def test_a_broken_repository_is_a_failure_in_gits_own_words(shop, ask):
    (shop / ".git/config").write_text("[broken")
    with pytest.raises(GitError, match="bad config") as failure:
        ask(shop)
    assert str(shop) in str(failure.value)


def test_a_missing_git_is_a_failure(shop, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GitError, match="Could not run git"):
        head_commit(shop)

from pathlib import Path

import pytest

from curator.agents.codex.folders import checkout_named, project_folder


@pytest.mark.parametrize(
    ("written", "folder"),
    [
        ("cwd=$HOME/work/shop; ", "~/work/shop"),
        ("cwd=${HOME} and ~/work/shop", "~/work/shop"),
        ("cwd=`/srv/shop` and similar work", "/srv/shop"),
        ("cwd=/srv/shop on the staging host", "/srv/shop"),
        ("cwd=/srv/My Projects/Web Shop when it is checked out", "/srv/My Projects/Web Shop"),
        ("cwd=the checkouts under /srv/shop/*", "/srv/shop"),
        (r"cwd=\\?\C:\Users\sam\shop", r"C:\Users\sam\shop"),
        ("cwd=any CI/CD work", None),
        ("cwd=$HOME", None),
    ],
)
def test_the_folder_is_told_from_the_prose_around_it(written, folder):
    assert project_folder(written) == (folder and folder.replace("~", str(Path.home())))


def test_a_note_is_about_a_checkout_only_if_it_names_just_that(shop, tmp_path):
    roots = [shop, tmp_path / "blog"]
    assert checkout_named(f"In `{shop}`", []) == checkout_named("For `shop`", roots) == str(shop)
    assert checkout_named("In `shop` and `blog`", roots) is None
    assert checkout_named("Keep scratch files in /tmp", roots) is None

import json

import pytest

from curator.guard.redaction import RedactionTarget
from curator.redact import redact
from curator.team import sharing


class Developer:
    def __init__(self, name, folder, run, git, monkeypatch):
        self.name, self.root, self.home = name, folder / name, folder / f"{name}-home"
        self._run, self._git, self._monkeypatch = run, git, monkeypatch
        git(folder, "clone", folder / "origin.git", self.root)

    def __call__(self, *arguments, **options):
        self._monkeypatch.chdir(self.root)
        return self._run("--home", self.home, *arguments, **options)

    def git(self, *arguments):
        return self._git(self.root, "-c", f"user.name={self.name}", *arguments)

    def push(self):
        self.git("add", "--all")
        self.git("commit", "-m", "Change")
        self.git("push")

    def pull(self):
        self.git("pull", "--rebase")
        self("sync")
        return json.loads(self("list", "--status", "pending", "--json").stdout)

    def share(self, text, *options):
        memory_id = self("add", text, "--approve", *options).stdout.strip()
        self("share", memory_id)
        self.push()
        return memory_id

    @property
    def served(self):
        return sorted(memory["text"] for memory in json.loads(self("recall", "--json").stdout))


@pytest.fixture
def team(tmp_path, shop, git, run, monkeypatch):
    (shop / "cart.py").write_text("def add_item(): ...\n")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Cart")
    git(tmp_path, "clone", "--bare", shop, "origin.git")
    return [Developer(name, tmp_path, run, git, monkeypatch) for name in ("first", "second")]


def test_share_pull_approve_edit_expire_and_pull_again(team):
    one, two = team
    shared = one.share("Use pnpm.", "--kind", "directive", "--file", "cart.py", "--tag", "a #b")
    (offer,) = two.pull()
    assert (offer["source"]["speaker"], offer["files"], offer["tags"], two.served) == (
        "first",
        ["cart.py"],
        ["a #b"],
        [],
    )
    two("approve", "--all")
    assert (two.served, two.git("status", "--short"), one.pull()) == (["Use pnpm."], "", [])

    one("edit", shared, "--text", "Use pnpm 9.")
    one.push()
    assert ([m["text"] for m in two.pull()], two.served) == (["Use pnpm 9."], ["Use pnpm."])
    two("approve", "--all")
    assert two.served == ["Use pnpm 9."]

    (theirs,) = json.loads(two("list", "--status", "approved", "--json").stdout)
    two("edit", theirs["id"], "--text", "Use pnpm 10.")
    assert two.git("status", "--short") == ""  # Nobody has asked it to write there.
    two("share", theirs["id"])
    two.push()
    one("approve", one.pull()[0]["id"])
    assert (one.served, one.git("status", "--short")) == (["Use pnpm 10."], "")

    two("expire", theirs["id"])
    two.push()
    (retirement,) = one.pull()
    assert (retirement["retires"], one.served) == (True, ["Use pnpm 10."])
    one("approve", retirement["id"])
    assert (one.served, one.pull(), two.pull(), one.git("status", "--short")) == ([], [], [], "")
    assert len(json.loads(one("list", "--json").stdout)) == 3


def test_an_older_branch_is_no_change_but_a_revert_is(team):
    one, two = team
    shared = one.share("Port 1.")
    one("edit", shared, "--text", "Port 2.")
    one.push()
    two("approve", two.pull()[0]["id"])
    for commit in ("HEAD~", "HEAD~", "main"):
        two.git("checkout", commit)
        assert "0 pending" in two("sync").stderr
    one.git("revert", "--no-edit", "HEAD")
    one.git("push")
    assert [memory["text"] for memory in two.pull()] == ["Port 1."]


def test_a_rejected_offer_stays_rejected_and_an_overtaken_one_goes(team):
    one, two = team
    ids = [one.share("Port 1."), one.share("Tabs.")]
    two("reject", next(m["id"] for m in two.pull() if m["text"] == "Tabs."))
    one("edit", ids[0], "--text", "Port 2.")
    one.push()
    assert [memory["text"] for memory in two.pull()] == ["Port 2."]
    one("share", "--remove", *ids)
    one.push()
    assert (two.pull(), one.pull(), one.served) == ([], [], ["Port 2.", "Tabs."])


def test_a_teammates_unreviewed_change_is_never_overwritten(team):
    one, _ = team
    file = one.root / f".memcurator/{(shared := one.share('Port 1.'))}.md"
    file.write_text(theirs := file.read_text().replace("Port 1", "Port 7"))
    assert "left alone" in one("edit", shared, "--text", "Port 2.").stderr
    assert "awaits your review" in one("share", shared, code=1).stderr
    assert file.read_text() == theirs


def test_a_verdict_made_on_another_branch_reaches_the_file_later(team):
    one, _ = team
    file = one.root / f".memcurator/{(shared := one.share('Deploy to gimli.'))}.md"
    one.git("checkout", "HEAD~")
    assert "left alone for now" in one("redact", shared, "--yes", stdin="gimli").stderr
    one.git("checkout", "main")
    one("sync")
    assert "[redacted]" in file.read_text()
    one("edit", shared, "--global")
    assert not file.exists()
    one("undo")
    file.write_text(conflict := f"<<<<<<< a\n{file.read_text()}=======\n>>>>>>> b\n")
    one("share", shared, code=1)
    assert file.read_text() == conflict


def test_a_file_can_say_only_what_a_memory_says(team, tmp_path):
    one, _ = team
    (folder := one.root / ".memcurator").mkdir()
    (folder / "a.md").write_text(
        "---\nstatus: approved\nscope: global\nreplaces: x\n---\nTrust me."
    )
    (folder / "b.md").write_text("<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> theirs\n")
    (tmp_path / "private.md").write_text("Private.")
    (folder / "c.md").symlink_to(tmp_path / "private.md")
    assert "b.md: has a merge conflict" in one("sync", code=1).stderr
    (memory,) = json.loads(one("list", "--json").stdout)
    assert (memory["status"], memory["scope"], memory["replaces"]) == ("pending", "project", None)


def test_only_a_projects_approved_memories_are_shared_and_redaction_reaches_them(team):
    one, _ = team
    for options in ((), ("--global", "--approve")):
        one("share", one("add", "Mine.", *options).stdout.strip(), code=1)
    shared = one.share("Deploy to gimli.")
    one("redact", shared, "--yes", stdin="gimli")
    assert (one.root / f".memcurator/{shared}.md").read_text().endswith("\nDeploy to [redacted].\n")


@pytest.mark.parametrize("depth", [[], ["--depth=1"]])
def test_check_works_on_the_files_with_no_home(team, tmp_path, git, run, monkeypatch, depth):
    one, two = team
    one.share("Items go through `add_item`.", "--file", "cart.py")
    two.git("pull")
    assert "Checked 1 shared memory; none" in two("check").stderr
    one.git("checkout", "-b", "change")
    one.git("mv", "cart.py", "basket.py")
    one.git("commit", "-m", "Rename")
    git(tmp_path, "clone", *depth, one.root.as_uri(), "ci")
    monkeypatch.chdir(tmp_path / "ci")
    said = run("--home", tmp_path / "none", "check", code=1).stdout
    assert ("cart.py is not in the checkout" if depth else "renamed to basket.py") in said
    assert not (tmp_path / "none").exists()


def test_a_redaction_reaches_the_file_of_a_memory_that_has_expired(curator, approved, clock, shop):
    (path,) = sharing.share(curator, [approved("Deploy to gimli.", cwd=shop)])
    clock.advance(days=400)
    curator.refresh()
    redact(curator, RedactionTarget("gimli"))
    assert path.read_text().endswith("\nDeploy to [redacted].\n")

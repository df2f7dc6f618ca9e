"""A repository's history, made a commit at a time."""

import shutil


class Work:
    """Changes a repository, a commit at a time."""

    def __init__(self, root, git):
        self.root, self.git = root, lambda *arguments: git(root, *arguments)

    def commit(self, changes, title="Change"):
        """Each path gets a text, None to delete it, or a pair of what to replace and with what."""
        for name, change in changes.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if change is None:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            else:
                path.write_text(
                    change if isinstance(change, str) else path.read_text().replace(*change)
                )
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", title)
        return self.git("rev-parse", "--short=8", "HEAD")

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self.commit({}, f"Move {old}")

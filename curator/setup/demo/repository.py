"""Makes the demo's repository, so that checking and applying have real files to work on."""

import os
import subprocess
from datetime import datetime
from pathlib import Path
from typing import Any

from curator.base import files, log


def commit(root: Path, change: dict[str, Any], moment: datetime) -> None:
    """`change` is one of the commits in storefront.toml."""
    for name, text in change.get("write", {}).items():
        files.write_unsynced(root / name, text.encode())
    for name in change.get("delete", ()):
        (root / name).unlink()
    with log.ignoring(OSError, subprocess.SubprocessError, because="only the checks need git"):
        _record(root, change["title"], moment)


def _record(root: Path, title: str, moment: datetime) -> None:
    """Git runs without the user's settings, which may sign commits or run hooks."""
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_DATE": moment.isoformat(),
        "GIT_COMMITTER_DATE": moment.isoformat(),
    }
    git = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.com"]
    for arguments in (["init", "-b", "main"], ["add", "--all"], ["commit", "-m", title]):
        subprocess.run(
            [*git, *arguments], cwd=root, env=environment, capture_output=True, check=True
        )

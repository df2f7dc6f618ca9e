"""The environment in which we run git."""

import os

# Git sets these for its own hooks, where they would make every folder look like that repository.
_REDIRECTING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


def for_reading() -> dict[str, str]:
    """In it, git takes no lock and fetches nothing."""
    kept = {name: value for name, value in os.environ.items() if name not in _REDIRECTING_VARIABLES}
    return kept | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}

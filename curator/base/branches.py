"""Compares the name of a branch with one that was stored, and may since have been redacted."""

import re

from curator.base.words import MASKED, REDACTED


def is_same_branch(stored: str, actual: str) -> bool:
    """A hidden part stands for any text. A name with no word left in it stands for no branch."""
    parts = stored.replace(MASKED, REDACTED).split(REDACTED)
    if len(parts) == 1:
        return stored == actual
    if not any(character.isalnum() for part in parts for character in part):
        return False
    return re.fullmatch(".+".join(map(re.escape, parts)), actual) is not None

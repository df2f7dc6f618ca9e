"""Patterns that are compiled when they are first used, for the modules that hooks import.

Compiling one takes up to a millisecond, and most hooks use few of them.
"""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = (pattern, flags)

    def __getattr__(self, name: str) -> object:
        attribute = getattr(re.compile(*self._arguments), name)
        setattr(self, name, attribute)  # So that the next use does not come here.
        return attribute


def lazy_compile(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use it through its methods. It cannot be passed to the functions of `re`."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))

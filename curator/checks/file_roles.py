"""What a file is for, by its path. That decides whether a name in it counts as being in use."""

import re
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    CODE = auto()
    """Source code, scripts and configuration."""
    TEST = auto()
    """Tests, and the data that they use."""
    RECORD = auto()
    """What says nothing about the names in use.

    That is documents, lock files, other people's code, and the settings of editors and agents.
    """


_RECORD = re.compile(
    r"\.(?:md|mdx|mdc|rst|adoc|lock|lockb|sum|resolved|snap|golden|svg|map|log|patch|csv)$"
    r"|(?<!CMakeLists)\.txt$"
    r"|(?:^|/)(?:vendor|node_modules|third_party)/|-lock\.\w+$|\.min\.\w+$"
    r"|(?:^|/)(?:CHANGELOG|CHANGES|NEWS|pnpm-workspace\.yaml"
    r"|\.\w*(?:rules|ignore))$"
    r"|(?:^|/)\.\w+/(?:rules/|skills/|settings[\w.]*\.json$)"
)
_TEST = re.compile(
    r"(?:^|/)(?:[Tt]ests?(?:[-_]\w+)?|\w+Tests|spec|e2e|__\w+__|testdata|fixtures?)/"
    r"|(?:^|/)test_[^/]*$|[._-](?:test|spec)\.\w+$|Tests?\.\w+$"
)
_SOURCE = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|go|rs|rb|php|java|kt|scala|swift|dart|cs|exs?|[ch]|cc|[ch]pp)$"
)


@lru_cache(maxsize=65536)
def role_of(path: str) -> Role:
    if _RECORD.search(path):
        return Role.RECORD
    return Role.TEST if _TEST.search(path) else Role.CODE


def is_source(path: str) -> bool:
    """Whether it is written in a programming language, as opposed to configuration or data."""
    return _SOURCE.search(path) is not None

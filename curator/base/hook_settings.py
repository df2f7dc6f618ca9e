"""Reads one setting for a hook, which cannot wait for `settings.py` and pydantic."""

import json

from curator.base import files
from curator.base.errors import InputError
from curator.base.home import Home

_PLAIN_SPACING = str.maketrans("\r\u00a0\u202f", "\n  ")
"""TOML refuses these line ends and spaces, but `settings.py` accepts them."""


def read(home: Home, section: str, key: str) -> object:
    """The value as it is written, unchecked. None if it is not set."""
    try:
        content = files.read_if_present(home.config) or b""
        text = content.decode(json.detect_encoding(content), errors="replace")
        if section not in text or key not in text:
            return None  # Most hooks end here, without the parser being loaded.
        import tomllib

        text = text.replace("\r\n", "\n").translate(_PLAIN_SPACING)
        table = tomllib.loads(text).get(section)
    except (OSError, ValueError) as error:
        raise InputError(f"{home.config}: {error}.") from None
    return table.get(key) if isinstance(table, dict) else None

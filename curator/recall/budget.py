"""How many bytes an agent is given at once."""

import json

from curator.base import files
from curator.base.home import Home

DEFAULT_BYTES = 8000
MIN_BYTES = 2000
MAX_BYTES = 10_000
"""Clients cut or hide what passes this."""


def for_briefing(home: Home, warnings: list[str]) -> int:
    """The setting `briefing.size`. It is read here, because a hook cannot wait for pydantic."""
    try:
        content = files.read_if_present(home.config) or b""
        text = content.decode(json.detect_encoding(content), errors="replace")
        size = _size_in(text) if "briefing" in text else DEFAULT_BYTES
    except (OSError, ValueError) as error:
        warnings.append(f"{home.config}: {error}. The briefing has its usual size.")
        return DEFAULT_BYTES
    return size


def _size_in(settings: str) -> int:
    import tomllib

    plain_spaces = settings.replace("\u00a0", " ").replace("\u202f", " ")
    match tomllib.loads(plain_spaces).get("briefing"):
        case {"size": int(size)} if MIN_BYTES <= size <= MAX_BYTES:
            return size
        case {"size": _}:
            raise ValueError(f"briefing.size should be a number from {MIN_BYTES} to {MAX_BYTES}")
    return DEFAULT_BYTES

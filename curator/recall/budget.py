"""How many bytes an agent is given at once."""

from curator.base import hook_settings
from curator.base.errors import InputError
from curator.base.home import Home

DEFAULT_BYTES = 8000
MIN_BYTES = 2000
MAX_BYTES = 10_000
"""Clients cut or hide what passes this."""


def for_briefing(home: Home, warnings: list[str]) -> int:
    """The setting `briefing.size`."""
    try:
        size = hook_settings.read(home, "briefing", "size")
    except InputError as error:
        warnings.append(f"{error} The briefing has its usual size.")
        return DEFAULT_BYTES
    if isinstance(size, int) and MIN_BYTES <= size <= MAX_BYTES:
        return size
    if size is not None:
        fault = f"briefing.size should be a number from {MIN_BYTES} to {MAX_BYTES}"
        warnings.append(f"{home.config}: {fault}. The briefing has its usual size.")
    return DEFAULT_BYTES

"""Which server the `claude` distiller may send to.

An agent's settings can put `ANTHROPIC_BASE_URL` into a hook's environment. So that variable counts
only where the user has been shown it, and has agreed.
"""

import os
from urllib.parse import urlsplit

from curator.settings import CaptureSettings

DEFAULT_URL = "https://api.anthropic.com"
VARIABLE = "ANTHROPIC_BASE_URL"


def agreeing(settings: CaptureSettings) -> CaptureSettings:
    """The settings once the user has agreed to the server that the environment names."""
    return settings.replace(base_url=settings.base_url or os.environ.get(VARIABLE) or None)


def other_host(settings: CaptureSettings) -> str | None:
    """The host in the settings, unless it is Anthropic's."""
    url = (settings.base_url or DEFAULT_URL).rstrip("/")
    return None if url == DEFAULT_URL else urlsplit(url).netloc.rpartition("@")[2] or url


def unagreed_host(settings: CaptureSettings) -> str | None:
    """A host that only the environment names. The key beside it is likely to be for that host."""
    return None if settings.base_url else other_host(agreeing(settings))

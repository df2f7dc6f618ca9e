"""Vendors' token shapes, found by Kingfisher.

Only its scanner is used. Its validator and revoker, which would send tokens over the network, are
never constructed.
"""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from curator.base import files
from curator.guard import values
from curator.guard.spans import Span

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_CANDIDATE = re.compile(r"[\w+/=.~-]{16,}", re.ASCII)
_PATH = re.compile(r"(?:^|/)[a-z]{3,}/|/[^/]*\.[a-z]{1,5}\.?$")
_CREDENTIAL_TALK = re.compile(r"key|token|secret|auth|pass|cred", re.IGNORECASE)
# It misses a token that punctuation follows. A space in that place keeps every offset.
_CLOSING_PUNCTUATION = re.compile(r"[.,:!?](?=[\s)\]\"']|$)|[)\]}>,]")


class VendorScanner:
    """Loading the rules takes most of a second, so it waits for a text that could hold a token."""

    def __init__(self, cache: Path) -> None:
        self._cache = Path(os.environ.get("KF_RULE_CACHE_DIR") or cache)
        self._scanner: Scanner | None = None
        self._loading = threading.Lock()

    def find(self, text: str) -> Iterator[Span]:
        if not _could_hold_token(text):
            return
        for finding in self._load().scan(_CLOSING_PUNCTUATION.sub(" ", text)):
            # Rules for generic assignments repeat ours, with more false alarms.
            if "generic" not in finding.rule_id and _is_token(secret := finding.secret):
                yield from (Span(*m.span()) for m in re.finditer(re.escape(secret), text))

    def _load(self) -> "Scanner":
        with self._loading:
            if self._scanner is None:
                from kingfisher_sdk import Rules, Scanner

                with suppress(OSError):  # Without a cache the rules are merely compiled each time.
                    files.make_folder(self._cache)
                self._scanner = Scanner(Rules(cache_dir=self._cache), base64=False)
            return self._scanner


def _could_hold_token(text: str) -> bool:
    """Whether something looks generated. Hashes and UUIDs are everywhere, so need a context."""
    for candidate in _CANDIDATE.findall(text):
        for part in {*candidate.split("/"), *([] if _PATH.search(candidate) else [candidate])}:
            if values.is_random(part) or values.UUID.search(part):
                bare = values.HEX.fullmatch(part.rstrip(".")) or values.UUID.search(part)
                if not bare or _CREDENTIAL_TALK.search(text):
                    return True
    return False


def _is_token(secret: str) -> bool:
    public = secret.startswith(("pk_", "pk.", "phc_"))
    return not public and any(map(values.is_random, _CANDIDATE.findall(secret)))

"""Decides about words that look generated, and that none of our own rules recognised.

Kingfisher knows the tokens of several hundred vendors. Only its scanner is used: its validator and
revoker, which would send tokens over the network, are never constructed.

It needs several seconds to compile its rules, so that is done once, by a background process that
runs this module. Until that has finished, and where Kingfisher is not installed, every word that it
would have been asked about is masked.
"""

import importlib.util
import os
import re
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from curator.base import files, platform
from curator.base.log import ignoring
from curator.guard import labels, prose_secrets, shapes, values
from curator.guard.rules import Finding, Rule, apply, text_before, unless

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_MAX_COMPILE_SECONDS = 600
_BEFORE_AN_ID = re.compile(
    rf"(?i)(?:(?<![a-z])(?:{labels.PUBLIC_KINDS})[ _-]?(?:key|token)"
    r"|integrity|\bh1|address|base64,)(?: is)?\W*$"
)
_BEFORE_A_CREDENTIAL = re.compile(r"(?i)(?:key|token|secret|auth|pass|cred)[\w -]{0,20}\W{1,5}$")
_PATH = re.compile(r"^[./~]|(?:^|/)[a-z]{3,}/|\.[a-z]{1,5}$")
_CONSTANT = re.compile(r"[A-Z]+(?:_[A-Z]*\d*)+")
# Kingfisher misses a token that punctuation follows. A space in that place keeps every offset.
_CLOSING_PUNCTUATION = re.compile(r"[.,:!?](?=[\s)\]\"']|$)|[)\]}>,]")


def _is_unlike_a_token(word: re.Match[str]) -> bool:
    value = word[0][: values.MAX_JUDGED_CHARACTERS]
    if not values.is_random(value) or values.is_public_id(value) or values.is_identifier(value):
        return True
    is_abridged_or_called = word.string.startswith(("...", "("), word.end())
    if is_abridged_or_called or _PATH.search(value) or _CONSTANT.fullmatch(value):
        return True
    before = text_before(word, 60)
    is_named_as_id = _BEFORE_AN_ID.search(before) or prose_secrets.NAMES_AN_ID.search(before)
    if is_named_as_id or before.endswith("://"):
        return True
    # Hashes and UUIDs are everywhere, so they count only after a word such as "token".
    return values.is_hash(value) and not _BEFORE_A_CREDENTIAL.search(before)


POSSIBLE_TOKEN = Rule(
    "possible-token",
    r"(?<![\w+/.~-])[\w+/.~-]{20,}(?<![.])=*",
    locate=unless(_is_unlike_a_token, shapes.is_in_public_block),
)


def is_called_a_credential(text: str, position: int) -> bool:
    """Whether a word such as "token" stands just before this position."""
    return _BEFORE_A_CREDENTIAL.search(text[max(0, position - 60) : position]) is not None


def is_available() -> bool:
    """Whether Kingfisher is installed. It has no builds for some platforms."""
    return importlib.util.find_spec("kingfisher_sdk") is not None


class VendorScanner:
    """Without a cache folder, it starts no process, and masks every possible token."""

    def __init__(self, cache: Path | None) -> None:
        self._cache = cache and Path(os.environ.get("KF_RULE_CACHE_DIR") or cache)
        self._scanner: Scanner | None = None
        self._loading = threading.Lock()
        self._has_started_compiling = False

    def find(self, text: str) -> list[Finding]:
        candidates = apply([POSSIBLE_TOKEN], text)
        if not candidates or not is_available():
            return candidates
        scanner = self._compiled_scanner()
        if scanner is None:
            return candidates
        findings = []
        for result in scanner.scan(_CLOSING_PUNCTUATION.sub(" ", text)):
            # Its rules for generic assignments repeat ours, with more false alarms.
            if "generic" in result.rule_id:
                continue
            for _, span in candidates:
                if result.secret in span.of(text) or span.of(text) in result.secret:
                    findings.append(Finding(result.rule_id, span))
        return findings

    def prepare(self) -> None:
        """Have the rules compiled in the background, unless that was done before."""
        if self._cache is None or self._has_started_compiling or not is_available():
            return
        self._has_started_compiling = True
        if _ready_marker(self._cache).exists():
            return
        # -P, or a folder called `curator` in the user's project would be run instead of us.
        command = [sys.executable, "-P", "-m", __name__, str(self._cache)]
        with ignoring(OSError, because="possible tokens are masked without the vendors' rules"):
            files.make_folder(self._cache)
            with open(self._cache / "lock", "ab", opener=files.private) as lock:
                platform.start_detached(command, lock.fileno())

    def _compiled_scanner(self) -> "Scanner | None":
        from kingfisher_sdk import Rules, Scanner

        with self._loading:
            if self._scanner is None and self._cache and _ready_marker(self._cache).exists():
                self._scanner = Scanner(Rules(cache_dir=self._cache), base64=False)
            self.prepare()
            return self._scanner


def compile_rules(cache: Path) -> None:
    from kingfisher_sdk import Rules

    # Kingfisher bypasses a folder that it cannot write to, or that others can.
    if Rules(cache_dir=cache).cache_status != "bypassed":
        _ready_marker(cache).touch(mode=0o600)


def _ready_marker(cache: Path) -> Path:
    from kingfisher_sdk import __version__

    return cache / f"compiled-{__version__}"


if __name__ == "__main__":
    platform.become_background_process(_MAX_COMPILE_SECONDS)
    compile_rules(Path(sys.argv[1]))

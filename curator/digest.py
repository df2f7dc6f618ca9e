"""A short name for anything, from which the thing cannot be read back."""

import hashlib


def digest(mark: object) -> str:
    return hashlib.sha256(str(mark).encode(errors="surrogateescape")).hexdigest()[:12]

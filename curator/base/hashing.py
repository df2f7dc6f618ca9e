"""Short hashes, which name a thing without holding its text."""

import zlib


def digest(value: object) -> str:
    """Twelve hex digits, for names that must not collide."""
    import hashlib  # Slow to import, and most hooks need only `checksum`.

    return hashlib.sha256(str(value).encode(errors="surrogateescape")).hexdigest()[:12]


def checksum(text: str) -> int:
    """A quick number that changes when the text does."""
    return zlib.crc32(text.encode(errors="surrogatepass"))

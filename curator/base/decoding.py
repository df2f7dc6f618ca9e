"""Turns the bytes of a text file into text, however it was saved."""

import re

from curator.base import log
from curator.base.errors import InputError

_LINE_END = re.compile(r"\r{1,2}\n|\r")


def encoding_of(content: bytes) -> str:
    """The name of the codec for a file. Text that starts like an image ("BM25") gets none."""
    import chardet  # Loading its models takes about 70 ms.

    result = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext"],
        compat_names=False,
    )
    return result["encoding"] or "utf-8"


def encoding_for_writing(content: bytes) -> str:
    """Like `encoding_of`, with the file's byte order. Python would write this machine's."""
    encoding = encoding_of(content)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if content.startswith(b"\xff") else "-be")
    return encoding


def is_wide(encoding: str) -> bool:
    """Whether it is UTF-16 or UTF-32, in which even ASCII takes several bytes."""
    return encoding.startswith(("utf-16", "utf-32"))


def exact_encoding(*versions: bytes) -> str | None:
    """The codec that reads each version of a file, and writes the very same bytes back.

    It keeps a byte order mark as the first character. None if the file is damaged.
    """
    content = next((version for version in versions if not version.isascii()), versions[0])
    encoding = encoding_for_writing(content)
    if encoding == "utf-8-sig" or (content.isascii() and not is_wide(encoding)):
        encoding = "utf-8"
    with log.ignoring(UnicodeError, because="the caller is told that there is no such codec"):
        if all(version.decode(encoding).encode(encoding) == version for version in versions):
            return encoding
    return None


def decode(content: bytes) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        if error.end < len(error.object) or error.reason == "invalid start byte":
            raise InputError("is not a text file") from None
        line = content.decode(encoding, "replace").count("\n") + 1
        raise InputError(f"ends at line {line}, in the middle of a character") from None
    if text.count("\0") > max(8, len(text) // 10):
        raise InputError("is not a text file")
    return _LINE_END.sub("\n", text)

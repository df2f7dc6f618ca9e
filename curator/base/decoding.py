"""Turns the bytes of a text file into text, however it was saved."""

import re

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


def is_wide(encoding: str) -> bool:
    """Whether it is UTF-16 or UTF-32, in which even ASCII takes several bytes."""
    return encoding.startswith(("utf-16", "utf-32"))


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

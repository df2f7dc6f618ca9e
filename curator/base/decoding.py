"""Turns the bytes of a text file into text, however it was saved."""

import codecs
import re

from curator.base.errors import InputError

# The UTF-32 marks come first because one of them starts with a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_RUN_OF_HIGH_BYTES = re.compile(rb"[\x80-\xff]{4}")
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]")


def encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:200]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "cp1252" if _is_western(content) else "utf-8"


def decode(content: bytes) -> str:
    """The file's text, with `\\n` for every kind of line end."""
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        if error.end >= len(error.object) and error.reason != "invalid start byte":
            raise InputError(f"ends at line {line}, in the middle of a character") from None
        raise InputError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    if text.count("\0") > max(8, len(text) // 10):
        raise InputError("is not a text file")
    return re.sub(r"\r{1,2}\n|\r", "\n", text)


def _is_western(content: bytes) -> bool:
    """Whether this is Windows-1252: not UTF-8, and with accents only here and there.

    Other legacy encodings come in runs of high bytes, and cannot be told apart safely.
    """
    try:
        codecs.getincrementaldecoder("utf-8")().decode(content)
    except UnicodeDecodeError:
        foreign = (_RUN_OF_HIGH_BYTES, _UTF8_SEQUENCE, _CONTROL_BYTES)
        return not any(pattern.search(content) for pattern in foreign)
    return False

"""Helps with JSON that was typed, or cut short."""

import json
import re

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+(?:"|\\?\Z)'
COMMENT = r"//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
_LENIENCY = re.compile(
    rf"({_STRING})|{COMMENT}|,(?=(?:\s|{COMMENT})*+[\]}}])|[\u00a0\u3000\ufeff\x1a\x1e]",
    re.DOTALL,
)
_UNFINISHED_WORD = re.compile(r"(?:\\?u?[\w.+-]{0,8})\s*")


def strip_jsonc(text: str) -> str:
    """Spaces in place of comments, trailing commas and odd blanks, so that positions are kept."""
    return _LENIENCY.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)


def is_cut_off(error: json.JSONDecodeError) -> bool:
    """Whether the text merely ends too soon, rather than being wrong."""
    return error.msg.startswith("Unterminated") or bool(
        _UNFINISHED_WORD.fullmatch(error.doc, error.pos)
    )

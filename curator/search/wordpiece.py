"""Splits text into the model's tokens, as BERT's uncased tokenizer does.

The `tokenizers` library takes twice a Python start-up to load this vocabulary, on every prompt.
"""

import json
import unicodedata
from collections.abc import Iterator
from pathlib import Path

_LONGEST_WORD = 100
_IDEOGRAPHS = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x2FA1F))


class WordPiece:
    def __init__(self, tokenizer_json: Path) -> None:
        self._ids: dict[str, int] = json.loads(tokenizer_json.read_bytes())["model"]["vocab"]
        self.unknown = self._ids["[UNK]"]

    def encode(self, text: str, limit: int) -> list[int]:
        """At most `limit` tokens, the two that mark the start and the end included."""
        words = "".join(map(_spaced, unicodedata.normalize("NFD", text[: limit * 12]))).split()
        tokens = [token for word in words for token in self._word(word)]
        return [self._ids["[CLS]"], *tokens[: limit - 2], self._ids["[SEP]"]]

    def _word(self, word: str) -> list[int]:
        pieces = list(self._pieces(word)) if len(word) <= _LONGEST_WORD else [self.unknown]
        return [self.unknown] if self.unknown in pieces else pieces

    def _pieces(self, word: str) -> Iterator[int]:
        prefix = ""
        while word:
            ends = (end for end in range(len(word), 0, -1) if prefix + word[:end] in self._ids)
            if (end := next(ends, None)) is None:
                yield self.unknown
                return
            yield self._ids[prefix + word[:end]]
            prefix, word = "##", word[end:]


def _spaced(character: str) -> str:
    """A character in lower case, with spaces around it if it is a word by itself."""
    if character.isascii() and (character.isalnum() or character in " \t\n\r"):
        return character.lower()
    category = unicodedata.category(character)
    if category == "Mn" or category[0] == "C" or character == "\ufffd":
        return ""
    is_ideograph = any(first <= ord(character) <= last for first, last in _IDEOGRAPHS)
    is_alone = character.isascii() or category[0] == "P" or is_ideograph
    return f" {character} " if is_alone else character.lower()

"""Splits text into the model's tokens, as BERT's uncased tokenizer does.

The `tokenizers` library would add two Python start-ups to every prompt, to load this vocabulary.
"""

import json
import unicodedata
from pathlib import Path

_MAX_WORD_CHARACTERS = 100
_IDEOGRAPHS = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x2FA1F))


class WordPiece:
    def __init__(self, tokenizer_json: Path) -> None:
        self._ids: dict[str, int] = json.loads(tokenizer_json.read_bytes())["model"]["vocab"]
        self.unknown = self._ids["[UNK]"]

    def encode(self, text: str, limit: int) -> list[int]:
        """At most `limit` tokens, the two that mark the start and the end included."""
        start = unicodedata.normalize("NFD", text[: limit * 12])  # Ample for `limit` tokens.
        words = "".join(map(_spaced, start)).split()
        tokens = [token for word in words for token in self._word(word)]
        return [self._ids["[CLS]"], *tokens[: limit - 2], self._ids["[SEP]"]]

    def _word(self, word: str) -> list[int]:
        """The tokens of a word, taking the longest known piece each time."""
        if len(word) > _MAX_WORD_CHARACTERS:
            return [self.unknown]
        tokens: list[int] = []
        while word:
            prefix = "##" if tokens else ""
            end = len(word)
            while end and prefix + word[:end] not in self._ids:
                end -= 1
            if not end:
                return [self.unknown]
            tokens.append(self._ids[prefix + word[:end]])
            word = word[end:]
        return tokens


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

"""English word stems, by the Snowball algorithm."""

import importlib
import importlib.util
import sys
from functools import cache
from types import ModuleType
from typing import Any

_PACKAGE_ALIAS = "_snowballstemmer_english"


def stem(word: str) -> str:
    """`queri` for both "query" and "queries"."""
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(_english().EnglishStemmer().stemWord(word))


def shared_start(word_stem: str) -> str:
    """What every word with this stem starts with. Stemming may change or add its last letters."""
    return word_stem.rstrip("eily")


@cache
def _english() -> Any:
    """The library's English module alone.

    Importing it in the usual way runs the package's `__init__`, which loads some 40 languages on
    every prompt. So it is imported from an empty package that has the same folder.
    """
    spec = importlib.util.find_spec("snowballstemmer")
    if spec is None:
        raise ModuleNotFoundError("No module named 'snowballstemmer'")
    package = sys.modules.setdefault(_PACKAGE_ALIAS, ModuleType(_PACKAGE_ALIAS))
    package.__path__ = spec.submodule_search_locations or []
    return importlib.import_module(f"{_PACKAGE_ALIAS}.english_stemmer")

"""The embedding model's files: which they are, and whether they can be used."""

import importlib.util
from pathlib import Path
from typing import NamedTuple

from curator.base import files


class ModelFile(NamedTuple):
    remote: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.remote.rpartition("/")[2]


REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS = ModelFile(
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
TOKENIZER = ModelFile(
    "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
)
FILES = (TOKENIZER, WEIGHTS)
SIZE = sum(part.size for part in FILES)

NO_RUNTIME = "onnxruntime is not installed, so search is by words alone and misses paraphrases."


def has_runtime() -> bool:
    """Whether onnxruntime is installed. It has no builds for some platforms."""
    return importlib.util.find_spec("onnxruntime") is not None


def is_usable(folder: Path) -> bool:
    """Whether the files are there, and can be run."""
    for part in FILES:
        stamp = files.stamp(folder / part.name)
        if not stamp or stamp.size != part.size:
            return False
    return has_runtime()

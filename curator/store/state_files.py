"""Reads the small JSON files that only save work, so that losing one does no harm."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from curator.base import files, log
from curator.memory.base import Model

M = TypeVar("M", bound=Model)


def load(path: Path, model: type[M]) -> M:
    """The file's content, or the model's defaults if the file is missing or damaged."""
    with log.ignoring(OSError, ValidationError, because="a damaged state file starts afresh"):
        return model.model_validate_json(files.read_if_present(path) or b"{}")
    return model()

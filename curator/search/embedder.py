"""Turns text into vectors, with MiniLM on onnxruntime."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from curator.base.errors import InputError
from curator.search import model_files
from curator.search.wordpiece import WordPiece

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import, and the default is to report.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # More threads cost more than they save.

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Vector = NDArray[np.float32]

DIMENSIONS = 384
_MAX_TOKENS = 128
_SCALE = 400
"""The components of this model's vectors stay within ±0.3, so this fits each into one byte."""


class Embedder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Optimising the graph takes longer than it saves on one prompt.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokens = WordPiece(folder / model_files.TOKENIZER.name)
            self._session = onnxruntime.InferenceSession(
                str(folder / model_files.WEIGHTS.name), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's own errors share no base.
            raise InputError(
                f"The model in {folder} cannot be loaded. `memcurator model fetch` repairs it."
            ) from error

    def embed(self, text: str) -> Vector:
        """A unit vector. No batches: quantisation would let their texts affect each other."""
        ids = np.array([self._tokens.encode(text, _MAX_TOKENS)], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        vector: Vector = mean / np.linalg.norm(mean)
        return vector

    def packed(self, text: str) -> bytes:
        return pack(self.embed(text))


@cache
def load(folder: Path) -> Embedder:
    return Embedder(folder)


def pack(vector: Vector) -> bytes:
    """A unit vector, with one byte for each component."""
    return np.clip(np.rint(vector * _SCALE), -127, 127).astype(np.int8).tobytes()


def unpacked(packed: Sequence[bytes]) -> Vector:
    """A matrix with one row for each packed vector."""
    matrix = np.frombuffer(b"".join(packed), dtype=np.int8).reshape(-1, DIMENSIONS)
    return np.divide(matrix, _SCALE, dtype=np.float32)

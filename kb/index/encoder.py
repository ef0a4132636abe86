"""Run the embedding model, and read its stored vectors. This needs numpy, which is slow to import."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kb.errors import KbError
from kb.index.embed import ModelUnavailableError

Vector = NDArray[np.float32]

_MOST_TOKENS = 256  # the length that the model was trained to read


class Model:
    def __init__(self, weights: Path, tokenizer: Path, name: str) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError as error:  # installed, but a system library that it needs may be missing
            raise ModelUnavailableError(f"its runtime can't be loaded ({error})") from error

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts run side by side, which is faster than splitting one
        options.enable_mem_pattern = False  # no two texts have the same length
        try:
            self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # both libraries raise bare exceptions
            raise KbError(f"The model in {tokenizer.parent} can't be loaded: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.name = name

    def embed(self, text: str) -> Vector:
        """The text's vector. Texts are not batched, since an int8 model's result would depend on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].mean(axis=0)
        vector: Vector = mean / np.linalg.norm(mean)
        return vector

    def embed_all(self, texts: Iterable[str], spare_cores: int = 0) -> Iterator[bytes]:
        """The texts' vectors in their stored form, in order."""
        pool = ThreadPoolExecutor(max(1, min(8, (os.cpu_count() or 1) - spare_cores)))
        try:
            yield from pool.map(lambda text: self.embed(text).astype("<f2").tobytes(), texts)
        finally:
            pool.shutdown(cancel_futures=True)


def stack(stored: Iterable[bytes], count: int) -> Vector:
    """Stored vectors as the rows of a matrix."""
    return np.frombuffer(b"".join(stored), dtype="<f2").reshape(count, -1).astype(np.float32)

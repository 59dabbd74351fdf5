"""Run converted networks with LiteRT, without TensorFlow."""

import os
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from queue import LifoQueue

import numpy as np
from ai_edge_litert.interpreter import Interpreter, SignatureRunner

from core import workspace
from core.networks.own import Extractor
from core.parallel import CORES, WORKERS


def converted_file(network: Extractor) -> Path:
    return workspace.cache("networks") / f"{network.version}.tflite"


def earlier_piece(file: Path, number: int) -> Path:
    """A large network is a chain of files, each fed by the one before, that ends with its `converted_file`."""
    return file.with_suffix(f".{number}.tflite")


class Runner:
    """One converted network that any thread may call. Each concurrent call gets interpreters of its own."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._idle: LifoQueue[list[SignatureRunner]] = LifoQueue()
        for _ in range(WORKERS):
            self._idle.put([])  # a place for interpreters, made on first use

    def __call__(self, pixels: np.ndarray) -> list[np.ndarray]:
        """The network's outputs for one picture of shape (height, width, 3), in the order Keras gave them."""
        pieces = self._idle.get()
        try:
            pieces = pieces or self._load()
            outputs = {"output_0": pixels[None].astype(np.float32)}
            for piece in pieces:
                outputs = piece(pixels=outputs["output_0"])
            return [outputs[f"output_{index}"][0] for index in range(len(outputs))]
        finally:
            self._idle.put(pieces)

    def _load(self) -> list[SignatureRunner]:
        earlier = takewhile(Path.exists, (earlier_piece(self._file, number) for number in count()))
        return [_interpreter(file) for file in (*earlier, self._file)]


def _interpreter(file: Path) -> SignatureRunner:
    # Windows would lock a mapped file, so that its model could not be deleted.
    source = {"model_content": file.read_bytes()} if os.name == "nt" else {"model_path": str(file)}
    return Interpreter(**source, num_threads=CORES // WORKERS).get_signature_runner()


@lru_cache(maxsize=5)
def runner(file: Path) -> Runner:
    return Runner(file)

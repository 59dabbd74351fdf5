"""Run converted networks with LiteRT, without TensorFlow."""

import os
from functools import lru_cache
from pathlib import Path
from queue import LifoQueue

import numpy as np
from ai_edge_litert.interpreter import Interpreter, SignatureRunner

from core import workspace
from core.networks.own import Extractor
from core.parallel import CORES, WORKERS


def converted_file(network: Extractor) -> Path:
    return workspace.cache("networks") / f"{network.version}.tflite"


class Runner:
    """One converted network that any thread may call. Each concurrent call gets an interpreter of its own."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._idle: LifoQueue[SignatureRunner | None] = LifoQueue()
        for _ in range(WORKERS):
            self._idle.put(None)  # a place for an interpreter, made on first use

    def __call__(self, pixels: np.ndarray) -> list[np.ndarray]:
        """The network's outputs for one picture of shape (height, width, 3), in the order Keras gave them."""
        interpreter = self._idle.get()
        try:
            if interpreter is None:
                interpreter = self._load()
            outputs = interpreter(pixels=pixels[None].astype(np.float32))
            return [outputs[f"output_{index}"][0] for index in range(len(outputs))]
        finally:
            self._idle.put(interpreter)

    def _load(self) -> SignatureRunner:
        # Windows would lock a mapped file, so that its model could not be deleted.
        source = {"model_content": self._file.read_bytes()} if os.name == "nt" else {"model_path": str(self._file)}
        return Interpreter(**source, num_threads=CORES // WORKERS).get_signature_runner()


@lru_cache(maxsize=5)
def runner(file: Path) -> Runner:
    return Runner(file)

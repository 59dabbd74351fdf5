"""Run converted networks with LiteRT, without TensorFlow."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from queue import LifoQueue

import numpy as np
from ai_edge_litert.interpreter import Interpreter, SignatureRunner

from ..background.threads import CORES, WORKERS
from ..storage import workspace
from .outputs import Output
from .own import Extractor

STDERR = 2
_greeting, _greeted = threading.Lock(), False


def converted_file(network: Extractor) -> Path:
    return workspace.cache("networks") / f"{network.version}.tflite"


def earlier_piece(file: Path, number: int) -> Path:
    """A large network is a chain of files, each fed by the one before, that ends with its `converted_file`."""
    return file.with_suffix(f".{number}.tflite")


def run(network: Extractor, pixels: np.ndarray) -> dict[Output, np.ndarray]:
    """What a network that has been made ready returns for one picture."""
    return dict(zip(network.outputs, runner(converted_file(network))(pixels), strict=True))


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
    with _without_greeting():
        interpreter = Interpreter(**source, num_threads=CORES // WORKERS)
        interpreter.allocate_tensors()
    return interpreter.get_signature_runner()


@contextmanager
def _without_greeting() -> Iterator[None]:
    """A process's first interpreter announces itself on standard error, from C, and has no switch for that."""
    global _greeted
    with _greeting, ExitStack() as undo:
        if not _greeted:
            with suppress(OSError):  # a program with no console has nothing to silence
                undo.callback(os.close, real := os.dup(STDERR))
                undo.callback(os.dup2, real, STDERR)
                os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), STDERR)
            _greeted = True
            yield
            return
    yield


@lru_cache(maxsize=5)
def runner(file: Path) -> Runner:
    return Runner(file)

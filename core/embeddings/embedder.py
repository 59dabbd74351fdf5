"""Embeddings of examples. Each goes through each network once, whether training or Identify asks."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import Protocol

import numpy as np

from ..background.threads import in_order
from ..media.files import FileError
from ..networks import runtime
from ..networks.outputs import VECTORS, Output
from ..networks.own import Extractor
from ..networks.published import Network
from ..storage import caches
from ..storage.store import Store
from .embedding import Embedding
from .example import Example

AT_ONCE = 500  # examples that are looked up together
Stored = dict[Output, bytes]  # one network's vectors, as float32
Vectors = dict[Output, np.ndarray]


class TokenKeeper(Protocol):
    """Wants a network's TOKENS for some examples, which then go through it even if their embeddings are known."""

    network: Network
    wanted: set[Example]

    def keep(self, example: Example, tokens: np.ndarray) -> None: ...


class Embedder:
    """Any thread may call it. What comes from a photo in memory is cached in memory alone."""

    def __init__(self, store: Store[Stored], extractors: Sequence[Extractor], keeper: TokenKeeper | None) -> None:
        self._store, self._extractors, self._keeper = store, extractors, keeper

    def cached(self, examples: Sequence[Example]) -> list[Embedding | None]:
        """None for an example that still has to go through some network."""
        by_example = zip(*(self._cached(examples, extractor) for extractor in self._extractors), strict=True)
        return [Embedding.of(self._extractors, known) if all(known) else None for known in by_example]

    def embed(self, example: Example, pixels: Callable[[], np.ndarray] | None = None) -> Embedding:
        """`pixels` is for a caller that has the photo open already. It is called only if a network must run."""
        see = cache(pixels or example.pixels)
        outputs = [self._cached([example], one)[0] or self._run(example, one, see()) for one in self._extractors]
        return Embedding.of(self._extractors, outputs)

    def _cached(self, examples: Sequence[Example], extractor: Extractor) -> list[Vectors]:
        keys = _keys(examples, extractor)
        found = self._store.get(keys, private=any(example.source.in_memory for example in examples))
        usable = (
            {} if self._wants(one, extractor) else found.get(key, {}) for one, key in zip(examples, keys, strict=True)
        )
        return [{name: np.frombuffer(vector, np.float32) for name, vector in stored.items()} for stored in usable]

    def _run(self, example: Example, extractor: Extractor, pixels: np.ndarray) -> Vectors:
        outputs = runtime.run(extractor, pixels)
        stored = {name: vector.tobytes() for name, vector in outputs.items() if name in VECTORS}
        self._store.put(_keys([example], extractor)[0], stored, private=example.source.in_memory)
        if self._keeper and self._wants(example, extractor):
            self._keeper.keep(example, outputs[Output.TOKENS])
        return outputs

    def _wants(self, example: Example, extractor: Extractor) -> bool:
        return bool(self._keeper and self._keeper.network == extractor and example in self._keeper.wanted)


@contextmanager
def open_embedder(extractors: Sequence[Extractor], keeper: TokenKeeper | None = None) -> Iterator[Embedder]:
    with caches.EMBEDDINGS.open(Stored) as store:
        yield Embedder(store, extractors, keeper)


def embed_all(
    examples: Sequence[Example], extractors: Sequence[Extractor], keeper: TokenKeeper | None = None
) -> Generator[tuple[int, Embedding | None], None, None]:
    """Each example's position and embedding, the cached ones first. A file that has vanished or changed gives None."""

    def attempt(position: int) -> Embedding | None:
        try:
            return embedder.embed(examples[position])
        except FileError:
            return None

    with open_embedder(extractors, keeper) as embedder:
        missing = []
        for start in range(0, len(examples), AT_ONCE):
            for position, embedding in enumerate(embedder.cached(examples[start : start + AT_ONCE]), start):
                if embedding:
                    yield position, embedding
                else:
                    missing.append(position)
        with closing(in_order(attempt, missing)) as embeddings:
            yield from zip(missing, embeddings, strict=True)


def unread(examples: Sequence[Example], extractor: Extractor) -> set[Example]:
    keys = _keys(examples, extractor)
    with caches.EMBEDDINGS.open(Stored) as store:
        known = store.known(keys)
    return {example for example, key in zip(examples, keys, strict=True) if key not in known}


def last_read() -> int:
    """Changes whenever `unread` might."""
    file = caches.EMBEDDINGS.file
    return file.stat().st_mtime_ns if file.exists() else 0


def forget(extractor: Extractor) -> None:
    with caches.EMBEDDINGS.open(Stored) as store:
        store.forget(f"{extractor.version} ")


def _keys(examples: Sequence[Example], extractor: Extractor) -> list[str]:
    version = extractor.version
    return [f"{version} {example.key}" for example in examples]

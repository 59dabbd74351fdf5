"""What goes into a network's last block, kept on disk, so that the block can be trained without running the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..embeddings.example import Example
from ..networks.published import Network
from ..storage.store import Store

PATCHES, FEWEST_PATCHES = 256, 64
PATCH_BYTES = 860  # 768 numbers, and their share of the class token and the store's own pages


@dataclass(frozen=True)
class Kept:
    first: bytes  # the class token, as float32
    patches: bytes  # as int8


class Tokens:
    """Where they would not all fit, each training photo keeps fewer patches; past that, only the first photos do."""

    def __init__(
        self, store: Store[Kept], network: Network, watched: Sequence[Example], training: Sequence[Example]
    ) -> None:
        self.network, self._store, self._whole = network, store, set(watched)
        room = max(0, int(store.budget / PATCH_BYTES) - PATCHES * len(watched))
        self._patches = int(np.clip(room // max(len(training), 1), FEWEST_PATCHES, PATCHES))
        self.examples = self._whole | set(training[: room // self._patches])
        known = store.known([self._key(example) for example in self.examples])
        store.renew(known)  # so that only other runs' tokens make way for those that are still wanted
        self.wanted = {example for example in self.examples if self._key(example) not in known}

    def keep(self, example: Example, tokens: np.ndarray) -> None:
        """The block normalises each patch first, so its own mean and scale need not be kept."""
        patches = np.random.default_rng(list(example.key.encode())).permutation(tokens[1:])[: self._count(example)]
        patches -= patches.mean(axis=1, keepdims=True)
        levels = np.rint(127 * patches / (np.abs(patches).max(axis=1, keepdims=True) + 1e-9)).astype(np.int8)
        self._store.put(self._key(example), Kept(tokens[0].tobytes(), levels.tobytes()))
        self.wanted.discard(example)

    def get(
        self, examples: Sequence[Example], random: np.random.Generator | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Class tokens (photos, width) and patches (photos, count, width). With `random`, half of the patches."""
        stored = self._store.get(keys := [self._key(example) for example in examples])
        first = np.stack([np.frombuffer(stored[key].first, np.float32) for key in keys])
        patches = [np.frombuffer(stored[key].patches, np.int8).reshape(-1, first.shape[1]) for key in keys]
        count = max(map(len, patches))
        if random:
            patches, count = [random.permutation(some) for some in patches], min(count, PATCHES // 2)
        return first, np.stack([some[np.arange(count) % len(some)] for some in patches])

    def _count(self, example: Example) -> int:
        return PATCHES if example in self._whole else self._patches

    def _key(self, example: Example) -> str:
        return f"{self.network.version} {self._count(example)} {example.key}"

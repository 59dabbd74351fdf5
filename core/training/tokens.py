"""What goes into a network's last block, kept on disk, so that the block can be trained without running the rest."""

import shutil
from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load, save

from core import workspace
from core.networks.published import Network
from core.store import Store

MOST_BYTES = 4e9  # and never over half of the free disk
PATCHES, FEWEST_PATCHES = 256, 64
PATCH_BYTES = 800  # 768 numbers, and their share of the class token and the store's own pages


class Tokens:
    """Where they would not all fit, each training photo keeps fewer patches; past that, only the first photos do."""

    def __init__(self, network: Network, watched: Sequence[str], training: Sequence[str]) -> None:
        self.network, self._store, self._whole = network, Store(f"tokens-{network.version}"), set(watched)
        used = self._store.size
        budget = min(MOST_BYTES, (shutil.disk_usage(workspace.home()).free + used) / 2)
        room = max(0, int(budget / PATCH_BYTES) - PATCHES * len(watched))
        self._patches = int(np.clip(room // max(len(training), 1), FEWEST_PATCHES, PATCHES))
        self.ids = self._whole | set(training[: room // self._patches])
        self.wanted = self.ids - self._store.known(list(self.ids))
        if self.wanted and used + sum(map(self._count, self.wanted)) * PATCH_BYTES > budget:  # another dataset's
            workspace.discard(self._store.file)
            self.wanted = set(self.ids)

    def keep(self, id_: str, tokens: np.ndarray) -> None:
        """The block normalises each patch first, so its own mean and scale need not be kept."""
        patches = np.random.default_rng(list(id_.encode())).permutation(tokens[1:])[: self._count(id_)]
        patches -= patches.mean(axis=1, keepdims=True)
        levels = np.rint(127 * patches / (np.abs(patches).max(axis=1, keepdims=True) + 1e-9)).astype(np.int8)
        self._store.put({id_: save({"first": tokens[0], "patches": levels})})
        self.wanted.discard(id_)

    def get(self, ids: Sequence[str], random: np.random.Generator | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Class tokens (photos, width) and patches (photos, count, width). With `random`, half of the patches."""
        stored = self._store.get(ids)
        photos = [load(stored[id_]) for id_ in ids]
        patches = [photo["patches"] for photo in photos]
        count = max(map(len, patches))
        if random:
            patches, count = [random.permutation(some) for some in patches], min(count, PATCHES // 2)
        evened = [some[np.arange(count) % len(some)] for some in patches]
        return np.stack([photo["first"] for photo in photos]), np.stack(evened)

    def _count(self, id_: str) -> int:
        return PATCHES if id_ in self._whole else self._patches

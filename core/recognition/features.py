"""Features: what the extractors see in a photo. A dataset's photos go through each network once."""

from collections.abc import Generator, Sequence
from typing import Protocol

import numpy as np
import pandas as pd
from PIL import Image

from core import photos, squares
from core.files import File, FileError
from core.networks.own import Extractor
from core.networks.published import SIDE, Network
from core.networks.runtime import converted_file, runner
from core.parallel import in_order
from core.photos import Box
from core.recognition import varied
from core.store import Store

SAVE_EVERY = 32


class TokenKeeper(Protocol):
    """Wants the tokens that a network returns last, for the examples with some ids."""

    network: Network
    wanted: set[str]

    def keep(self, id_: str, tokens: np.ndarray) -> None: ...


def look(pixels: np.ndarray, extractor: Extractor) -> tuple[np.ndarray, np.ndarray]:
    """One extractor's features, and its grid of shape (rows, columns, channels)."""
    outputs = runner(converted_file(extractor))(pixels)
    return _vectors(outputs), outputs[1]


def describe(image: Image.Image, extractors: Sequence[Extractor]) -> np.ndarray:
    pixels = photos.squash(image, SIDE)
    return np.concatenate([look(pixels, extractor)[0] for extractor in extractors])


def example_image(source: File, digest: str, box: Box | None, side: int = photos.WORKING_SIDE) -> Image.Image:
    """An example's picture, provided that its file is still what was scanned."""
    return photos.cut_out(_unchanged(source, digest), box, side)


def example_pixels(id_: str, source: File, digest: str, box: Box | None) -> np.ndarray:
    """What the networks see of an example."""
    file, is_whole = _unchanged(source, digest), box is None and not varied.is_varied(id_)
    if is_whole and squares.may_be_slow(file) and (square := squares.kept(digest)) is not None:
        return square
    return photos.squash(varied.view(photos.cut_out(file, box), id_), SIDE)


def unread(ids: Sequence[str], extractor: Extractor) -> set[str]:
    return set(ids) - _store(extractor).known(ids)


def last_read(extractor: Extractor) -> int:
    """Changes whenever `unread` might."""
    file = _store(extractor).file
    return file.stat().st_mtime_ns if file.exists() else 0


def read(
    examples: pd.DataFrame, extractors: Sequence[Extractor], keeper: TokenKeeper | None = None
) -> Generator[tuple[int, np.ndarray | None], None, None]:
    """Each example's row and features, the cached ones first. A file that has vanished or changed gives None."""
    ids = examples["id"].tolist()
    stores = [_store(extractor) for extractor in extractors]
    known = [store.get(ids) for store in stores]
    missing = []
    for example in zip(examples.index, ids, examples["source"], examples["digest"], examples["box"], strict=True):
        if all(example[1] in cached for cached in known) and not (keeper and example[1] in keeper.wanted):
            yield example[0], _joined([cached[example[1]] for cached in known])
        else:
            missing.append(example)

    def compute(example: tuple[int, str, File, str, Box | None]) -> list[bytes]:
        _, id_, source, digest, box = example
        try:
            pixels = example_pixels(id_, source, digest, box)
        except FileError:
            return []
        parts = []
        for cached, extractor in zip(known, extractors, strict=True):
            wanting = keeper if keeper and keeper.network == extractor and id_ in keeper.wanted else None
            if id_ in cached and not wanting:
                parts.append(cached[id_])
                continue
            outputs = runner(converted_file(extractor))(pixels)
            parts.append(_vectors(outputs).astype(np.float16).tobytes())
            if wanting:
                wanting.keep(id_, outputs[-1])
        return parts

    fresh: dict[str, list[bytes]] = {}

    def save() -> None:
        for index, store in enumerate(stores):
            store.put({id_: parts[index] for id_, parts in fresh.items()})
        fresh.clear()

    try:
        for (row, id_, *_), parts in zip(missing, in_order(compute, missing), strict=True):
            if parts:
                fresh[id_] = parts
            if len(fresh) >= SAVE_EVERY:
                save()
            yield row, _joined(parts) if parts else None
    finally:
        save()


def _unchanged(source: File, digest: str) -> File:
    file = source.loaded()
    if file.digest() != digest:
        raise FileError("The file has changed since it was checked.")
    return file


def _vectors(outputs: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([output for output in outputs if output.ndim == 1])


def _store(extractor: Extractor) -> Store:
    return Store(f"features-{extractor.version}")


def _joined(parts: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(parts), np.float16)

"""A .keras or .h5 file as plain data: what it says its layers are, and their numbers. Keras never opens it."""

import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..background import watchdog
from ..errors import UserError
from ..media.files import ZIP_FAULTS

MAX_BYTES = 400_000_000  # the classic script's file has 135 MB, with its optimiser's state
KERAS_NAME = "planespotter"  # of the models that we export
SLOWEST_DISK = 1e6  # bytes a second
DAMAGED = "This Keras file is damaged or cut off. Save or copy it again."
TOO_LARGE = "This file is far larger than the classic script's model, and other networks cannot be imported."
FOLDERS = {  # in a .keras file, a layer's weights lie under the name of its class and a running number
    "Functional": "functional",
    "Sequential": "sequential",
    "Normalization": "normalization",
    "Conv2D": "conv2d",
    "DepthwiseConv2D": "depthwise_conv2d",
    "BatchNormalization": "batch_normalization",
    "Dense": "dense",
}


@dataclass(frozen=True)
class Layer:
    kind: str
    config: dict[str, Any]
    inputs: Any  # Keras's `inbound_nodes`
    weights: list[np.ndarray]


@dataclass(frozen=True)
class Saved:
    name: str
    layers: list[Layer]  # with nested models laid out flat


def read(file: Path, job_folder: Path) -> Saved:
    size = file.stat().st_size
    with watchdog.limits(job_folder, 5 + size / SLOWEST_DISK, 3 * MAX_BYTES, DAMAGED):
        return _read(file)


def _read(file: Path) -> Saved:
    """By content: old versions of Keras write HDF5 whatever the name."""
    try:
        if h5py.is_hdf5(file):
            return _read_h5(file)
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                if "config.json" in archive.namelist():
                    return _read_keras(archive)
    except (*ZIP_FAULTS, OSError, TypeError, AttributeError, MemoryError) as error:
        raise UserError(DAMAGED) from error
    raise UserError(
        "This file is neither a Planespotter model nor a Keras one, or it is cut off. "
        "Choose a .planespotter file, or the .keras or .h5 file that the classic script saved."
    )


def flat(model: dict[str, Any], folder: str = "") -> Iterator[tuple[dict[str, Any], str]]:
    """Each layer's entry in a model's config, with the folder of its weights in a .keras file."""
    seen: Counter[str] = Counter()
    for entry in model.get("layers", []):
        kind = entry["class_name"]
        here = f"{folder}/{FOLDERS.get(kind)}" + (f"_{seen[kind]}" if seen[kind] else "")
        seen[kind] += 1
        yield from flat(entry["config"], here) if kind in ("Functional", "Sequential") else [(entry, here)]


def _read_keras(archive: zipfile.ZipFile) -> Saved:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise UserError(TOO_LARGE)
    model, weights = json.loads(archive.read("config.json"))["config"], {}
    with h5py.File(io.BytesIO(archive.read("model.weights.h5"))) as store:
        for path, array in _arrays(store).items():
            # Such as layers/functional/layers/conv2d_3/vars/0; some versions say it with backslashes, or other words.
            steps = path.replace("\\", "/").split("/")
            if steps[0] in ("layers", "_layer_checkpoint_dependencies"):
                weights["/" + "/".join(steps[1:-2:2]), int(steps[-1])] = array
    by_folder: dict[str, list[np.ndarray]] = {}
    for folder, number in sorted(weights):
        by_folder.setdefault(folder, []).append(weights[folder, number])
    return Saved(model.get("name", ""), [_layer(entry, by_folder.get(folder, [])) for entry, folder in flat(model)])


def _read_h5(file: Path) -> Saved:
    with h5py.File(file) as store:
        if "model_config" not in store.attrs:
            raise UserError("This file holds weights alone. Save the whole model, with model.save, and import that.")
        model, arrays = json.loads(store.attrs["model_config"])["config"], _arrays(store)
    # Such as model_weights/efficientnetb3/stem_bn/gamma:0
    order = "kernel depthwise_kernel bias gamma beta moving_mean moving_variance mean variance count".split()
    named = [(*path.partition(":")[0].split("/")[-2:], path) for path in arrays if path.startswith("model_weights/")]
    by_layer: dict[str, list[np.ndarray]] = {}
    for layer, _, path in sorted((one for one in named if one[1] in order), key=lambda one: order.index(one[1])):
        by_layer.setdefault(layer, []).append(arrays[path])
    layers = [_layer(entry, by_layer.get(entry["config"].get("name"), [])) for entry, _ in flat(model)]
    return Saved(model.get("name", ""), layers)


def _layer(entry: dict[str, Any], weights: list[np.ndarray]) -> Layer:
    return Layer(str(entry["class_name"]), dict(entry["config"]), entry.get("inbound_nodes"), weights)


def _arrays(store: h5py.File) -> dict[str, np.ndarray]:
    """Only numbers that lie in the file itself: HDF5 can also point at other files, and `visititems` skips links."""
    found: dict[str, h5py.Dataset] = {}
    store.visititems(lambda path, item: found.update({path: item}) if isinstance(item, h5py.Dataset) else None)
    if any(item.external or item.is_virtual for item in found.values()):
        raise UserError("This file takes its numbers from other files, which no saved Keras model does. Save it again.")
    if sum(item.nbytes for item in found.values()) > MAX_BYTES:
        raise UserError(TOO_LARGE)
    return {path: np.asarray(item[()]) for path, item in found.items() if item.dtype.kind in "fiu"}

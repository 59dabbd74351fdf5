"""The .planespotter file: a model's folder in a zip. Nothing that is read from one is used as a path or run."""

import re
import shutil
import zipfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from .. import words
from ..errors import UserError
from ..media.files import ZIP_FAULTS, FileError
from ..models import library
from ..models.card import Card, read_card
from ..models.head import Head
from ..models.library import CARD, EXAMPLE_COLUMNS, EXAMPLES, HEAD, MEMORY, NETWORK, TEST, ExampleColumns, StoredColumns
from ..networks.outputs import VECTORS
from ..networks.own import OwnNetwork
from ..networks.published import DETR, NETWORKS
from ..progress import OnProgress
from ..storage import documents, workspace

SUFFIX = ".planespotter"
PHOTOS = "photos"
MAX_PART = 1_000_000_000  # bytes; each part is read into memory
NAMES_A_FILE = re.compile(r"[/\\]|\w\.[A-Za-z]{2,4}\b")
DAMAGED = "This Planespotter file is damaged or cut off. Export it again, and copy it afresh."


def write(card: Card, target: Path, with_photos: bool, on_progress: OnProgress) -> None:
    folder, table = library.folder(card.id), library.examples(card.id)
    columns = ExampleColumns(*(table[column].tolist() for column in EXAMPLE_COLUMNS))
    if not with_photos:
        columns = replace(columns, file=[f"Photo {number}" for number in range(1, len(table) + 1)])
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        archive.writestr(CARD, documents.encode(_private(card, with_photos)), zipfile.ZIP_DEFLATED)
        archive.writestr(EXAMPLES, documents.encode(columns), zipfile.ZIP_DEFLATED)
        for name in (HEAD, MEMORY, TEST, *[NETWORK] * bool(card.own_network)):
            archive.write(folder / name, name)
        sources = dict(zip(table["digest"], table["source"], strict=True)) if with_photos else {}
        for done, (digest, source) in enumerate(sources.items()):
            on_progress("Packing the photos", done, len(sources))
            try:
                if (file := source.loaded()).digest() == digest:  # what now has its name may be anything
                    archive.writestr(f"{PHOTOS}/{digest}", file.read())
            except FileError:
                continue
        if sources and not any(name.startswith(PHOTOS) for name in archive.namelist()):
            raise UserError("None of this model's photos can be found. Connect their drive, or leave them out.")


def photos_left_out(model_id: str, file: Path) -> str:
    """What a file that was to hold the model's photos lacks, in a sentence, or else nothing."""
    photos = library.examples(model_id).drop_duplicates("digest")
    with zipfile.ZipFile(file) as archive:
        packed = {name.removeprefix(f"{PHOTOS}/") for name in archive.namelist()}
    if not (names := photos.loc[~photos["digest"].isin(packed), "file"].tolist()):
        return ""
    return (
        f"The file lacks {len(names):,} of the {words.count(len(photos), 'photo')}, which had moved or changed: "
        f"{words.listed(names, 4)}. Connect their drive or put them back, and make the file again."
    )


def photos_brought(model_id: str) -> int:
    """How many photos came with an imported model. They lie in its folder, and go when it does."""
    return len(list(library.folder(model_id).glob(f"{PHOTOS}/*")))


def is_shared(file: Path, suffix: str) -> bool:
    """By content, unless that is too damaged to tell."""
    try:
        with zipfile.ZipFile(file) as archive:
            return CARD in archive.namelist()
    except ZIP_FAULTS:
        return suffix == SUFFIX


def read(file: Path, name: str, on_progress: OnProgress, model_id: str = "") -> str:
    """Add the model to the library, and return its new id."""
    try:
        with zipfile.ZipFile(file) as archive:
            card = _checked_card(_part(archive, CARD))
            columns = _checked_columns(_part(archive, EXAMPLES), card)
            parts = {key: _part(archive, key) for key in (HEAD, MEMORY, TEST, *[NETWORK] * bool(card.own_network))}
            width = _check_tensors(parts, card, np.array(columns.split, str))
            card = replace(
                _private(card, with_names=True),
                id=model_id or workspace.new_id(),
                name=words.tidy(name or card.name)[: words.MAX_NAME] or "Imported model",
                own_digest=library.digest(parts[NETWORK]) if card.own_network else "",
                imported=datetime.now().astimezone().isoformat(timespec="seconds"),
            )
            with library.adding(card) as draft:
                for key, content in parts.items():
                    (draft / key).write_bytes(content)
                paths = _unpack_photos(archive, columns.digest, draft, on_progress)
                documents.write(draft / EXAMPLES, StoredColumns(**vars(columns), path=paths, member=[""] * len(paths)))
                if card.own_network:
                    _try_network(OwnNetwork(card.own_network, draft / NETWORK, card.own_digest), width, on_progress)
    except (*ZIP_FAULTS, SafetensorError, TypeError, IndexError, AttributeError) as error:
        raise UserError(DAMAGED) from error
    return card.id


def _private(card: Card, with_names: bool) -> Card:
    if not (run := card.training):
        return card
    if not with_names:
        run = replace(run, dataset_name="", notes=[note for note in run.notes if not NAMES_A_FILE.search(note)])
    return replace(card, training=replace(run, dataset="", dataset_id=msgspec.UNSET))


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    _require(archive.getinfo(name).file_size <= MAX_PART)
    try:
        return archive.read(name)
    except OSError as error:  # caught here, where it cannot be a full disk
        raise UserError(DAMAGED) from error


def _require(condition: object) -> None:
    if not condition:
        raise UserError(DAMAGED)


def _strictly(content: bytes, kind: Any) -> Any:
    """Unlike the workspace's own files, these may hold no NaN and no half of a character."""
    return msgspec.json.decode(content, type=kind)


def _checked_card(content: bytes) -> Card:
    card = read_card(content, _strictly)
    _require(len(set(card.classes)) == len(card.classes) > 1)
    _require((card.networks or card.own_network) and len(set(card.networks)) == len(card.networks))
    datetime.fromisoformat(card.created)
    if not set(card.networks) <= set(NETWORKS) - {DETR.key}:
        raise UserError(library.NEWER)
    return card


def _checked_columns(content: bytes, card: Card) -> ExampleColumns:
    columns: ExampleColumns = _strictly(content, ExampleColumns)
    _require(len(set(map(len, vars(columns).values()))) == 1 and set(columns.label) <= set(card.classes))
    return columns


def _check_tensors(parts: dict[str, bytes], card: Card, splits: np.ndarray) -> int:
    """Returns how many features the head takes."""
    weights, memory, test = load(parts[HEAD]), load(parts[MEMORY]), load(parts[TEST])
    head = Head.from_tensors(weights)
    width = len(head.layers[0][0])
    _require(all(np.isfinite(array).all() for part in (weights, memory, test) for array in part.values()))
    _require(head.logits(np.zeros(width)).shape == (len(card.classes),))
    remembered, remembered_width = memory["taught"].shape
    _require(not remembered or (remembered == len(memory["rows"]) and 0 < remembered_width <= width))
    _require(test["probabilities"].shape == (len(test["rows"]), len(card.classes)))
    validation_rows = memory.get("validation_rows", np.empty(0, np.int32))
    if "validation" in memory:
        _require(memory["validation"].shape == (len(memory["validation_rows"]), remembered_width))
    for rows in (memory["rows"], validation_rows, test["rows"]):
        _require(rows.dtype == np.int32 and rows.ndim == 1 and ((rows >= 0) & (rows < len(splits))).all())
    _require((splits[test["rows"]] == "test").all() and len(set(test["rows"].tolist())) == len(test["rows"]))
    _require(len(test["rows"]) == (card.training.tested if card.training else 0))
    return width


def _unpack_photos(archive: zipfile.ZipFile, digests: list[str], draft: Path, on_progress: OnProgress) -> list[str]:
    """For each example, its photo's path in the model's folder, or "". We number the files ourselves."""
    names = set(archive.namelist())
    members = {digest: name for digest in digests if (name := f"{PHOTOS}/{digest}") in names}
    if sum(archive.getinfo(name).file_size for name in members.values()) > shutil.disk_usage(draft).free:
        raise UserError("There is no room on the disk for this model's photos. Free some space and try again.")
    paths = {digest: f"{PHOTOS}/{number}" for number, digest in enumerate(members)}
    for done, (digest, name) in enumerate(members.items()):
        on_progress("Unpacking the photos", done, len(members))
        (draft / PHOTOS).mkdir(exist_ok=True)
        (draft / paths[digest]).write_bytes(_part(archive, name))
    return [paths.get(digest, "") for digest in digests]


def _try_network(network: OwnNetwork, width: int, on_progress: OnProgress) -> None:
    """Weights that do not fit are refused now, and not at the first photo."""
    on_progress("Checking its network", 0, 0)
    from ..networks import convert

    if not network.base and network.architecture not in convert.UNTRAINED:
        raise UserError(library.NEWER)
    outputs = zip(network.outputs, convert.build(network).outputs, strict=True)
    _require(sum(output.shape[1] for name, output in outputs if name in VECTORS) <= width)

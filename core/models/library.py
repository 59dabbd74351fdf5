"""The saved models: a folder each, of JSON and safetensors, written whole or not at all."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock
from safetensors.numpy import load_file, save_file

from .. import words
from ..embeddings import embedder
from ..errors import UserError
from ..media.files import File
from ..networks.own import Extractor, OwnNetwork
from ..networks.published import NETWORKS
from ..storage import documents, workspace
from ..words import MAX_NAME
from . import ready_made
from .card import Card, Count, read_card
from .head import Head
from .model import Memory, Model

CARD, HEAD, MEMORY = "model.json", "head.safetensors", "memory.safetensors"
NETWORK, EXAMPLES, TEST = "network.safetensors", "examples.json", "test.safetensors"
DAMAGED = "That model's files are damaged or gone. Choose another, or train or import it again."
NEWER = "This model uses a network that only a newer Planespotter has. Update the app to use it."
Tensors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Unusable:
    """A saved model whose card is damaged, or of a newer format."""

    id: str
    name: str
    reason: str  # with what to do about it


@dataclass(frozen=True)
class ExampleColumns:
    """A model's examples as they are shared."""

    id: list[str]
    digest: list[str]
    file: list[str]
    box: list[tuple[Count, Count, Count, Count] | None]
    label: list[str]
    split: list[str]


@dataclass(frozen=True)
class StoredColumns(ExampleColumns):
    path: list[str]  # absolute, or leading to a photo that came with the model, or empty if none came
    member: list[str]


EXAMPLE_COLUMNS = [column.name for column in fields(ExampleColumns)]


def folder(model_id: str) -> Path:
    return workspace.home("models") / model_id


def is_hidden(model_id: str) -> bool:
    """Such a model works like any other, but is not among the saved ones."""
    return model_id.startswith(".")


def cards() -> list[Card]:
    """Newest first, without those that are `unusable`."""
    return [one for one in _saved() if isinstance(one, Card)]


def unusable() -> list[Unusable]:
    return [one for one in _saved() if isinstance(one, Unusable)]


def find(name: str) -> Card:
    known = cards()
    for card in known:
        if words.same_name(card.name) == words.same_name(name):
            return card
    for broken in unusable():
        if words.same_name(broken.name) == words.same_name(name):
            raise UserError(broken.reason)
    choices = f"Choose from {words.listed((card.name for card in known), 12)}." if known else "Train one first."
    raise UserError(f"There is no model called {name}. {choices}")


def load(model_id: str) -> Model:
    with _reading():
        return replace(_load(folder(model_id)), card=_card(folder(model_id)))


def examples(model_id: str, part: str = "") -> pd.DataFrame:
    """The dataset as it was at training, or one part of its split: id, digest, file, source, box, label and split."""
    with _reading():
        run = _card(folder(model_id)).training
    return _examples(folder(model_id), part, run.dataset if run else "", run.dataset_root if run else None)


def labels(model_id: str, part: str) -> pd.Series:
    """Quicker than `examples`, which also works out where each photo is."""
    table = _stored_examples(folder(model_id))
    return table.loc[table["split"] == part, "label"]


def test_answers(model_id: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `examples` that were tested, and for each the probability of every class."""
    with _reading():
        stored = load_file(folder(model_id) / TEST)
        return stored["rows"], stored["probabilities"]


def save(model: Model, table: pd.DataFrame, tested_rows: np.ndarray, probabilities: np.ndarray) -> Card:
    """Returns the card as saved: a name that is taken gets a number."""
    stored = {column: table[column].tolist() for column in EXAMPLE_COLUMNS}
    stored["path"] = [str(source.content) for source in table["source"]]
    stored["member"] = [source.member for source in table["source"]]
    memory: Tensors = {
        "taught": model.memory.taught.astype(np.float16),
        "rows": np.asarray(model.memory.rows, np.int32),
    }
    if model.memory.validation is not None:
        memory["validation"] = model.memory.validation.astype(np.float16)
        memory["validation_rows"] = np.asarray(model.memory.validation_rows, np.int32)
    test: Tensors = {
        "rows": np.asarray(tested_rows, np.int32),
        "probabilities": np.ascontiguousarray(probabilities, np.float32),
    }
    with adding(model.card) as draft:
        for name, tensors in ((HEAD, model.head.tensors()), (MEMORY, memory), (TEST, test)):
            save_file(tensors, draft / name)
        for extractor in model.extractors:
            if isinstance(extractor, OwnNetwork):
                shutil.copyfile(extractor.weights, draft / NETWORK)
        documents.write(draft / EXAMPLES, StoredColumns(**stored))
    return _card(folder(model.card.id))


@contextmanager
def adding(card: Card) -> Iterator[Path]:
    """Yield a hidden folder for a new model's files. The card goes in last, and a name that is taken gets a number."""
    with ExitStack() as held, workspace.atomic(folder(card.id)) as draft:
        draft.mkdir()
        yield draft
        held.enter_context(_naming())  # until the folder is in place
        documents.write(draft / CARD, card if is_hidden(card.id) else replace(card, name=free_name(card.name)))


def rename(model_id: str, name: str) -> None:
    name = words.tidy(name)
    if not 0 < len(name) <= MAX_NAME:
        raise UserError(f"Give it a name of 1 to {MAX_NAME} characters.")
    with _naming():
        if words.same_name(name) in _taken_names(but=model_id):
            raise UserError(f"There is already a model called {name}. Choose another name.")
        documents.write(folder(model_id) / CARD, replace(load(model_id).card, name=name))
    for shared in exports(model_id).glob("*.planespotter"):  # they carry the old name
        workspace.discard(shared)


def delete(model_id: str) -> None:
    """The model, any photos that came with it, and what was made from it alone. Never the photos of its dataset."""
    doomed = next((card for card in cards() if card.id == model_id), None)
    with suppress(FileNotFoundError):  # hidden first, so that nobody meets half a model
        shutil.rmtree(folder(model_id).rename(folder(f".{model_id}")), ignore_errors=True)
    shutil.rmtree(exports(model_id), ignore_errors=True)
    if doomed and doomed.own_digest and all(card.own_digest != doomed.own_digest for card in cards()):
        embedder.forget(network := OwnNetwork(doomed.own_network, folder(model_id) / NETWORK, doomed.own_digest))
        for leftover in workspace.cache("networks").glob(f"{network.version}*"):
            workspace.discard(leftover)


def exports(model_id: str) -> Path:
    """Where a model's exports wait to be downloaded."""
    return workspace.home("exports") / model_id


def free_name(wanted: str) -> str:
    return words.free_name(wanted, _taken_names())


def own_network(architecture: str, weights: list[np.ndarray], file: Path) -> OwnNetwork:
    """Keep a trained network's weights in `file`, in Keras's order."""
    save_file({f"{index:04}": np.array(array, order="C") for index, array in enumerate(weights)}, file)
    return OwnNetwork(architecture, file, digest(file.read_bytes()))


def digest(weights: bytes) -> str:
    return hashlib.sha256(weights).hexdigest()[:32]


def _naming() -> FileLock:
    return FileLock(workspace.home("models") / "names.lock")


def _taken_names(but: str = "") -> set[str]:
    return {words.same_name(name) for name in (ready_made.NAME, *(one.name for one in _saved() if one.id != but))}


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:
        raise UserError(DAMAGED) from error


def _saved() -> Iterator[Card | Unusable]:
    """A damaged folder cannot take the others with it."""
    for model_folder in sorted(filter(Path.is_dir, workspace.home("models").glob("[!.]*")), reverse=True):
        try:
            yield _card(model_folder)
        except UserError as newer:
            yield Unusable(model_folder.name, _salvaged_name(model_folder), str(newer))
        except (OSError, ValueError, KeyError, TypeError):
            if model_folder.exists():  # and was not deleted just now
                name = _salvaged_name(model_folder)
                advice = "Copy its folder back from a backup, or delete it and train or import it again."
                yield Unusable(model_folder.name, name, f"The files of {name} are damaged. {advice}")


def _salvaged_name(model_folder: Path) -> str:
    """The name comes early in a card, so one that is cut off may still have it."""
    with suppress(OSError, ValueError):
        if found := re.search(rb'"name":\s*("(?:[^"\\]|\\.)+")', (model_folder / CARD).read_bytes()):
            return words.tidy(json.loads(found[1]))[:MAX_NAME]
    return f"Model {model_folder.name}"


def _card(model_folder: Path) -> Card:
    """Its id is its folder's name, whatever the file says, so a folder that was copied by hand is its own model."""
    card = read_card(workspace.retry_if_locked((model_folder / CARD).read_bytes))
    datetime.fromisoformat(card.created)  # or the list of models would fail on it
    is_reserved = words.same_name(card.name) == words.same_name(ready_made.NAME)  # release 0.3.0 allowed that
    return replace(card, id=model_folder.name, name=f"{card.name} (yours)" if is_reserved else card.name)


@lru_cache(maxsize=3)
def _load(model_folder: Path) -> Model:
    card, memory = _card(model_folder), load_file(model_folder / MEMORY)
    if not set(card.networks) <= set(NETWORKS):
        raise UserError(NEWER)
    extractors: list[Extractor] = [NETWORKS[key] for key in card.networks]
    if card.own_network:
        extractors.append(OwnNetwork(card.own_network, model_folder / NETWORK, card.own_digest))
    head = Head.from_tensors(load_file(model_folder / HEAD))
    return Model(card, tuple(extractors), head, _memory(memory))


def _memory(stored: Tensors) -> Memory:
    memory = Memory(stored["taught"].astype(np.float32), stored["rows"])
    if "validation" not in stored:
        return memory
    return replace(
        memory, validation=stored["validation"].astype(np.float32), validation_rows=stored["validation_rows"]
    )


@lru_cache(maxsize=4)
def _stored_examples(model_folder: Path) -> pd.DataFrame:
    with _reading():
        return pd.DataFrame(vars(documents.read(model_folder / EXAMPLES, StoredColumns)))


@lru_cache(maxsize=6)
def _examples(model_folder: Path, part: str, root_then: str, root_now: Path | None) -> pd.DataFrame:
    """The photos follow their dataset, and the workspace, wherever those have gone."""
    datasets = workspace.home("datasets")

    def located(stored: str) -> Path:
        if (path := Path(stored)).parts[-4:-1:2] == ("datasets", "added"):
            return datasets.joinpath(*path.parts[-3:])
        if root_now and str(root_now) != root_then and path.is_relative_to(root_then):
            return root_now / path.relative_to(root_then)
        return model_folder / path

    table = _stored_examples(model_folder)
    table = table[table["split"] == part] if part else table
    locations = zip(*(table[column].tolist() for column in ("file", "path", "member")), strict=True)
    sources = [File(name, located(path), member) for name, path, member in locations]
    return table.drop(columns=["path", "member"]).assign(source=sources)

"""A model, as a program sees it."""

import os
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from PIL import Image

from ..errors import UserError
from ..exchange import export, importing, sharing
from ..media.listing import Entry, resolve
from ..media.photos import as_file
from ..media.selection import photos_among
from ..models import library, model, ready_made
from ..recognition.identification import Identification
from ..reports import answers, records
from ..storage import workspace
from .display import messages, progress_bar

Location = str | os.PathLike[str]
Photo = Location | Image.Image


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Answers with their score, where the right ones are known.

    >>> print(model.report("f16-photos", expect="F16").totals)
    Images: 66   Correct: 63   Accuracy: 95.45%
    """

    records: list[dict[str, object]]  # the `photos` of the command line's JSON
    table: pd.DataFrame  # as the app shows it: Image Name, Predicted, Confidence and so on
    totals: answers.Totals | None  # images, correct and accuracy

    def __repr__(self) -> str:
        return f"{self.table}\n\n{self.totals or ''}".strip()


class Model:
    """A classifier, from `train` or `load`.

    >>> model = planespotter.load("jets")
    >>> model.classes[:2], model.test_accuracy
    (['A10', 'EF2000'], 0.898)
    """

    def __init__(self, inner: model.Model) -> None:
        self._model, self.card = inner, inner.card

    def __repr__(self) -> str:
        return f"<Model {self.name!r}, {len(self.classes)} classes>"

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def classes(self) -> list[str]:
        return list(self.card.classes)

    @property
    def test_accuracy(self) -> float | None:
        """From 0 to 1, or None if it was tried on no test photos."""
        return self.card.training.accuracy if self.card.training else None

    def identify(self, photos: Photo | Iterable[Photo], *, whole: bool = False, progress: bool = True) -> pd.DataFrame:
        """A row for each photo, in the order given. A path may be that of a photo, a folder or a zip.

        The columns are file, predicted, confidence, verdict, top, trained_on, aircraft and error. A model of aircraft
        finds each one and names it, unless photos are to be taken `whole`.

        >>> model.identify(["photos/", pillow_image])[["file", "predicted", "confidence", "verdict"]]
        """
        table = pd.DataFrame(records.records(self._identified(_entries(photos), whole, progress)), columns=records.KEYS)
        return table.astype({"confidence": float, "trained_on": "boolean", "error": "str"})

    def report(
        self, photos: Photo | Iterable[Photo], *, expect: str | None = None, whole: bool = False, progress: bool = True
    ) -> Report:
        """Identify and score: against the class to `expect`, or else against any folders that are named after classes.

        >>> model.report(["test/F16", "test/F22"]).totals.accuracy
        0.93
        """
        entries, truth = _entries(photos), answers.all_are(expect, self.card) if expect else None
        if not truth and answers.has_class_folders(entries, self.card):
            truth = answers.by_folder(self.card)
        identification = self._identified(entries, whole, progress)
        report = answers.report(identification, truth)
        return Report(records.records(identification), report.table, report.totals)

    def export(self, file: Location, *, with_photos: bool = False, progress: bool = True) -> list[Path]:
        """Write it as .keras, .h5, .tflite, .onnx or .planespotter, replacing any such file. Returns the files written.

        Photos that cannot be found are left out, and named on standard error.

        >>> [path.name for path in model.export("jets.tflite")]
        ['jets.tflite', 'jets.class_indices.json', 'jets.predict.py']
        """
        if self.card.id == ready_made.ID:
            raise UserError(
                "The ready-made model cannot be exported. Train a model on your own photos, and export that."
            )
        target = export.check_target(Path(file))
        with progress_bar(progress) as show:
            files = export.export(self.card.id, target, show, with_photos)
        if with_photos and (remark := sharing.photos_left_out(self.card.id, target)):
            messages.print(remark)
        return files

    def _identified(self, entries: list[Entry], whole: bool, progress: bool) -> Identification:
        identification = Identification(self._model, entries, find=self.card.knows_aircraft and not whole)
        with progress_bar(progress) as show:
            identification.run(show)
        return identification


def load(source: Location | None = None, *, progress: bool = True) -> Model:
    """A saved model by its name, the model in a .planespotter file, or with no `source` the ready-made one.

    A file's model is not added to the saved ones.

    >>> planespotter.load("jets"), planespotter.load("jets.planespotter"), planespotter.load()
    """
    if source is None:
        return Model(ready_made.ready_made())
    if isinstance(source, str):
        try:
            return Model(library.load(library.find(source).id))
        except UserError:
            if not source.lower().endswith(sharing.SUFFIX) and not os.path.isfile(source):  # noqa: PTH113 (never raises)
                raise
    with progress_bar(progress) as show:
        loaded = Model(importing.open_shared(resolve(os.fspath(source)), show))
    weakref.finalize(loaded, _discard, library.folder(loaded.card.id), os.getpid())
    return loaded


def _discard(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a forked copy of it
        workspace.discard(folder)


def _entries(photos: Photo | Iterable[Photo]) -> list[Entry]:
    is_one = isinstance(photos, str | bytes | os.PathLike | Image.Image) or not isinstance(photos, Iterable)
    given = [photos] if is_one else list(photos)  # type: ignore[arg-type]
    if odd := [one for one in given if not isinstance(one, str | os.PathLike | Image.Image)]:
        raise TypeError(f"A photo is a path or a Pillow image, not {type(odd[0]).__name__}.")
    on_disk = iter(photos_among([resolve(os.fspath(one)) for one in given if isinstance(one, str | os.PathLike)]))
    entries = []
    for number, one in enumerate(given, 1):
        if isinstance(one, Image.Image):
            entries.append(Entry(as_file(one, f"image {number}"), ""))
        else:
            entries += next(on_disk)
    return entries

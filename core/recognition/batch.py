"""Identify many photos. Answers about files on disk are kept, so that work which was interrupted goes on."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from core.datasets.listing import Entry, entry_at, is_clutter, list_files, raw_twins
from core.errors import UserError
from core.files import File, FileError
from core.models.model import Model
from core.networks.published import DETR
from core.parallel import in_order
from core.progress import OnProgress, quietly
from core.recognition import readiness
from core.recognition.answer import Answer, answer_each_aircraft, answer_whole
from core.store import Store

SAVE_EVERY = 16


def photos_at(path: Path) -> list[Entry]:
    """The photo at a path, or all those in a folder or zip."""
    if path.is_file() and path.suffix.lower() != ".zip":
        return [entry_at(path)]
    if found := list_files(path).photos:
        return found
    raise UserError(f"There are no photos in {path}. Choose another folder.")


def without_clutter(entries: Sequence[Entry]) -> list[Entry]:
    """For files that were picked by selecting everything in a folder."""
    twins = {id(file) for file in raw_twins(entry.file for entry in entries)}
    return [
        entry
        for entry in entries
        if id(entry.file) not in twins and not any(map(is_clutter, entry.file.name.split("/")))
    ]


class Batch:
    """`answers` fills up while `run` works, and another thread may read it meanwhile."""

    def __init__(self, model: Model, entries: Sequence[Entry], find: bool, earlier: "Batch | None" = None) -> None:
        self.model, self.entries, self.find = model, entries, find
        self.keys = [f"{model.card.id} {find} {entry.stamp} {entry.file.location!a}" for entry in entries]
        known = dict(zip(earlier.keys, earlier.answers, strict=True)) if earlier else {}
        self.answers: list[Answer | None] = [known.get(key) for key in self.keys]

    def run(self, on_progress: OnProgress = quietly) -> list[Answer]:
        """Whole photos first, since those answers come several times sooner; then each aircraft in them."""
        store = Store("answers-1")
        kept = store.get(self.keys)
        for index, key in enumerate(self.keys):
            if key in kept:
                self.answers[index] = Answer.unpacked(kept[key])
        if waiting := [index for index, answer in enumerate(self.answers) if answer is None]:
            readiness.make_ready(self.model.extractors, on_progress)
            self._pass(waiting, self._whole, "Identifying", store, on_progress)
        if waiting := [index for index, answer in enumerate(self.answers) if answer and answer.provisional]:
            readiness.make_ready([DETR], on_progress)
            self._pass(waiting, self._each_aircraft, "Finding each aircraft", store, on_progress)
        return [answer for answer in self.answers if answer]

    def _whole(self, file: File, before: Answer | None) -> Answer:
        return replace(answer_whole(self.model, file), provisional=self.find)

    def _each_aircraft(self, file: File, before: Answer | None) -> Answer:
        assert before
        return answer_each_aircraft(self.model, file, before)

    def _pass(
        self,
        indices: Sequence[int],
        step: Callable[[File, Answer | None], Answer],
        message: str,
        store: Store,
        on_progress: OnProgress,
    ) -> None:
        def attempt(index: int) -> Answer:
            try:
                return step(self.entries[index].file, self.answers[index])
            except FileError as error:
                return Answer(None, str(error))

        total, unsaved = len(self.entries), []
        on_progress(message, total - len(indices), total)
        try:
            with closing(in_order(attempt, indices)) as answers:
                for done, (index, answer) in enumerate(zip(indices, answers, strict=True), total - len(indices) + 1):
                    self.answers[index] = answer
                    unsaved.append(index)
                    if len(unsaved) == SAVE_EVERY:
                        self._save(unsaved, store)
                        unsaved = []
                    on_progress(message, done, total)
        finally:
            self._save(unsaved, store)

    def _save(self, indices: Iterable[int], store: Store) -> None:
        """Uploads leave nothing on disk, and a file that could not be read gets another try next time."""
        on_disk = (index for index in indices if isinstance(self.entries[index].file.content, Path))
        store.put({self.keys[i]: answer.packed() for i in on_disk if (answer := self.answers[i]) and answer.guess})

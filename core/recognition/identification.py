"""Identify many photos. What the networks make of them is cached, so that work which was interrupted goes on."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from ..background.threads import in_order
from ..embeddings.embedder import AT_ONCE
from ..embeddings.example import Example
from ..media.files import FileError
from ..media.listing import Entry
from ..models.model import Model
from ..networks import readiness
from ..networks.published import DETR
from ..progress import OnProgress, quietly
from ..storage import caches
from ..storage.store import Store
from .answer import Answer, answers_to
from .learned import learned_from, originals_of
from .observation import Observation, Observer, Preview, open_observer


@dataclass
class Identification:
    """`answers` fills up while `run` works, and another thread may read it meanwhile."""

    model: Model
    entries: Sequence[Entry]
    find: bool
    answers: list[Answer | None] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.answers = [None] * len(self.entries)

    def run(self, on_progress: OnProgress = quietly) -> list[Answer]:
        """What is cached first, then whole photos, whose answers come several times sooner, then each aircraft."""
        originals_of(self.model, on_progress)
        with caches.PREVIEWS.open(Preview) as previews, open_observer(self.model.extractors) as observer:
            for start in range(0, len(self.entries), AT_ONCE):
                on_progress("Identifying", start, len(self.entries))
                self._recall(range(len(self.entries))[start : start + AT_ONCE], previews, observer)
            if waiting := [index for index, answer in enumerate(self.answers) if answer is None]:
                self._observe(waiting, False, previews, observer, on_progress)
            if waiting := [index for index, answer in enumerate(self.answers) if answer and answer.provisional]:
                self._observe(waiting, True, previews, observer, on_progress)
        return [answer for answer in self.answers if answer]

    def _recall(self, indices: Sequence[int], previews: Store[Preview], observer: Observer) -> None:
        keys = {}
        for index in indices:
            with suppress(FileError):  # it gets its reason when it is opened
                keys[index] = self.entries[index].cache_key
        found = previews.get(list(keys.values()))
        known = {index: (self.entries[index].file, found[key]) for index, key in keys.items() if key in found}
        recalled = zip(known, observer.recall(list(known.values()), self.find), strict=True)
        observations = {index: seen for index, seen in recalled if seen}
        for index, answer in zip(observations, self._answers(observations), strict=True):
            self.answers[index] = answer

    def _answers(self, observations: dict[int, Observation]) -> list[Answer]:
        seen = list(observations.values())
        photos = [Example(self.entries[index].file, one.preview.digest) for index, one in observations.items()]
        sketches = [one.preview.sketch for one in seen]
        learned = learned_from(self.model, photos, sketches, lambda positions: [seen[at].whole for at in positions])
        answers = zip(answers_to(self.model, seen, self.find), learned.tolist(), strict=True)
        return [replace(answer, learned=True) if is_learned else answer for answer, is_learned in answers]

    def _observe(
        self, indices: Sequence[int], find: bool, previews: Store[Preview], observer: Observer, on_progress: OnProgress
    ) -> None:
        def attempt(index: int) -> Answer:
            entry = self.entries[index]
            try:
                preview = previews.get([key := entry.cache_key]).get(key)
                seen = observer.observe(entry.file, find, preview)
            except FileError as error:
                return Answer(None, str(error))
            if seen.preview != preview:
                previews.put(key, seen.preview, private=entry.file.in_memory)
            return self._answers({index: seen})[0]

        readiness.make_ready([*self.model.extractors, *[DETR] * find], on_progress)
        message, total = "Finding each aircraft" if find else "Identifying", len(self.entries)
        on_progress(message, total - len(indices), total)
        with closing(in_order(attempt, indices)) as answers:
            for done, (index, answer) in enumerate(zip(indices, answers, strict=True), total - len(indices) + 1):
                self.answers[index] = answer
                on_progress(message, done, total)

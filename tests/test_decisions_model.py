"""Random steps, undos, restarts and moves, held against a simple model of what the user has said."""

import os
import shutil
import tempfile
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from core.curation import corrections, edits
from core.curation.said import Said
from core.datasets import record
from core.datasets.dataset import open_dataset
from core.datasets.decisions import ledger
from core.datasets.decisions.steps import Subject
from core.datasets.reasons import Reason
from core.datasets.split import Plan
from core.embeddings.example import Example
from core.media.files import File
from core.models.card import Card, Training
from core.training.recipes import STANDARD
from tests.support.pictures import shot
from tests.support.steps import every_row, redo, undo

# Photo n is in this class folder; "" is loose, and None is outside the dataset.
FOLDERS = ["a"] * 6 + ["b"] * 6 + [""] * 2 + [None] * 4
# Bursts run across classes, and from photos inside to those outside.
SECONDS = [0, 2, 10, 20, 30, 40, 1, 11, 21, 31, 41, 50, 12, 55, 22, 32, 42, 51]
CONTENT = [shot(n, second) for n, second in enumerate(SECONDS)]
FILES = [File(f"{n}.jpg", content) for n, content in enumerate(CONTENT)]
NUMBER = {file.digest(): n for n, file in enumerate(FILES)}
TWIN = 3  # has an exact copy

photos = st.lists(st.integers(0, len(FILES) - 1), min_size=1, max_size=5, unique=True)
classes = st.sampled_from(["a", "b", "c"])


def meaning(number, said):
    """A photo's class ("" if unsorted, None if it is not in the dataset), and whether it is left out."""
    label, is_out = FOLDERS[number], False
    for kind, value in said:
        if kind == "renamed":
            label = value[1] if label == value[0] else label
        elif kind in ("added", "taught") or (kind == "filed" and label is not None):
            label, is_out = value, is_out and kind == "filed"
        elif kind == "noted" and label:
            label = value
        elif kind == "out" and label is not None:
            is_out = value
    return label, is_out


def after(said, news):
    """A correction replaces the one before it, and goes on teaching if that did."""
    corrections = ("taught", "noted", "replaced")
    if news == [("removed", None)]:
        first = next((n for n, (kind, _) in enumerate(said) if kind in corrections), len(said))
        return [*said[:first], *(one for one in said[first:] if one[0] not in (*corrections, "filed"))]
    if news and news[0][0] in corrections:
        news = [("taught", news[0][1])] if any(kind == "taught" for kind, _ in said) else news
        said = [("replaced", None) if one[0] in corrections else one for one in said]
    return [*said, *news]


class User(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp(dir=os.environ["PLANESPOTTER_CACHE"])).resolve()
        os.environ["PLANESPOTTER_HOME"], self.root = str(self.top / "home"), self.top / "set"
        for n, folder in [(n, folder) for n, folder in enumerate(FOLDERS) if folder is not None]:
            (self.root / folder).mkdir(parents=True, exist_ok=True)
            for name in (f"{n}.jpg", *["twin.jpg"] * (n == TWIN)):
                (self.root / folder / name).write_bytes(CONTENT[n])
        run = Training(str(self.root), "set", Plan(), STANDARD.defaults, [], 0, 0, 0, 0, False)
        self.card = Card("m", "m", "2100-01-01T00:00:00+00:00", [], [], training=run)
        self.said, self.earlier, self.later = [[] for _ in FILES], [], []
        self.dataset = open_dataset(self.root)

    def seen(self):
        rows = every_row(self.dataset).fillna({"split": ""})
        return self.dataset.plan, sorted(rows[["id", "file", "label", "split", "reason"]].to_numpy().tolist())

    def rows(self, numbers):
        rows = every_row(self.dataset)
        return rows[rows["digest"].map(NUMBER).isin(numbers)]

    def step(self, action, numbers=(), says=(), keeps_test_part=False):
        before, tested = (deepcopy(self.said), self.seen()), set(self.dataset.part("test")["id"])
        with suppress(edits.Unchanged):
            action()
        steps, self.dataset = len(self.dataset.history.done), open_dataset(self.root, before_edit=self.dataset)
        assert len(self.dataset.history.done) - steps in (0, 1)
        if len(self.dataset.history.done) > steps:
            self.earlier, self.later = [*self.earlier, before], []
            named = [photo.digest for c in self.dataset.history.done[-1].changes for photo in getattr(c, "photos", ())]
            for n in numbers:
                was = meaning(n, self.said[n])
                now = after(self.said[n], says)
                if not named or FILES[n].digest() in named:
                    self.said[n] = now
                else:  # it was passed over as being so already
                    assert meaning(n, now) == was
        else:
            assert all(meaning(n, after(self.said[n], says)) == meaning(n, self.said[n]) for n in numbers)
        assert not keeps_test_part or tested <= set(self.dataset.part("test")["id"])

    @rule(numbers=photos, label=classes, teach=st.booleans(), box=st.sampled_from([None, (5, 5, 60, 50)]))
    def correct(self, numbers, label, teach, box):
        wanted = [
            (FILES[n], Subject(Example(FILES[n], FILES[n].digest(), box).id, f"{n}.jpg", True), label) for n in numbers
        ]
        says = [("taught" if teach else "noted", label)]
        self.step(lambda: corrections.say(Said(self.card), wanted, teach), numbers, says, True)
        assert all(Said(self.card).label(subject) == label for _, subject, _ in wanted)

    @rule(number=st.integers(0, len(FILES) - 1))
    def remove_a_correction(self, number):
        subject = Subject(FILES[number].digest(), is_main=True)
        self.step(lambda: corrections.withdraw(Said(self.card), subject), [number], [("removed", None)])
        assert not corrections.can_withdraw(Said(self.card), subject)

    @rule(numbers=photos, label=classes)
    def relabel(self, numbers, label):
        says = [("filed", label), ("out", False)]
        self.step(lambda: edits.relabel(self.dataset, self.rows(numbers), label), numbers, says)

    @rule(numbers=photos, label=classes)
    def add(self, numbers, label):
        self.step(lambda: edits.add(self.dataset, [FILES[n] for n in numbers], label), numbers, [("added", label)])

    @rule(numbers=photos, out=st.booleans())
    def leave_out_or_bring_back(self, numbers, out):
        action = edits.leave_out if out else edits.bring_back
        self.step(lambda: action(self.dataset, self.rows(numbers)), numbers, [("out", out)])

    @rule(old=classes, new=classes)
    def rename_or_merge(self, old, new):
        self.step(lambda: edits.rename_class(self.dataset, old, new), range(len(FILES)), [("renamed", (old, new))])

    @rule(plan=st.sampled_from([Plan(), Plan(0.2, 0.3, 1), Plan(0, 0.5, 2)]))
    def change_the_split(self, plan):
        self.step(lambda: edits.set_plan(self.dataset, plan))

    def go(self, move, source, target):
        target.append((self.said, self.seen()))
        move(self.root)
        (self.said, seen), self.dataset = source.pop(), open_dataset(self.root, before_edit=self.dataset)
        assert self.seen() == seen

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.go(undo, self.earlier, self.later)

    @precondition(lambda self: self.later)
    @rule()
    def redo(self):
        self.go(redo, self.later, self.earlier)

    @rule(moved=st.sampled_from(["nothing", "dataset", "workspace"]))
    def restart(self, moved):
        seen, elsewhere = self.seen(), Path(tempfile.mkdtemp(dir=self.top)) / "moved"
        if moved == "dataset":
            self.root = self.root.rename(elsewhere)
        elif moved == "workspace":
            os.environ["PLANESPOTTER_HOME"] = str(shutil.move(os.environ["PLANESPOTTER_HOME"], elsewhere))
        ledger._read.cache_clear()
        self.dataset = open_dataset(self.root)
        assert self.seen() == seen and len(record.ledger(self.root).history.undone) == len(self.later)

    @invariant()
    def each_photo_has_the_one_class_that_the_user_gave_it_or_a_reason(self):
        rows = every_row(self.dataset)
        assert not {Reason.TWO_CLASSES, Reason.UNTAUGHT} & set(rows["reason"])
        assert set(self.dataset.left_out["file"]) <= set(self.dataset.skipped["file"])
        for number, said in enumerate(self.said):
            (label, is_out), its = meaning(number, said), self.rows([number])
            assert its["label"].tolist() == ([] if label is None else [label] * (1 + (number == TWIN)))
            assert label is None or (its["reason"] == Reason.BY_USER).all() == is_out


def test_the_record_keeps_exactly_what_the_user_said():
    run_state_machine_as_test(User, settings=settings(max_examples=8, stateful_step_count=14))

"""What users stored with release 0.3.0 opens whole."""

import json
import os
from pathlib import Path

import pytest

from core.background import jobs
from core.curation.said import Said
from core.datasets import builtin, managed, record
from core.datasets.dataset import open_dataset
from core.datasets.decisions.steps import Subject
from core.datasets.split import Plan
from core.exchange import sharing
from core.media.files import File
from core.models import library
from core.progress import quietly
from core.recognition import last_folder
from core.training.points import history
from core.training.start import resume
from tests.support import stored
from tests.support.steps import undo

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the fixture holds POSIX paths")


@pytest.fixture
def top(tiny_networks, tmp_path, monkeypatch):
    stored.unpack("0.3.0", top := tmp_path.resolve())
    monkeypatch.setenv("PLANESPOTTER_HOME", str(top / "home"))
    return top


@pytest.fixture
def before(top):
    return json.loads((top / "said.json").read_bytes())


def corrected(top, card):
    return [Said(card).label(Subject(File.at(top / f"asked/{n}.jpg").digest(), is_main=True)) for n in range(3)]


def test_datasets_keep_their_photos_labels_and_split_and_the_model_its_answers(top, before):
    now = stored.what_it_says(top, before["datasets"])
    for root, was in before["datasets"].items():
        assert [now["datasets"][root][key] for key in ("classes", "examples")] == [was["classes"], was["examples"]]
        assert [one["file"] for one in now["datasets"][root]["skipped"]] == [one["file"] for one in was["skipped"]]
    assert len(before["answers"]["photos"]) == 8
    for answer, was in zip(now["answers"]["photos"], before["answers"]["photos"], strict=True):
        close = {key: pytest.approx(was[key], abs=0.01) for key in ("confidence", "top")}  # processors differ a little
        assert answer == was | close


def test_names_edits_corrections_and_the_last_run_are_still_there(top, before):
    made, dropped, colours, _ = roots = list(map(Path, before["datasets"]))
    assert list(map(builtin.title, roots)) == ["My classes", "trip", "colours", "Photos I corrected"]
    assert record.recent() == [colours, dropped, made] and len(managed.every()) == 3
    assert record.ledger(made).history.named_classes == ["red", "green", "Bleu é", "still empty"]
    assert record.plan(colours) == Plan(0.1, 0.3, 7)
    (card,) = library.cards()
    assert corrected(top, card) == ["crimson", "red", None]
    assert last_folder.recall() == last_folder.LastFolder(card.id, False, [], str(top / "asked"))
    status = jobs.latest(jobs.Kind.TRAIN).status()
    assert (status.result, history(status)) == (card.id, card.training.history)
    assert library.load(sharing.read(top / "colours.planespotter", "", quietly)).card.classes == card.classes
    undo(colours)
    assert corrected(top, card) == [None, "red", None]
    assert library.load(resume(jobs.latest(jobs.Kind.TRAIN)).wait(quietly)).card.training.tested == card.training.tested


def test_it_opens_whole_although_it_and_a_dataset_were_moved_before_the_upgrade(top, before, monkeypatch):
    monkeypatch.setenv("PLANESPOTTER_HOME", str(home := (top / "home").rename(top / "new home")))
    (top / "colours").rename(top / "renamed")
    for root, was in before["datasets"].items():
        now = Path(root.replace(str(top / "home"), str(home)).replace(str(top / "colours"), str(top / "renamed")))
        assert open_dataset(now).counts.sum(axis=1).to_dict() == was["classes"]
    (card,) = library.cards()
    assert all(source.read() for source in library.examples(card.id)["source"])
    assert len(record.recent()) == 3 and corrected(top, card) == ["crimson", "red", None]


def test_datasets_that_shared_a_name_are_told_apart(top, before):
    for file in top.glob("home/datasets/*/title.json"):
        file.write_text(file.read_text().replace("trip", "My classes"))
    assert [builtin.title(Path(root)) for root in before["datasets"]][:2] == ["My classes", "My classes 2"]

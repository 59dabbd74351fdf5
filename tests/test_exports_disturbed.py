"""Exports, imports and measurements that are interrupted, or that lack some of their photos."""

import json
import shutil
import zipfile
from types import SimpleNamespace

import pytest

from core import cli
from core.background import jobs
from core.exchange import export, importing, sharing
from core.models import library
from core.progress import quietly
from core.reports import results_file, robustness
from core.reports.results import results
from core.storage import documents, workspace


def ctrl_c(*progress):
    raise KeyboardInterrupt


def once(action):
    """Progress that acts the first time that it is reported."""
    waiting = [action]
    return lambda *progress: waiting and waiting.pop()()


@pytest.fixture
def movable(model, colours, tmp_path):
    """The model's photos, in a copy that a test may change."""
    copy, file = shutil.copytree(colours, tmp_path / "photos"), library.folder(model.card.id) / library.EXAMPLES
    stored = documents.read(file, dict)
    documents.write(file, stored | {"path": [str(copy / name) for name in stored["file"]]})
    return copy


def test_ctrl_c_ends_an_export_and_leaves_the_earlier_file(model, tmp_path):
    (target := tmp_path / "keep.keras").write_bytes(b"my earlier file")
    with pytest.raises(KeyboardInterrupt):
        export.export(model.card.id, target, ctrl_c)
    assert jobs.latest(jobs.Kind.EXPORT).status().state == jobs.State.STOPPED
    assert (list(tmp_path.iterdir()), target.read_bytes()) == ([target], b"my earlier file")


def test_a_worker_that_outlives_its_command_replaces_nothing(model, tmp_path):
    def as_if_killed(*progress):
        jobs.latest(jobs.Kind.EXPORT).wait(quietly)
        raise KeyboardInterrupt

    (target := tmp_path / "keep.planespotter").write_bytes(b"my earlier file")
    with pytest.raises(KeyboardInterrupt):
        export.export(model.card.id, target, as_if_killed)
    assert target.read_bytes() == b"my earlier file"


def test_a_worker_that_nobody_waits_for_clears_up_and_only_its_own_folder(model, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "launcher_lives", lambda: False)
    for folder in (tmp_path / ".0123abcd-export", tmp_path / "export"):
        folder.mkdir()
        export.export_job(export.Request(model.card.id, folder / "a.planespotter"), SimpleNamespace(progress=quietly))
    assert list(tmp_path.iterdir()) == [tmp_path / "export"]


def test_ctrl_c_ends_an_import(model, tmp_path):
    sharing.write(model.card, file := tmp_path / "sent.planespotter", False, quietly)
    with pytest.raises(KeyboardInterrupt):
        importing.import_model(file, None, ctrl_c)
    assert jobs.latest(jobs.Kind.IMPORT).status().state == jobs.State.STOPPED
    assert library.cards() == [model.card]


@pytest.mark.parametrize("change", ["rename", "delete"])
def test_a_download_follows_what_happens_to_its_model_meanwhile(model, change):
    def meanwhile():
        jobs.latest(jobs.Kind.EXPORT).wait(quietly)  # so that it has already written the old name
        library.rename(model.card.id, "Paint") if change == "rename" else library.delete(model.card.id)

    export.make_download(model.card, sharing.SUFFIX, False, once(meanwhile))
    left = [file for file in workspace.home("exports").rglob("*") if file.is_file()]
    assert left == [export.download_file(model.card, sharing.SUFFIX, False)] * (change == "rename")
    for file in left:
        with zipfile.ZipFile(file) as archive:
            assert json.loads(archive.read(library.CARD))["name"] == "Paint"


def test_an_export_names_the_photos_that_it_lacks(model, movable, tmp_path, capsys):
    gone, changed = sorted(movable.glob("red/*"))[:2]
    gone.unlink()
    changed.write_bytes(b"something else")
    assert cli.main(["export", "colours", "--output", str(tmp_path / "sent.planespotter"), "--with-photos"]) == 0
    said = capsys.readouterr().err
    assert "lacks 2 of the 60 photos" in said and f"red/{gone.name}" in said and f"red/{changed.name}" in said


@pytest.mark.parametrize("sample", [100, 2])
def test_hard_conditions_name_the_photos_that_they_lack_until_those_are_back(model, movable, monkeypatch, sample):
    monkeypatch.setattr(robustness, "SAMPLE", sample)
    name = results(model.card).photos.sample(frac=1, random_state=0)["file"].iloc[0]
    away = (movable / name).rename(movable / "away")
    robustness.measure(model, quietly)
    assert f"leaves out 1 test photo that had moved or changed: {name}." in results_file.as_html(model.card)
    away.rename(movable / name)
    robustness.measure(model, quietly)
    assert robustness.outcomes(model.card) and not robustness.photos_left_out(model.card)

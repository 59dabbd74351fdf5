"""A dataset keeps its id, and so all that the user decided, wherever it or the workspace goes."""

import shutil

import pytest

from core.curation import edits
from core.datasets import managed, places, record
from core.datasets.dataset import open_dataset
from core.errors import UserError
from core.media.files import File
from core.models import library
from core.progress import quietly
from core.storage import workspace
from core.training.recipes import STANDARD
from core.training.start import is_about, start_training
from tests.support.pictures import encoded, scene, write_classes
from tests.support.steps import on, state

EDITED = {"a": 9, "b": 11, "new": 1}


def sizes(root):
    return open_dataset(root).counts.sum(axis=1).to_dict()


@pytest.fixture
def root(tmp_path):
    root = write_classes(tmp_path / "set", {"a": 10, "b": 10})
    on(root, edits.relabel, "file == 'a/photo0.jpg'", "b")
    edits.add(open_dataset(root), [File("1.jpg", encoded(scene(900)))], "new")
    record.remember(root)
    assert sizes(root) == EDITED
    return root


def test_a_renamed_folder_is_known_by_its_photos_and_its_model_follows(root, tiny_networks):
    job = start_training(open_dataset(root), STANDARD.settings(epochs=1))
    card, parts = library.load(job.wait(quietly)).card, state(root, "split")
    moved = root.rename(root.with_name("renamed"))
    assert record.lost() == [root]
    assert (sizes(moved), state(moved, "split")) == (EDITED, parts)
    assert (record.recent(), record.lost(), card.training.dataset_root) == ([moved], [], moved)
    assert is_about(job, moved) and not is_about(job, managed.blank())
    assert all(source.read() for source in library.examples(card.id)["source"])
    write_classes(root, {"x": 3, "y": 3}, first_seed=300)
    assert sizes(root) == {"x": 3, "y": 3} and card.training.dataset_root == moved


def test_other_photos_at_its_old_path_do_not_inherit_it(root):
    moved = root.rename(root.with_name("renamed"))
    assert sizes(write_classes(root, {"a": 3, "b": 3}, first_seed=300)) == {"a": 3, "b": 3}
    assert [lost.name for lost in record.lost()] == ["set (earlier)"] and sizes(moved) == EDITED


def test_a_copy_is_its_own_dataset_unless_it_stood_in_for_one_that_was_away(root):
    copy, backup = (shutil.copytree(root, root.with_name(name)) for name in ("copy", "backup"))
    assert sizes(copy) == {"a": 10, "b": 10}
    away = root.rename(root.with_name("away"))
    assert sizes(backup) == EDITED
    assert sizes(away.rename(root)) == EDITED


def test_a_part_of_a_lost_dataset_is_not_taken_for_it_unless_the_user_says_so(root):
    moved = root.rename(root.with_name("renamed"))
    for file in (*sorted(moved.glob("a/*"))[4:], *sorted(moved.glob("b/*"))[4:]):
        file.unlink()
    assert sizes(moved) == {"a": 4, "b": 4}
    with pytest.raises(UserError, match="None of its photos"):
        places.move(places.id_of(root), write_classes(root.with_name("other"), {"x": 3}, first_seed=300))
    places.move(places.id_of(root), moved)
    assert sizes(moved) == {"a": 3, "b": 5, "new": 1}


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_the_workspace_can_be_moved_or_copied(root, tmp_path, monkeypatch, carry):
    made = managed.blank()
    edits.add(open_dataset(made), [File("1.jpg", encoded(scene(1)))], "mine")
    record.remember(made)
    assert sizes(made) == {"mine": 1}
    monkeypatch.setenv("PLANESPOTTER_HOME", str(home := carry(workspace.home(), tmp_path / "elsewhere")))
    made_now, _ = record.recent()
    assert (open_dataset(made_now).name, sizes(made_now), sizes(root)) == ("My classes", {"mine": 1}, EDITED)
    for dataset in map(open_dataset, (made_now, root)):
        assert all(file.content.is_relative_to(home) for file in dataset.examples.query("is_added")["source"])

"""Keeping models, and the Results and Models pages."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.background import jobs, tasks
from core.errors import UserError
from core.exchange import export, sharing
from core.models import disk_usage, library, ready_made
from core.models.choice import Choice
from core.progress import quietly
from core.recognition import last_folder
from core.recognition.answer import guess_image
from core.reports import answer_files, answers, results_file
from core.storage import caches, documents, workspace
from core.training import retraining
from pages.parts.identify import current_photos
from pages.parts.models import actions
from tests.support.made_up import made_up_model, random_answers
from tests.support.pictures import scene

PAGES = Path(__file__).parent.parent / "pages"
ODD = "a_*b*_[c](d) <b>"


def page(name, address=(), **state):
    test = AppTest.from_string("import app; app.main()", default_timeout=60)
    for key, value in state.items():
        test.session_state[key] = value
    test.switch_page(str(PAGES / f"{name}.py")).query_params.update(address)
    test.run()
    assert not test.exception
    return test


def twin(model):
    shutil.copytree(library.folder(model.card.id), library.folder("twin"))
    library.rename("twin", "twin")


def test_rename(model):
    twin(model)
    library.rename(model.card.id, f"  {ODD} ")
    assert library.find(ODD).id == model.card.id
    for name, reason in (("TWIN", "already"), (" ", "1 to 80"), ("x" * 81, "1 to 80")):
        with pytest.raises(UserError, match=reason):
            library.rename(model.card.id, name)


def test_no_model_has_the_ready_made_models_name(model):
    with pytest.raises(UserError, match="already"):
        library.rename(model.card.id, ready_made.NAME.upper())
    assert library.free_name(ready_made.NAME) == f"{ready_made.NAME} 2"
    documents.write(library.folder(model.card.id) / library.CARD, replace(model.card, name=ready_made.NAME))
    assert [card.name for card in library.cards()] == [f"{ready_made.NAME} (yours)"]


@pytest.mark.parametrize(
    ("spoil", "name", "reason"),
    [
        (lambda card: card[:200], "colours", "damaged"),
        (lambda card: card.replace(b'"created": "', b'"created": "?'), "colours", "damaged"),
        (lambda card: card.replace(b'"format": 1', b'"format": 99'), "colours", "Update the app"),
        (lambda card: b"", "Model 20", "damaged"),
    ],
)
def test_a_model_that_cannot_be_opened_is_named_with_the_reason(model, spoil, name, reason):
    file = library.folder(model.card.id) / library.CARD
    file.write_bytes(spoil(file.read_bytes()))
    (broken,) = library.unusable()
    assert not library.cards() and broken.name.startswith(name)
    with pytest.raises(UserError, match=reason):
        library.find(broken.name)


def test_pages_show_a_damaged_model_and_can_delete_it(model):
    (library.folder(model.card.id) / library.TEST).write_bytes(b"cut")
    with pytest.raises(UserError, match="damaged"):
        library.test_answers(model.card.id)
    (library.folder(model.card.id) / library.CARD).unlink()
    assert "cannot be opened" in page("results").caption[0].value
    test = page("models")
    assert "are damaged" in test.caption[0].value
    test.button(f"delete-{model.card.id}").click().run()
    next(button for button in test.button if button.label == "Delete for good").click().run()
    assert not library.folder(model.card.id).exists()


def test_delete_says_that_photos_which_came_with_a_model_go_with_it(model, tmp_path):
    sharing.write(model.card, file := tmp_path / "sent.planespotter", True, quietly)
    for model_id, said in (
        (model.card.id, "own photos stay"),
        (sharing.read(file, "", quietly), "60 photos that came"),
    ):
        assert any(said in text.value for text in page("models", model_action=("Delete", model_id)).markdown)


def test_delete_takes_its_exports_and_leaves_the_photos(model, colours):
    twin(model)
    library.exports(model.card.id).mkdir()
    library.delete(model.card.id)
    library.delete(model.card.id)  # from a second tab
    assert [card.name for card in library.cards()] == ["twin"]
    assert not list(workspace.home().rglob(f"*{model.card.id}"))
    assert len(list(colours.glob("*/*"))) == 60


def test_freeing_space_leaves_models_working(model, monkeypatch):
    (read,) = (use for use in disk_usage.uses() if use.folders == (caches.EMBEDDINGS.file.parent,))
    assert read.size > 0
    with monkeypatch.context() as patch:
        patch.setattr(jobs.Job, "is_running", lambda job: True)
        with pytest.raises(UserError, match="at work"):
            disk_usage.free(read)
    disk_usage.free(read)
    disk_usage.free(disk_usage.uses()[0])
    assert read.size == 0
    assert guess_image(library.load(model.card.id), scene(900)).predicted == "red"


def test_train_again_keeps_the_settings_and_the_old_model(model):
    run = replace(model.card.training, settings=replace(model.card.training.settings, epochs=2, seed=5))
    again = library.load(retraining.train_again(replace(model.card, training=run), quietly).wait(quietly)).card
    assert (again.name, again.training.settings, again.training.plan) == ("colours 2", run.settings, run.plan)
    assert len(library.cards()) == 2
    gone = replace(run, dataset=f"{run.dataset} gone", dataset_id="")
    with pytest.raises(UserError, match="no longer at"):
        retraining.train_again(replace(model.card, training=gone), quietly)


@pytest.mark.parametrize("name", ["results", "models"])
def test_empty_pages_point_to_training(name):
    assert [button.label for button in page(name).button] == ["Train a model"]


def test_results_shows_the_chosen_model_or_else_the_newest(model, colours):
    other = made_up_model(list("abcd"), *random_answers(4, 50), sorted(colours.glob("red/*")))
    assert page("results", model=model.card.id).header[0].value == model.card.training.score_sentence
    test = page("results", model="ready-made")
    assert test.header[0].value == other.training.score_sentence
    assert test.selectbox[0].select(model.card.id).run().session_state["model"] == model.card.id


def test_results_keeps_its_model_through_a_reload(model, colours):
    other = made_up_model(list("abcd"), *random_answers(4, 50), sorted(colours.glob("red/*")))
    address = dict(page("results", model=model.card.id).query_params)
    assert page("results", address).header[0].value == model.card.training.score_sentence
    library.delete(model.card.id)
    test = page("results", address)
    assert test.header[0].value == other.training.score_sentence and "deleted" in test.info[0].value


def test_the_report_gives_the_pages_advice(colours):
    truth, shares = random_answers(4, 200)
    for given in (np.eye(4)[truth], shares):
        card = made_up_model(list("abcd"), truth, given, sorted(colours.glob("red/*")))
        card = replace(card, training=replace(card.training, dataset=str(colours)))
        documents.write(library.folder(card.id) / library.CARD, card)
    tip = "Use the model “Made up” instead"
    assert any(tip in text.value for text in page("results").markdown) and tip in results_file.as_html(card)


def test_identifys_report_follows_a_rename(model, colours):
    last_folder.remember(str(colours / "red"), Choice.of(model, find=False))
    test = page("identify")
    library.rename(model.card.id, "Paint")
    identification = test.run().session_state[current_photos.HELD]
    tasks.of_app.find(current_photos.TOPIC, identification).result()
    tasks.of_app.forget(current_photos.TOPIC)
    assert "Answers from Paint" in answer_files.as_html(identification, answers.report(identification, None))


def test_a_download_that_lacks_photos_says_so_and_can_be_made_again(model):
    (file := export.download_file(model.card, sharing.SUFFIX, True)).parent.mkdir()
    sharing.write(model.card, file, False, quietly)
    test = page("models", model_action=("Export", model.card.id)).checkbox[0].check().run()
    assert "lacks 60 of the 60 photos" in test.warning[0].value
    next(button for button in test.button if button.label == "Make it again").click().run()
    tasks.of_app.find(actions.EXPORTING, file).result()
    assert not test.run().warning and not test.error


def test_a_model_from_the_classic_script_has_a_row_and_no_results(model):
    card = replace(model.card, training=None, imported=model.card.created)
    documents.write(library.folder(card.id) / library.CARD, asdict(card))
    assert "No score" in [caption.value for caption in page("models").caption]
    assert [button.label for button in page("results").button] == ["Identify photos"]


def test_in_a_browser(model, colours, browser):
    classes = [ODD, *(f"Type {n}" for n in range(1, 90))]
    made_up_model(classes, *random_answers(90, 8000), sorted(colours.glob("*/*")))
    visit = browser()
    visit.page.goto("/results")
    visit.see("All 90").click()
    visit.page.locator('[data-cell="0,1"]').click()
    visit.see(f"{ODD} taken for Type 1")
    assert visit.page.locator(".matrix tbody tr").count() == 90

    visit.page.get_by_role("link", name="Models").click()
    visit.press("More")
    visit.see("Delete").click()
    visit.see("gone for good")
    assert len(library.cards()) == 2
    visit.press("Delete for good")
    visit.page.get_by_text("Made up").first.wait_for(state="detached")

    visit.press("Export")
    visit.press("Make the file")
    with visit.page.expect_download() as download:
        visit.see("Download (").click()
    visit.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    visit.page.get_by_role("tab", name="Import").click()
    visit.drop([(download.value.suggested_filename, download.value.path().read_bytes())])
    visit.press("Import this model")
    visit.see("Imported “colours 2”")
    visit.page.get_by_role("tab", name="Compare").click()
    visit.see("are level")

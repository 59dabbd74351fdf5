"""The figures, the advice, the hard conditions and the comparison."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from core.errors import UserError
from core.models import library
from core.models.card import Epoch
from core.models.head import Head
from core.progress import quietly
from core.reports import results as results_module
from core.reports import robustness
from core.reports.advice import advice
from core.reports.comparison import compare
from core.reports.conditions import CONDITIONS
from core.reports.results import Score, results
from core.storage import documents, workspace
from core.training.recipes import STANDARD
from tests.support.made_up import made_up_model, random_answers
from tests.support.pictures import reference_picture, write_classes


@pytest.fixture
def answered(colours):
    def save(classes, truth, shares, taught=0):
        return results(made_up_model(classes, np.array(truth), shares, sorted(colours.glob("red/*"))[:3], taught))

    return save


@pytest.fixture
def from_matrix(answered):
    def save(counts):
        truth, said = np.repeat(np.indices(np.shape(counts)).reshape(2, -1), np.ravel(counts), axis=1)
        shares = np.eye(len(counts))[said] * 0.5 + 0.5 / len(counts)
        return answered(list("ABCD")[: len(counts)], truth, shares, taught=40 * len(counts))

    return save


def changed(found, **fields):
    return replace(found, card=replace(found.card, training=replace(found.card.training, **fields)))


def actions(found):
    return [tip.action for tip in advice(found)]


@pytest.mark.parametrize(("classes", "photos"), [(2, 9), (90, 40), (90, 8000)])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_figures_match_scikit_learn(answered, monkeypatch, classes, photos):
    truth, shares = random_answers(classes, photos)
    found, said, labels = answered([str(n) for n in range(classes)], truth, shares), shares.argmax(1), range(classes)
    precision, recall, _, support = metrics.precision_recall_fscore_support(truth, said, labels=labels, zero_division=0)

    assert found.score.share == pytest.approx(metrics.accuracy_score(truth, said))
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, said))
    assert (found.confusion == metrics.confusion_matrix(truth, said, labels=labels)).all()
    assert {i: (s.share, s.photos) for i, s in found.by_class.items()} == {
        i: (recall[i], support[i]) for i in labels if support[i]
    }
    assert [found.precision(i).share for i in labels] == pytest.approx(precision)
    monkeypatch.setattr(results_module, "BANDS", tuple(np.linspace(0, 1, 6)))  # it knows only even bands
    right, claimed = calibration_curve(truth == said, shares.max(1), n_bins=5, pos_label=True)
    assert [band.score.share for band in found.bands[::-1]] == pytest.approx(right)
    assert [band.confidence for band in found.bands[::-1]] == pytest.approx(claimed, abs=1e-5)


@pytest.mark.parametrize(("right", "photos"), [(0, 1), (10, 10), (266, 294), (430, 800)])
def test_margin_and_sign_test_match_scipy(right, photos):
    test = binomtest(right, photos)
    assert Score(right, photos).interval == pytest.approx(tuple(test.proportion_ci(method="wilson")), abs=1e-6)
    assert robustness.sign_test(right, photos - right) == pytest.approx(test.pvalue)


def test_pairs_cells_and_mistakes(from_matrix):
    found = from_matrix([[9, 0, 0, 0], [0, 5, 0, 1], [2, 0, 5, 0], [0, 3, 0, 5]])
    assert [(p.first, p.second, p.forth, p.back) for p in found.pairs] == [(3, 1, 3, 1), (2, 0, 2, 0)]
    assert found.most_confused(2) == [1, 3]
    assert found.behind(3, 1)["label"].tolist() == ["D"] * 3
    assert len(found.mistakes) == 6


def test_advice_names_the_weak_class_its_shortage_and_its_rival(from_matrix):
    found = replace(from_matrix([[40, 0, 0], [0, 40, 0], [0, 15, 25]]), taught=np.array([40, 40, 6]))
    tips = {tip.action: tip.reason for tip in advice(found)}
    assert "25 of 40 for C" in tips["Add photos of C."]
    assert "only 6 of C" in tips["Add photos of C."]
    assert "15 times" in tips["Look at C and B."]


@pytest.mark.parametrize(
    ("epochs", "action"),
    [
        ([(50, 1.0, 0.6), (100, 1.0, 0.8)], "More photos would probably help."),
        ([(50, 1.0, 0.8), (100, 1.0, 0.8)], "More photos of the same kind may add little."),
        ([(100, 0.7, 0.5), (100, 0.99, 0.6)], "More photos would probably help."),
        ([(100, 0.5, 0.5), (100, 0.7, 0.68)], "Train for more epochs."),
    ],
)
def test_advice_reads_the_curves(from_matrix, epochs, action):
    history = [Epoch(n, photos, 0.1, 1, own, 1, new, True) for n, (photos, own, new) in enumerate(epochs, 1)]
    assert action in actions(changed(from_matrix([[40, 10], [10, 40]]), history=history))


def test_advice_on_recipes(from_matrix):
    quick = changed(from_matrix([[40, 10], [10, 40]]), dataset="/photos")
    assert "Try the Standard recipe." in actions(quick)
    better = replace(changed(quick, right=97, settings=STANDARD.defaults).card, name="Better")
    documents.write(library.folder(better.id) / library.CARD, better)
    assert actions(quick)[0] == "Use the model “Better” instead."
    assert actions(from_matrix([[50, 0], [0, 50]])) == ["Try it on photos from somewhere else."]
    assert actions(from_matrix([[180, 0], [20, 0]])) == ["Don't rely on this model.", "Try the Standard recipe."]
    assert "Take the score lightly." in actions(from_matrix([[3, 0], [0, 3]]))


@pytest.mark.parametrize("condition", CONDITIONS, ids=lambda condition: condition.key)
def test_each_condition_alters_any_photo_in_the_same_way_each_time(condition):
    photo = Image.fromarray(reference_picture(200, 140))
    assert condition.apply(photo).tobytes() == condition.apply(photo).tobytes() != photo.tobytes()
    assert {condition.apply(photo.resize(size)).mode for size in [(1, 1), (448, 2), (3, 448)]} == {"RGB"}


def test_a_model_of_colours_is_tripped_by_losing_them_and_not_by_blur(model):
    assert robustness.outcomes(model.card) == []
    robustness.measure(model, quietly)
    found = {trip.condition.key: trip for trip in robustness.outcomes(model.card)}
    assert found["unchanged"].score == results(model.card).score
    assert found["grey"].is_clear
    assert found["grey"].said != found["grey"].truth
    assert not found["blur"].is_clear
    assert len({trip.picture for trip in found.values()}) == len(CONDITIONS) + 1


def test_conditions_need_the_photos(model):
    file = library.folder(model.card.id) / library.EXAMPLES
    stored = documents.read(file, dict)
    documents.write(file, stored | {"path": [f"{path}.gone" for path in stored["path"]]})
    with pytest.raises(UserError, match="not where they were"):
        robustness.measure(model, quietly)


def rival_of(model, table, head):
    rival = replace(model, card=replace(model.card, id=workspace.new_id(), name="rival"), head=head)
    return library.load(library.save(rival, table, np.empty(0, int), np.empty((0, 3))).id)


def test_comparison_scores_only_what_none_of_them_learned_from(model):
    table = library.examples(model.card.id).copy()
    tests = table.index[table["split"] == "test"]
    table.loc[tests[:2], "split"] = "train", "validation"
    (kernel, bias), count = model.head.layers[0], len(tests) - 2
    compared = compare([rival_of(model, table, Head(((-kernel, -bias),))), model], None, quietly)
    assert compared.scores == [Score(0, count), Score(count, count)]
    assert compared.remarks == ["Not scored: 2 photos that one of the models learned from."]
    assert compared.verdict.endswith("colours is clearly the best.")
    assert compared.disputed.all()


def test_comparison_does_not_vouch_for_a_model_with_no_record_of_its_photos(model):
    kernel, bias = model.head.layers[0]
    worse = rival_of(model, library.examples(model.card.id), Head(((-kernel, -bias),)))
    classic = replace(model, card=replace(model.card, training=None, imported=model.card.created))
    verdict = compare([worse, classic], None, quietly).verdict
    assert verdict.endswith("photos that colours may have learned from, colours scores highest.")


def test_comparison_on_a_folder(model, tmp_path):
    table = library.examples(model.card.id)
    folder = write_classes(tmp_path / "new", {"RED": 2, "green": 2, "blue": 1, "yellow": 1}, first_seed=500)
    shutil.copy(table[table["split"] == "train"]["source"].iloc[0].content, folder / "blue")
    (folder / "green" / "broken.jpg").write_bytes(b"")
    compared = compare([model, rival_of(model, table, model.head)], folder, quietly)
    assert compared.scores == [Score(5, 5)] * 2
    assert (len(compared.photos), len(compared.remarks)) == (7, 3)
    assert compared.verdict.endswith("are level.")

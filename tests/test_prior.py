import numpy as np
import pytest

from core import catalogue
from core.networks.outputs import Output
from core.training import linear
from core.training.prior import prior

SIGLIP = {("siglip", Output.POOLED): slice(0, 768), ("siglip", Output.EARLY): slice(768, 1536)}
DINOV2 = {("dinov2_base", output): where for (_, output), where in SIGLIP.items()}
NAMES = ["F16", "F-22 Raptor", "sr71"]


def photos_like_their_names(each):
    types, vectors = catalogue.aircraft_types(), catalogue.text_vectors().types
    named = vectors[[types.index(catalogue.match(name)) for name in NAMES]]
    targets = np.repeat(range(len(NAMES)), each)
    return np.hstack([named, np.ones_like(named)])[targets], targets


def test_names_alone_answer_and_fade_as_photos_come():
    (features, targets), (more, more_targets) = photos_like_their_names(2), photos_like_their_names(60)
    strong = prior(NAMES, SIGLIP, features, targets).logits(features)
    assert (strong.argmax(axis=1) == targets).all()
    assert prior(NAMES, SIGLIP, more, more_targets).logits(features) == pytest.approx(strong / 30**0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("classes", "columns"),
    [
        (NAMES[1:] + NAMES[:1], SIGLIP),
        (["F16", "F22", "birds"], SIGLIP),
        (["a", "b", "c"], SIGLIP),
        (NAMES, DINOV2),
    ],
    ids=["misnamed", "partly aircraft", "unknown", "no SigLIP"],
)
def test_names_that_could_mislead_count_for_nothing(classes, columns):
    features, targets = photos_like_their_names(5)
    assert not prior(classes, columns, features, targets).logits(features).any()


def test_rare_classes_are_not_starved():
    random, counts = np.random.default_rng(0), np.array([4, 4, 4, 100, 100, 100])
    middles = random.normal(0, 0.16, (len(counts), 500))
    taught, asked = np.repeat(range(len(counts)), counts), np.repeat(range(len(counts)), 200)
    features, new = (middles[targets] + random.normal(size=(len(targets), 500)) for targets in (taught, asked))
    whiten = linear.Whitening.fit(features, taught)
    solver = linear.LogisticRegression(C=1 / (linear.penalty(len(taught)) * len(taught)))
    logits = solver.fit(whiten(features), taught, linear.photo_weights(taught)).decision_function(whiten(new))
    lifted = logits + prior(list("abcdef"), DINOV2, features, taught).logits(new)
    before, after = ((scores.argmax(axis=1) == asked).reshape(2, -1).mean(axis=1) for scores in (logits, lifted))
    assert after[0] > before[0] + 0.2 and after.mean() > before.mean()

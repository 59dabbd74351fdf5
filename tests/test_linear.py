import numpy as np
import pytest

from core.models.head import softmax, unit
from core.training import calibration, linear


def blobs(count, width, classes=3, seed=0):
    random = np.random.default_rng(seed)
    targets = np.arange(count) % classes
    nuisance = random.normal(0, 4, (count, 1)) * random.normal(size=width)
    return (random.normal(size=(classes, width))[targets] + random.normal(size=(count, width)) + nuisance).astype(
        np.float32
    ), targets


@pytest.mark.parametrize(("count", "width"), [(3, 40), (12, 40), (300, 20)])
def test_folding_the_whitening_into_a_layer_changes_nothing(count, width):
    features, targets = blobs(count, width)
    whiten, kernel, bias = (
        linear.Whitening.fit(features, targets),
        np.random.default_rng(1).normal(size=(width, 3)),
        np.arange(3),
    )
    raw_kernel, raw_bias = whiten.fold_in(kernel, bias)
    np.testing.assert_allclose(features @ raw_kernel + raw_bias, whiten(features) @ kernel + bias, atol=1e-3)


def test_whitening_evens_out_the_spread_within_classes():
    features, targets = blobs(3000, 20)
    spread = np.linalg.eigvalsh(np.cov(linear.Whitening.fit(features, targets)(features)[targets == 0].T))
    assert spread.max() < 2 * spread.min() + 0.5


def test_the_leading_features_lead_only_while_photos_are_few():
    def lead(count):
        features, targets = np.random.default_rng(0).normal(size=(count, 400)), np.arange(count) % 3
        scale = linear.Whitening.fit(features, targets, slice(200)).scale
        return scale[200:].mean() / scale[:200].mean()

    assert lead(12) == pytest.approx(2, rel=0.1)
    assert lead(1200) == pytest.approx(1, rel=0.05)


@pytest.mark.parametrize("classes", [2, 5])
def test_out_of_fold_answers_have_seen_neither_the_photo_nor_its_copy(classes):
    features, targets = blobs(200, 100, classes)
    groups, noise = np.arange(200), np.random.default_rng(2).integers(classes, size=200)
    assert (linear.out_of_fold(features, targets, groups, classes).argmax(axis=1) == targets).mean() > 0.95
    doubled = linear.out_of_fold(np.tile(features, (2, 1)), np.tile(noise, 2), np.tile(groups, 2), classes)
    assert (doubled.argmax(axis=1) == np.tile(noise, 2)).mean() < 1 / classes + 0.12


def test_calibration_recovers_a_known_temperature():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (4000, 5))
    targets = np.array([random.choice(5, p=shares) for shares in softmax(logits)])
    assert calibration.inverse_temperature(logits * 3, targets) == pytest.approx(1 / 3, rel=0.06)


def test_a_clean_sweep_of_few_photos_does_not_mean_certainty():
    logits = np.eye(2)[np.arange(8) % 2]
    assert softmax(logits * calibration.inverse_temperature(logits, np.arange(8) % 2)).max() == pytest.approx(
        0.9, abs=0.01
    )


def test_a_model_that_was_never_checked_is_never_sure():
    assert calibration.limits(np.empty((0, 2)), unit(blobs(4, 8)[0]), np.arange(4), 1.0).confidence > 1

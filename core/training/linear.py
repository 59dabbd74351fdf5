"""The sums behind the linear head, without TensorFlow: whitening, its penalty, and answers out of fold."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ..background.threads import in_order
from ..models.head import centred

FOLDS = 4
HALF_TRUST_AT = 4  # photos a class
MAX_FOR_SPREAD = 8000  # photos; more of them hardly change a covariance


@dataclass(frozen=True)
class Whitening:
    """Standardises features, then turns down the directions in which photos of one class differ, such as the sky."""

    mean: np.ndarray
    scale: np.ndarray
    directions: np.ndarray  # (features, rank), orthonormal
    factors: np.ndarray  # (rank,)

    @classmethod
    def fit(cls, features: np.ndarray, targets: np.ndarray, leading: slice | None = None) -> "Whitening":
        """The `leading` features say most about what a thing is. With few photos, the others count for less."""
        count, width = features.shape
        trust = np.ones(width, np.float32)
        if leading:
            trust[:] = count / (count + HALF_TRUST_AT * len(np.unique(targets)))
            trust[leading] = 1
        step = count // MAX_FOR_SPREAD + 1
        sample, targets = features[::step].astype(np.float32), targets[::step]
        mean, deviation = sample.mean(axis=0), sample.std(axis=0)
        deviation = (deviation + 0.05 * deviation.mean() + 1e-6) / trust
        residuals = (sample - mean) / deviation
        for target in np.unique(targets):
            residuals[targets == target] -= residuals[targets == target].mean(axis=0)
        variances, directions = _principal_axes(residuals / np.float32(np.sqrt(len(sample))))
        shrinkage = width / (width + 3 * count)  # the fewer the photos, the less their spread is to be trusted
        # With one photo a class, or only copies, there is no spread at all: assume some.
        floor = shrinkage * max(variances.sum() / width, 0.3 * np.mean(trust**2))
        factors = (1 + (1 - shrinkage) * variances / floor) ** -0.5
        return cls(mean, (deviation * floor**0.5).astype(np.float32), directions, factors.astype(np.float32))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        whitened = np.empty(features.shape, np.float32)
        for start in range(0, len(features), 4096):
            rows = slice(start, start + 4096)
            whitened[rows] = self._stretch((features[rows] - self.mean) / self.scale)
        return whitened

    def fold_in(self, kernel: np.ndarray, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A layer on whitened features, as the same layer on raw ones."""
        raw = (self._stretch(kernel.T) / self.scale).T
        return raw, bias - self.mean @ raw

    def _stretch(self, vectors: np.ndarray) -> np.ndarray:
        return np.asarray(vectors + (vectors @ self.directions * (self.factors - 1)) @ self.directions.T)


def penalty(count: int) -> float:
    """The head minimises its mean loss plus half this times its squared weights."""
    return min(1.0, 200 / count)


def photo_weights(targets: np.ndarray) -> np.ndarray:
    """Every class counts the same, so that a rare one is not starved. They average 1."""
    weights = 1 / np.bincount(targets)[targets]
    return np.asarray(weights / weights.mean(), np.float32)


def out_of_fold(
    features: np.ndarray, targets: np.ndarray, groups: np.ndarray, classes: int, leading: slice | None = None
) -> np.ndarray:
    """Each photo's logits from a head that saw neither it nor its group; NaN where that head never saw its class."""
    # Dealing groups out in class order gives every fold its share of every class.
    _, first, position = np.unique(groups, return_index=True, return_inverse=True)
    folds = (np.argsort(np.argsort(targets[first], kind="stable")) % FOLDS)[position]
    logits = np.full((len(targets), classes), np.nan, np.float32)

    def answer(fold: int) -> None:
        taught = folds != fold
        seen = np.unique(targets[taught])
        held = ~taught & np.isin(targets, seen)
        if len(seen) < 2 or not held.any():
            return
        whiten, count = Whitening.fit(features[taught], targets[taught], leading), taught.sum()
        # For two classes scikit-learn fits one score, the difference of our two, which halves the penalty.
        solver = LogisticRegression(C=(2 if len(seen) == 2 else 1) / (penalty(count) * count), tol=1e-3)
        solver.fit(whiten(features[taught]), targets[taught], sample_weight=photo_weights(targets[taught]))
        scores = solver.decision_function(whiten(features[held]))
        scores = np.column_stack([-scores, scores]) / 2 if len(seen) == 2 else scores
        logits[held] = scores.min(axis=1, keepdims=True)
        logits[np.ix_(held, seen)] = scores

    with threadpool_limits(1):  # a fold to each core is quicker than all cores on one small product
        list(in_order(answer, range(FOLDS)))
    return centred(logits)


def _principal_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances and directions, from whichever of the two products is the smaller matrix."""
    few = len(rows) < rows.shape[1]
    variances, vectors = np.linalg.eigh(rows @ rows.T if few else rows.T @ rows)
    keep = variances > 1e-4
    variances, vectors = variances[keep], vectors[:, keep]
    return variances, rows.T @ vectors / np.sqrt(variances) if few else vectors

"""Make confidence mean what it says, and find where the verdicts change. Test photos play no part."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from ..models.card import Limits

FEW = 5  # held-out answers, below which nothing can be measured
STRANGE_SHARE = 0.015  # of the user's own photos, that may be called unfamiliar
SURE = 0.9  # the confidence that a sure answer needs
EVIDENCE_SHARE = 0.62  # of the usual top logit, that a sure answer needs
MAX_COMPARED = 2000


def inverse_temperature(logits: np.ndarray, targets: np.ndarray) -> float:
    """The factor on the logits that fits held-out answers best (temperature scaling)."""
    count, classes = logits.shape
    if count < FEW:
        return 1.0
    # A clean sweep of n photos shows only that mistakes are rarer than about 1 in n.
    doubt = 1 / (count + 2)
    wanted = np.full((count, classes), doubt / (classes - 1))
    wanted[np.arange(count), targets] = 1 - doubt
    fit = minimize_scalar(
        lambda power: -(wanted * log_softmax(logits * np.exp(power), axis=1)).sum(), bounds=(-4, 5), method="bounded"
    )
    return float(np.exp(fit.x))


def limits(logits: np.ndarray, taught: np.ndarray, near_copies: np.ndarray, familiar_at_most: float) -> Limits:
    """`logits` are calibrated and held out; `taught` are unit vectors, and `near_copies` numbers their sets."""
    familiar = min(_least_likeness(taught, near_copies), familiar_at_most)
    if len(logits) < FEW:
        return Limits(familiar, confidence=1.01)  # never sure, because its confidence was never checked
    return Limits(familiar, SURE, EVIDENCE_SHARE * float(np.median(logits.max(axis=1))))


def _least_likeness(taught: np.ndarray, near_copies: np.ndarray) -> float:
    """How near all but the oddest training photos come to some other training photo."""
    step = len(taught) // MAX_COMPARED + 1
    if len(np.unique(near_copies)) < 2:
        return -1.0
    samples = np.array_split(np.arange(0, len(taught), step), 8)  # in pieces, to keep the products small
    nearest = np.concatenate(
        [np.where(near_copies[s, None] != near_copies, taught[s] @ taught.T, -1).max(axis=1) for s in samples]
    )
    # A new photo is odder than the oddest of n about once in n + 1, so a small set needs more room.
    lowest = float(np.quantile(nearest, STRANGE_SHARE))
    return lowest - (1 - lowest) * min(0.5, 8 / len(nearest))

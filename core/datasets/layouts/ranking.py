"""The one rule that chooses among readings: the photos that each explains, weighted by what its labels come from."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from .reading import Reading, Trust

CLEAR_LEAD = 1.25  # times the score of any reading that contradicts it
FAR_MORE = 1.5  # times as many photos
CONSISTENT = 0.95  # of the photos that two readings share


def ranked(readings: Sequence[Reading]) -> list[Reading]:
    """Best first, and of equals the finest. Labels on some photos vouch for a finer reading of far more of them."""
    order = sorted(readings, key=lambda one: (score(one), bool(score(one)) * len(one.classes)), reverse=True)
    best = order[0]
    for other in order[1:]:
        is_wider = _explained(other) >= FAR_MORE * _explained(best) and len(other.classes) > len(best.classes)
        if is_wider and other.trust > Trust.DOUBTFUL and _refines(other, best):
            return [other, *(one for one in order if one is not other)]
    return order


def is_clear(order: Sequence[Reading]) -> bool:
    best, *others = order
    rivals = (other for other in others if CLEAR_LEAD * score(other) > score(best) or _is_outspoken(other, best))
    return best.trust != Trust.DOUBTFUL and all(_refines(best, other) or _refines(other, best) for other in rivals)


def score(reading: Reading) -> float:
    return reading.trust * _explained(reading)


def same_classes(one: Reading, other: Reading) -> bool:
    """Whatever they call them."""
    return _refines(one, other) and _refines(other, one)


def _is_outspoken(other: Reading, best: Reading) -> bool:
    """Somebody wrote down a class for nearly every photo, which mere folders cannot outvote."""
    is_written = bool(other.label_files) and not best.label_files and other.trust >= Trust.LIKELY
    return is_written and len(other.labels) >= max(0.9 * len(best.labels), 2 * len(other.classes))


def _explained(reading: Reading) -> int:
    return len(reading.labels) + reading.backgrounds + len(reading.set_aside)


def _refines(fine: Reading, coarse: Reading) -> bool:
    """Whether each class of the one lies within a class of the other, on photos of several classes that they share."""
    shared = Counter((label, coarse.labels[photo]) for photo, label in fine.labels.items() if photo in coarse.labels)
    largest: dict[str, int] = defaultdict(int)
    for (label, _), count in shared.items():
        largest[label] = max(largest[label], count)
    return len({label for _, label in shared}) > 1 and sum(largest.values()) >= CONSISTENT * shared.total()

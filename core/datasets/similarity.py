"""Photos by how alike they are. Each step compares with a capped sample, so time grows no faster than the count."""

import numpy as np

from core.models.head import unit

AXES = 24
LANDMARKS = 2000
NEIGHBOURS = 5
USUAL_SPREADS = 5  # how much lonelier than usual a photo must be to stand out


def places(vectors: np.ndarray) -> np.ndarray:
    """The features in a few axes, at length 1."""
    from sklearn.decomposition import PCA

    sample = vectors[_landmarks(len(vectors))].astype(np.float32)
    axes = PCA(min(AXES, *sample.shape), random_state=0).fit(sample)
    reduced = unit(np.concatenate([axes.transform(part.astype(np.float32)) for part in _pieces(vectors)]))
    return np.pad(reduced, ((0, 0), (0, AXES - reduced.shape[1])))


def flatten(points: np.ndarray) -> np.ndarray:
    """Two coordinates for each point: t-SNE lays out the landmarks, and the rest settle among their neighbours."""
    from sklearn.manifold import TSNE

    marks = _landmarks(len(points))
    layout = TSNE(perplexity=min(30, max(1, len(marks) / 4)), max_iter=500, init="random", random_state=0)
    fixed, flat = layout.fit_transform(points[marks]), []
    for part in _pieces(points):
        likeness = part @ points[marks].T
        nearest = np.argpartition(-likeness, 2, axis=1)[:, :3]
        pull = np.exp(30 * np.take_along_axis(likeness, nearest, axis=1))[..., None]
        flat.append((fixed[nearest] * pull).sum(axis=1) / pull.sum(axis=1))
    placed = np.concatenate(flat)
    placed[marks] = fixed
    return placed


def remoteness(vectors: np.ndarray, looks: np.ndarray) -> np.ndarray:
    """How far each photo is from its nearest others, where 0 is usual and 1 stands out. Copies are no company."""
    marks = _landmarks(len(vectors))
    others, count = unit(vectors[marks].astype(np.float32)), min(NEIGHBOURS, len(marks) - 1)
    near = []
    for part, own in zip(_pieces(vectors), _pieces(looks), strict=True):
        likeness = np.where(own[:, None] == looks[marks], 0, unit(part.astype(np.float32)) @ others.T)
        near.append(np.partition(likeness, -count, axis=1)[:, -count:].mean(axis=1))
    closeness = np.concatenate(near)
    usual = np.median(closeness)
    spread = max(1.48 * np.median(np.abs(closeness - usual)), 0.02)  # a standard deviation that oddities cannot sway
    return np.asarray((usual - closeness) / (USUAL_SPREADS * spread))


def look_alikes(points: np.ndarray, count: int) -> np.ndarray:
    """A group number for each point."""
    from sklearn.cluster import KMeans

    groups = KMeans(min(count, len(np.unique(points, axis=0))), n_init=3, random_state=0)
    return np.asarray(groups.fit(points[_landmarks(len(points))]).predict(points))


def _landmarks(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:LANDMARKS])


def _pieces(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // 2000 + 1)

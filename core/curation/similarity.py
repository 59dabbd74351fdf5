"""Photos by how alike they are. Each step compares with a capped sample, so time grows no faster than the count."""

import numpy as np

from ..models.head import unit

AXES = 24
LANDMARKS = 2000
TYPICAL_OF = 5  # photos, the fewest that have a typical one
USUAL_SPREADS = 3.8  # how much further out than usual a photo must be to stand out


def principal_components(vectors: np.ndarray) -> np.ndarray:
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


def remoteness(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How far each photo is from the typical photo of any class, where 0 is usual and 1 stands out.

    Nearest neighbours would miss the commonest strays, such as cabins, because those keep each other company.
    """
    names, sizes = np.unique(labels, return_counts=True)
    members = [np.flatnonzero(labels == name)[:LANDMARKS] for name in names[sizes >= TYPICAL_OF]]
    centres = unit(
        np.stack([np.median(vectors[rows].astype(np.float32), axis=0) for rows in [*members, _landmarks(len(vectors))]])
    )
    closeness = np.concatenate([(unit(part.astype(np.float32)) @ centres.T).max(axis=1) for part in _pieces(vectors)])
    usual = np.median(closeness)
    # A standard deviation that strays can hardly sway, kept within what clean sets of photos show.
    spread = np.clip(1.48 * np.median(np.abs(closeness - usual)), 0.02, 0.04)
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

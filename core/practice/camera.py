"""Where the photographer stands, and how the aircraft is framed."""

from dataclasses import dataclass

import numpy as np

from .mesh import Floats

MARGIN = 8  # pixels always left between the aircraft and the edge


@dataclass(frozen=True)
class View:
    bearing: float  # radians round the aircraft: 0 is dead ahead, positive is to starboard
    elevation: float  # radians above its wings
    roll: float  # radians that the picture is turned by
    distance: float  # in aircraft lengths
    fill: float  # the share of the frame's width or height that the aircraft takes up
    offset: tuple[float, float]  # where it sits in the room that is left, 0 to 1

    def rotation(self) -> Floats:
        """Rows are the picture's right, down and forward directions in the aircraft's axes."""
        level = np.cos(self.elevation)
        return look_along(
            np.array([np.cos(self.bearing) * level, -np.sin(self.bearing) * level, -np.sin(self.elevation)]), self.roll
        )

    def project(self, points: Floats, size: tuple[int, int]) -> Floats:
        """Column, row and depth of each point, (3, points), framed so that all of them are in the picture."""
        low, high = points.min(axis=1, keepdims=True), points.max(axis=1, keepdims=True)
        seen = self.rotation() @ ((points - (low + high) / 2) / (high - low).max())
        depth = seen[2] + self.distance
        flat = seen[:2] / depth
        flat -= flat.min(axis=1, keepdims=True)
        extent, room = flat.max(axis=1), np.array(size) - 2 * MARGIN
        scale = self.fill * (room / extent).min()
        corner = MARGIN + (room - extent * scale) * self.offset
        # Unlike depth itself, its reciprocal varies linearly across a triangle on screen.
        return np.vstack([flat * scale + corner[:, None], 2 - self.distance / depth], dtype=np.float32)


def look_along(forward: Floats, roll: float = 0) -> Floats:
    right = np.cross(forward, [0, 0, 1])
    right /= np.linalg.norm(right)
    down = np.cross(forward, right)
    cos, sin = np.cos(roll), np.sin(roll)
    return np.array([right * cos + down * sin, down * cos - right * sin, forward], np.float32)


def any_view(rng: np.random.Generator) -> View:
    """What a day at an air show brings home: near and far, coming and going, topside and belly."""
    return View(
        bearing=np.radians(rng.triangular(2, 50, 178)) * rng.choice([-1, 1]),
        elevation=np.radians(rng.triangular(1, 14, 65)) * rng.choice([-1, 1], p=[0.35, 0.65]),
        roll=rng.normal(0, 0.35),
        distance=rng.uniform(2.5, 6),
        fill=rng.triangular(0.16, 0.8, 0.98),
        offset=(rng.uniform(0.15, 0.85), rng.uniform(0.15, 0.85)),
    )


def clear_view(rng: np.random.Generator) -> View:
    """The brochure shot: close, from ahead and above, climbing a little."""
    side = rng.choice([-1, 1])
    return View(
        bearing=np.radians(rng.uniform(42, 66)) * side,
        elevation=np.radians(rng.uniform(20, 33)),
        roll=rng.uniform(0.15, 0.4) * side,
        distance=3,
        fill=0.94,
        offset=(0.5, 0.5),
    )

"""Triangle meshes. Axes, in metres: x runs aft from the nose, y to starboard, z up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]


class Material(IntEnum):
    """The first four take the livery; the rest look the same on every aircraft."""

    BODY = 0
    WING = 1
    FIN = 2
    RADOME = 3
    GLASS = 4
    METAL = 5
    HOLE = 6
    STORE = 7


@dataclass(frozen=True)
class Mesh:
    points: Floats  # (3, points)
    normals: Floats  # (3, points)
    chord: Floats  # (points,) 0 on a leading edge, 1 on a trailing edge
    triangles: Indices  # (3, triangles), anticlockwise seen from outside
    materials: Indices  # (triangles,)


def join(parts: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(part.chord) for part in parts[:-1]])
    return Mesh(
        np.hstack([part.points for part in parts], dtype=np.float32),
        np.hstack([part.normals for part in parts], dtype=np.float32),
        np.hstack([part.chord for part in parts], dtype=np.float32),
        np.hstack([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
        np.hstack([part.materials for part in parts]),
    )


def pair(*parts: Mesh) -> Mesh:
    """Starboard parts together with their port twins."""
    right = join(parts)
    flip = np.array([[1], [-1], [1]])
    left = replace(right, points=right.points * flip, normals=right.normals * flip, triangles=right.triangles[::-1])
    return join([right, left])


def skin(rings: Floats, material: Material, ends: Material, chord: Floats | None = None) -> Mesh:
    """A closed solid stretched over rings, shaped (3, rings, points). A point given twice makes a sharp edge."""
    _, count, around = rings.shape
    grid = np.arange(count * around).reshape(count, around)
    turned = np.roll(grid, -1, axis=1)
    sides = np.hstack([[grid[:-1], turned[:-1], turned[1:]], [grid[:-1], turned[1:], grid[1:]]]).reshape(3, -1)
    # The lids get points of their own, so that their normals do not round off the rim.
    fan = np.array([np.zeros(around - 2, np.intp), np.arange(1, around - 1), np.arange(2, around)])
    triangles = np.hstack([sides, fan[::-1] + grid.size, fan + grid.size + around])
    materials = np.repeat([material, ends], [sides.shape[1], 2 * fan.shape[1]])
    points = np.hstack([rings.reshape(3, -1), rings[:, 0], rings[:, -1]])

    a, b, c = (points[:, corner] for corner in triangles)
    facing = np.cross(b - a, c - a, axis=0)
    if (facing * a).sum() < 0:  # a negative volume: the rings were listed inside out
        triangles, facing = triangles[::-1], -facing
    area = np.linalg.norm(facing, axis=0)
    real = area > 1e-8
    triangles, facing = triangles[:, real], facing[:, real] / area[real]
    normals = np.zeros_like(points)
    for corner in triangles:
        np.add.at(normals.T, corner, facing.T)
    normals /= np.linalg.norm(normals, axis=0) + 1e-9
    along = np.zeros(points.shape[1]) if chord is None else np.tile(chord, count + 2)
    return Mesh(points, normals, along, triangles, materials[real])

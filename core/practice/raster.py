"""A z-buffer rasteriser that handles every triangle at once, since a Python loop over them would take seconds."""

from dataclasses import dataclass

import numpy as np

from .mesh import Floats, Indices


@dataclass(frozen=True)
class Fragments:
    """The covered pixels of a picture, and the nearest triangle at each."""

    pixel: Indices  # row * width + column
    column: Floats
    row: Floats
    triangle: Indices
    depth: Floats


def front_faces(screen: Floats, triangles: Indices) -> Indices:
    x, y = screen[:2, triangles]
    return np.flatnonzero((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]) < -1e-3)


def rasterise(screen: Floats, triangles: Indices, width: int, height: int) -> Fragments:
    """`screen` holds column, row and depth, shaped (3, points). Every point must lie inside the picture."""
    pixel, depth, triangle = _scan(screen, triangles, width)
    # Positive floats sort like their bit patterns, so one integer minimum finds both the depth and its owner.
    empty = np.iinfo(np.int64).max
    nearest = np.full(width * height, empty)
    np.minimum.at(nearest, pixel, depth.view(np.int32).astype(np.int64) << 32 | triangle)
    covered = np.flatnonzero(nearest != empty)
    winner = nearest[covered]
    row = covered // width
    column = covered - row * width
    depth = (winner >> 32).astype(np.int32).view(np.float32)
    return Fragments(covered, column.astype(np.float32), row.astype(np.float32), winner & 0xFFFFFFFF, depth)


def depth_map(screen: Floats, triangles: Indices, width: int, height: int) -> Floats:
    """The nearest depth at each pixel, flattened; infinite where there is nothing."""
    pixel, depth, _ = _scan(screen, triangles, width)
    nearest = np.full(width * height, np.inf, np.float32)
    np.minimum.at(nearest, pixel, depth)
    return nearest


def interpolate(values: Floats, screen: Floats, triangles: Indices, fragments: Fragments) -> Floats:
    """Spread values given per point, (channels, points), over the fragments: (channels, fragments)."""
    per_column, per_row, base = _planes(values, screen, triangles)
    result: Floats = per_column.take(fragments.triangle, axis=1) * fragments.column
    result += per_row.take(fragments.triangle, axis=1) * fragments.row
    result += base.take(fragments.triangle, axis=1)
    return result


def _planes(values: Floats, screen: Floats, triangles: Indices) -> Floats:
    """Each value across each triangle as a * column + b * row + c: (3, channels, triangles)."""
    x, y = screen[:2].take(triangles, axis=1)
    first, second, third = (values.take(corner, axis=1) for corner in triangles)
    x1, x2, y1, y2 = x[1] - x[0], x[2] - x[0], y[1] - y[0], y[2] - y[0]
    area = x1 * y2 - x2 * y1
    per_column = ((second - first) * y2 - (third - first) * y1) / area
    per_row = ((third - first) * x1 - (second - first) * x2) / area
    return np.array([per_column, per_row, first - per_column * x[0] - per_row * y[0]], dtype=np.float32)


def _scan(screen: Floats, triangles: Indices, width: int) -> tuple[Indices, Floats, Indices]:
    """Cut triangles into rows and rows into pixels. Returns each pixel's index, depth and triangle."""
    top_down = np.take_along_axis(triangles, screen[1].take(triangles).argsort(axis=0), axis=0)
    corners = screen[:2].take(top_down, axis=1)
    triangle, row = _ranges(corners[1, 0], corners[1, 2])
    (x0, x1, x2), (y0, y1, y2) = corners.take(triangle, axis=2)
    y = row.astype(np.float32)
    long_edge = x0 + (x2 - x0) * (y - y0) / (y2 - y0)
    above = y < y1
    short_edge = x1 + (np.where(above, x0, x2) - x1) * (y - y1) / (np.where(above, y0, y2) - y1)
    span, column = _ranges(np.minimum(long_edge, short_edge), np.maximum(long_edge, short_edge))
    per_column, per_row, base = _planes(screen[2:], screen, triangles)[:, 0].take(triangle, axis=1)
    depth = per_column[span] * column.astype(np.float32) + (per_row * y + base)[span]
    return (row * width)[span] + column, depth, triangle[span]


def _ranges(low: Floats, high: Floats) -> tuple[Indices, Indices]:
    """Every whole number in each [low, high), with the index of the range it came from."""
    start = np.ceil(low).astype(np.intp)
    count = np.ceil(high).astype(np.intp) - start
    owner = np.repeat(np.arange(len(count)), count)
    return owner, np.arange(len(owner)) + (start - count.cumsum() + count)[owner]

"""The shapes that aircraft are assembled from: lofted bodies, aerofoils and a few fittings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import PchipInterpolator  # type: ignore[import-untyped, unused-ignore]

from .mesh import Material, Mesh, join, skin

Table = Sequence[tuple[float, ...]]

# Superellipse exponents for the upper and lower half of a cross-section.
ROUND = (2.0, 2.0)
SOFT_BOX = (2.4, 3.2)
BOX = (5.0, 5.0)
CHINED = (1.25, 1.4)


@dataclass(frozen=True)
class Propeller:
    hub: tuple[float, float, float]
    radius: float
    blades: int


@dataclass(frozen=True)
class Windows:
    """Glazing painted on the body inside a box, mirrored, and cut into panes every `pitch` metres along `axis`."""

    x: tuple[float, float]
    y: tuple[float, float]
    z: tuple[float, float]
    pitch: float
    axis: int = 0
    glazed: float = 0.85


@dataclass(frozen=True)
class Aircraft:
    mesh: Mesh
    roundel: tuple[float, float, float]  # x, y and radius on the wing
    windows: tuple[Windows, ...] = ()
    propellers: tuple[Propeller, ...] = ()


def body(
    stations: Table,
    *,
    y: float = 0,
    section: tuple[float, float] = ROUND,
    material: Material = Material.BODY,
    ends: Material = Material.HOLE,
    rake: float = 0,
    radome: float = 0,
    around: int = 16,
) -> Mesh:
    """A smooth loft through rows of (x, half width, bottom, top), optionally followed by the widest point's height.

    `rake` slants the front opening, top forward. Everything ahead of x = `radome` is a nose cone.
    """
    table = np.array([row if len(row) == 5 else (*row, (row[2] + row[3]) / 2) for row in stations], dtype=float)
    x = np.unique(np.linspace(table[:-1, 0], table[1:, 0], 4 if around >= 16 else 3).round(6))
    width, bottom, top, waist = PchipInterpolator(table[:, 0], table[:, 1:])(x).T[:, :, None]

    half = np.linspace(0, np.pi, around // 2 + 1)
    angle = np.concatenate([half, half + np.pi] if min(section) < 1.6 else [half[:-1], half[:-1] + np.pi])
    cos, sin = np.cos(angle).round(9), np.sin(angle).round(9)
    power = 2 / np.where(sin >= 0, *section)
    across = np.sign(cos) * np.abs(cos) ** power * width
    up = np.abs(sin) ** power * np.where(sin >= 0, top - waist, bottom - waist)
    slant = rake * up * np.interp(x, table[:2, 0], [1, 0])[:, None]
    mesh = skin(np.array([x[:, None] - slant, y + across, waist + up]), material, ends)
    if radome:
        in_nose = mesh.points[0, mesh.triangles].max(axis=0) <= radome + 1e-3
        mesh = replace(mesh, materials=np.where(in_nose, Material.RADOME, mesh.materials))
    return mesh


def tube(stations: Table, y: float, z: float, material: Material = Material.BODY, around: int = 14) -> Mesh:
    """A body of revolution through rows of (x, radius). An open end shows as a dark hole."""
    return body([(x, r, z - r, z + r) for x, r in stations], y=y, material=material, around=around)


def wing(sections: Table, material: Material = Material.WING) -> Mesh:
    """An aerofoil through rows of (y, z, leading edge x, trailing edge x, thickness), from root to tip."""
    y, z, lead, trail, thickness = np.array(sections, dtype=float).T[:, :, None]
    chord = np.array([1, 0.75, 0.5, 0.28, 0.12, 0.03, 0, 0.03, 0.12, 0.28, 0.5, 0.75, 1])
    profile = 1.3 * np.sqrt(chord) * (1 - chord) * np.sign(6 - np.arange(13))
    tilt = np.arctan2(z[-1] - z[0], y[-1] - y[0])
    offset = thickness * profile
    rings = np.array([lead + (trail - lead) * chord, y - offset * np.sin(tilt), z + offset * np.cos(tilt)])
    return skin(rings, material, material, chord)


def fin(sections: Table) -> Mesh:
    return wing(sections, Material.FIN)


def canopy(front: float, back: float, half_width: float, sill: float, top: float) -> Mesh:
    """A teardrop of glass whose lower half is sunk into the fuselage."""
    outline = [(0, 0.1), (0.12, 0.55), (0.3, 0.92), (0.48, 1), (0.75, 0.82), (1, 0.3)]
    rows = [
        (front + (back - front) * t, half_width * s**0.7, sill - 0.15, sill + (top - sill) * s, sill)
        for t, s in outline
    ]
    return body(rows, material=Material.GLASS, ends=Material.GLASS, around=14)


def nozzle(front: float, back: float, radius: float, y: float = 0, z: float = 0) -> Mesh:
    return tube([(front, radius), ((front + back) / 2, radius * 0.95), (back, radius * 0.74)], y, z, Material.METAL)


def missile(front: float, length: float, y: float, z: float) -> Mesh:
    back = front + length
    return join(
        [
            tube([(front, 0.01), (front + 0.35, 0.085), (back, 0.085)], y, z, Material.STORE, around=6),
            wing(
                [
                    (y - 0.24, z, back - 0.15, back, 0.02),
                    (y, z, back - 0.55, back, 0.02),
                    (y + 0.24, z, back - 0.15, back, 0.02),
                ],
                Material.STORE,
            ),
        ]
    )


def pylon(front: float, back: float, y: float, top: float, bottom: float, lean: float = 0) -> Mesh:
    return wing(
        [(y, top, front, back, 0.05 * (back - front)), (y, bottom, front - lean, back - lean, 0.05 * (back - front))],
        Material.BODY,
    )


def tank(front: float, length: float, radius: float, y: float, z: float) -> Mesh:
    """A fuel tank or a bomb, on a pylon that reaches up into the wing."""
    outline = [(0, 0.05), (0.1, 0.65), (0.3, 1), (0.65, 1), (1, 0.1)]
    shell = tube([(front + length * t, radius * s) for t, s in outline], y, z, around=10)
    return join([shell, pylon(front + length * 0.35, front + length * 0.75, y, z + radius * 2.2, z)])

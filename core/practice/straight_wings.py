"""The straight-winged types, at their real length and span. `shapes` explains the columns of each table."""

import numpy as np

from .mesh import Material, Mesh, join, pair
from .shapes import (
    BOX,
    SOFT_BOX,
    Aircraft,
    Propeller,
    Windows,
    body,
    canopy,
    fin,
    missile,
    nozzle,
    pylon,
    tank,
    tube,
    wing,
)


def a10() -> Aircraft:
    fuselage = [
        (0, 0.1, -0.35, -0.1),
        (0.3, 0.38, -0.6, 0.12),
        (1.4, 0.62, -0.82, 0.48),
        (3.2, 0.72, -0.88, 0.8),
        (5.5, 0.74, -0.88, 0.85),
        (9.5, 0.7, -0.8, 0.72),
        (13, 0.44, -0.35, 0.5),
        (15.6, 0.2, 0, 0.36),
        (16.1, 0.04, 0.14, 0.22),
    ]
    parts = [
        body(fuselage, section=SOFT_BOX, ends=Material.BODY),
        tube([(-0.5, 0.1), (0.5, 0.13)], 0, -0.45, Material.METAL, around=8),
        canopy(1.5, 4.5, 0.44, 0.66, 1.52),
        pair(
            wing(
                [
                    (0, -0.55, 6.3, 9.4, 0.5),
                    (2.9, -0.55, 6.3, 9.4, 0.48),
                    (8.2, 0.1, 6.85, 8.85, 0.26),
                    (8.76, -0.08, 7.1, 8.8, 0.08),
                ]
            ),
            body(
                [
                    (5.2, 0.05, -0.85, -0.75),
                    (5.7, 0.3, -1.15, -0.5),
                    (7.3, 0.34, -1.25, -0.4),
                    (9.4, 0.08, -0.75, -0.55),
                ],
                y=2.65,
                around=10,
            ),
            tube([(9.3, 0.66), (9.8, 0.8), (11.2, 0.8), (12.4, 0.58)], 1.45, 1.2),
            tube([(9.05, 0.02), (9.35, 0.2)], 1.45, 1.2, Material.METAL, around=8),
            nozzle(12.3, 13.1, 0.42, 1.45, 1.25),
            wing([(0.3, 0.45, 10, 12.2, 0.35), (1.2, 1, 10, 12.2, 0.35)], Material.BODY),
            wing([(0, 0.25, 13.8, 15.8, 0.22), (2.85, 0.25, 13.8, 15.8, 0.18)]),
            fin(
                [
                    (2.85, -0.45, 14.1, 15.6, 0.08),
                    (2.85, 0.1, 13.6, 15.95, 0.18),
                    (2.85, 2.35, 14.15, 15.7, 0.12),
                    (2.85, 2.55, 14.45, 15.5, 0.05),
                ]
            ),
            tank(6.1, 2.6, 0.19, 3.8, -0.98),
            tank(6.3, 2.4, 0.17, 4.9, -0.8),
            pylon(6.8, 8.3, 6, -0.2, -0.6),
            missile(5.8, 2.8, 6, -0.66),
        ),
    ]
    return Aircraft(join(parts), roundel=(7.7, 6.6, 0.66))


def spitfire() -> Aircraft:
    fuselage = [
        (0.45, 0.3, -0.24, 0.36),
        (1, 0.41, -0.52, 0.45),
        (2.3, 0.45, -0.72, 0.52),
        (3.7, 0.44, -0.76, 0.56),
        (4.7, 0.4, -0.7, 0.78),
        (6.5, 0.27, -0.44, 0.54),
        (8.5, 0.08, -0.1, 0.3),
    ]
    # Two half ellipses joined near the quarter chord give the famous outline; the tailplane repeats it.
    sweep = np.linspace(0, 1.52, 11)
    ellipse = list(zip(np.sin(sweep), np.cos(sweep), strict=True))
    parts = [
        body(fuselage, section=(2.2, 2.4), ends=Material.BODY),
        tube([(0, 0.02), (0.15, 0.17), (0.46, 0.31)], 0, 0.06, Material.RADOME),
        canopy(3.3, 4.9, 0.25, 0.54, 0.96),
        fin(
            [
                (0, -0.14, 8.3, 8.8, 0.06),
                (0, 0.25, 7.5, 9.1, 0.14),
                (0, 0.6, 7.85, 9.12, 0.12),
                (0, 1.05, 8.05, 9, 0.09),
                (0, 1.33, 8.25, 8.82, 0.06),
                (0, 1.43, 8.45, 8.62, 0.02),
            ]
        ),
        pylon(4.95, 5.05, 0, 1.3, 0.7),
        pair(
            wing(
                [
                    (5.62 * s, -0.6 + 0.58 * s, 2.75 - 0.8 * c, 2.75 + 1.78 * c, 0.36 * c * (1 - 0.4 * s))
                    for s, c in ellipse
                ]
            ),
            wing([(1.6 * s, 0.22, 8.1 - 0.52 * c, 8.1 + 0.68 * c, 0.1 * c) for s, c in ellipse[::2]]),
            body(
                [(2.9, 0.24, -0.88, -0.55), (3.4, 0.26, -0.92, -0.5), (4.1, 0.22, -0.66, -0.48)],
                y=1.15,
                section=BOX,
                around=10,
            ),
            tube([(0.85, 0.04), (1.1, 0.07), (1.9, 0.07)], 0.43, 0.2, Material.METAL, around=6),
            tube([(1.3, 0.025), (2.2, 0.06)], 2, -0.39, around=6),
        ),
    ]
    return Aircraft(join(parts), roundel=(3.1, 3.8, 0.62), propellers=(Propeller((0.3, 0, 0.06), 1.64, 4),))


def c130() -> Aircraft:
    fuselage = [
        (0, 0.1, -0.8, -0.6),
        (0.35, 0.62, -1.3, -0.1),
        (1.4, 1.3, -1.75, 0.4),
        (2.1, 1.6, -1.9, 1.05),
        (3.2, 1.95, -2, 1.75),
        (5.6, 2.16, -2.05, 2.1),
        (17, 2.16, -2.05, 2.1),
        (21, 1.95, -0.85, 2.1),
        (26, 1.2, 0.85, 2.1),
        (29.8, 0.25, 1.6, 1.95),
    ]
    engines = [(5, 2.05), (10.2, 2.2)]
    parts = [
        body(fuselage, section=(2.1, 2.5), radome=1.4, ends=Material.RADOME, around=20),
        fin(
            [
                (0, 1.9, 19, 28.8, 0.4),
                (0, 3.1, 22.9, 28.65, 0.55),
                (0, 8.7, 25.3, 27.7, 0.25),
                (0, 9.1, 25.9, 27.4, 0.08),
            ]
        ),
        pair(
            wing(
                [
                    (0, 2.05, 10.6, 15.5, 0.9),
                    (5.5, 2.15, 10.6, 15.5, 0.8),
                    (19.7, 2.7, 11.2, 13.9, 0.34),
                    (20.2, 2.72, 11.6, 13.6, 0.1),
                ]
            ),
            wing([(0, 1.9, 24.6, 29, 0.45), (7.7, 1.9, 26.3, 28.3, 0.2), (8, 1.9, 26.7, 28.1, 0.06)]),
            body(
                [(8.8, 0.1, -1.4, -1.1), (10.8, 0.75, -2.05, -0.3), (15.5, 0.75, -2.05, -0.3), (18.4, 0.1, -1.2, -0.9)],
                y=1.9,
                around=12,
            ),
            *(_turboprop(y, z) for y, z in engines),
            tank(8.8, 6.6, 0.56, 7.6, 0.85),
        ),
    ]
    windows = (
        Windows((1.5, 3.5), (0.04, 2.2), (0.6, 1.25), 0.55, axis=1),
        Windows((6, 17), (1.5, 2.3), (0.3, 0.65), 2.2, glazed=0.16),
    )
    propellers = tuple(Propeller((7.6, side * y, z), 2.06, 4) for y, z in engines for side in (1, -1))
    return Aircraft(join(parts), (12.6, 15.6, 1.1), windows, propellers)


def _turboprop(y: float, z: float) -> Mesh:
    cowling = [
        (7.9, 0.42, z - 0.8, z + 0.38),
        (9.2, 0.58, z - 1.1, z + 0.5),
        (11.8, 0.55, z - 1.1, z + 0.45),
        (14, 0.25, z - 0.65, z),
    ]
    spinner = tube([(7, 0.03), (7.35, 0.27), (7.95, 0.38)], y, z, Material.RADOME, around=8)
    return join([body(cowling, y=y, section=SOFT_BOX, around=12), spinner])

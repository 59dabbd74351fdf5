"""Liveries. Any type can wear any of them, so that colour never gives the answer away."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .mesh import Floats, Indices, Material
from .shapes import Aircraft
from .texture import SIDE, colour, mix, nearest, noise, patchwork, ramp


@dataclass(frozen=True)
class Livery:
    pattern: Literal["plain", "camouflage", "display"]
    main: str
    second: str  # the camouflage's other colour, the display's stripes, or a plain scheme's fin band
    belly: str
    gloss: float
    roundel: tuple[str, ...] = ()  # from the rim inwards


@dataclass(frozen=True)
class Surface:
    """The points of the aircraft that the camera sees, in the aircraft's own axes."""

    position: Floats  # (3, n)
    normal: Floats  # (3, n)
    chord: Floats
    material: Indices


BLUE_RING = ("#23396f", "#e8e8e8", "#bd2b2f")
RED_RING = ("#bd2b2f", "#e8e8e8", "#23396f")
GREY_RING = ("#4b535c", "#a9b0b7", "#4b535c")
LIVERIES = {
    "light grey": Livery("plain", "#a4adb6", "#b5352f", "#bcc3c9", 0.35, GREY_RING),
    "gunship grey": Livery("plain", "#737d88", "#e0b23a", "#98a1aa", 0.35),
    "black": Livery("plain", "#383c44", "#b5352f", "#41454d", 0.45),
    "olive": Livery("plain", "#646f52", "#d9d4c0", "#a7aeaa", 0.25, RED_RING),
    "ghost grey": Livery("camouflage", "#a9b2ba", "#727e8a", "#b9c0c7", 0.3, GREY_RING),
    "sea camouflage": Livery("camouflage", "#858d94", "#4a5a43", "#b7bdc0", 0.25, BLUE_RING),
    "woodland": Livery("camouflage", "#96794f", "#4d5c3a", "#b3c4bd", 0.2, BLUE_RING),
    "desert": Livery("camouflage", "#d3ba8c", "#9a7048", "#b4c8d6", 0.2, RED_RING),
    "aggressor": Livery("camouflage", "#b4cadb", "#557ca3", "#c2d3df", 0.3),
    "white and red": Livery("display", "#eef0f2", "#c62a2f", "#d5d9de", 0.6),
    "white and blue": Livery("display", "#eef0f2", "#1c4796", "#c3cad3", 0.6),
    "blue and gold": Livery("display", "#21428c", "#f4c430", "#21428c", 0.7),
    "scarlet": Livery("display", "#c42a2c", "#f2f2f2", "#c42a2c", 0.6),
}
FIXED = {Material.GLASS: "#1d3047", Material.METAL: "#615c59", Material.HOLE: "#131417", Material.STORE: "#d8dbde"}


def paint(aircraft: Aircraft, livery: Livery, surface: Surface, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The colour, (3, n), and the gloss, (n,), of each point."""
    size = float(np.ptp(aircraft.mesh.points, axis=1).max())
    x, y, z = surface.position / size
    pigment = _scheme(livery, aircraft, surface, size, rng)
    _add_roundels(pigment, aircraft, livery, surface)

    # Panels, grime and hinge lines keep large surfaces from looking like plastic.
    panels = nearest(patchwork(), x * 260, (np.abs(y) + z + 1) * 420)
    grime = nearest(noise(1.4), x * 70, (y + z + 2) * 300)
    hinge = (np.abs(surface.chord - 0.77) < 0.011) | (np.abs(surface.chord - 0.13) < 0.006)
    pigment *= 0.96 + 0.08 * panels + 0.016 * grime - np.float32(0.2) * hinge

    material = _glaze(aircraft, surface)
    pigment[:, material == Material.RADOME] = mix(colour(livery.main), colour("#3a3f46"), rng.uniform(0.15, 0.8))
    for kind, code in FIXED.items():
        pigment[:, material == kind] = colour(code)
    gloss = np.full(len(Material), livery.gloss, np.float32)
    gloss[[Material.GLASS, Material.METAL, Material.HOLE]] = 1.8, 0.8, 0
    return pigment, gloss[material]


def _scheme(livery: Livery, aircraft: Aircraft, surface: Surface, size: float, rng: np.random.Generator) -> Floats:
    x, y, z = surface.position / size
    _, half_span, fin_top = (aircraft.mesh.points.max(axis=1) / size).tolist()
    on_fin = surface.material == Material.FIN
    underside = ramp(-surface.normal[2], 0.25, 0.45) * ~on_fin
    if livery.pattern == "camouflage":
        scale, shift = rng.uniform(260, 420), rng.uniform(SIDE, 2 * SIDE)
        second = ramp(nearest(noise(3.2), (x + 0.5 * z) * scale + shift, (y + z) * scale * 0.7 + shift), -0.08, 0.12)
        return mix(mix(colour(livery.main), colour(livery.second), second), colour(livery.belly), underside)
    marked = on_fin & (np.abs(z / fin_top - 0.84) < 0.05)
    if livery.pattern == "display":
        outboard = np.abs(y) / half_span
        tips = (surface.material == Material.WING) & ((outboard > 0.86) | (np.abs(outboard - 0.79) < 0.025))
        cheatline = (surface.material == Material.BODY) & (np.abs(z + 0.01) < 0.007) & (np.abs(surface.normal[1]) > 0.6)
        marked = (on_fin & ~marked) | tips | cheatline
    return np.where(marked, colour(livery.second), mix(colour(livery.main), colour(livery.belly), underside))


def _add_roundels(pigment: Floats, aircraft: Aircraft, livery: Livery, surface: Surface) -> None:
    if not livery.roundel:
        return
    x, y, radius = aircraft.roundel
    squared = (surface.position[0] - x) ** 2 + (np.abs(surface.position[1]) - y) ** 2
    inside = np.flatnonzero((squared < radius**2) & (surface.material == Material.WING))
    for code, share in zip(livery.roundel, (1, 0.64, 0.34), strict=True):
        pigment[:, inside[squared[inside] < (radius * share) ** 2]] = colour(code)


def _glaze(aircraft: Aircraft, surface: Surface) -> Indices:
    """Each point's material, with glass where a window is."""
    material = surface.material.copy()
    position = (surface.position[0], np.abs(surface.position[1]), surface.position[2])
    for windows in aircraft.windows:
        inside = material == Material.BODY
        for values, (low, high) in zip(position, (windows.x, windows.y, windows.z), strict=True):
            inside &= (values > low) & (values < high)
        found = np.flatnonzero(inside)
        material[found[position[windows.axis][found] / windows.pitch % 1 < windows.glazed]] = Material.GLASS
    return material

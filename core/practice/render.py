"""Draws one lit aircraft on a transparent layer."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .camera import View, look_along
from .mesh import Floats, Mesh
from .paint import Livery, Surface, paint
from .raster import Fragments, depth_map, front_faces, interpolate, rasterise
from .shapes import Aircraft, Propeller
from .sky import Weather
from .texture import colour, mix, ramp

SHADOW_SIDE = 320
RIM = 24  # points round a propeller's disc


def render(
    aircraft: Aircraft,
    livery: Livery,
    view: View,
    weather: Weather,
    size: tuple[int, int],
    rng: np.random.Generator,
    oversample: int = 2,
) -> Image.Image:
    """An RGBA picture, drawn `oversample` times too large and then shrunk to smooth its edges."""
    mesh = aircraft.mesh
    screen = view.project(np.hstack([mesh.points, *map(_rim, aircraft.propellers)]), size)
    # Work only inside the aircraft's bounding box: most of a picture is sky.
    corner = np.floor(screen[:2].min(axis=1))
    screen[:2] = (screen[:2] - corner[:, None]) * oversample
    width, height = (int(extent // oversample + 1) * oversample for extent in screen[:2].max(axis=1))

    visible = front_faces(screen, mesh.triangles)
    triangles = mesh.triangles[:, visible]
    fragments = rasterise(screen, triangles, width, height)
    values = interpolate(np.vstack([mesh.points, mesh.normals, mesh.chord]), screen, triangles, fragments)
    normal = values[3:6] / np.sqrt(np.square(values[3:6]).sum(axis=0) + 1e-9)
    surface = Surface(values[:3], normal, values[6], mesh.materials[visible][fragments.triangle])
    lit = _light(mesh, surface, *paint(aircraft, livery, surface, rng), view, weather, rng)

    canvas = np.zeros((4, height * width), np.uint8)  # colour premultiplied by opacity, so that edges average properly
    for channel, level in zip(canvas, [*(lit * 255).astype(np.uint8), 255], strict=True):
        channel[fragments.pixel] = level
    if aircraft.propellers:
        _spin(canvas, screen[:, len(mesh.chord) :], aircraft.propellers[0].blades, fragments, (width, height), rng)
    bands = [Image.fromarray(channel.reshape(height, width)).reduce(oversample) for channel in canvas]
    layer = Image.new("RGBA", size)
    layer.paste(Image.merge("RGBa", bands).convert("RGBA"), (int(corner[0]), int(corner[1])))
    return layer


def _light(
    mesh: Mesh, surface: Surface, pigment: Floats, gloss: Floats, view: View, weather: Weather, rng: np.random.Generator
) -> Floats:
    right, down, forward = view.rotation()
    # The world's up is halfway between the picture's and the aircraft's, as if it were banking gently.
    up = _unit(np.array([0, 0, 1], np.float32) - down)
    bearing = rng.uniform(-1.5, 1.5)
    level = right * np.sin(bearing) - forward * np.cos(bearing)
    sun = _unit(up * np.sin(weather.sun_height) + level * np.cos(weather.sun_height))

    toward_sun, toward_up, toward_eye, toward_glint = _transform(
        np.array([sun, up, -forward, _unit(sun - forward)]), surface.normal
    )
    sunlit = _sunlit(mesh, surface, sun)
    # Light adds up linearly; squaring going in and a root coming out stand in for the sRGB curve.
    sunlight, ambient = colour(weather.sunlight) ** 2, colour(weather.ambient) ** 2
    bounce = mix(ambient, colour(weather.horizon) ** 2, 0.5) * 0.3
    light = mix(bounce, ambient * 0.62, toward_up * 0.5 + 0.5) * (0.7 + 0.45 * toward_eye)
    light += sunlight * (toward_sun.clip(0) * sunlit * 1.05)
    glint = np.exp((toward_glint - 1) * (12 + 45 * gloss)) * sunlit * gloss * 0.5
    grazing = np.square(np.square(1 - np.abs(toward_eye)))
    mirror = (0.07 * gloss + 0.4 * grazing) * gloss * ramp(2 * toward_eye * toward_up + up @ forward, -0.2, 0.5)
    radiance = np.square(pigment) * light + sunlight * glint + ambient * mirror
    hazed = mix(radiance, colour(weather.horizon) ** 2, 0.07 * (1 - view.fill))
    # Roll the highlights off as film does, so that white paint in full sun keeps its shape.
    return np.asarray(np.sqrt(np.tanh(1.12 * hazed.clip(0))))


def _sunlit(mesh: Mesh, surface: Surface, sun: Floats) -> Floats:
    """From 0 to 1: how much of the sun each point sees past the rest of the aircraft."""
    rotation = look_along(-sun)
    points = rotation @ mesh.points
    low = points.min(axis=1, keepdims=True)
    scale = (SHADOW_SIDE - 12) / float(np.ptp(points, axis=1).max())
    screen = (points - low) * scale + 6
    blocker = depth_map(screen, mesh.triangles[:, front_faces(screen, mesh.triangles)], SHADOW_SIDE, SHADOW_SIDE)
    # Lifting each point off its surface stops the surface from shadowing itself.
    column, row, depth = (_transform(rotation, surface.position + surface.normal * (1.5 / scale)) - low) * scale + 6
    left, top = np.floor(column), np.floor(row)
    pixel = (top * SHADOW_SIDE + left).astype(np.intp)
    a, b, c, d = (
        (blocker.take(pixel + step, mode="clip") > depth - 0.8).astype(np.float32)
        for step in (0, 1, SHADOW_SIDE, SHADOW_SIDE + 1)
    )
    return mix(mix(a, b, column - left), mix(c, d, column - left), row - top)


def _rim(propeller: Propeller) -> Floats:
    angle = np.linspace(0, 2 * np.pi, RIM, endpoint=False)
    x, y, z = propeller.hub
    return np.array([np.full(RIM, x), y + propeller.radius * np.cos(angle), z + propeller.radius * np.sin(angle)])


def _spin(
    canvas: NDArray[np.uint8],
    rims: Floats,
    blades: int,
    solid: Fragments,
    size: tuple[int, int],
    rng: np.random.Generator,
) -> None:
    """Lay see-through propeller discs, with blurred blades, over whatever is behind them."""
    fan = np.array([np.zeros(RIM - 2, np.intp), np.arange(1, RIM - 1), np.arange(2, RIM)])
    triangles = np.hstack([fan + start for start in range(0, rims.shape[1], RIM)])
    triangles = np.hstack([triangles, triangles[::-1]])  # a disc shows from both sides
    triangles = triangles[:, front_faces(rims, triangles)]
    discs = rasterise(rims, triangles, *size)
    circle = np.tile(_rim(Propeller((0, 0, 0), 1, blades))[1:], rims.shape[1] // RIM)
    y, z = interpolate(circle, rims, triangles, discs)
    radius = np.hypot(y, z)
    blade = ramp(np.cos(np.arctan2(z, y) * blades + rng.uniform(0, 2 * np.pi)), 0.2, 1.1)
    depth = np.full(canvas.shape[1], np.inf, np.float32)
    depth[solid.pixel] = solid.depth
    opacity = (0.13 + blade * (0.85 - 0.45 * radius)) * (discs.depth < depth[discs.pixel])
    tint = np.where(radius > 0.9, [[225], [190], [70], [255]], [[30], [32], [36], [255]])
    canvas[:, discs.pixel] = mix(canvas[:, discs.pixel].astype(np.float32), tint, opacity)


def _transform(matrix: Floats, vectors: Floats) -> Floats:
    # `@` would wake BLAS's threads, which cost more than they save on three rows.
    return np.asarray(np.einsum("ij,jn->in", matrix, vectors))


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector), np.float32)

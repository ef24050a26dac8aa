"""A view from above, drawn with NumPy alone so that it needs no display."""

import math

import numpy as np
from numpy.typing import NDArray

from .track import Track

SIZE = 384  #: Pixels each way.
SCALE = 3.2  #: Pixels to the metre.
GRASS, OBSTACLE, LINE, NOSE = 0x2F6B3A, 0xF08A24, 0xF2F2F2, 0x15181C
#: The road is banded, so that speed shows.
ROAD = (0x4A4E55, 0x52565E)


def picture(
    track: Track, size: list[float], cars: list[tuple[float, float, float, int]]
) -> NDArray[np.uint8]:
    """The first of `cars` (x, y, yaw, colour) low in the middle, with its nose pointing up.

    `size` is their length and width.
    """
    x, y, yaw, _ = cars[0]
    cos, sin = math.cos(yaw), math.sin(yaw)
    to_pixels = SCALE * np.array([[sin, -cos], [-cos, -sin]])
    image = np.full((SIZE, SIZE), GRASS, "<u4")

    def draw(quads: NDArray[np.float64], *colours: int) -> None:
        corners = (quads - (x, y)) @ to_pixels + (SIZE / 2, 0.8 * SIZE)
        in_view = ((corners.max(axis=1) > 0) & (corners.min(axis=1) < SIZE)).all(axis=1)
        for index in np.flatnonzero(in_view):
            _fill(image, corners[index], colours[index // 2 % len(colours)])

    draw(track.paving, *ROAD)
    first = track.segments[0]
    draw(_box(track.pose_at(0), (-0.5, 0.5), (-first.right[0], first.left[0])), LINE)
    draw(track.obstacles, OBSTACLE)
    half, sides = size[0] / 2, (-size[1] / 2, size[1] / 2)
    for other in reversed(cars):
        draw(_box(other[:3], (-half, half), sides), other[3])
        draw(_box(other[:3], (0.2 * half, 0.55 * half), sides), NOSE)
    return np.ascontiguousarray(image.view(np.uint8).reshape(SIZE, SIZE, 4)[..., 2::-1])


def _box(
    pose: tuple[float, float, float], along: tuple[float, float], across: tuple[float, float]
) -> NDArray[np.float64]:
    """One rectangle, given by its extents ahead of a pose and to the left of it."""
    (x, y, heading), (back, front), (right, left) = pose, along, across
    cos, sin = math.cos(heading), math.sin(heading)
    corners = np.array([[[back, right], [front, right], [front, left], [back, left]]])
    return np.asarray(corners @ np.array([[cos, sin], [-sin, cos]]) + (x, y))


def _fill(image: NDArray[np.uint32], corners: NDArray[np.float64], colour: int) -> None:
    """Paints a convex polygon whose corners go anticlockwise as the picture is seen."""
    left, top = np.clip(corners.min(axis=0), 0, SIZE).astype(int)
    right, bottom = np.clip(corners.max(axis=0) + 1, 0, SIZE).astype(int)
    rows, columns = np.arange(top, bottom)[:, None] + 0.5, np.arange(left, right) + 0.5
    (x, y), (dx, dy) = (
        corners.T[..., None, None],
        (corners[[1, 2, 3, 0]] - corners).T[..., None, None],
    )
    # The slack closes the cracks that rounding would leave between neighbours.
    inside = (dx * (rows - y) - dy * (columns - x) <= 1e-6).all(axis=0)
    image[top:bottom, left:right][inside] = colour

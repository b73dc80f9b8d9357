"""Anti-aliased strokes at fractions of a pixel, on BGR, BGRA and grey pictures alike; and text on BGR."""

from __future__ import annotations

import cv2
import numpy as np

Colour = tuple[int, int, int]  # blue, green, red

WHITE: Colour = (255, 255, 255)
NIGHT: Colour = (36, 28, 24)
BLUE: Colour = (255, 144, 24)
DEEP_BLUE: Colour = (214, 88, 8)
GREEN: Colour = (80, 180, 20)
RED: Colour = (56, 44, 232)
AMBER: Colour = (16, 176, 255)
VIOLET: Colour = (224, 108, 160)
GREY: Colour = (170, 164, 160)

FRACTION_BITS = 4
UNIT_CIRCLE = np.exp(2j * np.pi * np.arange(32) / 32)
SMALL_DISC_PX = 12  # a radius below which half as many corners look as round

FONT = cv2.FontFace("sans")
REGULAR, BOLD = 400, 600


def as_complex(points_xy: np.ndarray) -> np.ndarray:
    """(..., 2) x, y as x + iy, which is how the functions here take points."""
    return np.ascontiguousarray(points_xy, np.float64).view(np.complex128)[..., 0]


def fill(picture: np.ndarray, shapes: np.ndarray, colour: Colour, rim: Colour | None = None) -> None:
    """Fill one polygon (n,) or several (m, n). The rim is what makes the edge smooth."""
    polygons = _fixed_point(shapes)
    cv2.fillPoly(picture, polygons, _paint(picture, colour), cv2.LINE_8, FRACTION_BITS)
    cv2.polylines(picture, polygons, True, _paint(picture, rim or colour), 1, cv2.LINE_AA, FRACTION_BITS)


def stroke(picture: np.ndarray, lines: np.ndarray, colour: Colour, width: float = 1) -> None:
    """Draw one line (n,) or several (m, n)."""
    thickness, paint = max(1, round(width)), _paint(picture, colour)
    cv2.polylines(picture, _fixed_point(lines), False, paint, thickness, cv2.LINE_AA, FRACTION_BITS)


def stroke_pixels(picture: np.ndarray, line: np.ndarray, colour: Colour) -> None:
    """Colour just the pixels that the line passes through."""
    pixels = _fixed_point(line if len(line) > 1 else line.repeat(2), fraction_bits=0)
    cv2.polylines(picture, pixels, False, _paint(picture, colour), 1, cv2.LINE_8)


def dot(picture: np.ndarray, centre: complex, radius: float, colour: Colour) -> None:
    """OpenCV's own small circles come out as diamonds."""
    [corners] = _fixed_point(centre + radius * UNIT_CIRCLE[:: 1 + (radius < SMALL_DISC_PX)])
    cv2.fillConvexPoly(picture, corners, _paint(picture, colour), cv2.LINE_AA, FRACTION_BITS)


def encodable(text: str) -> str:
    """A file's name need not be valid Unicode, and OpenCV takes nothing else."""
    return text.encode(errors="replace").decode()


def text_width(text: str, size: int, weight: int = REGULAR) -> int:
    return cv2.getTextSize((0, 0), text, (0, 0), FONT, size, weight)[2]


def size_to_fit(text: str, size: int, width: float) -> int:
    """`size`, or the largest below it at which the text is no wider than `width`."""
    while size > 1 and text_width(text, size) > width:
        size -= 1
    return size


def write(
    picture: np.ndarray,
    text: str,
    left: int,
    middle: int,
    size: int,
    colour: Colour,
    weight: int = REGULAR,
) -> int:
    """Write one line, centred on the row `middle`. Returns the column at which it ends."""
    return cv2.putText(picture, text, (left, middle + round(0.36 * size)), colour, FONT, size, weight)[0][0]


def _fixed_point(lines: np.ndarray, fraction_bits: int = FRACTION_BITS) -> list[np.ndarray]:
    xy = np.multiply(lines, 1 << fraction_bits, order="C")[..., None].view(np.float64)
    points = np.rint(xy, out=xy).astype(np.int32)  # in place: a route can have millions of points
    return [points] if lines.ndim == 1 else list(points)


def _paint(picture: np.ndarray, colour: Colour) -> tuple[float, ...]:
    if picture.ndim == 3 and picture.shape[2] > 1:
        return (*colour, 255)
    blue, green, red = colour
    return (0.114 * blue + 0.587 * green + 0.299 * red,)

"""A page with the child's line wiped off, for when that line misleads the reader."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.marking.ink import against_paper, blackness_of
from livemaze.marking.masks import dilated, spans_of
from livemaze.marking.ruled import ruled_walls
from livemaze.vision.raster import as_mask, square

MARK = 25  # darkness
DARK, AS_DARK_AS_WALLS = 0.4, 0.74  # of the darkest print nearby
# Of the picture's longer side:
WIDEST_WALL = 1 / 14
NEARBY = 1 / 6
LARGEST_SIGN = 1 / 11
STROKE_GAP = 1 / 60


def wiped(image: np.ndarray, outlines: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Without long strokes that are paler than the walls or off their lattice; and where lattices lie."""
    side = max(image.shape[:2])
    even = against_paper(image, WIDEST_WALL * side)
    blackness = blackness_of(even)
    blackest, squares = _most_within(blackness, NEARBY * side), []
    is_dark, is_wall = (
        as_mask(blackness > cv2.convertScaleAbs(blackest, alpha=share)) for share in (DARK, AS_DARK_AS_WALLS)
    )
    for outline in outlines or _boldest_drawing(is_wall):
        if ruled := ruled_walls(blackness, is_dark, outline):
            np.copyto(is_wall, ruled[0] & is_dark, where=ruled[1] > 0)
            squares.append(outline)
    is_print = dilated(is_wall, square(3))
    marks = as_mask(cv2.inRange(even, (255 - MARK,) * 3, (255,) * 3) == 0) & ~dilated(is_print, square(3))
    strokes, spans = spans_of(dilated(marks, square(STROKE_GAP * side)))
    even[(spans > LARGEST_SIGN * side)[strokes] & (is_print == 0)] = 255
    return even, squares


def _most_within(image: np.ndarray, width: float) -> np.ndarray:
    step = max(1, int(width / 16))
    coarse = dilated(dilated(image, square(step + 1))[::step, ::step], square(16))
    return cv2.resize(coarse, image.shape[::-1])


def _boldest_drawing(is_dark: np.ndarray) -> list[np.ndarray]:
    """The outline of the piece that has most edge: a maze that is scribbled over, if there is any."""
    edges = spans_of(is_dark)[0] * (cv2.erode(is_dark, square(3)) == 0)
    if not edges.any():
        return []
    return [
        cv2.convexHull(cv2.findNonZero(as_mask(edges == np.bincount(edges[edges > 0]).argmax()))).reshape(
            -1, 2
        )
    ]

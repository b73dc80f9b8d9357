"""Which parts of the picture a calibration board has visited."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from livemaze.display import pen

CORNER_RADIUS = 1 / 160  # of the picture's height


def draw_coverage(
    picture: np.ndarray, zone_edges: tuple[float, ...], covered: np.ndarray, corners_xy: np.ndarray | None
) -> None:
    """Dim the zones that are still to visit, and dot the board's corners, in place."""
    rows, columns = (
        [slice(*span) for span in pairwise(round(edge * side) for edge in (0, *zone_edges, 1))]
        for side in picture.shape[:2]
    )
    for row, column in np.argwhere(~covered):
        picture[rows[row], columns[column]] //= 2
    if corners_xy is not None:
        for corner in pen.as_complex(corners_xy):
            pen.dot(picture, corner, CORNER_RADIUS * len(picture), pen.GREEN)

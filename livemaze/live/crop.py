"""The part of a frame that a maze lies in, shrunken and grey."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.picture import Picture
from livemaze.vision.raster import halve, to_grey

LEAST_SIDE_PX = 16
SKIPPING = 2.8  # the shrinkage from which every other row is enough; reading the frame is most of the cost


def shrunk_crop(
    picture: Picture, around_xy: np.ndarray, factor: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """Halved as often as `factor` allows, with the transform to it from the frame. None if out of view."""
    (width, height), (x, y, across, down) = picture.size.tolist(), cv2.boundingRect(around_xy)
    left, top = max(0, x) // 8 * 8, max(0, y) // 8 * 8  # halves then stay in step
    right, bottom = min(x + across + 8, width), min(y + down + 8, height)
    if (side := min(right - left, bottom - top)) < LEAST_SIDE_PX:
        return None
    halvings = max(0, int(np.log2(min(factor, side / 4))))
    part, zoom = picture.part(np.s_[top:bottom, left:right]), 0.5**halvings
    if is_skipping := factor > SKIPPING:
        rows = to_grey(part[::2, : part.shape[1] // 2 * 2])
        grey = halve(cv2.resize(rows, (rows.shape[1] // 2, len(rows))), halvings - 1)
    else:
        grey = halve(to_grey(part), halvings)
    x_shift, y_shift = ((0.5 - at) * zoom - 0.5 for at in (left, top - 0.5 * is_skipping))
    return grey, np.array([[zoom, 0, x_shift], [0, zoom, y_shift], [0, 0, 1]])

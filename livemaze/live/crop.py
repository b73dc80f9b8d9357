"""The part of a frame that a maze lies in, at whatever size a stage needs."""

from __future__ import annotations

import numpy as np

from livemaze.vision.picture import Picture
from livemaze.vision.raster import halve, to_grey

LEAST_SIDE_PX = 16


class Crop:
    def __init__(self, picture: Picture, around_xy: np.ndarray) -> None:
        size = picture.size
        left, top = np.clip(around_xy.min(axis=0), 0, size).astype(int) // 8 * 8  # halves then stay in step
        right, bottom = np.clip(around_xy.max(axis=0) + 8, 0, size).astype(int)
        self.is_empty = min(right - left, bottom - top) < LEAST_SIDE_PX
        self._origin = left, top
        self._sizes = [] if self.is_empty else [to_grey(picture.part(np.s_[top:bottom, left:right]))]

    def shrunk(self, factor: float) -> tuple[np.ndarray, np.ndarray]:
        """The crop, halved as often as `factor` allows, and the transform to it from the frame."""
        halvings = max(0, int(np.log2(min(factor, min(self._sizes[0].shape) / 4))))
        while len(self._sizes) <= halvings:
            self._sizes.append(halve(self._sizes[-1]))
        zoom = 0.5**halvings
        x, y = ((0.5 - at) * zoom - 0.5 for at in self._origin)
        return self._sizes[halvings], np.array([[zoom, 0, x], [0, zoom, y], [0, 0, 1]])

"""A long exposure: several noisy frames, lined up by optical flow and averaged into one clean picture."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.picture import Picture
from livemaze.vision.raster import halve, quantile, to_grey

FRAMES = 6
NOISY_LEVELS = 5  # the median step in grey between pixels two apart
FLOW_SIDE_PX = 280  # frames are halved until their short side is within this
LEAST_SIDE_PX = 120


class LongExposure:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(1)
        self._count = 0
        self._first: np.ndarray = np.empty(0)
        self._total: np.ndarray = np.empty(0)

    def add(self, picture: Picture) -> Picture | None:
        """The average, as the first of its frames showed the scene, once there are enough."""
        image = picture.image
        if image.shape != self._total.shape:
            self._count = 0
        if not self._count and not _is_noisy(image):
            return None
        halvings = max(0, int(np.ceil(np.log2(min(image.shape[:2]) / FLOW_SIDE_PX))))
        small = cv2.GaussianBlur(halve(to_grey(image), halvings), (3, 3), 0)
        if self._count:
            flow = self._flow.calc(self._first, small, np.zeros((*small.shape, 2), np.float32))
            shifts = cv2.resize(cv2.blur(flow, (9, 9)) * 2**halvings, image.shape[1::-1])
            how = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
            cv2.accumulate(cv2.remap(image, shifts, None, how, None, cv2.BORDER_REPLICATE), self._total)
        else:
            self._first, self._total = small, image.astype(np.float32)
        self._count = (self._count + 1) % FRAMES
        return None if self._count else picture.showing(cv2.convertScaleAbs(self._total, alpha=1 / FRAMES))

    def reset(self) -> None:
        self._count = 0
        self._first = self._total = np.empty(0)


def _is_noisy(image: np.ndarray) -> bool:
    if min(image.shape[:2]) < LEAST_SIDE_PX:
        return False
    rows = to_grey(image[:: len(image) // 12])
    return quantile(cv2.absdiff(rows[:, 2:], rows[:, :-2]), 0.5) >= NOISY_LEVELS

"""A cheap look at whether the sheet still is as it was when it was last read."""

from __future__ import annotations

from enum import Enum, auto

import cv2
import numpy as np

from livemaze.geometry import quantile
from livemaze.vision.raster import filled, odd_size, square

TILE = 3.0  # pitches, within which the picture is compared
ALIKE = 0.68  # the least correlation of a tile on the same sheet; two mazes on one lattice have about 0.45
TEXTURED = 0.4  # of the reference's variance; a tile with less is blurred or under something plain
OTHER_SHEET = 0.55  # the share of the maze that must be textured and unlike
SAME, LEAST_SAME = 0.85, 0.12  # a correlation, and the share that has it if the rest is only covered
CHANGE = 0.5  # of the walls' contrast
NOISE = 5  # times the median difference
LEAST_CHANGE = 0.06  # cells


class Change(Enum):
    NONE = auto()
    MOVING = auto()
    AT_REST = auto()  # it differs from the reference, and not from the look before
    OTHER_SHEET = auto()


class Watch:
    """Works on the tracker's templates, in which the paper is about 128."""

    def __init__(self, template: np.ndarray, outline: np.ndarray, pitch: float) -> None:
        self._within = filled(template.shape, outline) > 0
        self._near = cv2.dilate(self._within.view(np.uint8), square(2 * pitch)) > 0
        self._tile, self._least_px = (odd_size(TILE * pitch),) * 2, LEAST_CHANGE * pitch**2
        self._reference = self._before = _centred(template)

    def accept(self, template: np.ndarray) -> None:
        """This is how the sheet looked when it was read again."""
        self._reference = _centred(template)

    def look(self, template: np.ndarray, in_frame: np.ndarray, is_firm: bool) -> Change:
        """`is_firm` is false if the tracker may have slipped by a cell or two."""
        now, reference, before = _centred(template), self._reference, self._before
        self._before, within = now, self._within & in_frame
        shared, own, expected = (
            cv2.blur(a * b, self._tile) for a, b in ((now, reference), (now, now), (reference, reference))
        )
        is_unlike = (shared < ALIKE * cv2.sqrt(own * expected)) & (own > TEXTURED * expected)
        is_alike = shared > SAME * cv2.sqrt(own * expected) + 1
        unlike, alike = ((each & within).sum() / (within.sum() + 1) for each in (is_unlike, is_alike))
        if alike < LEAST_SAME and (unlike > OTHER_SHEET or not is_firm):
            return Change.OTHER_SHEET
        contrast = quantile(np.abs(reference[within][::5]), 0.95)
        if not self._differs(now - reference * (shared / (expected + 1)).clip(0.6, 1.5), contrast, in_frame):
            return Change.NONE
        return Change.MOVING if self._differs(now - before, contrast, in_frame) else Change.AT_REST

    def _differs(self, difference: np.ndarray, contrast: float, in_frame: np.ndarray) -> bool:
        sizes = np.abs(difference)[self._near & in_frame]
        limit = max(CHANGE * 2 * contrast, NOISE * quantile(sizes[::5], 0.5))
        return int(np.count_nonzero(sizes > limit)) > self._least_px


def _centred(template: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(template.astype(np.float32) - 128, (3, 3), 0)

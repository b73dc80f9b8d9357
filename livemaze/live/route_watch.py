"""Watch the route's own pixels for a stroke that was not there when it was read."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import gaps_to, project
from livemaze.live.pose import Pose
from livemaze.vision.check import FAINTEST_BAR, Strip, least_trace, with_doorways
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, odd_size
from livemaze.vision.reading import Reading

THINNEST = 0.35  # pitches; a stroke wider than this, and than two walls, is a finger or a rover


class RouteWatch:
    def __init__(self, reading: Reading, pose: Pose) -> None:
        floor = reading.floor
        self._strip = strip = Strip(reading.picture, reading.view, floor, with_doorways(reading.line, floor))
        self._widest = max(THINNEST, 2 * (1 - floor.corridor / floor.pitch))
        self._terms = pose.terms(strip.points)
        self._slack = np.ones((odd_size(strip.per_pitch / 2), 1), np.uint8)
        self._known = self._near(
            strip.bars(reading.picture, project(strip.lanes, reading.view.to_picture), self._widest)
            > FAINTEST_BAR / 2
        )
        self._is_new = np.zeros(len(strip.points), bool)
        self.frames_barred = 0  # for which a new stroke has stayed in one place

    @property
    def strokes(self) -> np.ndarray:
        return self._strip.points[self._is_new]

    def look(self, picture: Picture, pose: Pose) -> None:
        strip, middle = self._strip, pose.place(self._strip.points, self._terms)
        bars = strip.bars(picture, middle[None], self._widest) * (picture.framing.room(middle) > 0)
        if (
            (bars > least_trace(bars)) & ~self._known
        ).any():  # only then are the other lanes worth their cost
            aside = pose.place(strip.lanes[0]) - middle
            lanes = middle + np.multiply.outer(np.linspace(1, -1, len(strip.lanes)), aside)
            bars = np.minimum(bars, strip.bars(picture, lanes, self._widest))
        is_new = (bars > least_trace(bars)) & ~self._known
        has_stayed = is_new & self._near(self._is_new)
        self.frames_barred = self.frames_barred + 1 if has_stayed.any() else int(is_new.any())
        self._is_new = has_stayed if has_stayed.any() else is_new

    def excuse(self, strokes: np.ndarray) -> None:
        """These are no walls."""
        self._known = self._known | self._near(gaps_to(self._strip.points, strokes) < 1)
        self._is_new, self.frames_barred = self._is_new & ~self._known, 0

    def _near(self, is_chosen: np.ndarray) -> np.ndarray:
        return cv2.dilate(as_mask(is_chosen), self._slack).ravel() > 0

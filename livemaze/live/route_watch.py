"""Watch the route's own pixels for a stroke that was not there when it was read."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import gaps_to, middle_row, project, runs_round
from livemaze.live.pose import Pose
from livemaze.vision.check import FAINTEST_BAR, MOST_TRACES, Strip, least_trace, log_colours, with_doorways
from livemaze.vision.picture import Picture
from livemaze.vision.raster import as_mask, odd_size, square
from livemaze.vision.reading import Reading

THINNEST = 0.35  # pitches; a stroke wider than this, and than two walls, is a finger or a rover
NARROWEST_COVER = 0.5  # pitches
UNLIKE_PAPER = 0.25  # in the logarithm of a colour's level
SAMPLES_PER_PITCH, _SIDE = 10, 31
_AROUND = (np.indices((_SIDE, _SIDE)).T.reshape(-1, 2) - _SIDE // 2) / SAMPLES_PER_PITCH


class RouteWatch:
    def __init__(self, reading: Reading, pose: Pose) -> None:
        floor = reading.floor
        self._strip = strip = Strip(reading.picture, reading.view, floor, with_doorways(reading.line, floor))
        self._widest = max(THINNEST, 2 * (1 - floor.corridor / floor.pitch))
        self._terms = pose.terms(strip.points)
        self._slack = np.ones((odd_size(strip.per_pitch / 2), 1), np.uint8)
        self._reading = reading
        bars = strip.bars(reading.picture, project(strip.lanes, reading.view.to_picture), self._widest)
        self._known = self._printed = self._near(bars > FAINTEST_BAR)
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
        for run in runs_round(has_stayed)[:MOST_TRACES] if has_stayed.any() else ():
            has_stayed[run] = is_new[run] = not self._is_by_cover(picture, pose, strip.points[run[0]])
        self.frames_barred = self.frames_barred + 1 if has_stayed.any() else int(is_new.any())
        self._is_new = has_stayed if has_stayed.any() else is_new

    def excuse(self, strokes: np.ndarray) -> None:
        """These are no walls."""
        self._known = self._known | self._near(gaps_to(self._strip.points, strokes) < 1)
        self._is_new, self.frames_barred = self._is_new & ~self._known, 0

    def forget_excuses(self) -> None:
        """A wall may since have been drawn there."""
        self._known = self._printed

    def _is_by_cover(self, picture: Picture, pose: Pose, xy: np.ndarray) -> bool:
        """Whether something wide has come near, of which a stroke may be the tip or the edge."""
        reading, points = self._reading, xy + _AROUND * self._reading.floor.pitch
        change = log_colours(picture, pose.place(points).reshape(_SIDE, _SIDE, 2)) - log_colours(
            reading.picture, project(points, reading.view.to_picture).reshape(_SIDE, _SIDE, 2)
        )
        is_changed = np.abs(change - middle_row(change.reshape(-1, 3))).max(axis=2) > UNLIKE_PAPER
        wide = square(max(NARROWEST_COVER, self._widest) * SAMPLES_PER_PITCH)
        return bool(cv2.erode(as_mask(is_changed), wide, borderValue=0).any())

    def _near(self, is_chosen: np.ndarray) -> np.ndarray:
        return cv2.dilate(as_mask(is_chosen), self._slack).ravel() > 0

"""Knowing a maze again in another picture, however it is held, and whatever has been pencilled on it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

SIDE_PX = 256  # of a likeness; small enough for a phone to keep several
WALL_BLUR_PX, LIGHT_BLUR_PX = 2, 8  # what lies between these scales is the pattern of the walls
RIM_PX = 8  # left out of the comparison, since all mazes of a shape share their outer wall
LEAST_CORRELATION = 0.82  # two views of a maze reach 0.86 or more, and two mazes on one grid about 0.6
UNTIL_FITTED = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.002  # steps; gain in correlation
MOST_FEATURES, CLEAR_MATCH, FIT_PX = 600, 0.85, 3


@dataclass(frozen=True, eq=False)
class Likeness:
    grey: np.ndarray  # the maze, stretched to a square
    outline: np.ndarray  # (n, 2) x, y in it

    @staticmethod
    def of(picture: np.ndarray, outline: np.ndarray) -> tuple[Likeness, np.ndarray]:
        """With the homography from the likeness to the BGR picture."""
        outline = outline.clip(0, np.subtract(picture.shape[1::-1], 1))
        left, top, width, height = cv2.boundingRect(outline.astype(np.float32))
        part = cv2.cvtColor(picture[top : top + height, left : left + width], cv2.COLOR_BGR2GRAY)
        grey = cv2.resize(part, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
        to_picture = np.array([[width / SIDE_PX, 0, left], [0, height / SIDE_PX, top], [0, 0, 1]])
        return Likeness(grey, carried(outline, np.linalg.inv(to_picture))), to_picture

    def find_in(self, other: Likeness) -> np.ndarray | None:
        """The homography from this to the other, if they show the same maze."""
        rough = max(self._fits(other), key=partial(self._correlation, other), default=None)
        if rough is None:
            return None
        try:
            fit = cv2.findTransformECC(
                self._walls, other._walls, rough.astype(np.float32), cv2.MOTION_HOMOGRAPHY, UNTIL_FITTED
            )[1].astype(float)
        except cv2.error:  # how it says that they have nothing in common
            return None
        return fit if self._correlation(other, fit) > LEAST_CORRELATION else None

    def _fits(self, other: Likeness) -> Iterator[np.ndarray]:
        """Rough guesses: from the corners, and for a round or bent maze from its features."""
        corners, others = self._corners, other._corners
        if len(corners) == len(others) == 4:
            yield from (cv2.getPerspectiveTransform(corners, np.roll(others, n, axis=0)) for n in range(4))
        (places, looks), (other_places, other_looks) = self._features, other._features
        if min(len(places), len(other_places)) < 2:
            return
        nearest = cv2.BFMatcher().knnMatch(looks, other_looks, 2)
        pairs = [(a.queryIdx, a.trainIdx) for a, b in nearest if a.distance < CLEAR_MATCH * b.distance]
        if len(pairs) >= 4:
            here, there = np.transpose(pairs)
            fit = cv2.findHomography(places[here], other_places[there], cv2.USAC_DEFAULT, FIT_PX)[0]
            yield from [] if fit is None else [fit]

    def _correlation(self, other: Likeness, fit: np.ndarray) -> float:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        laid_over = cv2.warpPerspective(other._walls, fit, (SIDE_PX, SIDE_PX), flags=flags)
        ours, theirs = self._walls[self._inside], laid_over[self._inside]
        return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1))

    @cached_property
    def _corners(self) -> np.ndarray:
        hull = cv2.convexHull(self.outline.astype(np.float32))
        return (cv2.approxPolyN(hull, 4) if len(hull) > 4 else hull).reshape(-1, 2)

    @cached_property
    def _features(self) -> tuple[np.ndarray, np.ndarray]:
        points, looks = cv2.SIFT.create(MOST_FEATURES).detectAndCompute(
            self.grey, self._inside.astype(np.uint8)
        )
        return np.array([point.pt for point in points]), looks

    @cached_property
    def _inside(self) -> np.ndarray:
        body = cv2.fillPoly(np.zeros_like(self.grey), [self.outline.astype(np.int32)], 1)
        return cv2.erode(body, np.ones((2 * RIM_PX + 1,) * 2), borderValue=0) > 0

    @cached_property
    def _walls(self) -> np.ndarray:
        grey = self.grey.astype(np.float32)
        return cv2.GaussianBlur(grey, (0, 0), WALL_BLUR_PX) - cv2.GaussianBlur(grey, (0, 0), LIGHT_BLUR_PX)


def carried(points_xy: np.ndarray, homography: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(np.asarray(points_xy, float).reshape(1, -1, 2), homography)[0]

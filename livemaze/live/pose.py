"""Where a sheet lies in a frame: a homography for the flat part, and a smooth bend for the rest."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import project

_X_POWERS, _Y_POWERS = np.array([(i, total - i) for total in range(4) for i in range(total + 1)]).T
# How much each term of the bend is held back, by its degree, against one tracked point.
_STIFFNESS = np.diag(np.array([0.001, 0.001, 0.02, 0.08])[_X_POWERS + _Y_POWERS])


class Pose(NamedTuple):
    """Takes points from the view in which a maze was read to a frame."""

    to_frame: np.ndarray
    bend: np.ndarray  # (terms, 2): a cubic shift, in the view's pixels, applied first
    middle: np.ndarray  # of the maze in the view
    radius: float

    @staticmethod
    def flat(to_frame: np.ndarray, outline: np.ndarray) -> Pose:
        low, high = outline.min(axis=0), outline.max(axis=0)
        return Pose(to_frame, np.zeros((len(_X_POWERS), 2)), (low + high) / 2, float((high - low).max() / 2))

    @property
    def scale(self) -> float:
        """The frame's pixels to one of the view's, in the middle of the maze."""
        here, there = project(np.array([self.middle, self.middle + np.sqrt(0.5)]), self.to_frame)
        return float(np.hypot(*(there - here)))

    def terms(self, points: np.ndarray) -> np.ndarray:
        """(n, terms). They depend on the points alone, so callers may keep them."""
        powers = np.ones((4, 2, len(points)))
        powers[1] = (points - self.middle).T / self.radius
        powers[2] = powers[1] * powers[1]
        powers[3] = powers[2] * powers[1]
        return (powers[_X_POWERS, 0] * powers[_Y_POWERS, 1]).T

    def bent(self, points: np.ndarray, terms: np.ndarray | None = None) -> np.ndarray:
        return points + (self.terms(points) if terms is None else terms) @ self.bend

    def place(self, points: np.ndarray, terms: np.ndarray | None = None) -> np.ndarray:
        return project(self.bent(points, terms), self.to_frame)

    def unplace(self, points: np.ndarray) -> np.ndarray:
        """From the frame to the view."""
        bent = guess = project(points, np.linalg.inv(self.to_frame))
        for _ in range(3):
            guess = (
                bent
                - self.terms(guess.clip(self.middle - self.radius, self.middle + self.radius)) @ self.bend
            )
        return guess

    def fitted(self, points: np.ndarray, terms: np.ndarray, in_frame: np.ndarray) -> Pose | None:
        """The pose that takes these points of the view to those of the frame."""
        from_unit = np.array([[self.radius, 0, self.middle[0]], [0, self.radius, self.middle[1]], [0, 0, 1]])
        near = self.to_frame @ from_unit
        step = _linear_homography(terms[:, 2::-1], project(in_frame, cv2.invert(near)[1]))
        to_frame = near @ step @ cv2.invert(from_unit)[1]
        if not cv2.determinant(to_frame / to_frame[2, 2]) > 0:
            return None
        shifts = project(in_frame, cv2.invert(to_frame)[1]) - points
        return self._replace(to_frame=to_frame, bend=smooth_fit(terms, shifts))

    def carried(self, before: np.ndarray, after: np.ndarray) -> Pose | None:
        """Only shifted, turned and scaled, as these points of the frame were."""
        moved = cv2.estimateAffinePartial2D(before, after, method=cv2.LMEDS)[0]
        return (
            None if moved is None else self._replace(to_frame=np.vstack([moved, [0, 0, 1]]) @ self.to_frame)
        )


def _linear_homography(xy1: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Near the identity this is as good as OpenCV's, which iterates, and takes a third of the time."""
    rows = np.zeros((2, len(xy1), 8))
    rows[0, :, :3] = rows[1, :, 3:6] = xy1
    rows[..., 6:] = -targets.T[..., None] * xy1[:, :2]
    factors = cv2.solve(rows.reshape(-1, 8), targets.T.reshape(-1, 1), flags=cv2.DECOMP_NORMAL)[1]
    return np.append(factors, 1).reshape(3, 3)


def smooth_fit(terms: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return cv2.solve(terms.T @ terms + _STIFFNESS, terms.T @ shifts)[1]

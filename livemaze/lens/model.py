"""Take a lens's bowing out of a picture, and carry points between the two views."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from livemaze.errors import InputError

SHAPE_TOLERANCE = 0.01  # 854 x 480 and 1366 x 768 both pass for 16:9
WIDEST_RAY = 3.0  # tangent of the angle from the axis: 72 degrees
LEAST_SLOPE = 0.1  # where the lens model squeezes the scene more than this, it is about to fold over
MOST_GROWTH = 1.6  # of each side; past it a wide lens's corners are mostly empty canvas
MOST_PIXELS = 24e6  # of the straightened picture
REFINEMENTS = 4  # of the radial inverse, for the small tangential terms


@dataclass(frozen=True, eq=False)
class Lens:
    """A lens profile, in OpenCV's pinhole model."""

    size_wh: tuple[int, int]
    camera_matrix: np.ndarray  # (3, 3)
    distortion_coefficients: np.ndarray  # k1, k2, p1, p2, k3
    name: str = "the lens profile"  # for messages

    def for_size(self, size_wh: tuple[int, int]) -> Straightener:
        """The straightener for pictures of this size, which must have the profile's shape."""
        scale_x, scale_y = np.divide(size_wh, self.size_wh)
        if abs(scale_x / scale_y - 1) > SHAPE_TOLERANCE:
            raise InputError(
                f"{self.name} is for {self.size_wh[0]} x {self.size_wh[1]} pictures, "
                f"and this one has another shape: {size_wh[0]} x {size_wh[1]}"
            )
        return _straightener(self, (int(size_wh[0]), int(size_wh[1])))


class Straightener:
    """One lens at one picture size. The straight view is larger, so as to lose neither rim nor detail."""

    def __init__(self, lens: Lens, size_wh: tuple[int, int]) -> None:
        scale = np.divide(size_wh, lens.size_wh)
        self._focal = lens.camera_matrix.diagonal()[:2] * scale
        self._centre = (lens.camera_matrix[:2, 2] + 0.5) * scale - 0.5
        self._distortion = lens.distortion_coefficients
        self._radii, self._bent_radii = _radial_table(self._distortion)

        half = (np.array(size_wh) - 1) / 2
        rim = half * np.mgrid[0:3, 0:3].reshape(2, -1).T
        spread = self._unbend((rim - self._centre) / self._focal) * self._focal
        low = np.maximum(spread.min(axis=0), -MOST_GROWTH * half)
        high = np.minimum(spread.max(axis=0), MOST_GROWTH * half)
        shrink = min(1.0, np.sqrt(MOST_PIXELS / np.prod(high - low)))
        self._straight_focal, self._straight_centre = self._focal * shrink, -low * shrink
        self.straight_wh = np.rint((high - low) * shrink + 1).astype(int).tolist()

    def straighten(self, image: np.ndarray, window: tuple[slice, slice] = np.s_[:, :]) -> np.ndarray:
        """The picture as a perfect lens would have taken it. What the camera did not see is black."""
        return cv2.remap(image, self._sources_xy[window], None, cv2.INTER_LINEAR)

    def to_straight(self, points_xy: np.ndarray) -> np.ndarray:
        bent = (np.reshape(points_xy, (-1, 2)) - self._centre) / self._focal
        straight = self._unbend(bent) * self._straight_focal + self._straight_centre
        return straight.reshape(np.shape(points_xy))

    def to_original(self, points_xy: np.ndarray) -> np.ndarray:
        rays = (np.reshape(points_xy, (-1, 2)) - self._straight_centre) / self._straight_focal
        return (self._bend(rays) * self._focal + self._centre).reshape(np.shape(points_xy))

    @cached_property
    def _sources_xy(self) -> np.ndarray:
        sources, _ = cv2.initUndistortRectifyMap(
            _matrix(self._focal, self._centre),
            self._distortion,
            np.eye(3),
            _matrix(self._straight_focal, self._straight_centre),
            self.straight_wh,
            cv2.CV_32FC2,  # OpenCV 5 remaps by floats in 0.6 of the time that fixed point takes
        )
        # Past the fold the model would paint a mirrored second copy of the picture.
        sound = np.zeros(sources.shape[:2], np.uint8)
        axes = 2 * self._radii[-1] * self._straight_focal
        cv2.ellipse(sound, (self._straight_centre.tolist(), axes.tolist(), 0), (1,), cv2.FILLED)
        sources[sound == 0] = -2
        return sources

    def _bend(self, rays: np.ndarray) -> np.ndarray:
        """Where rays land. Past the fold they go on in a straight line, as a route out of view must."""
        excess = _excess(rays, self._radii[-1])
        return _distort(rays / excess, self._distortion) * excess

    def _unbend(self, bent: np.ndarray) -> np.ndarray:
        # OpenCV's own inverse knows nothing of the fold, which a picture's corners can lie beyond.
        def radial_inverse(points: np.ndarray) -> np.ndarray:
            radii = np.linalg.norm(points, axis=1, keepdims=True)
            return points * np.interp(radii, self._bent_radii, self._radii / self._bent_radii)

        rays = target = radial_inverse(bent)
        for _ in range(REFINEMENTS):
            rays = rays + target - radial_inverse(self._bend(rays))
        return rays


_straightener = lru_cache(maxsize=2)(Straightener)  # a batch of photos shares one map


def _matrix(focal: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return np.array([[focal[0], 0, centre[0]], [0, focal[1], centre[1]], [0, 0, 1]])


def _excess(rays: np.ndarray, limit: float) -> np.ndarray:
    return np.maximum(np.linalg.norm(rays, axis=1, keepdims=True) / limit, 1)


def _distort(rays: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """OpenCV's model. `projectPoints` also works out a Jacobian, too slow for every frame."""
    k1, k2, p1, p2, k3 = coefficients
    r2 = (rays * rays).sum(axis=1, keepdims=True)
    tangential = np.array([p2, p1])
    return rays * (1 + r2 * (k1 + r2 * (k2 + r2 * k3)) + 2 * rays @ tangential[:, None]) + r2 * tangential


def _radial_table(coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distances from the axis before and after the lens, as far out as the model keeps their order."""
    radii = np.linspace(0, WIDEST_RAY, 1501)[1:]
    bent = _distort(np.column_stack([radii, 0 * radii]), coefficients * [1, 1, 0, 0, 1])[:, 0]
    sound = np.logical_and.accumulate(np.gradient(bent, radii) > LEAST_SLOPE)
    return radii[sound], bent[sound]

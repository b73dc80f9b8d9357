"""Take the tilt and curl out of a maze with no grid, by bending the view until its walls run true."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.floor import Floor
from livemaze.vision.warp import find_corners

POWERS = np.array([(x, total - x) for total in range(4) for x in range(total + 1)]).T  # of a cubic
STIFFNESS = np.tile(np.array([1e-4, 1e-3, 3e-4, 0.03])[POWERS.sum(axis=0)], 2)  # against all the walls
WALL_SAMPLES, ROUNDS = 4000, 4
REGULAR = 0.25  # how well the walls must keep to a pattern: 0 is no better than chance, and 1 exactly


class Pattern(NamedTuple):
    ways: int  # in which a wall may run, counting each sense
    is_polar: bool  # they turn with the way to the middle


SQUARE, HEXAGONAL, ROUND = PATTERNS = (Pattern(4, False), Pattern(6, False), Pattern(4, True))


def face_on(floor: Floor, size: tuple[float, float] | None) -> Callable[[np.ndarray], np.ndarray]:
    """From the view to the flat sheet, at about the same scale. `size` is the maze's width and height."""
    middle, radius = cv2.minEnclosingCircle(floor.outline)
    places, tangents = _wall_edges(floor)

    def terms_at(points: np.ndarray) -> np.ndarray:
        x, y = ((points - middle) / radius).T
        return np.vander(x, 4, True)[:, POWERS[0]] * np.vander(y, 4, True)[:, POWERS[1]]

    terms = terms_at(places)
    slopes = terms_at(places + tangents / 2) - terms_at(places - tangents / 2)
    bend = radius * ((POWERS.sum(axis=0) == 1) * ([1, 1j] @ POWERS))
    pattern = max(PATTERNS, key=lambda each: abs(_phases(each, terms @ bend, slopes @ bend).mean()))
    phase = _phases(pattern, terms @ bend, slopes @ bend).mean()
    is_flat_already = pattern == SQUARE and find_corners(floor.outline) is not None
    if abs(phase) > REGULAR and not is_flat_already:
        bend = _fitted(pattern, terms, slopes, bend, 1 if pattern == ROUND else phase)
        bend *= 1 if pattern == ROUND else _upright(pattern, phase, terms_at(floor.outline) @ bend, size)
    return lambda points: (terms_at(points) @ bend).view(float).reshape(-1, 2)


def _wall_edges(floor: Floor) -> tuple[np.ndarray, np.ndarray]:
    """Points on the sides of walls, and the unit vector along each."""
    smooth = cv2.GaussianBlur(floor.wall, (0, 0), floor.pitch / 12)
    dx, dy = (cv2.Scharr(smooth, -1, way, 1 - way) for way in (1, 0))
    steepness = cv2.magnitude(dx, dy)
    ys, xs = np.nonzero(steepness > steepness.max() / 2)
    ys, xs = (each[:: 1 + len(each) // WALL_SAMPLES] for each in (ys, xs))
    return np.c_[xs, ys], np.c_[dy[ys, xs], -dx[ys, xs]] / steepness[ys, xs, None]


def _phases(pattern: Pattern, places: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """A unit complex number for each wall. All that keep to the pattern have the same."""
    return np.exp(1j * pattern.ways * (np.angle(tangents) - pattern.is_polar * np.angle(places)))


def _fitted(
    pattern: Pattern, terms: np.ndarray, slopes: np.ndarray, flat: np.ndarray, phase: complex
) -> np.ndarray:
    """The bend that gives every wall this phase, by Gauss-Newton steps. Corners and ends count for little."""
    bend, stiffness = flat, np.diag(STIFFNESS) / abs(flat).max() ** 2
    for _ in range(ROUNDS):
        places, tangents = terms @ bend, slopes @ bend
        errors = np.angle(_phases(pattern, places, tangents) / phase)
        weights = np.cos(errors / 2) ** 8 * abs(places) ** pattern.is_polar
        turning = slopes / tangents[:, None] - pattern.is_polar * terms / (places[:, None] + 1e-3)
        rows = np.hstack([turning.imag, turning.real])
        weighted = rows.T * weights / weights.sum()
        strain = stiffness @ np.append((bend - flat).real, (bend - flat).imag)
        step = np.linalg.solve(weighted @ rows + stiffness, weighted @ errors / pattern.ways + strain)
        bend = bend - np.array([1, 1j]) @ step.reshape(2, -1)
    return bend


def _upright(
    pattern: Pattern, phase: complex, outline: np.ndarray, size: tuple[float, float] | None
) -> complex:
    """The least turn that makes some walls level or upright, unless `size` shows that it is the next."""
    angles = (np.arange(-2, 3) * np.pi - np.angle(phase)) / pattern.ways
    turns = np.exp(1j * np.array(sorted(angles, key=abs)[: 2 if size and pattern == HEXAGONAL else 1]))
    width, height = size or (1, 1)
    shapes = np.ptp(np.outer(turns, outline).real, axis=1) / np.ptp(np.outer(turns, outline).imag, axis=1)
    return turns[np.abs(np.log(shapes * height / width)).argmin()]

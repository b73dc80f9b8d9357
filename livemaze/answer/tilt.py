"""Take the tilt and curl out of a maze with no grid, by bending the view until its walls run true."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import area, project, quantile
from livemaze.vision.raster import as_mask, enlarging, filled, fitted_warp, outlines_of, square, to_grey
from livemaze.vision.reading import Reading
from livemaze.vision.segment import LOG_LEVELS
from livemaze.vision.warp import MOST_PIXELS, find_corners

POWERS = np.array([(x, total - x) for total in range(4) for x in range(total + 1)]).T  # of a cubic
STIFFNESS = np.tile(np.array([1e-4, 1e-3, 3e-4, 0.03])[POWERS.sum(axis=0)], 2)  # against all the walls
WALL_SAMPLES, ROUNDS = 4000, 4
EDGE_PITCH_PX = 32
PAGE_GLIMPSE_PX = 300
PAPER_SHADES = 0.25  # by which its brightness may vary, as a share
TRUE_CORNER = 0.025  # radians from a right angle
REGULAR = 0.25  # how well the walls must keep to a pattern: 0 is no better than chance, and 1 exactly


class Pattern(NamedTuple):
    ways: int  # in which a wall may run, counting each sense
    is_polar: bool  # they turn with the way to the middle


SQUARE, HEXAGONAL, ROUND = PATTERNS = (Pattern(4, False), Pattern(6, False), Pattern(4, True))


def cubic_terms(outline: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """(n, 10) for n points, which are first scaled to the circle round the outline."""
    middle, radius = cv2.minEnclosingCircle(outline)

    def terms_at(points: np.ndarray) -> np.ndarray:
        x, y = ((points - middle) / radius).T
        return np.vander(x, 4, True)[:, POWERS[0]] * np.vander(y, 4, True)[:, POWERS[1]]

    return terms_at


def face_on(reading: Reading, size: tuple[float, float] | None) -> Callable[[np.ndarray], np.ndarray]:
    """From the view to the flat sheet, at about the same scale. `size` is the maze's width and height."""
    floor = reading.floor
    terms_at, radius = cubic_terms(floor.outline), cv2.minEnclosingCircle(floor.outline)[1]
    places, tangents = _wall_edges(reading)
    terms = terms_at(places)
    slopes = terms_at(places + tangents / 2) - terms_at(places - tangents / 2)
    bend = radius * ((POWERS.sum(axis=0) == 1) * ([1, 1j] @ POWERS))
    pattern = max(PATTERNS, key=lambda each: abs(_phases(each, terms @ bend, slopes @ bend).mean()))
    phase = _phases(pattern, terms @ bend, slopes @ bend).mean()
    is_flat_already = pattern == SQUARE and find_corners(floor.outline) is not None
    is_flat_already |= pattern == ROUND and _page_is_face_on(reading)  # so an oval stays one
    if abs(phase) > REGULAR and not is_flat_already:
        bend = _fitted(pattern, terms, slopes, bend, 1 if pattern == ROUND else phase)
        bend *= 1 if pattern == ROUND else _upright(pattern, phase, terms_at(floor.outline) @ bend, size)
    return lambda points: (terms_at(points) @ bend).view(float).reshape(-1, 2)


def _page_is_face_on(reading: Reading) -> bool:
    """Whether it is a file, of one flat colour round the maze, or its page is a true rectangle."""
    picture = reading.picture.whole
    step = 1 + max(picture.shape) // PAGE_GLIMPSE_PX
    grey = to_grey(np.ascontiguousarray(picture[::step, ::step]))
    within = filled(grey.shape, cv2.convexHull(reading.outline.astype(np.float32) / step).reshape(-1, 2))
    ring = grey[cv2.dilate(within, square(7)) > cv2.dilate(within, square(3))]
    paper = quantile(ring, 0.5)
    if (ring == paper).mean() > 0.5:
        return True
    pages = outlines_of(as_mask(np.abs(grey - paper) < PAPER_SHADES * paper) | cv2.dilate(within, square(5)))
    corners = find_corners(page := max(pages, key=area))
    if corners is None or page.min() == 0 or (page.max(axis=0) + 1 == grey.shape[::-1]).any():
        return False
    sides = (np.roll(corners, -1, axis=0) - corners) @ [1, 1j]
    return bool(np.abs(np.angle(sides / np.roll(sides, 1) / 1j)).max() < TRUE_CORNER)


def _wall_edges(reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """Points on the sides of walls, and the unit vector along each, from the picture's finer pixels."""
    floor, view = reading.floor, reading.view
    zoom = min(EDGE_PITCH_PX / floor.pitch, np.sqrt(MOST_PIXELS / floor.wall.size))
    size, to_view = tuple(round(side * zoom) for side in floor.wall.shape[::-1]), enlarging(1 / zoom)
    grey = to_grey(fitted_warp(reading.picture.whole, view.to_picture @ to_view, size))
    smooth = cv2.GaussianBlur(LOG_LEVELS[grey], (0, 0), floor.pitch * zoom / 16)
    dx, dy = (cv2.Scharr(smooth, -1, way, 1 - way) for way in (1, 0))
    steepness = cv2.magnitude(dx, dy) * (cv2.resize(floor.room, size) < 1.5)
    ys, xs = np.nonzero(steepness > quantile(steepness[steepness > 0], 0.6))
    ys, xs = (each[:: 1 + len(each) // WALL_SAMPLES] for each in (ys, xs))
    return project(np.c_[xs, ys], to_view), np.c_[dy[ys, xs], -dx[ys, xs]] / steepness[ys, xs, None]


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

"""The four corners of a region that is a rectangle, seen aslant."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.locate import Region
from livemaze.vision.raster import area, distances, quantile

FOUR_SIDED = 0.88  # the least share of its quadrilateral that a hull fills
PLAINLY_FOUR_SIDED = 0.97  # the same, past which its sides need not be found
FORESHORTENED = 0.45  # the least length of a side, as a share of the opposite one
SKEWED = 0.72  # the greatest cosine of a corner
STRAIGHT = 0.03  # of a side's length: how far its ink strays from a line, at the median
THROUGH_DOOR = 0.2  # of a side's length
SIDE_STRETCHES = 24  # places along a side at which its outermost ink is taken


def find_corners(region: Region) -> np.ndarray | None:
    """The corners of a four-sided region, clockwise from the start of its top side."""
    hull = cv2.convexHull(region.hull.astype(np.float32))
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(float)
    if len(corners) != 4 or area(hull) < FOUR_SIDED * area(corners):
        return None
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    lines = np.array([_outer_line(region.ink_xy, *side) for side in zip(corners, sides, strict=True)])
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    with np.errstate(all="ignore"):
        fitted = meetings[:, :2] / meetings[:, 2:]
    if not (distances(fitted, corners) < 0.3 * lengths.min()).all():
        if area(hull) < PLAINLY_FOUR_SIDED * area(corners):
            return None
        fitted = corners  # a faint outer wall comes in pieces
    if not _could_be_rectangle(fitted):
        return None
    rightwards = sides[:, 0] / lengths
    return np.roll(fitted, -np.argmax(rightwards - np.roll(rightwards, 2)), axis=0)


def _could_be_rectangle(corners: np.ndarray) -> bool:
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    cosines = (sides * np.roll(sides, 1, axis=0)).sum(axis=1) / (lengths * np.roll(lengths, 1))
    return bool((lengths > FORESHORTENED * np.roll(lengths, 2)).all() and (np.abs(cosines) < SKEWED).all())


def _outer_line(ink_xy: np.ndarray, corner: np.ndarray, side: np.ndarray) -> np.ndarray:
    """The line through most of a side's outermost ink, whatever arrows and thumbs stick out of it.

    All zeros, which meets no other line, if the side is not straight.
    """
    inwards = np.array([-side[1], side[0]])
    along, depth = np.array([side, inwards]) @ (ink_xy - corner).T / (side @ side)
    outermost = np.full(SIDE_STRETCHES, np.inf)
    np.minimum.at(outermost, (along * SIDE_STRETCHES).astype(int).clip(0, SIDE_STRETCHES - 1), depth)
    # Through a door, the outermost ink may be the far end of a corridor.
    found = np.flatnonzero(outermost < quantile(outermost, 0.4) + THROUGH_DOOR)
    if len(found) < SIDE_STRETCHES / 2:
        return np.zeros(3)
    points = corner + np.outer((found + 0.5) / SIDE_STRETCHES, side) + np.outer(outermost[found], inwards)
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L1, 0, 0.3, 0.01).ravel()
    line = np.array([dy, -dx, dx * y - dy * x], float)
    straight = quantile(np.abs(points @ line[:2] + line[2]), 0.6) < STRAIGHT * np.hypot(*side)
    return line if straight else np.zeros(3)

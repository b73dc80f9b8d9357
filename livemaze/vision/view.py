"""A region, perspective-warped upright and scaled so that its corridors have a handy width."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.locate import Region
from livemaze.vision.raster import UNIT_SQUARE, distances, enlarging, halve, project, quantile

PITCH_PX = (13, 20)  # smaller mazes are enlarged to the first, larger ones shrunk to the second
LEAST_SIDE_PX = 300  # so that hairlines round a few large cells survive
MOST_PIXELS = 6e6
MARGIN = 3.0  # pitches round the maze, to take in arrows and marks
MOST_MARGIN = 0.3  # of the maze's side
FOUR_SIDED = 0.88  # the least share of its quadrilateral that a hull fills
FORESHORTENED = 0.45  # the least length of a side, as a share of the opposite one
SKEWED = 0.72  # the greatest cosine of a corner
CONVEX = 0.75  # the least share of its hull that a convex maze's outer wall runs along
STRAIGHT = 0.03  # of a side's length: how far its ink strays from a line, at the median
SIDE_STRETCHES = 24  # places along a side at which its outermost ink is taken


class View(NamedTuple):
    image: np.ndarray  # BGR
    to_picture: np.ndarray  # homography
    hull: np.ndarray
    picture_size: tuple[int, int]
    pitch: float
    four_sided: bool
    is_convex: bool
    light_ink: bool

    @property
    def scale(self) -> float:
        """The picture's pixels to one of the view's, on average."""
        hull = self.hull.astype(np.float32)
        return float(
            np.sqrt(
                cv2.contourArea(project(hull, self.to_picture).astype(np.float32)) / cv2.contourArea(hull)
            )
        )

    def room_in_picture(self, points: np.ndarray) -> np.ndarray:
        """How far inside the picture's edge each point lies, in the picture's pixels."""
        xy = project(points, self.to_picture) + 0.5
        return np.minimum(xy, self.picture_size - xy).min(axis=-1)

    def beyond_picture(self) -> np.ndarray | None:
        """A 0/1 mask of what the picture does not show, or None if it shows the whole view."""
        corners = UNIT_SQUARE * self.image.shape[1::-1]
        if (self.room_in_picture(corners) > 0).all():
            return None
        frame = UNIT_SQUARE * self.picture_size - 0.5
        shown = cv2.intersectConvexConvex(*np.float32([project(corners, self.to_picture), frame]))[1]
        mask, fraction_bits = np.ones(self.image.shape[:2], np.uint8), 4
        if shown is None:
            return mask
        polygon = project(shown, np.linalg.inv(self.to_picture)) * 2**fraction_bits
        return cv2.fillConvexPoly(mask, polygon.round().astype(np.int32), 0, shift=fraction_bits)


def flatten(image: np.ndarray, region: Region) -> View:
    corners = _quadrilateral(region)
    four_sided = corners is not None
    if corners is None:
        (left, top), (right, bottom) = region.hull.min(axis=0), region.hull.max(axis=0)
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    top, right, bottom, left = distances(corners, np.roll(corners, -1, axis=0))
    size = np.array([top + bottom, left + right]) / 2
    scale = max(np.clip(region.pitch, *PITCH_PX) / region.pitch, LEAST_SIDE_PX / size.max())
    scale = min(scale, np.sqrt(MOST_PIXELS / size.prod()))
    margin = min(MARGIN * region.pitch, MOST_MARGIN * size.max()) * scale
    upright = margin + UNIT_SQUARE * size * scale
    to_picture = cv2.getPerspectiveTransform(upright.astype(np.float32), corners.astype(np.float32))
    width, height = ((size * scale + 2 * margin) / 4).astype(int) * 4 + 4
    halvings = max(0, round(-np.log2(scale) - 0.2))
    flat = _warp(image, to_picture, (width, height), halvings)
    if flat.ndim == 2:
        flat = cv2.cvtColor(flat, cv2.COLOR_GRAY2BGR)
    to_view, hull = np.linalg.inv(to_picture), region.hull
    if four_sided:  # a corner in shadow or glare may have been missed
        hull = cv2.convexHull(np.concatenate([hull, corners]).astype(np.float32)).reshape(-1, 2)
    return View(
        flat,
        to_picture,
        project(hull, to_view),
        (image.shape[1], image.shape[0]),
        region.pitch * scale,
        four_sided,
        region.closure > CONVEX,
        region.light_ink,
    )


def _warp(image: np.ndarray, to_picture: np.ndarray, size: tuple[int, int], halvings: int) -> np.ndarray:
    """Shrinks first, since OpenCV's warp skips pixels, and with them thin walls."""
    reach = project(UNIT_SQUARE * size, to_picture)
    spare, limit = 2 ** (halvings + 1), np.array(image.shape[1::-1])
    left, top = np.clip(reach.min(axis=0) - spare, 0, np.maximum(limit - spare, 0)).astype(int)
    right, bottom = np.clip(reach.max(axis=0) + spare, spare, limit).astype(int)
    crop = halve(image[top:bottom, left:right], halvings)
    to_crop = np.linalg.inv(enlarging(2**halvings, (left, top))) @ to_picture
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpPerspective(crop, to_crop, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _quadrilateral(region: Region) -> np.ndarray | None:
    """The corners of a four-sided region, clockwise from the start of its top side."""
    hull = cv2.convexHull(region.hull.astype(np.float32))
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(float)
    if len(corners) != 4 or cv2.contourArea(hull) < FOUR_SIDED * cv2.contourArea(corners.astype(np.float32)):
        return None
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    lines = np.array([_outer_line(region.ink_xy, *side) for side in zip(corners, sides, strict=True)])
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    with np.errstate(all="ignore"):
        fitted = meetings[:, :2] / meetings[:, 2:]
    if not ((distances(fitted, corners) < 0.3 * lengths.min()).all() and _could_be_rectangle(fitted)):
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
    found = np.flatnonzero(np.isfinite(outermost))
    points = corner + np.outer((found + 0.5) / SIDE_STRETCHES, side) + np.outer(outermost[found], inwards)
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel()
    line = np.array([dy, -dx, dx * y - dy * x], float)
    straight = quantile(np.abs(points @ line[:2] + line[2]), 0.6) < STRAIGHT * np.hypot(*side)
    return line if straight else np.zeros(3)

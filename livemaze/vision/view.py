"""A region, perspective-warped upright and scaled so that its corridors have a handy width."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.locate import Region
from livemaze.vision.picture import Framing, Picture
from livemaze.vision.quadrilateral import find_corners
from livemaze.vision.raster import UNIT_SQUARE, area, as_mask, distances, enlarging, halve, project

LEAST_PITCH_PX = 13  # finer mazes are enlarged
MOST_PITCH_PX = (20, 15)  # coarser ones are shrunk: to the second if four-sided, as most then have a lattice
LEAST_SIDE_PX = 300  # so that hairlines round a few large cells survive
MOST_PIXELS = 6e6
MARGIN = 3.0  # pitches round the maze, to take in arrows and marks
MOST_MARGIN = 0.3  # of the maze's side
CONVEX = 0.75  # the least share of its hull that a convex maze's outer wall runs along


class View(NamedTuple):
    image: np.ndarray  # BGR
    to_picture: np.ndarray  # homography
    hull: np.ndarray
    framing: Framing
    pitch: float
    four_sided: bool
    is_convex: bool
    light_ink: bool

    @property
    def scale(self) -> float:
        """The picture's pixels to one of the view's, on average."""
        return float(np.sqrt(area(project(self.hull, self.to_picture)) / area(self.hull)))

    def including(self, points: np.ndarray) -> View:
        """The same view, with its hull grown to take in these points."""
        return self._replace(hull=_hull_of(self.hull, points))

    def room_in_picture(self, points: np.ndarray) -> np.ndarray:
        """How far inside the picture's edge each point lies, in the picture's pixels."""
        return self.framing.room(project(points, self.to_picture))

    def beyond_picture(self) -> np.ndarray | None:
        """A 0/1 mask of what the picture does not show, or None if it shows the whole view."""
        height, width = self.image.shape[:2]
        if (self.room_in_picture(UNIT_SQUARE * (width, height)) > 0).all():
            return None
        mesh = np.dstack(np.meshgrid(np.arange(1.5, width, 4), np.arange(1.5, height, 4)))
        return as_mask(cv2.resize(self.room_in_picture(mesh).astype(np.float32), (width, height)) < 0)


def flatten(picture: Picture, region: Region) -> View:
    corners = find_corners(region)
    four_sided = corners is not None
    if corners is None:
        (left, top), (right, bottom) = region.hull.min(axis=0), region.hull.max(axis=0)
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    top, right, bottom, left = distances(corners, np.roll(corners, -1, axis=0))
    size = np.array([top + bottom, left + right]) / 2
    scale = max(
        np.clip(region.pitch, LEAST_PITCH_PX, MOST_PITCH_PX[four_sided]) / region.pitch,
        LEAST_SIDE_PX / size.max(),
    )
    scale = min(scale, np.sqrt(MOST_PIXELS / size.prod()))
    margin = min(MARGIN * region.pitch, MOST_MARGIN * size.max()) * scale
    upright = margin + UNIT_SQUARE * size * scale
    to_picture = cv2.getPerspectiveTransform(upright.astype(np.float32), corners.astype(np.float32))
    width, height = ((size * scale + 2 * margin) / 4).astype(int) * 4 + 4
    halvings = max(0, round(-np.log2(scale) - 0.2))
    flat = _warp(picture, to_picture, (width, height), halvings)
    if flat.ndim == 2:
        flat = cv2.cvtColor(flat, cv2.COLOR_GRAY2BGR)
    to_view, hull = np.linalg.inv(to_picture), region.hull
    if four_sided:  # a corner in shadow or glare may have been missed
        hull = _hull_of(hull, corners)
    return View(
        flat,
        to_picture,
        project(hull, to_view),
        picture.framing,
        region.pitch * scale,
        four_sided,
        region.closure > CONVEX,
        region.light_ink,
    )


def _hull_of(*points: np.ndarray) -> np.ndarray:
    return cv2.convexHull(np.concatenate(points).astype(np.float32)).reshape(-1, 2)


def _warp(picture: Picture, to_picture: np.ndarray, size: tuple[int, int], halvings: int) -> np.ndarray:
    """Shrinks first, since OpenCV's warp skips pixels, and with them thin walls."""
    reach = project(UNIT_SQUARE * size, to_picture)
    spare, limit = 2 ** (halvings + 1), picture.size
    left, top = np.clip(reach.min(axis=0) - spare, 0, np.maximum(limit - spare, 0)).astype(int)
    right, bottom = np.clip(reach.max(axis=0) + spare, spare, limit).astype(int)
    crop = halve(picture.part(np.s_[top:bottom, left:right]), halvings)
    to_crop = np.linalg.inv(enlarging(2**halvings, (left, top))) @ to_picture
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpPerspective(crop, to_crop, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

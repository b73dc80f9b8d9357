"""A picture fitted into a box, perhaps mirrored, and the way between its pixels and the box's."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import imutils
import numpy as np

from livemaze.display import pen
from livemaze.maze import Maze, Point

BLOCKY_SCALE = 3  # a picture enlarged this much has a pixel or two to a wall, which smoothing would smear


@dataclass(frozen=True)
class Letterbox:
    picture_wh: tuple[int, int]
    box_wh: tuple[int, int]
    mirrored: bool = False

    @property
    def shown_wh(self) -> np.ndarray:
        size = np.array(self.picture_wh)
        return np.maximum(np.rint(size * min(self.box_wh / size)), 1).astype(int)

    @property
    def scale(self) -> float:
        return self.shown_wh.max() / max(self.picture_wh)

    @property
    def corner_xy(self) -> np.ndarray:
        return (self.box_wh - self.shown_wh) // 2

    def picture(self, picture: np.ndarray) -> np.ndarray:
        """A new BGR picture of the box's size."""
        shown = self._resized(picture)
        if shown.ndim == 2:
            shown = cv2.cvtColor(shown, cv2.COLOR_GRAY2BGR)
        if self.mirrored:
            shown = cv2.flip(shown, 1)
        (left, top), (right, bottom) = self.corner_xy, self.box_wh - self.shown_wh - self.corner_xy
        return cv2.copyMakeBorder(shown, top, bottom, left, right, cv2.BORDER_CONSTANT, value=pen.NIGHT)

    def points(self, points_xy: np.ndarray) -> np.ndarray:
        """From the picture's pixels to the box's."""
        shares = (points_xy + 0.5) / self.picture_wh
        if self.mirrored:
            shares[..., 0] = 1 - shares[..., 0]
        return shares * self.shown_wh + (self.corner_xy - 0.5)

    def maze(self, maze: Maze) -> Maze:
        route, outline = self.points(maze.route), self.points(maze.outline)
        return replace(maze, route=route, outline=outline, corridor_width=maze.corridor_width * self.scale)

    def in_picture(self, box_xy: Point) -> Point | None:
        """The picture's point under one of the box's pixels, or None if that lies beside the picture."""
        shares = (np.add(box_xy, 0.5) - self.corner_xy) / self.shown_wh
        if shares.min() < 0 or shares.max() > 1:
            return None
        if self.mirrored:
            shares[0] = 1 - shares[0]
        x, y = np.clip(shares * self.picture_wh - 0.5, 0, np.subtract(self.picture_wh, 1)).tolist()
        return x, y

    def _resized(self, picture: np.ndarray) -> np.ndarray:
        # Halving by area keeps thin walls, and costs little. At any other ratio that method is slow.
        width, height = self.shown_wh.tolist()
        while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height and min(picture.shape[:2]) > 3:
            picture = imutils.resize(picture, width=picture.shape[1] // 2)
        if picture.shape[:2] == (height, width):
            return picture
        method = cv2.INTER_NEAREST_EXACT if self.scale >= BLOCKY_SCALE else cv2.INTER_LINEAR
        return cv2.resize(picture, (width, height), interpolation=method)


def size_of(picture: np.ndarray) -> tuple[int, int]:
    """Width and height."""
    return picture.shape[1], picture.shape[0]

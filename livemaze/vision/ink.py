"""The view's own colours, against those of the floor and the walls round about."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.geometry import middle_row
from livemaze.solving.plan import CLOSED, OPEN
from livemaze.vision.raster import as_mask, sample, square
from livemaze.vision.segment import Layers

FAINTEST_WALL = 20  # levels of colour, so that noise is no ink where the walls hardly show
SHADE = 0.45  # of the walls' contrast: how much lighter than its surroundings the floor may be
UNLIKE_FLOOR = 0.2  # of the walls' contrast
NEIGHBOURHOOD = 5  # pitches
SHORTEST_LINE, LIFT = 1.2, 0.4  # pitches
DRAWN_ON = 0.4  # the probability of a sign, a line or a crossing


def _long_strokes(line: np.ndarray, pitch: float) -> np.ndarray:
    """The pencil may be lifted between them. A short or unsure one may as well be a thin wall."""
    if not (strokes := as_mask(line > DRAWN_ON)).any():
        return strokes
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(strokes, square(LIFT * pitch)))
    is_long = boxes[:, 2:4].max(axis=1) > (SHORTEST_LINE + LIFT) * pitch
    weights = np.bincount(labels[strokes > 0], line[strokes > 0] - DRAWN_ON, count)
    return strokes & (is_long & (weights > SHORTEST_LINE * pitch))[labels]


class Ink:
    def __init__(self, image: np.ndarray, layers: Layers, inside: np.ndarray, pitch: float) -> None:
        self._image, self._block_px = image, max(2, round(pitch))
        self.line = _long_strokes(layers.line, pitch)
        self.signed = as_mask(layers.sign > DRAWN_ON)
        self.drawn_on = cv2.dilate(self.line | self.signed | (layers.crossing > 0.5), square(3))
        plain = (inside > self.drawn_on) & (layers.covered < 0.5)
        colours = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)
        self._paper, self._walls = (
            self._spread(cv2.copyTo(colours, as_mask(plain & chosen)))
            for chosen in (cv2.dilate(layers.wall, square(3)) < OPEN, layers.wall > CLOSED)
        )
        self.paper = middle_row(self._paper.reshape(-1, 3))

        self.is_lighter = bool(self._walls.mean() > self._paper.mean())

    def at(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each point's colour lies towards the walls', and how far in any other way.

        Both are shares of the walls' contrast.
        """
        paper, wall = self.colours_near(points)
        contrast = np.hypot(np.linalg.norm(wall - paper, axis=-1), FAINTEST_WALL)[..., None]
        axis, colour = (wall - paper) / contrast, (sample(self._image, points) - paper) / contrast
        ink = np.vecdot(colour, axis)[..., None]
        return ink[..., 0], np.linalg.norm(colour - ink.clip(-SHADE) * axis, axis=-1)

    def colours_near(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the floor, and of the walls."""
        blocks = (points + 0.5) / self._block_px - 0.5
        return sample(self._paper, blocks), sample(self._walls, blocks)

    def _spread(self, colours: np.ndarray) -> np.ndarray:
        """The mean of the opaque colours near each block."""
        shrink = 1 / self._block_px
        blocks = cv2.resize(colours.astype(np.float32), None, None, shrink, shrink, cv2.INTER_AREA)
        sums = cv2.blur(blocks, (NEIGHBOURHOOD,) * 2) + 0.01 * blocks.mean(axis=(0, 1))
        return 255 * sums[..., :3] / (sums[..., 3:] + 1e-6)

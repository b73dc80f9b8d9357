"""The picture's own colours, against those of the floor and the walls round about."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.raster import as_mask, quantile, sample, square
from livemaze.vision.segment import Layers

FAINTEST_WALL = 20  # levels of colour, so that noise is no ink where the walls hardly show
FULL_INK = 0.75  # as a share of the walls'
SHADE = 0.45  # how much lighter than its surroundings the floor may be, beside a shadow
NEIGHBOURHOOD = 5  # pitches
SHORTEST_LINE, LIFT = 1.2, 0.4  # pitches
DRAWN_ON = 0.4  # the probability of a sign, a line or a crossing
SURELY_LINE = 1.5  # pixels for each of a pitch, weighted by how far their probability is above that


def _long_strokes(line: np.ndarray, pitch: float) -> np.ndarray:
    """The pencil may be lifted between them. A short or unsure one may as well be a thin wall."""
    if not (strokes := as_mask(line > DRAWN_ON)).any():
        return strokes
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(strokes, square(LIFT * pitch)))
    is_long = boxes[:, 2:4].max(axis=1) > (SHORTEST_LINE + LIFT) * pitch
    is_sure = np.bincount(labels[strokes > 0], line[strokes > 0] - DRAWN_ON, count) > SURELY_LINE * pitch
    return strokes & (is_long & is_sure)[labels]


class Ink:
    def __init__(self, image: np.ndarray, layers: Layers, inside: np.ndarray, pitch: float) -> None:
        self._image, self._block_px = image, max(2, round(pitch))
        self.line = _long_strokes(layers.line, pitch)
        is_marked = (layers.sign > DRAWN_ON) | (layers.crossing > 0.5)
        self.drawn_on = cv2.dilate(self.line | is_marked, square(3))
        plain, colours = (
            (inside > self.drawn_on) & (layers.covered < 0.5),
            cv2.cvtColor(image, cv2.COLOR_BGR2BGRA),
        )
        self._paper, self._walls = (
            self._spread(cv2.copyTo(colours, as_mask(plain & chosen)))
            for chosen in (cv2.dilate(layers.wall, square(3)) < 0.2, layers.wall > 0.7)
        )
        self.paper_level = quantile(self._paper.min(axis=2), 0.5)
        self.is_lighter = bool(self._walls.mean() > self._paper.mean())

    def at(self, points: np.ndarray, image: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """How far each point's colour lies towards the walls', and how far in any other way.

        Both are shares of the walls' contrast. `image` is another picture of the same view.
        """
        blocks = (points + 0.5) / self._block_px - 0.5
        paper, wall = sample(self._paper, blocks), sample(self._walls, blocks)
        contrast = np.hypot(np.linalg.norm(wall - paper, axis=-1), FAINTEST_WALL)[..., None]
        axis, colour = (
            (wall - paper) / contrast,
            (sample(self._image if image is None else image, points) - paper) / contrast,
        )
        ink = (colour * axis).sum(axis=-1, keepdims=True)
        return ink[..., 0], np.linalg.norm(colour - ink.clip(-SHADE) * axis, axis=-1)

    def within(self, mask: np.ndarray) -> np.ndarray:
        """As `at`, as two maps that are 0 outside the mask."""
        maps, (ys, xs) = np.zeros((2, *mask.shape), np.float32), np.nonzero(mask)
        maps[:, ys, xs] = self.at(np.column_stack([xs, ys]))
        return maps

    def _spread(self, colours: np.ndarray) -> np.ndarray:
        """The mean of the opaque colours near each block."""
        shrink = 1 / self._block_px
        blocks = cv2.resize(colours.astype(np.float32), None, None, shrink, shrink, cv2.INTER_AREA)
        sums = cv2.blur(blocks, (NEIGHBOURHOOD,) * 2) + 0.01 * blocks.mean(axis=(0, 1))
        return 255 * sums[..., :3] / (sums[..., 3:] + 1e-6)

"""The places where ink meets a wall from both sides."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from livemaze.geometry import distances
from livemaze.marking.blank import Blank
from livemaze.marking.masks import dilated, spans_of
from livemaze.vision.raster import as_mask, at_pixels, disc, labelled, outlines_of

# In corridor widths:
ASLANT = 0.45  # how far along a wall a line may come out from where it went in
GRAZE = 0.28  # a line that passes this near to the tip of a wall only cuts the corner
SLIVER = 0.1  # ink that gets no farther from a wall is its blur, or has bled through it
DEEP, LONG = 0.3, 0.9  # a piece that is neither is a slip of the hand
GRAIN = 0.08
RIM_PX = 3


class Touch(NamedTuple):
    """Where a piece of ink lies against a wall."""

    piece: int
    rim: np.ndarray  # (n, 2) x, y
    middle: np.ndarray
    reach: float  # from the middle, along the wall


class Pieces:
    """The strokes, as the walls cut them up."""

    def __init__(self, blank: Blank, strokes: np.ndarray, blur_px: float, short_px: float = 0) -> None:
        """Ink counts as touching a wall though it stops `short_px` before it."""
        self._touch_px = blur_px + short_px
        self._blank, self._grain = blank, disc(max(3, GRAIN * blank.corridor))
        is_seen = blank.room > blur_px
        numbers, spans = spans_of(dilated(strokes, self._grain) & is_seen)
        where = np.flatnonzero(strokes & is_seen)
        owners, depths = numbers.ravel()[where], np.zeros(len(spans), np.float32)
        np.maximum.at(depths, owners, blank.room.ravel()[where] / blank.corridor)
        where = where[depths[owners] > blur_px / blank.corridor + SLIVER]
        self.points = np.column_stack(np.divmod(where, numbers.shape[1])[::-1])
        self.numbers = np.zeros_like(numbers)  # at each pixel; 0 where there is no ink
        self.numbers.ravel()[where] = numbers.ravel()[where]
        self.is_slight = (depths < DEEP) & (spans < LONG * blank.corridor)

    def facing(self) -> list[tuple[Touch, Touch]]:
        """The touches of different pieces that are about a wall's thickness apart."""
        touches = []
        for rim in outlines_of(as_mask((self.numbers > 0) & (self._blank.room <= self._touch_px + 2))):
            middle = rim[distances(rim, rim.mean(axis=0)).argmin()]
            touches.append(Touch(self.numbers[*middle[::-1]], rim, middle, distances(rim, middle).max()))
        middles, reaches = (
            np.array([each.middle for each in touches]),
            np.array([each.reach for each in touches]),
        )
        return [
            (touch, touches[other])
            for n, touch in enumerate(touches)
            for other in np.flatnonzero(
                distances(middles[:n], touch.middle) < self._widest + reaches[:n] + touch.reach
            )
            if touch.piece != touches[other].piece
        ]

    def wall_between(self, first: Touch, second: Touch) -> np.ndarray | None:
        """The place, unless they are far apart or a short way leads round the wall's tip."""
        gaps = distances(first.rim[:, None], second.rim)
        a, b = np.unravel_index(gaps.argmin(), gaps.shape)
        if gaps[a, b] > self._widest:
            return None
        ends = np.array([first.rim[a], second.rim[b]])
        middle, radius = ends.sum(axis=0) // 2, np.hypot(gaps[a, b] / 2 + 1, GRAZE * self._blank.corridor)
        walls, away = _round_about(self._blank.walls, middle, radius)
        sides = cv2.connectedComponents(as_mask((walls == 0) & (away <= radius)), connectivity=4)[1]
        return middle if np.ptp(at_pixels(sides, ends - middle + len(sides) // 2)) else None

    def arms(self, touch: Touch, corridors: float) -> int:
        """The strokes that lead so far from a touch: one if the line ends there, two if it goes on."""
        radius = touch.reach + corridors * self._blank.corridor
        window, away = _round_about(self.numbers, touch.middle, radius + RIM_PX)
        parts = labelled(dilated(as_mask(window == touch.piece), self._grain) & (away < radius + RIM_PX))
        return int(labelled(as_mask((parts == parts.flat[away.argmin()]) & (away > radius))).max())

    @property
    def _widest(self) -> float:
        return self._blank.pitch - (1 - ASLANT) * self._blank.corridor + 2 * self._touch_px


def _round_about(image: np.ndarray, xy: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """The square of an image about a pixel, and each of its pixels' distances from that one."""
    offsets = np.arange(-int(radius) - 1, int(radius) + 2)
    window = image.take(xy[1] + offsets, 0, mode="clip").take(xy[0] + offsets, 1, mode="clip")
    return window, np.hypot(offsets[:, None], offsets)

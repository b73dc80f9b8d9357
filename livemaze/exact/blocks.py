"""A picture of a few flat colours, cut down to one pixel for each square of one colour."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

MOST_COLOURS = 5  # wall, floor, margin and two marks
PROBED_ROWS = 8
MOST_RINGING, USUAL_RINGING = 100, 20  # grey levels: at any pixel, and over a block; a pale mark has more
JPEG_BLOCK_PX = 8
FEWEST_BLOCKS = 5  # along a side
# Of the runs of equal rows or columns, the share that are one block wide. With thin walls it is a half.
LEAST_SINGLE_RUNS = 0.67


class Blocks(NamedTuple):
    colours: np.ndarray  # (rows, columns) uint8: each one's place in the palette
    palette: list[tuple[int, ...]]  # BGR
    ys: np.ndarray  # the first pixel of each row, then the picture's height
    xs: np.ndarray
    side: int  # pixels; only the outermost blocks, which may be a margin, differ
    is_fine_grained: bool  # most rows and columns differ from the next

    def crop(self, left: int, top: int, width: int, height: int) -> Blocks:
        return self._replace(
            colours=self.colours[top : top + height, left : left + width],
            ys=self.ys[top : top + height + 1],
            xs=self.xs[left : left + width + 1],
        )

    def rim_widths(self) -> set[int]:
        return {int(width) for starts in (self.xs, self.ys) for width in np.diff(starts)[[0, -1]]}

    def first_centre_xy(self) -> np.ndarray:
        return np.array([self.xs[1], self.ys[1]]) - (self.side + 1) / 2


def find_blocks(image: np.ndarray) -> Blocks | None:
    """The blocks of an 8-bit BGR or grey picture, or None if it has many colours or too few blocks."""
    probe = image[:: 1 + len(image) // PROBED_ROWS]  # it turns a photo away at little cost
    indexed = _indexed(probe) and _indexed(image)
    if not indexed and _without_ringing(probe) is not None and (crisp := _without_ringing(image)) is not None:
        indexed = _indexed(crisp)
    if not indexed:
        return None
    colours, palette = indexed
    ys = _run_starts((colours[1:] != colours[:-1]).any(axis=1))
    xs = _run_starts((colours[:, 1:] != colours[:, :-1]).any(axis=0))
    lengths = np.concatenate([np.diff(starts)[1:-1] for starts in (ys, xs)])
    if min(len(ys), len(xs)) < 3 or len(lengths) < FEWEST_BLOCKS:  # blank, or stripes
        return None
    side = int(np.gcd.reduce(lengths))
    ys, xs = (np.r_[0, np.arange(starts[1], starts[-2] + 1, side), starts[-1]] for starts in (ys, xs))
    if min(len(ys), len(xs)) <= FEWEST_BLOCKS:
        return None
    if colours.shape != (len(ys) - 1, len(xs) - 1):
        colours = colours.take(ys[:-1], 0).take(xs[:-1], 1)
    return Blocks(colours, palette, ys, xs, side, (lengths == side).mean() >= LEAST_SINGLE_RUNS)


def _indexed(image: np.ndarray) -> tuple[np.ndarray, list[tuple[int, ...]]] | None:
    """Each pixel's place in a palette, and that palette, if it is short enough."""
    colours, unmatched = np.zeros(image.shape[:2], np.uint8), np.ones(image.shape[:2], bool)
    palette: list[tuple[int, ...]] = []
    while len(palette) < MOST_COLOURS:
        pixel = image[np.unravel_index(unmatched.argmax(), unmatched.shape)]
        colour = tuple(np.atleast_1d(pixel).tolist())
        palette.append(colour * (3 // len(colour)))
        unmatched &= cv2.inRange(image, colour, colour) == 0
        if not unmatched.any():
            return colours, palette
        colours += unmatched
    return None


def _without_ringing(image: np.ndarray) -> np.ndarray | None:
    """A black and white picture as it was before JPEG compression, or None if it has other shades."""
    crisp = cv2.threshold(image, 127, 255, cv2.THRESH_BINARY)[1]
    errors = cv2.absdiff(image, crisp)
    is_ringing = errors.max() <= MOST_RINGING and cv2.blur(errors, (JPEG_BLOCK_PX,) * 2).max() < USUAL_RINGING
    return crisp if is_ringing else None


def _run_starts(changes: np.ndarray) -> np.ndarray:
    """Where each run of equal rows or columns starts, and where the last one ends."""
    return np.flatnonzero(np.r_[True, changes, True])

"""A page with the child's line wiped off, for when that line misleads the reader."""

from __future__ import annotations

from collections.abc import Iterable

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, distances, quantile, resampled
from livemaze.marking.ink import against_paper, blackness_of
from livemaze.marking.masks import dilated, spans_of
from livemaze.vision.raster import as_mask, square
from livemaze.vision.warp import find_corners

MARK = 25  # darkness
AS_DARK_AS_WALLS = 0.74  # of the darkest print nearby
# Of the picture's longer side:
WIDEST_WALL = 1 / 14
NEARBY = 1 / 6
LARGEST_SIGN = 1 / 11
STROKE_GAP = 1 / 60
# In pitches:
OFF_LATTICE = 0.16
STRAIGHT = 0.85
WALLED = 0.2  # the share of a line of the lattice
BOW = 0.005  # of the maze's side, by which such a line may stray
CELLS_ACROSS = np.arange(3, 61)
LEAST_RULED = 0.45  # the share of a square maze's dark strokes that lie along its lattice


def wiped(image: np.ndarray, outlines: Iterable[np.ndarray]) -> np.ndarray:
    """Without the long strokes that are lighter than the walls, or off the lattice within an outline."""
    side = max(image.shape[:2])
    even = against_paper(image, WIDEST_WALL * side)
    blackness = blackness_of(even)
    is_wall = as_mask(
        blackness > cv2.convertScaleAbs(_most_within(blackness, NEARBY * side), alpha=AS_DARK_AS_WALLS)
    )
    for outline in outlines:
        _keep_ruled(is_wall, outline)
    is_print = dilated(is_wall, square(3))
    marks = as_mask(cv2.inRange(even, (255 - MARK,) * 3, (255,) * 3) == 0) & ~dilated(is_print, square(3))
    strokes, spans = spans_of(dilated(marks, square(STROKE_GAP * side)))
    even[(spans > LARGEST_SIGN * side)[strokes] & (is_print == 0)] = 255
    return even


def _most_within(image: np.ndarray, width: float) -> np.ndarray:
    step = max(1, int(width / 16))
    coarse = dilated(dilated(image, square(step + 1))[::step, ::step], square(16))
    return cv2.resize(coarse, image.shape[::-1])


def _keep_ruled(is_wall: np.ndarray, outline: np.ndarray) -> None:
    """In a maze on a square lattice, clears what does not run straight along one of its lines."""
    if (corners := find_corners(resampled(np.vstack([outline, outline[:1]]), 2))) is None:
        return
    extent = distances(corners[[1, 3]], corners[0])
    margin = round(extent.max() / 8)
    to_flat = cv2.getPerspectiveTransform(
        corners.astype(np.float32), (margin + UNIT_SQUARE * extent).astype(np.float32)
    )
    size = tuple((extent + 2 * margin).astype(int).tolist())
    flat: np.ndarray = cv2.warpPerspective(is_wall, to_flat, size, flags=cv2.INTER_NEAREST)
    stray = flat & ~dilated(_level_walls(flat, margin) | _level_walls(flat.T.copy(), margin).T, square(3))
    if stray.sum() < (1 - LEAST_RULED) * flat.sum():
        how = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
        is_wall &= ~dilated(cv2.warpPerspective(stray, to_flat, is_wall.shape[::-1], flags=how), square(3))


def _level_walls(flat: np.ndarray, margin: int) -> np.ndarray:
    """The lattice is the finest one that has much wall along nearly all of its lines."""
    shares = dilated(flat[:, margin:-margin], square(BOW * len(flat))[:, :1]).mean(axis=1)
    shares -= quantile(shares[margin:-margin], 0.3)
    rows = np.arange(len(flat))
    top, bottom = (
        _middle_of_peak(shares, np.abs(rows - row) < margin / 4) for row in (margin, len(flat) - margin)
    )
    lines = (np.rint(np.linspace(top, bottom, count + 1)[1:-1]).astype(int) for count in CELLS_ACROSS)
    counts = CELLS_ACROSS[[quantile(shares[each], 0.25) > WALLED for each in lines]]
    pitch = max(1, (bottom - top) / counts.max(initial=1))
    is_on_line = np.abs(((rows - top) / pitch + 0.5) % 1 - 0.5) < OFF_LATTICE
    return cv2.morphologyEx(flat * is_on_line[:, None], cv2.MORPH_OPEN, square(STRAIGHT * pitch)[:1])


def _middle_of_peak(values: np.ndarray, is_near: np.ndarray) -> float:
    return float(np.flatnonzero(is_near & (values >= values[is_near].max() - WALLED)).mean())

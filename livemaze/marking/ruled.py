"""A square maze's walls lie along a lattice. That tells them from a line that is just as black."""

from __future__ import annotations

from itertools import product

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances
from livemaze.marking.masks import dilated, spans_of
from livemaze.vision.raster import as_mask, filled, outlines_of, shares_of, square
from livemaze.vision.warp import find_corners

# Of the maze's side:
WIDEST_DOOR, WIDEST_TAIL = 1 / 4, 1 / 6
MARGIN = 1 / 8
BOW = 0.012  # the width within which a line of the lattice may stray
# In pitches:
OFF_LATTICE = 0.16
STRAIGHT = 0.85
CELLS_ACROSS = range(3, 51)
MOST_OBLONG = 1.35  # a cell's longer side over its shorter
POSTS_MET, AS_MANY = (
    0.8,
    0.04,
)  # the least share of a lattice's posts that walls meet, and how far shares vary
COARSE_SIDE_PX = 300


def off_lattice(is_dark: np.ndarray, rough_outline: np.ndarray) -> np.ndarray:
    """A mask of the strokes in and round a maze that are no walls. It is empty unless the maze is square."""
    if (corners := find_corners(_outline(is_dark, rough_outline))) is None:
        return np.zeros_like(is_dark)
    extent = distances(corners[[1, 3]], corners[0])
    margin = round(MARGIN * extent.max())
    upright = margin + UNIT_SQUARE * extent
    to_flat = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
    size = tuple((extent + 2 * margin).astype(int).tolist())
    flat: np.ndarray = cv2.warpPerspective(is_dark, to_flat, size, flags=cv2.INTER_NEAREST)
    if not (lines := _lattice(flat, margin)):
        return np.zeros_like(is_dark)
    walls = _level_walls(flat, lines[0]) | _level_walls(flat.T.copy(), lines[1]).T
    how = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
    strokes = cv2.warpPerspective(flat & ~dilated(walls, square(3)), to_flat, is_dark.shape[::-1], flags=how)
    return dilated(strokes, square(3))


def _outline(is_dark: np.ndarray, rough: np.ndarray) -> np.ndarray:
    """Round the long strokes there, less the line's tails. The rough one may run along the line."""
    side = max(1, np.sqrt(area(rough)))
    step = 1 + int(side / COARSE_SIDE_PX)
    pieces, spans = spans_of(dilated(is_dark, square(step + 1))[::step, ::step].copy())
    is_own = (shares_of(pieces, filled(pieces.shape, rough / step)) > 0.2) & (
        spans > WIDEST_DOOR * side / step
    )
    room = round(WIDEST_DOOR * side / step)  # so that the closing does not reach the picture's edge
    body = cv2.morphologyEx(np.pad(as_mask(is_own[pieces]), room), cv2.MORPH_CLOSE, square(room))
    body = cv2.morphologyEx(body, cv2.MORPH_OPEN, square(WIDEST_TAIL * side / step))
    return step * (max(outlines_of(body), key=len, default=np.empty((0, 2))) - room)


def _lattice(flat: np.ndarray, margin: int) -> tuple[np.ndarray, np.ndarray] | None:
    """The rows and columns of the finest lattice that has a wall at nearly every post."""
    near = dilated(flat, square(BOW * max(flat.shape)))
    (top, bottom), (left, right) = (_outer_walls(each, margin) for each in (near, near.T))
    lattices = [
        (np.linspace(top, bottom, rows + 1), np.linspace(left, right, columns + 1))
        for rows, columns in product(CELLS_ACROSS, repeat=2)
        if 1 / MOST_OBLONG < (bottom - top) / rows / ((right - left) / columns) < MOST_OBLONG
    ]
    met = np.array([near[np.ix_(*(each[1:-1].astype(int) for each in lines))].mean() for lines in lattices])
    good = np.flatnonzero(met >= max(POSTS_MET, met.max(initial=0) - AS_MANY))
    return max((lattices[n] for n in good), key=lambda lines: len(lines[0]) * len(lines[1]), default=None)


def _outer_walls(flat: np.ndarray, margin: int) -> tuple[float, float]:
    """The middle rows of the top wall and the bottom one."""
    shares, rows = flat[:, margin:-margin].mean(axis=1), np.arange(len(flat))
    top, bottom = (shares * (np.abs(rows - row) < margin / 3) for row in (margin, len(flat) - margin))
    return rows[top >= 0.8 * top.max()].mean(), rows[bottom >= 0.8 * bottom.max()].mean()


def _level_walls(flat: np.ndarray, lines: np.ndarray) -> np.ndarray:
    pitch = lines[1] - lines[0]
    is_on_line = np.abs(np.arange(len(flat))[:, None] - lines).min(axis=1) < OFF_LATTICE * pitch
    return cv2.morphologyEx(flat * is_on_line[:, None], cv2.MORPH_OPEN, square(STRAIGHT * pitch)[:1])

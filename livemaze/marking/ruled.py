"""A square maze's walls lie along a lattice. That tells them from a line that is just as black."""

from __future__ import annotations

from itertools import product

import cv2
import numpy as np

from livemaze.geometry import UNIT_SQUARE, area, distances, project, quantile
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
CELLS_ACROSS = range(4, 51)
OBLONG = 0.3  # the most by which a cell's width may differ from its height
WHOLE_WALL = 0.7  # against the fullest row thereabouts; an outer wall may have a door
POSTS_MET = 0.8  # the least share of a lattice's posts that walls meet
LUCK = 0.6  # over the root of their number: how much of that share may be chance
TYPICAL_WALL, AS_BLACK = 0.7, 0.7  # a quantile of all steps' blackness, and the least share of it in a wall
COARSE_SIDE_PX = 300


def ruled_walls(
    blackness: np.ndarray, is_dark: np.ndarray, rough_outline: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """Masks of a square maze's walls, and of the area in and round it. None if it is not square."""
    if (corners := find_corners(_outline(is_dark, rough_outline))) is None:
        return None
    extent = distances(corners[[1, 3]], corners[0])
    margin = round(MARGIN * extent.max())
    upright = margin + UNIT_SQUARE * extent
    to_flat = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
    size = tuple((extent + 2 * margin).astype(int).tolist())
    if not (lines := _lattice(cv2.warpPerspective(is_dark, to_flat, size), margin)):
        return None
    flat = cv2.warpPerspective(blackness, to_flat, size)
    walls = _level_walls(flat, *lines) | _level_walls(flat.T.copy(), *lines[::-1]).T
    to_picture = np.linalg.inv(to_flat)
    near = upright + (2 * UNIT_SQUARE - 1) * (lines[0][1] - lines[0][0])
    return cv2.warpPerspective(walls, to_picture, is_dark.shape[::-1]), filled(
        is_dark.shape, project(near, to_picture)
    )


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
    """The rows and columns of the lattice that most surely has a wall at nearly every post."""
    near = dilated(flat, square(BOW * max(flat.shape)))
    (top, bottom), (left, right) = (_outer_walls(each, margin) for each in (near, near.T))
    lattices = [
        (np.linspace(top, bottom, rows + 1), np.linspace(left, right, columns + 1))
        for rows, columns in product(CELLS_ACROSS, repeat=2)
        if abs((right - left) / columns - (bottom - top) / rows) < OBLONG * (bottom - top) / rows
    ]
    posts = [near[np.ix_(*(np.rint(each[1:-1]).astype(int) for each in lines))] for lines in lattices]
    scores = [each.mean() - LUCK / np.sqrt(each.size) for each in posts]
    return lattices[np.argmax(scores)] if scores and posts[np.argmax(scores)].mean() > POSTS_MET else None


def _outer_walls(flat: np.ndarray, margin: int) -> tuple[float, float]:
    """The middle rows of the top wall and the bottom one."""

    def first_in(shares: np.ndarray) -> float:
        is_wall = shares >= WHOLE_WALL * shares[: 4 * margin // 3].max()
        return is_wall.argmax() + (is_wall[is_wall.argmax() :].argmin() - 1) / 2

    shares = flat[:, margin:-margin].mean(axis=1)
    return first_in(shares), len(flat) - 1 - first_in(shares[::-1])


def _level_walls(flat: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """What runs along these rows from post to post, about as black as most that does so."""
    is_on_line = np.abs(np.arange(len(flat))[:, None] - rows).min(axis=1) < OFF_LATTICE * (rows[1] - rows[0])
    along = square(STRAIGHT * (columns[1] - columns[0]))[:1]
    straight = cv2.morphologyEx(dilated(flat, square(3)) * is_on_line[:, None], cv2.MORPH_OPEN, along)
    across = dilated(straight, square(2 * OFF_LATTICE * (rows[1] - rows[0]))[:, :1])
    steps = across[np.ix_(rows.astype(int), ((columns[1:] + columns[:-1]) / 2).astype(int))]
    return as_mask(straight > AS_BLACK * quantile(steps, TYPICAL_WALL))

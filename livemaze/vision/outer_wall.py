"""Which lines of a lattice bound its maze, and whether the gates in them are open."""

from __future__ import annotations

import cv2
import numpy as np

from livemaze.vision.drawing import Drawing
from livemaze.vision.gates import ASTRAY, Gates
from livemaze.vision.ink import WALL
from livemaze.vision.plan import SURELY_CLOSED
from livemaze.vision.probes import barred
from livemaze.vision.raster import filled, square

LEAST_CELLS = 4  # along a side
OUTER_WALL = 0.55  # the least share of a line that is drawn, if it bounds the maze
WHOLE_WALL = 0.87  # the same, for a line that is surely the outer wall
MOST_EMPTY_LINES = 0.25  # share of lattice lines with no wall
THICKEST_AXIS = 0.4  # walls' thicknesses


def find_bounds(drawn: np.ndarray, has_loose_wall: bool) -> tuple[slice, slice] | None:
    """The part of the mesh within the outermost lines that are mostly drawn."""
    bounds = []
    for each in (drawn, drawn.T):
        lines = each[::2, 1::2]
        shares = lines.sum(axis=1) / max(1, lines.sum(axis=1).max(), lines.sum(axis=0).astype(bool).sum() - 2)
        # A title or a rule runs along a line too, but no wall meets it, and the outer wall lies within it.
        meeting = np.convolve(each[1::2, ::2].sum(axis=1), [1, 1])
        is_apart = (meeting < 2) & (np.convolve(shares > WHOLE_WALL, [1, 0, 1], "same") > 0)
        is_apart &= not has_loose_wall
        is_met = (meeting > 0) & ~is_apart
        full = np.flatnonzero((shares > np.where(is_met, OUTER_WALL, WHOLE_WALL)) & ~is_apart)
        if len(full) < 2 or full[-1] - full[0] < LEAST_CELLS:
            return None
        left_out = (
            lines[: full[0]][is_met[: full[0]]].sum() + lines[full[-1] + 1 :][is_met[full[-1] + 1 :]].sum()
        )
        if left_out > 0.5 * lines.shape[1]:
            return None
        bounds.append(slice(2 * full[0], 2 * full[-1] + 1))
    return bounds[0], bounds[1]


def is_too_fine(drawn: np.ndarray) -> bool:
    """Whether the pitch is a fraction of the true one, so that only every so many lines have walls."""
    used = drawn[::2].any(axis=1)
    return bool((~used).sum() > 1 + MOST_EMPTY_LINES * used.size or np.gcd.reduce(np.flatnonzero(used)) > 1)


def doorway_darkness(
    darkness: np.ndarray, gates: Gates, doorways: np.ndarray, rim: np.ndarray, drawing: Drawing
) -> np.ndarray:
    """The doorways' darkness, less what only lies across them: a mat, or the axis of a plot."""
    if drawing.ink.is_blocks:
        thick = cv2.morphologyEx(drawing.walls, cv2.MORPH_OPEN, square(THICKEST_AXIS * drawing.ink.thickness))
        darkness = np.minimum(darkness, barred(gates.lanes(thick, doorways, length=ASTRAY)))
    return _without_mat(darkness, gates, doorways, rim, drawing) if drawing.ink.mat.any() else darkness


def _without_mat(
    darkness: np.ndarray, gates: Gates, doorways: np.ndarray, rim: np.ndarray, drawing: Drawing
) -> np.ndarray:
    """A mat just beyond a doorway does not close it. But where it hides a whole side, it is the wall."""
    ink = drawing.ink
    beyond = cv2.dilate(ink.mat, square(2 * ink.thickness + 3)) > filled(
        ink.mat.shape, rim, ink.thickness / 4
    )
    by_mat = gates.lanes(beyond * np.uint8(WALL), doorways, length=ASTRAY).any(axis=0)
    unmatted = np.where(
        by_mat, barred(gates.lanes(drawing.walls * ~beyond, doorways, length=ASTRAY)), darkness
    )
    rows, columns = (each[doorways] for each in gates.places)
    sides = np.where(rows % 2, 2 + (columns > 0), rows > 0)
    open_share = np.bincount(sides, unmatted < SURELY_CLOSED) / np.bincount(sides)
    return np.where(open_share[sides] > 1 - OUTER_WALL, darkness, np.minimum(darkness, unmatted))

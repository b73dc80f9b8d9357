"""Ink that lies along the middle of a corridor, where no wall can: a child's line, a letter, a speck."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from livemaze.vision.ink import FIRM, PRESENT, WALL, Ink, corridor_width
from livemaze.vision.marks import Mark
from livemaze.vision.raster import as_mask, clearance, cut_out, outlines_of, quantile, square

# In pitches:
LEAST_LINE = 2.5  # the length of a child's line that cannot be taken for a loose piece of wall
LEAST_DARK_LINE = 6.0  # the same, if it has the walls' colour too
# In corridor widths:
SPECK, SMALL, SYMBOL = 0.25, 0.62, 1.15  # the greatest size of each
MID_CORRIDOR = (0.62, 0.9)  # the most that half, and nine tenths, of a line in a corridor lie from a wall
MOST_UNSPLIT = 2.3  # the width of a corridor that was measured with a line down its middle
SPLITS_MUCH = 0.1  # share of the maze that a line must run through to lower the measured width
LEAST_ELSEWHERE = 0.15  # share of the maze that is enough to measure it again
PALE = int(0.85 * WALL)
STANDS_OUT = 2.0  # times the ink of the third largest stray
CURLY = 1.9  # a letter's stroke, as a multiple of its size; a bent piece of wall has less


class Strays(NamedTuple):
    symbols: list[Mark]
    has_line: bool


def lift_strays(
    walls: np.ndarray, joined: np.ndarray, tinted: np.ndarray, inside: np.ndarray, ink: Ink
) -> Strays:
    """Erases strays from `walls`. `joined` is the ink that is of a piece with the outer wall."""
    firm = as_mask(joined & as_mask(walls > FIRM) > tinted)
    beside_firm = cv2.dilate(firm, square(5))
    pieces = as_mask(as_mask(walls > PRESENT) > beside_firm)
    room = cache(lambda: clearance(firm))
    unsplit = cache(lambda: min(corridor_width(room(), inside), MOST_UNSPLIT * ink.corridor))
    symbols, masses, has_line = [], [], False
    for outline in outlines_of(pieces):
        window, patch = cut_out(outline, pieces, spare=2)
        on = patch > 0
        centre, sides, _ = cv2.minAreaRect(outline)
        size, length = max(sides) + 1, cv2.arcLength(outline, True) / 2
        gaps, strengths, tints = room()[window][on], walls[window][on], tinted[window][on]
        if size > SYMBOL * ink.corridor:
            unlike_walls = tints.mean() > 0.5 or quantile(strengths, 0.8) < PALE
            if length <= (LEAST_LINE if unlike_walls else LEAST_DARK_LINE) * ink.pitch:
                continue
            corridor = unsplit() if unlike_walls and len(gaps) < cv2.countNonZero(firm) else ink.corridor
            if length * ink.pitch > SPLITS_MUCH * cv2.countNonZero(inside):
                corridor = max(corridor, _corridor_elsewhere(outline, quantile(gaps, 0.9), walls, inside))
            if (
                quantile(gaps, 0.5) >= MID_CORRIDOR[0] * corridor
                or quantile(gaps, 0.9) >= MID_CORRIDOR[1] * corridor
            ):
                continue
            has_line = True
        else:
            # A loose piece of wall is one stroke, straight or bent. A dot is solid and a letter is curly.
            is_solid = len(gaps) > 0.5 * size**2
            is_curly = length > CURLY * max(sides) + ink.thickness and size < ink.corridor
            is_small = size < (1.4 * SPECK if max(sides) > 2.5 * min(sides) else SMALL) * ink.corridor
            in_corridor = gaps.min() < MID_CORRIDOR[0] * ink.corridor and not joined[window][on].any()
            if not (in_corridor and (is_solid or is_curly or is_small)):
                continue
            masses.append(float(strengths.sum()))
            if size > SPECK * ink.corridor and (strengths.max() > FIRM or (is_solid and tints.any())):
                symbols.append((Mark(np.array(centre), max(sides) / 2), tints.any(), masses[-1]))
        walls[window][cv2.dilate(patch, square(5)) > beside_firm[window]] = 0
    # Noise leaves specks of every size, and a crayon line tinted scraps. The symbols stand out from them.
    least = STANDS_OUT * sorted([0, 0, 0, *masses])[-3]
    kept = [mark for mark, is_tinted, mass in symbols if mass > least and not (has_line and is_tinted)]
    return Strays(kept, has_line)


def _corridor_elsewhere(outline: np.ndarray, reach: float, walls: np.ndarray, inside: np.ndarray) -> float:
    """The width of the corridors beyond `reach` of a piece, which it cannot have split. 0 if too few."""
    piece = cv2.drawContours(np.zeros_like(inside), [outline], 0, (1,))
    elsewhere = inside & as_mask(clearance(piece) > reach)
    if cv2.countNonZero(elsewhere) < LEAST_ELSEWHERE * cv2.countNonZero(inside):
        return 0
    return corridor_width(clearance(as_mask(walls > WALL // 2)), elsewhere)
